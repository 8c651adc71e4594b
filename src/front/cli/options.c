#include "cli/options.h"

#include "base/clock.h"
#include "base/platform.h"
#include "base/text.h"
#include "cli/console.h"

#define MAX_TIMEOUT_MS SC_HOUR_MS
/* A bare number above this was more likely meant as milliseconds. */
#define MAX_BARE_TIMEOUT_SECONDS 300

const ScArgument sc_global_options[] = {
    {"output", SC_ARGUMENT_TEXT, "FORM",
     "how to print the result; by default, a table on a terminal and json into a pipe",
     .choices = SC_TEXTS("json", "jsonl", "csv", "tsv", "table"), .letter = 'o'},
    {"json", SC_ARGUMENT_FLAG, NULL,
     "the same as -o json, except in `call`, where it gives the arguments"},
    {"dataDir", SC_ARGUMENT_TEXT, "DIR",
     "the home folder, which holds your sites and sign-ins; it overrides SITECALL_HOME",
     .names = SC_NAMES_FILE},
    {"maxTier", SC_ARGUMENT_INTEGER, "N",
     "how far a call may go: 1 is plain HTTP and never starts a browser, 2 also sends from a "
     "browser, 3 also loads the whole page",
     .minimum = 1, .maximum = SC_MAX_TIER},
    {"timeout", SC_ARGUMENT_TEXT, "TIME",
     "how long to wait for one request or page, in seconds or as 500ms, 10s or 2m; 30s by default"},
    {"verbose", SC_ARGUMENT_FLAG, NULL, "show each request on standard error, without secrets",
     .letter = 'v'},
    {"noLog", SC_ARGUMENT_FLAG, NULL, "keep this run out of the local log and the call history"},
    {"help", SC_ARGUMENT_FLAG, NULL, "show help, with examples", .letter = 'h'},
    {"version", SC_ARGUMENT_FLAG, NULL, "show the version"},
    {0},
};

static bool parse_timeout(const char *text, gint64 *milliseconds, GError **error)
{
    static const struct {
        const char *suffix;
        gint64 milliseconds;
    } units[] = {{"", SC_SECOND_MS}, {"s", SC_SECOND_MS}, {"ms", 1}, {"m", SC_MINUTE_MS}};
    char *suffix = NULL;
    double number = g_ascii_strtod(text, &suffix);

    if (!*suffix && number > MAX_BARE_TIMEOUT_SECONDS) {
        sc_fail(error, SC_ERROR_INPUT, "--timeout %s needs a unit", text);
        return sc_advise(error, "write %sms for milliseconds, or %ss for seconds", text, text);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        double total = number * (double)units[i].milliseconds;

        if (sc_text_equal(suffix, units[i].suffix) && total >= 1 && total <= MAX_TIMEOUT_MS) {
            *milliseconds = (gint64)total;
            return true;
        }
    }
    sc_fail(error, SC_ERROR_INPUT, "--timeout must be a time from 1ms to 60m, not \"%s\"", text);
    return sc_advise(error, "give seconds, or a time such as 500ms, 10s or 2m");
}

ScRuntime *sc_options_runtime(const ScJson *options, GError **error)
{
    const char *home = sc_json_get_string(options, "dataDir");
    const char *timeout = sc_json_get_string(options, "timeout");

    if (home && !*home) {
        sc_fail(error, SC_ERROR_INPUT, "--data-dir is empty");
        return NULL;
    }

    g_autoptr(ScRuntime) runtime = sc_runtime_new(home);

    if (timeout && !parse_timeout(timeout, &runtime->timeout_ms, error))
        return NULL;
    runtime->max_tier = (int)sc_json_get_integer(options, "maxTier", runtime->max_tier);
    runtime->program = sc_platform_program_path();
    runtime->no_log = sc_json_get_boolean(options, "noLog");
    return g_steal_pointer(&runtime);
}

ScOutput sc_options_output(const ScJson *options, const ScAction *action, const ScJson *arguments,
                           GError **error)
{
    const char *flag = sc_json_get_string(options, "output");
    const char *variable = g_getenv("SITECALL_OUTPUT");
    ScOutput output = SC_OUTPUT_DEFAULT;

    if (flag)
        sc_output_parse(flag, &output, error);
    else if (action && action->choose_output)
        output = action->choose_output(arguments);
    if (!flag && !output && variable && *variable && !sc_output_parse(variable, &output, error))
        g_prefix_error(error, "SITECALL_OUTPUT: ");
    if (!output && action)
        output = action->default_output;
    if (!output)
        output = sc_console_is_terminal() ? SC_OUTPUT_TABLE : SC_OUTPUT_JSON;
    return output;
}
