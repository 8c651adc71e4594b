/* Explaining the values that are no arguments: credentials, lookups, clocks and UUIDs. */
#include "base/clock.h"
#include "infer/runs.h"
#include "support.h"
#include "template/fill.h"
#include "template/session.h"

#define Q "{'q':'$1'}"
#define ONE "Xk29fJq7Lm41Zp8RtW3v"
#define TWO "Pd73hGs1Nc58Yb2QwE6u"
#define STEADY                     \
    {                              \
        "heron|" ONE, "otter|" ONE \
    }
#define FRESH                      \
    {                              \
        "heron|" ONE, "otter|" TWO \
    }
#define IDS                   \
    {                         \
        "heron|7", "otter|12" \
    }
#define UUIDS                                                                                      \
    {                                                                                              \
        "heron|3f2b8c1e-9a4d-4c6f-8b1a-2e7d5c9f0a13", "otter|a81d4e7c-0b35-4f92-9c68-71e3d2b5f4a0" \
    }
#define ROWS "{'extract':'rows'}"
#define WITH_TOKEN "{'fetch':'/s?q=$1','headers':{'x-csrf-token':'$2'},'answer':{'rows':[1]}}"
#define TOKEN_FROM(read) "GET /s[query:q=q, header:x-csrf-token=GET /[] " read "]"
#define NOT_A_READ                                                        \
    "[{'fetch':'POST /resolve','body':{'slug':'$1'},'answer':{'id':$2}}," \
    " {'fetch':'/items/$2','answer':{'rows':[$2]}}]"
#define TIMES                                                                   \
    "[{'fetch':'/s?q=$1&start=$2&end=$3&_=$4&since=1700000000','answer':[1]}]", \
    {                                                                           \
        "heron|1789996400.2|1790000000.2|1790000000100",                        \
            "otter|1789996430.4|1790000030.4|1790000030100"                     \
    }

