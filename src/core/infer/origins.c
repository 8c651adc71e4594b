#include "infer/origins.h"

#include <string.h>

#include "base/bytes.h"
#include "base/regex.h"
#include "base/text.h"
#include "policy/names.h"
#include "policy/tokens.h"

static bool header_matches(const ScHeaders *headers, const char *name, const char *pattern)
{
    const char *value = sc_headers_get(headers, name);

    return value && sc_regex_occurs(pattern, value, -1);
}

static bool holds(const char *text, const char *token)
{
    return text && strstr(text, token);
}

static bool body_holds(GBytes *body, const char *token)
{
    size_t length = 0;
    const char *data = sc_bytes_data(body, &length);

    return sc_text_find(data, (gssize)length, token);
}

/* Browsers leave the cookies out of the files that they export, so an import shows nothing. */
static bool has_credentials(const ScCapture *capture, const ScRequest *request)
{
    g_autoptr(ScUrl) url = sc_url_parse(request->url, NULL);

    for (guint i = 0; i < request->headers->len; i++) {
        const ScHeader *header = request->headers->pdata[i];

        if (sc_text_equal(header->name, "cookie") || sc_is_credential_header(header->name))
            return true;
    }
    if (sc_capture_is_import(capture) || !url ||
        sc_credentials_find(capture->credentials, SC_SECRET_BASIC, url->origin, NULL))
        return true;

    /* The headers that the network layer adds are missing if a cache or a worker answered. */
    g_autofree char *cookies = sc_headers_get(request->headers, "accept-encoding")
                                   ? NULL
                                   : sc_jar_header(capture->credentials->cookies, url, 0);

    return cookies;
}

static bool carries_a_token(const ScRequest *request)
{
    size_t length = 0;
    const char *data = sc_bytes_data(request->body, &length);
    g_autofree char *body = g_strndup(data, length);

    for (guint i = 0; i < request->headers->len; i++) {
        if (sc_text_has_token(((const ScHeader *)request->headers->pdata[i])->value))
            return true;
    }
    return sc_text_has_token(request->url) || sc_text_has_token(body);
}

/* A script may be written for its user, as /config.js often is. One that was sent credentials is
 * public only if its headers show a file, or an answer that shared caches may keep. */
bool sc_is_public_script(const ScCapture *capture, const ScExchange *exchange)
{
    if (exchange->kind != SC_RESOURCE_SCRIPT || !exchange->response)
        return false;

    const ScHeaders *headers = exchange->response->headers;

    if (header_matches(headers, "cache-control", "(?i)private|no-store"))
        return false;
    if (!has_credentials(capture, exchange->request))
        return true;
    return !header_matches(headers, "vary", "(?i)cookie|authorization") &&
           (sc_headers_get(headers, "last-modified") ||
            header_matches(headers, "cache-control", "(?i)public|immutable|max-?age=0*[1-9]"));
}

static bool is_public(const ScCapture *capture, const ScExchange *exchange)
{
    if (exchange->kind == SC_RESOURCE_SCRIPT)
        return sc_is_public_script(capture, exchange);
    /* A POST with no cookie may be the sign-in itself. */
    return sc_method_is_safe(exchange->request->method) &&
           !has_credentials(capture, exchange->request) && !carries_a_token(exchange->request);
}

/* A build's id also shows in the addresses of its scripts. */
static bool supplies(const ScExchange *exchange, const char *token)
{
    if (!exchange->response || exchange->kind == SC_RESOURCE_ASSET)
        return false;
    for (guint i = 0; i < exchange->response->headers->len; i++) {
        if (holds(((const ScHeader *)exchange->response->headers->pdata[i])->value, token))
            return true;
    }
    return body_holds(exchange->response->body, token) ||
           (exchange->kind == SC_RESOURCE_SCRIPT && holds(exchange->request->url, token) &&
            header_matches(exchange->response->headers, "cache-control", "(?i)public|immutable"));
}

/* An import's Referer, or else its own address, becomes its trigger. */
static bool user_gave(const ScCapture *capture, const ScExchange *exchange, const char *token)
{
    const char *referer = sc_headers_get(exchange->request->headers, "referer");
    g_autofree char *trigger = capture->trigger ? sc_json_to_string(capture->trigger) : NULL;

    return holds(capture->url, token) || holds(trigger, token) ||
           (sc_capture_is_import(capture) &&
            (holds(referer, token) ||
             (exchange->kind == SC_RESOURCE_DOCUMENT && holds(exchange->request->url, token))));
}

ScOrigin sc_token_origin(const ScCapture *capture, const ScExchange *exchange, const char *token)
{
    bool page_knew_user = false, in_answer = false, in_script = false;

    if (user_gave(capture, exchange, token))
        return SC_ORIGIN_USER;
    for (guint i = 0; i < capture->exchanges->len; i++) {
        const ScExchange *earlier = capture->exchanges->pdata[i];

        if (earlier->id >= exchange->id)
            continue;
        page_knew_user = page_knew_user || has_credentials(capture, earlier->request);
        if (!supplies(earlier, token))
            continue;
        if (is_public(capture, earlier))
            return SC_ORIGIN_PUBLIC;
        in_script |= earlier->kind == SC_RESOURCE_SCRIPT;
        in_answer |= earlier->kind != SC_RESOURCE_SCRIPT;
    }
    if (in_answer || in_script)
        return in_answer ? SC_ORIGIN_PRIVATE_ANSWER : SC_ORIGIN_PRIVATE_SCRIPT;
    return page_knew_user && !sc_capture_is_import(capture) ? SC_ORIGIN_WORKED_OUT
                                                            : SC_ORIGIN_UNKNOWN;
}

bool sc_origin_is_private(ScOrigin origin)
{
    return origin == SC_ORIGIN_PRIVATE_ANSWER || origin == SC_ORIGIN_PRIVATE_SCRIPT;
}
