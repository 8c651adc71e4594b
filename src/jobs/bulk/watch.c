#include "bulk/watch.h"

#include "base/text.h"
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
    const char *caller;
    const char *viewpoint;
    char *question; /* what was asked, and from whose viewpoint */
} Watch;

static ScKeptName kept_name(const Watch *watch, const char *name)
{
    return (ScKeptName){sc_gather_site(watch->gather)->name,
                        sc_gather_operation(watch->gather)->name, name};
}

/* A call may renew its login from a browser that is now another account's, or overlap a `login`. */
static bool account_stayed(const Watch *watch)
{
    g_autofree char *viewpoint = sc_gather_viewpoint(watch->gather, NULL);

    return sc_text_equal(viewpoint, watch->viewpoint);
}

/* Returns {at, isWhole, result}. Failing to keep it costs a later call a request, and no more. */
static ScJson *find_answer(const Watch *watch, const ScJson *arguments)
{
    g_autofree char *hash =
        sc_operation_hash(sc_gather_site(watch->gather)->name, sc_gather_operation(watch->gather));
    g_autofree char *name = g_strconcat("result ", hash, watch->question, NULL);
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
    if (sc_json_get_boolean(result, "ok") && account_stayed(watch))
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
        g_strdup_printf("baseline %s\n%s\n%s", watch->question, watch->caller ? watch->caller : "",
                        watcher ? watcher : "");
    const ScKeptName place = kept_name(watch, name);
    bool is_comparable = account_stayed(watch);
    g_autoptr(ScJson) baseline = is_comparable ? sc_kept_get_json(watch->store, &place) : NULL;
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
    return !is_comparable || sc_kept_put_json(watch->store, &place, next, error);
}

ScJson *sc_watch_call(ScRuntime *runtime, ScGather *gather, const ScJson *arguments,
                      const ScWatchPlan *plan, GError **error)
{
    g_autoptr(ScJson) bound = sc_params_bind(sc_gather_operation(gather)->params, arguments, error);
    g_autofree char *viewpoint = bound ? sc_gather_viewpoint(gather, error) : NULL;

    if (!viewpoint)
        return NULL;

    g_autofree char *spelled = sc_json_to_canonical(bound);
    g_autofree char *question = g_strconcat(viewpoint, plan->identity, spelled, NULL);
    const Watch watch = {
        sc_runtime_store(runtime, NULL), gather, plan, runtime->caller, viewpoint, question};
    g_autoptr(ScJson) answer = find_answer(&watch, arguments);
    ScJson *result = sc_json_get(answer, "result");

    if (plan->compares && sc_json_get_boolean(result, "ok") &&
        !compare(&watch, answer, result, error))
        return NULL;
    return sc_json_ref(result);
}
