/* Loads the page with a few more values, to see whether its own search does more than the filter
 * that the learner guessed. */
#include <string.h>

#include "teach/observe.h"
#include "teach/teaching.h"

/* A param that picks an element or an option takes only the values that the page offers. */
static bool takes_any_text(const ScTrigger *trigger, const char *param)
{
    g_autofree char *hole = g_strdup_printf("{%s}", param);

    for (guint i = 0; i < trigger->steps->len; i++) {
        const ScStep *step = trigger->steps->pdata[i];

        if ((step->selector && strstr(step->selector, hole)) ||
            (step->action == SC_STEP_SELECT && strstr(step->value, hole)))
            return false;
    }
    return true;
}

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
        !takes_any_text(plan->trigger, filter->param))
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
