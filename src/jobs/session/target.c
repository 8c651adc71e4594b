/* Which site a name, a domain or a URL means to `login` and `logout`. */
#include <string.h>

#include "base/spelling.h"
#include "base/text.h"
#include "browser/scratch.h"
#include "session/login.h"
#include "spec/site.h"
#include "store/sessions.h"
#include "store/sites.h"

/* Returns the URL that a domain or a URL stands for, or NULL for a bare name. */
static char *address_of(const char *target)
{
    if (strstr(target, "://"))
        return g_strdup(target);
    if (!strpbrk(target, ".:") && !sc_text_equal_ascii_case(target, "localhost"))
        return NULL;

    g_autofree char *secure = g_strconcat("https://", target, NULL);
    g_autoptr(ScUrl) url = sc_url_parse(secure, NULL);

    return url && sc_host_is_loopback(url->host) ? g_strconcat("http://", target, NULL)
                                                 : g_steal_pointer(&secure);
}

static bool is_known(ScStore *store, const char *name)
{
    g_auto(GStrv) names = sc_sites_known_names(store, NULL);

    return names && sc_text_listed(name, (const char *const *)names);
}

/* Returns the names of the known sites whose base URL stands in that relation to `url`. */
static char **sites_related_to(ScStore *store, const char *url,
                               bool (*are_related)(const char *one, const char *other))
{
    g_auto(GStrv) names = sc_sites_known_names(store, NULL);
    g_autoptr(GStrvBuilder) related = g_strv_builder_new();

    for (char **name = names; name && *name; name++) {
        g_autoptr(ScSite) site = sc_sites_load(store, *name, NULL);

        if (site && are_related(site->base_url, url))
            g_strv_builder_add(related, *name);
    }
    return g_strv_builder_end(related);
}

/* Returns the names of the sites on that very origin or, if there are none, of those that share its
 * cookies. */
static char **sites_at(ScStore *store, const char *url)
{
    g_auto(GStrv) on_origin = sites_related_to(store, url, sc_url_same_origin);

    return *on_origin ? g_steal_pointer(&on_origin)
                      : sites_related_to(store, url, sc_session_same_scope);
}

static ScSite *unsaved_site(const char *name, const char *url, GError **error)
{
    g_autoptr(ScUrl) address = sc_url_parse(url, error);

    if (!address || !sc_site_name_check(name, error))
        return NULL;

    ScSite *site = sc_site_new();

    site->name = g_ascii_strdown(name, -1);
    site->base_url = g_strdup(address->origin);
    return site;
}

/* A session belongs to one name, so signing in to the first of several would leave the rest out. */
static void fail_with_sites(char **names, const ScUrl *address, GError **error)
{
    g_autofree char *list = g_strjoinv(", ", names);

    sc_fail(error, SC_ERROR_INPUT, "several sites are at %s: %s", address->origin, list);
    sc_advise(error, "each has its own session: sign in by name, as in `sitecall login %s`",
              *names);
}

static ScSite *site_at(ScStore *store, const char *url, ScSiteNamer name_for, GError **error)
{
    g_autoptr(ScUrl) address = sc_url_parse(url, error);

    if (!address)
        return NULL;

    g_auto(GStrv) installed = sites_at(store, url);

    if (g_strv_length(installed) > 1) {
        fail_with_sites(installed, address, error);
        return NULL;
    }
    if (*installed)
        return sc_sites_load(store, *installed, error);

    g_auto(GStrv) holders = sc_sessions_sites(store, url, NULL);
    g_autofree char *name = holders && *holders ? g_strdup(*holders) : name_for(url);

    if (!is_known(store, name))
        return unsaved_site(name, url, error);
    sc_fail(error, SC_ERROR_INPUT, "the name %s belongs to a site at another address", name);
    sc_advise(error, "choose a name: `sitecall login NAME --url %s`", address->origin);
    return NULL;
}

ScSite *sc_login_find_site(ScRuntime *runtime, const char *target, const char *url,
                           ScSiteNamer name_for, GError **error)
{
    ScStore *store = sc_runtime_store(runtime, error);
    g_autofree char *address = address_of(target);

    if (!store)
        return NULL;
    if (is_known(store, target))
        return sc_sites_load(store, target, error);
    if (address)
        return site_at(store, address, name_for, error);
    if (url)
        return unsaved_site(target, url, error);

    ScSite *site = sc_sites_load(store, target, error);

    sc_advise(error,
              "for a site with no operation yet, add its address: `sitecall login %s --url URL`",
              target);
    return site;
}

/* A site may hold a session before it has a spec. */
static char **sites_to_log_out(ScStore *store, const char *target, GError **error)
{
    g_auto(GStrv) holders = sc_sessions_sites(store, NULL, error);
    g_autofree char *address = address_of(target);

    if (!holders)
        return NULL;
    if (sc_text_listed(target, (const char *const *)holders) || is_known(store, target))
        return g_strdupv((char *[]){(char *)target, NULL});
    if (address) {
        g_autoptr(ScUrl) url = sc_url_parse(address, error);

        return url ? sc_sessions_sites(store, address, error) : NULL;
    }

    g_autofree char *hint = sc_did_you_mean(target, (const char *const *)holders);

    sc_fail(error, SC_ERROR_UNKNOWN, "there is no site or session called \"%s\"%s", target, hint);
    return NULL;
}

ScJson *sc_logout(ScRuntime *runtime, const char *target, GError **error)
{
    ScStore *store = sc_runtime_store(runtime, error);
    g_auto(GStrv) names = store ? sites_to_log_out(store, target, error) : NULL;
    bool cleared = false;

    if (!names)
        return NULL;
    for (char **name = names; *name; name++) {
        bool held;

        if (!sc_sessions_log_out(store, *name, &held, error))
            return NULL;
        cleared = cleared || held;
    }

    /* The profile of a browser that was killed may still hold the session. */
    sc_scratch_remove_leftovers(sc_store_home(store));

    ScJson *result = sc_json_new_object();

    sc_json_set_string(result, "site", *names ? *names : target);
    sc_json_set_boolean(result, "cleared", cleared);
    return result;
}
