#include "learn/plan.h"

#include "base/regex.h"
#include "base/spelling.h"
#include "classify/success.h"
#include "extract/validate.h"
#include "extract/where.h"
#include "spec/params.h"
#include "spec/site.h"
#include "template/trigger.h"
#include "json/rows.h"

#define FIELD_NAME "^[\\w$-]+$"

ScPlan *sc_plan_new(void)
{
    return g_new0(ScPlan, 1);
}

void sc_plan_free(ScPlan *plan)
{
    if (!plan)
        return;

    for (guint i = 0; i < SC_MAX_RUNS; i++) {
        sc_json_unref(plan->runs[i].examples);
        g_free(plan->runs[i].capture);
    }
    g_free(plan->site);
    g_free(plan->name);
    g_free(plan->description);
    sc_trigger_free(plan->trigger);
    sc_match_free(plan->match);
    g_strfreev(plan->overrides);
    sc_recipe_free(plan->recipe);
    sc_json_unref(plan->wants);
    g_strfreev(plan->where);
    sc_paging_free(plan->paging);
    sc_json_unref(plan->allowed);
    sc_json_unref(plan->param_descriptions);
    sc_json_unref(plan->boxes);
    sc_json_unref(plan->minimum);
    sc_json_unref(plan->maximum);
    g_free(plan->success);
    sc_json_unref(plan->test_arguments);
    g_free(plan);
}

guint sc_plan_run_count(const ScPlan *plan)
{
    return plan->runs[1].capture || sc_json_length(plan->runs[1].examples) ? 2 : 1;
}

ScJson *sc_plan_example_with(const ScPlan *plan, const char *param, const char *value)
{
    ScJson *arguments = sc_json_copy(plan->runs[0].examples);

    sc_json_set_string(arguments, param, value);
    return arguments;
}

ScJson *sc_plan_example_changed(const ScPlan *plan, const ScJson *changes)
{
    ScJson *arguments = sc_json_copy(plan->runs[0].examples);

    sc_json_merge(arguments, changes);
    return arguments;
}

/* Fails unless the first example has a value for the param `name`. `what` says where that name was
 * given. */
static bool check_known(const char *what, const char *name, const ScJson *examples, GError **error)
{
    if (sc_json_get(examples, name))
        return true;

    g_auto(GStrv) names = sc_json_keys(examples);
    g_autofree char *nearest = sc_did_you_mean(name, (const char *const *)names);

    return sc_fail(error, SC_ERROR_INPUT,
                   "%s names \"%s\", for which the first example gives no value%s", what, name,
                   nearest);
}

static bool check_keys_known(const char *what, const ScJson *object, const ScJson *examples,
                             GError **error)
{
    for (size_t i = 0; i < sc_json_length(object); i++) {
        if (!check_known(what, sc_json_key_at(object, i), examples, error))
            return false;
    }
    return true;
}

bool sc_trigger_check(const ScTrigger *trigger, const ScJson *examples, GError **error)
{
    g_auto(GStrv) holes = sc_trigger_hole_names(trigger);

    for (char **hole = holes; *hole; hole++) {
        if (!check_known("the address or a step", *hole, examples, error))
            return sc_advise(
                error,
                "give a value for {%s}, as in %s=VALUE (`add` takes it after --example); "
                "a brace that is part of the address is written %%7B or %%7D",
                *hole, *hole);
    }

    g_autoptr(ScTrigger) filled = sc_template_fill_trigger(trigger, NULL, examples, error);
    g_autoptr(ScUrl) url = filled ? sc_url_parse(filled->url, error) : NULL;

    if (!url)
        return false;
    if (url->userinfo) {
        sc_fail(error, SC_ERROR_INPUT,
                "the address holds a user name or password, which a spec must not");
        return sc_advise(error,
                         "take it out, and run `sitecall login SITE --url %s --basic USER "
                         "--secret password=ENV_NAME` first",
                         url->origin);
    }

    g_autoptr(ScUrl) soft_from = filled->soft_from ? sc_url_parse(filled->soft_from, error) : NULL;

    return soft_from || !filled->soft_from;
}

