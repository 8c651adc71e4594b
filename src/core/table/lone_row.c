/* A page that answers a search lists its results, so there any values that stand together are a
 * row. On other pages the markup has to say so. When no element holds the row alone, the first
 * value's element serves as the row, and the others are read as its siblings. */
#include "table/lone_row.h"

#include <string.h>

#include "base/text.h"
#include "base/url.h"
#include "html/selector.h"

#define MAX_ROW_HEIGHT 5
#define MAX_SPAN 3
#define MIN_PROMINENCE 0.5
#define MIN_TERM_BYTES 3
#define MIN_PROSE_BYTES 100
/* A search's result beats the page as a record, and any other lone row does not. */
#define RESULT_SCORE 0.25
#define OTHER_SCORE 0.1

#define SEARCH_WORDS "find k keyword keywords kw q query s search term"
#define ROW_WORDS "card hit listing result row"
#define LIST_WORDS "entries hits items list listings matches posts products results"
#define CONTAINER_TAGS "body dl main ol table tbody ul"

/* Returns the values of the address's query that stand under a key such as q. */
static GPtrArray *terms_in_address(const ScLayout *layout)
{
    const char *address = sc_document_url(layout->document);
    g_autoptr(ScUrl) url = address ? sc_url_parse(address, NULL) : NULL;
    g_auto(GStrv) pairs = g_strsplit(url && url->query ? url->query : "", "&", -1);
    GPtrArray *terms = g_ptr_array_new_with_free_func(g_free);

    for (char **pair = pairs; *pair; pair++) {
        g_auto(GStrv) parts = g_strsplit(*pair, "=", 2);

        if (g_strv_length(parts) == 2 && *parts[1] && sc_vocabulary_meets(SEARCH_WORDS, parts[0])) {
            g_autoptr(GString) value = sc_form_decode(parts[1], -1);

            g_ptr_array_add(terms, g_utf8_make_valid(value->str, -1));
        }
    }
    return terms;
}

bool sc_is_search_page(const ScLayout *layout)
{
    const char *address = sc_document_url(layout->document);
    g_autoptr(GPtrArray) terms = terms_in_address(layout);

    return terms->len || (address && strstr(address, "/search/")) ||
           sc_select_first(layout->body, "input[type=search][value]:not([value=''])");
}

/* Returns the heading that a value's link is or fills. Such a heading is a row's title, since that
 * of a detail page leads nowhere. */
static const ScNode *linked_heading(const ScNode *value)
{
    const ScNode *link = sc_node_closest(value, "a");

    for (const ScNode *node = link ? sc_text_wrapper(link, NULL) : NULL; node;
         node = sc_text_holder(node)) {
        if (sc_tag_in(node, "dt h2 h3 h4"))
            return node;
    }
    return NULL;
}

/* Whether further rows would go inside this element rather than beside it. */
static bool is_container(const ScLayout *layout, const ScNode *node)
{
    const GPtrArray *marks = sc_facts(layout, node)->marks;

    for (guint i = 0; i < marks->len; i++) {
        const ScMark *mark = marks->pdata[i];

        if (*mark->css == '#' && mark->is_naming)
            return true;
    }
    return sc_tag_in(node, CONTAINER_TAGS) || sc_node_find(node, "h1");
}

/* What is known of the values that the row has to hold. */
typedef struct {
    const ScNode *first, *last;
    const ScNode *top;   /* the smallest element around them all */
    const ScNode *title; /* the linked heading among them, or NULL */
    bool is_linked;
    bool has_page_heading;
    bool is_labelled; /* one has a label that is not itself a value */
} Values;

static Values describe_values(const GPtrArray *nodes)
{
    Values values = {nodes->pdata[0], nodes->pdata[0], nodes->pdata[0]};

    for (guint i = 0; i < nodes->len; i++) {
        const ScNode *node = sc_node_at(nodes, i);

        values.first = MIN(values.first, node);
        values.last = MAX(values.last, node);
        values.top = sc_common_ancestor(values.top, node);
        values.title = values.title ? values.title : linked_heading(node);
        values.is_linked |= sc_node_closest(node, "a") != NULL;
        values.has_page_heading |= sc_node_closest(node, "h1") != NULL;
    }
    for (guint i = 0; i < nodes->len; i++) {
        const ScNode *label = sc_label_of(sc_text_wrapper(sc_node_at(nodes, i), NULL));

        values.is_labelled |= label && !sc_node_contains(label, values.first);
    }
    return values;
}

static bool is_marked_as_row(const ScLayout *layout, const ScNode *node, const Values *values)
{
    const ScNode *title = values->title;

    if (sc_node_is(node, "li") ||
        (node != values->first && sc_layout_is_called(layout, node, ROW_WORDS)))
        return true;
    if (title && node->depth < title->depth && node->is_block && !sc_node_is(node, "td"))
        return true;
    if (title && node->text_length > title->text_length && sc_layout_is_named(layout, node))
        return true;
    if (sc_node_is(node, "tr"))
        return sc_header_of(sc_node_first_child(node)) ||
               (values->is_linked && node->parent->child_count == 1);
    return values->is_linked && sc_layout_is_a(layout, node->parent, LIST_WORDS);
}

