#include "classify/classify.h"

#include "answers.h"
#include "classify/signs.h"
#include "classify/success.h"
#include "classify/waits.h"

#define JSON "{'response':{'extract':'data.hits'}}"
#define HTML \
    "{'response':{'format':'html','html':{'items':'#l li','fields':{'t':''},'empty':'.no'}}}"
#define BY_PATH "{'slots':[{'param':'q','at':['path:0']}]}"
#define SIGN_IN "<form action=/session><input name=user><input type=password></form>"
#define WRITE                                                                                   \
    "'readOnly':false,'request':{'method':'POST','url':'https://shop.test/add?state=rejected'," \
    "'body':'t=a&k=1','headers':{'content-type':'application/x-www-form-urlencoded'}}"
#define FORM "<form method=post><input name=t><input name=k type=hidden></form>"
#define FILLED_FORM "<form method=post><input name=t value=a><input name=k type=hidden></form>"
#define NOW ((gint64)1700000000000)

/* `extra` is a header as "name: value", or the address that redirects led to. */
static ScVerdict *classify(const char *keys, int status, const char *body, const char *extra,
                           const char *query)
{
    g_autoptr(ScOperation) op = test_operation(keys);
    g_autoptr(ScResponse) response = test_response(status, body);
    g_autoptr(ScJson) arguments = sc_json_new_object();
    g_auto(GStrv) header = g_strsplit(extra ? extra : "", ": ", 2);

    sc_json_set_string(arguments, "q", query ? query : "heron");
    if (g_strv_length(header) == 2) {
        sc_headers_add(response->headers, header[0], header[1]);
    } else if (extra) {
        g_free(response->url);
        response->url = g_strdup(extra);
        response->redirected = true;
    }

    g_autoptr(ScAnswer) answer = sc_answer_new(response);

    return sc_classify(op, answer, arguments, NOW);
}

