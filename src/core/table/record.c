#include "table/record.h"

#include <string.h>

#include "article/main_text.h"
#include "base/text.h"
#include "html/field.h"
#include "selector/caption.h"
#include "selector/css.h"
#include "selector/field_name.h"

#define MAX_FIELDS 24
#define MAX_VALUES_TRIED 48
#define MAX_NODES_SEARCHED 8000
#define MAX_DIFFERENCE_BYTES 4000
#define MIN_TITLE_BYTES 3
#define MIN_PROMINENCE 0.5
#define MIN_FILLED_BOXES 3 /* fewer may be a quantity to buy, or the visitor's name and address */
#define FILLED_BOXES                                   \
    "form[method=post i] :is(textarea:not(:empty), "   \
    "input[value]:not([value=\"\"]):is(:not([type]), " \
    "[type=text], [type=email], [type=url], [type=tel], [type=number], [type=date]))[name]"

/* Adds a field for the node, if a durable selector finds it. */
static void offer(ScTable *record, const ScLayout *layout, const char *name, const ScNode *node)
{
    int cost;
    const ScNode *chosen = sc_node_is(node, "select") ? sc_select_first(node, "[selected]") : NULL;
    g_autofree char *css = sc_record_spec(layout, chosen ? chosen : node,
                                          sc_node_is(node, "input") ? "value" : NULL, &cost);
    g_autofree char *part = sc_caption_left_out(sc_caption_of(layout, node));
    g_autofree char *spec = css ? g_strconcat(css, part, NULL) : NULL;

    if (spec && cost <= SC_MAX_DURABLE_COST)
        sc_table_add_column(record, name, spec);
}

static char *name_from_caption(const ScLayout *layout, const ScNode *node)
{
    ScCaption caption = sc_caption_of(layout, node);

    return caption.place ? sc_name_from_text(sc_node_text_data(caption.label), caption.length)
                         : NULL;
}

static char *name_of(const ScLayout *layout, const ScNode *node)
{
    char *name = name_from_caption(layout, node);

    return name ? name : sc_name_from_markup(layout, node, layout->body);
}

static const ScNode *search_end(const ScLayout *layout, const ScNode *start)
{
    return start + MIN(sc_node_end(layout->body) - start, MAX_NODES_SEARCHED);
}

static bool is_label_text(const ScNode *node)
{
    for (const ScNode *at = node; at && at->text_length == node->text_length; at = at->parent) {
        if (sc_is_label(at))
            return true;
    }
    return false;
}

static bool may_be_value(const ScLayout *layout, const ScNode *node)
{
    return sc_node_is_element(node) && node->text_length <= SC_MAX_VALUE_BYTES &&
           sc_facts(layout, node)->prominence >= MIN_PROMINENCE && sc_has_own_text(node) &&
           !sc_tag_in(node, "button dt label th") && !is_label_text(node);
}

/* Returns the first value that a label gives each name, by that name. A label says more than a
 * class or a heading: "Status: open" is the record's status, and a ".status" may be the visitor's.
 */
static GHashTable *find_labelled(const ScLayout *layout, const ScNode *start)
{
    GHashTable *labelled = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (const ScNode *node = start; node < search_end(layout, start); node++) {
        g_autofree char *name = may_be_value(layout, node) ? name_from_caption(layout, node) : NULL;

        if (name && !g_hash_table_contains(labelled, name))
            g_hash_table_insert(labelled, g_steal_pointer(&name), (void *)node);
    }
    return labelled;
}

/* Offers the short values that a label, a column's header or a well-known class names. */
static void offer_named_values(ScTable *record, const ScLayout *layout, const ScNode *start,
                               GHashTable *labelled)
{
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    g_hash_table_add(names, g_strdup("text"));
    if (record->columns->len && !g_hash_table_contains(labelled, "title"))
        g_hash_table_add(names, g_strdup("title"));
    for (const ScNode *node = start; node < search_end(layout, start); node++) {
        if (record->columns->len >= MAX_FIELDS - 1 || g_hash_table_size(names) > MAX_VALUES_TRIED)
            return;

        g_autofree char *name = may_be_value(layout, node) ? name_of(layout, node) : NULL;
        const ScNode *owner = name ? g_hash_table_lookup(labelled, name) : NULL;

        if (!name || (owner && node < owner))
            continue;
        if (g_hash_table_add(names, g_strdup(name)) || sc_is_only_cell(node))
            offer(record, layout, name, node);
    }
}

/* Returns the <label> before the box, unless it has elements, which may be its own box; or NULL. */
static const ScNode *label_of_box(const ScNode *box)
{
    const ScNode *label = sc_label_of(box);

    return sc_node_is(label, "label") && !label->child_count ? label : NULL;
}

/* Offers the boxes of a form that edits the record, each by its label or else by its name. */
static void offer_boxes(ScTable *record, const GPtrArray *boxes)
{
    for (guint i = 0; i < boxes->len && record->columns->len < MAX_FIELDS; i++) {
        const ScNode *box = sc_node_at(boxes, i), *label = label_of_box(box);
        const char *key = sc_node_attribute(box, "name");
        g_autofree char *name =
            label ? sc_name_from_text(sc_node_text_data(label), label->text_length)
                  : sc_name_from_text(key, strlen(key));
        g_autofree char *test = sc_css_attribute_test("name", "=", key);
        g_autofree char *spec =
            g_strconcat(box->name, test, sc_node_is(box, "input") ? "@value" : NULL, NULL);

        if (name)
            sc_table_add_column(record, name, spec);
    }
}

