#include "health/cases.h"

#include "base/text.h"
#include "call/call.h"
#include "extract/where.h"
#include "health/recording.h"
#include "learn/captured.h"
#include "learn/observe.h"
#include "learn/tables.h"
#include "paging/cursor.h"
#include "proof/compare.h"
#include "spec/params.h"
#include "spec/site.h"
#include "template/fill.h"
#include "transport/runtime.h"
#include "json/json.h"
#include "json/rows.h"

typedef struct {
    ScRuntime *runtime;
    const ScSite *site;
    const ScOperation *op;
    const ScVerifyOptions *options;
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

/* On a tape the spec is called as a draft, which the home neither helps nor remembers. A replay
 * then asks just what the recording did, on any machine. */
static ScJson *make_call(Run *run, const ScJson *arguments)
{
    const ScTape *tape = run->runtime->tape;
    const ScDraftRead draft = {(ScSite *)run->site};
    const ScCallOptions options = {.force = tape && tape->is_playing,
                                   .no_heal = run->options->no_heal || tape,
                                   .heal_stale = true,
                                   .draft = tape ? &draft : NULL,
                                   .failure = &run->failure};

    return sc_call(run->runtime, run->site->name, run->op->name, arguments, &options);
}

/* Makes the call, adds its case to the run, and returns that case borrowed. */
static ScJson *run_case(Run *run, const char *name, const ScJson *arguments, const char *expect)
{
    static const char *const copied[] = {"class", "tier", "ms", "healed", "heal", NULL};
    ScJson *result = make_call(run, arguments);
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
    return sc_paging_count_on(op, bound, sc_json_length(sc_json_get(result, "data")));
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

/* Returns why fewer than `needed` of the rows pass the filters, or NULL. */
static char *find_unmet_filter(char **filters, const ScJson *arguments, const ScJson *rows,
                               size_t needed)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(ScWhere) where =
        filters ? sc_where_new((const char *const *)filters, arguments, &error) : NULL;
    g_autofree char *text = filters ? g_strjoinv(" and ", filters) : NULL;
    size_t passing = 0;

    for (size_t i = 0; where && i < sc_rows_count(rows); i++)
        passing += sc_where_passes(where, sc_rows_at(rows, i));
    if (error)
        return g_strdup(error->message);
    return where && passing < needed
               ? g_strdup_printf("%zu of %zu rows have %s", passing, sc_rows_count(rows), text)
               : NULL;
}

static char *find_unmet_assertion(const ScCheck *check, const ScJson *rows)
{
    size_t count = sc_rows_count(rows);

    if (count < (size_t)check->min_rows)
        return g_strdup_printf("expected at least %d rows, but the call gave %zu", check->min_rows,
                               count);
    if (check->max_rows && count > (size_t)check->max_rows)
        return g_strdup_printf("expected at most %d rows, but the call gave %zu", check->max_rows,
                               count);

    char *unmet = find_unmet_filter(check->some, check->args, rows, 1);

    return unmet ? unmet : find_unmet_filter(check->every, check->args, rows, count);
}

static void run_check(Run *run, const ScCheck *check)
{
    ScJson *entry = run_case(run, "check", check->args, check->expect);
    g_autofree char *unmet =
        passed(entry) ? find_unmet_assertion(check, data_of(run, run->results->len - 1)) : NULL;

    sc_json_set_string(entry, "purpose", check->purpose);
    if (unmet)
        fail_case(entry, unmet);
}

static bool compare_capture(const ScCapture *capture, const ScOperation *op,
                            const ScJson *arguments, const ScJson *rows, GError **error)
{
    g_autoptr(ScLoads) loads = sc_loads_new(NULL, false);

    sc_loads_add(loads, sc_load_new(capture, arguments), true);

    g_autoptr(ScSource) page = sc_loads_page(loads);

    if (!page)
        return sc_fail(error, SC_ERROR_NO_PAGE, "its trigger shows no page");

    g_autoptr(ScPages) pages = sc_loads_pages(loads, page, error);

    return pages && sc_check_against_page(pages, rows, op->recipe, op->paging != NULL, error);
}

/* Runs the operation's trigger with the arguments. Fails with SC_ERROR_DRIFT if the page shows
 * other rows, and with SC_ERROR_NO_PAGE if the trigger leads to data and not to a page. Any other
 * error means that they could not be compared. */
static bool compare_with_page(ScRuntime *runtime, const ScSite *site, const ScOperation *op,
                              const ScJson *arguments, const ScJson *rows, GError **error)
{
    g_autoptr(ScJson) bound = sc_params_bind(op->params, arguments, error);
    g_autoptr(ScClient) client = bound ? sc_client_new(runtime, site, op, error) : NULL;
    const ScWatch watch = {
        .trigger = op->trigger, .examples = bound, .operation = op, .match = op->match};

    if (!client || !sc_access_check_tier(site, op, SC_MAX_TIER, error) ||
        !sc_runtime_browser(runtime, error))
        return false;

    g_autoptr(ScCapture) capture = sc_observe(client, &watch, error);

    if (capture && sc_capture_check_access(capture, sc_capture_page(capture), error) &&
        compare_capture(capture, op, bound, rows, error))
        return true;
    sc_client_redact_error(client, error);
    return false;
}

/* A live list may move between the call and the page, so a difference has to show twice. The spec
 * is loaded again, because a case may have healed it. */
static void run_in_browser(Run *run, const ScJson *example)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(ScSite) site = sc_runtime_load_site(run->runtime, run->site->name, &error);
    const ScOperation *op = site ? sc_site_find_operation(site, run->op->name, &error) : NULL;
    g_autoptr(ScJson) again = NULL;

    if (op && !compare_with_page(run->runtime, site, op, example, data_of(run, 0), &error) &&
        sc_error_code(error) == SC_ERROR_DRIFT)
        again = make_call(run, example);
    if (op && sc_json_get(again, "data") &&
        !sc_json_equal(sc_json_get(again, "data"), data_of(run, 0))) {
        g_clear_error(&error);
        compare_with_page(run->runtime, site, op, example, sc_json_get(again, "data"), &error);
    }
    if (error && sc_error_code(error) == SC_ERROR_NO_PAGE)
        return;

    ScJson *entry = sc_json_append_object(run->cases);

    sc_json_set_string(entry, "case", "page");
    sc_json_set(entry, "args", example);
    sc_json_set_string(entry, "outcome",
                       !error                                   ? "pass"
                       : sc_error_code(error) == SC_ERROR_DRIFT ? "fail"
                                                                : "inconclusive");
    sc_json_set_string(entry, "reason", error ? error->message : NULL);
    sc_json_set_string(entry, "next", error ? sc_error_advice(error) : NULL);
}

