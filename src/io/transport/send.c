#include "transport/send.h"

#include <string.h>

#include "base/clock.h"
#include "base/text.h"
#include "classify/success.h"
#include "extract/pending.h"
#include "http/host.h"
#include "http/http.h"
#include "http/redirect.h"
#include "policy/names.h"
#include "template/match.h"
#include "traffic/header_kind.h"
#include "transport/revalidate.h"
#include "transport/tape.h"

#define MAX_REDIRECTS 20
#define MAX_REFRESH_WAIT_MS (5 * SC_SECOND_MS)

ScBrowser *sc_send_browser(ScClient *client, GError **error)
{
    bool was_running = client->runtime->browser;
    ScBrowser *browser = sc_runtime_browser(client->runtime, error);

    client->cost.browser_launches += browser && !was_running;
    return browser;
}

static bool allows_request(const ScRequest *request, ScResourceKind kind, void *user_data,
                           GError **error)
{
    ScClient *client = user_data;

    return sc_http_check_host(client->access, request->url, error) &&
           (kind != SC_RESOURCE_DOCUMENT ||
            sc_politeness_check_robots(client, request->url, error));
}

static bool allows_address(const char *url, const char *address, void *user_data, GError **error)
{
    const ScClient *client = user_data;

    return sc_access_check_address(client->access, url, address, error);
}

ScVeto sc_send_veto(ScClient *client)
{
    return (ScVeto){
        .allows_request = client->access || client->obeys_robots ? allows_request : NULL,
        .allows_address = client->access ? allows_address : NULL,
        .user_data = client,
    };
}

static void stop_claiming_to_be_a_browser(ScHeaders *headers)
{
    for (guint i = headers->len; i-- > 0;) {
        if (sc_header_kind(((const ScHeader *)headers->pdata[i])->name) == SC_HEADER_IDENTITY)
            g_ptr_array_remove_index(headers, i);
    }
}

static void add_credentials(ScRequest *request, const ScCredentials *credentials)
{
    g_autoptr(ScUrl) url = sc_url_parse(request->url, NULL);

    if (!url)
        return;

    g_autofree char *cookies = sc_jar_header(credentials->cookies, url, sc_clock_now());
    g_autofree char *basic = sc_credentials_basic_header(credentials, url->origin);

    if (cookies)
        sc_headers_set(request->headers, "cookie", cookies);
    if (basic && !sc_headers_get(request->headers, "authorization"))
        sc_headers_add(request->headers, "authorization", basic);
}

/* Cookies ignore ports (RFC 6265, 8.5), but another port is another server: neither a redirect nor
 * a lookup gets to hand it the session. */
static bool is_other_port(const ScClient *client, const char *own_url, const char *url)
{
    if (sc_redirect_keeps_origin(own_url, url) ||
        (client->site && sc_url_same_origin(client->site->base_url, url)))
        return false;

    g_autoptr(ScUrl) own = sc_url_parse(own_url, NULL);
    g_autoptr(ScUrl) target = sc_url_parse(url, NULL);

    return own && target && sc_text_equal(own->host, target->host);
}

ScCredentials *sc_send_credentials(const ScClient *client, const char *own_url, const char *url)
{
    return is_other_port(client, own_url, url) ? client->as_guest : client->credentials;
}

/* Returns NULL for a request that is to carry no credentials. */
static ScCredentials *credentials_for(const ScClient *client, const ScSend *send,
                                      const char *first_url, const char *url)
{
    if (send->anonymous)
        return NULL;
    return sc_send_credentials(client, send->on_behalf_of ? send->on_behalf_of : first_url, url);
}

/* As in a browser, a cookie from another port of the host goes into the session too. */
static void take_cookies(ScClient *client, ScCredentials *carried, const ScResponse *response)
{
    if (carried)
        sc_jar_receive(client->credentials->cookies, response, sc_clock_now());
    if (carried == client->as_guest)
        sc_jar_receive(carried->cookies, response, sc_clock_now());
}

/* Notes whether the session's Basic password was refused. A 401 that asks for another scheme comes
 * from an application behind that password. */
