#include "catalog/link.h"

#include <string.h>

#include "base/spelling.h"
#include "base/text.h"
#include "dataset/identity.h"
#include "extract/extract.h"
#include "extract/pick.h"
#include "spec/params.h"
#include "spec/site.h"
#include "store/sites.h"
#include "json/path.h"

#define LAST_SEGMENT "lastPathSegment"

bool sc_operation_check_field(const ScOperation *source, const char *from, GError **error)
{
    g_auto(GStrv) fields = sc_recipe_field_names(source->recipe);
    g_autofree char *first = g_strndup(from, strcspn(from, ".["));
    const char *const *names = (const char *const *)fields;

    if (g_strv_contains(names, from))
        return true;
    if (!fields[0] || g_strv_contains(names, first)) {
        g_autoptr(ScPath) path = sc_path_parse(from, error);

        return path;
    }

    g_autofree char *hint = sc_did_you_mean(first, names);
    g_autofree char *all = g_strjoinv(", ", fields);

    sc_fail(error, SC_ERROR_INPUT, "%s returns no field \"%s\"%s", source->name, first, hint);
    return sc_advise(error, "name one of its fields: %s", all);
}

static bool check_target(const ScSite *site, const ScLink *link, GError **error)
{
    const ScOperation *target = sc_site_find_operation(site, link->operation, error);

    if (!target)
        return false;
    if (sc_operation_find_param(target, link->argument))
        return true;

    g_autofree const char **names = sc_names_of(target->params);
    g_autofree char *hint = sc_did_you_mean(link->argument, names);
    g_autofree char *signature = sc_operation_signature(target);

    sc_fail(error, SC_ERROR_INPUT, "%s takes no argument \"%s\"%s", target->name, link->argument,
            hint);
    return sc_advise(error, "link to an argument of %s", signature);
}

static bool check_transform(const char *transform, GError **error)
{
    g_autoptr(ScJson) nothing = sc_json_new_null();
    g_autoptr(ScJson) value = NULL;

    if (!transform || sc_text_equal(transform, LAST_SEGMENT))
        return true;
    if (strchr(transform, '~'))
        return sc_pick_value(transform, nothing, &value, error);

    g_autofree char *hint = sc_did_you_mean(transform, (const char *[]){LAST_SEGMENT, NULL});

    sc_fail(error, SC_ERROR_INPUT, "unknown transform \"%s\"%s", transform, hint);
    return sc_advise(error, "use " LAST_SEGMENT " or [path]~regex");
}

/* Fails unless the link's field, target and transform all exist. */
static bool check_link(const ScSite *site, const ScOperation *source, const ScLink *link,
                       GError **error)
{
    return sc_operation_check_field(source, link->from, error) && check_target(site, link, error) &&
           check_transform(link->transform, error);
}

/* Returns the last segment of a URL's path, not decoded, or NULL if the path has none. */
static ScJson *last_segment(const char *url)
{
    g_autofree char *path = NULL;

    if (!url ||
        !g_uri_split(url, G_URI_FLAGS_ENCODED | G_URI_FLAGS_PARSE_RELAXED, NULL, NULL, NULL, NULL,
                     &path, NULL, NULL, NULL) ||
        !path[strspn(path, "/")])
        return NULL;

    size_t end = strcspn(url, "?#");

    while (end > 0 && url[end - 1] == '/')
        end--;

    size_t start = end;

    while (start > 0 && url[start - 1] != '/')
        start--;
    return sc_json_new_string_with_length(url + start, end - start);
}

ScJson *sc_link_value(const ScLink *link, const ScJson *item, GError **error)
{
    g_autoptr(ScJson) field = sc_row_field(item, link->from);
    g_autoptr(ScJson) value = NULL;

    if (sc_json_type(field) == SC_JSON_NULL) {
        sc_fail(error, SC_ERROR_INPUT, "the item has no \"%s\"", link->from);
        sc_advise(error, "give an item that has that field");
        return NULL;
    }
    if (!link->transform)
        return g_steal_pointer(&field);
    if (sc_text_equal(link->transform, LAST_SEGMENT))
        value = last_segment(sc_json_string(field));
    else if (!sc_pick_value(link->transform, field, &value, error))
        return NULL;
    if (!value) {
        sc_fail(error, SC_ERROR_INPUT, "%s finds nothing in the item's \"%s\"", link->transform,
                link->from);
        sc_advise(error, "choose another item, or call %s with a value of your own for %s",
                  link->operation, link->argument);
    }
    return g_steal_pointer(&value);
}

