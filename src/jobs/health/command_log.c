/* The runs of inspect, save, fetch and read: addresses, inputs, timing and outcome. */
#include "health/summaries.h"

#include "base/text.h"
#include "health/tally.h"
#include "policy/names.h"
#include "policy/redact.h"
#include "store/history.h"
#include "store/sessions.h"

#define MAX_FAILURES_LISTED 10
#define MAX_INPUT_CHARACTERS 200

static void log_inputs(ScJson *entry, const ScJson *inputs, const ScRedactor *redactor)
{
    ScJson *logged = sc_json_length(inputs) ? sc_json_set_object(entry, "inputs") : NULL;

    for (size_t i = 0; i < sc_json_length(inputs); i++) {
        const char *name = sc_json_key_at(inputs, i);
        g_autofree char *text = sc_json_to_text(sc_json_at(inputs, i));
        g_autofree char *redacted =
            sc_redact(redactor, sc_name_suggests_secret(name) ? SC_REDACTED : text);
        g_autofree char *excerpt = sc_text_shorten(redacted, -1, MAX_INPUT_CHARACTERS);

        sc_json_set_string(logged, name, excerpt);
    }
}

static void log_outcome(ScJson *entry, const ScJson *result)
{
    sc_json_set_boolean(entry, "ok", sc_json_get_boolean(result, "ok"));
    sc_json_set(entry, "code", sc_json_get(sc_json_get(result, "error"), "code"));
    sc_json_set(entry, "strategy", sc_json_get(sc_json_get(result, "meta"), "strategy"));
}

void sc_command_log_record(ScStore *store, const ScCommandRun *run, ScJson *result)
{
    g_autoptr(ScCredentials) secrets =
        run->url || sc_json_length(run->inputs) ? sc_sessions_everything(store, NULL) : NULL;
    g_autoptr(ScRedactor) redactor = sc_redactor_new(secrets);
    g_autoptr(ScJson) entry = sc_json_new_object();
    g_autofree char *id = g_uuid_string_random();
    g_autofree char *url = run->url ? sc_redact_url(redactor, run->url) : NULL;

    sc_json_set_string(entry, "runId", id);
    sc_set_time(entry, "at", sc_clock_now() - run->ms);
    sc_json_set_string(entry, "command", run->command);
    sc_json_set_string(entry, "task", run->task);
    sc_json_set_integer(entry, "ms", run->ms);
    log_outcome(entry, result);
    /* Without the key, nothing shows whether these hold a secret. */
    if (secrets) {
        sc_json_set_string(entry, "url", url);
        log_inputs(entry, run->inputs, redactor);
    }
    if (sc_history_end_command(store, entry, NULL))
        sc_json_set_string(result, "runId", id);
}

static void count(ScJson *counts, const char *key)
{
    if (key)
        sc_json_set_integer(counts, key, sc_json_get_integer(counts, key, 0) + 1);
}

static int by_duration(gconstpointer left, gconstpointer right)
{
    gint64 one = sc_json_get_integer(*(ScJson *const *)left, "ms", 0);
    gint64 other = sc_json_get_integer(*(ScJson *const *)right, "ms", 0);

    return (one > other) - (one < other);
}

/* Returns what a run was about: its task if it has one, else its address. */
static const char *subject_of(const ScJson *entry)
{
    return sc_json_get_string(entry, sc_json_get(entry, "task") ? "task" : "url");
}

/* `runs` are the entries of one command for one task or address. */
static void summarize_task(ScJson *row, GPtrArray *runs)
{
    const ScJson *last = runs->pdata[runs->len - 1];
    gint64 failed = 0;

    for (guint i = 0; i < runs->len; i++)
        failed += !sc_json_get_boolean(runs->pdata[i], "ok");
    g_ptr_array_sort(runs, by_duration);

    sc_json_set(row, "command", sc_json_get(last, "command"));
    sc_json_set_string(row, "task", subject_of(last));
    sc_json_set_integer(row, "runs", runs->len);
    sc_json_set_integer(row, "failed", failed);
    sc_json_set(row, "medianMs", sc_json_get(runs->pdata[runs->len / 2], "ms"));
    sc_json_set(row, "last", sc_json_get(last, "at"));
}

static void summarize_tasks(ScJson *tasks, const ScJson *entries)
{
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);

    for (size_t i = 0; i < sc_json_length(entries); i++) {
        ScJson *entry = sc_json_at(entries, i);
        g_autofree char *key =
            g_strconcat(sc_json_get_string(entry, "command"), " ", subject_of(entry), NULL);
        GPtrArray *runs = g_hash_table_lookup(by_key, key);

        if (!runs) {
            runs = g_ptr_array_new();
            g_ptr_array_add(groups, runs);
            g_hash_table_insert(by_key, g_steal_pointer(&key), runs);
        }
        g_ptr_array_add(runs, entry);
    }
    for (guint i = 0; i < groups->len; i++)
        summarize_task(sc_json_append_object(tasks), groups->pdata[i]);
}

ScJson *sc_command_log_summary(ScStore *store, gint64 days, GError **error)
{
    g_autoptr(ScJson) entries =
        sc_history_commands(store, sc_clock_now() - days * SC_DAY_MS, error);

    if (!entries)
        return NULL;

    ScJson *summary = sc_json_new_object();

    sc_json_set_integer(summary, "days", days);
    sc_json_set_integer(summary, "runs", (gint64)sc_json_length(entries));
    sc_json_set_integer(summary, "succeeded", 0);
    sc_json_set_integer(summary, "failed", 0);

    ScJson *commands = sc_json_set_object(summary, "commands");
    ScJson *errors = sc_json_set_object(summary, "errors");

    summarize_tasks(sc_json_set_array(summary, "tasks"), entries);

    ScJson *failures = sc_json_set_array(summary, "failures");

    for (size_t i = sc_json_length(entries); i-- > 0;) {
        const ScJson *entry = sc_json_at(entries, i);
        bool succeeded = sc_json_get_boolean(entry, "ok");

        count(summary, succeeded ? "succeeded" : "failed");
        count(commands, sc_json_get_string(entry, "command"));
        count(errors, sc_json_get_string(entry, "code"));
        if (!succeeded && sc_json_length(failures) < MAX_FAILURES_LISTED)
            sc_json_append(failures, entry);
    }
    return summary;
}
