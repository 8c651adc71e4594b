#include "health/check.h"

#include "action/commands/commands.h"

static const ScArgument check_arguments[] = {
    SC_REQUIRED_SITE(SC_SITE_HELP),
    SC_REQUIRED_OP("a read of that site"),
    {"args", SC_ARGUMENT_PAIRS, "NAME=VALUE", "the arguments to call it with", .positional = true,
     .names = SC_NAMES_PARAM},
    {"expect", SC_ARGUMENT_TEXT, "OUTCOME",
     "whether the site should give rows, find nothing, or reject the arguments",
     .choices = SC_TEXTS("result", "empty", "input")},
    {"purpose", SC_ARGUMENT_TEXT, "TEXT", "a note on what this case tests"},
    {"remove", SC_ARGUMENT_FLAG, NULL, "remove the case that has these arguments"},
    {0},
};

static ScJson *run_check(ScRuntime *runtime, const ScJson *arguments, GError **error)
{
    const ScCheckChange change = {
        .site = sc_json_get_string(arguments, "site"),
        .operation = sc_json_get_string(arguments, "op"),
        .arguments = sc_json_get(arguments, "args"),
        .expect = sc_json_get_string(arguments, "expect"),
        .purpose = sc_json_get_string(arguments, "purpose"),
    };

    if (sc_json_get_boolean(arguments, "remove") == (change.expect != NULL)) {
        sc_fail(error, SC_ERROR_INPUT, "check takes either --expect or --remove");
        sc_advise(error, "say what the site gives: --expect result, empty or input");
        return NULL;
    }

    ScStore *store = sc_runtime_store(runtime, error);

    return store ? sc_check_record(store, &change, error) : NULL;
}

const ScAction sc_action_check = {
    .name = "check",
    .summary = "Record a test case for verify to run",
    .description =
        "Saves a set of arguments with the outcome that you expect for them. Nothing is sent. The "
        "cases are part of the site's spec and are shared with it, so use no private values.",
    .arguments = check_arguments,
    .examples =
        SC_TEXTS("sitecall check gitea issues q=zzqqxx --expect empty --purpose 'nothing matches'",
                 "sitecall check gitea issues q=zzqqxx --remove"),
    .handler = run_check,
    .rows_key = "checks",
};
