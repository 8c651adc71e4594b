#include "action/run.h"

#include "action/arguments.h"
#include "action/task_flags.h"
#include "action/view.h"
#include "health/summaries.h"
#include "view/failure.h"

static ScJson *failure_new(const ScAction *action, const ScJson *arguments, const GError *error,
                           gint64 ms)
{
    ScFailure details = {
        .site = sc_json_get_string(arguments, "site"),
        .operation = sc_json_get_string(arguments, "op"),
    };
    ScJson *result = sc_failure_new(error, &details);

    if (action && action->coded_errors)
        sc_failure_add_code(result, error);
    sc_json_set_integer(result, "ms", ms);
    return result;
}

ScJson *sc_action_failure(const ScAction *action, const GError *error)
{
    return failure_new(action, NULL, error, 0);
}

/* Adds `ok: true` to an answer that has no `ok`. It goes first, where a reader looks for it. */
static ScJson *with_ok(const ScJson *answer)
{
    if (sc_json_get(answer, "ok"))
        return sc_json_ref(answer);

    ScJson *result = sc_json_new_object();

    sc_json_set_boolean(result, "ok", true);
    sc_json_merge(result, answer);
    return result;
}

/* Bad input to a command is answered by its help. That does not hold for a call, whose operation
 * describes its input, nor for an agent, which has no command line. */
static void advise_help(const ScAction *action, const ScRuntime *runtime, GError **error)
{
    bool has_help = action->name && !g_str_equal(action->name, "call") && !runtime->for_agent;

    if (has_help && sc_error_code(*error) == SC_ERROR_INPUT && !sc_error_advice(*error))
        sc_advise(error, "correct it; `sitecall %s --help` has the usage and examples",
                  action->name);
}

static void log_run(const ScAction *action, ScStore *store, const ScJson *arguments, gint64 ms,
                    ScJson *result)
{
    g_autoptr(ScJson) inputs = sc_task_read_inputs(arguments, NULL);
    const ScCommandRun run = {action->name, sc_json_get_string(arguments, "task"),
                              sc_json_get_string(arguments, "url"), inputs, ms};

    sc_command_log_record(store, &run, result);
}

ScJson *sc_action_run(const ScAction *action, ScRuntime *runtime, const ScJson *arguments)
{
    gint64 start = g_get_monotonic_time();
    g_autoptr(GError) error = NULL;
    g_autoptr(ScJson) checked =
        sc_arguments_check(action->arguments, arguments, SC_SPELL_AS_KEY, &error);
    g_autoptr(ScJson) answer = NULL;
    ScStore *history =
        checked && action->logged && !runtime->no_log ? sc_runtime_store(runtime, NULL) : NULL;

    if (history)
        sc_history_begin_command(history);
    sc_runtime_enter(runtime);
    if (checked && action->viewed)
        answer = sc_view_run(action, runtime, checked, &error);
    else if (checked)
        answer = action->handler(runtime, checked, &error);
    sc_runtime_leave(runtime);
    if (!answer)
        advise_help(action, runtime, &error);

    gint64 ms = (g_get_monotonic_time() - start) / G_TIME_SPAN_MILLISECOND;
    ScJson *result = answer ? with_ok(answer) : failure_new(action, checked, error, ms);

    if (history)
        log_run(action, history, checked, ms, result);
    sc_store_rest(runtime->store);
    return result;
}
