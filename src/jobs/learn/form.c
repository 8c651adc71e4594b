#include "learn/form.h"

#include <string.h>

#include "controls/filling.h"
#include "controls/search_box.h"

#define SEARCH_PARAM "q"

static bool check_request(const ScPlan *plan, const char *search, const ScJson *fills,
                          GError **error)
{
    if (!plan->trigger || plan->runs[0].capture)
        return sc_fail(error, SC_ERROR_INPUT,
                       "--search and --fill need a page to load, and not a capture");
    if (search && plan->write)
        return sc_fail(error, SC_ERROR_INPUT,
                       "--search is for reads; give a write's fields with --fill");
    if (search && !search[strspn(search, " \t\r\n")])
        return sc_fail(error, SC_ERROR_INPUT, "--search needs a word that has results on the site");
    if (search && sc_json_get(plan->runs[0].examples, SEARCH_PARAM))
        return sc_fail(error, SC_ERROR_INPUT,
                       "--search makes the param q, which the example has already");
    for (size_t i = 0; i < sc_json_length(fills); i++) {
        const char *value = sc_json_scalar_text(sc_json_at(fills, i));

        if (!value || !value[strspn(value, " \t\r\n")])
            return sc_fail(error, SC_ERROR_INPUT, "--fill \"%s\" needs a value",
                           sc_json_key_at(fills, i));
    }
    return sc_trigger_check(plan->trigger, plan->runs[0].examples, error);
}

static bool check_only_reads(const ScPlan *plan, const ScFoundForm *form, GError **error)
{
    const char *sign = sc_form_action_sign(form->page, form->fields->pdata[0]);

    if (plan->write || plan->match || !sign)
        return true;
    sc_fail(error, SC_ERROR_INPUT, "the form was not submitted, since it looks like an action: %s",
            sign);
    return sc_advise(error,
                     "add --write, which learns it without sending it; only if it changes nothing, "
                     "pin its request with --match, which sends it for real");
}

static bool add_fields(ScFilling *filling, const ScFoundForm *form, const char *search,
                       const ScJson *fills, GError **error)
{
    guint first = search != NULL;

    if (search &&
        !sc_filling_add(filling, form->fields->pdata[0], "search", SEARCH_PARAM, search, error))
        return false;
    for (guint i = first; i < form->fields->len; i++) {
        if (!sc_filling_add(filling, form->fields->pdata[i], sc_json_key_at(fills, i - first), NULL,
                            sc_json_scalar_text(sc_json_at(fills, i - first)), error))
            return false;
    }
    return true;
}

static const ScJson *last_line(const ScFoundForm *form)
{
    for (guint i = form->fields->len; i-- > 0;) {
        const ScJson *field = form->fields->pdata[i];

        if (!sc_json_get(field, "options") &&
            (!sc_control_is(field, "textarea") || sc_form_searches(form->page, field)))
            return field;
    }
    return NULL;
}

static bool refuse_no_button(const ScFoundForm *form, GError **error)
{
    g_autoptr(GPtrArray) buttons =
        sc_controls_beside(form->page, form->fields->pdata[0], sc_shows_button);
    g_autofree char *list = sc_controls_describe(buttons);

    sc_fail(error, SC_ERROR_INPUT, "no button clearly sends the form; it has: %s", list);
    return sc_advise(error, "give the form's fields and the click as --steps");
}

/* A read's form with neither a button nor a line sends itself as it changes. */
static bool add_submission(ScPlan *plan, const ScFoundForm *form, GError **error)
{
    const ScJson *last = form->fields->pdata[form->fields->len - 1], *line = last_line(form);
    bool is_box =
        !plan->write && form->fields->len == 1 && line && sc_form_searches(form->page, line);
    const ScJson *button =
        is_box ? sc_search_button(form->page, line) : sc_control_submitter(form->page, last);

    if (button)
        sc_steps_add_on(plan->trigger->steps, SC_STEP_CLICK, button, NULL);
    else if (plan->write && (!line || sc_controls_count_beside(form->page, last, sc_shows_button)))
        return refuse_no_button(form, error);
    else if (line)
        sc_steps_add_on(plan->trigger->steps, SC_STEP_PRESS, line, "Enter");
    return true;
}

/* What the user gave wins over what was found. */
static void underlay(ScJson **given, const ScJson *found)
{
    ScJson *both = sc_json_copy(found);

    sc_json_merge(both, *given);
    sc_json_unref(*given);
    *given = both;
}

bool sc_plan_fill_form(ScPlan *plan, ScRuntime *runtime, const char *search, const ScJson *fills,
                       GError **error)
{
    if (!search && !sc_json_length(fills))
        return true;

    g_autoptr(ScFoundForm) form = check_request(plan, search, fills, error)
                                      ? sc_find_form(plan, runtime, search != NULL, fills, error)
                                      : NULL;

    if (!form || !check_only_reads(plan, form, error))
        return false;

    g_autoptr(ScJson) others = sc_json_new_object(), allowed = sc_json_new_object();

    if (!plan->runs[0].examples)
        plan->runs[0].examples = sc_json_new_object();
    plan->param_descriptions = sc_json_new_object();
    plan->boxes = sc_json_new_object();

    ScFilling filling = {plan->trigger->steps,
                         plan->runs[0].examples,
                         others,
                         allowed,
                         plan->param_descriptions,
                         plan->write,
                         plan->boxes,
                         plan->runs[1].examples};

    if (!add_fields(&filling, form, search, fills, error) || !add_submission(plan, form, error))
        return false;
    underlay(&plan->allowed, allowed);
    underlay(&plan->runs[1].examples, others);
    return plan->write || sc_plan_try_form(plan, runtime, form, error);
}
