/* Makes the last call before an operation is saved, and reports its rows. */
#include "learn/teaching.h"
#include "json/rows.h"

static ScJson *test_arguments(const ScTeaching *teaching)
{
    ScJson *arguments = sc_json_copy(teaching->plan->runs[0].examples);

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
    g_autoptr(ScTrial) trial = sc_trial_run_renewing(teaching->client, teaching->op, arguments,
                                                     teaching->plan->runs[0].examples, error);
    const ScJson *data = sc_trial_data(trial, error);

    if (!data) {
        explain_failed_test(error);
        return false;
    }
    if (!sc_rows_count(data))
        sc_json_append_string(teaching->warnings,
                              "the test call found no rows, so it proves little");
    if (trial->verdict->extraction->has_gaps)
        sc_json_append_string(teaching->warnings, trial->verdict->extraction->reason);
    sc_teaching_doubt_same_rows(teaching, arguments, data);
    record_test(teaching, trial, data);
    return true;
}