static const TestLesson credentials[] = {
    {"cookie", "[{'cookie':'csrf=$2'}, " WITH_TOKEN "]", STEADY, Q,
     "GET /s[query:q=q, header:x-csrf-token=cookie:csrf]"},
    {"cookie-issued-just-now",
     "[{'cookie':'csrf=2.$2.1790000000'},"
     " {'fetch':'/s?q=$1','headers':{'x-csrf-token':'2.$2.1790000000'},'answer':[1]}]",
     {"heron|" ONE},
     Q,
     "GET /s[query:q=q, header:x-csrf-token=cookie:csrf]"},
    {"decoded-cookie",
     "[{'cookie':'XSRF=$2%3D'}, {'fetch':'/s?q=$1','headers':{'x-xsrf-token':'$2='},'answer':[1]}]",
     STEADY, Q, "GET /s[query:q=q, header:x-xsrf-token=cookie:XSRF transformed]"},
    {"cookie-beside-argument", "[{'cookie':'sid=$2'}, {'fetch':'/s?v=$1;$2','answer':[1]}]", STEADY,
     Q, "GET /s[query:v=cookie:sid <{q};{cookie:sid}>]"},
    {"storage-inside-json",
     "[{'storage':['auth',{'user':{'token':'$2'}}]},"
     " {'fetch':'/s?q=$1','headers':{'authorization':'Bearer $2'},'answer':[1]}]",
     STEADY, Q,
     "GET /s[query:q=q, header:authorization=session:localStorage.auth#/user/token "
     "<Bearer {session:localStorage.auth#/user/token}>]"},
    {"setting-in-storage",
     "[{'storage':['sort','relevance']}, {'fetch':'/s?q=$1&by=relevance','answer':[1]}]", STEADY, Q,
     "GET /s[query:q=q]"},
    {"named-header", "[" WITH_TOKEN "]", STEADY, Q,
     "GET /s[query:q=q, header:x-csrf-token=session:op.x-csrf-token]"},
    {"named-field", "[{'fetch':'/s?q=$1&access_token=$2&author=" TWO "x','answer':[1]}]", STEADY, Q,
     "GET /s[query:q=q, query:access_token=session:op.access_token] volatile author"},
    {"public-key",
     "[{'script':'/app.js','answer':'key=`$2`'}, {'fetch':'/s?q=$1&api_key=$2','answer':[1]}]",
     STEADY, Q, "GET /s[query:q=q] public api_key"},
    {"token-in-two-places", "[{'fetch':'/s?q=$1&u=id:$2','headers':{'x-token':'$2'},'answer':[1]}]",
     STEADY, Q,
     "GET /s[query:q=q, query:u=session:op.x-token <id:{session:op.x-token}>, "
     "header:x-token=session:op.x-token]"},
    {"long-name-is-no-token",
     "[{'page':'/','answer':'<script>op=`UserByScreenName`</script>'}, "
     "{'fetch':'/s?q=$1&op=UserByScreenName','answer':[1]}]",
     STEADY, Q, "GET /s[query:q=q]"},
    {"signature", "[{'fetch':'/s?q=$1&signature=$2','answer':[1]}]", FRESH, Q,
     "GET /s[query:q=q, query:signature=session:op.signature] nonce query:signature"},
    {"basic",
     "[{'fetch':'/s?q=$1','headers':{'authorization':'Basic YWxpY2U6aG9yc2UtNDI='},'answer':[1]}]",
     STEADY, Q, "GET /s[query:q=q]"},
    {"token-beside-a-key-argument",
     "[{'fetch':'POST /s','body':{'tags':{'$1':true},'access_token':'$2'},'answer':[1]}]", STEADY,
     Q, "POST /s[body>json:/access_token=session:op.access_token, body>json:/tags/heron>key=q]"},
    {"token-inside-xml",
     "[{'fetch':'POST /s','body':'<f><q>$1</q><authToken>$2</authToken></f>','answer':[1]}]",
     STEADY, Q,
     "POST /s[body=session:op.authToken "
     "<<f><q>{q}</q><authToken>{session:op.authToken}</authToken></f>>]"},
    {"token-inside-lines-of-json",
     "[{'fetch':'POST /s','body':'{}\\n{`q`:`$1`,`api_key`:`$2`}','answer':[1]}]", STEADY, Q,
     "POST /s[body=session:op.api_key <{{}}\n{{`q`:`{q}`,`api_key`:`{session:op.api_key}`}}>]"},
    {"argument-in-credential",
     "[{'cookie':'s={`q`:`$1`}'}, {'fetch':'/s','headers':{'x-s':'{`q`:`$1`}'},'answer':[1]}]",
     STEADY, Q, "error: which is a credential"},
};

