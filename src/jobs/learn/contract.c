/* Records the contract of a proved read, from the examples' answers and those to its probes. */
#include "contract/contract.h"

#include "contract/memory.h"
#include "learn/teaching.h"
#include "spec/params.h"

void sc_teaching_keep_trial(ScTeaching *teaching, ScTrial *trial)
{
    if (!teaching->trials)
        teaching->trials = g_ptr_array_new_with_free_func((GDestroyNotify)sc_trial_free);
    g_ptr_array_add(teaching->trials, trial);
}

/* Each answer is read anew, since the recipe has meanwhile learned how the site says "nothing". */
static void add_sample(GArray *samples, GPtrArray *owned, const ScOperation *op,
                       const ScJson *given, ScAnswer *answer)
{
    ScJson *arguments = sc_params_bind(op->params, given, NULL);
    ScJson *rows = sc_answer_response(answer)->status < 300
                       ? sc_extract_data(op->recipe, answer, given, NULL)
                       : NULL;
    ScSample sample = {arguments ? arguments : given, answer, rows};

    g_ptr_array_add(owned, arguments);
    g_ptr_array_add(owned, rows);
    g_array_append_val(samples, sample);
}

void sc_teaching_record_contract(ScTeaching *teaching)
{
    ScOperation *op = teaching->op;
    g_autoptr(GArray) samples = g_array_new(FALSE, FALSE, sizeof(ScSample));
    g_autoptr(GPtrArray) owned = g_ptr_array_new_with_free_func((GDestroyNotify)sc_json_unref);

    for (guint i = 0; i < teaching->run_count; i++) {
        if (teaching->reading->answers[i])
            add_sample(samples, owned, op, teaching->plan->runs[i].examples,
                       teaching->reading->answers[i]);
    }
    for (guint i = 0; teaching->trials && i < teaching->trials->len; i++) {
        const ScTrial *trial = teaching->trials->pdata[i];

        if (!sc_verdict_is_obstacle(trial->verdict))
            add_sample(samples, owned, op, trial->arguments, trial->answer);
    }
    sc_json_unref(op->contract);
    op->contract = sc_contract_record(op, (ScSample *)samples->data, samples->len);
    if (!op->contract)
        return;
    if (teaching->proposed_recipe && op->recipe->html)
        sc_contract_note_proposed(op->contract);
    if (teaching->saw_single_results)
        sc_contract_note_single_results(op->contract);
    teaching->memory = sc_memory_new(op->contract, (ScSample *)samples->data, samples->len);
}
