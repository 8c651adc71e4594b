#include "share/remote.h"

#include <string.h>

#include "base/bytes.h"
#include "base/clock.h"
#include "base/text.h"
#include "base/url.h"
#include "http/http.h"
#include "policy/redact.h"
#include "share/identity.h"
#include "share/rules.h"

#define MAX_ANSWER_BYTES (SC_MAX_SHARED_BYTES * (SC_MAX_SHARED_OPERATIONS + 1))
#define MAX_REASON_CHARACTERS 1000

/* Returns the address as it is set, which may hold the password for a proxy in front. */
static char *configured_url(void)
{
    const char *value = g_getenv(SC_REGISTRY_VARIABLE);
    g_autofree char *url = g_strstrip(g_strdup(value ? value : ""));

    while (g_str_has_suffix(url, "/"))
        url[strlen(url) - 1] = '\0';
    return *url ? g_steal_pointer(&url) : NULL;
}

char *sc_remote_url(void)
{
    g_autofree char *url = configured_url();

    return sc_redact_url_by_names(url);
}

bool sc_remote_check(GError **error)
{
    g_autofree char *base = configured_url();
    g_autoptr(ScUrl) parsed = base ? sc_url_parse(base, NULL) : NULL;

    if (parsed)
        return true;
    sc_fail(error, SC_ERROR_INPUT, "%s",
            base ? SC_REGISTRY_VARIABLE " is not an http or https URL" : "no registry is set");
    return sc_advise(error, "set " SC_REGISTRY_VARIABLE " to the registry's address, such as "
                            "http://127.0.0.1:8787");
}

static ScRequest *new_request(const char *method, const char *target, GError **error)
{
    if (!sc_remote_check(error))
        return NULL;

    g_autofree char *base = configured_url();
    g_autofree char *url = g_strconcat(base, target, NULL);
    ScRequest *request = sc_request_new(method, url);

    sc_headers_set(request->headers, "accept", "application/json");
    return request;
}

static ScErrorCode code_for(int status)
{
    switch (status) {
    case 404:
        return SC_ERROR_UNKNOWN;
    case 429:
        return SC_ERROR_RATE;
    default:
        return status >= 400 && status < 500 ? SC_ERROR_FORBIDDEN : SC_ERROR_SERVER;
    }
}

static void fail_with_answer(const ScResponse *response, const ScJson *json, GError **error)
{
    const char *cause = sc_json_get_string(json, "error");
    const char *wait = sc_headers_get(response->headers, "retry-after");
    g_autofree char *listed = sc_json_join(sc_json_get(json, "reasons"), "; ");

    if (!cause) {
        sc_fail(error, SC_ERROR_SERVER, "the registry answered %d, and not in its protocol",
                response->status);
        sc_advise(error, "see that " SC_REGISTRY_VARIABLE " is the registry's own address; "
                         "redirects are not followed");
        return;
    }

    g_autofree char *whole = g_strconcat(cause, *listed ? ": " : "", listed, NULL);
    g_autofree char *shown = sc_text_shorten(whole, -1, MAX_REASON_CHARACTERS);

    sc_fail(error, code_for(response->status), "the registry answered %d: %s", response->status,
            shown);
    if (wait)
        sc_advise(error, "try again in %" G_GINT64_FORMAT " s", g_ascii_strtoll(wait, NULL, 10));
    else if (code_for(response->status) == SC_ERROR_FORBIDDEN)
        sc_advise(error, "mend what it names, or ask whoever runs the registry");
}

static ScJson *exchange(ScRuntime *runtime, const ScRequest *request, gint64 timeout_ms,
                        GError **error)
{
    ScHttpOptions options = {.context = runtime->context,
                             .timeout_ms = MIN(timeout_ms, runtime->timeout_ms),
                             .max_bytes = MAX_ANSWER_BYTES,
                             .at_most_once = request->body != NULL};
    g_autoptr(ScResponse) response =
        sc_http_send(sc_runtime_http(runtime), request, &options, NULL, error);

    if (!response) {
        g_prefix_error(error, "the registry: ");
        return NULL;
    }

    g_autoptr(ScJson) json = sc_json_parse_bytes(response->body, NULL);

    if (response->status / 100 == 2 && sc_json_is(json, SC_JSON_OBJECT))
        return g_steal_pointer(&json);
    fail_with_answer(response, json, error);
    return NULL;
}

ScJson *sc_remote_get(ScRuntime *runtime, const char *target, gint64 timeout_ms, GError **error)
{
    g_autoptr(ScRequest) request = new_request("GET", target, error);

    return request ? exchange(runtime, request, timeout_ms, error) : NULL;
}

ScJson *sc_remote_get_site(ScRuntime *runtime, const char *name, gint64 timeout_ms, GError **error)
{
    g_autofree char *encoded = sc_percent_encode(name, -1);
    g_autofree char *target = g_strconcat("/v1/sites/", encoded, NULL);

    return sc_remote_get(runtime, target, timeout_ms, error);
}

ScJson *sc_remote_post(ScRuntime *runtime, const char *target, const ScJson *body,
                       gint64 timeout_ms, GError **error)
{
    g_autoptr(ScRequest) request = new_request("POST", target, error);
    ScStore *store = request ? sc_runtime_store(runtime, error) : NULL;
    g_autoptr(ScIdentity) identity = store ? sc_identity_load(store, error) : NULL;
    g_autofree char *text = sc_json_to_string(body);

    if (!identity)
        return NULL;
    request->body = sc_bytes_from_text(text);
    sc_headers_set(request->headers, "content-type", "application/json");
    if (!sc_identity_sign(identity, request, target, sc_clock_now(), error))
        return NULL;
    return exchange(runtime, request, timeout_ms, error);
}
