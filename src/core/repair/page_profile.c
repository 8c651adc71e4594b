/* Records what an HTML recipe's rows and fields are like, and the page around them. */
#include <string.h>

#include "base/text.h"
#include "html/field.h"
#include "proof/account.h"
#include "repair/bag.h"
#include "repair/page.h"
#include "repair/traits.h"

#define MAX_ROWS_RECORDED 60
#define MAX_OTHER_LISTS 12
#define MAX_TEXTS_ELSEWHERE 600
#define MIN_TEXT_ELSEWHERE 4
#define MAX_TEXT_ELSEWHERE 300
#define DIGEST_RANGE 0xffffff
#define NAMING_ANCESTORS 4
#define MAX_HEADING_DISTANCE 300 /* bytes of text between a heading and its rows */
#define MAX_USES_ELSEWHERE 3
#define MAX_LABEL_BYTES 60
#define MIN_NAME_LENGTH 3
#define MAX_VALUE_BYTES 4000

/* Names that say how a thing is built, and not what it is. */
#define STRUCTURAL_WORDS                                                                           \
    "and block body box card cell col column comp component container content div entry for grid " \
    "group inner item layout link list main module outer page row section structured table text "  \
    "the widget with wrap wrapper"

GPtrArray *sc_page_values(const char *spec, const GPtrArray *rows, guint max_rows)
{
    g_autoptr(ScHtmlField) field = sc_html_field_parse(spec, NULL);
    GPtrArray *values = g_ptr_array_new_with_free_func(g_free);

    for (guint i = 0; i < MIN(rows->len, max_rows); i++)
        g_ptr_array_add(values, field ? sc_html_field_read(field, rows->pdata[i]) : NULL);
    return values;
}

static void add_meaningful(ScJson *bag, const char *text, gssize length)
{
    g_autoptr(ScJson) words = sc_json_new_object();
    const char *word;

    sc_bag_add(words, text, length);
    for (size_t i = 0; (word = sc_json_key_at(words, i)); i++) {
        if (strlen(word) >= MIN_NAME_LENGTH && !sc_vocabulary_has(STRUCTURAL_WORDS, word))
            sc_json_set_integer(bag, word, 1);
    }
}

static void add_names(ScJson *bag, const ScNode *node, const ScLayout *layout)
{
    const GPtrArray *marks = sc_facts(layout, node)->marks;

    for (guint i = 0; marks && i < marks->len; i++) {
        const ScMark *mark = marks->pdata[i];

        if (mark->is_naming && mark->words)
            add_meaningful(bag, mark->words, -1);
    }
}

static guint text_span(const GPtrArray *rows)
{
    return sc_last_node(rows)->text_start + sc_last_node(rows)->text_length -
           sc_node_at(rows, 0)->text_start;
}

ScJson *sc_page_row_names(const GPtrArray *rows, const ScLayout *layout)
{
    const ScNode *node = rows->pdata[0];
    guint span = text_span(rows);
    ScJson *names = sc_json_new_object();

    /* An element that holds much else is named for that. */
    for (int height = 0; height <= NAMING_ANCESTORS && node > layout->body &&
                         node->text_length <= 2 * span + MAX_HEADING_DISTANCE;
         height++, node = node->parent)
        add_names(names, node, layout);
    return names;
}

ScJson *sc_page_row_headings(const GPtrArray *rows)
{
    const ScNode *first = rows->pdata[0];
    ScJson *words = sc_json_new_object();
    const char *below = NULL;

    for (const ScNode *node = first - 1; node->parent; node--) {
        if (node->text_length &&
            node->text_start + node->text_length + MAX_HEADING_DISTANCE < first->text_start)
            break;
        if (!sc_tag_in(node, SC_HEADING_TAGS " caption legend") || !node->text_length)
            continue;
        /* The heading over a subheading counts too; that of the section before does not. */
        if (below && (strcmp(node->name, below) >= 0 || sc_node_is(node, "h1")))
            break;
        add_meaningful(words, sc_node_text_data(node), node->text_length);
        below = node->name;
    }
    return words;
}

gint64 sc_page_text_digest(const ScNode *node)
{
    g_autofree char *text = sc_text_squash(sc_node_text_data(node), node->text_length);

    return g_str_hash(text) & DIGEST_RANGE;
}

char *sc_page_label(const ScNode *node, const ScNode *row)
{
    const ScNode *cell = sc_node_closest(node, "td");
    g_auto(GStrv) headings = cell && sc_node_contains(row, cell) ? sc_headings_of(cell) : NULL;
    const ScNode *label = node != row ? sc_label_of(sc_text_wrapper(node, row)) : NULL;

    if (headings)
        return g_strdup(headings[g_strv_length(headings) - 1]);
    return label && label->text_length && label->text_length <= MAX_LABEL_BYTES
               ? sc_node_text(label)
               : NULL;
}