static void note_basic_verdict(ScClient *client, const ScCredentials *carried,
                               const ScRequest *request, const ScResponse *response)
{
    g_autofree char *origin = sc_url_origin(request->url);
    const char *challenge = sc_headers_get(response->headers, "www-authenticate");

    if (carried && sc_credentials_find(carried, SC_SECRET_BASIC, origin, NULL) &&
        !sc_headers_get(request->headers, "authorization"))
        client->basic_refused =
            response->status == 401 && challenge && sc_text_find_ascii_case(challenge, -1, "basic");
}

static void trace(const ScClient *client, const ScRequest *request, const ScResponse *response,
                  gint64 started_at)
{
    const ScContext *context = client->runtime->context;

    if (!context || !context->trace)
        return;

    g_autoptr(ScRedactor) redactor = sc_client_redactor(client);
    g_autofree char *url = sc_redact_url(redactor, request->url);

    if (response)
        sc_context_trace(context, "%s %s -> %d, %zu bytes, %" G_GINT64_FORMAT " ms",
                         request->method, url, response->status, g_bytes_get_size(response->body),
                         sc_clock_now() - started_at);
    else
        sc_context_trace(context, "%s %s -> no answer", request->method, url);
}

static ScResponse *send_from_browser(ScClient *client, const ScRequest *request,
                                     const ScCredentials *credentials, bool *sent, GError **error)
{
    ScBrowser *browser = sc_send_browser(client, error);
    const ScFetch fetch = {.request = request,
                           .credentials = credentials,
                           .veto = sc_send_veto(client),
                           .timeout_ms = client->runtime->timeout_ms};

    return browser ? sc_browser_fetch(browser, &fetch, sent, error) : NULL;
}

static ScResponse *send_over_http(ScClient *client, ScRequest *request, const ScSend *send,
                                  bool is_first, bool *sent, GError **error)
{
    const ScHttpOptions options = {.context = client->runtime->context,
                                   .timeout_ms = client->runtime->timeout_ms,
                                   .at_most_once = send->write && is_first,
                                   .sink = send->sink,
                                   .access = client->access};
    bool may_be_kept = !send->sink && !send->anonymous && !send->on_behalf_of;
    g_autoptr(ScResponse) kept = may_be_kept ? sc_revalidate_prepare(client, request) : NULL;
    ScResponse *response =
        sc_http_send(sc_runtime_http(client->runtime), request, &options, sent, error);

    return may_be_kept ? sc_revalidate_finish(client, request, kept, response) : response;
}

static void record(ScCapture *capture, const ScRequest *request, const ScResponse *response,
                   gint64 sent_at)
{
    ScExchange *exchange = sc_capture_add(capture, SC_RESOURCE_DOCUMENT, request, sent_at);

    exchange->response = sc_response_copy(response);
    exchange->redirected_from = exchange->id - 1;
}

/* Remembers the credentials with which a write leaves, so that its result can be rid of them. */
static void note_write_credentials(ScClient *client, const ScRequest *request)
{
    g_clear_pointer(&client->at_write, sc_credentials_free);
    client->at_write = sc_credentials_copy(client->credentials);
    for (guint i = 0; i < request->headers->len; i++) {
        const ScHeader *header = request->headers->pdata[i];
        const char *scheme_end = strrchr(header->value, ' ');
        const char *token = scheme_end ? scheme_end + 1 : header->value;

        if (sc_is_credential_header(header->name) && sc_looks_random(token))
            sc_client_note_secret(client, token);
    }
}

static ScResponse *send_hop(ScClient *client, const ScRequest *request, ScSend *send,
                            const ScCredentials *credentials, bool is_first, GError **error)
{
    g_autoptr(ScRequest) outgoing = sc_request_copy(request);
    gint64 started_at = sc_clock_now();
    bool sent = false;

    sc_headers_remove(outgoing->headers, "cookie");
    if (send->write && is_first)
        note_write_credentials(client, outgoing);
    if (send->plain || client->names_itself)
        stop_claiming_to_be_a_browser(outgoing->headers);
    if (credentials && !send->through_browser)
        add_credentials(outgoing, credentials);

    ScResponse *response = send->through_browser
                               ? send_from_browser(client, outgoing, credentials, &sent, error)
                               : send_over_http(client, outgoing, send, is_first, &sent, error);

    send->sent |= sent;
    client->cost.requests += sent;
    if (response) {
        response->redirected = !is_first;
        note_basic_verdict(client, credentials, request, response);
        client->cost.bytes += (gint64)g_bytes_get_size(response->body);
        if (send->record)
            record(send->record, outgoing, response, started_at);
    }
    trace(client, outgoing, response, started_at);
    return response;
}

