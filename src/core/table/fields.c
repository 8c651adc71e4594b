/* Walks a sample of the rows. Each text, link, picture and date that no earlier find reads gets a
 * column, and becomes a find. finds.h then names and weighs them. */
#include "table/fields.h"

#include <string.h>

#include "base/regex.h"
#include "base/text.h"
#include "html/field.h"
#include "html/selector.h"
#include "table/finds.h"

#define MAX_FIELDS 12
#define MAX_COLUMNS_TRIED 32
#define MAX_COLUMN_COST 45
#define LONG_TEXT_BYTES 60
#define MAX_LINKED_TEXT_BYTES 240 /* the links in a longer text are its writer's */
#define MAX_LIST_ENTRY_BYTES 40

/* A link that carries a token against forgery does something, such as deleting its row. */
#define NO_ADDRESS "(?i)^(#|javascript:|$)|[?&][\\w-]*(nonce|csrf|xsrf|sesskey|tok(en)?\\b)[\\w-]*="

static const char control_tags[] = "button input option select svg textarea";

typedef struct {
    ScRowSample sample;
    GPtrArray *finds;
    GHashTable *taken[SC_FIND_KIND_COUNT]; /* by kind: the nodes that a find already reads */
    guint tried;
} Discovery;

static void find_free(void *pointer)
{
    ScFind *find = pointer;

    sc_column_free(find->column);
    g_free(find->name);
    g_free(find);
}

static bool has_words(const ScNode *node)
{
    const char *text = sc_node_text_data(node);

    for (const char *at = text; at < text + node->text_length; at = g_utf8_next_char(at)) {
        if (g_unichar_isalnum(g_utf8_get_char(at)))
            return true;
    }
    return false;
}

static void measure_values(ScFind *find, const ScRowSample *sample)
{
    g_autofree char *spec =
        find->kind == SC_FIND_IMAGE ? sc_column_picture_spec(sample, find->column) : NULL;
    g_autoptr(ScHtmlField) picture = spec ? sc_html_field_parse(spec, NULL) : NULL;
    guint count = sample->count;
    g_autoptr(GHashTable) values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint i = 0; i < count; i++) {
        const ScNode *node = find->column->nodes[i];

        if (!node)
            continue;

        char *value = find->kind == SC_FIND_IMAGE ? sc_html_field_read(picture, sample->rows[i])
                      : find->attribute ? g_strdup(sc_node_attribute(node, find->attribute))
                                        : sc_node_text(node);

        if (value) {
            find->bytes += (double)strlen(value) / find->column->found;
            g_hash_table_add(values, value);
        }
    }
    find->variety = (double)g_hash_table_size(values) / count;
}

/* Whether the node is the first of some short siblings of one kind, such as tags. */
static bool starts_list(const ScLayout *layout, const ScNode *node)
{
    const ScNode *next = sc_node_next_sibling(node);
    bool is_named = sc_layout_is_named(layout, node);
    bool is_entry = sc_node_is(node, "li") || (is_named && !node->is_block) ||
                    sc_layout_is_called(layout, node->parent, "categories genres labels tags");
    bool is_cell = sc_vocabulary_meets("cell gridcell", sc_node_attribute(node, "role"));

    return next && is_entry && !is_cell && node->text_length <= MAX_LIST_ENTRY_BYTES &&
           next->text_length && sc_facts(layout, next)->kind == sc_facts(layout, node)->kind;
}

/* Notes the nodes that a find reads in the sample, so that none is found a second time. */
static void take_nodes(Discovery *discovery, const ScFind *find)
{
    const ScRowSample *sample = &discovery->sample;
    GHashTable *taken = discovery->taken[find->kind == SC_FIND_LIST ? SC_FIND_TEXT : find->kind];

    for (guint i = 0; i < sample->count; i++) {
        const ScNode *row = sample->rows[i];
        const ScNode *node = find->column->nodes[i];

        if (node && !find->attribute && find->kind != SC_FIND_BOX)
            node = sc_text_wrapper(node, row->parent);
        g_hash_table_add(taken, (void *)node);
        while (node && find->kind == SC_FIND_LIST && (node = sc_node_next_sibling(node)))
            g_hash_table_add(taken, (void *)node);
    }
}