static void describe_element(ScJson *column, const ScNode *node, const ScNode *row,
                             const ScLayout *layout)
{
    bool is_whole_row = node->text_length == row->text_length;
    g_autofree char *label = sc_page_label(node, row);
    ScJson *names = sc_json_set_object(column, "names");
    const ScNode *outer = node == row ? row : sc_text_wrapper(node, row);
    const ScNode *inner = outer;
    bool is_link = false, is_heading = false;

    for (; inner; inner = sc_text_holder(inner)) {
        add_names(names, inner, layout);
        is_link |= sc_node_is(inner, "a");
        is_heading |= sc_tag_in(inner, SC_HEADING_TAGS);
    }
    if (label)
        add_meaningful(names, label, -1);
    sc_json_set_string(column, "label", label);
    sc_json_set_string(column, "tag", node->name);
    sc_json_set_boolean(column, "isWholeRow", is_whole_row);
    sc_json_set_boolean(column, "isLink", is_link);
    sc_json_set_boolean(column, "isHeading", is_heading);
    sc_json_set_integer(column, "place", sc_layout_texts(layout, row, MAX(row, node)));
}

ScJson *sc_page_column_profile(const char *spec, const GPtrArray *rows, const ScLayout *layout)
{
    g_autoptr(ScHtmlField) field = sc_html_field_parse(spec, NULL);
    g_autoptr(GPtrArray) values = sc_page_values(spec, rows, MAX_ROWS_RECORDED);
    guint first = 0;

    while (first < values->len && !(values->pdata[first] && *(char *)values->pdata[first]))
        first++;
    if (first == values->len)
        return NULL;

    ScJson *column = sc_json_new_object();
    g_autoptr(ScJson) traits = sc_traits_measure(values);
    g_autoptr(ScJson) words = sc_bag_of_recurring(values);

    sc_json_set(column, "traits", traits);
    sc_json_set(column, "words", words);
    describe_element(column, sc_html_field_find(field, rows->pdata[first]), rows->pdata[first],
                     layout);
    return column;
}

static void remove_words(ScJson *bag, const ScJson *words)
{
    for (size_t i = 0; i < sc_json_length(words); i++)
        sc_json_remove(bag, sc_json_key_at(words, i));
}

/* Records each of the page's other lists by the words of its names and headings that ours lacks, so
 * that a repair can tell it from ours. */
static void record_other_lists(ScJson *page, GPtrArray *rows, const ScLayout *layout)
{
    g_autoptr(GPtrArray) groups = sc_account_lists(layout, NULL);
    g_autoptr(ScGroup) own = sc_group_new(rows);
    g_autoptr(ScJson) own_headings = sc_page_row_headings(rows);
    ScJson *others = sc_json_set_array(page, "others");

    sc_json_set_boolean(page, "isMain", groups->len && sc_groups_overlap(groups->pdata[0], own));
    for (guint i = 0; i < groups->len && sc_json_length(others) < MAX_OTHER_LISTS; i++) {
        const ScGroup *group = groups->pdata[i];

        if (sc_groups_overlap(group, own))
            continue;

        g_autoptr(ScJson) words = sc_page_row_names(group->rows, layout);
        g_autoptr(ScJson) headings = sc_page_row_headings(group->rows);

        /* A heading over two lists of some size says nothing for ours. */
        if (2 * text_span(group->rows) > text_span(rows) &&
            !sc_bags_meet(words, sc_json_get(page, "names")))
            remove_words(sc_json_get(page, "headings"), headings);
        sc_json_merge(words, headings);
        remove_words(words, own_headings);
        remove_words(words, sc_json_get(page, "names"));
        sc_json_append(others, words);
    }
}

/* Records digests of the links and rows outside our list, by which a repair knows a menu again. */
static void record_texts_elsewhere(ScJson *page, const GPtrArray *rows, const ScLayout *layout)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    ScJson *digests = sc_json_set_array(page, "elsewhere");
    const ScNode *first = rows->pdata[0], *end = sc_node_end(sc_last_node(rows));

    for (const ScNode *node = layout->body;
         node < sc_node_end(layout->body) && sc_json_length(digests) < MAX_TEXTS_ELSEWHERE;
         node++) {
        if (!sc_tag_in(node, "a li tr") || (sc_node_end(node) > first && node < end) ||
            node->text_length < MIN_TEXT_ELSEWHERE || node->text_length > MAX_TEXT_ELSEWHERE)
            continue;

        gint64 digest = sc_page_text_digest(node);

        if (g_hash_table_add(seen, GINT_TO_POINTER(digest)))
            sc_json_append_integer(digests, digest);
    }
}

