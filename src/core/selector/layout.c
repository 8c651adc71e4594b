/* Prominence starts at 1 and is passed down the tree. An element that is a margin by its tag or its
 * name, or that stands beside <main>, multiplies it by a factor for all that it holds. */
#include "selector/layout.h"

#include <stdlib.h>
#include <string.h>

#include "html/drawn.h"
#include "html/selector.h"
#include "selector/marks.h"

#define LINK_TEXT_WEIGHT 0.6
#define FRAME_TEXT_WEIGHT 0.1
#define SIDE_COLUMN_PROMINENCE 0.25F
#define MIN_PROMINENCE 0.02F
#define OUTSIDE_MAIN_PROMINENCE 0.4F
/* A wrapper of most of the page may be named for what stands beside it, as in "with-sidebar". */
#define MAX_MARGIN_SHARE 0.6

/* The factors for the page's margins, by tag and by the words of a class, an id or a role. */
static const struct {
    float prominence;
    const char *tags, *words;
} margins[] = {
    {0.05F, "select datalist svg", ""},
    {0.1F, "nav footer",
     "breadcrumb breadcrumbs consent contentinfo cookie cookies dropdown footer megamenu menubar "
     "nav navbar navigation pagenav pager pagination paging submenu subnav"},
    {0.25F, "aside header dialog label",
     "ads advert advertisement aside complementary dialog drawer facet facets masthead menu modal "
     "newsletter offcanvas popup recommendations recommended related share sharing sidebar similar "
     "social sponsored tabs toc toolbar"},
    {0.6F, "fieldset",
     "banner carousel filter filters header popular promo slider trending widget widgets"},
};

/* What elements with the same attributes share. */
typedef struct {
    GPtrArray *marks;
    guint role;
    float prominence;
    bool is_advert;
} Marked;

static void marked_free(void *pointer)
{
    g_ptr_array_unref(((Marked *)pointer)->marks);
    g_free(pointer);
}

/* Returns the hash of the best name if there is one, else of all the marks that like elements
 * share. */
static guint role_of(const GPtrArray *marks)
{
    guint role = 0;

    for (guint i = 0; i < marks->len; i++) {
        const ScMark *mark = marks->pdata[i];

        if (mark->is_constant && mark->is_naming)
            return mark->hash;
        if (mark->is_constant)
            role += mark->hash;
    }
    return role;
}

static float prominence_of_marks(const GPtrArray *marks)
{
    float prominence = 1;

    for (guint i = 0; i < marks->len; i++) {
        const ScMark *mark = marks->pdata[i];

        for (size_t k = 0; mark->is_naming && k < G_N_ELEMENTS(margins); k++) {
            if (sc_vocabulary_meets(margins[k].words, mark->words))
                prominence = MIN(prominence, margins[k].prominence);
        }
    }
    return prominence;
}

static bool marks_an_advert(const GPtrArray *marks)
{
    for (guint i = 0; i < marks->len; i++) {
        if (((const ScMark *)marks->pdata[i])->is_advert)
            return true;
    }
    return false;
}

static const Marked *marked_as(ScLayout *layout, const ScNode *node, GString *key)
{
    sc_marks_key(node, key);

    Marked *marked = g_hash_table_lookup(layout->marks_by_attributes, key->str);

    if (!marked) {
        marked = g_new(Marked, 1);
        marked->marks = sc_marks_new(node);
        marked->role = role_of(marked->marks);
        marked->prominence = prominence_of_marks(marked->marks);
        marked->is_advert = marks_an_advert(marked->marks);
        g_hash_table_insert(layout->marks_by_attributes, g_strdup(key->str), marked);
    }
    return marked;
}

static guint varying_bytes(const ScLayout *layout, const ScNode *node)
{
    return sc_facts(layout, sc_node_end(node))->varying_before -
           sc_facts(layout, node)->varying_before;
}

/* Whether the last word of one of its marks is in the vocabulary: a "result-list" is a list, and a
 * "list-item" is not. */