static const TestLesson chains[] = {
    {"slug-to-id",
     "[{'page':'/p/$1'}, {'fetch':'/resolve?slug=$1','answer':{'count':$2,'item':{'id':$2}}},"
     " {'fetch':'/items/$2/reviews','answer':{'rows':[1]}}]",
     IDS, Q, "GET /items/7/reviews[path:1=GET /resolve[query:slug=q] item.id]", .recipe = ROWS},
    {"one-example",
     "[{'fetch':'/resolve?slug=$1','answer':{'id':$2}}, "
     "{'fetch':'/items/$2','answer':{'rows':[1]}}]",
     {"heron|7"},
     Q,
     "error: --example2",
     .recipe = ROWS},
    {"id-inside-text",
     "[{'page':'/p/$1','answer':'<div id=item data-id=$2>'},"
     " {'fetch':'/items/p-$2.json','answer':{'rows':[1]}}]",
     IDS, Q,
     "GET /items/p-7.json[path:1=GET /p/heron[path:1=q] #item[data-id]@data-id <p-{@}.json>]",
     .recipe = ROWS},
    {"meta", "[{'page':'/','answer':'<meta name=csrf content=$2>'}, " WITH_TOKEN "]", FRESH, Q,
     TOKEN_FROM("meta[name=`csrf`]@content")},
    {"steady-token", "[{'page':'/','answer':'<input name=t value=$2>'}, " WITH_TOKEN "]", STEADY, Q,
     TOKEN_FROM("input[name=`t`]@value")},
    {"script",
     "[{'page':'/','answer':'<script>set({`edit`:`x`,`watchToken`:`$2+\\\\\\\\`})</script>'},"
     " {'fetch':'/s?q=$1','headers':{'x-csrf-token':'$2+\\\\'},'answer':[1]}]",
     FRESH, Q, TOKEN_FROM("regex")},
    {"header", "[{'page':'/','gives':{'x-next':'$2'}}, " WITH_TOKEN "]", FRESH, Q,
     TOKEN_FROM("x-next")},
    {"fresh-cookie",
     "[{'page':'/','gives':{'set-cookie':'t=$2; Path=/'}}, {'cookie':'t=$2'}, " WITH_TOKEN "]",
     FRESH, Q, TOKEN_FROM("t")},
    {"through-a-token",
     "[{'fetch':'/resolve?slug=$1','answer':{'id':$3}},"
     " {'fetch':'http://auth.test/token/$3','answer':{'token':'$2'}},"
     " {'fetch':'/data','headers':{'authorization':'Bearer $2'},'answer':{'rows':['$1']}}]",
     {"heron|" ONE "|7", "otter|" TWO "|12"},
     Q,
     "GET /data[header:authorization=GET /token/7[path:1=GET /resolve[query:slug=q] id] token "
     "<Bearer {@}>]",
     .recipe = ROWS},
    {"too-deep",
     "[{'fetch':'/a?q=$1','answer':{'id':1$2}}, {'fetch':'/b/1$2','answer':{'id':2$2}},"
     " {'fetch':'/c/2$2','answer':{'id':3$2}}, {'fetch':'/d/3$2','answer':{'id':4$2}},"
     " {'fetch':'/e/4$2','answer':{'id':5$2}}, {'fetch':'/f/5$2','answer':{'rows':[1]}}]",
     IDS, Q, "error: does not carry", .recipe = ROWS},
    {"unknown-post", NOT_A_READ, IDS, Q, "error: --slot path:1=lookup:/resolve", .recipe = ROWS},
    {"pinned-post", NOT_A_READ, IDS, Q, "GET /items/7[path:1=POST /resolve[body>json:/slug=q] id]",
     .recipe = ROWS, .override = "path:1=lookup:/resolve"},
    {"handshake-and-row",
     "[{'fetch':'POST /rpc','body':{'method':'torrent-get'},'status':409,'gives':{'x-sid':'" ONE
     "'}},"
     " {'fetch':'POST /rpc','body':{'method':'torrent-get'},'headers':{'x-sid':'" ONE "'},"
     "  'answer':{'all':[{'id':7,'name':'heron'},{'id':12,'name':'otter'}]}},"
     " {'fetch':'POST "
     "/rpc','body':{'method':'torrent-rename','arguments':{'ids':[$2],'path':'$1'}},"
     "  'headers':{'x-sid':'" ONE "'},'stopped':true}]",
     IDS, Q,
     "POST /rpc[body>json:/arguments/ids/0=POST /rpc[header:x-sid=handshake x-sid] all(name={q}) "
     "id, "
     "body>json:/arguments/path=q, header:x-sid=handshake x-sid]",
     .write = true},
};

