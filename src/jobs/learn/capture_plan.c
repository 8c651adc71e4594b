#include "learn/capture_plan.h"

#include "learn/listing.h"
#include "learn/observe.h"
#include "store/captures.h"
#include "template/trigger.h"

ScJson *sc_capture_plan(ScRuntime *runtime, const ScPlan *plan, bool outline, GError **error)
{
    const ScJson *examples = plan->runs[0].examples;

    if (!sc_trigger_check(plan->trigger, examples, error))
        return NULL;

    g_autoptr(ScTrigger) filled = sc_template_fill_trigger(plan->trigger, NULL, examples, error);
    g_autoptr(ScSite) site = NULL;
    g_autoptr(ScClient) client =
        filled ? sc_observer_new(runtime, plan->site, filled->url, &site, error) : NULL;

    if (!client)
        return NULL;

    ScWatch watch = {
        .trigger = plan->trigger, .examples = examples, .match = plan->match, .write = plan->write};
    ScWanted wanted = {.examples = examples, .match = plan->match, .write = plan->write};
    g_autoptr(ScCapture) capture = sc_observe(client, &watch, error);
    g_autofree char *id = capture ? sc_captures_save(client->store, capture, error) : NULL;

    if (!id) {
        sc_client_redact_error(client, error);
        return NULL;
    }
    return sc_capture_listing(capture, id, &wanted, outline);
}