static bool is_a(const ScLayout *layout, const ScNode *node, const char *vocabulary)
{
    const GPtrArray *marks = sc_facts(layout, node)->marks;

    for (guint i = 0; i < marks->len; i++) {
        const char *name = ((const ScMark *)marks->pdata[i])->words;
        g_auto(GStrv) words = sc_name_words(name ? name : "");

        if (*words && sc_vocabulary_has(vocabulary, words[g_strv_length(words) - 1]))
            return true;
    }
    return false;
}

/* Whether the element holds so much of the page, or of what differs between the examples, that its
 * name cannot make it a margin. A footer stays one, since on a page with little else it is most of
 * the text. */
static bool wraps_page(const ScLayout *layout, const ScNode *node)
{
    const ScNode *page = layout->dialog ? layout->dialog : layout->body;

    return (node->text_length > MAX_MARGIN_SHARE * page->text_length ||
            varying_bytes(layout, node) > MAX_MARGIN_SHARE * varying_bytes(layout, page)) &&
           !(is_a(layout, node, "footer") && node->text_start > layout->body->text_start &&
             !sc_node_find(node, "h1"));
}

typedef struct {
    long x, y, width, height;
} Box;

static Box box_of(const ScNode *node)
{
    char *at = (char *)sc_node_attribute(node, SC_DRAWN_BOX);
    long numbers[4] = {0};

    for (size_t i = 0; at && i < G_N_ELEMENTS(numbers); i++)
        numbers[i] = CLAMP(strtol(at, &at, 10), -G_MAXINT32, G_MAXINT32);
    return (Box){numbers[0], numbers[1], numbers[2], numbers[3]};
}

/* Whether the browser drew the element as a narrow, upright column beside a wide one. */
static bool is_side_column(const ScLayout *layout, const ScNode *node)
{
    Box own = box_of(node);

    if (!own.width || own.height < own.width)
        return false;

    long page_width = box_of(sc_node_first_child(layout->root)).width;
    const ScNode *neighbours[] = {sc_node_previous_sibling(node), sc_node_next_sibling(node)};

    for (size_t i = 0; 3 * own.width < page_width && i < G_N_ELEMENTS(neighbours); i++) {
        Box other = box_of(neighbours[i]);

        if (other.width >= 2 * own.width && other.y < own.y + own.height &&
            own.y < other.y + other.height && !sc_tag_in(node, "td th"))
            return true;
    }
    return false;
}

static float own_prominence(const ScLayout *layout, const ScNode *node, const Marked *marked)
{
    float prominence = wraps_page(layout, node) ? 1 : marked->prominence;

    for (size_t i = 0; i < G_N_ELEMENTS(margins); i++) {
        if (sc_tag_in(node, margins[i].tags))
            prominence = MIN(prominence, margins[i].prominence);
    }
    return is_side_column(layout, node) ? MIN(prominence, SIDE_COLUMN_PROMINENCE) : prominence;
}

static const ScNode *find_modal(const ScLayout *layout)
{
    for (const ScNode *node = layout->body; node < sc_node_end(layout->body); node++) {
        if (sc_node_attribute(node, SC_DRAWN_MODAL))
            return node;
    }
    return NULL;
}

/* With no other page to tell, a dialog is the content if it has a table. One with switches asks for
 * consent. */
static const ScNode *find_dialog_of_rows(const ScLayout *layout)
{
    const ScNode *modal = find_modal(layout);

    return modal && sc_select_first(modal, "tr + tr") &&
                   !sc_select_first(modal, "[type=checkbox], [role=switch]")
               ? modal
               : NULL;
}

/* A dialog that differs between the examples is their answer, and any other is an interruption. */
static const ScNode *find_varying_dialog(const ScLayout *layout)
{
    const ScNode *modal = find_modal(layout);

    for (const ScNode *node = modal; modal && node < sc_node_end(modal); node++) {
        if (node->kind == SC_NODE_TEXT && node->text_length && !sc_facts(layout, node)->is_frame)
            return modal;
    }
    return NULL;
}

