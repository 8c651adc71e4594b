#include "call/get.h"

#include "action/commands/commands.h"
#include "action/learning_flags.h"
#include "action/view.h"
#include "call/files.h"
#include "learn/address.h"
#include "learn/form.h"

static const ScArgument get_arguments[] = {
    {"url", SC_ARGUMENT_TEXT, "URL", "the page", .positional = true, .required = true,
     .names = SC_NAMES_PAGE},
    {.group = sc_form_arguments},
    {.group = sc_all_pages_arguments},
    {.group = sc_finding_arguments},
    {.group = sc_step_arguments},
    {"site", SC_ARGUMENT_TEXT, "SITE",
     "use this site's sign-in; by default, the one for the page's address", .names = SC_NAMES_SITE},
    {"out", SC_ARGUMENT_TEXT, "FILE",
     "the address is a file: save it under this name, or in this folder", .names = SC_NAMES_FILE},
    {.group = sc_view_arguments},
    {0},
};

static ScJson *download(ScRuntime *runtime, const ScJson *arguments, GError **error)
{
    if (sc_json_get(arguments, "steps") || sc_json_get(arguments, "want") ||
        sc_json_get(arguments, "search") || sc_json_get(arguments, "fill") ||
        sc_json_get(arguments, "all")) {
        sc_fail(error, SC_ERROR_INPUT, "--out saves the file at the address, and reads no page");
        sc_advise(error, "to save rows, add -o csv and > FILE; for a file that a click downloads, "
                         "give the steps to `sitecall learn`");
        return NULL;
    }
    return sc_files_get(runtime, sc_json_get_string(arguments, "url"),
                        sc_json_get_string(arguments, "site"), sc_json_get_string(arguments, "out"),
                        error);
}

static ScJson *run_get(ScRuntime *runtime, const ScJson *arguments, GError **error)
{
    if (sc_json_get(arguments, "out"))
        return download(runtime, arguments, error);

    const ScCallOptions options = {
        .all = sc_json_get_boolean(arguments, "all"),
        .max_pages = sc_json_get_integer(arguments, "maxPages", 0),
        .limit = sc_json_get_integer(arguments, "limit", 0),
    };
    g_autoptr(ScTrigger) page = sc_trigger_for_address(sc_json_get_string(arguments, "url"));
    g_autoptr(ScPlan) plan = sc_flags_read_plan(arguments, page->url, error);

    if (!plan || !sc_plan_fill_form(plan, runtime, sc_json_get_string(arguments, "search"),
                                    sc_json_get(arguments, "fill"), error))
        return NULL;
    return sc_get(runtime, plan, &options, error);
}

static char *remark_on_getting(const ScJson *result)
{
    return sc_json_get_boolean(result, "hasMore")
               ? g_strdup("there is another page; --all follows them\n")
               : NULL;
}

const ScAction sc_action_get = {
    .name = "get",
    .summary = "Print a page's rows or its record, and save nothing",
    .description =
        "Finds the rows as `learn` does, and proves them against what the page shows. If "
        "you are signed in to the site, that sign-in is used.\n\n"
        "If they are the wrong rows, point at one with --want. For a page that you will "
        "read again, `sitecall learn` makes an operation that needs no browser.",
    .arguments = get_arguments,
    .examples =
        SC_TEXTS("sitecall get https://shop.example/prices --all -o csv",
                 "sitecall get https://shop.example --search lamp",
                 "sitecall get https://billing.example/1042.pdf --out invoice.pdf",
                 "sitecall get https://news.example/ --want 'title=A headline on the page'"),
    .handler = run_get,
    .rows_key = "data",
    .remark = remark_on_getting,
    .viewed = true,
};
