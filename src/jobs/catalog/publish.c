#include "catalog/publish.h"

#include <string.h>

#include "base/text.h"
#include "base/url.h"
#include "catalog/export.h"
#include "catalog/listing.h"
#include "catalog/relocate.h"
#include "share/identity.h"
#include "share/record.h"
#include "share/remote.h"
#include "share/rules.h"
#include "share/upstream.h"
#include "store/facts.h"
#include "store/heals.h"
#include "store/sites.h"

typedef struct {
    ScRuntime *runtime;
    ScStore *store;
    const ScSite *site;
    ScJson *record; /* the site as it is sent */
    ScJson *uploads;
    ScJson *reports;
    ScJson *concerns;
    ScJson *refusals;
} Plan;

static void clear_plan(Plan *plan)
{
    sc_json_unref(plan->record);
    sc_json_unref(plan->uploads);
    sc_json_unref(plan->reports);
    sc_json_unref(plan->concerns);
    sc_json_unref(plan->refusals);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Plan, clear_plan)

static void check_verified(Plan *plan, const ScOperation *operation)
{
    g_autoptr(ScJson) evidence = sc_listing_local_evidence(plan->store, plan->site, operation);
    const char *status = sc_json_get_string(evidence, "status");

    if (operation->read_only && sc_text_equal(status, "fail"))
        sc_json_append_printf(plan->refusals, "%s: it failed its last verify", operation->name);
    else if (operation->checks->len > 0 && !sc_text_equal(status, "pass"))
        sc_json_append_printf(plan->refusals,
                              "%s: its checks have not passed on this version; run "
                              "`sitecall verify %s`",
                              operation->name, plan->site->name);
}

/* Returns the operation as it is uploaded. Its links are dropped, because an upload holds one
 * operation and so lacks their targets. */
static ScJson *to_upload(Plan *plan, const ScOperation *operation, GError **error)
{
    g_autoptr(ScOperation) stripped = sc_operation_copy(operation);
    g_autoptr(ScJson) examples = sc_operation_examples(operation);

    if (!sc_export_strip(stripped, error))
        return NULL;
    g_clear_pointer(&stripped->version, sc_json_unref);
    g_clear_pointer(&stripped->shared, sc_json_unref);
    g_ptr_array_set_size(stripped->links, 0);
    /* Others will run it without the limits that it has here. */
    if (stripped->made_by_agent)
        sc_json_append_printf(plan->concerns, "%s: an agent made it, and you may not have seen it",
                              operation->name);
    stripped->made_by_agent = false;
    sc_export_find_concerns(stripped, examples, plan->concerns);
    sc_rules_check_content(stripped, plan->refusals);
    sc_rules_check_literals(stripped, plan->refusals);
    return sc_operation_to_json(stripped);
}

static const char *replay_without_cookies(const Plan *plan, const ScOperation *operation)
{
    g_autoptr(GError) fault = NULL;

    if (operation->learned_logged_in || !sc_anonymous_call_is_possible(operation))
        return "skipped";
    if (sc_anonymous_call(plan->runtime, plan->site, operation, &fault))
        return "ok";
    return sc_error_class(fault) == SC_CLASS_BLOCKED ? "blocked" : "failed";
}

static bool was_healed(const Plan *plan, const ScOperation *operation)
{
    g_autoptr(GPtrArray) heals =
        sc_heals_list(plan->store, plan->site->name, operation->name, 1, NULL);
    const ScHealRecord *last = heals && heals->len > 0 ? heals->pdata[0] : NULL;
    g_autofree char *hash = sc_operation_hash(plan->site->name, operation);

    return last && !last->reverted && sc_text_equal(last->hash_after, hash);
}

/* Names the version that this one replaces. The registry takes a version as a heal only from
 * someone who saw its parent fail, so a healed operation also gets that report. */
static void set_parent(Plan *plan, const ScOperation *operation, ScJson *upload)
{
    g_autoptr(ScJson) published =
        sc_facts_get(plan->store, SC_FACT_PUBLISHED, plan->site->name, operation->name, NULL);
    const char *parent = sc_json_string(published) ? sc_json_string(published)
                                                   : sc_json_get_string(operation->version, "hash");
    g_autofree char *hash = sc_operation_json_hash(sc_json_get_string(plan->record, "name"),
                                                   sc_json_get(upload, "operation"));

    if (!parent || sc_text_equal(parent, hash))
        return;
    sc_json_set_string(upload, "parent", parent);
    if (!was_healed(plan, operation))
        return;

    ScJson *report = sc_json_append_object(plan->reports);

    sc_json_set_string(report, "hash", parent);
    sc_json_set_string(report, "outcome", "fail");
    sc_json_set_string(sc_json_get(upload, "evidence"), "healedFrom", parent);
}

static bool plan_operation(Plan *plan, const ScOperation *operation, GError **error)
{
    g_autoptr(ScJson) stripped = to_upload(plan, operation, error);

    if (!stripped)
        return false;

    ScJson *upload = sc_json_append_object(plan->uploads);

    sc_json_set(upload, "site", plan->record);
    sc_json_set(upload, "operation", stripped);

    ScJson *evidence = sc_json_set_object(upload, "evidence");

    sc_json_set_string(evidence, "clientVersion", SC_VERSION);
    sc_json_set_boolean(evidence, "learnedLoggedIn", operation->learned_logged_in);
    sc_json_set_integer(evidence, "tier", operation->min_tier);
    set_parent(plan, operation, upload);
    check_verified(plan, operation);

    g_autofree char *text = sc_json_to_string(upload);

    if (strlen(text) > SC_MAX_SHARED_BYTES)
        sc_json_append_printf(plan->refusals, "%s: it is larger than %zu KiB", operation->name,
                              SC_MAX_SHARED_BYTES / SC_KIB);
    return true;
}

