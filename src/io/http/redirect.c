#include "http/redirect.h"

#include "base/bytes.h"
#include "base/text.h"
#include "policy/names.h"

#define HTTP_PORT 80
#define HTTPS_PORT 443

/* This follows "HTTP-redirect fetch" in the Fetch standard. */
bool sc_redirect_repeats(const ScRequest *request, const ScResponse *response)
{
    if (sc_text_equal(request->method, "GET") || sc_text_equal(request->method, "HEAD"))
        return true;
    if (response->status == 301 || response->status == 302)
        return !sc_text_equal(request->method, "POST");
    return response->status != 303;
}

bool sc_redirect_keeps_origin(const char *from, const char *to)
{
    g_autoptr(ScUrl) source = sc_url_parse(from, NULL);
    g_autoptr(ScUrl) target = sc_url_parse(to, NULL);

    if (!source || !target)
        return false;
    return sc_text_equal(source->origin, target->origin) ||
           (sc_text_equal(source->host, target->host) && source->port == HTTP_PORT &&
            target->port == HTTPS_PORT && sc_text_equal(target->scheme, "https"));
}

static void turn_into_get(ScRequest *request)
{
    static const char *const body_headers[] = {"content-type", "content-encoding",
                                               "content-language", "content-location", "origin"};

    g_free(request->method);
    request->method = g_strdup("GET");
    g_clear_pointer(&request->body, g_bytes_unref);
    for (size_t i = 0; i < G_N_ELEMENTS(body_headers); i++)
        sc_headers_remove(request->headers, body_headers[i]);
}

static bool leave_secrets_behind(ScRequest *request, const ScRedactor *secrets, GError **error)
{
    size_t length;
    const char *body = sc_bytes_data(request->body, &length);
    g_autofree char *origin = sc_url_origin(request->url);

    if (sc_redactor_find(secrets, request->url, -1) ||
        sc_redactor_find(secrets, body, (gssize)length)) {
        sc_fail(error, SC_ERROR_FORBIDDEN,
                "the site redirected to %s with a credential in the request, which was not sent",
                origin);
        return sc_advise(error, "if the site has moved there, learn the operation again at its "
                                "new address");
    }
    sc_headers_remove(request->headers, "host");
    for (guint i = request->headers->len; i-- > 0;) {
        const ScHeader *header = request->headers->pdata[i];

        if (sc_is_credential_header(header->name) || sc_name_suggests_secret(header->name) ||
            sc_redactor_find(secrets, header->value, -1))
            g_ptr_array_remove_index(request->headers, i);
    }
    return true;
}

ScRequest *sc_redirect_follow(const ScRequest *request, const ScResponse *response,
                              const ScRedactor *secrets, GError **error)
{
    g_autofree char *target = sc_response_redirect_target(response);
    g_autoptr(ScUrl) url = target ? sc_url_parse(target, NULL) : NULL;

    if (!url) {
        sc_fail(error, SC_ERROR_FORBIDDEN,
                "the site redirected to an address that is not http or https");
        return NULL;
    }

    g_autoptr(ScRequest) next = sc_request_copy(request);

    g_free(next->url);
    next->url = sc_url_to_string(url);
    sc_headers_remove(next->headers, "cookie");
    if (!sc_redirect_repeats(request, response))
        turn_into_get(next);
    if (!sc_redirect_keeps_origin(request->url, next->url) &&
        !leave_secrets_behind(next, secrets, error))
        return NULL;
    return g_steal_pointer(&next);
}
