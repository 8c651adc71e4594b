#include "call/dry.h"

#include "base/bytes.h"
#include "reply/state.h"
#include "spec/params.h"
#include "template/fill.h"
#include "traffic/curl.h"

/* Adds the headers that the session would add, with references in place of their values. */
static void refer_to_credentials(ScRequest *request, const ScCredentials *credentials)
{
    g_autoptr(ScUrl) url = sc_url_parse(request->url, NULL);

    if (!url)
        return;

    g_autoptr(GPtrArray) cookies = sc_jar_select(credentials->cookies, url, sc_clock_now());
    g_autoptr(GString) header = g_string_new(NULL);

    for (guint i = 0; i < cookies->len; i++) {
        const ScCookie *cookie = cookies->pdata[i];

        g_string_append_printf(header, "%s%s=[cookie:%s]", i ? "; " : "", cookie->name,
                               cookie->name);
    }
    if (header->len > 0)
        sc_headers_set(request->headers, "cookie", header->str);
    if (sc_credentials_find(credentials, SC_SECRET_BASIC, url->origin, NULL) &&
        !sc_headers_get(request->headers, "authorization"))
        sc_headers_add(request->headers, "authorization", "Basic [session:basic]");
}

static ScJson *describe_request(const ScRequest *request)
{
    ScJson *object = sc_json_new_object();

    sc_json_set_string(object, "method", request->method);
    sc_json_set_string(object, "url", request->url);

    ScJson *headers = sc_json_set_object(object, "headers");
    size_t length;
    const char *data = sc_bytes_data(request->body, &length);
    g_autoptr(ScJson) body = request->body ? sc_json_new_string_with_length(data, length) : NULL;

    for (guint i = 0; i < request->headers->len; i++) {
        const ScHeader *header = request->headers->pdata[i];

        sc_json_set_string(headers, header->name, header->value);
    }
    sc_json_set(object, "body", body);
    return object;
}

static bool list_lookups(ScJson *list, const GPtrArray *slots, const ScValues *values,
                         GError **error)
{
    for (guint i = 0; i < slots->len; i++) {
        const ScLookup *lookup = ((const ScSlot *)slots->pdata[i])->lookup;

        if (!lookup)
            continue;

        g_autoptr(ScFilled) filled = sc_template_fill_lookup(lookup, values, error);

        if (!filled || !list_lookups(list, lookup->slots, values, error))
            return false;
        refer_to_credentials(filled->request, values->credentials);

        g_autoptr(ScJson) request = describe_request(filled->request);

        if (!sc_json_contains(list, request))
            sc_json_append(list, request);
    }
    return true;
}

static ScJson *describe_call(const ScCall *call, const ScJson *arguments, bool with_curl,
                             GError **error)
{
    g_autofree char *seed = g_uuid_string_random();
    const ScValues values = {.arguments = arguments,
                             .credentials = call->client->credentials,
                             .now = sc_clock_now(),
                             .seed = seed,
                             .dry = true};
    g_autoptr(ScFilled) filled = sc_template_fill(call->op, &values, error);
    g_autoptr(ScJson) lookups = sc_json_new_array();

    if (!filled || !list_lookups(lookups, call->op->slots, &values, error))
        return NULL;
    refer_to_credentials(filled->request, values.credentials);

    ScJson *result = sc_json_new_object();
    g_autoptr(ScJson) request = describe_request(filled->request);
    g_autofree char *curl = with_curl ? sc_curl_write(filled->request) : NULL;

    sc_json_set_boolean(result, "ok", true);
    sc_json_set_string(result, "class", sc_class_name(SC_CLASS_OK));
    sc_json_set_boolean(result, "dry", true);
    if (!call->op->read_only)
        sc_json_set_string(result, "write", sc_write_outcome_name(SC_WRITE_NOT_SENT));
    sc_json_set(result, "request", request);
    if (sc_json_length(lookups) > 0)
        sc_json_set(result, "lookups", lookups);
    sc_json_set_string(result, "curl", curl);
    return result;
}

ScJson *sc_call_dry(ScRuntime *runtime, const char *site_name, const char *op_name,
                    const ScJson *arguments, bool with_curl, GError **error)
{
    gint64 started_at = sc_clock_now();
    const ScCallOptions options = {0};
    g_autoptr(ScCall) call = sc_call_new(runtime, &options);
    g_autoptr(ScJson) bound = sc_call_load(call, site_name, op_name, error)
                                  ? sc_params_bind(call->op->params, arguments, error)
                                  : NULL;
    ScJson *result = bound ? describe_call(call, bound, with_curl, error) : NULL;

    if (result)
        sc_json_set_integer(result, "ms", sc_clock_now() - started_at);
    return result;
}
