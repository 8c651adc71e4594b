#include "serve/tools.h"

#include "action/arguments.h"
#include "action/batch.h"
#include "action/commands/commands.h"
#include "action/extras.h"
#include "action/run.h"
#include "action/view.h"
#include "base/text.h"
#include "health/summaries.h"
#include "spec/site.h"
#include "store/sites.h"

#define DEFAULT_ACTIVITY_DAYS 1

/* The arguments of `call` that a remote caller may give. They are listed, and not left out, because
 * a new one may name a file of this machine or lift a guard. */
static const char *const read_names[] = {
    "site",  "op",   "args",   "all",      "maxPages", "limit",       "noHeal", "follow",
    "typed", "type", "locale", "maxAgeMs", "changes",  "changesOnly", "watch",  NULL,
};
static const char *const write_names[] = {"again", "idempotencyKey", NULL};

static const ScArgument common_arguments[] = {
    {"view", SC_ARGUMENT_PAIRS, .help = "the fields to keep, and a size at which to cut the data",
     .members = sc_view_arguments},
    {"maxTier", SC_ARGUMENT_INTEGER, .help = "1 never starts a browser, and 2 never loads a page",
     .minimum = 1, .maximum = SC_MAX_TIER},
    {0},
};

static ScArgument read_arguments[G_N_ELEMENTS(read_names) + 1] = {{.group = common_arguments}};
static ScArgument write_arguments[G_N_ELEMENTS(write_names) + 1] = {{.group = read_arguments}};

static void borrow(ScArgument *list, const char *const *names)
{
    g_autoptr(GPtrArray) declared = sc_arguments_flatten(sc_action_call.arguments);

    for (guint i = 0; i < declared->len; i++) {
        const ScArgument *argument = declared->pdata[i];

        if (sc_text_listed(argument->name, names) && argument->names != SC_NAMES_FILE)
            *++list = *argument;
    }
}

void sc_rest_tools_prepare(void)
{
    if (read_arguments[1].name)
        return;
    borrow(read_arguments, read_names);
    borrow(write_arguments, write_names);
}

/* Returns the arguments without `maxTier`, which lowers the runtime's own, and with the members of
 * `view` at the top. */
static ScJson *take_common(ScRuntime *runtime, const ScJson *arguments)
{
    ScJson *flat = sc_json_new_object();

    runtime->max_tier =
        MIN(runtime->max_tier, (int)sc_json_get_integer(arguments, "maxTier", SC_MAX_TIER));
    sc_json_merge(flat, arguments);
    sc_json_merge(flat, sc_json_get(arguments, "view"));
    sc_json_remove(flat, "view");
    sc_json_remove(flat, "maxTier");
    return flat;
}

static bool has_one_page(ScRuntime *runtime, const ScJson *arguments)
{
    ScStore *store = sc_runtime_store(runtime, NULL);
    g_autoptr(ScHeldSite) held =
        store ? sc_sites_hold(store, sc_json_get_string(arguments, "site"), NULL) : NULL;
    const ScOperation *operation =
        held ? sc_site_find_operation(held->site, sc_json_get_string(arguments, "op"), NULL) : NULL;

    return operation && !operation->paging;
}

static ScJson *call(ScRuntime *runtime, const ScJson *arguments, bool writes)
{
    int max_tier = runtime->max_tier;
    g_autoptr(ScJson) flat = take_common(runtime, arguments);

    sc_json_set_boolean(flat, "allowWrites", writes);
    /* A program can then ask for all rows without knowing how the operation gives them. */
    if (sc_json_get_boolean(flat, "all") && has_one_page(runtime, flat)) {
        sc_json_remove(flat, "all");
        sc_json_remove(flat, "maxPages");
    }

    ScJson *result = sc_action_run(&sc_action_call, runtime, flat);

    runtime->max_tier = max_tier;
    return result;
}

static ScJson *run_read(ScRuntime *runtime, const ScJson *arguments, GError **error G_GNUC_UNUSED)
{
    return call(runtime, arguments, false);
}

static ScJson *run_write(ScRuntime *runtime, const ScJson *arguments, GError **error G_GNUC_UNUSED)
{
    return call(runtime, arguments, true);
}

const ScTool sc_rest_read = {
    {"call", "Call an operation that reads a site", .arguments = read_arguments,
     .handler = run_read},
    SC_TOOL_READS,
};

const ScTool sc_rest_write = {
    {"write", "Call an operation that changes a site", .arguments = write_arguments,
     .handler = run_write},
    SC_TOOL_WRITES,
};

static ScJson *run_batch(ScRuntime *runtime, const ScJson *arguments, GError **error)
{
    int max_tier = runtime->max_tier;
    g_autoptr(ScJson) flat = take_common(runtime, arguments);
    ScJson *result =
        sc_batch_run(runtime, sc_json_get(flat, "calls"), SC_MAX_BATCH_ITEMS, flat, error);

    runtime->max_tier = max_tier;
    return result;
}

static const ScArgument batch_arguments[] = {
    {"calls", SC_ARGUMENT_RECORDS, .required = true, .members = sc_batch_item_arguments},
    {"concurrency", SC_ARGUMENT_INTEGER, .help = "how many sites to read at once", .minimum = 1,
     .maximum = SC_MAX_BATCH_CONCURRENCY},
    {.group = sc_extras_arguments},
    {.group = common_arguments},
    {0},
};

const ScTool sc_rest_batch = {
    {"batch", "Call many reads; the results are in the same order", .arguments = batch_arguments,
     .handler = run_batch},
    SC_TOOL_READS,
};

static ScJson *run_activity(ScRuntime *runtime, const ScJson *arguments, GError **error)
{
    g_autoptr(ScSite) site =
        sc_runtime_load_site(runtime, sc_json_get_string(arguments, "site"), error);
    gint64 days = sc_json_get_integer(arguments, "days", DEFAULT_ACTIVITY_DAYS);

    return site ? sc_activity(sc_runtime_store(runtime, NULL), site, days, sc_clock_now(), error)
                : NULL;
}

static const ScArgument activity_arguments[] = {
    {"site", SC_ARGUMENT_TEXT, .required = true},
    {"days", SC_ARGUMENT_INTEGER, .help = "how far back to look; 1 by default", .minimum = 1,
     .maximum = SC_CALL_HISTORY_MS / SC_DAY_MS},
    {0},
};

const ScTool sc_rest_activity = {
    {"activity", "Count each operation's calls, failures and repairs over time",
     .arguments = activity_arguments, .handler = run_activity},
    SC_TOOL_LOCAL,
};