/* Builds the uploads, and fails if any may not be shared. Hosts are not judged here, because each
 * registry decides which it allows. */
static bool make_plan(Plan *plan, const char *name, GError **error)
{
    const ScSite *site = plan->site;
    g_autofree char *notes = sc_sites_notes(plan->store, site->name);
    g_autofree char *origin = sc_url_origin(site->base_url);
    g_autofree char *lower = g_ascii_strdown(name ? name : site->name, -1);

    plan->record = sc_record_from_site(site, notes);
    sc_json_set_string(plan->record, "name", lower);
    sc_rules_check_site(site, notes, (const char *const[]){origin, NULL}, plan->refusals);
    sc_export_find_site_concerns(site, notes, plan->concerns);
    if (site->operations->len == 0)
        sc_json_append_string(plan->refusals, "the site has no operations");
    for (guint i = 0; i < site->operations->len; i++) {
        if (!plan_operation(plan, site->operations->pdata[i], error))
            return false;
    }
    if (!sc_site_name_check(lower, error) ||
        !sc_export_check_secrets(plan->store, plan->uploads, error))
        return false;
    if (!sc_rules_conclude(plan->refusals, "nothing was published", error))
        return sc_advise(error, "mend that, or name one operation: `sitecall publish %s OP`",
                         site->name);
    return true;
}

/* Tries each read with no cookies, and adds the outcome to its upload's evidence. */
static bool add_replays(const Plan *plan, GError **error)
{
    for (guint i = 0; i < plan->site->operations->len; i++)
        sc_json_set_string(sc_json_get(sc_json_at(plan->uploads, i), "evidence"), "cleanReplay",
                           replay_without_cookies(plan, plan->site->operations->pdata[i]));
    return sc_context_check(plan->runtime->context, error);
}

static bool preview(const Plan *plan, ScJson *result, GError **error)
{
    g_autoptr(ScIdentity) identity = sc_identity_load(plan->store, error);

    if (!identity)
        return false;
    sc_json_set_string(result, "key", sc_identity_public_key(identity));
    sc_json_set(result, "uploads", plan->uploads);
    sc_json_set(result, "reports", plan->reports);
    sc_json_set(result, "consent", plan->concerns);
    sc_json_set_printf(result, "next", "nothing was uploaded; to send this, %srepeat with --yes%s",
                       sc_json_get(result, "registry") ? "" : "set " SC_REGISTRY_VARIABLE " and ",
                       sc_json_length(plan->concerns) > 0 ? " --consent" : "");
    return true;
}

static bool send_upload(const Plan *plan, const ScJson *upload, ScJson *versions, GError **error)
{
    static const char *const keys[] = {"hash", "status", "duplicate", "reasons", NULL};
    const char *name = sc_json_get_string(sc_json_get(upload, "operation"), "name");
    g_autoptr(ScJson) answer =
        sc_remote_post(plan->runtime, "/v1/versions", upload, plan->runtime->timeout_ms, error);

    if (!answer) {
        g_prefix_error(error,
                       "%zu of %zu were uploaded, and then %s was not: ", sc_json_length(versions),
                       sc_json_length(plan->uploads), name);
        return false;
    }

    ScJson *version = sc_json_append_object(versions);

    sc_json_set_string(version, "op", name);
    sc_json_merge_keys(version, answer, keys);
    return sc_facts_set(plan->store, SC_FACT_PUBLISHED, plan->site->name, name,
                        sc_json_get(answer, "hash"), SC_FACT_FOREVER, error);
}

static bool send_all(const Plan *plan, bool consent, ScJson *result, GError **error)
{
    ScJson *versions = sc_json_set_array(result, "versions");

    if (!consent && !sc_rules_conclude(plan->concerns, "some of it needs your consent", error))
        return sc_advise(error, "read what would be sent by leaving out --yes; if it may all be "
                                "shared, add --consent");
    for (size_t i = 0; i < sc_json_length(plan->reports); i++) {
        if (!sc_upstream_send_report(plan->runtime, sc_json_at(plan->reports, i),
                                     plan->runtime->timeout_ms, error))
            return false;
    }
    for (size_t i = 0; i < sc_json_length(plan->uploads); i++) {
        if (!send_upload(plan, sc_json_at(plan->uploads, i), versions, error))
            return false;
    }
    return true;
}

ScJson *sc_publish(ScRuntime *runtime, const ScPublication *publication, GError **error)
{
    ScStore *store = sc_runtime_store(runtime, error);
    g_autoptr(ScSite) site =
        store ? sc_export_select(store, publication->site, publication->operation, error) : NULL;
    g_auto(Plan) plan = {runtime,
                         store,
                         site,
                         .uploads = sc_json_new_array(),
                         .reports = sc_json_new_array(),
                         .concerns = sc_json_new_array(),
                         .refusals = sc_json_new_array()};

    if (!site || (publication->upload && !sc_remote_check(error)) ||
        !make_plan(&plan, publication->name, error) || !add_replays(&plan, error))
        return NULL;

    g_autoptr(ScJson) result = sc_json_new_object();
    g_autofree char *registry = sc_remote_url();

    sc_json_set(result, "site", sc_json_get(plan.record, "name"));
    sc_json_set_string(result, "registry", registry);
    sc_json_set_boolean(result, "uploaded", publication->upload);

    bool done = publication->upload ? send_all(&plan, publication->consent, result, error)
                                    : preview(&plan, result, error);

    return done ? g_steal_pointer(&result) : NULL;
}
