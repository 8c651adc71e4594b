#include "health/cases.h"

#include "base/text.h"
#include "call/call.h"
#include "paging/cursor.h"
#include "spec/params.h"
#include "spec/site.h"
#include "template/fill.h"

typedef struct {
    ScRuntime *runtime;
    const ScSite *site;
    const ScOperation *op;
    ScJson *cases;
    GPtrArray *results;  /* the call's result for each case */
    ScErrorCode failure; /* of the latest case, if its call failed */
} Run;

ScJson *sc_cases_example(const ScOperation *op)
{
    g_autoptr(ScJson) examples = sc_operation_examples(op);
    const char *cursor = sc_template_cursor(op);

    /* A cursor goes out of date; the first page gives a fresh one. */
    if (cursor && !sc_operation_find_param(op, cursor)->required)
        sc_json_remove(examples, cursor);

    g_autoptr(ScJson) bound = sc_params_bind(op->params, examples, NULL);

    return bound ? g_steal_pointer(&examples) : NULL;
}

/* Any failure but these means that the site could not be asked, so the case has tested nothing. */
static bool is_inconclusive(ScErrorCode failure)
{
    return failure != SC_ERROR_INPUT && failure != SC_ERROR_SAME_PAGE &&
           failure != SC_ERROR_UNKNOWN && failure != SC_ERROR_DRIFT && failure != SC_ERROR_LIMIT &&
           failure != SC_ERROR_FORBIDDEN && failure != SC_ERROR_ROBOTS;
}

/* Returns what a call gave, in the words of a check's `expect`: "result", "empty", or a class. */
static const char *what_came(const ScJson *result)
{
    const ScJson *data = sc_json_get(result, "data");

    if (!sc_json_get_boolean(result, "ok"))
        return sc_json_get_string(result, "class");
    return sc_json_is(data, SC_JSON_ARRAY) && sc_json_length(data) == 0 ? "empty" : "result";
}

static void fail_case(ScJson *entry, const char *reason)
{
    sc_json_set_string(entry, "outcome", "fail");
    sc_json_set_string(entry, "reason", reason);
}

static void judge(ScJson *entry, const ScJson *result, const char *expect, ScErrorCode failure)
{
    const char *came = what_came(result);
    bool is_ok = sc_json_get_boolean(result, "ok");

    if (sc_text_equal(came, expect)) {
        sc_json_set_string(entry, "outcome", "pass");
    } else if (is_ok) {
        g_autofree char *reason =
            g_strdup_printf("expected %s, but the call gave %s", expect,
                            sc_text_equal(came, "empty") ? "no rows" : "rows");

        fail_case(entry, reason);
    } else {
        sc_json_set_string(entry, "outcome", is_inconclusive(failure) ? "inconclusive" : "fail");
        sc_json_set(entry, "reason", sc_json_get(result, "reason"));
        sc_json_set(entry, "next", sc_json_get(result, "next"));
    }
    if (sc_text_equal(expect, "empty") && sc_text_equal(came, "input"))
        sc_json_set_string(entry, "next",
                           "the recipe cannot tell that page from an error: give it the `empty` "
                           "marker that the site shows for no results");
}

/* Makes the call, adds its case to the run, and returns that case borrowed. */
static ScJson *run_case(Run *run, const char *name, const ScJson *arguments, const char *expect)
{
    static const char *const copied[] = {"class", "tier", "ms", "healed", "heal", NULL};
    const ScCallOptions options = {.heal_stale = true, .failure = &run->failure};
    ScJson *result = sc_call(run->runtime, run->site->name, run->op->name, arguments, &options);
    ScJson *entry = sc_json_append_object(run->cases);

    g_ptr_array_add(run->results, result);
    sc_json_set_string(entry, "case", name);
    sc_json_set(entry, "args", arguments);
    sc_json_set_string(entry, "expect", expect);
    judge(entry, result, expect, run->failure);
    sc_json_merge_keys(entry, result, copied);
    if (sc_json_is(sc_json_get(result, "data"), SC_JSON_ARRAY))
        sc_json_set_integer(entry, "rows", (gint64)sc_json_length(sc_json_get(result, "data")));
    return entry;
}

static bool passed(const ScJson *entry)
{
    return sc_text_equal(sc_json_get_string(entry, "outcome"), "pass");
}

static const ScJson *data_of(const Run *run, guint index)
{
    return sc_json_get(run->results->pdata[index], "data");
}

