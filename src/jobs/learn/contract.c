/* Records what a proved read's rows look like, from the examples' answers and those to its probes.
 */
#include "contract/contract.h"

#include "contract/memory.h"
#include "extract/shape.h"
#include "learn/teaching.h"
#include "repair/repair.h"
#include "spec/params.h"
#include "spec/site.h"
#include "json/rows.h"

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

static void record_contract(ScTeaching *teaching)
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

/* Stores the fields that every row had as required, and warns of the others. */
static void require_fields(ScTeaching *teaching)
{
    ScRecipe *recipe = teaching->op->recipe;
    ScJson *const *data = teaching->reading->data;
    size_t rows = sc_rows_count(data[0]) + sc_rows_count(data[1]);
    g_auto(GStrv) fields = sc_recipe_field_names(recipe);
    g_autoptr(GStrvBuilder) required = g_strv_builder_new();

    for (char **field = fields; rows && field && *field; field++) {
        size_t having = sc_rows_having(data[0], *field) + sc_rows_having(data[1], *field);

        if (having == rows)
            g_strv_builder_add(required, *field);
        else if (!teaching->draft)
            sc_json_append_printf(
                teaching->warnings,
                "\"%s\" is missing from %zu of %zu rows, so it is stored as optional", *field,
                rows - having, rows);
    }
    g_strfreev(recipe->required);
    recipe->required = g_strv_builder_end(required);
    if (!recipe->required[0])
        g_clear_pointer(&recipe->required, g_strfreev);
}

typedef ScJson *(*Record)(const ScRecipe *recipe, ScAnswer *answer);
typedef ScJson *(*Merge)(const ScJson *one, const ScJson *other);

/* Makes a record of each run's answer that has rows, and returns the two merged. */
static ScJson *record_answers(const ScTeaching *teaching, Record record, Merge merge)
{
    const ScReading *reading = teaching->reading;
    const ScRecipe *recipe = teaching->op->recipe;
    g_autoptr(ScJson) first =
        sc_rows_count(reading->data[0]) ? record(recipe, reading->answers[0]) : NULL;
    g_autoptr(ScJson) second =
        sc_rows_count(reading->data[1]) ? record(recipe, reading->answers[1]) : NULL;

    return merge(first, second);
}

static void warn_of_empty_runs(ScTeaching *teaching)
{
    for (guint i = 0; i < teaching->run_count; i++) {
        if (teaching->reading->answers[i] && !sc_rows_count(teaching->reading->data[i]))
            sc_json_append_printf(teaching->warnings,
                                  "the recipe finds no rows for example %u, so "
                                  "that example proves little",
                                  i + 1);
    }
}

void sc_teaching_record_rows(ScTeaching *teaching)
{
    warn_of_empty_runs(teaching);
    require_fields(teaching);
    sc_json_unref(teaching->op->recipe->shape);
    teaching->op->recipe->shape = record_answers(teaching, sc_shape_learn, sc_shape_merge);
    record_contract(teaching);
    teaching->profile = record_answers(teaching, sc_profile_record, sc_profile_merge);

    g_autoptr(ScJson) examples = sc_operation_examples(teaching->op);

    sc_profile_share(teaching->profile, examples, teaching->op->contract);
}