/* Returns the text of the content that the page's <title> starts with, or else the longest heading
 * that it names, or NULL. The <h1> may be the site's banner, or a section's heading. */
static const ScNode *find_titled(const ScLayout *layout)
{
    const ScNode *title_element = sc_node_find(layout->root, "title"), *best = NULL;
    g_autofree char *title =
        title_element ? sc_text_squash(sc_node_text_data(title_element), title_element->text_length)
                      : NULL;
    double best_fit = 0;

    for (const ScNode *node = layout->body; title && node < search_end(layout, layout->body);
         node++) {
        if (!node->is_block || node->text_length < MIN_TITLE_BYTES ||
            node->text_length > title_element->text_length + MIN_TITLE_BYTES ||
            !(sc_tag_in(node, "h1 h2 h3") || sc_has_own_text(node)) ||
            sc_layout_is_fixed(layout, node))
            continue;

        g_autofree char *text = sc_text_squash(sc_node_text_data(node), node->text_length);
        const char *found = *text ? strstr(title, text) : NULL;
        double fit = found ? (double)strlen(text) * sc_facts(layout, node)->prominence *
                                 (sc_node_is(node, "h1") + 1) * (sc_tag_in(node, "h1 h2 h3") + 1) *
                                 ((found == title) + 1)
                           : 0;

        if (fit > best_fit && 4 * strlen(text) >= strlen(title) / 2) {
            best = node;
            best_fit = fit;
        }
    }
    return best;
}

static const ScNode *find_heading(const ScLayout *layout)
{
    const ScNode *best = NULL, *titled = find_titled(layout);

    for (const ScNode *node = layout->body; node < sc_node_end(layout->body); node++) {
        if (sc_node_is(node, "h1") && !sc_layout_is_fixed(layout, node) &&
            (!best || sc_facts(layout, node)->prominence > sc_facts(layout, best)->prominence))
            best = node;
    }

    bool heads_content =
        best && (sc_node_closest(best, "article") || sc_node_closest(best, "main"));

    return titled && (!heads_content || sc_node_is(titled, "h1")) ? titled : best;
}

static bool is_read(const ScTable *record, const ScLayout *layout, const ScNode *node)
{
    for (guint i = 0; i < record->columns->len; i++) {
        g_autoptr(ScHtmlField) field = sc_html_field_parse(sc_table_column(record, i)->spec, NULL);
        const ScNode *read = field ? sc_html_field_find(field, layout->body) : NULL;

        if (read && (sc_node_contains(read, node) ||
                     (sc_node_is(read, "option") && sc_node_contains(node, read))))
            return true;
    }
    return false;
}

/* Returns the box, or the element around the text, if the other pages show something else there. */
static const ScNode *differing_at(const ScLayout *layout, const ScNode *node)
{
    g_autofree char *value = sc_box_value(node);
    const ScNode *holder = value ? node : node->parent;
    bool is_text = node->kind == SC_NODE_TEXT && node->text_length &&
                   !sc_node_is(holder, "option") && holder->text_length <= MAX_DIFFERENCE_BYTES;

    return (is_text || (value && *value)) && !sc_facts(layout, node)->is_frame &&
                   sc_facts(layout, node->parent)->prominence >= MIN_PROMINENCE
               ? holder
               : NULL;
}

/* Offers each value in the content that the other pages do not show, and that no column has yet. */
static void offer_differences(ScTable *record, const ScLayout *layout)
{
    guint tried = 0;

    for (const ScNode *at = layout->body; at < search_end(layout, layout->body); at++) {
        const ScNode *node = differing_at(layout, at);

        if (record->columns->len >= MAX_FIELDS || tried > MAX_VALUES_TRIED)
            return;
        if (!node || is_read(record, layout, node))
            continue;

        g_autofree char *name = name_of(layout, node);

        if (!name)
            name = sc_name_from_any_class(layout, node, layout->body);
        offer(record, layout, name ? name : "text", node);
        tried++;
    }
}

void sc_record_discover_columns(ScTable *record, const ScLayout *layout, bool is_contrasted)
{
    const ScNode *heading = find_heading(layout);
    const ScNode *prose = sc_find_prose(layout);
    const ScNode *start = heading ? sc_node_end(heading) : layout->body;
    g_autoptr(GHashTable) labelled = find_labelled(layout, start);
    g_autoptr(GPtrArray) boxes = sc_select_all(layout->body, FILLED_BOXES);
    /* A form's help reads as prose. */
    bool is_form =
        boxes->len >= MIN_FILLED_BOXES &&
        (!prose || sc_node_closest(prose, "form") || sc_node_contains(prose, sc_node_at(boxes, 0)));
    bool has_other_title = is_form || g_hash_table_contains(labelled, "title");

    if (heading)
        offer(record, layout, has_other_title ? "heading" : "title", heading);
    if (is_form)
        offer_boxes(record, boxes);
    else
        offer_named_values(record, layout, start, labelled);
    if (prose && !is_form && !is_read(record, layout, prose))
        offer(record, layout, "text", prose);
    if (is_contrasted)
        offer_differences(record, layout);
}