static bool has_new_rows(const ScJson *rows, const ScJson *earlier)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    if (!sc_json_is(rows, SC_JSON_ARRAY))
        return !sc_json_equal(rows, earlier);
    for (size_t i = 0; i < sc_json_length(earlier); i++)
        g_hash_table_add(seen, sc_json_to_canonical(sc_json_at(earlier, i)));
    for (size_t i = 0; i < sc_json_length(rows); i++) {
        if (g_hash_table_add(seen, sc_json_to_canonical(sc_json_at(rows, i))))
            return true;
    }
    return false;
}

static ScJson *page_after(const ScOperation *op, const ScJson *example, const ScJson *result)
{
    g_autoptr(ScJson) bound = sc_params_bind(op->params, example, NULL);

    if (sc_json_get(result, "nextPage"))
        return sc_json_ref(sc_json_get(result, "nextPage"));
    return sc_paging_count_on(op->paging, bound, sc_json_length(sc_json_get(result, "data")));
}

static void run_next_page(Run *run, const ScJson *example)
{
    const ScJson *first = run->results->pdata[0];
    g_autoptr(ScJson) page = page_after(run->op, example, first);

    if (!page)
        return;

    g_autoptr(ScJson) arguments = sc_json_copy(example);

    sc_json_set(arguments, run->op->paging->param, page);

    ScJson *entry = run_case(run, "next page", arguments, "result");
    const char *came = what_came(run->results->pdata[1]);
    bool repeats = sc_json_get_boolean(run->results->pdata[1], "ok")
                       ? passed(entry) && !has_new_rows(data_of(run, 1), data_of(run, 0))
                       : run->failure == SC_ERROR_SAME_PAGE;

    if (repeats) {
        fail_case(entry, "the next page holds only the first page's rows again");
    } else if (sc_text_equal(came, "empty") ||
               (sc_text_equal(came, "input") && !sc_json_get(first, "nextPage"))) {
        /* The example's page was the last. */
        sc_json_set_string(entry, "outcome", "pass");
        sc_json_remove(entry, "reason");
        sc_json_remove(entry, "next");
    }
}

bool sc_arguments_differ_in(const ScJson *one, const ScJson *other, const char *param)
{
    g_autofree char *text = sc_json_to_text(sc_json_get(one, param));
    g_autofree char *other_text = sc_json_to_text(sc_json_get(other, param));

    return !g_str_equal(text, other_text);
}

static bool differ_only_in(const ScJson *one, const ScJson *other, const ScOperation *op,
                           const char *name)
{
    for (guint i = 0; i < op->params->len; i++) {
        const char *param = ((ScParam *)op->params->pdata[i])->name;

        if (sc_arguments_differ_in(one, other, param) != sc_text_equal(param, name))
            return false;
    }
    return true;
}

/* Returns whether two passing cases that differ only in this param gave different data. */
static bool proves_param(const Run *run, const char *name)
{
    for (guint i = 0; i < run->results->len; i++) {
        for (guint j = 0; j < i; j++) {
            const ScJson *one = sc_json_at(run->cases, i), *other = sc_json_at(run->cases, j);

            if (passed(one) && passed(other) && data_of(run, i) && data_of(run, j) &&
                differ_only_in(sc_json_get(one, "args"), sc_json_get(other, "args"), run->op,
                               name) &&
                !sc_json_equal(data_of(run, i), data_of(run, j)))
                return true;
        }
    }
    return false;
}

ScJson *sc_cases_run(ScRuntime *runtime, const ScSite *site, const ScOperation *op, bool *proven)
{
    g_autoptr(GPtrArray) results = g_ptr_array_new_with_free_func((GDestroyNotify)sc_json_unref);
    g_autoptr(ScJson) example = sc_cases_example(op);
    Run run = {runtime, site, op, sc_json_new_array(), results};

    if (example && passed(run_case(&run, "example", example, "result")) && op->paging)
        run_next_page(&run, example);
    for (guint i = 0; i < op->checks->len && !sc_context_cancelled(runtime->context); i++) {
        const ScCheck *check = op->checks->pdata[i];

        sc_json_set_string(run_case(&run, "check", check->args, check->expect), "purpose",
                           check->purpose);
    }
    *proven = op->unproven_params != NULL;
    for (char **name = op->unproven_params; *proven && *name; name++)
        *proven = proves_param(&run, *name);
    return run.cases;
}
