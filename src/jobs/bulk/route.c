#include "bulk/route.h"

#include <string.h>

#include "base/limits.h"
#include "base/text.h"
#include "catalog/link.h"
#include "dataset/address.h"
#include "dataset/identity.h"
#include "spec/params.h"
#include "spec/site.h"
#include "json/rows.h"

struct ScRoutePlan {
    const ScOperation *target;
    GPtrArray *links;  /* of ScLink: those declared, and one for each field of a param's name */
    char *address;     /* the field that holds the target's address, or NULL */
    ScJson *addressed; /* the arguments that it gave for one row */
};

void sc_route_plan_free(ScRoutePlan *plan)
{
    if (!plan)
        return;
    g_ptr_array_unref(plan->links);
    g_free(plan->address);
    sc_json_unref(plan->addressed);
    g_free(plan);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScRoutePlan, sc_route_plan_free)

static bool is_linked(const ScRoutePlan *plan, const char *param)
{
    for (guint i = 0; i < plan->links->len; i++) {
        if (sc_text_equal(((const ScLink *)plan->links->pdata[i])->argument, param))
            return true;
    }
    return sc_json_get(plan->addressed, param);
}

static bool is_paging(const ScOperation *op, const char *param)
{
    return op->paging && sc_text_equal(op->paging->param, param);
}

/* Returns an object with the fields of all rows as its keys. */
static ScJson *fields_of(const ScJson *rows)
{
    ScJson *fields = sc_json_new_object();

    for (size_t i = 0; i < sc_rows_count(rows); i++) {
        if (sc_json_is(sc_rows_at(rows, i), SC_JSON_OBJECT))
            sc_json_merge(fields, sc_rows_at(rows, i));
    }
    return fields;
}

/* Returns the arguments that the field gives in each row, or NULL unless most of its values fit. */
static ScJson *read_addresses(const ScOperation *target, const ScJson *rows, const char *field)
{
    g_autoptr(ScJson) all = sc_json_new_array();

    for (size_t i = 0; i < sc_rows_count(rows); i++) {
        const char *text = sc_json_get_string(sc_rows_at(rows, i), field);
        g_autoptr(ScJson) arguments = text ? sc_address_arguments(target, text) : NULL;

        if (arguments)
            sc_json_append(all, arguments);
    }
    return 2 * sc_json_length(all) > sc_rows_having(rows, field) ? g_steal_pointer(&all) : NULL;
}

static bool fail_between(const char *one, const char *other, const ScOperation *target,
                         GError **error)
{
    return sc_fail(error, SC_ERROR_INPUT, "both \"%s\" and \"%s\" might lead to %s", one, other,
                   target->name);
}

static bool find_address(ScRoutePlan *plan, const ScJson *rows, const ScJson *fields,
                         GError **error)
{
    g_autoptr(ScJson) chosen = NULL;

    for (size_t i = 0; i < sc_json_length(fields); i++) {
        const char *field = sc_json_key_at(fields, i);
        g_autoptr(ScJson) all = read_addresses(plan->target, rows, field);

        if (all && chosen && !sc_json_equal(all, chosen))
            return fail_between(plan->address, field, plan->target, error);
        if (all && !chosen) {
            plan->address = g_strdup(field);
            plan->addressed = sc_json_ref(sc_json_at(all, 0));
            chosen = g_steal_pointer(&all);
        }
    }
    return true;
}

/* Beside `id`, an `authorId` or an `author` with an `id` may as well be the one that is meant. */
static const char *find_rival(const ScJson *fields, const char *name)
{
    g_autofree char *joined = g_strconcat("_", name, NULL);
    g_autofree char *capital = g_strdup(name);

    capital[0] = g_ascii_toupper(capital[0]);
    for (size_t i = 0; i < sc_json_length(fields); i++) {
        const char *field = sc_json_key_at(fields, i);

        if (!sc_text_equal(field, name) &&
            (g_str_has_suffix(field, joined) || g_str_has_suffix(field, capital) ||
             sc_json_get(sc_json_at(fields, i), name)))
            return field;
    }
    return NULL;
}

