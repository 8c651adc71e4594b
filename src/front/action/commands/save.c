#include "action/commands/commands.h"
#include "action/learning_flags.h"
#include "action/task_flags.h"
#include "base/text.h"
#include "call/fetch.h"
#include "learn/address.h"
#include "learn/learn.h"

static const ScArgument save_arguments[] = {
    {"task", SC_ARGUMENT_TEXT, "SITE/NAME", "what to call the recipe", .positional = true,
     .required = true, .names = SC_NAMES_TASK},
    {"url", SC_ARGUMENT_TEXT, "URL", "the page, with each input's value written in it",
     .required = true},
    {.group = sc_selector_arguments},
    {.group = sc_row_arguments},
    {.group = sc_task_arguments},
    {0},
};

static ScJson *run_save(ScRuntime *runtime, const ScJson *arguments, GError **error)
{
    const char *url = sc_json_get_string(arguments, "url");
    g_autoptr(ScJson) inputs = sc_task_read_inputs(arguments, error);
    g_autofree char *template = inputs ? sc_address_template(url, inputs, error) : NULL;
    g_autoptr(ScPlan) plan = template ? sc_flags_read_plan(arguments, template, error) : NULL;

    if (!plan || !sc_task_read_name(arguments, &plan->site, &plan->name, error))
        return NULL;

    plan->page_recipe = true;
    plan->one_record = sc_text_equal(plan->name, "detail");

    ScJson *report = sc_teach(runtime, plan, error);

    if (report) {
        sc_json_set(report, "task", sc_json_get(arguments, "task"));
        sc_json_set_string(report, "urlTemplate", template);
        sc_json_set_string(report, "recipe",
                           sc_fetch_strategy(sc_json_get_integer(report, "minTier", 1),
                                             sc_json_get_string(report, "format")));
        sc_json_set_null(report, "refused");
    }
    return report;
}

static char *describe_saving(const ScJson *result)
{
    const ScJson *contract = sc_json_get(sc_json_get(result, "verification"), "contract");
    g_autofree char *required = sc_json_join(sc_json_get(contract, "required"), ", ");
    g_autofree char *sample = sc_json_to_string(sc_json_get(result, "sample"));

    return g_strdup_printf("sample: %s\nplan: %s\nurl: %s\nrecipe: %s\ncontract: %s\n", sample,
                           sc_json_get_string(result, "plan"),
                           sc_json_get_string(result, "urlTemplate"),
                           sc_json_get_string(result, "recipe"), *required ? required : "none");
}

static char *remark_on_saving(const ScJson *result)
{
    return sc_json_length(sc_json_get(result, "alternatives")) ? sc_teach_describe(result) : NULL;
}

const ScAction sc_action_save = {
    .name = "save",
    .summary = "Like learn, for a recipe that obeys robots.txt",
    .description = "Point at the rows with --items and --field, or with --want and values that you "
                   "see on the page. With neither, the likeliest rows are taken. Saving is refused "
                   "if another --query or --page does not change the rows.\n\n"
                   "A recipe is an ordinary operation, except that it names sitecall as its user "
                   "agent and obeys robots.txt.",
    .arguments = save_arguments,
    .examples = SC_TEXTS(
        "sitecall save news/list --url https://news.example/ --want 'title=A headline on the "
        "page'",
        "sitecall save shop/search --url 'https://shop.example/search?q=lamp' --query lamp "
        "--items li.hit --field title=h2 url=a@href"),
    .handler = run_save,
    .describe = describe_saving,
    .remark = remark_on_saving,
    .default_output = SC_OUTPUT_TABLE,
    .coded_errors = true,
    .logged = true,
};
