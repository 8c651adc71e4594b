#include "selector/record_spec.h"

#include "base/text.h"
#include "html/field.h"
#include "html/grid.h"
#include "selector/column.h"
#include "selector/css.h"
#include "selector/locator.h"
#include "selector/signature.h"

#define MAX_WRAPPERS 4
#define MAX_NAMED_COST 6 /* of a selector that rests on a few meaningful names */
#define EMPHASIS_COST 6
#define AMBIGUITY_COST 1

static bool is_outside(const ScNode *node, const void *layout)
{
    return !sc_node_contains(sc_layout_of(layout, node)->body, node);
}

/* Returns a selector that finds only the node, on each example's page or else on its own: another
 * record may lack this value. */
static char *locate_only(const ScLayout *layout, const ScNode *node, ScCaption caption, int *cost)
{
    ScTarget options = {
        .is_harmless = is_outside, .data = layout, .caption = caption, .is_on_every_page = true};
    g_autofree char *shared = sc_locate_one(layout, node, options, cost);

    if ((shared && *cost <= SC_MAX_DURABLE_COST) || layout->next == layout)
        return g_steal_pointer(&shared);

    int own_cost;

    options.is_on_every_page = false;

    g_autofree char *own = sc_locate_one(layout, node, options, &own_cost);

    if (!own || (shared && (!caption.place || own_cost >= *cost)))
        return g_steal_pointer(&shared);
    *cost = own_cost;
    return g_steal_pointer(&own);
}

static bool finds_its_like(const ScLayout *layout, const ScNode *node, const char *css)
{
    g_autoptr(GPtrArray) found = sc_select_all(layout->body, css);

    return found->len > 1 &&
           sc_facts(layout, found->pdata[1])->lineage == sc_facts(layout, node)->lineage;
}

/* Returns a selector whose first match is the node, narrowed to that match if a name can do so.
 * Otherwise it would read a comment on a record that has no description, or one of the node's
 * like that comes before it on the next page. */
static char *locate_first(const ScLayout *layout, const ScNode *node, int *cost)
{
    ScTarget options = {.is_harmless = is_outside,
                        .data = layout,
                        .is_on_every_page = true,
                        .first_is_enough = true};
    g_autofree char *only = locate_only(layout, node, (ScCaption){0}, cost);
    int first_cost;
    g_autofree char *first = sc_locate_one(layout, node, options, &first_cost);

    if (only && (!first || (*cost <= MAX_NAMED_COST && g_str_has_suffix(only, first)) ||
                 (*cost <= SC_MAX_DURABLE_COST && finds_its_like(layout, node, first))))
        return g_steal_pointer(&only);
    *cost = first && !sc_text_equal(only, first) ? first_cost + AMBIGUITY_COST : first_cost;
    return g_steal_pointer(&first);
}

/* Whether on another page the selector finds only a piece of a running text, as a highlighter
 * leaves. */
static bool finds_a_piece(const ScLayout *layout, const ScNode *node, const char *css)
{
    for (const ScLayout *page = layout->next; page != layout; page = page->next) {
        const ScNode *found = sc_select_first(page->body, css);

        if (found && !found->is_block && sc_has_own_text(found->parent) &&
            node->parent->text_length == node->text_length && node->parent != layout->body)
            return true;
    }
    return false;
}

/* Returns the selector for the node or for a wrapper with the same text, whichever is cheaper. */
static char *locate_text(const ScLayout *layout, const ScNode *node, int *cost)
{
    char *best = NULL;
    const ScNode *at = node;

    *cost = G_MAXINT;
    for (int i = 0; i < MAX_WRAPPERS && at != layout->body && at->text_length == node->text_length;
         i++, at = at->parent) {
        int own_cost;
        g_autofree char *css = locate_first(layout, at, &own_cost);

        /* On the next page the text may have a second paragraph, or less emphasis. */
        if (css && sc_tag_in(at, SC_EMPHASIS_TAGS " p"))
            own_cost += EMPHASIS_COST;
        if (css && finds_a_piece(layout, at, css))
            continue;
        if (css && own_cost < *cost) {
            *cost = own_cost;
            g_free(best);
            best = g_steal_pointer(&css);
        }
    }
    return best;
}

static bool has_name_of_its_own(const ScLayout *layout, const ScNode *node)
{
    const ScMark *mark =
        sc_layout_is_named(layout, node) ? sc_facts(layout, node)->marks->pdata[0] : NULL;
    g_autoptr(GPtrArray) found = mark ? sc_select_all(layout->body, mark->css) : NULL;

    return found && found->len == 1;
}

