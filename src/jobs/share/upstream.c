#include "share/upstream.h"

#include "base/clock.h"
#include "base/text.h"
#include "policy/access.h"
#include "share/rebase.h"
#include "share/record.h"
#include "share/remote.h"
#include "share/rules.h"
#include "spec/params.h"
#include "spec/site.h"
#include "store/facts.h"
#include "store/sessions.h"

#define REPORTS_VARIABLE "SITECALL_REPORTS"
#define NEWER_TIMEOUT_MS 5000
#define REPORT_TIMEOUT_MS 1000
#define UNREACHABLE_PAUSE_MS (10 * SC_MINUTE_MS)
#define SAME_REPORT_PAUSE_MS SC_HOUR_MS

/* Whether the operation was pulled from the registry that is set now. The address in a spec is only
 * compared and never contacted, so that a spec cannot choose whom we ask. */
static bool came_from(const char *registry, const ScSite *site, const ScOperation *operation)
{
    const ScJson *sharing = sc_operation_sharing(site, operation);

    return registry && sc_text_equal(sc_json_get_string(sharing, "from"), registry) &&
           sc_json_get_string(operation->version, "hash");
}

static ScSite *fetch_site(ScRuntime *runtime, const ScSite *site, const ScJson *sharing,
                          GError **error)
{
    const char *name = sc_json_get_string(sharing, "name");
    g_autoptr(ScJson) record =
        sc_remote_get_site(runtime, name ? name : site->name, NEWER_TIMEOUT_MS, error);
    g_autoptr(ScSite) served = record ? sc_record_to_site(record, error) : NULL;
    const char *base = sc_json_get_string(sharing, "base");

    if (!served || (base && !sc_site_rebase(served, base, error)))
        return NULL;
    if (!sc_session_same_scope(served->base_url, site->base_url)) {
        sc_fail(error, SC_ERROR_FORBIDDEN, "the name now belongs to %s", served->base_url);
        return NULL;
    }
    return g_steal_pointer(&served);
}

/* Whatever called the old version must be able to call the new one. */
static bool can_stand_in(const ScOperation *newer, const ScOperation *older)
{
    for (guint i = 0; i < older->params->len; i++) {
        const ScParam *param = older->params->pdata[i];
        const ScParam *twin = sc_operation_find_param(newer, param->name);

        if (!twin || twin->type != param->type)
            return false;
    }
    for (guint i = 0; i < newer->params->len; i++) {
        const ScParam *param = newer->params->pdata[i];

        if (sc_param_must_be_given(param) && !sc_operation_find_param(older, param->name))
            return false;
    }
    return newer->read_only == older->read_only;
}

static ScOperation *find_newer(ScRuntime *runtime, const ScSite *site, const ScOperation *operation,
                               GError **error)
{
    const ScJson *sharing = sc_operation_sharing(site, operation);
    g_autoptr(ScSite) served = fetch_site(runtime, site, sharing, error);
    const ScOperation *found =
        served ? sc_site_find_operation(served, operation->name, error) : NULL;

    if (!found)
        return NULL;
    if (sc_json_equal(sc_json_get(found->version, "hash"),
                      sc_json_get(operation->version, "hash")) ||
        !can_stand_in(found, operation)) {
        sc_fail(error, SC_ERROR_UNKNOWN, "there is no other version with the same arguments");
        return NULL;
    }

    g_auto(GStrv) trusted = sc_trusted_origins(sc_json_get_string(sharing, "base"));
    g_autoptr(ScJson) reasons = sc_json_new_array();

    sc_rules_check_addresses(found, (const char *const *)trusted, reasons);
    sc_rules_check_content(found, reasons);
    if (!sc_rules_conclude(reasons, "its version breaks the rules", error))
        return NULL;

    ScOperation *newer = sc_operation_copy(found);

    newer->shared = sc_json_copy(sharing);
    sc_operation_keep_links(newer, operation);
    return newer;
}

ScOperation *sc_upstream_newer(ScRuntime *runtime, const ScSite *site, const ScOperation *operation)
{
    g_autofree char *registry = sc_remote_url();
    g_autoptr(GError) fault = NULL;

    if (!came_from(registry, site, operation))
        return NULL;

    ScOperation *newer = find_newer(runtime, site, operation, &fault);

    if (!newer)
        sc_context_trace(runtime->context, "nothing newer from the registry: %s", fault->message);
    return newer;
}

static bool wants_reports(void)
{
    const char *value = g_getenv(REPORTS_VARIABLE);

    return value && sc_text_listed(value, (const char *const[]){"1", "true", "yes", "on", NULL});
}

/* Returns the outcome to report, or NULL for a class that says nothing about the operation. */
static const char *outcome_of(ScClass class, bool healed)
{
    if (healed || class == SC_CLASS_DRIFT)
        return "fail";
    return class == SC_CLASS_REFUSED || class == SC_CLASS_DUPLICATE ? NULL : sc_class_name(class);
}

bool sc_upstream_send_report(ScRuntime *runtime, const ScJson *report, gint64 timeout_ms,
                             GError **error)
{
    g_autoptr(ScJson) body = sc_json_new_object();

    sc_json_append(sc_json_set_array(body, "reports"), report);

    g_autoptr(ScJson) answer = sc_remote_post(runtime, "/v1/reports", body, timeout_ms, error);

    return answer;
}

void sc_upstream_report(ScRuntime *runtime, const ScSite *site, const ScOperation *operation,
                        ScClass class, bool healed, int tier, gint64 milliseconds)
{
    g_autofree char *registry = wants_reports() ? sc_remote_url() : NULL;
    const char *outcome = outcome_of(class, healed);
    ScStore *store = sc_runtime_store(runtime, NULL);

    if (!store || !outcome || tier < 1 || !came_from(registry, site, operation))
        return;

    g_autoptr(ScJson) report = sc_json_new_object();
    g_autoptr(ScJson) unreachable = sc_facts_get(store, SC_FACT_REGISTRY, NULL, registry, NULL);
    g_autoptr(ScJson) last =
        sc_facts_get(store, SC_FACT_REPORTED, site->name, operation->name, NULL);

    sc_json_set(report, "hash", sc_json_get(operation->version, "hash"));
    sc_json_set_string(report, "outcome", outcome);
    if (!sc_json_is(unreachable, SC_JSON_NULL) || sc_json_equal(last, report))
        return;
    sc_facts_set(store, SC_FACT_REPORTED, site->name, operation->name, report,
                 sc_clock_now() + SAME_REPORT_PAUSE_MS, NULL);
    sc_json_set_integer(report, "tier", tier);
    sc_json_set_integer(report, "ms", milliseconds);
    if (!sc_upstream_send_report(runtime, report, REPORT_TIMEOUT_MS, NULL))
        sc_facts_set(store, SC_FACT_REGISTRY, NULL, registry, report,
                     sc_clock_now() + UNREACHABLE_PAUSE_MS, NULL);
}
