#include "extract/where.h"

#include <string.h>

#include "base/names.h"
#include "base/text.h"
#include "extract/paths.h"
#include "extract/pick.h"
#include "template/holes.h"

typedef struct {
    char *field;
    ScPath *path;
    bool contains;
    bool is_negated;
    char *wanted; /* folded when `contains` */
} Filter;

struct ScWhere {
    GPtrArray *filters;
};

static void filter_free(void *pointer)
{
    Filter *filter = pointer;

    g_free(filter->field);
    sc_path_free(filter->path);
    g_free(filter->wanted);
    g_free(filter);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Filter, filter_free)

static const char *find_operator(const char *filter)
{
    return filter + sc_pick_path_length(filter, "~=");
}

static bool holes_are_filled(const char *template, const ScJson *arguments)
{
    g_auto(GStrv) names = sc_holes_names(template);

    for (char **name = names; *name; name++) {
        if (sc_json_type(sc_json_get(arguments, *name)) == SC_JSON_NULL)
            return false;
    }
    return true;
}

static bool add_filter(ScWhere *where, const char *text, const ScJson *arguments, GError **error)
{
    const char *sign = find_operator(text);
    g_autoptr(Filter) filter = g_new0(Filter, 1);

    if (!*sign) {
        sc_fail(error, SC_ERROR_INPUT, "it has neither ~ nor =");
        return sc_advise(
            error, "write field~{param} for contains, field={param} for equals, or field!=text");
    }
    filter->is_negated = *sign == '=' && sign > text && sign[-1] == '!';
    filter->field = g_strstrip(g_strndup(text, sign - filter->is_negated - text));
    filter->contains = *sign == '~';
    if (!(filter->path = sc_path_parse(filter->field, error)))
        return false;
    if (!holes_are_filled(sign + 1, arguments))
        return true;

    g_autofree char *wanted = sc_holes_fill_plain(sign + 1, arguments);

    filter->wanted = filter->contains ? sc_text_fold(wanted) : g_steal_pointer(&wanted);
    g_ptr_array_add(where->filters, g_steal_pointer(&filter));
    return true;
}

ScWhere *sc_where_new(const char *const *filters, const ScJson *arguments, GError **error)
{
    g_autoptr(ScWhere) where = g_new(ScWhere, 1);

    where->filters = g_ptr_array_new_with_free_func(filter_free);
    for (; *filters; filters++) {
        if (!add_filter(where, *filters, arguments, error)) {
            g_prefix_error(error, "filter \"%s\": ", *filters);
            return NULL;
        }
    }
    return g_steal_pointer(&where);
}

void sc_where_free(ScWhere *where)
{
    if (!where)
        return;
    g_ptr_array_unref(where->filters);
    g_free(where);
}

static ScJson *read_field(const Filter *filter, const ScJson *rows, size_t index)
{
    g_autoptr(ScJson) row = sc_json_transient_at(rows, index);
    const ScJson *member = sc_json_get(row, filter->field);

    if (member)
        return sc_json_ref(member);
    return row ? sc_recipe_path_get(filter->path, row) : NULL;
}

static bool scalar_passes(const Filter *filter, const ScJson *value)
{
    const char *text = sc_json_scalar_text(value);

    if (!text)
        return false;
    if (filter->contains) {
        g_autofree char *folded = sc_text_fold(text);

        return strstr(folded, filter->wanted) != NULL;
    }
    if (sc_json_is(value, SC_JSON_NUMBER)) {
        g_autoptr(ScJson) number = sc_json_parse(filter->wanted, -1, NULL);

        return number && sc_json_equal(number, value);
    }
    return sc_text_equal(text, filter->wanted);
}

/* A field that is a list, such as tags, passes when one of its items does. */
static bool value_passes(const Filter *filter, const ScJson *value)
{
    if (!sc_json_is(value, SC_JSON_ARRAY))
        return scalar_passes(filter, value);
    for (size_t i = 0; i < sc_json_length(value); i++) {
        if (scalar_passes(filter, sc_json_at(value, i)))
            return true;
    }
    return false;
}

/* Marks the rows that fail the filter. Returns whether any row had a value to compare. */
static bool mark_failing(const Filter *filter, const ScJson *rows, const ScJson *raw_rows,
                         bool *failing)
{
    bool seen = false;

    for (size_t i = 0; i < sc_json_length(rows); i++) {
        g_autoptr(ScJson) value = read_field(filter, rows, i);

        if (!value)
            value = read_field(filter, raw_rows, i);
        seen |= value && !sc_json_is(value, SC_JSON_OBJECT);
        failing[i] |= value_passes(filter, value) == filter->is_negated;
    }
    return seen || filter->is_negated;
}

GArray *sc_where_select(const ScWhere *where, const ScJson *rows, const ScJson *raw_rows,
                        GError **error)
{
    size_t count = sc_json_length(rows);
    g_autofree bool *failing = g_new0(bool, count + 1);

    for (guint i = 0; count && i < where->filters->len; i++) {
        const Filter *filter = where->filters->pdata[i];

        if (!mark_failing(filter, rows, raw_rows, failing)) {
            sc_fail(error, SC_ERROR_DRIFT, "no row has the field \"%s\" to filter by",
                    filter->field);
            return NULL;
        }
    }

    GArray *selected = g_array_new(FALSE, FALSE, sizeof(size_t));

    for (size_t i = 0; i < count; i++) {
        if (!failing[i])
            g_array_append_val(selected, i);
    }
    return selected;
}

bool sc_where_passes(const ScWhere *where, const ScJson *value)
{
    g_autoptr(ScJson) rows = sc_json_new_array();

    sc_json_append(rows, value);

    g_autoptr(GArray) selected = sc_where_select(where, rows, NULL, NULL);

    return selected && selected->len == 1;
}

bool sc_where_has_constant(const char *const *filters)
{
    for (; filters && *filters; filters++) {
        if (holes_are_filled(find_operator(*filters), NULL))
            return true;
    }
    return false;
}

char **sc_where_params(const char *const *filters)
{
    GPtrArray *params = g_ptr_array_new();

    for (; filters && *filters; filters++) {
        g_auto(GStrv) names = sc_holes_names(find_operator(*filters));

        for (char **name = names; *name; name++)
            sc_names_add(params, *name);
    }
    g_ptr_array_add(params, NULL);
    return (char **)g_ptr_array_free(params, FALSE);
}
