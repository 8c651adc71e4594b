#include "table/record.h"

#include <string.h>

#include "article/main_text.h"
#include "base/text.h"
#include "html/field.h"
#include "selector/css.h"
#include "selector/field_name.h"
#include "selector/locator.h"

#define MAX_FIELDS 24
#define MAX_VALUES_TRIED 48
#define MAX_NODES_SEARCHED 8000
#define MAX_VALUE_BYTES 300
#define MAX_DIFFERENCE_BYTES 4000
#define MIN_TITLE_BYTES 3
#define MAX_WRAPPERS 4
#define MAX_UNASKED_COST 16
#define MAX_NAMED_COST 6 /* of a selector that rests on a few meaningful names */
#define MIN_PROMINENCE 0.5
#define EMPHASIS_COST 6
#define AMBIGUITY_COST 1
#define MIN_FILLED_BOXES 3 /* fewer may be a quantity to buy, or the visitor's name and address */
#define FILLED_BOXES                                   \
    "form[method=post i] :is(textarea:not(:empty), "   \
    "input[value]:not([value=\"\"]):is(:not([type]), " \
    "[type=text], [type=email], [type=url], [type=tel], [type=number], [type=date]))[name]"

static bool is_outside(const ScNode *node, const void *body)
{
    return !sc_node_contains(body, node);
}

/* Returns a selector whose first match is the node, narrowed to that match if a container's name
 * can do so. Otherwise it would read a comment on a record that has no description. A labelled
 * value must be the only match, since it may come second on the next page. */
static char *locate_value(const ScLayout *layout, const ScNode *node, bool is_labelled, int *cost)
{
    ScTarget options = {.is_harmless = is_outside, .data = layout->body, .is_on_every_page = true};
    g_autofree char *only = sc_locate_one(layout, node, options, cost);

    /* Another example's record may lack this value. */
    if ((!only || *cost > MAX_UNASKED_COST) && layout->next != layout) {
        int shared_cost = only ? *cost : G_MAXINT;

        options.is_on_every_page = false;

        g_autofree char *own = sc_locate_one(layout, node, options, cost);

        if (own && (is_labelled || !only) && *cost < shared_cost)
            return g_steal_pointer(&own);
        options.is_on_every_page = true;
        *cost = shared_cost;
    }
    if (is_labelled)
        return g_steal_pointer(&only);

    int first_cost;

    options.first_is_enough = true;

    g_autofree char *first = sc_locate_one(layout, node, options, &first_cost);

    if (only && first && *cost <= MAX_NAMED_COST && g_str_has_suffix(only, first))
        return g_steal_pointer(&only);
    *cost = first && !sc_text_equal(only, first) ? first_cost + AMBIGUITY_COST : first_cost;
    return g_steal_pointer(&first);
}

char *sc_record_spec(const ScLayout *layout, const ScNode *node, const char *attribute, int *cost)
{
    const ScNode *list = sc_node_is(node, "option") ? sc_node_closest(node, "select") : NULL;

    if (list && sc_node_attribute(node, "selected")) {
        int own_cost;
        g_autofree char *css = locate_value(layout, list, false, cost ? cost : &own_cost);

        return css ? g_strconcat(css, " :checked", attribute ? "@" : NULL, attribute, NULL) : NULL;
    }

    const ScNode *wrapper = sc_text_wrapper(node, layout->body);
    bool is_labelled = sc_label_of(wrapper);

    /* What follows a label is the value, whether or not it is a link on the next page too. */
    if (is_labelled && !attribute)
        node = wrapper;

    g_autofree char *best = node == layout->body ? g_strdup("") : NULL;
    int best_cost = G_MAXINT;
    const ScNode *at = node;

    for (int i = 0; i < MAX_WRAPPERS && at != layout->body; i++, at = at->parent) {
        if (at != node && (attribute || at->text_length != node->text_length))
            break;

        int own_cost;
        g_autofree char *css = locate_value(layout, at, is_labelled, &own_cost);

        /* On the next page the text may have a second paragraph, or less emphasis. */
        if (css && sc_tag_in(at, SC_EMPHASIS_TAGS " p"))
            own_cost += EMPHASIS_COST;
        if (css && own_cost < best_cost) {
            best_cost = own_cost;
            g_free(best);
            best = g_steal_pointer(&css);
        }
    }
    if (cost)
        *cost = best_cost;
    return best ? sc_css_field_spec(best, attribute) : NULL;
}

/* Adds a field for the node, if a durable selector finds it. */
static void offer(ScTable *record, const ScLayout *layout, const char *name, const ScNode *node)
{
    int cost;
    g_autofree char *spec = sc_record_spec(layout, node, NULL, &cost);

    if (spec && cost <= MAX_UNASKED_COST)
        sc_table_add_column(record, name, spec);
}

static bool is_only_cell(const ScNode *node)
{
    return sc_has_heading(node) && node->parent->parent->child_count == 1;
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
    return sc_node_is_element(node) && node->text_length <= MAX_VALUE_BYTES &&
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
        const ScNode *label =
            may_be_value(layout, node) ? sc_label_of(sc_text_wrapper(node, layout->body)) : NULL;
        g_autofree char *name =
            label ? sc_name_from_text(sc_node_text_data(label), label->text_length) : NULL;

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

        g_autofree char *name =
            may_be_value(layout, node) ? sc_name_from_markup(layout, node, layout->body) : NULL;
        const ScNode *owner = name ? g_hash_table_lookup(labelled, name) : NULL;

        if (!name || (owner && node < owner))
            continue;
        if (g_hash_table_add(names, g_strdup(name)) || is_only_cell(node))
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
            !(sc_tag_in(node, "h1 h2 h3") || sc_has_own_text(node)))
            continue;

        g_autofree char *text = sc_text_squash(sc_node_text_data(node), node->text_length);
        const char *found = *text ? strstr(title, text) : NULL;
        double fit = found ? (double)strlen(text) * sc_facts(layout, node)->prominence *
                                 (sc_node_is(node, "h1") + 1) * (sc_tag_in(node, "h1 h2 h3") + 1) *
                                 ((found == title) + 1) /
                                 (1 + 3 * sc_facts(layout, sc_node_end(node) - 1)->is_frame)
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
        if (sc_node_is(node, "h1") && node->text_length &&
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

        if (read && sc_node_contains(read, node))
            return true;
    }
    return false;
}

/* Offers each text in the content that the other pages do not show, and that no column has yet. */
static void offer_differences(ScTable *record, const ScLayout *layout)
{
    guint tried = 0;

    for (const ScNode *text = layout->body; text < search_end(layout, layout->body); text++) {
        const ScNode *node = text->parent;

        if (record->columns->len >= MAX_FIELDS || tried > MAX_VALUES_TRIED)
            return;
        if (text->kind != SC_NODE_TEXT || !text->text_length || sc_facts(layout, text)->is_frame ||
            sc_facts(layout, node)->prominence < MIN_PROMINENCE || sc_node_is(node, "option") ||
            node->text_length > MAX_DIFFERENCE_BYTES || is_read(record, layout, node))
            continue;

        g_autofree char *name = sc_name_from_markup(layout, node, layout->body);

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
    if (prose && !is_form)
        offer(record, layout, "text", prose);
    if (is_contrasted)
        offer_differences(record, layout);
}
