/* Makes the last calls before an operation is saved, with values that the learner never saw. */
#include "base/names.h"
#include "base/text.h"
#include "learn/propose.h"
#include "learn/teaching.h"
#include "template/role.h"
#include "json/rows.h"

#define BROAD_TERM_CHARACTERS 3

static ScJson *test_arguments(const ScTeaching *teaching)
{
    ScJson *arguments = sc_json_copy(teaching->plan->runs[0].examples);

    if (teaching->paged_in_runs)
        sc_json_remove(arguments, teaching->op->paging->param);
    sc_json_merge(arguments, teaching->plan->test_arguments);
    return arguments;
}

static void record_test(ScTeaching *teaching, const ScTrial *trial, const ScJson *data)
{
    const ScOperation *op = teaching->op;
    g_autoptr(ScCursor) cursor = op->paging ? sc_cursor_read(op, trial->answer, trial->arguments,
                                                             trial->verdict->extraction, NULL)
                                            : NULL;

    teaching->test = sc_json_new_object();
    sc_json_set_integer(teaching->test, "tier", op->min_tier);
    sc_json_set(teaching->test, "data", data);
    if (cursor && cursor->more == SC_MORE_YES)
        sc_json_set(teaching->test, "nextPage", cursor->next);
    if (cursor && cursor->more != SC_MORE_UNKNOWN)
        sc_json_set_boolean(teaching->test, "hasMore", cursor->more == SC_MORE_YES);
}

static bool check_rows_generalise(const ScTeaching *teaching, const ScTrial *trial,
                                  const ScJson *data, GError **error)
{
    guint listed =
        teaching->rows_unsure ? sc_page_count_results(trial->answer, trial->arguments) : 0;

    if (!listed || listed == sc_rows_count(data))
        return true;

    sc_fail(error, SC_ERROR_INPUT,
            "nothing was saved: the test's page lists %u results and the recipe reads %zu, because "
            "the examples had too few to show what a row is",
            listed, sc_rows_count(data));
    return sc_advise(error, "give the test's values as the first example");
}

static void explain_failed_test(GError **error)
{
    if (!error)
        return;

    g_prefix_error(error, "nothing was saved, because the test call failed: ");
    /* Drift would tell an agent to heal an operation that does not exist. */
    if (sc_error_class(*error) == SC_CLASS_DRIFT)
        (*error)->code = SC_ERROR_INPUT;
    if (!sc_error_advice(*error) && sc_error_class(*error) != SC_CLASS_ERROR)
        sc_advise(error, "check that the site has data for the test's values, or name a value that "
                         "the first example's page shows with --want name=value");
}

bool sc_teaching_test(ScTeaching *teaching, GError **error)
{
    g_autoptr(ScJson) arguments = test_arguments(teaching);
    g_autoptr(ScTrial) trial = sc_teaching_try(teaching, arguments, error);
    const ScJson *data = sc_trial_data(trial, error);

    if (!data) {
        explain_failed_test(error);
        return false;
    }
    if (!check_rows_generalise(teaching, trial, data, error))
        return false;
    if (!sc_rows_count(data))
        sc_json_append_string(teaching->warnings,
                              "the test call found no rows, so it proves little");
    if (trial->verdict->note)
        sc_json_append_string(teaching->warnings, trial->verdict->note);
    sc_teaching_doubt_same_rows(teaching, arguments, data);
    record_test(teaching, trial, data);
    return true;
}

/* Returns searches that may find more than the example does: its first word, its last word, and its
 * first letters. */
static GPtrArray *broader_terms(const char *example)
{
    GPtrArray *terms = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *first = g_strndup(example, strcspn(example, " "));
    g_autofree char *start =
        g_utf8_substring(first, 0, MIN(g_utf8_strlen(first, -1), BROAD_TERM_CHARACTERS));
    const char *space = strrchr(example, ' ');
    const char *const parts[] = {first, space ? space + 1 : "", start};

    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        if (*parts[i] && !sc_text_equal(parts[i], example))
            sc_names_add(terms, parts[i]);
    }
    return terms;
}

static bool check_term(const ScTeaching *teaching, const char *param, const char *term,
                       GError **error)
{
    g_autoptr(ScTrial) trial = sc_teaching_try_value(teaching, param, term);
    bool reads_one = sc_rows_count(sc_trial_data(trial, NULL)) == 1;
    guint listed = reads_one ? sc_page_count_results(trial->answer, trial->arguments) : 0;

    if (listed <= 1)
        return true;

    sc_fail(error, SC_ERROR_INPUT,
            "nothing was saved: the page for \"%s\" lists %u results and the recipe reads one, "
            "because the examples had too few to show what a row is",
            term, listed);
    return sc_advise(error, "give \"%s\" as the first example of %s", term, param);
}

bool sc_teaching_saw_single_results(const ScTeaching *teaching)
{
    ScJson *const *data = teaching->reading->data;

    return teaching->rows_unsure && !teaching->plan->one_record && sc_rows_count(data[0]) <= 1 &&
           sc_rows_count(data[1]) <= 1;
}

bool sc_teaching_check_single_results(ScTeaching *teaching, GError **error)
{
    const ScOperation *op = teaching->op;

    if (!sc_teaching_saw_single_results(teaching) || teaching->plan->skips_checks ||
        (op->min_tier == SC_TIER_TRIGGER && op->trigger->steps->len))
        return true;

    for (guint i = 0; i < op->params->len; i++) {
        const ScParam *param = op->params->pdata[i];
        g_autoptr(GPtrArray) terms = sc_param_role(op, param) == SC_ROLE_SEARCH
                                         ? broader_terms(sc_json_string(param->example))
                                         : NULL;

        for (guint j = 0; terms && j < terms->len; j++) {
            if (!check_term(teaching, param->name, terms->pdata[j], error))
                return false;
        }
    }
    return true;
}
