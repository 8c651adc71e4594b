#include "health/verify.h"

#include <string.h>

#include "action/commands/commands.h"
#include "base/text.h"
#include "store/sites.h"
#include "view/rows.h"

static const ScArgument verify_arguments[] = {
    {"sites", SC_ARGUMENT_LIST, "SITE",
     "the sites to test, or an operation as SITE/OP; by default those that you learned, imported "
     "or pulled",
     .positional = true, .names = SC_NAMES_SITE},
    {"user", SC_ARGUMENT_FLAG, NULL, "the same as naming no site"},
    {"strict", SC_ARGUMENT_FLAG, NULL,
     "also exit with 1 for an inconclusive run or a write that is not ready"},
    {"noHeal", SC_ARGUMENT_FLAG, NULL, "report drift, and repair nothing"},
    {"browser", SC_ARGUMENT_FLAG, NULL, "also compare each read's rows with its page in a browser"},
    {"record", SC_ARGUMENT_TEXT, "DIR", "save each case's exchanges there, without secrets",
     .names = SC_NAMES_FILE},
    {"replay", SC_ARGUMENT_TEXT, "DIR", "run the cases against those, and send nothing",
     .names = SC_NAMES_FILE},
    {"junit", SC_ARGUMENT_TEXT, "FILE", "also write the report as JUnit XML",
     .names = SC_NAMES_FILE},
    {0},
};

/* Two names are SITE OP if the second is no site, and the first has such an operation. */
static char **read_names(ScRuntime *runtime, const ScJson *named)
{
    g_auto(GStrv) names = sc_json_to_strv(named);
    bool is_pair = g_strv_length(names) == 2;
    g_autoptr(ScSite) first = is_pair ? sc_runtime_load_site(runtime, names[0], NULL) : NULL;
    g_autoptr(ScSite) second = first ? sc_runtime_load_site(runtime, names[1], NULL) : NULL;

    if (!first || second || !sc_site_find_operation(first, names[1], NULL))
        return g_steal_pointer(&names);

    char **one = g_new0(char *, 2);

    one[0] = g_strjoinv("/", names);
    return one;
}

static char **sites_to_verify(ScRuntime *runtime, const ScJson *arguments, GError **error)
{
    const ScJson *named = sc_json_get(arguments, "sites");

    if (sc_json_length(named) && sc_json_get_boolean(arguments, "user")) {
        sc_fail(error, SC_ERROR_INPUT, "verify takes either site names or --user");
        return NULL;
    }
    if (sc_json_length(named))
        return read_names(runtime, named);

    ScStore *store = sc_runtime_store(runtime, error);

    return store ? sc_sites_names(store, error) : NULL;
}

static bool check_options(const ScVerifyOptions *options, GError **error)
{
    if (options->replay && (options->record || options->browser))
        return sc_fail(error, SC_ERROR_INPUT,
                       "--replay sends nothing, so it goes with neither --record nor --browser");
    if (sc_text_equal(options->record, ""))
        return sc_fail(error, SC_ERROR_INPUT, "--record needs a folder");
    return !options->replay || g_file_test(options->replay, G_FILE_TEST_IS_DIR) ||
           sc_fail(error, SC_ERROR_INPUT, "--replay: there is no folder %s", options->replay);
}

static ScJson *run_verify(ScRuntime *runtime, const ScJson *arguments, GError **error)
{
    const ScVerifyOptions options = {
        .strict = sc_json_get_boolean(arguments, "strict"),
        .no_heal = sc_json_get_boolean(arguments, "noHeal"),
        .browser = sc_json_get_boolean(arguments, "browser"),
        .record = sc_json_get_string(arguments, "record"),
        .replay = sc_json_get_string(arguments, "replay"),
    };
    const char *junit = sc_json_get_string(arguments, "junit");
    g_auto(GStrv) names =
        check_options(&options, error) ? sites_to_verify(runtime, arguments, error) : NULL;
    g_autoptr(ScJson) report =
        names ? sc_verify(runtime, (const char *const *)names, &options, error) : NULL;
    g_autofree char *xml = report && junit ? sc_report_to_junit(report) : NULL;

    return !xml || sc_file_replace(junit, xml, strlen(xml), error) ? g_steal_pointer(&report)
                                                                   : NULL;
}

static void add_line(ScJson *lines, const ScJson *row, const ScJson *entry)
{
    const ScJson *reason = sc_json_get(entry, sc_json_get(entry, "skipped") ? "skipped" : "reason");
    const ScJson *purpose = sc_json_get(entry, "purpose");
    ScJson *line = sc_json_append_object(lines);

    sc_json_set(line, "site", sc_json_get(row, "site"));
    sc_json_set(line, "op", sc_json_get(row, "op"));
    sc_json_set(line, "outcome", sc_json_get(entry, "outcome"));
    sc_json_set(line, "case", purpose ? purpose : sc_json_get(entry, "case"));
    sc_json_set(line, "rows", sc_json_get(entry, "rows"));
    sc_json_set(line, "reason", reason);
}

static void append_names(GString *text, const char *label, const ScJson *names)
{
    g_autofree char *joined = sc_json_join(names, ", ");

    if (*joined)
        g_string_append_printf(text, "%s: %s\n", label, joined);
}

static char *describe_verify(const ScJson *result)
{
    const ScJson *results = sc_json_get(result, "results");
    g_autoptr(ScJson) lines = sc_json_new_array();

    for (size_t i = 0; i < sc_json_length(results); i++) {
        const ScJson *row = sc_json_at(results, i), *cases = sc_json_get(row, "cases");

        for (size_t j = 0; j < MAX(sc_json_length(cases), 1); j++)
            add_line(lines, row, cases ? sc_json_at(cases, j) : row);
    }

    g_autofree char *table = sc_rows_to_text(lines, SC_OUTPUT_TABLE, 0);
    GString *text = g_string_new(sc_json_length(lines) ? table : "There is nothing to verify.\n");

    append_names(text, "newly failing", sc_json_get(result, "newlyFailing"));
    append_names(text, "recovered", sc_json_get(result, "recovered"));
    return g_string_free(text, false);
}

const ScAction sc_action_verify = {
    .name = "verify",
    .summary = "Test that operations still answer",
    .description = "Calls each read with its example, asks for the next page, and runs the cases "
                   "recorded with `sitecall check`. An operation whose site has changed is "
                   "repaired. A write is never sent: it is only checked for being ready.\n\n"
                   "Exits with 0 if all passed, 1 if a case failed, and 2 if none failed but some "
                   "could not be tested, or none was.",
    .arguments = verify_arguments,
    .examples = SC_TEXTS("sitecall verify gitea", "sitecall verify --strict --junit report.xml",
                         "sitecall verify gitea --replay recordings"),
    .handler = run_verify,
    .rows_key = "results",
    .describe = describe_verify,
};
