#include "browser/guard.h"

#include "base/bytes.h"
#include "support.h"

#define SITE "https://shop.test"
#define QUERY "{\"query\":\"query Items { items { id } }\"}"
#define MUTATION "{\"query\":\"mutation Buy { buy { id } }\"}"

enum {
    LOADING = 0,
    ACTING = 1,
    GOING = 2,
    REDIRECTED = 4,
    CHALLENGED = 8,
    UNASKED = 16,
    OPENING = 32,
    WRITING = 64,
    SUGGESTING = 128, /* for the text "oslo" */
    NO_ACTION = 256   /* the steps only wait */
};

typedef struct {
    bool allowed;
    ScRunMode mode;
    int state;
    const char *method, *path;
    ScResourceKind kind;
    const char *body;
    const char *match;
} Case;

static const Case cases[] = {
    {true, SC_RUN_LEARN_READ, LOADING, "POST", "/visit", SC_RESOURCE_FETCH},
    {false, SC_RUN_LEARN_READ, ACTING, "POST", "/order", SC_RESOURCE_FETCH},
    {true, SC_RUN_LEARN_READ, ACTING | CHALLENGED, "POST", "/proof", SC_RESOURCE_FETCH},
    {true, SC_RUN_LEARN_READ, ACTING, "GET", "/next", SC_RESOURCE_DOCUMENT},
    {true, SC_RUN_LEARN_READ, ACTING, "POST", "/graphql", SC_RESOURCE_FETCH, QUERY},
    {false, SC_RUN_LEARN_READ, ACTING, "POST", "/graphql", SC_RESOURCE_FETCH, MUTATION},
    {true, SC_RUN_READ, ACTING, "POST", "/find", SC_RESOURCE_FETCH, NULL, "{'path':'/find'}"},
    {false, SC_RUN_READ, ACTING, "POST", "/order", SC_RESOURCE_FETCH, NULL, "{'path':'/find'}"},
    {false, SC_RUN_READ, ACTING, "POST", "/graphql", SC_RESOURCE_FETCH, MUTATION,
     "{'path':'/graphql'}"},

    {true, SC_RUN_LEARN_WRITE, LOADING, "GET", "/form", SC_RESOURCE_DOCUMENT},
    {true, SC_RUN_LEARN_WRITE, LOADING, "GET", "/form", SC_RESOURCE_DOCUMENT, NULL,
     "{'path':'/form'}"},
    {false, SC_RUN_LEARN_WRITE, LOADING, "GET", "/vote", SC_RESOURCE_DOCUMENT, NULL,
     "{'method':'GET','path':'/vote'}"},
    {true, SC_RUN_LEARN_WRITE, LOADING, "POST", "/visit", SC_RESOURCE_FETCH},
    {false, SC_RUN_LEARN_WRITE, LOADING, "POST", "/visit", SC_RESOURCE_FETCH, "[\"l\\u0061mp\"]"},
    {false, SC_RUN_LEARN_WRITE, NO_ACTION, "POST", "/visit", SC_RESOURCE_FETCH},
    {true, SC_RUN_LEARN_WRITE, LOADING, "GET", "/item/lamp", SC_RESOURCE_FETCH},
    {false, SC_RUN_LEARN_WRITE, NO_ACTION, "GET", "/item/lamp", SC_RESOURCE_FETCH},
    {true, SC_RUN_LEARN_WRITE, NO_ACTION | GOING, "GET", "/item/lamp", SC_RESOURCE_DOCUMENT},
    {true, SC_RUN_LEARN_WRITE, ACTING | UNASKED, "GET", "/item/lamp", SC_RESOURCE_FETCH},
    {true, SC_RUN_LEARN_WRITE, ACTING | UNASKED, "POST", "/ping", SC_RESOURCE_FETCH},
    {false, SC_RUN_LEARN_WRITE, ACTING | UNASKED, "POST", "/ping/lamp", SC_RESOURCE_FETCH},
    {true, SC_RUN_LEARN_WRITE, ACTING | OPENING, "POST", "/preview/lamp", SC_RESOURCE_FETCH},
    {true, SC_RUN_LEARN_WRITE, ACTING | OPENING | WRITING, "GET", "/token", SC_RESOURCE_FETCH},
    {false, SC_RUN_LEARN_WRITE, ACTING | OPENING | WRITING, "PUT", "/item", SC_RESOURCE_FETCH},
    {true, SC_RUN_LEARN_WRITE, ACTING | SUGGESTING, "GET", "/places?t=os", SC_RESOURCE_FETCH},
    {true, SC_RUN_LEARN_WRITE, ACTING | SUGGESTING, "GET", "/at?t=oslo&for=lamp",
     SC_RESOURCE_FETCH},
    {false, SC_RUN_LEARN_WRITE, ACTING | SUGGESTING, "GET", "/keep?item=lamp", SC_RESOURCE_FETCH},
    {false, SC_RUN_LEARN_WRITE, ACTING | SUGGESTING, "POST", "/at?t=oslo", SC_RESOURCE_FETCH},
    {true, SC_RUN_LEARN_WRITE, CHALLENGED, "POST", "/proof", SC_RESOURCE_FETCH},
    {false, SC_RUN_LEARN_WRITE, CHALLENGED | ACTING, "POST", "/proof", SC_RESOURCE_FETCH},
    {false, SC_RUN_LEARN_WRITE, ACTING, "GET", "/vote?id=7", SC_RESOURCE_DOCUMENT},
    {true, SC_RUN_LEARN_WRITE, ACTING | GOING, "GET", "/form", SC_RESOURCE_DOCUMENT},
    {true, SC_RUN_LEARN_WRITE, ACTING, "GET", "/dialog.js?v=1.2", SC_RESOURCE_SCRIPT},
    {false, SC_RUN_LEARN_WRITE, ACTING, "GET", "/vote.js?id=7", SC_RESOURCE_SCRIPT},
    {false, SC_RUN_LEARN_WRITE, ACTING, "GET", "/vote/lamp.css", SC_RESOURCE_ASSET},
    {false, SC_RUN_LEARN_WRITE, ACTING, "GET", "/vote/7.gif", SC_RESOURCE_ASSET},
    {false, SC_RUN_LEARN_WRITE, ACTING, "GET", "/vote.js", SC_RESOURCE_FETCH},
    {true, SC_RUN_LEARN_WRITE, ACTING, "POST", "/graphql", SC_RESOURCE_FETCH, QUERY,
     "{'method':'POST','path':'/graphql'}"},
    {false, SC_RUN_LEARN_WRITE, ACTING | REDIRECTED, "POST", "/act", SC_RESOURCE_FETCH, QUERY},
    {false, SC_RUN_LEARN_WRITE, ACTING, "POST", "/draft", SC_RESOURCE_FETCH},

    {true, SC_RUN_BUILD_WRITE, ACTING, "POST", "/draft", SC_RESOURCE_FETCH, NULL,
     "{'path':'/order'}"},
    {false, SC_RUN_BUILD_WRITE, ACTING, "POST", "/draft", SC_RESOURCE_FETCH, NULL,
     "{'path':'/draft'}"},
    {false, SC_RUN_BUILD_WRITE, ACTING, "POST", "/order", SC_RESOURCE_FETCH, NULL,
     "{'path':'/order'}"},
    {false, SC_RUN_BUILD_WRITE, ACTING, "DELETE", "/account", SC_RESOURCE_FETCH, NULL,
     "{'path':'/order'}"},

    {true, SC_RUN_SIGN_IN, ACTING, "POST", "/login", SC_RESOURCE_DOCUMENT},
};