static const TestLesson clocks[] = {
    {"range", TIMES, Q,
     "GET /s[query:q=q, query:start=fractional-seconds-3600, query:end=fractional-seconds+0, "
     "query:_=milliseconds+0]"},
    {"overridden", TIMES, Q,
     "GET /s[query:q=q, query:start=seconds-7200, query:end=fractional-seconds+0, "
     "query:_=milliseconds+0]",
     .override = "query:start=clock:seconds-2h"},
    {"overridden-step", "[{'fetch':'/s?q=$1&t=5','answer':[1]}]", STEADY, Q,
     "GET /s[query:q=q, query:t=seconds-86400/3600 local]",
     .override = "t=clock:seconds-1d/1h@local"},
    {"iso",
     "[{'fetch':'/s?q=$1&f=after:2026-09-20T14:13:$2.120Z','answer':[1]}]",
     {"heron|20", "otter|50"},
     Q,
     "GET /s[query:q=q, query:f=%Y-%m-%dT%H:%M:%S.%LZ-86400 <after:{@}>]"},
    {"days", "[{'fetch':'/s?q=$1&from=2026-09-14&to=2026-09-21&born=2026-03-02','answer':[1]}]",
     STEADY, Q, "GET /s[query:q=q, query:from=%Y-%m-%d-604800, query:to=%Y-%m-%d+0]"},
    {"date-in-page",
     "[{'page':'/','answer':'<p>2026-09-20'}, {'fetch':'/s?q=$1&on=2026-09-20','answer':[1]}]",
     STEADY, Q, "GET /s[query:q=q]"},
    {"today-in-page",
     "[{'page':'/','answer':'<p>2026-09-21'}, {'fetch':'/s?q=$1&on=2026-09-21','answer':[1]}]",
     STEADY, Q, "GET /s[query:q=q, query:on=%Y-%m-%d+0]"},
    {"rounded",
     "[{'fetch':'/s?q=$1&m=1789999980&h=1789995600000&d=1789948800&e=1790035199','answer':[1]}]",
     STEADY, Q,
     "GET /s[query:q=q, query:m=seconds+0/60, query:h=milliseconds-3600/3600, "
     "query:d=seconds+0/86400, query:e=seconds+86399/86400]"},
    {"other-notations",
     "[{'fetch':'/s?q=$1&a=20260921&b=09/20/2026&c=21.09.2026&id=20260302','answer':[1]}]", STEADY,
     Q, "GET /s[query:q=q, query:a=%Y%m%d+0, query:b=%m/%d/%Y-86400, query:c=%d.%m.%Y+0]"},
    {"nanoseconds",
     "[{'fetch':'/s?q=$1&end=$2000000','answer':[1]}]",
     {"heron|1790000000100", "otter|1790000030100"},
     Q,
     "GET /s[query:q=q, query:end=milliseconds+0 <{@}000000>]"},
    {"range-in-one-value", "[{'fetch':'/s?f=$1 [2026-09-14 TO 2026-09-21]','answer':[1]}]", STEADY,
     Q, "GET /s[query:f=%Y-%m-%d-604800 <{q} [{@} TO {@+604800000}]>]"},
    {"date-as-argument",
     "[{'fetch':'/s?on=$1','answer':[1]}]",
     {"2026-09-21", "2026-09-20"},
     Q,
     "GET /s[query:on=q]"},
    {"date-from-argument",
     "[{'fetch':'/s?from=$1&to=$2','answer':[1]}]",
     {"2026-09-21|2026-09-22", "2026-09-22|2026-09-23"},
     Q,
     "GET /s[query:from=q] nonce query:to"},
    {"http-date",
     "[{'fetch':'/s?q=$1','headers':{'x-date':'Mon, 21 Sep 2026 14:13:$2 GMT'},'answer':[1]}]",
     {"heron|20", "otter|50"},
     Q,
     "GET /s[query:q=q, header:x-date=http-date+0]"},
    {"month", "[{'fetch':'/s?q=$1&month=2026-09&version=2026-09&period=2026-07','answer':[1]}]",
     STEADY, Q, "GET /s[query:q=q, query:month=%Y-%m+0]"},
    {"month-inside-text", "[{'fetch':'/s?f=$1 month:2026-09&id=7202609','answer':[1]}]", STEADY, Q,
     "GET /s[query:f=%Y-%m+0 <{q} month:{@}>]"},
    {"month-in-no-script",
     "[{'page':'/'}, {'fetch':'/by/202609.json?q=$1&api-version=2026-09','answer':[1]}]", STEADY, Q,
     "GET /by/202609.json[path:1=%Y%m+0 <{@}.json>, query:q=q]"},
    {"month-in-a-script",
     "[{'page':'/'}, {'script':'/a.js','answer':'api=`2026-09`'},"
     " {'fetch':'/api/2026-09/s?q=$1','answer':[1]}]",
     STEADY, Q, "GET /api/2026-09/s[query:q=q]"},
    {"month-to-date", "[{'fetch':'/s?q=$1&from=2026-09-01&to=2026-09-21','answer':[1]}]", STEADY, Q,
     "GET /s[query:q=q, query:from=%Y-%m-01+0, query:to=%Y-%m-%d+0]"},
    {"whole-month", "[{'fetch':'/s?q=$1&from=2026-09-01&to=2026-09-30','answer':[1]}]", STEADY, Q,
     "GET /s[query:q=q, query:from=%Y-%m-01+0, query:to=%Y-%m-%N+0]"},
    {"week-and-month-by-name", "[{'fetch':'/s?q=$1&w=2026-W39&m=september&n=march','answer':[1]}]",
     STEADY, Q, "GET /s[query:q=q, query:w=%G-W%V+0, query:m=%~B+0]"},
    {"named-parts", "[{'fetch':'POST /s','body':{'month':9,'q':'$1','year':2026},'answer':[1]}]",
     STEADY, Q, "POST /s[body>json:/month=%-m+0, body>json:/q=q, body>json:/year=%Y+0]"},
    {"named-parts-of-another-day", "[{'fetch':'/s?q=$1&year=2026&month=9&day=4','answer':[1]}]",
     STEADY, Q, "GET /s[query:q=q]"},
    {"split-date", "[{'fetch':'/on/2026/09/21?q=$1','answer':[1]}]", STEADY, Q,
     "GET /on/2026/09/21[path:1=%Y+0, path:2=%m+0, path:3=%d+0, query:q=q]"},
    {"split-date-in-page",
     "[{'page':'/','answer':'<a href=/on/2026/09/21>'}, "
     "{'fetch':'/on/2026/09/21?q=$1','answer':[1]}]",
     STEADY, Q, "GET /on/2026/09/21[query:q=q]"},
    {"stayed-put", "[{'fetch':'/s?q=$1&t=1790000000','answer':[1]}]", STEADY, Q,
     "GET /s[query:q=q]"},
};

