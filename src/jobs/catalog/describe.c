#include "catalog/describe.h"

#include "base/text.h"
#include "extract/extract.h"
#include "extract/page_rows.h"
#include "extract/pick.h"
#include "extract/shape.h"
#include "spec/params.h"
#include "spec/site.h"
#include "value/typing.h"

static void set_readback(ScJson *summary, const ScJson *readback)
{
    if (!readback)
        return;

    ScJson *shown = sc_json_set_object(summary, "readback");

    sc_json_set(shown, "op", sc_json_get(sc_json_get(readback, "read"), "name"));
    sc_json_merge_keys(shown, readback, (const char *const[]){"op", "args", "find", NULL});
}

ScJson *sc_operation_summary(const ScSite *site, const ScOperation *operation)
{
    g_autoptr(ScJson) spec = sc_operation_to_json(operation);
    g_autofree char *signature = sc_operation_signature(operation);
    g_auto(GStrv) fields = sc_recipe_field_names(operation->recipe);
    ScJson *summary = sc_json_new_object();

    for (guint i = 0; i < operation->params->len; i++)
        sc_json_remove(sc_json_at(sc_json_get(spec, "params"), i), "sends");
    sc_json_set_string(summary, "name", operation->name);
    sc_json_set_string(summary, "signature", signature);
    sc_json_merge_keys(summary, spec,
                       (const char *const[]){"description", "readOnly", "params", NULL});
    if (fields[0])
        sc_json_set_strv(summary, "returns", (const char *const *)fields);
    sc_json_merge_keys(summary, spec,
                       (const char *const[]){"paging", "links", "unproven", "madeByAgent", NULL});
    set_readback(summary, sc_json_get(spec, "readback"));
    if (operation->min_tier > 1)
        sc_json_set_integer(summary, "minTier", operation->min_tier);
    if (operation->learned_logged_in)
        sc_json_set_boolean(summary, "learnedLoggedIn", true);
    sc_json_set(summary, "pulledFrom", sc_json_get(sc_operation_sharing(site, operation), "from"));
    return summary;
}

/* Returns the JSON type of an HTML recipe's field, or NULL if it has no such field. */
static const char *html_field_type(const ScHtmlRecipe *html, const char *name)
{
    for (guint i = 0; html && i < html->fields->len; i++) {
        const ScField *field = html->fields->pdata[i];

        if (sc_text_equal(field->name, name))
            return g_str_has_prefix(field->spec, "all:") ? "array" : "string";
    }
    return NULL;
}

static void set_field(ScJson *fields, const char *name, const char *declared, const char *observed)
{
    ScJson *field = sc_json_set_object(fields, name);
    const char *undeclared_source = observed ? "observed" : "unknown";

    sc_json_set_string(field, "type", declared ? declared : observed);
    sc_json_set_string(field, "source", declared ? "declared" : undeclared_source);
}

static void describe_fields(ScJson *fields, const ScRecipe *recipe)
{
    const ScHtmlRecipe *html = recipe->format == SC_FORMAT_HTML ? recipe->html : NULL;
    g_auto(GStrv) row_keys = sc_shape_row_keys(recipe);

    for (char **entry = recipe->pick ? recipe->pick : row_keys; *entry; entry++) {
        g_autofree char *name = sc_pick_entry_name(*entry);
        g_autofree char *path = sc_pick_entry_path(*entry);

        set_field(fields, name,
                  sc_pick_entry_regex(*entry) ? "string" : html_field_type(html, path),
                  sc_shape_type(recipe, *entry));
    }
    if (!html || sc_json_length(fields) > 0)
        return;
    for (guint i = 0; i < html->fields->len; i++) {
        const char *name = ((ScField *)html->fields->pdata[i])->name;

        if (!strstr(name, SC_RECORD_FIELD_MARK))
            set_field(fields, name, html_field_type(html, name), NULL);
    }
}

/* Says what --typed makes of each field that is text. */
static void describe_kinds(ScJson *fields, const ScOperation *operation)
{
    for (size_t i = 0; i < sc_json_length(fields); i++) {
        ScValueKind kind = sc_value_kind_learned(operation, sc_json_key_at(fields, i));
        ScJson *field = sc_json_at(fields, i);

        if (kind != SC_VALUE_TEXT && sc_text_equal(sc_json_get_string(field, "type"), "string"))
            sc_json_set_string(field, "typed", sc_value_kind_name(kind));
    }
}

static const char *cardinality(const ScRecipe *recipe)
{
    const char *type = sc_shape_type(recipe, NULL);

    if (recipe->extract && sc_text_find(recipe->extract, -1, "[*]"))
        return "list";
    if (recipe->format == SC_FORMAT_HTML && !recipe->html)
        return "one";
    if (recipe->format == SC_FORMAT_HTML)
        return recipe->extract && *recipe->extract ? "unknown" : "list";
    if (!type)
        return "unknown";
    return sc_text_equal(type, "array") ? "list" : "one";
}

static ScJson *describe_operation(const ScSite *site, const ScOperation *operation)
{
    g_autoptr(ScJson) spec = sc_operation_to_json(operation);
    g_autoptr(ScJson) params = sc_params_schema(operation->params);
    ScJson *description = sc_json_new_object();

    sc_json_set_string(description, "site", site->name);
    sc_json_set_string(description, "op", operation->name);
    sc_json_set_string(description, "description", operation->description);
    sc_json_set_boolean(description, "readOnly", operation->read_only);
    sc_json_set(description, "params", params);

    ScJson *output = sc_json_set_object(description, "output");

    sc_json_set_string(output, "cardinality", cardinality(operation->recipe));
    describe_fields(sc_json_set_object(output, "fields"), operation->recipe);
    describe_kinds(sc_json_get(output, "fields"), operation);
    sc_json_set(description, "links", sc_json_get(spec, "links"));
    return description;
}

ScJson *sc_site_describe(const ScSite *site, const char *name, GError **error)
{
    if (name) {
        const ScOperation *operation = sc_site_find_operation(site, name, error);

        return operation ? describe_operation(site, operation) : NULL;
    }

    ScJson *result = sc_json_new_object();

    sc_json_set_string(result, "site", site->name);

    ScJson *operations = sc_json_set_array(result, "operations");

    for (guint i = 0; i < site->operations->len; i++) {
        g_autoptr(ScJson) description = describe_operation(site, site->operations->pdata[i]);

        sc_json_append(operations, description);
    }
    return result;
}
