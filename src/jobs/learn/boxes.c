/* Makes params of the checkboxes that --fill named. The operation has been learned with each box as
 * the user set it. One more load, with the box the other way, shows what it changes in the request.
 */
#include "template/boxes.h"
#include "base/text.h"
#include "extract/extract.h"
#include "infer/counterpart.h"
#include "infer/rehearsal.h"
#include "learn/observe.h"
#include "learn/teaching.h"
#include "json/rows.h"

static ScStep *step_on(const ScTrigger *trigger, const char *selector)
{
    for (guint i = 0; i < trigger->steps->len; i++) {
        ScStep *step = trigger->steps->pdata[i];

        if (step->action == SC_STEP_SELECT && sc_text_equal(step->selector, selector))
            return step;
    }
    return NULL;
}

static void set_step(ScStep *step, char *value)
{
    g_free(step->value);
    step->value = value;
}

static ScCapture *load_with_box(ScTeaching *teaching, const char *selector, bool is_ticked,
                                GError **error)
{
    const ScPlan *plan = teaching->plan;
    g_autoptr(ScTrigger) trigger = sc_trigger_copy(plan->trigger);
    const ScWatch watch = {trigger, plan->runs[0].examples, .match = plan->match,
                           .write = plan->write};

    set_step(step_on(trigger, selector), g_strdup(is_ticked ? "true" : "false"));
    return sc_observe(teaching->client, &watch, error);
}

/* A write is rehearsed, and a read has to give the rows that the page got. */
static bool works_other_way(ScTeaching *teaching, const ScParam *param, const ScCapture *capture,
                            const ScExchange *request)
{
    const ScOperation *op = teaching->op;
    g_autoptr(ScJson) arguments = sc_json_copy(teaching->plan->runs[0].examples);

    if (op->min_tier == SC_TIER_TRIGGER)
        return true;
    if (!op->read_only && !sc_rehearse(op, teaching->captures[0], arguments, NULL))
        return false;
    sc_json_set_boolean(arguments, param->name, !sc_json_is_true(param->example));
    if (!op->read_only)
        return sc_rehearse(op, capture, arguments, NULL);

    const ScResponse *response = sc_capture_last_hop(capture, request)->response;
    g_autoptr(ScAnswer) answer = response ? sc_answer_new(response) : NULL;
    g_autoptr(ScJson) shown = answer ? sc_extract_data(op->recipe, answer, arguments, NULL) : NULL;
    g_autoptr(ScTrial) trial = sc_teaching_try(teaching, arguments, NULL);

    return trial && !sc_verdict_is_obstacle(trial->verdict) &&
           (teaching->is_live ||
            (!sc_rows_count(shown) && !sc_rows_count(sc_trial_data(trial, NULL))) ||
            sc_rows_same(shown, sc_trial_data(trial, NULL)));
}

/* Returns whether the param, which is the operation's last, now decides what the box does. */
static bool place_box(ScTeaching *teaching, ScParam *param, const char *selector)
{
    const ScLearned *learned = teaching->reading->learned;
    const ScJson *examples = teaching->plan->runs[0].examples;
    bool is_ticked = sc_json_is_true(param->example);

    if (teaching->op->recipe->rendered)
        return true;

    g_autoptr(ScCapture) capture = load_with_box(teaching, selector, !is_ticked, NULL);
    const ScExchange *own = learned->requests[0];
    const ScExchange *other = capture ? sc_counterpart_for(capture, own, examples, examples) : NULL;

    if (other)
        param->sends = sc_box_find_sends(teaching->op, (is_ticked ? own : other)->request,
                                         (is_ticked ? other : own)->request, learned->nonces);
    return param->sends && works_other_way(teaching, param, capture, other);
}

static void add_box(ScTeaching *teaching, const char *name, const char *selector)
{
    ScOperation *op = teaching->op;
    ScStep *step = step_on(op->trigger, selector);
    ScParam *param = sc_param_new();

    param->name = g_strdup(name);
    param->description = g_strdup(sc_json_get_string(teaching->plan->param_descriptions, name));
    param->type = SC_JSON_BOOLEAN;
    param->required = false;
    param->example = sc_json_new_boolean(sc_text_equal(step->value, "true"));
    param->default_value = sc_json_ref(param->example);
    g_ptr_array_add(op->params, param);
    sc_context_progress(teaching->runtime->context, "trying \"%s\" the other way",
                        param->description);
    if (place_box(teaching, param, selector)) {
        set_step(step, g_strdup_printf("{%s}", name));
        return;
    }
    sc_json_append_printf(teaching->warnings,
                          "\"%s\" is no param, and stays as you set it: the other way, the page "
                          "sent no request that differs only by that box",
                          param->description);
    g_ptr_array_remove(op->params, param);
}

bool sc_teaching_add_boxes(ScTeaching *teaching, GError **error)
{
    const ScJson *boxes = teaching->plan->boxes;

    for (size_t i = 0; !teaching->draft && i < sc_json_length(boxes); i++) {
        const char *selector = sc_json_string(sc_json_at(boxes, i));

        if (step_on(teaching->op->trigger, selector) && step_on(teaching->plan->trigger, selector))
            add_box(teaching, sc_json_key_at(boxes, i), selector);
    }
    return sc_context_check(teaching->runtime->context, error);
}