static bool check_runs(const ScPlan *plan, GError **error)
{
    const ScPlannedRun *first = &plan->runs[0];

    if (!plan->trigger && !first->capture) {
        sc_fail(error, SC_ERROR_INPUT, "there is no page to learn from");
        return sc_advise(error, "give --trigger URL, or --from with the id of a capture");
    }
    if (!first->capture && (first->request || plan->runs[1].capture)) {
        sc_fail(error, SC_ERROR_INPUT, "%s needs --from",
                first->request ? "--pick-request" : "--from2");
        return sc_advise(error, "run `sitecall capture URL`, and give its id with --from");
    }
    if (!plan->trigger && sc_plan_run_count(plan) > 1 && !plan->runs[1].capture) {
        sc_fail(error, SC_ERROR_INPUT, "a capture holds one run, so --example2 needs another");
        return sc_advise(error, "capture the page with the second values and give that id with "
                                "--from2, or give --trigger");
    }
    return first->capture || sc_trigger_check(plan->trigger, first->examples, error);
}

static bool check_values(const char *what, const ScJson *values, GError **error)
{
    if (values && !sc_json_is(values, SC_JSON_OBJECT))
        return sc_fail(error, SC_ERROR_INPUT, "%s must be a JSON object, such as {\"q\":\"otter\"}",
                       what);

    for (size_t i = 0; i < sc_json_length(values); i++) {
        g_autofree char *text = sc_json_to_text(sc_json_at(values, i));

        if (!*g_strstrip(text) || sc_json_is(sc_json_at(values, i), SC_JSON_NULL))
            return sc_fail(error, SC_ERROR_INPUT, "%s gives \"%s\" an empty value", what,
                           sc_json_key_at(values, i));
    }
    return true;
}

static bool check_numbers(const char *flag, const ScJson *bounds, GError **error)
{
    for (size_t i = 0; i < sc_json_length(bounds); i++) {
        g_autofree char *text = sc_json_to_text(sc_json_at(bounds, i));
        g_autoptr(ScJson) number = sc_json_parse(text, -1, NULL);

        if (!sc_json_is(number, SC_JSON_NUMBER))
            return sc_fail(error, SC_ERROR_INPUT, "%s %s: \"%s\" is not a number", flag,
                           sc_json_key_at(bounds, i), text);
    }
    return true;
}

/* A capture may bring examples of its own, so names cannot be checked until it has been loaded. */
static bool check_param_names(const ScPlan *plan, GError **error)
{
    const ScJson *examples = plan->runs[0].examples;
    g_auto(GStrv) filtered = sc_where_params((const char *const *)plan->where);

    if (plan->runs[0].capture && !examples)
        return true;

    for (char **name = filtered; *name; name++) {
        if (!check_known("--where", *name, examples, error))
            return false;
    }
    return check_keys_known("the second example", plan->runs[1].examples, examples, error) &&
           check_keys_known("the third example", plan->test_arguments, examples, error) &&
           check_keys_known("--enum", plan->allowed, examples, error) &&
           check_keys_known("--min", plan->minimum, examples, error) &&
           check_keys_known("--max", plan->maximum, examples, error);
}

bool sc_plan_check_examples(const ScPlan *plan, GError **error)
{
    if (!check_values("the first example", plan->runs[0].examples, error) ||
        !check_values("the second example", plan->runs[1].examples, error) ||
        !check_values("the third example", plan->test_arguments, error) ||
        !check_param_names(plan, error) || !check_numbers("--min", plan->minimum, error) ||
        !check_numbers("--max", plan->maximum, error))
        return false;

    if (sc_json_length(plan->runs[1].examples) &&
        sc_json_equal(plan->runs[0].examples, plan->runs[1].examples)) {
        sc_fail(error, SC_ERROR_INPUT, "the second example is the same as the first");
        return sc_advise(error, "give values for which the site answers differently");
    }
    return true;
}

