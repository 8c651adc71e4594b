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
    {"minRows", SC_ARGUMENT_INTEGER, "N", "it must give at least N rows", .minimum = 1,
     .maximum = G_MAXINT},
    {"maxRows", SC_ARGUMENT_INTEGER, "N", "it must give at most N rows", .minimum = 1,
     .maximum = G_MAXINT},
    {"some", SC_ARGUMENT_LIST, "FILTER",
     "one row must pass all of these: field=text, field~text or field!=text"},
    {"every", SC_ARGUMENT_LIST, "FILTER", "every row must pass it"},
    {"purpose", SC_ARGUMENT_TEXT, "TEXT", "a note on what this case tests"},
    {"remove", SC_ARGUMENT_FLAG, NULL, "remove the case that has these arguments"},
    {0},
};

static ScJson *run_check(ScRuntime *runtime, const ScJson *arguments, GError **error)
{
    ScCheckChange change = {
        .site = sc_json_get_string(arguments, "site"),
        .operation = sc_json_get_string(arguments, "op"),
        .arguments = sc_json_get(arguments, "args"),
        .expect = sc_json_get_string(arguments, "expect"),
        .purpose = sc_json_get_string(arguments, "purpose"),
        .min_rows = sc_json_get_integer(arguments, "minRows", 0),
        .max_rows = sc_json_get_integer(arguments, "maxRows", 0),
        .some = sc_json_get(arguments, "some"),
        .every = sc_json_get(arguments, "every"),
    };

    if (!change.expect && (change.min_rows || change.max_rows || sc_json_length(change.some) ||
                           sc_json_length(change.every)))
        change.expect = "result";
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
                 "sitecall check gitea issues q=crash --min-rows 2 --every 'title~crash'",
                 "sitecall check gitea issues q=zzqqxx --remove"),
    .handler = run_check,
    .rows_key = "checks",
};