/* Returns the column that reads the node from an element around it, or NULL. */
static ScColumn *column_from(const ScLayout *layout, const ScNode *top, const ScNode *node)
{
    return sc_column_of(&(ScRowSample){layout, 1, {top}, {sc_node_end(top)}}, 0, node);
}

bool sc_is_only_cell(const ScNode *node)
{
    const ScNode *row = node->parent, *before = sc_node_previous_sibling(row);

    return sc_has_heading(node) && !sc_node_next_sibling(row) &&
           (!before || sc_grid_is_header(before));
}

/* Returns the spec that reads the node under its heading, in a table of one row; or NULL. */
static char *locate_by_heading(const ScLayout *layout, const ScNode *node, bool is_text)
{
    const ScNode *cell = sc_node_closest(node, "td");

    node = is_text && cell && cell->text_length == node->text_length ? cell : node;

    g_autoptr(ScColumn) column =
        cell && sc_is_only_cell(cell) ? column_from(layout, cell->parent, node) : NULL;
    g_autoptr(ScHtmlField) field = column ? sc_html_field_parse(column->css, NULL) : NULL;

    return field && g_str_has_prefix(column->css, "column(\"") &&
                   sc_html_field_find(field, layout->body) == node
               ? g_strdup(column->css)
               : NULL;
}

/* Returns the selector that leads to the node from its caption, or NULL if it has none. A record
 * with one more value moves all the others, and their captions with them. */
static char *locate_by_caption(const ScLayout *layout, const ScNode *node, bool is_text, int *cost)
{
    ScCaption caption = sc_caption_of(layout, node);
    const ScNode *at = node;

    for (int i = 0; !caption.place && i < MAX_WRAPPERS && !has_name_of_its_own(layout, at) &&
                    at->parent > layout->body && at->parent->text_length <= SC_MAX_VALUE_BYTES;
         i++) {
        at = at->parent;
        caption = sc_caption_of(layout, at);
    }
    if (!caption.place)
        return NULL;
    /* What follows a caption is the value, whether or not it is a link on the next page too. */
    node = is_text && at == node ? caption.holder : node;
    if (has_name_of_its_own(layout, node))
        return locate_only(layout, node, (ScCaption){0}, cost);

    g_autofree char *holder = locate_only(layout, caption.holder, caption, cost);

    if (!holder || node == caption.holder)
        return g_steal_pointer(&holder);

    g_autoptr(ScColumn) inner = column_from(layout, caption.holder, node);

    return inner && !g_str_has_prefix(inner->css, "column(")
               ? g_strconcat(holder, " ", inner->css, NULL)
               : NULL;
}

/* Takes `css`, and returns it if it suits the other pages too. Otherwise it returns one that does,
 * or NULL. */
static char *suit_other_pages(const ScLayout *layout, char *css, int *cost)
{
    const ScNode *node = sc_select_first(layout->body, css);
    g_autoptr(GPtrArray) nodes = sc_nodes_of_one(node);
    bool misses = false;

    for (const ScLayout *page = layout->next; node && page != layout; page = page->next) {
        const ScNode *found = sc_select_first(page->body, css);
        const ScNode *missed =
            found ? sc_signature_rival(sc_signature_of(node, layout->body), found, page->body)
                  : sc_in_other_state(node, layout->body, page->body);

        misses |= missed != NULL;
        if (missed || found)
            g_ptr_array_add(nodes, (void *)(missed ? missed : found));
    }
    if (!misses)
        return css;

    g_autofree char *test = sc_css_link_test(node);
    ScTarget target = {.nodes = nodes,
                       .own_tests = (const char *const[]){test, NULL},
                       .own_test_cost = MAX_NAMED_COST,
                       .is_harmless = is_outside,
                       .data = layout};

    g_free(css);
    return sc_locate(layout, &target, cost);
}

char *sc_record_spec(const ScLayout *layout, const ScNode *node, const char *attribute, int *cost)
{
    const ScNode *list = sc_node_is(node, "option") ? sc_node_closest(node, "select") : NULL;
    int own_cost = 0;

    cost = cost ? cost : &own_cost;
    *cost = node == layout->body ? G_MAXINT : 0;
    if (list && sc_node_attribute(node, "selected")) {
        g_autofree char *css = locate_first(layout, list, cost);

        return css ? g_strconcat(css, " :checked", attribute ? "@" : NULL, attribute, NULL) : NULL;
    }

    g_autofree char *css =
        node == layout->body ? g_strdup("") : locate_by_heading(layout, node, !attribute);

    css = css ? css : locate_by_caption(layout, node, !attribute, cost);
    if (!css && (css = (attribute ? locate_first : locate_text)(layout, node, cost)))
        css = suit_other_pages(layout, css, cost);
    return css ? sc_css_field_spec(css, attribute) : NULL;
}