/* Returns whether a write's redirect must not be followed: it is what the success condition judges,
 * following it would repeat the write, or it is a 301, whose target says nothing of the write. */
static bool ends_write(const ScOperation *write, const ScRequest *request,
                       const ScResponse *response, const ScRequest *next)
{
    if (!next || sc_success_judges_first_hop(write->success))
        return true;
    if (!sc_method_is_safe(request->method))
        return response->status == 301 || sc_redirect_repeats(request, response);
    return sc_text_equal(request->url, next->url) || sc_match_request(write->match, next);
}

/* Sets *next to the request that follows a redirect, and leaves it NULL when the response is the
 * last. Fails only for a read whose redirect is refused. */
static bool find_next_hop(ScClient *client, const ScRequest *request, const ScResponse *response,
                          const ScSend *send, ScRequest **next, GError **error)
{
    g_autofree char *target = sc_response_redirect_target(response);

    if (!target)
        return true;

    g_autoptr(ScRedactor) secrets =
        sc_redirect_keeps_origin(request->url, target) ? NULL : sc_client_redactor(client);

    *next = sc_redirect_follow(request, response, secrets, send->write ? NULL : error);
    if (send->write && ends_write(send->write, request, response, *next))
        g_clear_pointer(next, sc_request_free);
    return *next || send->write;
}

/* If the response is a page that asks to wait, waits, and sets *next as for a 303 to where its
 * refresh leads. */
static bool follow_refresh(ScClient *client, const ScRequest *request, const ScResponse *response,
                           const ScSend *send, gint64 deadline, ScRequest **next, GError **error)
{
    gint64 delay_ms = 0;
    g_autofree char *target = sc_pending_refresh(send->awaited, response, &delay_ms);

    if (!target)
        return true;
    delay_ms = MIN(delay_ms, MAX_REFRESH_WAIT_MS);
    if (sc_clock_now() + delay_ms > deadline) {
        sc_fail(error, SC_ERROR_TIMEOUT, "the site still asked to wait when the time ran out");
        return sc_advise(error, "try again, with a longer --timeout");
    }

    g_autoptr(ScResponse) redirect = sc_response_new(303, response->url);

    sc_headers_add(redirect->headers, "location", target);
    return sc_context_sleep(client->runtime->context, delay_ms, error) &&
           find_next_hop(client, request, redirect, send, next, error);
}

ScResponse *sc_send(ScClient *client, const ScRequest *request, ScSend *send, GError **error)
{
    g_autoptr(ScRequest) current = sc_request_copy(request);
    gint64 deadline = sc_clock_now() + client->runtime->timeout_ms;

    for (int hop = 0; hop <= MAX_REDIRECTS; hop++) {
        ScCredentials *carried = credentials_for(client, send, request->url, current->url);

        if (!sc_runtime_check_live(client->runtime, error) ||
            !sc_access_check_url(client->access, current->url, error) ||
            (!send->anonymous && !sc_politeness_check_robots(client, current->url, error)) ||
            (hop == 0 && !sc_politeness_wait(client, current->url, send->pace, error)))
            return NULL;

        g_autoptr(ScResponse) response = send_hop(client, current, send, carried, hop == 0, error);
        ScRequest *next = NULL;

        if (!response)
            return NULL;

        /* The redirect is judged before its cookies are stored, since a value that it sets and also
         * passes on is the site's to give away. */
        bool may_go_on = find_next_hop(client, current, response, send, &next, error);

        if (may_go_on && !next && send->awaited)
            may_go_on = follow_refresh(client, current, response, send, deadline, &next, error);
        take_cookies(client, carried, response);
        if (!next)
            return may_go_on ? g_steal_pointer(&response) : NULL;
        sc_request_free(current);
        current = next;
    }
    sc_fail(error, SC_ERROR_SERVER, "the site redirected more than %d times", MAX_REDIRECTS);
    sc_advise(error, "a redirect loop often means a stale session: log in again, or try later");
    return NULL;
}
