#include "health/check.h"

#include "base/spelling.h"
#include "base/text.h"
#include "extract/where.h"
#include "health/cases.h"
#include "spec/params.h"
#include "store/sites.h"

typedef struct {
    const ScCheckChange *change;
    ScJson *checks;
} Recording;

static bool names_params(const ScOperation *op, const ScJson *arguments, GError **error)
{
    g_autofree const char **names = sc_names_of(op->params);

    for (size_t i = 0; i < sc_json_length(arguments); i++) {
        const char *name = sc_json_key_at(arguments, i);
        g_autofree char *nearest = sc_did_you_mean(name, names);

        if (!sc_operation_find_param(op, name))
            return sc_fail(error, SC_ERROR_INPUT, "%s has no param \"%s\"%s", op->name, name,
                           nearest);
    }
    return true;
}

/* Fails for a check that `verify` could never pass: one on a write, or one whose arguments the
 * params refuse although it does not expect `input`. */
static bool can_be_met(const ScOperation *op, const ScCheckChange *change, GError **error)
{
    if (!op->read_only) {
        sc_fail(error, SC_ERROR_INPUT, "%s is a write, which verify never sends", op->name);
        return sc_advise(error, "give it a read that proves it, with `sitecall readback`");
    }
    if (sc_text_equal(change->expect, "input"))
        return names_params(op, change->arguments, error);

    g_autoptr(ScJson) bound = sc_params_bind(op->params, change->arguments, error);

    return bound != NULL;
}

static bool are_filters(char **filters, const ScJson *arguments, GError **error)
{
    g_autoptr(ScWhere) where =
        filters ? sc_where_new((const char *const *)filters, arguments, error) : NULL;

    return !filters || where;
}

static bool assertions_can_be_met(const ScCheck *check, GError **error)
{
    if (!sc_text_equal(check->expect, "result") &&
        (check->min_rows || check->max_rows || check->some || check->every))
        return sc_fail(error, SC_ERROR_INPUT,
                       "a check that expects %s has no rows to assert anything of", check->expect);
    if (check->max_rows && check->max_rows < check->min_rows)
        return sc_fail(error, SC_ERROR_INPUT, "--max-rows is less than --min-rows");
    return are_filters(check->some, check->args, error) &&
           are_filters(check->every, check->args, error);
}

static bool same_arguments(const ScJson *one, const ScJson *other)
{
    for (size_t i = 0; i < sc_json_length(one); i++) {
        if (sc_arguments_differ_in(one, other, sc_json_key_at(one, i)))
            return false;
    }
    return sc_json_length(one) == sc_json_length(other);
}

static bool apply(ScOperation *op, const ScCheckChange *change, GError **error)
{
    guint place = 0;

    while (place < op->checks->len &&
           !same_arguments(((ScCheck *)op->checks->pdata[place])->args, change->arguments))
        place++;
    if (place < op->checks->len)
        g_ptr_array_remove_index(op->checks, place);
    else if (!change->expect)
        return sc_fail(error, SC_ERROR_INPUT, "%s has no check with those arguments", op->name);
    if (!change->expect)
        return true;

    ScCheck *check = sc_check_new();

    sc_json_unref(check->args);
    g_free(check->expect);
    check->args = change->arguments ? sc_json_copy(change->arguments) : sc_json_new_object();
    check->expect = g_strdup(change->expect);
    check->purpose = g_strdup(change->purpose);
    check->min_rows = (int)CLAMP(change->min_rows, 0, G_MAXINT);
    check->max_rows = (int)CLAMP(change->max_rows, 0, G_MAXINT);
    check->some = sc_json_length(change->some) ? sc_json_to_strv(change->some) : NULL;
    check->every = sc_json_length(change->every) ? sc_json_to_strv(change->every) : NULL;
    g_ptr_array_insert(op->checks, (int)place, check);
    return can_be_met(op, change, error) && assertions_can_be_met(check, error);
}

static bool change_site(ScSite *site, void *user_data, GError **error)
{
    Recording *recording = user_data;
    ScOperation *op = sc_site_find_operation(site, recording->change->operation, error);

    if (!op || !apply(op, recording->change, error))
        return false;
    for (guint i = 0; i < op->checks->len; i++) {
        g_autoptr(ScJson) check = sc_check_to_json(op->checks->pdata[i]);

        sc_json_append(recording->checks, check);
    }
    return true;
}

ScJson *sc_check_record(ScStore *store, const ScCheckChange *change, GError **error)
{
    g_autoptr(ScJson) result = sc_json_new_object();

    sc_json_set_string(result, "site", change->site);
    sc_json_set_string(result, "op", change->operation);

    Recording recording = {change, sc_json_set_array(result, "checks")};

    return sc_sites_change(store, change->site, NULL, change_site, &recording, error)
               ? g_steal_pointer(&result)
               : NULL;
}
