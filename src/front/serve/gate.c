#include "serve/gate.h"

#include <openssl/crypto.h>
#include <string.h>

#include "base/text.h"
#include "base/url.h"
#include "store/server_tokens.h"

#define SCHEME "Bearer "

/* An address in digits cannot be rebound, so a server that listens beyond loopback takes any. The
 * port is not compared, since forwarding changes it. */
static bool is_own_host(const ScServeOptions *options, const char *host)
{
    if (sc_host_is_loopback(host) || sc_text_equal_ascii_case(host, options->host))
        return true;
    if (g_hostname_is_ip_address(host) && !sc_host_is_loopback(options->host))
        return true;

    g_autoptr(ScUrl) public = options->public_url ? sc_url_parse(options->public_url, NULL) : NULL;

    return public && sc_text_equal(public->host, host);
}

static bool allow_other_origin(ScCaller *caller, const char *origin)
{
    ScWebRequest *request = caller->request;
    const char *headers = sc_web_header(request, "Access-Control-Request-Headers");

    sc_web_add_header(request, "Access-Control-Allow-Origin", origin);
    sc_web_add_header(request, "Access-Control-Expose-Headers", "Retry-After, Mcp-Session-Id");
    sc_web_add_header(request, "Vary", "Origin");
    if (!sc_text_equal(request->method, "OPTIONS"))
        return true;
    sc_web_add_header(request, "Access-Control-Allow-Methods", "GET, POST");
    if (headers)
        sc_web_add_header(request, "Access-Control-Allow-Headers", headers);
    sc_web_answer(request, 204, NULL, g_string_new(NULL));
    return false;
}

bool sc_gate_check_place(ScCaller *caller)
{
    const ScServeOptions *options = caller->service->options;
    const char *host = sc_web_header(caller->request, "Host");
    const char *origin = sc_web_header(caller->request, "Origin");
    g_autofree char *address = g_strconcat("http://", host, NULL);
    g_autoptr(ScUrl) url = host && !strpbrk(host, "/@?#\\") ? sc_url_parse(address, NULL) : NULL;

    if (!url || !is_own_host(options, url->host)) {
        sc_caller_refuse(caller, 403, "the Host header does not name this server",
                         "use the address that the server printed, or start it with --public-url");
        return false;
    }
    if (!origin || sc_text_equal(origin, url->origin) ||
        (options->public_url && sc_url_same_origin(origin, options->public_url)))
        return true;
    if (sc_text_listed(origin, (const char *const *)options->cors_origins))
        return allow_other_origin(caller, origin);
    sc_caller_refuse(caller, 403, "pages of that origin may not use this server",
                     "start the server with --cors and that origin");
    return false;
}

/* Narrows the main token's grant to what a further token's record allows. */
static void narrow(ScGrant *grant, const ScJson *record)
{
    const ScJson *sites = sc_json_get(record, "sites");
    g_autoptr(GStrvBuilder) shared = g_strv_builder_new();

    if (sc_json_get_boolean(record, "readOnly"))
        grant->writes = grant->installs = false;
    if (!sites)
        return;
    for (size_t i = 0; i < sc_json_length(sites); i++) {
        const char *site = sc_json_string(sc_json_at(sites, i));

        if (site && sc_grant_has_site(grant, site))
            g_strv_builder_add(shared, site);
    }
    g_strfreev(grant->sites);
    grant->sites = g_strv_builder_end(shared);
}

static bool take_token(ScCaller *caller, const char *token)
{
    const ScServeOptions *options = caller->service->options;
    size_t length = strlen(options->token);
    bool is_main = strlen(token) == length && CRYPTO_memcmp(token, options->token, length) == 0;
    g_autofree char *digest =
        is_main ? NULL : g_compute_checksum_for_string(G_CHECKSUM_SHA256, token, -1);
    /* A server that is private to its parent knows only the token that it made for it. */
    ScStore *store =
        digest && options->lifeline < 0 ? sc_runtime_store(caller->service->runtime, NULL) : NULL;
    g_autoptr(ScJson) record = store ? sc_server_tokens_find(store, digest) : NULL;

    if (!is_main && !record)
        return false;
    caller->grant = options->grant;
    caller->grant.owner = g_steal_pointer(&digest);
    caller->grant.sites = g_strdupv(options->grant.sites);
    narrow(&caller->grant, record);
    sc_json_set(caller->record, "token", sc_json_get(record, "name"));
    return true;
}

bool sc_gate_check_token(ScCaller *caller)
{
    const char *header = sc_web_header(caller->request, "Authorization");
    bool is_bearer = header && g_ascii_strncasecmp(header, SCHEME, strlen(SCHEME)) == 0;
    g_autofree char *token = is_bearer ? g_strstrip(g_strdup(header + strlen(SCHEME))) : NULL;

    if (token && take_token(caller, token))
        return true;
    sc_web_add_header(caller->request, "WWW-Authenticate", "Bearer realm=\"sitecall\"");
    sc_caller_refuse(caller, 401, token ? "the token is wrong or revoked" : "there is no token",
                     "send the header Authorization: Bearer TOKEN, with the server's token");
    return false;
}
