#include "classify/walls.h"

#include "answers.h"
#include "classify/waits.h"

#define NOW ((gint64)1700000000000)
#define RECAPTCHA "<script src='https://www.google.com/recaptcha/api.js?render=KEY'></script>"
#define AKAMAI "<link href=/_sec/cp_challenge/sec.css><div id=sec-overlay hidden></div>"
#define IMPERVA "<script src='/_Incapsula_Resource?SWJIYLWA=1'></script>"

static const char *wall_of(int status, const char *body)
{
    g_autoptr(ScResponse) response = test_response(status, body);
    g_autoptr(ScAnswer) answer = sc_answer_new(response);

    return sc_wall_name(answer, false);
}

static void test_walls_and_ordinary_pages(void)
{
    static const struct {
        const char *wall;
        int status;
        const char *body;
    } cases[] = {
        {NULL, 200, RECAPTCHA "<div id=app></div>"},
        {NULL, 200, "<form><input name=mail><div class=g-recaptcha></div></form>"},
        {NULL, 200, "<div class=g-recaptcha data-size=invisible></div>"},
        {"CAPTCHA", 200, "<form><div class=h-captcha></div><input type=submit></form>"},
        {"CAPTCHA", 403, RECAPTCHA},
        {NULL, 200, "<script>window.awsWafCookieDomainList=['a']</script><ul><li>Lamp</ul>"},
        {"AWS WAF", 202, "<script>window.awsWafCookieDomainList=[]</script>"},
        {"AWS WAF", 200, "<script>window.gokuProps={}</script>"},
        {NULL, 200, AKAMAI "<p>Welcome"},
        {"Akamai", 428, AKAMAI},
        {NULL, 200, "<meta content='frame-src *.captcha-delivery.com'><div id=app></div>"},
        {"Anubis", 200, "<script id='anubis_challenge'>null</script><h1>Einen Moment</h1>"},
        {NULL, 200, "<p>Look for id='anubis_challenge' in the page"},
        {"Fastly", 200, "<link href=/_fs-ch-1T1w/assets/styles.css><p>Un instant"},
        {NULL, 200, "<script src=/_fs-ch-1T1w/challenge.js></script><div id=app></div>"},
        {"Imperva", 200, "<head>" IMPERVA "</head><body></body>"},
        {NULL, 200, "<div id=app></div>" IMPERVA},
        {"eBay", 200, "<input type=hidden id=_chlghost value=x>"},
        {"Sina", 200, "<span></span><script src=/js/visitor/mini_original.js></script>"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_test_message("%s", cases[i].body);
        g_assert_cmpstr(wall_of(cases[i].status, cases[i].body), ==, cases[i].wall);
    }
}

static void test_a_long_page_is_no_wall(void)
{
    static const char *const starts[] = {"<title>Are You a Robot? A history</title>",
                                         "<div id=px-captcha></div>", "<p>Press & Hold"};
    g_autofree char *text = g_strnfill(2000, 'x');

    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++) {
        g_autofree char *page = g_strconcat(starts[i], "<p>", text, NULL);

        g_assert_nonnull(wall_of(200, starts[i]));
        g_assert_null(wall_of(200, page));
        g_assert_nonnull(wall_of(403, page));
    }
}

static void test_quotas(void)
{
    static const struct {
        int status;
        const char *prefix, *remaining, *reset;
        bool is_limited;
        gint64 seconds;
    } cases[] = {
        {403, "x-ratelimit-", "0", "1700003000", true, 3000},
        {403, "x-ratelimit-", "41", "1700003000", false, 0},
        {404, "x-ratelimit-", "0", "1700000020", false, 20},
        {429, "x-ratelimit-", "0.0", "247", true, 247},
        {429, "x-ratelimit-", "0", "2023-11-14T22:14:20.000000Z", true, 60},
        {429, "x-rate-limit-", "0", "1700000005000", true, 5},
        {429, "ratelimit-", NULL, "1700000020", true, 20},
        {429, "ratelimit-", "0", "1600000000", true, 0},
        {429, "ratelimit-", "0", "99999999999999999999999", true, 86400},
        {429, "ratelimit-", "0", "soon", true, 0},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScResponse) response = test_response(cases[i].status, "");
        g_autofree char *remaining = g_strconcat(cases[i].prefix, "remaining", NULL);
        g_autofree char *reset = g_strconcat(cases[i].prefix, "reset", NULL);

        if (cases[i].remaining)
            sc_headers_add(response->headers, remaining, cases[i].remaining);
        sc_headers_add(response->headers, reset, cases[i].reset);
        g_assert_cmpint(sc_response_is_limited(response, NOW), ==, cases[i].is_limited);
        g_assert_cmpint(sc_retry_after_ms(response, NOW), ==, cases[i].seconds * 1000);
    }
}

static void test_backoff(void)
{
    g_autoptr(ScAnswer) asking = test_answer("{'items':[],'quota_remaining':9,'backoff':10}");
    g_autoptr(ScAnswer) record = test_answer("{'job':'mail','backoff':10}");

    g_assert_cmpint(sc_backoff_ms(asking), ==, 10000);
    g_assert_cmpint(sc_backoff_ms(record), ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/walls/walls-and-ordinary-pages", test_walls_and_ordinary_pages);
    g_test_add_func("/walls/a-long-page-is-no-wall", test_a_long_page_is_no_wall);
    g_test_add_func("/walls/quotas", test_quotas);
    g_test_add_func("/walls/backoff", test_backoff);
    return g_test_run();
}