static const ScNode *find_main(const ScNode *body)
{
    for (const ScNode *node = body; node < sc_node_end(body); node++) {
        if ((sc_node_is(node, "main") || sc_node_has_word(node, "role", "main")) &&
            node->text_length)
            return node;
    }
    return body;
}

static void describe_elements(ScLayout *layout)
{
    g_autoptr(GString) key = g_string_new("");
    const ScNode *main = layout->dialog ? layout->dialog : find_main(layout->body);

    for (const ScNode *node = layout->root; node < sc_node_end(layout->root); node++) {
        if (node->kind == SC_NODE_TEXT)
            continue;

        ScFacts *facts = &layout->facts[node->index];
        const ScFacts *above = node->parent ? sc_facts(layout, node->parent) : facts;
        const Marked *marked = marked_as(layout, node, key);

        facts->marks = marked->marks;

        float prominence = above->prominence * own_prominence(layout, node, marked);

        if (sc_node_contains(node, main))
            prominence = 1;
        else if (node->parent && node->parent != main && sc_node_contains(node->parent, main))
            prominence *= layout->dialog ? 0 : OUTSIDE_MAIN_PROMINENCE;
        facts->is_advert = marked->is_advert;
        facts->kind = sc_hash_mix(g_str_hash(node->name), marked->role);
        facts->lineage = sc_hash_mix(above->lineage, facts->kind);
        facts->prominence = MAX(prominence, MIN_PROMINENCE);
    }
}

static void count_contents(ScLayout *layout)
{
    const ScNode *link_end = layout->root;

    for (const ScNode *node = layout->root; node < sc_node_end(layout->root); node++) {
        ScFacts *facts = &layout->facts[node->index];
        bool is_text = node->kind == SC_NODE_TEXT && node->text_length;

        if (sc_node_is(node, "a") || sc_node_is(node, "button"))
            link_end = MAX(link_end, sc_node_end(node));
        facts[1].weight_before = facts->weight_before;
        if (is_text)
            facts[1].weight_before += (node < link_end ? LINK_TEXT_WEIGHT : 1) * node->text_length *
                                      (facts->is_frame ? FRAME_TEXT_WEIGHT : 1) *
                                      sc_facts(layout, node->parent)->prominence;
        facts[1].texts_before = facts->texts_before + is_text;
        facts[1].images_before = facts->images_before + sc_node_is(node, "img");
        facts[1].link_bytes_before =
            facts->link_bytes_before + (is_text && node < link_end ? node->text_length : 0);
    }
}

ScLayout *sc_layout_new(const ScDocument *document)
{
    ScLayout *layout = g_new(ScLayout, 1);
    const ScNode *root = sc_document_visible(document);
    const ScNode *body = sc_node_find(root, "body");

    layout->document = document;
    layout->root = root;
    layout->next = layout;
    layout->body = body ? body : root;
    layout->dialog = find_dialog_of_rows(layout);
    layout->facts = g_new0(ScFacts, root->size + 1);
    layout->marks_by_attributes =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, marked_free);
    describe_elements(layout);
    count_contents(layout);
    return layout;
}

/* Returns a key for what a text or a box shows, or with `of_prompt` for the prompt that a text
 * starts with. It is NULL where there is none. */
static void *shown_key(const ScNode *node, bool of_prompt)
{
    guint length = node->kind != SC_NODE_TEXT ? 0
                   : of_prompt                ? sc_prompt_length(node)
                                              : node->text_length;
    g_autofree char *text = length      ? g_strndup(sc_node_text_data(node), length)
                            : of_prompt ? NULL
                                        : sc_box_value(node);

    return text ? GUINT_TO_POINTER(sc_hash_mix(g_str_hash(text), node->kind + 2 * of_prompt))
                : NULL;
}