static bool is_list(const Discovery *discovery, const ScColumn *column, const ScNode *row)
{
    for (guint i = 0; !strstr(column->css, ":nth") && !strstr(column->css, ":last") &&
                      i < discovery->sample.count;
         i++) {
        const ScNode *node = column->nodes[i];

        node = node ? sc_text_wrapper(node, NULL) : NULL;
        if (node && node->depth > row->depth && starts_list(discovery->sample.layout, node))
            return true;
    }
    return false;
}

/* Adds a find for the node, unless it is already read or has no column of a fair cost. */
static void consider(Discovery *discovery, guint row, const ScNode *node, ScFindKind kind,
                     const char *attribute)
{
    const ScRowSample *sample = &discovery->sample;

    if (g_hash_table_contains(discovery->taken[kind], node) ||
        discovery->tried++ >= MAX_COLUMNS_TRIED)
        return;

    ScFind *find = g_new0(ScFind, 1);

    *find = (ScFind){.kind = kind, .attribute = attribute};
    find->row = sample->rows[row];
    find->column = (attribute                    ? sc_column_of
                    : sc_node_is(node, "option") ? sc_column_chosen
                                                 : sc_column_of_text)(sample, row, node);
    if (!find->column || find->column->cost > MAX_COLUMN_COST) {
        find_free(find);
        return;
    }
    find->node = find->column->nodes[row];
    if (kind == SC_FIND_TEXT && is_list(discovery, find->column, find->row))
        find->kind = SC_FIND_LIST;
    measure_values(find, sample);
    take_nodes(discovery, find);
    g_ptr_array_add(discovery->finds, find);
}

static void consider_attributes(Discovery *discovery, guint row, const ScNode *node)
{
    const char *href = sc_node_is(node, "a") ? sc_node_attribute(node, "href") : NULL;

    if (href && !sc_regex_occurs(NO_ADDRESS, href, -1))
        consider(discovery, row, node, SC_FIND_LINK, "href");
    if (sc_node_attribute(node, "datetime"))
        consider(discovery, row, node, SC_FIND_MOMENT, "datetime");
    if (sc_node_is(node, "img"))
        consider(discovery, row, node, SC_FIND_IMAGE, "src");
}

/* A button that holds most of a row's text is the row itself, which unfolds. */
static bool is_control(const ScNode *node, const ScNode *row)
{
    return sc_tag_in(node, control_tags) &&
           !(sc_node_is(node, "button") && 2 * node->text_length > row->text_length);
}

static void consider_box(Discovery *discovery, guint row, const ScNode *control)
{
    g_autofree char *value = sc_box_value(control);

    if (value && *value && sc_node_is(control, "input"))
        consider(discovery, row, control, SC_FIND_BOX, "value");
    else if (value && *value)
        consider(discovery, row, sc_select_first(control, "[selected]"), SC_FIND_BOX, NULL);
}

/* Whether the element is a body of text that a person wrote, to be taken whole. */
static bool is_prose(const ScLayout *layout, const ScNode *node)
{
    guint paragraphs = 0;

    for (const ScNode *child = node + 1; child < sc_node_end(node); child = sc_node_end(child)) {
        if (child->kind == SC_NODE_TEXT) {
            paragraphs += child->text_length > LONG_TEXT_BYTES;
        } else if (sc_tag_in(child, SC_HEADING_TAGS) && !paragraphs) {
            return false;
        } else {
            paragraphs += sc_tag_in(child, "blockquote p pre") && child->text_length &&
                          !sc_facts(layout, child)->marks->len;
        }
    }
    return paragraphs > 0;
}

/* Whether the elements inside the node are values of their own, which they are when they hold most
 * of its text, or a long text. Emphasis does not count. */
static bool has_parts(const ScLayout *layout, const ScNode *node)
{
    guint inner_bytes = 0;

    for (const ScNode *child = sc_node_first_child(node); child;
         child = sc_node_next_sibling(child)) {
        if (!sc_tag_in(child, SC_EMPHASIS_TAGS) &&
            !sc_layout_is_called(layout, child, SC_HIGHLIGHT_WORDS))
            inner_bytes += child->text_length;
    }
    return 2 * inner_bytes > node->text_length || (node->is_block && inner_bytes > LONG_TEXT_BYTES);
}

