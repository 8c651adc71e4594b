#include "extract/page_rows.h"

#include <string.h>

#include "base/limits.h"
#include "base/regex.h"
#include "html/document.h"
#include "html/field.h"
#include "json/path.h"

/* Rows that lie inside one another, or share their fields, cost the square of the page's size. */
#define MAX_NODES_IN_ROWS 50000000
#define BYTES_AROUND_VALUE 16

#define PLACEHOLDER "(?i)^(loading( \\w+)?|please wait) ?(\\.{3}|…)$"

typedef struct {
    ScSelector *items;
    ScSelector *empty;
    GPtrArray *fields; /* of ScHtmlField, in the recipe's order */
    size_t bytes_read;
} Compiled;

static void compiled_clear(Compiled *compiled)
{
    sc_selector_free(compiled->items);
    sc_selector_free(compiled->empty);
    g_ptr_array_unref(compiled->fields);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Compiled, compiled_clear)

/* Returns the name that a field has in the records of `list`, or NULL if it is not one of theirs.
 */
static const char *name_in_records(const char *name, const char *list)
{
    return g_str_has_prefix(name, list) &&
                   g_str_has_prefix(name + strlen(list), SC_RECORD_FIELD_MARK)
               ? name + strlen(list) + strlen(SC_RECORD_FIELD_MARK)
               : NULL;
}

static bool check_has_list(const ScHtmlRecipe *recipe, const char *name, GError **error)
{
    for (guint i = 0; i < recipe->fields->len; i++) {
        const ScField *list = recipe->fields->pdata[i];

        if (name_in_records(name, list->name) && g_str_has_prefix(list->spec, "all:") &&
            !strstr(list->name, SC_RECORD_FIELD_MARK))
            return true;
    }
    sc_fail(error, SC_ERROR_INPUT, "field \"%s\" belongs to no list", name);
    return sc_advise(error, "add a field that selects the records, as %.*s=all:SELECTOR",
                     (int)(strstr(name, SC_RECORD_FIELD_MARK) - name), name);
}

static bool compile(const ScHtmlRecipe *recipe, Compiled *compiled, GError **error)
{
    compiled->fields = g_ptr_array_new_with_free_func((GDestroyNotify)sc_html_field_free);
    if (!(compiled->items = sc_selector_parse(recipe->items, error))) {
        g_prefix_error(error, "items: ");
        return false;
    }
    if (recipe->empty && !(compiled->empty = sc_selector_parse(recipe->empty, error))) {
        g_prefix_error(error, "empty: ");
        return false;
    }
    for (guint i = 0; i < recipe->fields->len; i++) {
        const ScField *field = recipe->fields->pdata[i];
        ScHtmlField *parsed = sc_html_field_parse(field->spec, error);

        if (!parsed) {
            g_prefix_error(error, "field \"%s\": ", field->name);
            return false;
        }
        g_ptr_array_add(compiled->fields, parsed);
        if (strstr(field->name, SC_RECORD_FIELD_MARK) &&
            !check_has_list(recipe, field->name, error))
            return false;
    }
    return true;
}

bool sc_html_recipe_validate(const ScHtmlRecipe *recipe, GError **error)
{
    g_auto(Compiled) compiled = {0};

    if (!compile(recipe, &compiled, error))
        return false;

    g_autoptr(ScPath) within = sc_path_parse(recipe->within, error);
    g_autoptr(ScSelector) hidden =
        within && recipe->hidden ? sc_selector_parse(recipe->hidden, error) : NULL;

    if (within && (hidden || !recipe->hidden))
        return true;
    g_prefix_error(error, "%s: ", within ? "hidden" : "within");
    return false;
}

/* Counts the text toward the limit on values. Returns whether it is not empty. */
static bool count_value(Compiled *compiled, const char *text)
{
    compiled->bytes_read += text ? strlen(text) + BYTES_AROUND_VALUE : 0;
    return text && *text;
}

/* Sets the field in the row. Returns whether its value is not empty. */
static bool read_field(Compiled *compiled, ScJson *row, const char *name, const ScHtmlField *field,
                       const ScNode *item)
{
    if (sc_html_field_is_list(field)) {
        g_auto(GStrv) texts = sc_html_field_read_all(field, item);

        sc_json_set_strv(row, name, (const char *const *)texts);
        for (char **text = texts; *text; text++)
            count_value(compiled, *text);
        return texts[0] != NULL;
    }

    g_autofree char *text = sc_html_field_read(field, item);

    sc_json_set_string(row, name, text);
    return count_value(compiled, text);
}

bool sc_html_recipe_has_records(const ScHtmlRecipe *recipe)
{
    for (guint i = 0; recipe && i < recipe->fields->len; i++) {
        if (strstr(((const ScField *)recipe->fields->pdata[i])->name, SC_RECORD_FIELD_MARK))
            return true;
    }
    return false;
}

static bool has_records(const ScHtmlRecipe *recipe, const char *list)
{
    for (guint i = 0; i < recipe->fields->len; i++) {
        if (name_in_records(((const ScField *)recipe->fields->pdata[i])->name, list))
            return true;
    }
    return false;
}

