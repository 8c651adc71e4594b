#include "value/markup.h"

#include <string.h>

#include "article/text_writer.h"
#include "base/regex.h"
#include "base/text.h"
#include "extract/page_rows.h"
#include "extract/pick.h"
#include "html/document.h"
#include "html/field.h"
#include "json/rows.h"

#define HAS_TAGS "</[a-zA-Z][a-zA-Z0-9]*>|<br ?/?>"

/* A field of the rows, and how the page gives it. */
typedef struct {
    char *name;
    ScHtmlField *field;
    bool wants_markdown;
    bool wants_time;
} Source;

static void source_clear(void *data)
{
    Source *source = data;

    g_free(source->name);
    sc_html_field_free(source->field);
}

char *sc_markup_language(const ScRecipe *recipe, ScAnswer *answer)
{
    bool is_page = recipe->format == SC_FORMAT_EMBEDDED || (recipe->html && !recipe->html->within);
    const ScDocument *page = is_page ? sc_answer_document(answer, NULL) : NULL;
    const char *tag =
        page ? sc_node_attribute(sc_node_find(sc_document_visible(page), "html"), "lang") : NULL;

    if (!tag || !*tag)
        tag = sc_headers_get(sc_answer_response(answer)->headers, "content-language");
    return tag && !strchr(tag, ',') ? g_strdup(tag) : NULL;
}

static bool leaves_nothing_out(G_GNUC_UNUSED const ScNode *element, G_GNUC_UNUSED const void *data)
{
    return false;
}

static char *markdown_of(const ScNode *node)
{
    const ScTextStyle style = {.markdown = true, .leaves_out = leaves_nothing_out};
    size_t characters;

    return g_strstrip(sc_write_text(node, &style, &characters));
}

/* The element may be the field's own, or lie in or around it with the same text. */
static const char *time_of(const ScNode *node)
{
    const ScNode *top = node;

    while (top->parent && node->text_length && top->parent->text_length == node->text_length)
        top = top->parent;
    for (const ScNode *inner = top; inner < sc_node_end(top); inner++) {
        bool marks_an_edit = sc_node_is(inner, "ins") || sc_node_is(inner, "del");
        const char *time = sc_node_is_element(inner) && !marks_an_edit
                               ? sc_node_attribute(inner, "datetime")
                               : NULL;

        if (time && inner->text_length == node->text_length &&
            sc_regex_occurs("^\\d{4}-\\d\\d-\\d\\d", time, -1))
            return time;
    }
    return NULL;
}

static char *name_in_rows(const ScRecipe *recipe, const char *name)
{
    for (char **entry = recipe->pick; entry && *entry; entry++) {
        g_autofree char *path = sc_pick_entry_path(*entry);

        if (sc_text_equal(path, name) && !sc_pick_entry_regex(*entry))
            return sc_pick_entry_name(*entry);
    }
    return recipe->pick ? NULL : g_strdup(name);
}

static bool wants_markdown(const ScTyping *typing, const char *prefix, const char *name)
{
    g_autofree char *field = g_strconcat(prefix, name, NULL);

    return sc_typing_kind(typing, field) == SC_VALUE_MARKDOWN;
}

static GArray *sources_of(const ScRecipe *recipe, const ScTyping *typing, const char *prefix)
{
    GArray *sources = g_array_new(FALSE, FALSE, sizeof(Source));

    g_array_set_clear_func(sources, source_clear);
    for (guint i = 0; i < recipe->html->fields->len; i++) {
        const ScField *field = recipe->html->fields->pdata[i];
        Source source = {name_in_rows(recipe, field->name), sc_html_field_parse(field->spec, NULL)};

        if (!source.name || strstr(source.name, SC_RECORD_FIELD_MARK) || !source.field ||
            sc_html_field_is_list(source.field)) {
            source_clear(&source);
            continue;
        }

        g_autofree char *path = g_strconcat(prefix, source.name, NULL);

        source.wants_markdown = wants_markdown(typing, prefix, source.name);
        source.wants_time = sc_typing_takes_dates(typing, path);
        g_array_append_val(sources, source);
    }
    return sources;
}

static bool gave_row(const GArray *sources, const ScNode *item, const ScJson *row)
{
    for (guint i = 0; i < sources->len; i++) {
        const Source *source = &g_array_index(sources, Source, i);
        g_autofree char *text = sc_html_field_read(source->field, item);

        if (!sc_text_equal(text, sc_json_get_string(row, source->name)))
            return false;
    }
    return true;
}

static void enrich_row(const GArray *sources, const ScNode *item, ScJson *row)
{
    for (guint i = 0; i < sources->len; i++) {
        const Source *source = &g_array_index(sources, Source, i);
        const ScNode *node = sc_html_field_find(source->field, item);
        g_autofree char *whole = node ? sc_node_text(node) : NULL;

        /* An attribute, or a part of the element's text, has no markup of its own. */
        if (!node || !sc_text_equal(whole, sc_json_get_string(row, source->name)))
            continue;

        g_autofree char *markdown = source->wants_markdown ? markdown_of(node) : NULL;

        sc_json_set_string(row, source->name, source->wants_time ? time_of(node) : markdown);
    }
}

/* The rows are some of the items, in their order, since a filter may have dropped others. */
static void enrich_from_page(const ScRecipe *recipe, const ScDocument *page, ScJson *data,
                             const GArray *sources)
{
    g_autoptr(ScSelector) selector = sc_selector_parse(recipe->html->items, NULL);
    g_autoptr(GPtrArray) items = sc_selector_all(selector, sc_document_visible(page));

    for (size_t i = 0, next = 0; i < items->len && next < sc_rows_count(data); i++) {
        ScJson *row = (ScJson *)sc_rows_at(data, next);

        if (!gave_row(sources, items->pdata[i], row))
            continue;
        enrich_row(sources, items->pdata[i], row);
        next++;
    }
}

/* Data often holds a body as a string of HTML. */
static void convert_html_strings(ScJson *value, const char *url, const ScTyping *typing,
                                 const char *prefix)
{
    for (size_t i = 0; i < sc_json_length(value); i++) {
        ScJson *member = sc_json_at(value, i);
        const char *text = sc_json_string(member);
        g_autofree char *key = g_strdup(sc_json_key_at(value, i));
        g_autofree char *inner = g_strconcat(prefix, key, ".", NULL);

        convert_html_strings(member, url, typing, inner);
        if (!key || !text || !wants_markdown(typing, prefix, key) ||
            !sc_regex_occurs(HAS_TAGS, text, -1))
            continue;

        g_autoptr(ScDocument) document = sc_document_parse_text(text, url, NULL);
        g_autofree char *markdown = document ? markdown_of(sc_document_visible(document)) : NULL;

        sc_json_set_string(value, key, markdown);
    }
}

ScJson *sc_markup_enrich(const ScRecipe *recipe, ScAnswer *answer, const ScJson *data,
                         const ScTyping *typing, const char *prefix)
{
    ScJson *rich = sc_json_copy(data);
    const ScDocument *page = recipe->html ? sc_answer_page(answer, recipe->html, NULL) : NULL;
    g_autoptr(GArray) sources = page ? sources_of(recipe, typing, prefix) : NULL;

    if (page)
        enrich_from_page(recipe, page, rich, sources);
    else
        convert_html_strings(rich, sc_answer_response(answer)->url, typing, prefix);
    return rich;
}