static const struct {
    const char *class;
    ScDoubt doubt;
    const char *keys;
    int status;
    const char *body, *extra, *query;
} reads[] = {
    {"ok", 0, JSON, 200, "{'data':{'hits':[{'t':'Please log in: rate limit'}]}}"},
    {"ok", 0, JSON, 200, "{'data':{'hits':[]},'errors':[]}"},
    {"ok", 0, HTML, 200, "<ul id=l><li>_cf_chl_opt explained</ul>" SIGN_IN},
    {"ok", 0, HTML, 200, "<title>Just a moment</title><ul id=l><li>a</ul><div class=g-recaptcha>"},
    {"ok", 0, HTML, 200, "<ul id=l><li>a</ul>", "https://shop.test/wiki/Login", "Login"},
    {"ok", 0, HTML, 200, "<ul id=l><li>The site is down for maintenance</ul>"},
    {"ok", 0, HTML, 200, "<p class=no>Nothing for service unavailable", NULL,
     "service unavailable"},
    {"ok", 0, JSON, 200, "{'data':{'hits':[]},'message':'Not found'}"},
    {"error", 0, HTML, 200, "<p class=no>Search is temporarily unavailable.</p>"},
    {"error", 0, JSON, 200, "<h1>Down for maintenance</h1>"},
    {"error", 0, JSON, 200, "{'data':{'hits':[]},'message':'Service unavailable'}"},
    {"rate", 0, JSON, 200, "{'data':{'hits':[]},'message':'Too many requests'}"},
    {"blocked", 0, JSON, 200, "<title>Just a moment...</title>"},
    {"blocked", 0, HTML, 200, "<ul id=l><li>Wait</ul><script>window._cf_chl_opt={}</script>"},
    {"blocked", 0, JSON, 403, "{'url':'https://geo.captcha-delivery.com/c'}"},
    {"blocked", 0, JSON, 503, "<script src=//challenges.cloudflare.com/x></script>"},
    {"blocked", 0, JSON, 429, "", "cf-mitigated: challenge"},
    {"blocked", 0, HTML, 200, "<div class=g-recaptcha></div>"},
    {"blocked", 0, JSON, 451, ""},
    {"blocked", 0, JSON, 999, ""},
    {"blocked", 0, JSON, 429, "", "x-vercel-mitigated: challenge"},
    {"blocked", 0, JSON, 202, "", "x-amzn-waf-action: challenge"},
    {"blocked", SC_DOUBT_FORBIDDEN, JSON, 406, ""},
    {"rate", 0, JSON, 400, "{'error_name':'throttle_violation','error_message':'q: backoff'}"},
    {"auth", 0, JSON, 422, "{'error':'This method requires an authenticated user'}"},
    {"error", 0, JSON, 200, "{'data':{'hits':[]},'result':{'error':'Site is under extreme load'}}"},
    {"blocked", SC_DOUBT_FORBIDDEN, JSON, 403, "<a href=/login>Sign in</a> Forbidden"},
    {"rate", 0, JSON, 429, ""},
    {"rate", 0, JSON, 503, "", "retry-after: 5"},
    {"rate", 0, JSON, 403, "{'message':'API rate limit exceeded'}"},
    {"rate", 0, JSON, 200, "{'data':null,'errors':[{'extensions':{'code':'THROTTLED'}}]}"},
    {"rate", 0, JSON, 200, "{'data':{'hits':[]},'error':'Too many requests'}"},
    {"rate", 0, JSON, 200, "{'code':8,'message':'wait'}"},
    {"auth", 0, JSON, 401, ""},
    {"auth", 0, JSON, 400, "Invalid CSRF token."},
    {"auth", 0, JSON, 403, "<script src=//challenges.cloudflare.com/x></script>" SIGN_IN},
    {"auth", 0, JSON, 200, SIGN_IN},
    {"auth", 0, JSON, 200, "for (;;);{'error':'login required'}"},
    {"auth", 0, "{}", 200, "{'error':{'code':401}}"},
    {"auth", 0, JSON, 302, "", "location: /user/login?to=x"},
    {"auth", 0, HTML, 200, "<ul id=l><li>a</ul>", "https://shop.test/i.php/Special:UserLogin"},
    {"input", SC_DOUBT_ARGUMENT, BY_PATH, 404, ""},
    {"input", SC_DOUBT_ARGUMENT, JSON, 400, "{'error':'q is too short'}"},
    {"input", SC_DOUBT_ARGUMENT, JSON, 400, "bad q: please log in", NULL, "please log in"},
    {"input", 0, JSON, 200, "{'data':null,'errors':[{'message':'User not found'}]}"},
    {"drift", SC_DOUBT_MISSING, BY_PATH, 404, "", NULL, "otter"},
    {"drift", SC_DOUBT_MISSING, JSON, 404, ""},
    {"drift", SC_DOUBT_MISSING, JSON, 200, "<p>Welcome"},
    {"drift", SC_DOUBT_MISSING, HTML, 200, "<p>Nothing <input type=hidden name=csrf>"},
    {"drift", SC_DOUBT_EMPTY, HTML, 200, "<ul id=l></ul>"},
    {"drift", SC_DOUBT_EMPTY, HTML, 404, "<p class=no>Nothing"},
    {"drift", 0, JSON, 400, "{'errors':[{'message':'Cannot query field q'}]}"},
    {"drift", 0, JSON, 200, "{'errors':[{'message':'PersistedQueryNotFound'}]}"},
    {"error", 0, JSON, 503, "<p>Down", "retry-after: 0"},
    {"error", 0, JSON, 200, "{'status':500,'message':'oops'}"},
    {"error", 0, JSON, 200, "<p>Accept?", "https://consent.shop.test/m"},
};

static void test_reads(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(reads); i++) {
        g_autoptr(ScVerdict) verdict =
            classify(reads[i].keys, reads[i].status, reads[i].body, reads[i].extra, reads[i].query);

        g_test_message("%d %s", reads[i].status, reads[i].body);
        g_assert_cmpstr(sc_class_name(sc_verdict_class(verdict)), ==, reads[i].class);
        g_assert_cmpint(verdict->doubt, ==, reads[i].doubt);
    }
}

static void test_example_settles_doubts(void)
{
    static const struct {
        const char *keys;
        int status;
        const char *body;
        int example_status;
        const char *example, *class;
    } cases[] = {
        {JSON, 200, "{}", 200, "{'data':{'hits':[1]}}", "input"},
        {JSON, 200, "{}", 200, "{'data':{'hits':[]}}", "drift"},
        {JSON, 200, "{}", 200, "{}", "drift"},
        {JSON, 200, "{}", 429, "", "rate"},
        {JSON, 403, "", 200, "{'data':{'hits':[1]}}", "input"},
        {JSON, 403, "", 403, "", "blocked"},
        {HTML, 200, "<ul id=l></ul>", 200, "<ul id=l><li>a</ul>", "ok"},
        {HTML, 200, "<ul id=l></ul>", 200, "<ul id=l></ul>", "drift"},
        {"{'response':{'required':['n']}}", 200, "[{'t':1}]", 200, "[{'n':1}]", "ok"},
        {BY_PATH, 404, "", 200, "[1]", "input"},
        {BY_PATH, 404, "", 404, "", "drift"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScVerdict) verdict =
            classify(cases[i].keys, cases[i].status, cases[i].body, NULL, NULL);
        g_autoptr(ScVerdict) example =
            classify(cases[i].keys, cases[i].example_status, cases[i].example, NULL, "otter");

        sc_verdict_settle(verdict, example);
        g_assert_cmpstr(sc_class_name(sc_verdict_class(verdict)), ==, cases[i].class);
    }
}

