/* The tools that call operations and collect their answers. */
#include "action/batch.h"
#include "action/commands/commands.h"
#include "action/run.h"
#include "action/view.h"
#include "mcp/tools.h"
#include "view/cut.h"

#define MAX_BATCH_ITEMS 20
#define BATCH_SIZE_TEXT G_STRINGIFY(MAX_BATCH_ITEMS)
#define DEFAULT_CUT_TEXT G_STRINGIFY(SC_DEFAULT_VIEW_CHARACTERS)

const ScArgument sc_tool_cap_argument[] = {
    {"maxChars", SC_ARGUMENT_INTEGER, .minimum = SC_MIN_VIEW_CHARACTERS,
     .maximum = SC_MAX_VIEW_CHARACTERS},
    {0},
};

static const ScArgument view_members[] = {
    {"fields", SC_ARGUMENT_LIST},
    {.group = sc_tool_cap_argument},
    {0},
};

static const ScArgument call_arguments[] = {
    {"site", SC_ARGUMENT_TEXT, .required = true},
    {"op", SC_ARGUMENT_TEXT, .required = true},
    {"args", SC_ARGUMENT_PAIRS, .help = "the operation's own arguments"},
    {"view", SC_ARGUMENT_PAIRS, .members = view_members},
    {0},
};

/* Returns the arguments as `call` takes them: the members of `view` move to the top, and `maxChars`
 * gets its default. */
static ScJson *flatten_view(const ScJson *arguments)
{
    ScJson *flat = sc_json_new_object();

    sc_json_merge(flat, arguments);
    sc_json_remove(flat, "view");
    sc_json_merge(flat, sc_json_get(arguments, "view"));
    sc_view_cap_by_default(flat);
    return flat;
}

/* The schema of every tool is paid for in each conversation, so these say little. */
static const ScArgument read_arguments[] = {
    {.group = call_arguments},
    {"follow", SC_ARGUMENT_LIST, .help = "ops to nest in each row"},
    {"typed", SC_ARGUMENT_FLAG, .help = "parse numbers and dates"},
    {"maxAgeMs", SC_ARGUMENT_INTEGER, .minimum = 0, .maximum = SC_NO_MAXIMUM},
    {"changes", SC_ARGUMENT_FLAG},
    {"changesOnly", SC_ARGUMENT_FLAG},
    {"watch", SC_ARGUMENT_TEXT},
    {0},
};

static ScJson *run_read(ScRuntime *runtime, const ScJson *arguments, GError **error G_GNUC_UNUSED)
{
    g_autoptr(ScJson) flat = flatten_view(arguments);

    return sc_action_run(&sc_action_call, runtime, flat);
}

const ScTool sc_tool_call_operation = {
    {"call_operation",
     "Call an operation that reads a site. The answer is in `data`, perhaps as {columns, rows}, "
     "cut at `maxChars` (" DEFAULT_CUT_TEXT "); `fields` keeps only those, as id or "
     "name=author.name. If `hasMore`, call again with `nextPage` as the arg that its "
     "`paging.param` names.",
     .arguments = read_arguments, .handler = run_read},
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
    {"again", SC_ARGUMENT_FLAG, .help = "send it although the same write was just made"},
    {"idempotencyKey", SC_ARGUMENT_TEXT,
     .help = "any name; a repeat with it reports the first outcome and sends nothing"},
    {0},
};

const ScTool sc_tool_call_write_operation = {
    {"call_write_operation",
     "Call an operation that changes a site; use it only when the user asked for that change. "
     "`write` in the answer says what happened. If it is may_have_applied, check the site and do "
     "not send it again.",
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
    {"concurrency", SC_ARGUMENT_INTEGER, .minimum = 1, .maximum = SC_MAX_BATCH_CONCURRENCY},
    {"view", SC_ARGUMENT_PAIRS, .members = view_members},
    {0},
};

const ScTool sc_tool_call_batch = {
    {"call_batch",
     "Call up to " BATCH_SIZE_TEXT " read operations at once. The results keep that order; a "
     "failure stops no other.",
     .arguments = batch_arguments, .handler = run_batch},
    SC_TOOL_READS,
};

const ScTool sc_tool_get_job = {
    {"get_job",
     "Wait for the result of a call that answered with class `pending`, without repeating it.",
     .arguments = (const ScArgument[]){{"job", SC_ARGUMENT_TEXT, .required = true}, {0}}},
    SC_TOOL_LOCAL,
};

static const ScArgument result_arguments[] = {
    {"resultId", SC_ARGUMENT_TEXT, .required = true},
    {"offset", SC_ARGUMENT_INTEGER, .minimum = 0, .maximum = SC_NO_MAXIMUM},
    {.group = view_members},
    {"format", SC_ARGUMENT_TEXT,
     .help = "json gives pieces of the answer's JSON text, to be joined",
     .choices = SC_TEXTS("items", "json")},
    {0},
};

const ScTool sc_tool_get_result = {
    {"get_result",
     "Get the next part, or other fields, of a `truncated` answer: pass its `more` as the "
     "arguments.",
     .arguments = result_arguments, .handler = sc_view_continue},
    SC_TOOL_LOCAL,
};
