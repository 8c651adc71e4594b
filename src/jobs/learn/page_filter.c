/* Loads the page with a few more values, to see whether its own search does more than the filter
 * that the learner guessed. */
#include "learn/observe.h"
#include "learn/teaching.h"
#include "template/trigger.h"

/* A page that fails to load, as when a step waits for a result in vain, is no evidence. */
static bool page_disagrees(const ScTeaching *teaching, const char *value)
{
    const ScGuessedFilter *filter = teaching->reading->learned->filter;
    const ScPlan *plan = teaching->plan;
    g_autoptr(ScJson) arguments = sc_json_copy(filter->examples);

    sc_json_set_string(arguments, filter->param, value);

    ScWatch watch = {.trigger = plan->trigger, .examples = arguments, .match = plan->match};
    g_autoptr(ScCapture) capture = sc_observe(teaching->client, &watch, NULL);

    return capture && !sc_filter_test_passes(filter, arguments, capture);
}

char *sc_teaching_refute_filter(const ScTeaching *teaching)
{
    const ScGuessedFilter *filter = teaching->reading->learned->filter;
    const ScPlan *plan = teaching->plan;

    if (!filter || !teaching->ran_page || plan->skips_checks ||
        !sc_trigger_takes_any_text(plan->trigger, filter->param))
        return NULL;

    g_autoptr(GPtrArray) values = sc_filter_test_values(filter);

    for (guint i = 0; i < values->len; i++) {
        if (page_disagrees(teaching, values->pdata[i]))
            return g_strdup_printf("the page searches its list itself, and for \"%s\" it shows "
                                   "other rows than the filter %s keeps",
                                   (const char *)values->pdata[i], filter->where);
    }
    return NULL;
}