/* Drops the words that many other parts of the page are named by, since they do not tell our
 * list. */
static void drop_common_names(ScJson *bag, const GPtrArray *rows, const ScLayout *layout)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(ScJson) uses = sc_json_new_object();
    const ScNode *first = rows->pdata[0];
    guint start = first->text_start - MIN(first->text_start, MAX_HEADING_DISTANCE);
    guint end = sc_last_node(rows)->text_start + sc_last_node(rows)->text_length;

    for (const ScNode *node = first; node < sc_node_end(sc_last_node(rows)); node++)
        g_hash_table_add(seen, (void *)sc_facts(layout, node)->marks);
    for (const ScNode *node = layout->body; node < sc_node_end(layout->body); node++) {
        bool is_near = node->text_start + node->text_length >= start && node->text_start <= end;

        if (is_near || !node->text_length || !sc_node_is_element(node) ||
            !g_hash_table_add(seen, (void *)sc_facts(layout, node)->marks))
            continue;

        g_autoptr(ScJson) names = sc_json_new_object();
        const char *word;

        add_names(names, node, layout);
        for (size_t i = 0; (word = sc_json_key_at(names, i)); i++) {
            if (!sc_json_get(bag, word))
                continue;
            sc_json_set_integer(uses, word, sc_json_get_integer(uses, word, 0) + 1);
            if (sc_json_get_integer(uses, word, 0) > MAX_USES_ELSEWHERE)
                sc_json_remove(bag, word);
        }
    }
}

/* Whether each field's text is its own, with no other field's inside it. */
static bool are_apart(const ScHtmlRecipe *recipe, const ScNode *row)
{
    g_autoptr(GPtrArray) nodes = g_ptr_array_new();

    for (guint i = 0; i < recipe->fields->len; i++) {
        g_autoptr(ScHtmlField) field =
            sc_html_field_parse(((ScField *)recipe->fields->pdata[i])->spec, NULL);
        const ScNode *node =
            field && !sc_html_field_attribute(field) ? sc_html_field_find(field, row) : NULL;

        for (guint k = 0; node && k < nodes->len; k++) {
            if (sc_node_contains(node, nodes->pdata[k]) || sc_node_contains(nodes->pdata[k], node))
                return false;
        }
        if (node)
            g_ptr_array_add(nodes, (void *)node);
    }
    return nodes->len > 1;
}

static bool is_record(const GPtrArray *rows)
{
    const ScNode *row = rows->pdata[0];

    return rows->len == 1 && (sc_tag_in(row, "html body main") || sc_node_find(row, "h1"));
}

void sc_page_profile(ScJson *profile, const ScHtmlRecipe *recipe, const ScDocument *document)
{
    g_autoptr(GPtrArray) rows = sc_select_all(sc_document_visible(document), recipe->items);
    g_autoptr(ScLayout) layout = sc_layout_new(document);
    g_autoptr(ScJson) row = sc_page_column_profile("", rows, layout);
    g_autoptr(ScJson) names = sc_page_row_names(rows, layout);
    g_autoptr(ScJson) headings = sc_page_row_headings(rows);
    ScJson *page = sc_json_set_object(profile, "page");
    ScJson *columns = sc_json_set_object(page, "columns");

    sc_json_set_integer(page, "count", rows->len);
    sc_json_set_boolean(page, "isRecord", is_record(rows));
    sc_json_set_boolean(page, "fieldsAreApart", are_apart(recipe, rows->pdata[0]));
    sc_page_record_markup(page, recipe, rows, layout);
    sc_json_set(page, "row", row);
    sc_json_set(page, "names", names);
    sc_json_set(page, "headings", headings);
    for (guint i = 0; i < recipe->fields->len; i++) {
        const ScField *field = recipe->fields->pdata[i];
        g_autoptr(ScJson) column = sc_page_column_profile(field->spec, rows, layout);
        g_autoptr(GPtrArray) values = sc_page_values(field->spec, rows, 1);

        if (column && is_record(rows) && strlen(values->pdata[0]) <= MAX_VALUE_BYTES)
            sc_json_set_string(column, "value", values->pdata[0]);
        sc_json_set(columns, field->name, column);
    }
    if (is_record(rows))
        return;
    drop_common_names(names, rows, layout);
    drop_common_names(headings, rows, layout);
    record_other_lists(page, rows, layout);
    record_texts_elsewhere(page, rows, layout);
}