/* Adds 1 to the count of each key of the page that all of the `earlier` pages had. */
static void count_page(GHashTable *counts, const ScLayout *layout, guint earlier)
{
    for (const ScNode *node = layout->body; node < sc_node_end(layout->body); node++) {
        void *keys[] = {shown_key(node, false), shown_key(node, true)};

        for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
            if (keys[i] && GPOINTER_TO_UINT(g_hash_table_lookup(counts, keys[i])) == earlier)
                g_hash_table_insert(counts, keys[i], GUINT_TO_POINTER(earlier + 1));
        }
    }
}

static void mark_frame(ScLayout *layout, GHashTable *counts, guint pages)
{
    for (const ScNode *node = layout->body; node < sc_node_end(layout->root); node++) {
        ScFacts *facts = &layout->facts[node->index];

        facts->is_frame =
            g_hash_table_lookup(counts, shown_key(node, false)) == GUINT_TO_POINTER(pages);
        facts->has_fixed_prompt =
            g_hash_table_lookup(counts, shown_key(node, true)) == GUINT_TO_POINTER(pages);
        layout->facts[node->index + 1].varying_before =
            facts->varying_before +
            (node->kind == SC_NODE_TEXT && !facts->is_frame ? node->text_length : 0);
    }
    layout->dialog = find_varying_dialog(layout);
    describe_elements(layout);
    count_contents(layout);
}

void sc_layouts_contrast(const GPtrArray *layouts)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);

    for (guint i = 0; layouts->len > 1 && i < layouts->len; i++)
        count_page(counts, layouts->pdata[i], i);
    for (guint i = 0; layouts->len > 1 && i < layouts->len; i++)
        mark_frame(layouts->pdata[i], counts, layouts->len);
}

void sc_layouts_join(const GPtrArray *layouts)
{
    for (guint i = 0; i < layouts->len; i++)
        ((ScLayout *)layouts->pdata[i])->next = layouts->pdata[(i + 1) % layouts->len];
}

void sc_layout_free(ScLayout *layout)
{
    if (!layout)
        return;
    g_free(layout->facts);
    g_hash_table_unref(layout->marks_by_attributes);
    g_free(layout);
}

guint sc_layout_texts(const ScLayout *layout, const ScNode *start, const ScNode *end)
{
    return sc_facts(layout, end)->texts_before - sc_facts(layout, start)->texts_before;
}

guint sc_layout_link_bytes(const ScLayout *layout, const ScNode *start, const ScNode *end)
{
    return sc_facts(layout, end)->link_bytes_before - sc_facts(layout, start)->link_bytes_before;
}

guint sc_layout_images(const ScLayout *layout, const ScNode *start, const ScNode *end)
{
    return sc_facts(layout, end)->images_before - sc_facts(layout, start)->images_before;
}

double sc_layout_weight(const ScLayout *layout, const ScNode *start, const ScNode *end)
{
    return sc_facts(layout, end)->weight_before - sc_facts(layout, start)->weight_before;
}

bool sc_layout_is_fixed(const ScLayout *layout, const ScNode *top)
{
    for (const ScNode *node = top; node < sc_node_end(top); node++) {
        if (node->kind == SC_NODE_TEXT && node->text_length && !sc_facts(layout, node)->is_frame)
            return false;
    }
    return true;
}

bool sc_layout_is_named(const ScLayout *layout, const ScNode *node)
{
    const GPtrArray *marks = sc_facts(layout, node)->marks;

    return marks->len && ((const ScMark *)marks->pdata[0])->is_naming;
}

bool sc_layout_is_called(const ScLayout *layout, const ScNode *node, const char *vocabulary)
{
    const GPtrArray *marks = sc_facts(layout, node)->marks;

    for (guint i = 0; i < marks->len; i++) {
        if (sc_vocabulary_meets(vocabulary, ((const ScMark *)marks->pdata[i])->words))
            return true;
    }
    return false;
}
