#include "learn/choices.h"

#include "base/clock.h"
#include "base/text.h"
#include "store/captures.h"
#include "store/facts.h"

#define CHOICES_LAST_MS (G_GINT64_CONSTANT(60) * 60 * 1000)

/* A digest of all that decides what the choices are. A capture holds what its maker could see, and
 * their cookies, so it serves only a caller with the same rights. */
static char *digest_of(const ScRuntime *runtime, const ScPlan *plan)
{
    g_autoptr(ScJson) parts = sc_json_new_array();
    g_autoptr(ScJson) trigger = plan->trigger ? sc_trigger_to_json(plan->trigger) : NULL;
    g_autoptr(ScJson) match = plan->match ? sc_match_to_json(plan->match) : NULL;
    g_autoptr(ScJson) examples = sc_json_new_object();

    sc_json_append_printf(parts, "%d %d", runtime->for_agent, runtime->allow_private);
    for (char **site = runtime->allow_sessions; site && *site; site++)
        sc_json_append_string(parts, *site);
    sc_json_append(parts, trigger);
    sc_json_append(parts, match);
    for (guint i = 0; i < sc_plan_run_count(plan); i++) {
        sc_json_merge(examples, plan->runs[i].examples);

        g_autoptr(ScJson) copy = sc_json_copy(examples);

        sc_json_append(parts, copy);
    }

    g_autofree char *text = sc_json_to_canonical(parts);

    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
}

void sc_choices_remember(ScRuntime *runtime, const ScPlan *plan, const char *nonsense)
{
    ScStore *store = sc_runtime_store(runtime, NULL);
    g_autoptr(ScJson) fact = sc_json_new_object();
    g_autofree char *digest = digest_of(runtime, plan);
    ScJson *captures = sc_json_set_array(fact, "captures");

    for (guint i = 0; i < sc_plan_run_count(plan); i++)
        sc_json_append_string(captures, plan->runs[i].capture);
    sc_json_set_string(fact, "nonsense", nonsense);
    sc_json_set_string(fact, "plan", digest);
    sc_facts_set(store, SC_FACT_CHOICES, plan->site, plan->name, fact,
                 sc_clock_now() + CHOICES_LAST_MS, NULL);
}

bool sc_choices_recall(ScRuntime *runtime, ScPlan *plan, char **nonsense)
{
    ScStore *store = sc_runtime_store(runtime, NULL);
    g_autoptr(ScJson) fact = sc_facts_get(store, SC_FACT_CHOICES, plan->site, plan->name, NULL);
    g_autofree char *digest = digest_of(runtime, plan);
    g_auto(GStrv) captures = sc_json_to_strv(sc_json_get(fact, "captures"));

    if (!sc_text_equal(sc_json_get_string(fact, "plan"), digest) ||
        g_strv_length(captures) != sc_plan_run_count(plan))
        return false;
    for (char **id = captures; *id; id++) {
        g_autoptr(ScCapture) capture = sc_captures_load(store, *id, NULL);

        if (!capture)
            return false;
    }
    for (guint i = 0; captures[i]; i++)
        plan->runs[i].capture = g_strdup(captures[i]);
    *nonsense = g_strdup(sc_json_get_string(fact, "nonsense"));
    return true;
}
