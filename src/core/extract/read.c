#include "extract/read.h"

#include <string.h>

#include "base/bytes.h"
#include "base/regex.h"
#include "base/text.h"
#include "extract/literal.h"
#include "extract/paths.h"
#include "extract/where.h"
#include "html/control.h"
#include "html/document.h"
#include "html/field.h"
#include "html/selector.h"
#include "template/holes.h"

/* Each reader returns NULL without an error when the value is simply not there. */

static const ScJson *find_only_row(const ScRead *read, const ScJson *rows, const ScJson *arguments,
                                   GError **error)
{
    const char *const filters[] = {read->where, NULL};
    g_autoptr(ScWhere) where = sc_where_new(filters, arguments, error);
    g_autoptr(GArray) selected = where ? sc_where_select(where, rows, NULL, error) : NULL;

    if (!selected)
        return NULL;
    if (selected->len == 1)
        return sc_json_at(rows, g_array_index(selected, size_t, 0));

    g_autofree char *filter = sc_holes_fill_plain(read->where ? read->where : "", arguments);

    if (selected->len == 0)
        sc_fail(error, SC_ERROR_INPUT, "the site lists no item with %s", filter);
    else
        sc_fail(error, SC_ERROR_INPUT, "the site lists %u items with %s, where one is needed",
                selected->len, filter);
    return NULL;
}

static ScJson *read_json(const ScRead *read, ScAnswer *answer, const ScJson *arguments,
                         GError **error)
{
    const ScJson *start = sc_answer_json(answer, error);
    g_autoptr(ScJson) rows = start && read->rows ? sc_recipe_path_lookup(read->rows, start) : NULL;

    if (read->rows)
        start =
            sc_json_is(rows, SC_JSON_ARRAY) ? find_only_row(read, rows, arguments, error) : NULL;
    return start ? sc_recipe_path_lookup(read->expression, start) : NULL;
}

static ScJson *read_css(const ScRead *read, ScAnswer *answer, GError **error)
{
    g_autoptr(ScHtmlField) field = sc_html_field_parse(read->expression, error);
    const ScDocument *document = field ? sc_answer_document(answer, error) : NULL;
    g_autofree char *text =
        document ? sc_html_field_read(field, sc_document_source(document)) : NULL;

    return sc_json_new_string(text);
}

static bool has_value(const ScNode *control)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);

    sc_control_add_values(control, values);
    return values->len && *(const char *)values->pdata[0];
}

/* Many servers clear a field that a form's request leaves out. A page may also repeat the form with
 * further fields, as for a reply to each comment, so one of the `controls` in a form that has no
 * unknown field is enough. */
static bool check_form_is_known(const char *unless, const ScNode *root, const GPtrArray *controls,
                                GError **error)
{
    g_autoptr(ScSelector) selector = sc_selector_parse(unless, error);

    if (!selector)
        return false;

    g_autoptr(GPtrArray) unknown = sc_selector_all(selector, root);
    g_autoptr(GHashTable) other_forms = g_hash_table_new(NULL, NULL);
    const char *name = NULL;

    for (guint i = 0; i < unknown->len; i++) {
        if (!has_value(unknown->pdata[i]))
            continue;
        g_hash_table_add(other_forms, (void *)sc_node_closest(unknown->pdata[i], "form"));
        name = name ? name : sc_node_attribute(unknown->pdata[i], "name");
    }
    if (!name)
        return true;
    for (guint i = 0; i < controls->len; i++) {
        if (!g_hash_table_contains(other_forms, sc_node_closest(controls->pdata[i], "form")))
            return true;
    }
    sc_fail(error, SC_ERROR_DRIFT, "the form has a field \"%s\" that the write would leave out",
            name);
    return sc_advise(error, "learn the write again, with this record as its first example");
}

/* Returns whether the `values` are one and the same, given once by each form of the `controls`. */
static bool forms_agree(const GPtrArray *controls, const GPtrArray *values)
{
    g_autoptr(GHashTable) forms = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < controls->len; i++)
        g_hash_table_add(forms, (void *)sc_node_closest(controls->pdata[i], "form"));
    for (guint i = 1; i < values->len; i++) {
        if (!sc_text_equal(values->pdata[i], values->pdata[0]))
            return false;
    }
    return values->len == g_hash_table_size(forms);
}

static ScJson *read_control(const ScRead *read, ScAnswer *answer, GError **error)
{
    g_autoptr(ScSelector) selector = sc_selector_parse(read->expression, error);
    const ScDocument *document = selector ? sc_answer_document(answer, error) : NULL;

    if (!document)
        return NULL;

    const ScNode *root = sc_document_source(document);
    g_autoptr(GPtrArray) controls = sc_selector_all(selector, root);
    g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);

    if (read->unless && !check_form_is_known(read->unless, root, controls, error))
        return NULL;
    for (guint i = 0; i < controls->len; i++)
        sc_control_add_values(controls->pdata[i], values);
    if (values->len > 1 && !forms_agree(controls, values)) {
        sc_fail(error, SC_ERROR_INPUT,
                "the field has %u values here, and the write can send back only one", values->len);
        sc_advise(error, "make this change in the site's own page");
        return NULL;
    }
    if (values->len)
        return sc_json_new_string(values->pdata[0]);
    return controls->len ? sc_json_new_boolean(false) : sc_json_new_null();
}

static bool is_quote(char character)
{
    return character == '"' || character == '\'';
}

