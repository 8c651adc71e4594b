#include "action/extras.h"

#include "bulk/each.h"
#include "bulk/watch.h"
#include "call/call.h"

const ScArgument sc_gather_arguments[] = {
    {"follow", SC_ARGUMENT_LIST, "OP",
     "for each row, call this linked read, and put its answer in the row",
     .names = SC_NAMES_OPERATION},
    {"type", SC_ARGUMENT_PAIRS, "FIELD=KIND",
     "read a field as text, number, money, percent, boolean, date or markdown"},
    {"locale", SC_ARGUMENT_TEXT, "TAG",
     "how the site writes numbers and dates, such as de or en-GB; by default, as its page says"},
    {0},
};

const ScArgument sc_extras_arguments[] = {
    {"typed", SC_ARGUMENT_FLAG, NULL,
     "give numbers, money, percentages, booleans and ISO dates in place of text"},
    {.group = sc_gather_arguments},
    {"maxAgeMs", SC_ARGUMENT_INTEGER, "MS", "accept a kept answer that is at most this old",
     .minimum = 0, .maximum = SC_NO_MAXIMUM},
    {"changes", SC_ARGUMENT_FLAG, NULL, "say what has changed since the last such call"},
    {"changesOnly", SC_ARGUMENT_FLAG, NULL, "give only those changes, and no rows"},
    {"watch", SC_ARGUMENT_TEXT, "NAME", "compare with the last call that gave this name"},
    {0},
};

void sc_extras_copy(ScJson *target, const ScJson *source)
{
    sc_json_merge_keys(target, source,
                       SC_TEXTS("follow", "type", "locale", "typed", "maxAgeMs", "changes",
                                "changesOnly", "watch"));
}

static bool compares(const ScJson *arguments)
{
    return sc_json_get_boolean(arguments, "changes") ||
           sc_json_get_boolean(arguments, "changesOnly") || sc_json_get(arguments, "watch");
}

static bool watches(const ScJson *arguments)
{
    return compares(arguments) || sc_json_get(arguments, "maxAgeMs");
}

static bool is_typed(const ScJson *arguments)
{
    return sc_json_get_boolean(arguments, "typed") || sc_json_get(arguments, "locale");
}

bool sc_extras_is_job(const ScJson *arguments)
{
    return sc_json_get(arguments, "each") || sc_json_length(sc_json_get(arguments, "follow")) ||
           is_typed(arguments) || sc_json_length(sc_json_get(arguments, "type")) ||
           sc_json_get_boolean(arguments, "changesOnly");
}

ScGatherPlan sc_extras_plan(const ScJson *arguments, const ScCallOptions *options)
{
    ScGatherPlan plan = {*options, sc_json_get(arguments, "follow"), is_typed(arguments),
                         sc_json_get(arguments, "type"), sc_json_get_string(arguments, "locale")};

    plan.call.patient |= sc_json_get(arguments, "each") || sc_json_length(plan.follow);
    return plan;
}

/* Returns all that decides what the rows are, except the operation and what it is called with. */
static char *identity_of(const ScJson *arguments, const ScJson *fixed)
{
    g_autoptr(ScJson) identity = sc_json_new_object();

    sc_json_merge_keys(identity, arguments,
                       SC_TEXTS("follow", "type", "locale", "maxPages", "limit", "out"));
    sc_json_set_boolean(identity, "typed", is_typed(arguments));
    sc_json_set_boolean(identity, "all", sc_json_get_boolean(arguments, "all"));
    sc_json_set(identity, "fixed", fixed);
    return sc_json_to_canonical(identity);
}

static bool check_combination(const ScJson *arguments, const ScGatherPlan *plan, GError **error)
{
    const char *out = plan->call.out;
    bool is_many = sc_json_get(arguments, "each") || sc_json_length(plan->follow);

    if (watches(arguments) && (out || sc_json_get(arguments, "each")))
        return sc_fail(error, SC_ERROR_INPUT,
                       "--changes and --max-age-ms go with neither --each nor --out");
    if (!out || !is_many || g_str_has_suffix(out, "/") || g_file_test(out, G_FILE_TEST_IS_DIR))
        return true;
    sc_fail(error, SC_ERROR_INPUT, "many files cannot all be saved as %s", out);
    return sc_advise(error, "give --out a folder, with a slash at its end");
}

ScJson *sc_extras_call(ScRuntime *runtime, const ScJson *arguments, const ScJson *given,
                       const ScCallOptions *options, GError **error)
{
    const char *site = sc_json_get_string(arguments, "site");
    const char *op = sc_json_get_string(arguments, "op");
    const char *each = sc_json_get_string(arguments, "each");

    if (!sc_extras_is_job(arguments) && !watches(arguments))
        return sc_call(runtime, site, op, given, options);

    const ScGatherPlan plan = sc_extras_plan(arguments, options);
    g_autoptr(ScGather) gather = check_combination(arguments, &plan, error)
                                     ? sc_gather_new(runtime, site, op, &plan, error)
                                     : NULL;
    g_autofree char *identity = identity_of(arguments, each ? given : NULL);
    const ScWatchPlan watch = {sc_json_get_integer(arguments, "maxAgeMs", 0), compares(arguments),
                               sc_json_get_boolean(arguments, "changesOnly"),
                               sc_json_get_string(arguments, "watch"), identity};

    if (!gather)
        return NULL;
    if (each)
        return sc_each_run(runtime, gather,
                           &(ScEachPlan){each, given, identity,
                                         sc_json_get_boolean(arguments, "restart"),
                                         options->all && !options->limit && !options->max_pages},
                           error);
    return watches(arguments) ? sc_watch_call(runtime, gather, given, &watch, error)
                              : sc_gather_call(gather, given, true, NULL);
}