static bool check_wants(const ScJson *wants, GError **error)
{
    for (size_t i = 0; i < sc_json_length(wants); i++) {
        const char *name = sc_json_key_at(wants, i);

        if (!sc_regex_occurs(FIELD_NAME, name, -1))
            return sc_fail(
                error, SC_ERROR_INPUT,
                "--want \"%s\": a field's name may hold only ASCII letters, digits, _ and -", name);
        if (sc_json_is_container(sc_json_at(wants, i)))
            return sc_fail(error, SC_ERROR_INPUT, "--want \"%s\" must be one value, as text", name);
    }
    return check_values("--want", wants, error);
}

static bool check_reading(const ScPlan *plan, GError **error)
{
    g_autoptr(ScRecipe) filters = sc_recipe_new();

    if (plan->recipe && sc_json_length(plan->wants))
        return sc_fail(error, SC_ERROR_INPUT,
                       "--want finds the recipe itself, so it cannot go with recipe flags");
    if (plan->write && (sc_json_length(plan->wants) || plan->where || plan->paging))
        return sc_fail(error, SC_ERROR_INPUT,
                       "--want, --where and --paging are for reads: a write "
                       "is never sent while it is learned");
    if (plan->success && !plan->write)
        return sc_fail(error, SC_ERROR_INPUT, "--success is for writes, and needs --write");

    filters->where = g_strdupv(plan->where);
    return check_wants(plan->wants, error) && sc_recipe_validate(filters, error) &&
           (!plan->recipe || sc_recipe_validate(plan->recipe, error)) &&
           (!plan->paging || sc_paging_validate(plan->paging, error)) &&
           (!plan->success || sc_success_validate(plan->success, error));
}

bool sc_plan_check(const ScPlan *plan, GError **error)
{
    return sc_site_name_check(plan->site, error) && sc_operation_name_check(plan->name, error) &&
           sc_plan_check_examples(plan, error) && check_runs(plan, error) &&
           check_reading(plan, error);
}

static void set_bound(ScJson **bound, const ScJson *given)
{
    if (given) {
        sc_json_unref(*bound);
        *bound = sc_json_parse(sc_json_scalar_text(given), -1, NULL);
    }
}

static void constrain_param(const ScPlan *plan, ScParam *param)
{
    const char *allowed = sc_json_get_string(plan->allowed, param->name);
    const char *description = sc_json_get_string(plan->param_descriptions, param->name);

    if (description && !param->description)
        param->description = g_strdup(description);
    if (sc_json_is(sc_json_get(plan->allowed, param->name), SC_JSON_ARRAY)) {
        g_strfreev(param->allowed);
        param->allowed = sc_json_to_strv(sc_json_get(plan->allowed, param->name));
    } else if (allowed) {
        g_strfreev(param->allowed);
        param->allowed = g_strsplit(allowed, ",", -1);
        for (char **value = param->allowed; *value; value++)
            g_strstrip(*value);
    }
    set_bound(&param->minimum, sc_json_get(plan->minimum, param->name));
    set_bound(&param->maximum, sc_json_get(plan->maximum, param->name));
}

bool sc_plan_constrain(const ScPlan *plan, ScOperation *op, GError **error)
{
    if (!check_param_names(plan, error))
        return false;

    for (guint i = 0; i < op->params->len; i++)
        constrain_param(plan, op->params->pdata[i]);

    for (guint i = 0; i < sc_plan_run_count(plan); i++) {
        g_autoptr(ScJson) bound = sc_params_bind(op->params, plan->runs[i].examples, error);

        if (!bound) {
            g_prefix_error(error, "example %u does not fit: ", i + 1);
            return sc_advise(error, "change the example, or set --enum, --min or --max anew");
        }
    }
    return true;
}
