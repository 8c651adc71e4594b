/* Notices selectors that still match, but no longer find what they found at learning.
 *
 * This runs on every call, so it starts from two digests: one of the first row's markup and one of
 * the list's containers. The checks that cost more, or that new content alone could trip, run only
 * when a digest has changed. */
#include <string.h>

#include "base/text.h"
#include "html/field.h"
#include "proof/account.h"
#include "repair/bag.h"
#include "repair/page_search.h"
#include "repair/traits.h"
#include "table/stretch.h"

#define MAX_ROWS_CHECKED 8
#define MIN_ROWS_TO_JUDGE 3
#define MIN_ROWS_LEFT_OUT 3
#define MAX_LENGTH_RATIO 3
#define UNLIKE 0.4
#define SWALLOWING_FACTOR 2.5
#define MARGIN_RATIO 0.35 /* of the prominence that the rows had */
#define RECURS 0.4
#define NEARLY_ALL 0.9
#define MIN_ROWS_TO_COMPARE 5
#define MIN_GAIN_FROM_SWAP 0.5 /* in the likeness of two fields together */

static void append_markup(GString *markup, const ScNode *node)
{
    const char *classes = sc_node_attribute(node, "class");

    g_string_append_printf(markup, "<%s %s>", node ? node->name : "", classes ? classes : "");
}

/* Returns a digest of the tags and classes of a row, its parent and its fields. */
static gint64 markup_digest(const ScHtmlRecipe *recipe, const ScNode *row)
{
    g_autoptr(GString) markup = g_string_new(NULL);

    append_markup(markup, row->parent);
    append_markup(markup, row);
    g_string_append_printf(markup, "%u", sc_node_is(row, "tr") ? row->child_count : 0);
    for (guint i = 0; i < recipe->fields->len; i++) {
        g_autoptr(ScHtmlField) field =
            sc_html_field_parse(((ScField *)recipe->fields->pdata[i])->spec, NULL);

        append_markup(markup, field ? sc_html_field_find(field, row) : NULL);
    }
    return g_str_hash(markup->str);
}

/* Counts the first row's siblings that are built as it is, and that the selector leaves out. */
static gint64 count_left_out(const GPtrArray *rows)
{
    const ScNode *first = rows->pdata[0];
    gint64 left_out = 0;
    guint next = 0;

    for (const ScNode *node = sc_node_first_child(first->parent); node;
         node = sc_node_next_sibling(node)) {
        while (next < rows->len && sc_node_at(rows, next) < node)
            next++;
        left_out += (next == rows->len || rows->pdata[next] != node) && node->text_length &&
                    sc_node_is(node, first->name) && node->child_count == first->child_count &&
                    node->text_length < MAX_LENGTH_RATIO * first->text_length &&
                    first->text_length < MAX_LENGTH_RATIO * node->text_length;
    }
    return left_out;
}

static double prominence_of(const GPtrArray *rows, const ScLayout *layout)
{
    return MIN(sc_facts(layout, rows->pdata[0])->prominence,
               sc_facts(layout, sc_last_node(rows))->prominence);
}

/* Whether the last rows stand in a list of their own, under a heading. */
static bool ends_in_offers(const GPtrArray *rows)
{
    guint start = rows->len - 1;

    while (start && sc_node_at(rows, start - 1)->parent == sc_last_node(rows)->parent)
        start--;
    return start + 1 < rows->len &&
           sc_heading_above(rows->pdata[start], start ? sc_node_end(rows->pdata[start - 1]) - 1
                                                      : sc_node_root(rows->pdata[0]));
}

/* Returns a digest that stays equal while the list starts and ends in the same containers, under
 * the same kind of heading. */
static gint64 place_digest(const GPtrArray *rows)
{
    const ScNode *ends[] = {rows->pdata[0], sc_last_node(rows)};
    g_autoptr(GString) markup = g_string_new(NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(ends); i++) {
        for (const ScNode *node = ends[i]->parent; node && !sc_node_is(node, "body");
             node = node->parent)
            append_markup(markup, node);
    }
    return (gint64)g_str_hash(markup->str) + ends_in_offers(rows);
}

