#include "heal/heal_log.h"

#include "base/text.h"
#include "store/heals.h"
#include "store/sites.h"

#define LISTED_HEALS 20
#define MAX_UNDO_DEPTH 100
#define LOCK_WAIT_MS (5 * SC_MINUTE_MS)

ScLock *sc_heal_log_lock(ScRuntime *runtime, const char *site_name, GError **error)
{
    ScStore *store = sc_runtime_store(runtime, error);

    return store ? sc_lock_take(store, "heal", site_name, LOCK_WAIT_MS, runtime->context, error)
                 : NULL;
}

/* Forgets the facts about the operation that has just been replaced, and stores the new one's
 * `profile` unless that is NULL. */
static bool reset_facts(ScStore *store, const char *site, const char *op, const ScJson *profile,
                        GError **error)
{
    static const ScFactKind kinds[] = {SC_FACT_STALE, SC_FACT_TIER, SC_FACT_NO_REPAIR};

    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (!sc_facts_clear(store, kinds[i], site, op, error))
            return false;
    }
    return !profile ||
           sc_facts_set(store, SC_FACT_PROFILE, site, op, profile, SC_FACT_FOREVER, error);
}

static bool check_holds_no_secret(const ScCall *call, const ScOperation *op, GError **error)
{
    g_autoptr(ScRedactor) redactor = sc_redactor_new(call->client->credentials);
    g_autoptr(ScJson) json = sc_operation_to_json(op);

    return sc_redactor_check(redactor, json, error);
}

bool sc_heal_log_save(ScCall *call, const ScFix *fix, const ScJson *changes, GError **error)
{
    char *site = call->site->name;
    g_autofree char *strategy = g_strdup(fix->strategy);
    g_autofree char *hash_before = sc_operation_hash(site, call->op);
    g_autofree char *hash_after = sc_operation_hash(site, fix->op);
    g_autoptr(ScJson) listed = sc_json_ref(changes);
    g_autoptr(ScJson) profile = sc_call_recall(call, SC_FACT_PROFILE);
    const ScHealRecord record = {.at = sc_clock_now(),
                                 .site = site,
                                 .operation = call->op->name,
                                 .strategy = strategy,
                                 .changes = listed,
                                 .before = call->op,
                                 .profile_before = profile,
                                 .hash_after = hash_after};

    /* The log comes first, so that a process killed here leaves no heal that cannot be undone. */
    return check_holds_no_secret(call, fix->op, error) &&
           sc_heals_add(call->store, &record, error) &&
           sc_sites_replace_operation(call->store, site, hash_before, fix->op, error) &&
           reset_facts(call->store, site, call->op->name, fix->profile, error);
}

/* Returns the heal that gave the operation this hash, borrowed from `heals`, or NULL. */
static const ScHealRecord *find_current_heal(const GPtrArray *heals, const char *hash)
{
    for (guint i = 0; heals && i < heals->len; i++) {
        const ScHealRecord *record = heals->pdata[i];

        if (!record->reverted && sc_text_equal(record->hash_after, hash))
            return record;
    }
    return NULL;
}

gint64 sc_heal_log_last_time(const ScCall *call)
{
    g_autofree char *hash = sc_operation_hash(call->site->name, call->op);
    g_autoptr(GPtrArray) heals =
        sc_heals_list(call->store, call->site->name, call->op->name, 1, NULL);
    const ScHealRecord *current = find_current_heal(heals, hash);

    return current && !g_str_equal(current->strategy, SC_STRATEGY_PAGING) ? current->at : 0;
}

static void describe(ScJson *entry, const ScHealRecord *record)
{
    g_autofree char *time = sc_clock_to_iso(record->at);

    sc_json_set_string(entry, "at", time);
    sc_json_set_string(entry, "site", record->site);
    sc_json_set_string(entry, "op", record->operation);
    sc_json_set_string(entry, "strategy", record->strategy);
    sc_json_set(entry, "changes", record->changes);
    if (record->reverted)
        sc_json_set_boolean(entry, "reverted", true);
}

ScJson *sc_heal_log_list(ScStore *store, const char *site_name, GError **error)
{
    g_autoptr(ScSite) site = site_name ? sc_sites_load(store, site_name, error) : NULL;
    g_autoptr(GPtrArray) heals =
        site || !site_name ? sc_heals_list(store, site_name, NULL, LISTED_HEALS, error) : NULL;

    if (!heals)
        return NULL;

    ScJson *list = sc_json_new_array();

    for (guint i = 0; i < heals->len; i++)
        describe(sc_json_append_object(list), heals->pdata[i]);
    return list;
}

static void refuse_revert(const GPtrArray *heals, const ScSite *site, const ScOperation *op,
                          GError **error)
{
    bool was_healed = false;

    for (guint i = 0; i < heals->len; i++)
        was_healed |= !((const ScHealRecord *)heals->pdata[i])->reverted;
    sc_fail(error, SC_ERROR_INPUT,
            was_healed ? "%s has changed since its last heal, and reverting would lose that change"
                       : "%s has no heal to take back",
            op->name);
    sc_advise(error, "`sitecall heals %s` lists the site's heals", site->name);
}

ScJson *sc_heal_log_revert(ScRuntime *runtime, const char *site_name, const char *op_name,
                           GError **error)
{
    g_autoptr(ScLock) lock = sc_heal_log_lock(runtime, site_name, error);
    ScStore *store = lock ? sc_runtime_store(runtime, error) : NULL;
    g_autoptr(ScSite) site = store ? sc_sites_load(store, site_name, error) : NULL;
    const ScOperation *op = site ? sc_site_find_operation(site, op_name, error) : NULL;
    g_autoptr(GPtrArray) heals =
        op ? sc_heals_list(store, site->name, op->name, MAX_UNDO_DEPTH, error) : NULL;

    if (!heals)
        return NULL;

    g_autofree char *hash = sc_operation_hash(site->name, op);
    const ScHealRecord *heal = find_current_heal(heals, hash);

    if (!heal) {
        refuse_revert(heals, site, op, error);
        return NULL;
    }
    if (!sc_sites_replace_operation(store, site->name, hash, heal->before, error) ||
        !sc_heals_mark_reverted(store, heal->id, error) ||
        !reset_facts(store, site->name, op->name, heal->profile_before, error))
        return NULL;

    ScJson *entry = sc_json_new_object();

    describe(entry, heal);
    return entry;
}
