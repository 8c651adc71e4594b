/* Builds a tree from parsed nodes. The text of the whole page is collapsed once into one string, of
 * which each node's text is a range, so that reading a text never walks a subtree. */
#include "html/tree.h"

#include <string.h>

#include "base/platform.h"
#include "base/text.h"
#include "base/url.h"

#define REMEMBERED_NAMES 251

typedef enum {
    BLOCK = 1 << 0,
    UNSEEN = 1 << 1,
    UNSEEN_TEXT = 1 << 2, /* it is shown, but the text in it is only a fallback */
    ALWAYS_SEEN = 1 << 3, /* pages hide it until a script has run */
} Display;

static const struct {
    Display display;
    const char *tags;
} displays[] = {
    {BLOCK, "address article aside blockquote br button caption center dd details dialog dir div "
            "dl dt fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr "
            "input legend li listing main menu nav ol optgroup option p plaintext pre search "
            "section select summary table tbody td textarea tfoot th thead title tr ul xmp"},
    {BLOCK | ALWAYS_SEEN, "html body"},
    {BLOCK | UNSEEN_TEXT, "audio canvas iframe object video"},
    {UNSEEN, "noembed noframes noscript rp script style template"},
};

typedef struct {
    ScTree *tree;
    guint32 count;
    ScNode *open; /* the innermost node that has not ended */
    GString *text;
    struct {
        const char *name;
        Display display;
    } remembered[REMEMBERED_NAMES]; /* by the address of the name */
    GHashTable *display_by_name;
} Builder;

static Display look_up_display(Builder *builder, const char *name)
{
    void *known;

    if (g_hash_table_lookup_extended(builder->display_by_name, name, NULL, &known))
        return GPOINTER_TO_UINT(known);

    Display display = 0;

    for (size_t i = 0; i < G_N_ELEMENTS(displays); i++) {
        if (sc_html_list_has(displays[i].tags, name, false))
            display = displays[i].display;
    }
    g_hash_table_insert(builder->display_by_name, (void *)name, GUINT_TO_POINTER(display));
    return display;
}

static Display display_of(Builder *builder, const char *name)
{
    size_t slot = GPOINTER_TO_SIZE(name) % REMEMBERED_NAMES;

    if (builder->remembered[slot].name != name) {
        builder->remembered[slot].name = name;
        builder->remembered[slot].display = look_up_display(builder, name);
    }
    return builder->remembered[slot].display;
}

/* Returns whether the last declaration of the property in an inline style has this value. */
static bool style_sets(const char *style, const char *property, const char *value)
{
    bool sets = false;

    for (const char *at = style; *at; at += strcspn(at, ";")) {
        at += strspn(at, "; \t\n\r");
        if (g_ascii_strncasecmp(at, property, strlen(property)) != 0)
            continue;
        at += strlen(property);
        at += strspn(at, " \t\n\r");
        if (*at == ':') {
            at += 1 + strspn(at + 1, " \t\n\r");
            sets = g_ascii_strncasecmp(at, value, strlen(value)) == 0;
        }
    }
    return sets;
}

/* React streams the late parts of a page as <div hidden id="S:1">, and a script shows them. */
static bool is_streamed_part(const ScNode *element)
{
    const char *id = sc_node_attribute(element, "id");

    return id && g_str_has_prefix(id, "S:");
}

static bool is_hidden(const ScNode *element)
{
    for (const ScAttribute *attribute = element->attributes; attribute->name; attribute++) {
        const char *value = attribute->value;

        if (*attribute->name != 'h' && *attribute->name != 's')
            continue;
        if (g_str_equal(attribute->name, "hidden") &&
            !sc_text_equal_ascii_case(value, "until-found") && !is_streamed_part(element))
            return true;
        if (g_str_equal(attribute->name, "style") &&
            (style_sets(value, "display", "none") || style_sets(value, "visibility", "hidden")))
            return true;
    }
    return false;
}

static bool is_seen(Builder *builder, const ScNode *node)
{
    const ScNode *parent = builder->open;

    if (node->kind == SC_NODE_TEXT)
        return !(display_of(builder, parent->name) & UNSEEN_TEXT);
    if (sc_node_is(parent, "svg") && (sc_node_is(node, "title") || sc_node_is(node, "desc")))
        return false;

    Display display = display_of(builder, node->name);

    return (display & ALWAYS_SEEN) || (!(display & UNSEEN) && !is_hidden(node));
}

static void append_space(GString *text)
{
    if (text->len && text->str[text->len - 1] != ' ')
        g_string_append_c(text, ' ');
}

/* Returns the length in bytes of the white space character at `at`, or 0 for any other
 * character. */
static size_t space_length(const char *at)
{
    if (!(*at & 0x80))
        return g_ascii_isspace(*at);

    gunichar character = g_utf8_get_char(at);
    bool is_space = g_unichar_isspace(character) || character == 0xFEFF;

    return is_space ? (size_t)(g_utf8_next_char(at) - at) : 0;
}

static void append_collapsed(GString *text, const char *data)
{
    size_t length = text->len;

    g_string_set_size(text, length + strlen(data));

    char *start = text->str, *end = start + length;

    for (const char *at = data; *at;) {
        /* Only an ASCII character or the first byte of another can start white space. */
        size_t skipped = (guchar)*at > ' ' && (guchar)*at < 0xc0 ? 0 : space_length(at);

        if (!skipped)
            *end++ = *at++;
        else if (end > start && end[-1] != ' ')
            *end++ = ' ';
        at += skipped;
    }
    g_string_truncate(text, (gsize)(end - start));
}