/* Returns the elements from which a field takes its one value, or NULL if it reads a list. */
static GPtrArray *matches_of(const ScField *field, const ScNode *row)
{
    g_autoptr(ScHtmlField) parsed = sc_html_field_parse(field->spec, NULL);

    return parsed && !sc_html_field_is_list(parsed) ? sc_html_field_find_all(parsed, row) : NULL;
}

void sc_page_record_markup(ScJson *page, const ScHtmlRecipe *recipe, const GPtrArray *rows,
                           const ScLayout *layout)
{
    sc_json_set_double(page, "prominence", prominence_of(rows, layout));
    sc_json_set_boolean(page, "isOffered", ends_in_offers(rows));
    sc_json_set_integer(page, "markup", markup_digest(recipe, rows->pdata[0]));
    sc_json_set_integer(page, "place", place_digest(rows));
    sc_json_set_integer(page, "cells", sc_node_at(rows, 0)->child_count);
    sc_json_set_integer(page, "leftOut", count_left_out(rows));

    ScJson *lone_fields = sc_json_set_object(page, "loneFields");

    for (guint i = 0; i < recipe->fields->len; i++) {
        const ScField *field = recipe->fields->pdata[i];
        g_autoptr(GPtrArray) matches = matches_of(field, rows->pdata[0]);

        sc_json_set_boolean(lone_fields, field->name, matches && matches->len == 1);
    }
}

bool sc_page_rows_are_beside(const ScJson *page, const GPtrArray *rows, const ScLayout *layout)
{
    return prominence_of(rows, layout) <
               MARGIN_RATIO * sc_json_double(sc_json_get(page, "prominence"), 0) ||
           (!sc_json_get_boolean(page, "isOffered") && ends_in_offers(rows));
}

bool sc_page_is_by_position(const char *spec)
{
    return strstr(spec, ":nth-") || strstr(spec, ":first-") || strstr(spec, ":last-");
}

bool sc_page_links_differ(const ScJson *column, const GPtrArray *values)
{
    const ScJson *learned = sc_json_get(column, "words");

    if (!sc_text_equal(sc_traits_kind(sc_json_get(column, "traits")), "link"))
        return false;

    g_autoptr(ScJson) now = sc_bag_of_recurring(values);
    g_autoptr(ScJson) constant = sc_json_new_object();

    for (size_t i = 0; i < sc_json_length(learned); i++) {
        if (sc_json_double(sc_json_at(learned, i), 0) >= NEARLY_ALL)
            sc_json_set(constant, sc_json_key_at(learned, i), sc_json_at(learned, i));
    }
    return sc_bags_meet(constant, learned) && !sc_bags_meet(constant, now);
}

static bool drift(GError **error, const char *what, const char *name, const char *finding)
{
    return sc_fail(error, SC_ERROR_DRIFT, "%s \"%s\" still matches, but %s", what, name, finding);
}

static bool say_the_same(const char *one, const char *other)
{
    g_autoptr(ScJson) words = sc_json_new_object();
    g_autoptr(ScJson) other_words = sc_json_new_object();

    sc_bag_add(words, one, -1);
    sc_bag_add(other_words, other, -1);
    return sc_json_equal(words, other_words) || sc_bags_meet(words, other_words) ||
           (sc_bag_meanings(words) & sc_bag_meanings(other_words));
}

static bool heads_another_cell(const char *label, const ScNode *row)
{
    for (const ScNode *cell = sc_node_first_child(row); cell; cell = sc_node_next_sibling(cell)) {
        g_autofree char *other = sc_page_label(cell, row);

        if (sc_text_equal(other, label))
            return true;
    }
    return false;
}

/* A field, as it was learned and as it reads now. */
typedef struct {
    const ScField *field;
    const ScJson *column, *learned;
    GPtrArray *values;
    ScJson *traits;
} Reading;

static void reading_clear(void *pointer)
{
    Reading *reading = pointer;

    g_ptr_array_unref(reading->values);
    sc_json_unref(reading->traits);
}

static GArray *read_fields(const ScJson *page, const ScHtmlRecipe *recipe, const GPtrArray *rows)
{
    GArray *readings = g_array_new(FALSE, FALSE, sizeof(Reading));

    g_array_set_clear_func(readings, reading_clear);
    for (guint i = 0; i < recipe->fields->len; i++) {
        const ScField *field = recipe->fields->pdata[i];
        const ScJson *column = sc_json_get(sc_json_get(page, "columns"), field->name);
        GPtrArray *values = sc_page_values(field->spec, rows, MAX_ROWS_CHECKED);
        Reading reading = {field, column, sc_json_get(column, "traits"), values,
                           sc_traits_measure(values)};

        g_array_append_val(readings, reading);
    }
    return readings;
}

