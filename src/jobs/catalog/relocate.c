#include "catalog/relocate.h"

#include "base/text.h"
#include "base/url.h"
#include "learn/trial.h"
#include "share/rebase.h"
#include "spec/params.h"
#include "spec/site.h"

bool sc_anonymous_call_is_possible(const ScOperation *operation)
{
    g_autoptr(ScJson) examples = sc_operation_examples(operation);
    g_autoptr(ScJson) arguments = sc_params_bind(operation->params, examples, NULL);

    return arguments && operation->read_only && operation->min_tier == SC_TIER_HTTP;
}

bool sc_anonymous_call(ScRuntime *runtime, const ScSite *site, const ScOperation *operation,
                       GError **error)
{
    g_autoptr(ScJson) examples = sc_operation_examples(operation);
    g_autoptr(ScClient) client = sc_client_new(runtime, site, operation, error);

    if (!client)
        return false;
    sc_client_use_credentials(client, NULL);

    g_autoptr(ScTrial) trial = sc_trial_run(client, operation, SC_TIER_HTTP, examples, error);

    return sc_trial_data(trial, error);
}

const ScOperation *sc_site_first_triable(const ScSite *site)
{
    for (guint i = 0; i < site->operations->len; i++) {
        if (sc_anonymous_call_is_possible(site->operations->pdata[i]))
            return site->operations->pdata[i];
    }
    return NULL;
}

bool sc_site_answers_at(ScRuntime *runtime, const ScSite *original, const char *base,
                        GError **error)
{
    g_autoptr(ScSite) site = sc_site_copy(original);

    /* The trial is held to the limits on a stranger's spec, with this base trusted. */
    site->shared = sc_json_new_object();
    sc_json_set_string(site->shared, "base", base);
    sc_json_set_string(site->shared, "by", runtime->for_agent ? "agent" : NULL);
    return sc_site_rebase(site, base, error) &&
           sc_anonymous_call(runtime, site, sc_site_first_triable(site), error);
}

/* People give the address that they browse, but some software answers under a path of its own:
 * Wikipedia's MediaWiki is at /w. */
static char *locate(ScRuntime *runtime, const ScSite *site, const char *given, ScJson *warnings)
{
    g_autofree char *origin = sc_url_origin(given);
    g_autoptr(GError) fault = NULL;

    if (!site->base_paths || !sc_site_first_triable(site) ||
        sc_site_answers_at(runtime, site, given, &fault))
        return g_strdup(given);

    ScClass class = sc_error_class(fault);
    bool may_be_elsewhere = class != SC_CLASS_ERROR && class != SC_CLASS_AUTH;

    for (char **path = site->base_paths; may_be_elsewhere && *path; path++) {
        g_autofree char *url = g_strconcat(origin, *path, NULL);
        g_autofree char *base = sc_base_url_parse(url, NULL);

        if (base && !sc_text_equal(base, given) && sc_site_answers_at(runtime, site, base, NULL))
            return g_steal_pointer(&base);
    }

    g_autofree char *paths = g_strjoinv(" or ", site->base_paths);

    if (class == SC_CLASS_AUTH)
        sc_json_append_printf(warnings, "%s wants a login: see `sitecall login --help`", given);
    else
        sc_json_append_printf(warnings,
                              "%s did not answer as expected (%s); if calls fail, pull again with "
                              "the right address in --base, whose path is usually %s",
                              given, fault->message, paths);
    return g_strdup(given);
}

/* Fails if an operation asks another origin than the base. It would not move, and would pass the
 * original site's rows off as those of the user's installation. */
static bool check_movable(const ScSite *site, GError **error)
{
    for (guint i = 0; i < site->operations->len; i++) {
        const ScOperation *operation = site->operations->pdata[i];

        if (sc_url_same_origin(operation->request->url, site->base_url))
            continue;

        g_autofree char *origin = sc_url_origin(operation->request->url);

        sc_fail(error, SC_ERROR_INPUT, "--base cannot move %s: %s asks %s, which is not its base",
                site->name, operation->name, origin);
        return sc_advise(error, "leave out --base, or learn your own site with `sitecall learn`");
    }
    return true;
}

bool sc_relocate(ScRuntime *runtime, ScSite *site, const char *given, ScJson *warnings,
                 GError **error)
{
    if (!check_movable(site, error))
        return false;

    g_autofree char *base = locate(runtime, site, given, warnings);

    /* The aliases are other domains of the original site. */
    g_clear_pointer(&site->aliases, g_strfreev);
    return sc_site_rebase(site, base, error);
}

static void move_trusted_base(ScJson *sharing, const char *base)
{
    if (sc_json_get(sharing, "base"))
        sc_json_set_string(sharing, "base", base);
}

/* A pulled spec also names its base as the one origin that it is trusted to reach. */
bool sc_site_move(ScSite *site, const char *base_url, GError **error)
{
    g_autofree char *base = sc_base_url_parse(base_url, error);

    if (!base || !sc_site_rebase(site, base, error))
        return false;
    move_trusted_base(site->shared, base);
    for (guint i = 0; i < site->operations->len; i++)
        move_trusted_base(((ScOperation *)site->operations->pdata[i])->shared, base);
    return true;
}

bool sc_site_move_whole(ScSite *site, const char *base_url, GError **error)
{
    g_clear_pointer(&site->aliases, g_strfreev);
    return check_movable(site, error) && sc_site_move(site, base_url, error);
}
