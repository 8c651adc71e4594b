#include "record/record.h"
#include "action/commands/commands.h"
#include "action/learning_flags.h"
#include "action/view.h"
#include "spec/site.h"

static const ScArgument record_arguments[] = {
    {"url", SC_ARGUMENT_TEXT, "URL", "the page to open", .positional = true, .required = true,
     .names = SC_NAMES_PAGE},
    SC_OPTIONAL_SITE("a name for the site, also as --site; by default, from the host"),
    SC_OPTIONAL_OP("a name for the operation, also as --op; by default, from the path"),
    {"description", SC_ARGUMENT_TEXT, "TEXT", "what the operation does, shown by `sitecall ops`"},
    {.group = sc_guard_arguments},
    {.group = sc_view_arguments},
    {0},
};

/* Nobody should do the work in the window, and only then hear of a bad name. */
static bool check_before_window(const ScPlan *plan, GError **error)
{
    return (!plan->site || sc_site_name_check(plan->site, error)) &&
           (!plan->name || sc_operation_name_check(plan->name, error)) &&
           sc_trigger_check(plan->trigger, NULL, error);
}

static ScJson *run_record(ScRuntime *runtime, const ScJson *arguments, GError **error)
{
    g_autoptr(ScPlan) plan =
        sc_flags_read_plan(arguments, sc_json_get_string(arguments, "url"), error);

    if (!plan || !check_before_window(plan, error))
        return NULL;
    plan->tests = !plan->write;
    return sc_record(runtime, plan, error);
}

const ScAction sc_action_record = {
    .name = "record",
    .summary = "Learn an operation by doing it once in a window",
    .description =
        "Sign in if need be, search or fill in a form, and click the values that you want. "
        "A panel shows the rows that were found, and takes names for them. Save ends the "
        "recording, which is then proved in a headless browser as `learn` would prove it. "
        "Each field that you filled in becomes a param.\n\n"
        "With --write, the action is held and never sent. Passwords are never recorded. If "
        "you close the window, nothing is saved.",
    .arguments = record_arguments,
    .examples = SC_TEXTS("sitecall record https://shop.example",
                         "sitecall record https://git.example/new git/file --write"),
    .handler = run_record,
    .rows_key = "data",
    .describe = sc_describe_learned_write,
    .remark = sc_remark_on_learned_read,
    .viewed = true,
};