static const struct {
    ScEffect effect;
    const char *class, *success;
    int status;
    const char *body, *extra;
} writes[] = {
    {SC_EFFECT_ACCEPTED, "ok", NULL, 200, "{'id':1,'error':null,'errors':[],'message':'failed'}"},
    {SC_EFFECT_ACCEPTED, "ok", NULL, 204, ""},
    {SC_EFFECT_ACCEPTED, "ok", NULL, 200, "{'id':1,'state':'rejected'}"},
    {SC_EFFECT_ACCEPTED, "ok", NULL, 200, "<p role=alert>Added Fix the error" FORM,
     "https://shop.test/add"},
    {SC_EFFECT_MAY_HAVE_APPLIED, "error", NULL, 200, "<p class=alert>You are not authorized."},
    {SC_EFFECT_ACCEPTED, "ok", NULL, 200, "<p role=alert class=alert-success>You must wait"},
    {SC_EFFECT_NOT_APPLIED, "input", NULL, 200, "{'state':'failed'}"},
    {SC_EFFECT_NOT_APPLIED, "input", NULL, 200,
     "<form method=post><p role=alert>Fix the error is too long</p><input name=t><input name=k>"},
    {SC_EFFECT_MAY_HAVE_APPLIED, "error", NULL, 200,
     "<p role=alert>Fix the error is too long" FORM},
    {SC_EFFECT_MAY_HAVE_APPLIED, "error", NULL, 200, "{'id':1,'state':'failed'}"},
    {SC_EFFECT_ACCEPTED, "ok", NULL, 201, "{'status':'failed'}", "location: /jobs/1"},
    {SC_EFFECT_ACCEPTED, "ok", NULL, 200, "<p class='error hidden'>Required</p><p>Saved" FORM,
     "https://shop.test/add"},
    {SC_EFFECT_ACCEPTED, "ok", "status=302", 302, "", "location: /item/1"},
    {SC_EFFECT_ACCEPTED, "ok", "redirect~^/item/", 303, "", "location: /item/1"},
    {SC_EFFECT_ACCEPTED, "ok", "json:w[0].done=true", 200, "{'w':[{'done':true}]}"},
    {SC_EFFECT_ACCEPTED, "ok", "css:.saved", 200, "<p class=saved>Yes" FORM},
    {SC_EFFECT_NOT_APPLIED, "input", NULL, 200, "{'result':'Invalid argument','arguments':{}}"},
    {SC_EFFECT_NOT_APPLIED, "input", NULL, 200, "{'success':false}"},
    {SC_EFFECT_NOT_APPLIED, "input", NULL, 200,
     "{'data':{'add':{'item':null,'userErrors':['x']}}}"},
    {SC_EFFECT_NOT_APPLIED, "input", NULL, 200, "{'data':{'add':null},'errors':[{'message':'x'}]}"},
    {SC_EFFECT_NOT_APPLIED, "input", NULL, 200, "<p class=form-error>Too short" FORM},
    {SC_EFFECT_NOT_APPLIED, "input", NULL, 422, "{}"},
    {SC_EFFECT_NOT_APPLIED, "input", "status=302", 200, FORM},
    {SC_EFFECT_NOT_APPLIED, "auth", NULL, 200, "{'error':{'code':'badtoken'}}"},
    {SC_EFFECT_NOT_APPLIED, "drift", NULL, 404, ""},
    {SC_EFFECT_MAY_HAVE_APPLIED, "error", NULL, 200, FORM},
    {SC_EFFECT_MAY_HAVE_APPLIED, "error", NULL, 500, ""},
    {SC_EFFECT_MAY_HAVE_APPLIED, "error", NULL, 200,
     "<title>Shop</title><body id=error-page><p>Sorry, type some text"},
    {SC_EFFECT_ACCEPTED, "ok", NULL, 200, "<title>Shop</title><body class=no-errors><p>Saved"},
    {SC_EFFECT_MAY_HAVE_APPLIED, "error", NULL, 200, "<reply><error>Name taken</error></reply>"},
    {SC_EFFECT_MAY_HAVE_APPLIED, "error", NULL, 200,
     "<reply><shop_error code=taken><![CDATA[Name taken]]></shop_error></reply>"},
    {SC_EFFECT_MAY_HAVE_APPLIED, "error", NULL, 200, "<s:Fault><faultcode>Client</faultcode>"},
    {SC_EFFECT_ACCEPTED, "ok", NULL, 200, "<reply><error>0</error><id>7</id></reply>"},
    {SC_EFFECT_ACCEPTED, "ok", NULL, 200, "<reply><error code=0>Done</error></reply>"},
    {SC_EFFECT_ACCEPTED, "ok", NULL, 200, "<reply><error/><id>7</id></reply>"},
    {SC_EFFECT_ACCEPTED, "ok", NULL, 200, "<r><error><code>0</code><msg>Done</msg></error></r>"},
    {SC_EFFECT_ACCEPTED, "ok", NULL, 200, "<reply><error>OK</error></reply>"},
    {SC_EFFECT_ACCEPTED, "ok", NULL, 200, "<job><id>7</id><on_error>stop</on_error></job>"},
    {SC_EFFECT_MAY_HAVE_APPLIED, "error", NULL, 200,
     "<p class=notice>You are not authorized to change the owner" FILLED_FORM},
    {SC_EFFECT_MAY_HAVE_APPLIED, "error", NULL, 200, "{'data':{'add':null}}"},
    {SC_EFFECT_MAY_HAVE_APPLIED, "error", NULL, 200, "{'data':{'add':null,'__typename':'M'}}"},
    {SC_EFFECT_MAY_HAVE_APPLIED, "error", NULL, 200, "{'data':{'add':{'comment':null}}}"},
    {SC_EFFECT_MAY_HAVE_APPLIED, "error", NULL, 200,
     "[{'data':{'add':{'edge':{'node':null},'errors':[],'clientMutationId':'7'}}}]"},
    {SC_EFFECT_MAY_HAVE_APPLIED, "error", NULL, 200, "{'data':{'add':{'ok':false}}}"},
    {SC_EFFECT_MAY_HAVE_APPLIED, "error", NULL, 200,
     "{'data':{'add':{'__typename':'QuotaError','limit':5}}}"},
    {SC_EFFECT_ACCEPTED, "ok", NULL, 200, "{'data':{'add':{'comment':{'id':1,'editor':null}}}}"},
    {SC_EFFECT_ACCEPTED, "ok", NULL, 200,
     "{'data':{'add':{'clientMutationId':null,'errors':null}}}"},
    {SC_EFFECT_NOT_APPLIED, "auth", NULL, 200,
     "<div class=box-warning>We could not process this: loss of session data</div>" FILLED_FORM},
    {SC_EFFECT_NOT_APPLIED, "input", NULL, 200,
     "<p class=flash>Your note was not saved" FILLED_FORM},
    {SC_EFFECT_MAY_HAVE_APPLIED, "error", NULL, 200,
     "<p class=flash>Posted. The picture could not be saved" FORM},
    {SC_EFFECT_MAY_HAVE_APPLIED, "error", NULL, 200,
     "<ul><li class=notice>Our petition was not accepted</ul>" FORM},
    {SC_EFFECT_MAY_HAVE_APPLIED, "error", NULL, 200,
     "<div class=idle-warning>Your session has expired</div>" FORM},
    {SC_EFFECT_MAY_HAVE_APPLIED, "error", NULL, 200, "<p class=flash>Your note was not saved"},
    {SC_EFFECT_MAY_HAVE_APPLIED, "error", NULL, 200,
     "<p class=flash>Posted, but the picture was not saved" FILLED_FORM},
    {SC_EFFECT_MAY_HAVE_APPLIED, "error", NULL, 200,
     "<p class=warning>Notes cannot be edited, and must be polite" FILLED_FORM},
    {SC_EFFECT_MAY_HAVE_APPLIED, "error", NULL, 200, "<p class=error>* required field" FORM},
    {SC_EFFECT_NOT_APPLIED, "input", "json:done=true", 200, "{'done':false}"},
    {SC_EFFECT_MAY_HAVE_APPLIED, "error", "json:done=true", 200, "{'id':1,'finished':true}"},
    {SC_EFFECT_MAY_HAVE_APPLIED, "error", "status=302", 201, "{'id':1}"},
    {SC_EFFECT_MAY_HAVE_APPLIED, "error", "css:.saved", 200, "<p class=toast>Thank you"},
    {SC_EFFECT_ACCEPTED, "ok", "status=200", 200, "{'data':{'add':null}}"},
    {SC_EFFECT_ACCEPTED, "ok", NULL, 200, "{'data':{'id':7,'note':null}}"},
    {SC_EFFECT_ACCEPTED, "ok", NULL, 200, "{'ok':true,'data':{'note':null}}"},
    {SC_EFFECT_MAY_HAVE_APPLIED, "error", NULL, 200, "{'data':{'id':7},'errors':['late']}"},
    {SC_EFFECT_MAY_HAVE_APPLIED, "error", NULL, 200, "<p class=error>No" FORM,
     "https://shop.test/add"},
    {SC_EFFECT_MAY_HAVE_APPLIED, "error", NULL, 302, "", "location: /add?error=1"},
    {SC_EFFECT_MAY_HAVE_APPLIED, "drift", NULL, 404, "", "https://shop.test/item/1"},
    {SC_EFFECT_MAY_HAVE_APPLIED, "auth", "status=302", 302, "", "location: /login"},
};