static bool has_known_values(const Reading *reading, const GPtrArray *rows)
{
    g_autoptr(GPtrArray) values = sc_page_values(reading->field->spec, rows, G_MAXUINT);

    return sc_traits_recurrence(reading->learned, values) >= RECURS;
}

/* Whether the field reads a cell under another heading now, or a cell by position in a table
 * without headings that has gained or lost a column. */
static bool has_moved(const ScJson *page, const Reading *reading, const GPtrArray *rows)
{
    const ScNode *row = rows->pdata[0];
    const char *learned = sc_json_get_string(reading->column, "label");
    g_autoptr(ScHtmlField) field = sc_html_field_parse(reading->field->spec, NULL);
    const ScNode *node = field ? sc_html_field_find(field, row) : NULL;
    g_autofree char *label = node && learned ? sc_page_label(node, row) : NULL;
    gint64 cells = sc_json_get_integer(page, "cells", row->child_count);

    if (label && !sc_text_equal(label, learned) && heads_another_cell(learned, row))
        return true;
    if (!node || !sc_node_is(row, "tr") || !sc_page_is_by_position(reading->field->spec))
        return false;
    return (label ? !say_the_same(label, learned)
                  : row->child_count != cells && sc_last_node(rows)->child_count != cells) &&
           !has_known_values(reading, rows);
}

static bool is_unlike(const Reading *reading)
{
    return sc_json_get_integer(reading->learned, "count", 0) >= MIN_ROWS_TO_JUDGE &&
           sc_json_get_integer(reading->traits, "count", 0) > 0 &&
           sc_traits_likeness(reading->learned, reading->traits) < UNLIKE;
}

static bool may_swap(const Reading *reading)
{
    return sc_page_is_by_position(reading->field->spec) &&
           MIN(sc_json_get_integer(reading->learned, "count", 0),
               sc_json_get_integer(reading->traits, "count", 0)) >= MIN_ROWS_TO_COMPARE;
}

/* Whether this field and another each read what the other did. */
static bool is_swapped(const Reading *one, const GArray *readings)
{
    for (guint i = 0; may_swap(one) && i < readings->len; i++) {
        const Reading *other = &g_array_index(readings, Reading, i);
        double crossed = sc_traits_likeness(one->learned, other->traits) +
                         sc_traits_likeness(other->learned, one->traits);
        double straight = sc_traits_likeness(one->learned, one->traits) +
                          sc_traits_likeness(other->learned, other->traits);

        if (may_swap(other) && crossed - straight >= MIN_GAIN_FROM_SWAP)
            return true;
    }
    return false;
}

/* Whether the field's links have changed shape while the rows still have links of the old one. */
static bool reads_another_link(const Reading *reading, const GPtrArray *rows)
{
    if (rows->len < MIN_ROWS_TO_JUDGE || !sc_page_links_differ(reading->column, reading->values))
        return false;

    g_autoptr(GPtrArray) all_links = g_ptr_array_new_with_free_func(g_free);

    for (guint i = 0; i < MIN(rows->len, MAX_ROWS_CHECKED); i++) {
        g_autoptr(GPtrArray) links = sc_select_all(rows->pdata[i], "a[href]");

        for (guint k = 0; k < links->len; k++)
            g_ptr_array_add(all_links, sc_node_link(links->pdata[k], "href"));
    }
    return !sc_page_links_differ(reading->column, all_links);
}

static bool fields_fit(const ScJson *page, const ScHtmlRecipe *recipe, const GPtrArray *rows,
                       bool is_restyled, GError **error)
{
    g_autoptr(GArray) readings = read_fields(page, recipe, rows);

    for (guint i = 0; i < readings->len; i++) {
        const Reading *reading = &g_array_index(readings, Reading, i);
        const char *name = reading->field->name;

        if (has_moved(page, reading, rows) || is_swapped(reading, readings))
            return drift(error, "the field", name, "in another column");
        if (reads_another_link(reading, rows))
            return drift(error, "the field", name, "another link of the row");
        if (is_restyled && is_unlike(reading))
            return drift(error, "the field", name, "values unlike those that were learned");
    }
    return true;
}

