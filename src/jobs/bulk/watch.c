#include "bulk/watch.h"

#include "dataset/identity.h"
#include "spec/params.h"
#include "spec/site.h"
#include "store/kept.h"

/* What holds of one call only, and not of a later one that gets its answer. */
static const char *const fleeting[] = {"ms", "healed", "heal", "warnings", NULL};

typedef struct {
    ScStore *store;
    ScGather *gather;
    const ScWatchPlan *plan;
    char *question; /* what was asked, and under whose rules */
} Watch;

static ScKeptName kept_name(const Watch *watch, const char *name)
{
    return (ScKeptName){sc_gather_site(watch->gather)->name,
                        sc_gather_operation(watch->gather)->name, name};
}

/* A kept answer serves only the operation and the login that it came from. */
static char *name_answer(const Watch *watch, GError **error)
{
    const ScSite *site = sc_gather_site(watch->gather);
    g_autoptr(ScStoredSession) session =
        sc_sessions_load(watch->store, site->name, site->base_url, error);
    g_autofree char *hash = sc_operation_hash(site->name, sc_gather_operation(watch->gather));

    return session ? g_strdup_printf("result %" G_GINT64_FORMAT " %s %s", session->generation, hash,
                                     watch->question)
                   : NULL;
}

/* Returns {at, isWhole, result}. Failing to keep it costs a later call a request, and no more. */
static ScJson *find_answer(const Watch *watch, const char *name, const ScJson *arguments)
{
    const ScKeptName place = kept_name(watch, name);
    g_autoptr(ScJson) kept =
        watch->plan->max_age_ms ? sc_kept_get_json(watch->store, &place) : NULL;
    gint64 asked_at = sc_clock_now();
    gint64 age_ms = asked_at - sc_json_get_integer(kept, "at", 0);

    if (kept && age_ms >= 0 && age_ms <= watch->plan->max_age_ms) {
        ScJson *answer = sc_json_copy(kept);
        ScJson *result = sc_json_get(answer, "result");

        for (const char *const *key = fleeting; *key; key++)
            sc_json_remove(result, *key);
        sc_json_set_boolean(result, "cached", true);
        sc_json_set_integer(result, "ageMs", age_ms);
        sc_json_set_integer(result, "ms", sc_clock_now() - asked_at);
        return answer;
    }

    ScGatherOutcome outcome;
    g_autoptr(ScJson) result = sc_gather_call(watch->gather, arguments, false, &outcome);
    ScJson *answer = sc_json_new_object();

    sc_json_set_integer(answer, "at", asked_at);
    sc_json_set_boolean(answer, "isWhole", outcome.is_whole);
    sc_json_set(answer, "result", result);
    if (sc_json_get_boolean(result, "ok"))
        sc_kept_put_json(watch->store, &place, answer, NULL);
    if (!kept)
        sc_kept_prune(watch->store, place.site);
    return answer;
}

/* The key that was guessed first stays, or every row would seem new when another fitted better. */
static ScJson *choose_key(const Watch *watch, const ScJson *baseline, const ScJson *data)
{
    const ScJson *earlier = sc_json_get(baseline, "key");
    bool is_record = !sc_json_is(data, SC_JSON_ARRAY) ||
                     (sc_json_length(data) == 1 && sc_gather_gives_one_record(watch->gather));
    ScJson *key = is_record ? NULL : sc_gather_key(watch->gather);

    if (key || is_record)
        return key;
    return sc_json_length(earlier) ? sc_json_ref(earlier) : sc_key_guess(data);
}

static bool compare(const Watch *watch, const ScJson *answer, ScJson *result, GError **error)
{
    const char *watcher = watch->plan->baseline;
    g_autofree char *name =
        g_strdup_printf("baseline %s\n%s", watch->question, watcher ? watcher : "");
    const ScKeptName place = kept_name(watch, name);
    g_autoptr(ScJson) baseline = sc_kept_get_json(watch->store, &place);
    const ScJson *data = sc_json_get(result, "data");
    g_autoptr(ScJson) key = choose_key(watch, baseline, data);
    g_autoptr(ScJson) rows = baseline ? sc_changes_between(key, sc_json_get(baseline, "data"), data,
                                                           sc_json_get_boolean(answer, "isWhole"))
                                      : sc_json_new_array();
    g_autofree char *since = sc_clock_to_iso(sc_json_get_integer(baseline, "at", 0));
    g_autoptr(ScJson) next = sc_json_new_object();
    ScJson *changes = sc_json_set_object(result, "changes");

    sc_json_set_boolean(changes, "first", !baseline);
    sc_json_set_string(changes, "since", baseline ? since : NULL);
    sc_json_set_integer(changes, "count", (gint64)sc_json_length(rows));
    sc_json_set(changes, "rows", rows);
    sc_json_set(next, "at", sc_json_get(answer, "at"));
    sc_json_set(next, "key", key);
    sc_json_set(next, "data", data);
    if (watch->plan->leaves_data_out)
        sc_json_remove(result, "data");
    return sc_kept_put_json(watch->store, &place, next, error);
}

ScJson *sc_watch_call(ScRuntime *runtime, ScGather *gather, const ScJson *arguments,
                      const ScWatchPlan *plan, GError **error)
{
    g_autoptr(ScJson) bound = sc_params_bind(sc_gather_operation(gather)->params, arguments, error);
    g_autofree char *spelled = sc_json_to_canonical(bound);
    g_autofree char *sessions =
        runtime->allow_sessions ? g_strjoinv(",", runtime->allow_sessions) : g_strdup("");
    g_autofree char *question =
        g_strdup_printf("%d%d %s %s %s", runtime->for_agent, runtime->allow_private, sessions,
                        plan->identity, spelled);
    const Watch watch = {bound ? sc_runtime_store(runtime, error) : NULL, gather, plan, question};
    g_autofree char *name = watch.store ? name_answer(&watch, error) : NULL;
    g_autoptr(ScJson) answer = name ? find_answer(&watch, name, arguments) : NULL;
    ScJson *result = sc_json_get(answer, "result");

    if (plan->compares && sc_json_get_boolean(result, "ok") &&
        !compare(&watch, answer, result, error))
        return NULL;
    return sc_json_ref(result);
}