/* There it is 02:13 on the next day. */
static void test_clocks_in_another_zone(void)
{
    const TestLesson lesson = {
        .script = "[{'fetch':'/s?q=$1&on=2026-09-22&from=2026-09-21T12:00:00.000Z','answer':[1]}]",
        .values = STEADY,
        .examples = Q};

    g_setenv("TZ", "NZST-12", TRUE);

    g_auto(TestOutcome) outcome = test_learn(&lesson);
    g_autofree char *summary = test_summary(outcome.learned->operation);
    g_autoptr(ScFilled) filled =
        sc_template_fill(outcome.learned->operation,
                         &(ScValues){.now = TEST_NOW + 20 * SC_HOUR_MS + SC_DAY_MS}, NULL);

    g_setenv("TZ", "UTC", TRUE);
    g_assert_cmpstr(summary, ==,
                    "GET /s[query:q=q, query:on=%Y-%m-%d+0 local, "
                    "query:from=%Y-%m-%dT%H:%M:%S.%LZ+0/86400 local]");
    g_assert_cmpstr(filled->request->url, ==,
                    TEST_SITE "/s?q=heron&on=2026-09-23&from=2026-09-22T12:00:00.000Z");
}

static void test_kept_parts_of_today_are_named(void)
{
    static const char *const notes[] = {"path:1 keeps 2026,", "path:2 keeps 9,",
                                        "query:v keeps 2026-09,", "query:w keeps 2026,",
                                        "query:t keeps 2026-09-04,"};
    const TestLesson lesson = {.script = "[{'fetch':'/on/2026/9?q=$1&v=2026-09&w=2026-W30"
                                         "&t=2026-09-04','answer':[1]}]",
                               .values = STEADY,
                               .examples = Q};
    g_auto(TestOutcome) outcome = test_learn(&lesson);

    g_assert_cmpuint(outcome.learned->guesses->len, ==, G_N_ELEMENTS(notes));
    for (size_t i = 0; i < G_N_ELEMENTS(notes); i++)
        g_assert_true(g_str_has_prefix(outcome.learned->guesses->pdata[i], notes[i]));
}