static bool link_by_names(ScRoutePlan *plan, const ScJson *fields, GError **error)
{
    bool has_lead = plan->links->len || plan->address;

    for (guint i = 0; i < plan->target->params->len; i++) {
        const ScParam *param = plan->target->params->pdata[i];
        const char *rival = find_rival(fields, param->name);

        if (is_linked(plan, param->name) || is_paging(plan->target, param->name) ||
            !sc_json_get(fields, param->name) || (has_lead && !sc_param_must_be_given(param)))
            continue;
        if (rival)
            return fail_between(param->name, rival, plan->target, error);

        ScLink *link = sc_link_new();

        link->from = g_strdup(param->name);
        link->argument = g_strdup(param->name);
        g_ptr_array_add(plan->links, link);
    }
    return true;
}

/* Returns a param that nothing fills, or NULL. */
static const ScParam *find_unfilled(const ScRoutePlan *plan, const ScOperation *source)
{
    const GPtrArray *params = plan->target->params;

    for (guint i = 0; i < params->len; i++) {
        const ScParam *param = params->pdata[i];

        if (sc_param_must_be_given(param) && !is_linked(plan, param->name) &&
            !sc_operation_find_param(source, param->name))
            return param;
    }
    return NULL;
}

ScRoutePlan *sc_route_plan_new(const ScSite *site, const ScOperation *source,
                               const ScOperation *target, const ScJson *rows, GError **error)
{
    g_autoptr(ScRoutePlan) plan = g_new(ScRoutePlan, 1);
    g_autoptr(ScJson) fields = fields_of(rows);

    *plan = (ScRoutePlan){target, g_ptr_array_new_with_free_func((GDestroyNotify)sc_link_free)};
    for (guint i = 0; i < source->links->len; i++) {
        const ScLink *link = source->links->pdata[i];

        if (sc_text_equal(link->operation, target->name))
            g_ptr_array_add(plan->links, sc_link_copy(link));
    }

    bool is_declared = plan->links->len && !find_unfilled(plan, source);
    bool is_clear = (is_declared || find_address(plan, rows, fields, error)) &&
                    link_by_names(plan, fields, error);
    const ScParam *unfilled = find_unfilled(plan, source);

    if (is_clear && !unfilled && (plan->links->len || plan->address))
        return g_steal_pointer(&plan);
    if (is_clear)
        sc_fail(error, SC_ERROR_INPUT, "no field of %s is known to lead to %s", source->name,
                target->name);
    sc_advise(error, "say which does: `sitecall link %s %s --from FIELD --to %s.%s`", site->name,
              source->name, target->name, unfilled ? unfilled->name : "ARG");
    return NULL;
}

static bool is_blank(const ScJson *row, const char *field)
{
    g_autoptr(ScJson) value = sc_row_field(row, field);

    return sc_json_type(value) == SC_JSON_NULL || sc_text_equal(sc_json_string(value), "");
}

static ScJson *addressed_arguments(const ScRoutePlan *plan, const ScJson *row, GError **error)
{
    const char *url = sc_json_get_string(row, plan->address);
    ScJson *arguments = url ? sc_address_arguments(plan->target, url) : NULL;

    if (!arguments && !is_blank(row, plan->address)) {
        sc_fail(error, SC_ERROR_INPUT, "the row's %s is not the address of a page of %s",
                plan->address, plan->target->name);
        sc_advise(error, "learn an operation for such pages too, or leave these rows out");
    }
    return arguments;
}

ScJson *sc_route_plan_arguments(const ScRoutePlan *plan, const ScJson *row, const ScJson *asked,
                                GError **error)
{
    g_autoptr(ScJson) arguments =
        plan->address ? addressed_arguments(plan, row, error) : sc_json_new_object();

    for (guint i = 0; arguments && i < plan->links->len; i++) {
        const ScLink *link = plan->links->pdata[i];
        g_autoptr(ScJson) value =
            is_blank(row, link->from) ? NULL : sc_link_value(link, row, error);

        if (!value)
            return NULL;
        sc_json_set(arguments, link->argument, value);
    }
    for (guint i = 0; arguments && i < plan->target->params->len; i++) {
        const ScParam *param = plan->target->params->pdata[i];

        if (sc_param_must_be_given(param) && !sc_json_get(arguments, param->name))
            sc_json_set(arguments, param->name, sc_json_get(asked, param->name));
    }
    return g_steal_pointer(&arguments);
}