static void open_node(Builder *builder, const ScNode *parsed)
{
    ScNode *node = &builder->tree->nodes[builder->count];

    *node = *parsed;
    node->index = builder->count++;
    node->parent = builder->open;
    if (sc_node_is_element(node)) {
        node->position = builder->open ? ++builder->open->child_count : 0;
        node->is_block = display_of(builder, node->name) & BLOCK;
    }
    if (node->is_block)
        append_space(builder->text);
    node->text_start = builder->text->len;
    if (node->kind == SC_NODE_TEXT)
        append_collapsed(builder->text, node->data);
    builder->open = node;
}

static void close_node(Builder *builder)
{
    ScNode *node = builder->open;
    const char *text = builder->text->str;
    guint32 end = builder->text->len;

    if (end > node->text_start && text[end - 1] == ' ')
        end--;
    if (end > node->text_start && text[node->text_start] == ' ')
        node->text_start++;
    node->text_length = end - node->text_start;
    node->size = builder->count - node->index;
    if (node->is_block)
        append_space(builder->text);
    builder->open = (ScNode *)node->parent;
}

/* Returns the markup's node at `index`, as a node that has no place in a tree yet. */
static ScNode node_at(const ScMarkup *markup, guint index)
{
    const ScParsedNode *parsed = &g_array_index(markup->nodes, ScParsedNode, index);

    if (parsed->text)
        return (ScNode){
            .kind = SC_NODE_TEXT, .name = "", .data = parsed->text, .depth = parsed->depth};
    return (ScNode){
        .kind = SC_NODE_ELEMENT,
        .name = parsed->name,
        .attributes = &g_array_index(markup->attributes, ScAttribute, parsed->first_attribute),
        .depth = parsed->depth,
    };
}

static void add_nodes(Builder *builder, const ScMarkup *markup)
{
    const ScAttribute *none = &g_array_index(markup->attributes, ScAttribute, 0);
    guint32 unseen_depth = G_MAXUINT32; /* of the unseen element that is being passed over */

    open_node(builder, &(ScNode){.kind = SC_NODE_ROOT, .name = "", .attributes = none});
    for (guint i = 0; i < markup->nodes->len; i++) {
        ScNode node = node_at(markup, i);

        if (node.depth > unseen_depth)
            continue;
        while (builder->open->parent && builder->open->depth >= node.depth)
            close_node(builder);

        bool is_kept = builder->tree->is_source || is_seen(builder, &node);

        unseen_depth = is_kept ? G_MAXUINT32 : node.depth;
        if (is_kept)
            open_node(builder, &node);
    }
}

static char *find_base_url(const ScMarkup *markup, const char *url)
{
    for (guint i = 0; i < markup->nodes->len; i++) {
        const char *name = g_array_index(markup->nodes, ScParsedNode, i).name;

        if (!name || *name != 'b')
            continue;

        ScNode node = node_at(markup, i);
        const char *href = sc_node_is(&node, "base") ? sc_node_attribute(&node, "href") : NULL;

        if (!href)
            continue;

        g_autofree char *base = sc_url_resolve(url ? url : href, href);
        g_autofree char *origin = base ? sc_url_origin(base) : NULL;

        return g_strdup(origin ? base : url);
    }
    return g_strdup(url);
}

static Builder builder_begin(size_t nodes, bool is_source)
{
    static gint trees_made;
    ScTree *tree = sc_platform_allocate_to_fill(sizeof(ScTree) + nodes * sizeof(ScNode));

    *tree = (ScTree){.serial = (guint)g_atomic_int_add(&trees_made, 1) + 1, .is_source = is_source};
    return (Builder){
        .tree = tree, .text = g_string_new(""), .display_by_name = g_hash_table_new(NULL, NULL)};
}

static ScTree *builder_end(Builder *builder)
{
    while (builder->open)
        close_node(builder);
    builder->tree->text = g_string_free(builder->text, FALSE);
    g_hash_table_unref(builder->display_by_name);
    return builder->tree;
}

ScTree *sc_tree_new(const ScMarkup *markup, const char *url, bool is_source)
{
    g_autoptr(GArray) nodes = is_source ? g_array_ref(markup->nodes) : sc_markup_as_drawn(markup);
    Builder builder = builder_begin(nodes->len + 1, is_source);

    builder.tree->base_url = find_base_url(markup, url);
    add_nodes(&builder, &(ScMarkup){.nodes = nodes, .attributes = markup->attributes});
    return builder_end(&builder);
}

ScTree *sc_tree_without(const ScTree *whole, const GPtrArray *elements)
{
    const ScNode *root = whole->nodes;
    Builder builder = builder_begin(root->size, false);
    guint next = 0;

    builder.tree->base_url = g_strdup(whole->base_url);
    for (const ScNode *at = root; at < sc_node_end(root);) {
        while (next < elements->len && (const ScNode *)elements->pdata[next] < at)
            next++;
        if (next < elements->len && elements->pdata[next] == at &&
            !(display_of(&builder, at->name) & ALWAYS_SEEN)) {
            at = sc_node_end(at);
            continue;
        }
        while (builder.open && builder.open->depth >= at->depth)
            close_node(&builder);

        ScNode node = *at++;

        node.child_count = 0;
        open_node(&builder, &node);
    }
    return builder_end(&builder);
}

void sc_tree_free(ScTree *tree)
{
    if (!tree)
        return;
    g_clear_pointer(&tree->grids, g_hash_table_unref);
    g_clear_pointer(&tree->last_matches, g_ptr_array_unref);
    g_free(tree->last_selector);
    g_free(tree->base_url);
    g_free(tree->text);
    g_free(tree);
}

const char *sc_node_base_url(const ScNode *node)
{
    return sc_node_tree(node)->base_url;
}

const char *sc_node_text_data(const ScNode *node)
{
    return sc_node_tree(node)->text + node->text_start;
}
