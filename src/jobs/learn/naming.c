#include "learn/naming.h"

#include "base/text.h"
#include "learn/address.h"
#include "spec/site.h"
#include "store/bundled.h"
#include "store/captures.h"
#include "store/sessions.h"
#include "store/sites.h"
#include "template/trigger.h"

static bool is_installed_at(ScStore *store, const char *name, const char *url)
{
    g_autoptr(ScSite) site =
        sc_sites_installed(store, name) ? sc_sites_load(store, name, NULL) : NULL;

    return site && sc_url_same_origin(site->base_url, url);
}

char *sc_site_name_for(ScStore *store, const char *url, const char *wish, GError **error)
{
    g_auto(GStrv) holders = sc_sessions_sites(store, url, error);
    g_auto(GStrv) installed = holders ? sc_sites_names(store, error) : NULL;
    g_autofree char *derived = wish ? g_strdup(wish) : sc_address_site_name(url);

    if (!installed)
        return NULL;
    if (holders[0])
        return g_strdup(holders[0]);

    for (char **name = installed; *name; name++) {
        if (is_installed_at(store, *name, url))
            return g_strdup(*name);
    }

    char *name = g_strdup(derived);

    for (int number = 2; sc_sites_installed(store, name) || sc_bundle_find_public(name); number++) {
        g_free(name);
        name = g_strdup_printf("%s-%d", derived, number);
    }
    return name;
}

/* Returns whether the name is unused, or names a read of the same page by the same kind of
 * maker. */
static bool is_free_for(const ScSite *site, const char *name, const ScTrigger *trigger,
                        bool for_agent)
{
    const ScOperation *holder = site ? sc_site_find_operation(site, name, NULL) : NULL;

    if (!holder)
        return true;

    g_autoptr(ScJson) theirs = sc_steps_to_json(holder->trigger->steps);
    g_autoptr(ScJson) ours = sc_steps_to_json(trigger->steps);

    return holder->read_only && holder->made_by_agent == for_agent &&
           sc_text_equal(holder->trigger->url, trigger->url) && sc_json_equal(theirs, ours);
}

static char *free_operation_name(ScStore *store, const char *site_name, const ScTrigger *trigger,
                                 const char *url, bool for_agent)
{
    g_autoptr(ScSite) site = sc_sites_load_at(store, site_name, url, NULL);
    g_autofree char *derived = sc_address_operation_name(trigger->url);
    char *name = g_strdup(derived);

    for (int number = 2; !is_free_for(site, name, trigger, for_agent); number++) {
        g_free(name);
        name = g_strdup_printf("%s%d", derived, number);
    }
    return name;
}

/* Returns the page that the plan starts from, with the first example in its holes. */
static ScTrigger *first_page(ScStore *store, const ScPlan *plan, GError **error)
{
    const ScPlannedRun *run = &plan->runs[0];

    if (run->capture) {
        g_autoptr(ScCapture) capture = sc_captures_load(store, run->capture, error);

        return capture ? sc_trigger_for_address(capture->url) : NULL;
    }
    return sc_trigger_check(plan->trigger, run->examples, error)
               ? sc_template_fill_trigger(plan->trigger, NULL, run->examples, error)
               : NULL;
}

bool sc_plan_name(ScPlan *plan, ScRuntime *runtime, GError **error)
{
    ScStore *store = sc_plan_check_examples(plan, error) ? sc_runtime_store(runtime, error) : NULL;
    g_autoptr(ScTrigger) page = store ? first_page(store, plan, error) : NULL;

    if (!page)
        return false;
    if (!plan->site)
        plan->site = sc_site_name_for(store, page->url, NULL, error);
    if (!plan->site || !sc_site_name_check(plan->site, error))
        return false;
    if (!plan->name)
        plan->name = free_operation_name(store, plan->site, plan->trigger ? plan->trigger : page,
                                         page->url, runtime->for_agent);
    return true;
}

/* Whether the name stands for that address: by its spec, by a session, or as the host's own. */
static bool is_site_at(ScStore *store, const char *name, const char *url)
{
    g_auto(GStrv) holders = sc_sessions_sites(store, url, NULL);
    g_autofree char *derived = sc_address_site_name(url);

    if (sc_sites_installed(store, name))
        return is_installed_at(store, name, url);
    return (holders && sc_text_listed(name, (const char *const *)holders)) ||
           sc_text_equal_ascii_case(name, derived);
}

bool sc_check_may_teach_write(ScRuntime *runtime, const char *site, const char *url, GError **error)
{
    const char *const *allowed = (const char *const *)runtime->teach_writes;

    if (!runtime->for_agent)
        return true;
    if (!allowed || !sc_text_listed(site, allowed)) {
        sc_fail(error, SC_ERROR_FORBIDDEN, "an agent may not teach a write for %s", site);
        return sc_advise(error, "the user can start this server with --teach-writes %s", site);
    }
    if (is_site_at(sc_runtime_store(runtime, NULL), site, url))
        return true;

    g_autofree char *origin = sc_url_origin(url);

    sc_fail(error, SC_ERROR_FORBIDDEN, "an agent may teach writes for %s, and %s is not that site",
            site, origin);
    return sc_advise(error, "the user can sign in to it under that name, or teach the write");
}