static void test_writes(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(writes); i++) {
        const char *success = writes[i].success;
        g_autofree char *keys = success ? g_strdup_printf("{" WRITE ",'success':'%s'}", success)
                                        : g_strdup("{" WRITE "}");
        g_autoptr(ScVerdict) verdict =
            classify(keys, writes[i].status, writes[i].body, writes[i].extra, "Fix the\nerror");

        g_test_message("%d %s", writes[i].status, writes[i].body);
        g_assert_cmpint(verdict->effect, ==, writes[i].effect);
        g_assert_cmpstr(sc_class_name(sc_verdict_class(verdict)), ==, writes[i].class);
        g_assert_cmpint(verdict->turned_away, ==, writes[i].status == 404 && !writes[i].extra);
    }
}

static void test_a_write_with_no_login_check_heeds_its_answer(void)
{
    static const struct {
        const char *body;
        bool is_for_a_guest;
    } cases[] = {
        {"{'message':'Please sign in first'}", true},
        {"{'redirect':'/user/login?to=x'}", true},
        {"{'logged_in':false}", true},
        {"<h1>Notes</h1><p>You must be logged in to comment.", true},
        {"{'id':1,'text':'please  log in','url':'/notes/1','loggedIn':true}", false},
        {"<p>please log in</p><footer>Unauthorized use is forbidden", false},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScVerdict) verdict = classify("{" WRITE ",'learnedLoggedIn':true}", 200,
                                                cases[i].body, NULL, "please  log in");
        g_autoptr(ScVerdict) anonymous = classify("{" WRITE "}", 200, cases[i].body, NULL, NULL);
        bool is_for_a_guest = cases[i].is_for_a_guest;

        g_test_message("%s", cases[i].body);
        g_assert_cmpint(sc_verdict_class(verdict), ==,
                        is_for_a_guest ? SC_CLASS_AUTH : SC_CLASS_OK);
        g_assert_cmpint(verdict->effect, ==,
                        is_for_a_guest ? SC_EFFECT_MAY_HAVE_APPLIED : SC_EFFECT_ACCEPTED);
        g_assert_cmpint(anonymous->effect, ==, SC_EFFECT_ACCEPTED);
    }
}