static const ScLink *find_link(const ScSite *site, const ScOperation *source, gint64 index,
                               GError **error)
{
    if (index >= 0 && index < source->links->len)
        return source->links->pdata[index];
    sc_fail(error, SC_ERROR_INPUT, "%s has %u links, counted from 0, and no link %" G_GINT64_FORMAT,
            source->name, source->links->len, index);
    sc_advise(error, "run `sitecall ops %s` to see its links", site->name);
    return NULL;
}

ScJson *sc_link_prepare(const ScSite *site, const char *operation, gint64 index, const ScJson *item,
                        const ScJson *extra, GError **error)
{
    const ScOperation *source = sc_site_find_operation(site, operation, error);
    const ScLink *link = source ? find_link(site, source, index, error) : NULL;

    if (!link || !check_link(site, source, link, error))
        return NULL;

    const ScOperation *target = sc_site_find_operation(site, link->operation, NULL);
    g_autoptr(ScJson) value = sc_link_value(link, item, error);
    g_autoptr(ScJson) given = sc_json_new_object();

    if (!value)
        return NULL;
    sc_json_merge(given, extra);
    sc_json_set(given, link->argument, value);

    g_autoptr(ScJson) arguments = sc_params_bind(target->params, given, error);

    if (!arguments)
        return NULL;

    ScJson *call = sc_json_new_object();

    sc_json_set_string(call, "site", site->name);
    sc_json_set_string(call, "op", target->name);
    sc_json_set(call, "args", arguments);
    sc_json_set_boolean(call, "readOnly", target->read_only);
    return call;
}

/* Either name may hold dots, so OP.ARG is cut after the longest name of an operation. */
static const char *find_dot(const ScSite *site, const char *target)
{
    const char *dot = strchr(target, '.');

    for (const char *at = dot; at; at = strchr(at + 1, '.')) {
        g_autofree char *name = g_strndup(target, (size_t)(at - target));

        if (sc_site_find_operation(site, name, NULL))
            dot = at;
    }
    return dot;
}

bool sc_link_set_target(ScLink *link, const ScSite *site, const char *target, GError **error)
{
    const char *dot = find_dot(site, target);

    if (!dot) {
        sc_fail(error, SC_ERROR_INPUT, "--to must be OP.ARG, not \"%s\"", target);
        return sc_advise(error, "run `sitecall ops %s` to see the operations and their arguments",
                         site->name);
    }
    link->operation = g_strndup(target, (size_t)(dot - target));
    link->argument = g_strdup(dot + 1);
    return true;
}

typedef struct {
    const char *operation;
    const ScLink *link;
    ScJson *links;
} Declaration;

static bool declare(ScSite *site, void *user_data, GError **error)
{
    Declaration *declaration = user_data;
    const ScLink *link = declaration->link;
    ScOperation *source = sc_site_find_operation(site, declaration->operation, error);

    if (!source || !check_link(site, source, link, error))
        return false;
    for (guint i = source->links->len; i-- > 0;) {
        const ScLink *earlier = source->links->pdata[i];

        if (sc_text_equal(earlier->from, link->from) &&
            sc_text_equal(earlier->operation, link->operation) &&
            sc_text_equal(earlier->argument, link->argument))
            g_ptr_array_remove_index(source->links, i);
    }
    g_ptr_array_add(source->links, sc_link_copy(link));

    g_autoptr(ScJson) written = sc_operation_to_json(source);

    declaration->links = sc_json_ref(sc_json_get(written, "links"));
    return true;
}

ScJson *sc_link_declare(ScStore *store, const char *site, const char *operation, const ScLink *link,
                        GError **error)
{
    Declaration declaration = {operation, link};
    bool saved = sc_sites_change(store, site, NULL, declare, &declaration, error);
    g_autoptr(ScJson) links = declaration.links;

    return saved ? g_steal_pointer(&links) : NULL;
}
