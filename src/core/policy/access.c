#include "policy/access.h"

#include "base/text.h"
#include "base/url.h"
#include "spec/site.h"

#define TRUSTED_VARIABLE "SITECALL_TRUSTED_ORIGINS"

void sc_access_free(ScAccess *access)
{
    if (!access)
        return;
    g_strfreev(access->trusted_origins);
    g_free(access);
}

static ScAccess *new_public_only(const char *advice)
{
    ScAccess *access = g_new0(ScAccess, 1);

    access->advice = advice;
    return access;
}

ScAccess *sc_access_for_agent(bool allow_private)
{
    return allow_private ? NULL
                         : new_public_only("the user can allow private addresses by starting the "
                                           "MCP server with --allow-private");
}

static void add_origin(GStrvBuilder *origins, const char *url)
{
    g_autofree char *origin = url ? sc_url_origin(url) : NULL;

    if (origin)
        g_strv_builder_add(origins, origin);
}

char **sc_trusted_origins(const char *also)
{
    const char *listed = g_getenv(TRUSTED_VARIABLE);
    g_auto(GStrv) urls = g_strsplit_set(listed ? listed : "", ", \t\r\n", -1);
    g_autoptr(GStrvBuilder) origins = g_strv_builder_new();

    for (char **url = urls; *url; url++)
        add_origin(origins, *url);
    add_origin(origins, also);
    return g_strv_builder_end(origins);
}

static bool pulled_by_agent(const ScSite *site, const ScOperation *operation)
{
    return sc_text_equal(sc_json_get_string(sc_operation_sharing(site, operation), "by"), "agent");
}

ScAccess *sc_access_for_operation(const ScSite *site, const ScOperation *operation,
                                  bool allow_private)
{
    const ScJson *sharing = sc_operation_sharing(site, operation);
    bool is_strangers = sharing || operation->public_only;

    if (!is_strangers && (!operation->made_by_agent || allow_private))
        return NULL;

    ScAccess *access = new_public_only(
        is_strangers
            ? "a shared operation reaches only public https addresses; if the origin is "
              "the user's own, they can list it in " TRUSTED_VARIABLE
            : "an agent made this operation; the user can list its origin in " TRUSTED_VARIABLE
              ", or start the MCP server with --allow-private");

    /* A base that an agent chose is no more trusted than any other address of its. */
    bool trusts_base = allow_private || !pulled_by_agent(site, operation);

    access->https_only = is_strangers;
    access->trusted_origins =
        sc_trusted_origins(trusts_base ? sc_json_get_string(sharing, "base") : NULL);
    return access;
}

bool sc_origin_listed(const char *url, const char *const *origins)
{
    g_autofree char *origin = sc_url_origin(url);

    return origin && origins && g_strv_contains(origins, origin);
}

static bool trusts(const ScAccess *access, const char *url)
{
    return sc_origin_listed(url, (const char *const *)access->trusted_origins);
}

bool sc_access_restricts(const ScAccess *access, const char *url)
{
    return access && !trusts(access, url);
}

static bool refuse(const ScAccess *access, const char *url, const char *cause, GError **error)
{
    g_autofree char *origin = sc_url_origin(url);

    sc_fail(error, SC_ERROR_FORBIDDEN, "%s %s", origin ? origin : "the address", cause);
    return access->advice && sc_advise(error, "%s", access->advice);
}

static bool check_kind(const ScAccess *access, const char *url, ScAddressKind kind, GError **error)
{
    static const char *const causes[] = {
        [SC_ADDRESS_LOOPBACK] = "leads to a loopback address, not a public one",
        [SC_ADDRESS_PRIVATE] = "leads to a private address, not a public one",
        [SC_ADDRESS_LINK_LOCAL] = "leads to a link-local address, not a public one",
        [SC_ADDRESS_RESERVED] = "leads to a reserved address, not a public one",
        [SC_ADDRESS_NAME] = "leads to an address that cannot be checked",
    };

    return kind == SC_ADDRESS_PUBLIC || refuse(access, url, causes[kind], error);
}

bool sc_access_check_url(const ScAccess *access, const char *url, GError **error)
{
    if (!access || trusts(access, url))
        return true;

    g_autoptr(ScUrl) parsed = sc_url_parse(url, NULL);

    if (!parsed)
        return refuse(access, url, "is not an http or https URL", error);

    ScAddressKind kind =
        sc_host_is_loopback(parsed->host) ? SC_ADDRESS_LOOPBACK : sc_address_kind(parsed->host);

    if (kind != SC_ADDRESS_NAME && !check_kind(access, url, kind, error))
        return false;
    return !access->https_only || sc_text_equal(parsed->scheme, "https") ||
           refuse(access, url, "is not https", error);
}

bool sc_access_check_address(const ScAccess *access, const char *url, const char *address,
                             GError **error)
{
    return !sc_access_restricts(access, url) ||
           check_kind(access, url, sc_address_kind(address), error);
}

static bool is_candidate(const ScSite *site, const ScOperation *operation)
{
    static const char *const unconfirmed[] = {"candidate", "review", NULL};
    const char *status = sc_json_get_string(operation->version, "status");

    return sc_operation_sharing(site, operation) && status && sc_text_listed(status, unconfirmed);
}

static bool is_safe_request(ScRequest *request, G_GNUC_UNUSED GPtrArray *slots,
                            G_GNUC_UNUSED void *unused)
{
    return sc_method_is_safe(request->method);
}

static bool is_on_site(ScRequest *request, G_GNUC_UNUSED GPtrArray *slots, void *url)
{
    return sc_url_same_site(request->url, url);
}

/* A write's inline readback runs with the write's session, so it has to stay on one site too. */
static bool stays_on_one_site(const ScOperation *operation)
{
    const ScOperation *read = sc_operation_inline_read(operation);

    return sc_operation_each_request(operation, is_on_site, operation->request->url) &&
           (!read || stays_on_one_site(read));
}

bool sc_access_allows_session(const ScSite *site, const ScOperation *operation,
                              const char *const *allowed_sites)
{
    bool allowed = allowed_sites && sc_text_listed(site->name, allowed_sites);

    if (is_candidate(site, operation))
        return false;
    /* A lookup could otherwise carry what one site tells its user to another. */
    if (sc_operation_sharing(site, operation) && !stays_on_one_site(operation))
        return false;
    if (pulled_by_agent(site, operation))
        return allowed && sc_operation_each_request(operation, is_safe_request, NULL);
    return allowed || !operation->made_by_agent;
}

bool sc_access_check_tier(const ScSite *site, const ScOperation *operation, int tier,
                          GError **error)
{
    bool runs_unconfirmed_steps = tier == SC_MAX_TIER && is_candidate(site, operation);

    if (!pulled_by_agent(site, operation) || (operation->read_only && !runs_unconfirmed_steps))
        return true;
    sc_fail(error, SC_ERROR_FORBIDDEN, "an agent pulled %s/%s, so it may not %s", site->name,
            operation->name, operation->read_only ? "run in the browser" : "write");
    return sc_advise(error, "the user can lift that by pulling the site on the command line");
}
