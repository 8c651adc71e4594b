#include "call/get.h"

#include "base/clock.h"
#include "base/shell.h"
#include "call/call.h"
#include "extract/extract.h"
#include "learn/naming.h"
#include "spec/site.h"
#include "json/rows.h"

#define DRAFT_NAME "page"

static const ScOperation *operation_of(const ScDraftRead *draft)
{
    return draft->site->operations->pdata[0];
}

/* The rows of the test call, which the proof has just compared with the page. */
static ScJson *one_page(const ScRuntime *runtime, const ScDraftRead *draft,
                        const ScCallOptions *options)
{
    const ScContext *context = runtime->context;
    const ScJson *data = sc_json_get(draft->report, "data");
    bool is_cut = options->limit && sc_rows_count(data) > (size_t)options->limit;
    g_autoptr(ScJson) rows =
        is_cut ? sc_rows_head(data, (size_t)options->limit) : sc_json_ref(data);
    g_auto(GStrv) columns = sc_recipe_field_names(operation_of(draft)->recipe);
    ScJson *result = sc_json_new_object();

    if (context && context->columns)
        context->columns((const char *const *)columns, context->user_data);
    sc_json_set_boolean(result, "ok", true);
    sc_json_set_string(result, "class", sc_class_name(SC_CLASS_OK));
    sc_json_set(result, "tier", sc_json_get(draft->report, "tier"));
    sc_json_set(result, "data", rows);
    sc_json_set(result, "hasMore", sc_json_get(draft->report, "hasMore"));
    if (draft->is_cut_short)
        sc_json_set_boolean(result, "hasMore", true);
    if (options->all) {
        sc_json_set_integer(result, "pages", 1);
        sc_json_set_integer(result, "count", (gint64)sc_rows_count(rows));
        sc_json_set_boolean(result, "complete", !is_cut);
    }
    return result;
}

static ScJson *all_pages(ScRuntime *runtime, const ScPlan *plan, const ScDraftRead *draft,
                         const ScCallOptions *given)
{
    ScCallOptions options = *given;

    options.draft = draft;
    options.no_heal = options.names_columns = true;

    ScJson *result =
        sc_call(runtime, draft->site->name, DRAFT_NAME, plan->runs[0].examples, &options);

    /* The call's advice names an operation, and there is none. */
    if (sc_json_get(result, "nextPage") || sc_json_get(result, "nextCall")) {
        g_autofree char *url = sc_shell_word(plan->trigger->url);

        sc_json_remove(result, "nextCall");
        sc_json_set_printf(result, "next",
                           "run it again; `sitecall learn %s` makes an operation that can resume "
                           "at any page",
                           url);
    }
    return result;
}

static bool check_options(const ScCallOptions *options, GError **error)
{
    if (options->all || !(options->max_pages || options->limit))
        return true;
    sc_fail(error, SC_ERROR_INPUT, "--max-pages and --limit go with --all");
    return sc_advise(error, "add --all, or leave them out");
}

static bool check_can_follow(const ScDraftRead *draft, GError **error)
{
    if (!draft->is_cut_short)
        return true;
    sc_fail(error, SC_ERROR_INPUT, "the list goes on past this page, and its paging was not found");
    return sc_advise(error, "give --paging, or --steps that load more; without --all, the first "
                            "page is printed");
}

static void add_warnings(ScJson *result, const ScJson *warnings)
{
    for (size_t i = 0; i < sc_json_length(warnings); i++) {
        ScJson *list = sc_json_get(result, "warnings");

        sc_json_append(list ? list : sc_json_set_array(result, "warnings"),
                       sc_json_at(warnings, i));
    }
}

ScJson *sc_get(ScRuntime *runtime, ScPlan *plan, const ScCallOptions *options, GError **error)
{
    gint64 started_at = sc_clock_now();

    plan->name = g_strdup(DRAFT_NAME);
    plan->tests = true;
    if (!check_options(options, error) || !sc_plan_name(plan, runtime, error))
        return NULL;

    g_autoptr(ScDraftRead) draft = sc_teach_draft(runtime, plan, error);

    if (!draft || (options->all && !check_can_follow(draft, error)))
        return NULL;

    ScJson *result = options->all && operation_of(draft)->paging
                         ? all_pages(runtime, plan, draft, options)
                         : one_page(runtime, draft, options);

    sc_json_set(result, "proof", sc_json_get(draft->report, "proof"));
    add_warnings(result, sc_json_get(draft->report, "warnings"));
    sc_json_set_integer(result, "ms", MAX(sc_clock_now() - started_at, 0));
    return result;
}