static ScJson *read_regex(const ScRead *read, ScAnswer *answer, GError **error)
{
    g_autoptr(ScRegex) regex = sc_regex_new(read->expression, error);
    size_t length, end;
    const char *text = sc_bytes_data(sc_answer_text(answer), &length);
    ScRegexMatch match;

    if (!regex || !sc_regex_search(regex, text, length, 0, &match, error) || !match.found)
        return NULL;

    /* A quoted string is unescaped, whether its quotes are inside the group or just outside it. */
    for (size_t outside = 0; outside <= MIN(1, match.group_start); outside++) {
        size_t start = match.group_start - outside;
        g_autoptr(ScJson) string = start < length && is_quote(text[start])
                                       ? sc_literal_read(sc_answer_text(answer), start, &end)
                                       : NULL;

        if (string && end == match.group_end + outside)
            return g_steal_pointer(&string);
    }
    return sc_json_new_string_with_length(text + match.group_start,
                                          match.group_end - match.group_start);
}

static ScJson *read_cookie(const char *name, const ScHeaders *headers)
{
    g_autofree char *start = g_strconcat(name, "=", NULL);

    for (guint i = headers->len; i-- > 0;) {
        const ScHeader *header = headers->pdata[i];

        if (sc_text_equal(header->name, "set-cookie") && g_str_has_prefix(header->value, start)) {
            const char *value = header->value + strlen(start);

            return sc_json_new_string_with_length(value, strcspn(value, ";"));
        }
    }
    return NULL;
}

static ScJson *read_any(const ScRead *read, ScAnswer *answer, const ScJson *arguments,
                        GError **error)
{
    const ScHeaders *headers = sc_answer_response(answer)->headers;

    switch (read->kind) {
    case SC_READ_JSON:
        return read_json(read, answer, arguments, error);
    case SC_READ_CSS:
        return read->copies ? read_control(read, answer, error) : read_css(read, answer, error);
    case SC_READ_REGEX:
        return read_regex(read, answer, error);
    case SC_READ_COOKIE:
        return read_cookie(read->expression, headers);
    case SC_READ_HEADER:
        break;
    }
    return sc_json_new_string(sc_headers_get(headers, read->expression));
}

static bool items_differ(const char *path, ScAnswer *answer)
{
    g_autofree char *of_each = sc_text_replace(path, "[0]", "[*]");
    const ScJson *json = sc_answer_json(answer, NULL);
    g_autoptr(ScJson) values = json ? sc_recipe_path_lookup(of_each, json) : NULL;

    for (size_t i = 1; sc_json_is(values, SC_JSON_ARRAY) && i < sc_json_length(values); i++) {
        if (!sc_json_equal(sc_json_at(values, 0), sc_json_at(values, i)))
            return true;
    }
    return false;
}

static bool elements_differ(const char *spec, ScAnswer *answer)
{
    g_autoptr(ScHtmlField) field = sc_html_field_parse(spec, NULL);
    const ScDocument *document = field ? sc_answer_document(answer, NULL) : NULL;
    g_auto(GStrv) values =
        document ? sc_html_field_read_all(field, sc_document_source(document)) : NULL;

    for (char **value = values; value && *value; value++) {
        if (!sc_text_equal(*value, values[0]))
            return true;
    }
    return false;
}

static bool matches_differ(const char *pattern, ScAnswer *answer)
{
    g_autoptr(ScRegex) regex = sc_regex_new(pattern, NULL);
    g_autofree char *first = NULL;
    size_t length, offset = 0;
    const char *text = sc_bytes_data(sc_answer_text(answer), &length);
    ScRegexMatch match;

    while (regex && sc_regex_search(regex, text, length, offset, &match, NULL) && match.found) {
        g_autofree char *value =
            g_strndup(text + match.group_start, match.group_end - match.group_start);

        if (!first)
            first = g_steal_pointer(&value);
        else if (!sc_text_equal(value, first))
            return true;
        offset = MAX(match.end, match.start + 1);
    }
    return false;
}

bool sc_read_is_ambiguous(const ScRead *read, ScAnswer *answer)
{
    if (read->kind == SC_READ_JSON)
        return !read->rows && items_differ(read->expression, answer);
    if (read->kind == SC_READ_CSS)
        return elements_differ(read->expression, answer);
    return read->kind == SC_READ_REGEX && matches_differ(read->expression, answer);
}

ScJson *sc_read_value(const ScRead *read, ScAnswer *answer, const ScJson *arguments, GError **error)
{
    static const char *const kinds[] = {
        [SC_READ_JSON] = "path",     [SC_READ_CSS] = "selector",  [SC_READ_REGEX] = "regex",
        [SC_READ_HEADER] = "header", [SC_READ_COOKIE] = "cookie",
    };
    GError *cause = NULL;
    g_autoptr(ScJson) value = read_any(read, answer, arguments, &cause);
    const char *text = sc_json_scalar_text(value);

    if (value && read->single && sc_read_is_ambiguous(read, answer)) {
        sc_fail(&cause, SC_ERROR_INPUT, "the site shows several values, where one is needed");
        sc_advise(&cause, "give arguments that match only one item");
    }
    if (cause)
        g_propagate_error(error, cause);
    else if (read->copies ? !value : !text || !*text)
        sc_fail(error, SC_ERROR_DRIFT, "the lookup's %s \"%s\" gives no value", kinds[read->kind],
                read->expression);
    else
        return g_steal_pointer(&value);
    return NULL;
}