static const TestLesson writes[] = {
    {"form-state",
     "[{'page':'/edit/$1','answer':'<form><input type=hidden name=token value=$2>"
     "<input type=hidden name=edited value=20260101><input type=submit name=go "
     "value=Save></form>'},"
     " {'fetch':'POST /stash/$1','body':'text=$1','stopped':true,'step':0},"
     " {'page':'POST /edit/$1','body':'token=$2&edited=20260101&go=Save','stopped':true,'step':1}]",
     FRESH, Q,
     "POST /edit/heron[path:1=q, form:token=GET /edit/heron[path:1=q] input[name=`token`]@value, "
     "form:edited=GET /edit/heron[path:1=q] input[name=`edited`]@value] with /stash/*",
     .write = true},
    {"revision",
     "[{'fetch':'/doc','answer':{'version':3,'title':'Old','by':'Al'}},"
     " {'fetch':'PATCH /doc','body':{'title':'$1','version':3},'stopped':true}]",
     STEADY, Q, "PATCH /doc[body>json:/title=q, body>json:/version=GET /doc[] version]",
     .write = true},
    {"untouched-members",
     "[{'fetch':'/doc','answer':{'doc':{'title':'Old','note':'','tags':[],'due':null,'by':1}}},"
     " {'fetch':'PUT "
     "/doc','body':{'title':'$1','note':'','tags':[],'due':null,'notify':true},'stopped':true}]",
     STEADY, Q,
     "PUT /doc[body>json:/title=q, body>json:/note=GET /doc[] doc.note, body>json:/tags=GET /doc[] "
     "doc.tags, body>json:/due=GET /doc[] doc.due]",
     .write = true},
    {"uuid",
     "[{'fetch':'POST /add','body':{'t':'$1'},'headers':{'idempotency-key':'$2'},'stopped':true}]",
     UUIDS, Q, "POST /add[body>json:/t=q, header:idempotency-key=uuid]", .write = true},
    {"uuid-handed-out",
     "[{'fetch':'/new','answer':{'draft':'$2'}}, {'fetch':'POST "
     "/add','body':{'t':'$1','id':'$2'},'stopped':true}]",
     UUIDS, Q, "POST /add[body>json:/t=q, body>json:/id=GET /new[] draft]", .write = true},
    {"whole-document",
     "[{'fetch':'/me','answer':{'name':'Al','city':'Oslo','theme':'dark','mail':true}},"
     " {'fetch':'PUT "
     "/me','body':{'name':'$1','city':'Oslo','theme':'dark','mail':true},'stopped':true}]",
     STEADY, Q, "PUT /me[body>json:=GET /me[] , body>json:/name=q]", .write = true},
    {"blank-that-a-script-adds",
     "[{'page':'/edit/$1','answer':'<form method=post><input name=a value=b></form>'},"
     " {'page':'POST /edit/$1','body':'a=b&due=','stopped':true,"
     "  'headers':{'content-type':'application/x-www-form-urlencoded'}}]",
     STEADY, Q, "POST /edit/heron[body=GET /edit/heron[path:1=q] form, path:1=q] nonce form:due",
     .write = true},
    {"blank-under-another-name",
     "[{'fetch':'/doc/$1','answer':{'remark':''}},"
     " {'fetch':'PUT /doc/$1','body':{'done':true,'note':''},'stopped':true}]",
     STEADY, Q, "PUT /doc/heron[path:1=q] nonce body > json:/note", .write = true},
    {"whole-list",
     "[{'fetch':'/todo','answer':{'items':[{'id':1,'t':'Milk'}]}},"
     " {'fetch':'PUT /todo','body':{'items':[{'id':1,'t':'Milk'},{'t':'$1'}]},'stopped':true}]",
     STEADY, Q, "PUT /todo[body>json:/items/1/t=q] nonce body", .write = true},
    {"whole-text",
     "[{'page':'/edit','answer':'<textarea>The herons were counted at dawn on the north "
     "bank.</textarea>'},"
     " {'fetch':'PUT /page','body':{'text':'The herons were counted at dawn on the north bank. "
     "$1'},'stopped':true}]",
     STEADY, Q,
     "PUT /page[body>json:/text=q <The herons were counted at dawn on the north bank. {q}>] nonce "
     "body > json:/text",
     .write = true},
    {"whole-form",
     "[{'page':'/me','answer':'<input name=n value=Al><input name=city value=Oslo><input name=tel "
     "value=555><textarea name=bio>Hi</textarea>'},"
     " {'page':'POST /me','body':'n=$1&city=Oslo&tel=555&bio=Hi','stopped':true}]",
     STEADY, Q,
     "POST /me[form:n=q, form:city=GET /me[] input[name=`city`]@value, form:tel=GET /me[] "
     "input[name=`tel`]@value, form:bio=GET /me[] textarea[name=`bio`]] nonce the form",
     .write = true},
    {"id-kept-in-storage",
     "[{'storage':['open','$2']}, {'fetch':'POST "
     "/close','body':{'why':'$1','item':'$2'},'stopped':true}]",
     FRESH, Q,
     "POST /close[body>json:/why=q, body>json:/item=session:localStorage.open] nonce body > "
     "json:/item",
     .write = true},
    {"shared-defaults",
     "[{'fetch':'/posts','answer':[{'id':5,'t':'Hi','lang':'en','to':'all','kind':'note'}]},"
     " {'fetch':'POST "
     "/posts','body':{'t':'$1','lang':'en','to':'all','kind':'note'},'stopped':true}]",
     STEADY, Q, "POST /posts[body>json:/t=q]", .write = true},
    {"nothing-sent", "[{'page':'/new?t=$1'}]", STEADY, Q, "error: sent nothing", .write = true},
};

