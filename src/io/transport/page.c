#include "transport/page.h"

#include "base/clock.h"
#include "http/environment.h"
#include "http/host.h"
#include "infer/origins.h"
#include "policy/tokens.h"
#include "store/facts.h"
#include "template/trigger.h"
#include "transport/send.h"

#define ACCEPT_PAGE "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"

static ScResponse *get(ScClient *client, const char *url, const char *accept, ScSend *send,
                       GError **error)
{
    g_autofree char *sendable = sc_url_encode_unsendable(url);
    g_autoptr(ScRequest) request = sc_request_new("GET", sendable);

    sc_headers_add(request->headers, "accept", accept);
    if (client->page_user_agent)
        sc_headers_add(request->headers, "user-agent", client->page_user_agent);
    return sc_send(client, request, send, error);
}

ScResponse *sc_page_fetch(ScClient *client, const char *url, GError **error)
{
    return get(client, url, ACCEPT_PAGE, &(ScSend){.pace = SC_PACE_PERSON}, error);
}

ScResponse *sc_page_fetch_script(ScClient *client, const char *url, GError **error)
{
    return get(client, url, "*/*", &(ScSend){.pace = SC_PACE_NONE}, error);
}

ScCapture *sc_page_capture(ScClient *client, const char *url, GError **error)
{
    g_autoptr(ScCapture) capture = sc_capture_new(SC_CAPTURE_HTTP, url, sc_clock_now());
    g_autoptr(ScResponse) page = get(client, url, ACCEPT_PAGE, &(ScSend){.record = capture}, error);

    if (!page)
        return NULL;
    capture->duration_ms = sc_clock_now() - capture->started_at;
    g_ptr_array_add(capture->page_urls, g_strdup(page->url));
    sc_credentials_merge(capture->credentials, client->credentials);
    return g_steal_pointer(&capture);
}

/* Makes the checks that need no browser first, so that a refusal starts none. */
static bool wait_to_load(ScClient *client, const ScRun *run, GError **error)
{
    g_autoptr(ScTrigger) trigger =
        sc_template_fill_trigger(run->trigger, run->operation, run->arguments, error);

    return trigger && sc_http_check_host(client->access, trigger->url, error) &&
           sc_politeness_check_robots(client, trigger->url, error) &&
           sc_politeness_wait(client, trigger->url, SC_PACE_PERSON, error);
}

/* An address loses its long tokens by their shape. A short one is known only by its origin. */
static void add_short_tokens(ScRedactor *redactor, const ScCapture *capture,
                             const ScExchange *exchange)
{
    const char *address = sc_url_after_host(exchange->request->url);

    for (ScTokenSpan span = {0}; sc_short_token_next(address, &span);) {
        g_autofree char *token = g_strndup(address + span.start, span.end - span.start);

        if (sc_origin_is_private(sc_token_origin(capture, exchange, token)))
            sc_redactor_add(redactor, "token", token);
    }
}

static void count_traffic(ScClient *client, const ScCapture *capture)
{
    const ScContext *context = client->runtime->context;
    g_autoptr(ScRedactor) redactor = context && context->trace ? sc_client_redactor(client) : NULL;

    client->cost.page_loads++;
    for (guint i = 0; i < capture->exchanges->len; i++) {
        const ScExchange *exchange = capture->exchanges->pdata[i];

        client->cost.requests += !exchange->stopped;
        if (exchange->response)
            client->cost.bytes += (gint64)g_bytes_get_size(exchange->response->body);
        if (!redactor || exchange->kind == SC_RESOURCE_ASSET)
            continue;
        add_short_tokens(redactor, capture, exchange);

        g_autofree char *url = sc_redact_url(redactor, exchange->request->url);
        g_autofree char *outcome = exchange->response
                                       ? g_strdup_printf("%d", exchange->response->status)
                                       : g_strdup(exchange->stopped ? "stopped" : "no answer");

        sc_context_trace(context, "browser: %s %s -> %s", exchange->request->method, url, outcome);
    }
}

/* A call need not wait long for the requests without which its operation was proved. */
static ScHabits *recall_habits(const ScClient *client, const ScRun *run)
{
    ScHabits *habits = sc_habits_new();
    g_autoptr(ScJson) learning = run->mode == SC_RUN_READ && run->operation && client->site
                                     ? sc_facts_get(client->store, SC_FACT_LEARNING,
                                                    client->site->name, run->operation->name, NULL)
                                     : NULL;

    sc_habits_recall_silent(habits, sc_json_get(learning, "silent"));
    return habits;
}

ScRunResult *sc_page_run(ScClient *client, const ScRun *run, GError **error)
{
    ScRun ruled = *run;
    g_autofree char *own_name = client->names_itself ? sc_own_user_agent() : NULL;
    ScBrowser *browser = wait_to_load(client, run, error) ? sc_send_browser(client, error) : NULL;

    if (!client->habits)
        client->habits = recall_habits(client, run);
    ruled.habits = client->habits;
    ruled.credentials = client->credentials;
    ruled.veto = sc_send_veto(client);
    ruled.user_agent = own_name;
    ruled.timeout_ms = client->runtime->timeout_ms;

    ScRunResult *result = browser ? sc_browser_run(browser, &ruled, error) : NULL;

    if (result) {
        sc_client_update_credentials(client, result->capture->credentials);
        count_traffic(client, result->capture);
    }
    return result;
}