static void run_cases(Run *run, const ScJson *example)
{
    bool has_answered = example && passed(run_case(run, "example", example, "result"));

    if (has_answered && run->op->paging)
        run_next_page(run, example);
    for (guint i = 0; i < run->op->checks->len && !sc_context_cancelled(run->runtime->context); i++)
        run_check(run, run->op->checks->pdata[i]);
    if (has_answered && run->options->browser)
        run_in_browser(run, example);
}

/* A wall or an outage does not replace a good recording. */
static bool is_worth_keeping(const Run *run, const ScTape *tape)
{
    for (guint i = 0; i < run->results->len; i++) {
        if (sc_text_equal(sc_json_get_string(sc_json_at(run->cases, i), "outcome"), "inconclusive"))
            return false;
    }
    return sc_json_length(tape->exchanges) > 0 && !sc_context_cancelled(run->runtime->context);
}

ScJson *sc_cases_run(ScRuntime *runtime, const ScSite *site, const ScOperation *op,
                     const ScVerifyOptions *options, bool *proven, GError **error)
{
    g_autoptr(GPtrArray) results = g_ptr_array_new_with_free_func((GDestroyNotify)sc_json_unref);
    g_autoptr(ScJson) example = sc_cases_example(op);
    g_autoptr(ScJson) cases = sc_json_new_array();
    bool is_playing = options->replay && (example || op->checks->len);
    g_autoptr(ScJson) exchanges =
        is_playing ? sc_recording_load(options->replay, site, op, error) : sc_json_new_array();
    ScTape tape = {exchanges, is_playing};
    Run run = {runtime, site, op, options, cases, results};

    if (!exchanges)
        return NULL;
    runtime->tape = options->record || options->replay ? &tape : NULL;
    run_cases(&run, example);
    runtime->tape = NULL;
    *proven = op->unproven_params != NULL;
    for (char **name = op->unproven_params; *proven && *name; name++)
        *proven = proves_param(&run, *name);
    if (options->record && is_worth_keeping(&run, &tape) &&
        !sc_recording_save(options->record, site, op, &tape, results, error))
        return NULL;
    return g_steal_pointer(&cases);
}
