/* Tier 2. A blank page is shown on the request's origin, and a script there calls fetch(). The
 * tab lets that one request out, with the operation's headers, and the recorder reads its
 * answer. */
#include "base/bytes.h"
#include "base/limits.h"
#include "base/text.h"
#include "browser/run.h"
#include "browser/scripts.h"
#include "browser/state.h"
#include "browser/wire.h"
#include "traffic/header_kind.h"

typedef struct {
    const ScRequest *request;
    ScTab *tab;
    const ScExchange *exchange; /* NULL until the request has been let out */
} Fetcher;

/* The point of tier 2 is that these headers come from a real browser, so ours are not used. */
static bool is_browsers_own(const ScHeader *header)
{
    ScHeaderKind kind = sc_header_kind(header->name);

    if (sc_text_equal(header->name, "user-agent"))
        return g_str_has_prefix(header->value, "Mozilla/");
    return kind == SC_HEADER_TRANSPORT || kind == SC_HEADER_IDENTITY;
}

/* A script may not set headers such as Referer, so all are put in on the way out. */
static ScRuling judge(ScExchange *exchange, void *user_data)
{
    Fetcher *fetcher = user_data;
    const ScHeaders *wanted = fetcher->request->headers;

    if (fetcher->exchange || exchange->kind != SC_RESOURCE_FETCH)
        return SC_RULING_STOP;
    fetcher->exchange = exchange;
    for (guint i = 0; i < wanted->len; i++) {
        const ScHeader *header = wanted->pdata[i];

        if (!is_browsers_own(header))
            sc_headers_set(exchange->request->headers, header->name, header->value);
    }
    return SC_RULING_SEND_EDITED;
}

static bool start(Fetcher *fetcher, GError **error)
{
    const ScRequest *request = fetcher->request;
    g_autoptr(ScJson) order = sc_json_new_object();
    size_t length;
    const char *body = sc_bytes_data(request->body, &length);
    g_autofree char *encoded = g_base64_encode((const guchar *)body, length);

    sc_json_set_string(order, "url", request->url);
    sc_json_set_string(order, "method", request->method);
    sc_json_set_string(order, "body", encoded);
    fetcher->tab->sealed = false;

    g_autoptr(ScJson) started = sc_tab_call(fetcher->tab, sc_script_fetch, order, error);

    return started != NULL;
}

static bool has_ended(const Fetcher *fetcher)
{
    const ScExchange *exchange = fetcher->exchange;
    const ScRecorder *recorder = fetcher->tab->recorder;

    return exchange && (sc_recorder_is_complete(recorder, exchange) ||
                        sc_recorder_stream_is_over(recorder, exchange));
}

static ScResponse *await_answer(Fetcher *fetcher, GError **error)
{
    ScDeadline deadline = sc_tab_deadline(fetcher->tab);

    while (!has_ended(fetcher)) {
        if (sc_deadline_passed(deadline)) {
            sc_wire_fail("net::ERR_TIMED_OUT", fetcher->request->url, error);
            return NULL;
        }
        if (!sc_tab_pump(fetcher->tab, error))
            return NULL;
    }
    if (!sc_recorder_finish(fetcher->tab->recorder, error))
        return NULL;

    const ScExchange *exchange = fetcher->exchange;

    if (exchange->failure)
        sc_wire_fail(exchange->failure, fetcher->request->url, error);
    else if (!exchange->response || exchange->body_missing)
        sc_fail(error, SC_ERROR_LIMIT, "the answer is larger than %zu MB",
                SC_MAX_ANSWER_BYTES / SC_MIB);
    else
        return sc_response_copy(exchange->response);
    return NULL;
}

ScResponse *sc_browser_fetch(ScBrowser *browser, const ScFetch *fetch, bool *sent, GError **error)
{
    const ScVeto *veto = &fetch->veto;
    Fetcher fetcher = {.request = fetch->request};
    ScTabOptions options = {
        .credentials = fetch->credentials,
        .veto = {.allows_address = veto->allows_address, .user_data = veto->user_data},
        .timeout_ms = fetch->timeout_ms,
        .judge = judge,
        .user_data = &fetcher,
    };
    g_autoptr(ScUrl) url = sc_url_parse(fetch->request->url, error);

    *sent = false;
    if (!url || (veto->allows_request &&
                 !veto->allows_request(fetch->request, SC_RESOURCE_FETCH, veto->user_data, error)))
        return NULL;

    g_autoptr(ScTab) tab = fetcher.tab = sc_tab_open(browser, &options, url->origin, error);

    if (!tab || !sc_state_seed_cookies(tab, error) || !sc_tab_load(tab, url->origin, error))
        return NULL;

    ScResponse *response = start(&fetcher, error) ? await_answer(&fetcher, error) : NULL;
    const ScExchange *exchange = fetcher.exchange;

    *sent = exchange && !(exchange->failure && sc_wire_failed_before_sending(exchange->failure));
    return response;
}