/* Sets the field at `index` to a record for each of its elements. Returns whether there are any. */
static bool read_records(ScJson *row, const ScHtmlRecipe *recipe, Compiled *compiled, guint index,
                         const ScNode *item)
{
    const char *list = ((const ScField *)recipe->fields->pdata[index])->name;
    g_autoptr(GPtrArray) elements = sc_html_field_find_all(compiled->fields->pdata[index], item);
    ScJson *records = sc_json_set_array(row, list);

    for (guint i = 0; i < elements->len && compiled->bytes_read <= SC_MAX_ANSWER_BYTES; i++) {
        const ScNode *element = elements->pdata[i];
        ScJson *record = sc_json_append_object(records);

        /* Records that lie inside one another are searched again for each. */
        compiled->bytes_read += element->size;
        for (guint j = 0; j < recipe->fields->len; j++) {
            const char *name =
                name_in_records(((const ScField *)recipe->fields->pdata[j])->name, list);

            if (name)
                read_field(compiled, record, name, compiled->fields->pdata[j], element);
        }
    }
    return elements->len > 0;
}

static bool read_row(ScJson *row, const ScHtmlRecipe *recipe, Compiled *compiled,
                     const ScNode *item)
{
    bool has_content = false;

    if (recipe->fields->len == 0) {
        g_autofree char *text = sc_node_text(item);

        sc_json_set_string(row, "text", text);
        return count_value(compiled, text);
    }
    for (guint i = 0; i < recipe->fields->len; i++) {
        const ScField *field = recipe->fields->pdata[i];

        if (sc_html_field_is_list(compiled->fields->pdata[i]) && has_records(recipe, field->name))
            has_content |= read_records(row, recipe, compiled, i, item);
        else if (!strstr(field->name, SC_RECORD_FIELD_MARK))
            has_content |= read_field(compiled, row, field->name, compiled->fields->pdata[i], item);
    }
    return has_content;
}

static bool fail_overlapping(const ScHtmlRecipe *recipe, GError **error)
{
    sc_fail(error, SC_ERROR_LIMIT, "the rows of \"%s\" overlap so much that they pass the limit",
            recipe->items);
    return sc_advise(error,
                     "choose items that do not lie inside one another, and fields inside them");
}

static size_t count_nodes(const GPtrArray *items)
{
    size_t count = 0;

    for (guint i = 0; i < items->len; i++)
        count += ((const ScNode *)items->pdata[i])->size;
    return count;
}

/* Leaves *data NULL when every item is blank, as the placeholders of a page still loading are. */
static bool read_rows(const ScHtmlRecipe *recipe, Compiled *compiled, const GPtrArray *items,
                      ScJson **data, GError **error)
{
    g_autoptr(ScJson) rows = sc_json_new_array();
    bool has_content = false;

    if (count_nodes(items) > MAX_NODES_IN_ROWS)
        return fail_overlapping(recipe, error);
    for (guint i = 0; i < items->len; i++) {
        g_autoptr(ScJson) row = sc_json_new_object();

        has_content |= read_row(row, recipe, compiled, items->pdata[i]);
        if (compiled->bytes_read > SC_MAX_ANSWER_BYTES)
            return fail_overlapping(recipe, error);
        if (sc_json_length(row))
            sc_json_append(rows, row);
    }
    for (guint i = 0; i < compiled->fields->len; i++) {
        if (!sc_html_field_check(compiled->fields->pdata[i], error))
            return false;
    }
    *data = has_content ? g_steal_pointer(&rows) : NULL;
    return true;
}

static bool has_only_placeholders(const ScJson *value)
{
    const char *text = sc_json_string(value);

    for (size_t i = 0; i < sc_json_length(value); i++) {
        if (!has_only_placeholders(sc_json_at(value, i)))
            return false;
    }
    return !text || !*text || sc_regex_occurs(PLACEHOLDER, text, -1);
}

bool sc_page_rows_read(const ScHtmlRecipe *recipe, const ScDocument *document,
                       ScExtraction *extraction, GError **error)
{
    g_auto(Compiled) compiled = {0};

    if (!compile(recipe, &compiled, error))
        return false;

    const ScNode *root = sc_document_visible(document);
    g_autoptr(GPtrArray) items = sc_select_all(root, recipe->items);

    if (!read_rows(recipe, &compiled, items, &extraction->data, error))
        return false;
    if (extraction->data && has_only_placeholders(extraction->data)) {
        g_clear_pointer(&extraction->data, sc_json_unref);
        extraction->finding = SC_FOUND_NOTHING;
        extraction->reason = g_strdup("every field says that the page is still loading");
    } else if (extraction->data) {
        extraction->finding = SC_FOUND_DATA;
    } else if (compiled.empty && sc_selector_first(compiled.empty, root)) {
        extraction->finding = SC_FOUND_NO_RESULTS;
        extraction->data = sc_json_new_array();
    } else if (items->len) {
        extraction->finding = SC_FOUND_NOTHING;
        extraction->reason = g_strdup_printf(
            "the selector \"%s\" matched %u items, but none of their fields was found",
            recipe->items, items->len);
    } else {
        bool is_empty = sc_selector_finds_empty_container(compiled.items, root);

        extraction->finding = is_empty ? SC_FOUND_EMPTY_CONTAINER : SC_FOUND_NOTHING;
        extraction->data = is_empty ? sc_json_new_array() : NULL;
        extraction->reason = g_strdup_printf("the selector \"%s\" matched nothing", recipe->items);
    }
    return true;
}