static bool is_allowed(const Case *given)
{
    g_autoptr(ScJson) arguments = test_json("{'item':'lamp'}");
    g_autoptr(ScJson) trigger_json =
        test_json("{'url':'" SITE "','steps':[{'action':'click','selector':'a'}],"
                  "'companions':[{'method':'POST','path':'/draft'}]}");
    g_autoptr(ScTrigger) trigger = sc_trigger_from_json(trigger_json, NULL);
    g_autoptr(ScJson) match_json = given->match ? test_json(given->match) : NULL;
    g_autoptr(ScMatch) match = match_json ? sc_match_from_json(match_json, NULL) : NULL;
    g_autofree char *url = g_strconcat(SITE, given->path, NULL);
    g_autoptr(ScRequest) request = sc_request_new(given->method, url);
    ScRun run = {.mode = given->mode, .trigger = trigger, .arguments = arguments, .match = match};
    ScGuard guard = {
        .run = &run,
        .acting = given->state & ACTING,
        .going = given->state & GOING,
        .unasked = given->state & UNASKED,
        .opening = given->state & OPENING,
        .writing = given->state & WRITING,
        .redirected = given->state & REDIRECTED,
        .challenged = given->state & CHALLENGED,
        .typed = given->state & SUGGESTING ? "oslo" : NULL,
    };

    if (given->state & NO_ACTION)
        ((ScStep *)trigger->steps->pdata[0])->action = SC_STEP_WAIT;
    if (given->body) {
        request->body = sc_bytes_from_text(given->body);
        sc_headers_add(request->headers, "content-type", "application/json");
    }
    return sc_guard_allows(&guard, request, given->kind);
}

static void test_rules(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        if (is_allowed(&cases[i]) != cases[i].allowed)
            g_error("case %zu: %s %s", i, cases[i].method, cases[i].path);
    }
}

static bool reads_again(const char *address)
{
    g_autofree char *url = g_strconcat(SITE, address, NULL);
    g_autoptr(ScRequest) request = sc_request_new("GET", url);
    g_autoptr(ScRequest) earlier = sc_request_new("GET", SITE "/file?do=show&full=1&rm=0&179000");

    return sc_request_reads_again(request, earlier);
}

static void test_reading_again(void)
{
    g_assert_true(reads_again("/file"));
    g_assert_true(reads_again("/file?full=0&179555"));
    g_assert_false(reads_again("/file?do=drop"));
    g_assert_false(reads_again("/file?do=show&rm=1"));
    g_assert_false(reads_again("/file?lock"));
    g_assert_false(reads_again("/file/drop"));
}

static char *digest(const char *url, int step, const char *question, const char *arguments)
{
    g_autoptr(ScJson) json = test_json(arguments);

    return sc_confirm_digest(url, step, question, json);
}

static void test_confirm_digest(void)
{
    g_autofree char *learned = digest(SITE "/a", 1, "Delete item 1 of 10?", "{'id':1}");
    g_autofree char *called = digest(SITE "/b", 1, "Delete  item 72 of 10?", "{'id':72}");
    g_autofree char *other_item = digest(SITE, 1, "Delete item 1 of 10?", "{'id':72}");
    g_autofree char *other_step = digest(SITE, 2, "Delete item 1 of 10?", "{'id':1}");
    g_autofree char *other_site = digest("https://a.test", 1, "Delete item 1 of 10?", "{'id':1}");

    g_assert_cmpstr(learned, ==, called);
    g_assert_cmpstr(learned, !=, other_item);
    g_assert_cmpstr(learned, !=, other_step);
    g_assert_cmpstr(learned, !=, other_site);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/guard/rules", test_rules);
    g_test_add_func("/guard/reading-again", test_reading_again);
    g_test_add_func("/guard/confirm-digest", test_confirm_digest);
    return g_test_run();
}