/* A signature that is stored with the last run's session proves nothing by that run's replay. */
static void test_signature_is_tried_with_other_arguments(void)
{
    const TestLesson lesson = {.script = "[{'fetch':'/s?q=$1&signature=$2','answer':[1]}]",
                               .values = FRESH,
                               .examples = Q};
    g_auto(TestOutcome) outcome = test_learn(&lesson);
    g_autofree char *kept =
        sc_session_value(outcome.learned->credentials, "op.signature", TEST_SITE);

    g_assert_cmpstr(kept, ==, TWO);
    g_assert_cmpuint(outcome.learned->replay_run, ==, 0);
    g_assert_null(
        sc_session_value(outcome.learned->credentials, "op.signature", "http://other.test"));
}

int main(int argc, char **argv)
{
    g_setenv("TZ", "UTC", TRUE);
    g_test_init(&argc, &argv, NULL);
    test_add_lessons("credentials", credentials, G_N_ELEMENTS(credentials));
    test_add_lessons("chains", chains, G_N_ELEMENTS(chains));
    test_add_lessons("clocks", clocks, G_N_ELEMENTS(clocks));
    test_add_lessons("writes", writes, G_N_ELEMENTS(writes));
    g_test_add_func("/clocks/kept-parts", test_kept_parts_of_today_are_named);
    g_test_add_func("/clocks/another-zone", test_clocks_in_another_zone);
    g_test_add_func("/credentials/signature-replay", test_signature_is_tried_with_other_arguments);
    return g_test_run();
}