/* Whether the selector now finds one element that is large enough to be the whole list. */
static bool swallows_rows(const ScJson *page, const GPtrArray *rows)
{
    const ScJson *traits = sc_json_get(sc_json_get(page, "row"), "traits");

    return sc_json_get_integer(page, "count", 0) >= MIN_ROWS_TO_JUDGE && rows->len == 1 &&
           sc_node_at(rows, 0)->text_length >
               SWALLOWING_FACTOR * sc_json_double(sc_json_get(traits, "length"), 0);
}

/* Whether the page's main list, which ours was, is now a much longer one somewhere else. */
static bool is_outranked(const ScJson *page, const GPtrArray *rows, const ScLayout *layout)
{
    g_autoptr(GPtrArray) ranked =
        sc_json_get_boolean(page, "isMain") ? sc_account_lists(layout, NULL) : NULL;
    const ScGroup *main = ranked && ranked->len ? ranked->pdata[0] : NULL;
    g_autoptr(ScGroup) own = sc_group_new((GPtrArray *)rows);

    return main && main->rows->len >= 2 * rows->len &&
           2 * rows->len <= sc_json_get_integer(page, "count", 0) && !sc_groups_overlap(main, own);
}

/* This lays out the whole page, so it is run only for rows that have moved. */
static bool place_fits(const ScJson *page, const char *items, const GPtrArray *rows,
                       const ScDocument *document, GError **error)
{
    g_autoptr(ScLayout) layout = sc_layout_new(document);

    if (sc_page_rows_are_beside(page, rows, layout))
        return drift(error, "the selector", items, "rows beside the page's content");
    if (is_outranked(page, rows, layout))
        return drift(error, "the selector", items, "no longer the page's main list");
    return true;
}

/* A record's selectors search the whole page. Where one had a single match, a new theme may put
 * another before it, such as an <h1> with the site's name. */
static bool record_fits(const ScJson *page, const ScHtmlRecipe *recipe, const ScNode *row,
                        const ScDocument *document, GError **error)
{
    g_autoptr(ScLayout) layout = NULL;

    for (guint i = 0; i < recipe->fields->len; i++) {
        const ScField *field = recipe->fields->pdata[i];
        bool was_lone = sc_json_get_boolean(sc_json_get(page, "loneFields"), field->name);
        g_autoptr(GPtrArray) matches = was_lone ? matches_of(field, row) : NULL;

        if (!matches || matches->len < 2 ||
            sc_page_text_digest(matches->pdata[0]) == sc_page_text_digest(matches->pdata[1]))
            continue;
        if (!layout)
            layout = sc_layout_new(document);
        if (sc_facts(layout, matches->pdata[0])->prominence <
            MARGIN_RATIO * sc_facts(layout, matches->pdata[1])->prominence)
            return drift(error, "the field", field->name, "first an element beside the content");
    }
    return true;
}

bool sc_page_profile_fits(const ScJson *profile, const ScHtmlRecipe *recipe,
                          const ScDocument *document, GError **error)
{
    const ScJson *page = sc_json_get(profile, "page");
    g_autoptr(GPtrArray) rows = sc_select_all(sc_document_visible(document), recipe->items);

    if (!page || rows->len == 0)
        return true;

    bool is_record = sc_json_get_boolean(page, "isRecord");
    bool is_restyled =
        markup_digest(recipe, rows->pdata[0]) != sc_json_get_integer(page, "markup", 0);

    if (sc_json_get_integer(page, "count", 0) > 1 && sc_json_get_integer(page, "leftOut", 0) == 0 &&
        count_left_out(rows) >= MAX(MIN_ROWS_LEFT_OUT, rows->len))
        return drift(error, "the selector", recipe->items, "only a few of the list's rows");
    if (is_restyled && swallows_rows(page, rows))
        return drift(error, "the selector", recipe->items, "one element far larger than a row");
    if (is_record && !record_fits(page, recipe, rows->pdata[0], document, error))
        return false;
    if (!is_record && place_digest(rows) != sc_json_get_integer(page, "place", 0) &&
        !place_fits(page, recipe->items, rows, document, error))
        return false;
    return fields_fit(page, recipe, rows, is_restyled, error);
}