static void test_bad_conditions(void)
{
    static const char *const conditions[] = {"302", "status=ok", "redirect~(", "json:a", "css:["};

    for (size_t i = 0; i < G_N_ELEMENTS(conditions); i++) {
        g_autoptr(GError) error = NULL;

        g_assert_false(sc_success_validate(conditions[i], &error));
        g_assert_error(error, SC_ERROR, SC_ERROR_INPUT);
    }
}

static void test_retry_after(void)
{
    static const struct {
        const char *value;
        gint64 milliseconds;
    } cases[] = {
        {"120", 120000},
        {"Tue, 14 Nov 2023 22:13:50 GMT", 30000},
        {"Tue, 14 Nov 2000 22:13:50 GMT", 0},
        {"-5", 0},
        {"99999999999999999999", 86400000},
        {"soon", 0},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScResponse) response = test_response(429, "");

        sc_headers_add(response->headers, "retry-after", cases[i].value);
        g_assert_cmpint(sc_retry_after_ms(response, NOW), ==, cases[i].milliseconds);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/classify/reads", test_reads);
    g_test_add_func("/classify/example-settles-doubts", test_example_settles_doubts);
    g_test_add_func("/classify/writes", test_writes);
    g_test_add_func("/classify/write-with-no-login-check",
                    test_a_write_with_no_login_check_heeds_its_answer);
    g_test_add_func("/classify/bad-conditions", test_bad_conditions);
    g_test_add_func("/classify/retry-after", test_retry_after);
    return g_test_run();
}
