/* A site's calls, as counts over time. */
#include "health/summaries.h"

#include "health/tally.h"

#define STEPS 24

typedef struct {
    gint64 calls[STEPS], failures[STEPS], repairs[STEPS];
} Counts;

typedef struct {
    gint64 from, step_ms;
    GHashTable *counts; /* by the operation's name */
} Activity;

static void add_call(const ScCallRecord *record, void *data)
{
    const Activity *activity = data;
    Counts *counts = g_hash_table_lookup(activity->counts, record->operation);
    gint64 step = MIN((record->at - activity->from) / activity->step_ms, STEPS - 1);

    if (!counts)
        return;
    counts->calls[step]++;
    counts->failures[step] += record->class != SC_CLASS_OK;
    counts->repairs[step] += record->healed;
}

static void set_series(ScJson *entry, const char *key, const gint64 *counts)
{
    ScJson *series = sc_json_set_array(entry, key);

    for (int step = 0; step < STEPS; step++)
        sc_json_append_integer(series, counts[step]);
}

ScJson *sc_activity(ScStore *store, const ScSite *site, gint64 days, gint64 now, GError **error)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree Counts *counts = g_new0(Counts, site->operations->len);
    gint64 step_ms = days * SC_DAY_MS / STEPS;
    Activity activity = {(now / step_ms + 1 - STEPS) * step_ms, step_ms, by_name};

    for (guint i = 0; i < site->operations->len; i++)
        g_hash_table_insert(by_name, ((ScOperation *)site->operations->pdata[i])->name, &counts[i]);
    if (!sc_history_each(store, site->name, activity.from, add_call, &activity, error))
        return NULL;

    ScJson *result = sc_json_new_object();

    sc_json_set_string(result, "site", site->name);
    sc_set_time(result, "from", activity.from);
    sc_json_set_integer(result, "stepMs", step_ms);

    ScJson *operations = sc_json_set_object(result, "operations");

    for (guint i = 0; i < site->operations->len; i++) {
        const ScOperation *operation = site->operations->pdata[i];
        ScJson *entry = sc_json_set_object(operations, operation->name);

        set_series(entry, "calls", counts[i].calls);
        set_series(entry, "failures", counts[i].failures);
        set_series(entry, "repairs", counts[i].repairs);
    }
    return result;
}
