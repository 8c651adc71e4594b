#include "browser/intercept.h"

#include <string.h>

#include "base/text.h"
#include "browser/identity.h"
#include "browser/wire.h"

typedef struct {
    char *id;
    ScExchange *exchange;
} Held;

static void held_free(void *pointer)
{
    Held *held = pointer;

    g_free(held->id);
    g_free(held);
}

GPtrArray *sc_intercept_list_new(void)
{
    return g_ptr_array_new_with_free_func(held_free);
}

static char *basic_header(const ScTab *tab, const char *url)
{
    g_autofree char *origin = sc_url_origin(url);
    const ScCredentials *credentials = tab->options.credentials;

    return credentials ? sc_credentials_basic_header(credentials, origin) : NULL;
}

/* Headers given here last for one hop, so Basic credentials never follow a redirect. */
static void release(ScTab *tab, const char *id, const ScRequest *request, bool edited)
{
    g_autofree char *basic =
        sc_headers_get(request->headers, "authorization") ? NULL : basic_header(tab, request->url);

    if (!basic && !edited) {
        sc_devtools_post(tab->devtools, NULL, "Fetch.continueRequest", "{'requestId':%s}", id);
        return;
    }

    g_autoptr(GPtrArray) headers = sc_headers_copy(request->headers);

    sc_headers_remove(headers, "cookie");
    if (basic)
        sc_headers_add(headers, "authorization", basic);

    g_autoptr(ScJson) list = sc_wire_header_list(headers);

    sc_devtools_post(tab->devtools, NULL, "Fetch.continueRequest", "{'requestId':%s,'headers':%p}",
                     id, (void *)list);
}

/* "Aborted" leaves the page in place where another reason would show an error page. */
static void refuse(ScTab *tab, const char *id)
{
    sc_devtools_post(tab->devtools, NULL, "Fetch.failRequest",
                     "{'requestId':%s,'errorReason':'Aborted'}", id);
}

static void stop(ScTab *tab, const char *id, ScExchange *exchange, const char *reason)
{
    refuse(tab, id);
    exchange->stopped = true;
    g_free(exchange->failure);
    exchange->failure = g_strdup(reason);
    sc_recorder_abandon(tab->recorder, exchange);
}

static void answer_blank(ScTab *tab, const char *id)
{
    static const char page[] = "<!doctype html><link rel=icon href=data:,>";
    g_autofree char *body = g_base64_encode((const guchar *)page, strlen(page));

    sc_devtools_post(tab->devtools, NULL, "Fetch.fulfillRequest",
                     "{'requestId':%s,'responseCode':200,'body':%s,'responseHeaders':["
                     "{'name':'Content-Type','value':'text/html'},"
                     "{'name':'Cache-Control','value':'no-store'}]}",
                     id, body);
}

/* Asks the judge and acts on its ruling. Returns false if the judge wants the request held. */
static bool rule(ScTab *tab, const char *id, ScExchange *exchange)
{
    ScRuling ruling = SC_RULING_SEND;

    if (tab->sealed)
        ruling = SC_RULING_STOP;
    else if (tab->options.judge)
        ruling = tab->options.judge(exchange, tab->options.user_data);

    if (ruling == SC_RULING_STOP)
        stop(tab, id, exchange, "stopped before it was sent");
    else if (ruling != SC_RULING_LATER)
        release(tab, id, exchange->request,
                sc_identity_correct(tab, exchange->request->headers) ||
                    ruling == SC_RULING_SEND_EDITED);
    return ruling != SC_RULING_LATER;
}

static bool passes_veto(const ScTab *tab, const ScExchange *exchange, GError **error)
{
    const ScVeto *veto = &tab->options.veto;
    g_autofree char *origin = sc_url_origin(exchange->request->url);

    if (!origin)
        return sc_fail(error, SC_ERROR_FORBIDDEN, "only http and https addresses are loaded");
    return !veto->allows_request ||
           veto->allows_request(exchange->request, exchange->kind, veto->user_data, error);
}

static bool admit(ScTab *tab, const char *id, ScExchange *exchange, GError **error)
{
    g_autoptr(GError) refusal = NULL;

    if (!passes_veto(tab, exchange, &refusal)) {
        stop(tab, id, exchange, refusal->message);
        if (exchange != tab->page)
            return true;
        g_propagate_error(error, g_steal_pointer(&refusal));
        return false;
    }
    if (!rule(tab, id, exchange)) {
        Held held = {g_strdup(id), exchange};

        g_ptr_array_add(tab->held, g_memdup2(&held, sizeof held));
    }
    return true;
}

bool sc_intercept_request(ScTab *tab, const ScJson *paused, GError **error)
{
    const char *id = sc_json_get_string(paused, "requestId");
    const char *frame = sc_json_get_string(paused, "frameId");
    bool is_page = sc_text_equal(frame, tab->frame_id) &&
                   sc_wire_resource_kind(paused) == SC_RESOURCE_DOCUMENT;

    if (tab->sealed && is_page) {
        answer_blank(tab, id);
        return true;
    }
    if (tab->sealed || (frame && g_hash_table_contains(tab->browser->retired, frame))) {
        refuse(tab, id);
        return true;
    }
    if (tab->capture->exchanges->len >= SC_MAX_EXCHANGES) {
        refuse(tab, id);
        sc_fail(error, SC_ERROR_LIMIT, "the page made more than %d requests", SC_MAX_EXCHANGES);
        return sc_advise(error, "use a lighter page of the site, or fewer and shorter steps");
    }

    ScExchange *exchange = sc_recorder_add(tab->recorder, paused, tab->step);

    if (is_page) {
        tab->page = exchange;
        sc_recorder_await(tab->recorder, exchange, tab->options.timeout_ms);
    }
    return admit(tab, id, exchange, error);
}

void sc_intercept_review(ScTab *tab)
{
    for (guint i = 0; i < tab->held->len;) {
        const Held *held = tab->held->pdata[i];

        if (rule(tab, held->id, held->exchange))
            g_ptr_array_remove_index(tab->held, i);
        else
            i++;
    }
}

void sc_intercept_hide_basic(ScTab *tab)
{
    for (guint i = 0; i < tab->capture->exchanges->len; i++) {
        const ScRequest *request = ((ScExchange *)tab->capture->exchanges->pdata[i])->request;
        g_autofree char *basic = basic_header(tab, request->url);

        if (basic && sc_text_equal(basic, sc_headers_get(request->headers, "authorization")))
            sc_headers_remove(request->headers, "authorization");
    }
}
