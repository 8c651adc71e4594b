#include "traffic/imported.h"

#include <string.h>

#include "base/text.h"

#define OWN_BOUNDARY "----sitecallFormBoundary"

void sc_imported_basic_auth(ScRequest *request, const char *user_and_password)
{
    g_autofree char *value = sc_basic_authorization(user_and_password);

    sc_headers_set(request->headers, "authorization", value);
}

ScRequest *sc_imported_request(const char *method, const char *address, GError **error)
{
    g_autofree char *sendable = sc_url_encode_unsendable(address);
    g_autoptr(ScUrl) url = sc_url_parse(sendable, NULL);

    /* The address is not quoted: it may hold a password or a token. */
    if (!url || !sc_is_http_token(method)) {
        sc_fail(error, SC_ERROR_INPUT, "%s",
                url ? "the method is not an HTTP method"
                    : "the address is not an http or https URL");
        return NULL;
    }

    g_autofree char *target = sc_url_to_string(url);
    ScRequest *request = sc_request_new(method, target);

    if (url->userinfo) {
        g_autoptr(GString) login = sc_percent_decode(url->userinfo, -1);

        if (!strchr(login->str, ':'))
            g_string_append_c(login, ':');
        sc_imported_basic_auth(request, login->str);
    }
    return request;
}

bool sc_imported_header(ScRequest *request, const char *name, const char *value)
{
    bool is_cookie = sc_text_equal_ascii_case(name, "cookie");
    const char *cookies = is_cookie ? sc_headers_get(request->headers, name) : NULL;

    if (*name == ':')
        return true;
    if (!sc_is_http_token(name) || strpbrk(value, "\r\n"))
        return false;

    /* HTTP/2 may send each cookie in a header of its own (RFC 9113, 8.2.3). */
    if (cookies) {
        g_autofree char *joined = g_strconcat(cookies, "; ", value, NULL);

        sc_headers_set(request->headers, name, joined);
    } else {
        sc_headers_add(request->headers, name, value);
    }
    return true;
}

void sc_imported_multipart(ScRequest *request, const GPtrArray *fields)
{
    g_autofree char *boundary =
        sc_header_parameter(sc_headers_get(request->headers, "content-type"), "boundary");
    GString *body = g_string_new(NULL);

    if (!boundary) {
        boundary = g_strdup(OWN_BOUNDARY);
        sc_headers_set(request->headers, "content-type",
                       "multipart/form-data; boundary=" OWN_BOUNDARY);
    }
    for (guint i = 0; i < fields->len; i += 2) {
        g_autofree char *name = sc_text_replace(fields->pdata[i], "\"", "%22");

        g_string_append_printf(body,
                               "--%s\r\nContent-Disposition: form-data; name=\"%s\"\r\n\r\n%s\r\n",
                               boundary, name, (const char *)fields->pdata[i + 1]);
    }
    g_string_append_printf(body, "--%s--\r\n", boundary);
    request->body = g_string_free_to_bytes(body);
}

ScResourceKind sc_imported_kind(const ScRequest *request, ScResourceKind fallback)
{
    static const char *const pages[] = {"document", "iframe", "frame", NULL};
    const char *destination = sc_headers_get(request->headers, "sec-fetch-dest");

    if (sc_text_equal(request->method, "OPTIONS") &&
        sc_headers_get(request->headers, "access-control-request-method"))
        return SC_RESOURCE_PREFLIGHT;
    if (!destination)
        return fallback;
    if (sc_text_listed(destination, pages))
        return SC_RESOURCE_DOCUMENT;
    if (sc_text_equal(destination, "empty"))
        return SC_RESOURCE_FETCH;
    return sc_text_equal(destination, "script") ? SC_RESOURCE_SCRIPT : SC_RESOURCE_ASSET;
}

/* A Cookie header does not give its cookies' domains and paths. So one that the jar already
 * sends to this address keeps its own, and a new one is kept for this host alone. */
static void take_cookies(ScJar *jar, const char *header, const ScUrl *url, gint64 now)
{
    g_auto(GStrv) pairs = g_strsplit(header, ";", -1);
    g_autoptr(GPtrArray) known = sc_jar_select(jar, url, now);
    g_autoptr(GPtrArray) sent = sc_jar_new();

    for (size_t i = 0; pairs[i]; i++) {
        g_auto(GStrv) pair = g_strsplit(g_strstrip(pairs[i]), "=", 2);

        if (!pair[0] || !pair[1] || sc_cookies_find(sent, pair[0]))
            continue;

        const ScCookie *same = sc_cookies_find(known, pair[0]);
        g_autoptr(ScCookie) cookie =
            same ? sc_cookie_copy(same) : sc_cookie_new(pair[0], "", url->host);

        g_free(cookie->value);
        cookie->value = g_strdup(pair[1]);
        cookie->secure |= !same && sc_text_equal(url->scheme, "https");
        sc_jar_put_evicting(sent, cookie, now);
    }
    for (guint i = 0; i < sent->len; i++)
        sc_jar_put_evicting(jar, sent->pdata[i], now);
}

/* As one of the capture's credentials, the token is redacted wherever the capture is shown. */
static void take_authorization(ScCredentials *credentials, const char *header, const ScUrl *url)
{
    const char *space = strchr(header, ' ');

    sc_credentials_put(credentials, SC_SECRET_VALUE, url->origin, "authorization",
                       space ? space + 1 : header);
}

ScExchange *sc_imported_add(ScCapture *capture, ScResourceKind kind, const ScRequest *request,
                            gint64 sent_at)
{
    g_autoptr(ScUrl) url = sc_url_parse(request->url, NULL);
    const char *cookies = sc_headers_get(request->headers, "cookie");
    const char *authorization = sc_headers_get(request->headers, "authorization");
    const char *page =
        kind == SC_RESOURCE_DOCUMENT ? request->url : sc_headers_get(request->headers, "referer");

    if (cookies)
        take_cookies(capture->credentials->cookies, cookies, url, sent_at);
    if (authorization)
        take_authorization(capture->credentials, authorization, url);
    if (!capture->exchanges->len) {
        g_autofree char *origin = page ? sc_url_origin(page) : NULL;

        g_free(capture->url);
        capture->url = g_strdup(origin ? page : request->url);
    }
    if (page && kind <= SC_RESOURCE_FETCH)
        sc_capture_add_page_url(capture, page);
    return sc_capture_add(capture, kind, request, sent_at);
}