/* Whether the node is a title made of like parts, such as the links in "owner / project". */
static bool is_title_in_parts(const ScLayout *layout, const ScNode *node)
{
    const ScNode *first = sc_node_first_child(node);
    const ScNode *second = first ? sc_node_next_sibling(first) : NULL;

    return second && !first->is_block &&
           sc_facts(layout, first)->kind == sc_facts(layout, second)->kind &&
           (sc_tag_in(node, SC_HEADING_TAGS) || sc_layout_is_called(layout, node, "title"));
}

static bool mostly_have_own_text(const ScRowSample *sample)
{
    guint count = 0;

    for (guint i = 0; i < sample->count; i++)
        count += sc_has_own_text(sample->rows[i]);
    return 2 * count >= sample->count;
}

/* Considers the node's text as one value. Returns false if the values are further inside it. */
static bool consider_text(Discovery *discovery, guint row, const ScNode *node)
{
    const ScRowSample *sample = &discovery->sample;
    const ScNode *top = sample->rows[row];
    bool heads_row = node == top || sc_heads_row(node, top);
    bool is_label = !heads_row && sc_is_label(node);

    if (!has_words(node) || is_label || sc_node_attribute(node, "datetime"))
        return true;

    bool is_whole = node->depth > top->depth &&
                    (is_prose(sample->layout, node) || is_title_in_parts(sample->layout, node));

    if (node == top && !mostly_have_own_text(sample))
        return false;
    if (!is_whole && (!sc_has_own_text(node) || has_parts(sample->layout, node)))
        return false;
    consider(discovery, row, sc_text_wrapper(node, top->parent), SC_FIND_TEXT, NULL);
    return true;
}

static void search_row(Discovery *discovery, guint row)
{
    const ScRowSample *sample = &discovery->sample;
    const ScNode *top = sample->rows[row];
    const ScNode *end = sample->ends[row];
    const ScNode *read_until = top;

    for (const ScNode *node = top; node < end && discovery->tried < MAX_COLUMNS_TRIED; node++) {
        if (!sc_node_is_element(node))
            continue;
        if (node != top && is_control(node, top)) {
            consider_box(discovery, row, node);
            node = sc_node_end(node) - 1;
            continue;
        }
        consider_attributes(discovery, row, node);
        if (node >= read_until && consider_text(discovery, row, node)) {
            read_until = sc_node_end(node);
            if (node->text_length > MAX_LINKED_TEXT_BYTES)
                node = read_until - 1;
        }
    }
}

static void add_find(ScTable *table, const ScRowSample *sample, const ScFind *find)
{
    bool is_list = find->kind == SC_FIND_LIST;
    g_autofree char *spec = find->kind == SC_FIND_IMAGE
                                ? sc_column_picture_spec(sample, find->column)
                                : g_strconcat(is_list ? "all:" : "", find->column->css,
                                              find->attribute ? "@" : NULL, find->attribute, NULL);
    g_autofree char *name =
        g_strconcat(find->name, is_list && !g_str_has_suffix(find->name, "s") ? "s" : NULL, NULL);

    g_autofree char *linked = find->kind == SC_FIND_TEXT && find->column->nodes[0]
                                  ? sc_column_linked_spec(sample, find->column)
                                  : NULL;

    sc_table_add_column(table, name, linked ? linked : spec);
}

void sc_table_discover_columns(ScTable *table, const ScRowSample *sample)
{
    g_autoptr(GPtrArray) finds = g_ptr_array_new_with_free_func(find_free);
    Discovery discovery = {*sample, finds};

    for (size_t i = 0; i < G_N_ELEMENTS(discovery.taken); i++)
        discovery.taken[i] = g_hash_table_new(NULL, NULL);
    for (guint row = 0; row < discovery.sample.count; row++)
        search_row(&discovery, row);
    for (size_t i = 0; i < G_N_ELEMENTS(discovery.taken); i++)
        g_hash_table_unref(discovery.taken[i]);

    sc_finds_judge(finds, &discovery.sample);
    for (guint i = 0; i < MIN(finds->len, MAX_FIELDS); i++) {
        if (((const ScFind *)finds->pdata[i])->worth > 0)
            add_find(table, sample, finds->pdata[i]);
    }
    if (!table->columns->len)
        sc_table_add_column(table, "text", "");
}
