#include "learn/extra_loads.h"

#include "base/regex.h"
#include "extract/where.h"
#include "learn/captured.h"
#include "learn/observe.h"
#include "proof/hold_out.h"
#include "store/captures.h"
#include "template/trigger.h"

#define MIN_PATIENCE_MS 1000

static bool takes_any_text(const ScTeaching *teaching, const char *param)
{
    const ScPlan *plan = teaching->plan;
    const char *example = sc_json_get_string(plan->runs[0].examples, param);
    g_auto(GStrv) holes = sc_trigger_hole_names(plan->trigger);

    return example && sc_regex_occurs("\\p{L}", example, -1) &&
           !sc_json_get(plan->allowed, param) &&
           g_strv_contains((const char *const *)holes, param) &&
           sc_trigger_takes_any_text(plan->trigger, param);
}

static bool may_load(const ScTeaching *teaching)
{
    return teaching->ran_page && !teaching->plan->skips_checks;
}

/* A step may wait for a row that never comes, so it gets only as long as the example's load took. A
 * page that fails to load, or that sends what the guard stops, is no evidence. */
static ScCapture *load_with(ScTeaching *teaching, const ScJson *arguments)
{
    const ScPlan *plan = teaching->plan;
    ScWatch watch = {.trigger = plan->trigger,
                     .examples = arguments,
                     .match = plan->match,
                     .patience_ms = MIN_PATIENCE_MS + teaching->captures[0]->duration_ms};
    g_autoptr(ScCapture) capture = sc_observe(teaching->client, &watch, NULL);

    return capture && sc_capture_check_access(capture, sc_capture_page(capture), NULL)
               ? g_steal_pointer(&capture)
               : NULL;
}

bool sc_teaching_load_nonsense(ScTeaching *teaching, ScLoads *loads)
{
    const ScJson *examples = teaching->plan->runs[0].examples;

    for (size_t i = 0; may_load(teaching) && !loads->nonsense && i < sc_json_length(examples);
         i++) {
        if (!takes_any_text(teaching, sc_json_key_at(examples, i)))
            continue;

        g_autoptr(ScJson) arguments =
            sc_plan_example_with(teaching->plan, sc_json_key_at(examples, i), SC_NONSENSE);
        ScCapture *capture =
            teaching->nonsense_capture
                ? sc_captures_load(teaching->store, teaching->nonsense_capture, NULL)
                : load_with(teaching, arguments);

        loads->nonsense = capture ? sc_load_take(capture, arguments) : NULL;
        teaching->nonsense = capture;
        return capture != NULL;
    }
    return false;
}

static bool load_held_out(ScTeaching *teaching, ScLoads *loads, const ScJson *arguments)
{
    for (guint i = 0; i < loads->list->len; i++) {
        if (sc_json_equal(sc_loads_arguments(loads, i), arguments))
            return false;
    }

    ScCapture *capture = load_with(teaching, arguments);

    if (capture)
        sc_loads_add(loads, sc_load_take(capture, arguments), false);
    return capture != NULL;
}

bool sc_teaching_load_held_out(ScTeaching *teaching, ScLoads *loads, const ScTable *table)
{
    const ScJson *examples = teaching->plan->runs[0].examples;
    g_autoptr(ScSource) page = may_load(teaching) ? sc_loads_page(loads) : NULL;

    /* The user's own third value is likelier than ours to find what a single result left open. */
    bool prefers_third = table->is_record && teaching->plan->test_arguments;

    for (size_t i = 0; page && !prefers_third && i < sc_json_length(examples); i++) {
        const char *param = sc_json_key_at(examples, i);
        g_autofree char *value = takes_any_text(teaching, param)
                                     ? sc_held_out_value(table, &page->evidence, param)
                                     : NULL;
        g_autoptr(ScJson) arguments =
            value ? sc_plan_example_with(teaching->plan, param, value) : NULL;

        if (arguments)
            return load_held_out(teaching, loads, arguments);
    }

    g_autoptr(ScJson) third =
        page && teaching->plan->test_arguments
            ? sc_plan_example_changed(teaching->plan, teaching->plan->test_arguments)
            : NULL;

    return third && load_held_out(teaching, loads, third);
}

bool sc_teaching_load_filter_tests(ScTeaching *teaching, ScLoads *loads, const ScTable *table)
{
    char **where = table->recipe->where;
    g_auto(GStrv) params = sc_where_params((const char *const *)where);

    if (!may_load(teaching) || !*params || !strstr(*where, "~{") ||
        !takes_any_text(teaching, *params))
        return false;

    g_autoptr(ScTable) whole = sc_table_new(SC_FORMAT_JSON, NULL);
    g_autoptr(ScSource) page = sc_loads_page(loads);
    bool has_loaded = false;

    sc_recipe_free(whole->recipe);
    whole->recipe = table->recipe->html ? sc_table_recipe(table) : sc_recipe_copy(table->recipe);
    sc_table_read(whole, table->answers->pdata[0], sc_loads_arguments(loads, 0));

    g_autoptr(GPtrArray) values = sc_held_out_for_filter(whole, &page->evidence, *params);

    for (guint i = 0; i < values->len; i++) {
        g_autoptr(ScJson) arguments =
            sc_plan_example_with(teaching->plan, *params, values->pdata[i]);

        has_loaded |= load_held_out(teaching, loads, arguments);
    }
    return has_loaded;
}
