/* The tools that call operations and collect their answers. */
#include "action/batch.h"
#include "action/commands/commands.h"
#include "action/view.h"
#include "mcp/tools.h"
#include "view/cut.h"

#define MAX_BATCH_ITEMS 20

const ScArgument sc_tool_cap_argument[] = {
    {"maxChars", SC_ARGUMENT_INTEGER, .minimum = SC_MIN_VIEW_CHARACTERS,
     .maximum = SC_MAX_VIEW_CHARACTERS},
    {0},
};

static const ScArgument view_members[] = {
    {"fields", SC_ARGUMENT_LIST, .help = "keep only these, as id or name=a.b"},
    {.group = sc_tool_cap_argument},
    {0},
};

static const ScArgument call_arguments[] = {
    {"site", SC_ARGUMENT_TEXT, .required = true},
    {"op", SC_ARGUMENT_TEXT, .required = true},
    {"args", SC_ARGUMENT_PAIRS, .help = "as in the operation's inputSchema"},
    {"view", SC_ARGUMENT_PAIRS, .members = view_members},
    {0},
};

/* The arguments with those of `view` among them, and a cap. */
static ScJson *flatten_view(const ScJson *arguments)
{
    ScJson *flat = sc_json_new_object();

    sc_json_merge(flat, arguments);
    sc_json_remove(flat, "view");
    sc_json_merge(flat, sc_json_get(arguments, "view"));
    sc_view_cap_by_default(flat);
    return flat;
}

static ScJson *run_read(ScRuntime *runtime, const ScJson *arguments, GError **error G_GNUC_UNUSED)
{
    g_autoptr(ScJson) flat = flatten_view(arguments);

    return sc_action_run(&sc_action_call, runtime, flat);
}

const ScTool sc_tool_call_operation = {
    {"call_operation",
     "Call a read operation. A list may come as {columns, rows}. If `truncated`, pass `more` to "
     "get_result; if `hasMore`, pass `nextPage` as the operation's paging arg.",
     .arguments = call_arguments, .handler = run_read},
    SC_TOOL_READS,
};

static ScJson *run_write(ScRuntime *runtime, const ScJson *arguments, GError **error G_GNUC_UNUSED)
{
    g_autoptr(ScJson) flat = flatten_view(arguments);

    sc_json_set_boolean(flat, "allowWrites", true);
    return sc_action_run(&sc_action_call, runtime, flat);
}

static const ScArgument write_arguments[] = {
    {.group = call_arguments},
    {"again", SC_ARGUMENT_FLAG, .help = "send a duplicate on purpose"},
    {"idempotencyKey", SC_ARGUMENT_TEXT,
     .help = "a repeat with this key returns the first outcome"},
    {0},
};

const ScTool sc_tool_call_write_operation = {
    {"call_write_operation",
     "Send a write, once; only when the user asked for it. `write` says what happened. After "
     "may_have_applied, check the site and do not resend.",
     .arguments = write_arguments, .handler = run_write},
    SC_TOOL_WRITES,
};

static ScJson *run_batch(ScRuntime *runtime, const ScJson *arguments, GError **error)
{
    g_autoptr(ScJson) flat = flatten_view(arguments);

    return sc_batch_run(runtime, sc_json_get(arguments, "items"), MAX_BATCH_ITEMS, flat, error);
}

static const ScArgument batch_arguments[] = {
    {"items", SC_ARGUMENT_RECORDS, .required = true, .members = sc_batch_item_arguments},
    {"concurrency", SC_ARGUMENT_INTEGER, .help = "sites at once", .minimum = 1,
     .maximum = SC_MAX_BATCH_CONCURRENCY},
    {"view", SC_ARGUMENT_PAIRS, .members = view_members},
    {0},
};

const ScTool sc_tool_call_batch = {
    {"call_batch",
     "Call up to " G_STRINGIFY(MAX_BATCH_ITEMS) " reads. Results are in order; each fails alone.",
     .arguments = batch_arguments, .handler = run_batch},
    SC_TOOL_READS,
};

const ScTool sc_tool_get_job = {
    {"get_job", "Wait for a call that answered class: pending. It is never run again.",
     .arguments = (const ScArgument[]){{"job", SC_ARGUMENT_TEXT, .required = true}, {0}}},
    SC_TOOL_LOCAL,
};

static const ScArgument result_arguments[] = {
    {"resultId", SC_ARGUMENT_TEXT, .required = true},
    {"offset", SC_ARGUMENT_INTEGER, .minimum = 0, .maximum = G_MAXINT32},
    {.group = view_members},
    {"format", SC_ARGUMENT_TEXT, .help = "json: pieces of JSON text, to be joined",
     .choices = SC_TEXTS("items", "json")},
    {0},
};

const ScTool sc_tool_get_result = {
    {"get_result",
     "Read on in a cut answer (pass its `more` unchanged), or pick other fields of it. Sends "
     "nothing to the site.",
     .arguments = result_arguments, .handler = sc_view_continue},
    SC_TOOL_LOCAL,
};