static const ScNode *find_marked_row(const ScLayout *layout, const Values *values)
{
    const ScNode *node = values->top;

    for (int i = 0; i < MAX_ROW_HEIGHT && node > layout->body; i++, node = node->parent) {
        if (is_container(layout, node))
            return NULL;
        if (is_marked_as_row(layout, node, values))
            return node;
    }
    return NULL;
}

static const ScNode *child_around(const ScNode *parent, const ScNode *node)
{
    while (node->parent != parent)
        node = node->parent;
    return node;
}

/* Values that stand loose in their container form a record of a few siblings. */
static ScGroup *row_of_siblings(const Values *values)
{
    if (values->first == values->top || values->is_labelled)
        return NULL;

    const ScNode *first = child_around(values->top, values->first);
    guint span = child_around(values->top, values->last)->position - first->position;
    ScGroup *group = span <= MAX_SPAN ? sc_group_of_one(first) : NULL;

    if (group)
        group->span = span;
    return group;
}

ScGroup *sc_lone_row_around(const ScLayout *layout, const GPtrArray *nodes, bool is_search)
{
    Values values = describe_values(nodes);

    if (values.has_page_heading)
        return NULL;

    const ScNode *row = find_marked_row(layout, &values);

    if (row)
        return sc_group_of_one(row);
    if (!is_search && !values.title)
        return NULL;
    return is_container(layout, values.top) ? row_of_siblings(&values)
                                            : sc_group_of_one(values.top);
}

static bool shows_a_term(const ScNode *node, const char *const *terms)
{
    g_autofree char *text = sc_node_text(node);

    for (; *terms; terms++) {
        if (strlen(*terms) >= MIN_TERM_BYTES && sc_text_contains_folded(text, *terms))
            return true;
    }
    return false;
}

/* The links of a pager, a filter or "Did you mean" only change the page's query. */
static bool leads_elsewhere(const ScLayout *layout, const ScNode *link)
{
    const char *here = sc_document_url(layout->document);
    g_autofree char *target = sc_node_link(link, "href");
    size_t length = strcspn(target, "?#");

    return !here || length != strcspn(here, "?#") || strncmp(here, target, length) != 0;
}

/* Whether paragraphs about a term come before the link. Such a page is an entry, as in a
 * dictionary, and the link only leads on from it. */
static bool follows_prose(const ScLayout *layout, const ScNode *link, const char *const *terms)
{
    guint bytes = 0;

    for (const ScNode *node = layout->body; node < link && bytes < MIN_PROSE_BYTES; node++) {
        if (sc_node_is(node, "p") && shows_a_term(node, terms))
            bytes += MIN(node->text_length, link->text_start - node->text_start);
    }
    return bytes >= MIN_PROSE_BYTES;
}

/* Returns the only link in the page's content that is a heading or shows a term, or NULL. */
static const ScNode *find_only_title(const ScLayout *layout, const GPtrArray *links,
                                     const char *const *terms)
{
    const ScNode *title = NULL;

    for (guint i = 0; i < links->len; i++) {
        const ScNode *link = sc_node_at(links, i);
        bool is_in_content = sc_facts(layout, link)->prominence >= MIN_PROMINENCE;
        bool is_title = is_in_content && (linked_heading(link) || shows_a_term(link, terms));

        if (!is_title || sc_node_closest(link, "h1") || !leads_elsewhere(layout, link))
            continue;
        if (title)
            return NULL;
        title = link;
    }
    return title && (linked_heading(title) || !follows_prose(layout, title, terms)) ? title : NULL;
}

/* Whether a link outside the row stands as the title does, which makes it one row of several. */
static bool has_peer(const ScLayout *layout, const GPtrArray *links, const ScNode *title,
                     const ScGroup *group)
{
    for (guint i = 0; i < links->len; i++) {
        const ScNode *link = sc_node_at(links, i);

        if (sc_facts(layout, link)->lineage == sc_facts(layout, title)->lineage &&
            sc_group_find_row(group, link) < 0)
            return true;
    }
    return false;
}

ScGroup *sc_lone_row_find(const ScLayout *layout, const char *const *terms)
{
    bool is_search = sc_is_search_page(layout);
    g_autoptr(GPtrArray) own_terms = terms_in_address(layout);
    g_autoptr(GPtrArray) links = sc_select_all(layout->body, "a[href]");

    g_ptr_array_add(own_terms, NULL);

    const ScNode *title = find_only_title(
        layout, links, is_search && terms ? terms : (const char *const *)own_terms->pdata);

    if (!title)
        return NULL;

    /* What follows the title belongs to its row. */
    g_autoptr(GPtrArray) values = sc_nodes_of_one(title);
    const ScNode *next = sc_node_next_sibling(sc_text_wrapper(title, layout->body));
    Values alone = describe_values(values);

    if (next && next->text_length && !find_marked_row(layout, &alone))
        g_ptr_array_add(values, (void *)next);

    g_autoptr(ScGroup) group = sc_lone_row_around(layout, values, is_search);

    if (!group || has_peer(layout, links, title, group))
        return NULL;
    group->score = is_search ? RESULT_SCORE : OTHER_SCORE;
    return g_steal_pointer(&group);
}
