/* Copies gumbo's tree into a flat list, so that gumbo's much larger memory can be freed at once.
 * The walk keeps its own stack, because a page may nest deeper than ours could. */
#include "html/parser.h"

#include <string.h>

#include "base/limits.h"
#include "html/gumbo_run.h"
#include "html/masks.h"
#include "html/raw_text.h"
#include "html/tag_scanner.h"

#define STRING_BLOCK_BYTES (64 * SC_KIB)
#define MAX_UNCLOSED_UNKNOWN 256

/* An answer that starts with one of these tags is a fragment, and is parsed inside the parent that
 * it lacks. Without a <table>, the parser would drop rows and cells. */
static const struct {
    const char *first_tags, *opening;
} fragments[] = {
    {"caption colgroup tbody td tfoot th thead tr", "<table>"},
    {"li", "<ul>"},
    {"dd dt", "<dl>"},
    {"option", "<select>"},
};

static const char *fragment_opening(const char *html)
{
    const char *at = html + strspn(html, SC_HTML_SPACES);

    while (strncmp(at, "<!--", strlen("<!--")) == 0 && (at = strstr(at, "-->")))
        at += strlen("-->") + strspn(at + strlen("-->"), SC_HTML_SPACES);
    if (!at || *at != '<')
        return "";

    for (size_t i = 0; i < G_N_ELEMENTS(fragments); i++) {
        if (sc_scan_name_in(at + 1, fragments[i].first_tags))
            return fragments[i].opening;
    }
    return "";
}

static const char *keep_text(ScMarkup *markup, const char *text)
{
    char *kept = g_string_chunk_insert(markup->strings, text);

    sc_masks_remove(kept);
    return kept;
}

static const char *keep_name(ScMarkup *markup, const char *name, size_t length)
{
    g_autofree char *lower = g_ascii_strdown(name, (gssize)length);

    return g_string_chunk_insert_const(markup->strings, lower);
}

static const char *tag_name(ScMarkup *markup, const GumboElement *element)
{
    const char *source = element->original_tag.length ? element->original_tag.data : "<";

    /* Gumbo counts an empty end tag as part of the tag after it. */
    while (strncmp(source, "</>", strlen("</>")) == 0)
        source += strlen("</>");

    const char *masked = sc_masked_tag_name(source);

    if (masked)
        return g_string_chunk_insert_const(markup->strings, masked);
    if (element->tag == GUMBO_TAG_UNKNOWN || element->tag == GUMBO_TAG_SVG)
        return keep_name(markup, source + 1, strcspn(source + 1, SC_TAG_NAME_ENDS));
    return gumbo_normalized_tagname(element->tag);
}

/* Returns the index at which the list starts. */
static guint32 add_attributes(ScMarkup *markup, const GumboVector *attributes)
{
    static const char *const prefixes[] = {
        [GUMBO_ATTR_NAMESPACE_NONE] = "",
        [GUMBO_ATTR_NAMESPACE_XLINK] = "xlink:",
        [GUMBO_ATTR_NAMESPACE_XML] = "xml:",
        [GUMBO_ATTR_NAMESPACE_XMLNS] = "",
    };
    guint32 first = markup->attributes->len;

    if (!attributes->length)
        return 0;

    for (guint i = 0; i < attributes->length; i++) {
        const GumboAttribute *from = attributes->data[i];
        const char *prefix = prefixes[from->attr_namespace];
        g_autofree char *prefixed = *prefix ? g_strconcat(prefix, from->name, NULL) : NULL;
        char *name = g_string_chunk_insert(markup->strings, prefixed ? prefixed : from->name);
        ScAttribute attribute = {name, keep_text(markup, from->value)};

        for (char *at = name; *at; at++)
            *at = g_ascii_tolower(*at);
        g_array_append_val(markup->attributes, attribute);
    }
    g_array_set_size(markup->attributes, markup->attributes->len + 1);
    return first;
}

static bool is_element(const GumboNode *node)
{
    return node->type == GUMBO_NODE_ELEMENT || node->type == GUMBO_NODE_TEMPLATE;
}

static void add_node(ScMarkup *markup, const GumboNode *from, guint32 depth)
{
    ScParsedNode node = {.depth = depth};

    if (from->type == GUMBO_NODE_COMMENT)
        return;
    if (is_element(from)) {
        node.name = tag_name(markup, &from->v.element);
        node.first_attribute = add_attributes(markup, &from->v.element.attributes);
    } else {
        node.text = keep_text(markup, from->v.text.text);
    }
    g_array_append_val(markup->nodes, node);
}

/* An element of gumbo's whose children are being copied. */
typedef struct {
    const GumboElement *element;
    guint next;  /* the index of the child to copy next */
    guint index; /* in the markup's nodes */
    guint depth;
} Visit;

/* Gumbo takes all the tags that it does not know for one and the same. So </entry> closes only a
 * <category> that was left open inside it, where a browser closes the <entry>. This shortens
 * `open`, the indexes of the elements that a browser would have open, to agree with the browser. */
static void close_unknown(const ScMarkup *markup, GArray *open, const GumboElement *element)
{
    GumboStringPiece end = element->original_end_tag;

    if (element->tag != GUMBO_TAG_UNKNOWN || element->tag_namespace != GUMBO_NAMESPACE_HTML ||
        end.length <= strlen("</>"))
        return;

    const char *name = end.data + strlen("</");
    size_t length = strcspn(name, SC_TAG_NAME_ENDS);

    if (gumbo_tagn_enum(name, length) != GUMBO_TAG_UNKNOWN)
        return;
    for (guint i = open->len; i-- > 0 && open->len - i <= MAX_UNCLOSED_UNKNOWN;) {
        guint index = g_array_index(open, guint, i);
        const char *own = g_array_index(markup->nodes, ScParsedNode, index).name;

        if (strlen(own) == length && g_ascii_strncasecmp(own, name, length) == 0) {
            g_array_set_size(open, i);
            return;
        }
    }
}

static void leave(const ScMarkup *markup, GArray *open, const Visit *visit)
{
    close_unknown(markup, open, visit->element);
    if (visit->depth <= open->len && g_array_index(open, guint, visit->depth - 1) == visit->index)
        g_array_set_size(open, visit->depth - 1);
}

/* What gumbo is given. */
typedef struct {
    const GString *html;
    GHashTable *bodies; /* those of sc_raw_text_cut() that have not been put back yet */
} Source;

static void put_body_back(ScMarkup *markup, const Source *source, const Visit *visit)
{
    const GumboElement *element = visit->element;

    if ((element->tag != GUMBO_TAG_SCRIPT && element->tag != GUMBO_TAG_STYLE) ||
        element->tag_namespace != GUMBO_NAMESPACE_HTML || element->children.length ||
        !element->original_tag.length)
        return;

    void *offset = GSIZE_TO_POINTER(element->original_tag.data + element->original_tag.length -
                                    source->html->str);
    const char *body = g_hash_table_lookup(source->bodies, offset);

    if (!body)
        return;

    ScParsedNode node = {.text = keep_text(markup, body), .depth = visit->depth + 1};

    g_array_append_val(markup->nodes, node);
    g_hash_table_remove(source->bodies, offset);
}

static void enter(ScMarkup *markup, const Source *source, GArray *path, GArray *open,
                  const GumboNode *node)
{
    Visit visit = {&node->v.element, 0, markup->nodes->len, open->len + 1};

    add_node(markup, node, visit.depth);
    if (is_element(node)) {
        put_body_back(markup, source, &visit);
        g_array_append_val(path, visit);
        g_array_append_val(open, visit.index);
    }
}

static void add_tree(ScMarkup *markup, const Source *source, const GumboNode *html)
{
    g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(Visit));
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(guint));

    enter(markup, source, path, open, html);
    while (path->len) {
        Visit *visit = &g_array_index(path, Visit, path->len - 1);

        if (visit->next < visit->element->children.length) {
            enter(markup, source, path, open, visit->element->children.data[visit->next++]);
        } else {
            leave(markup, open, visit);
            g_array_set_size(path, path->len - 1);
        }
    }
}

static ScMarkup *parse(const Source *source, GError **error)
{
    g_autoptr(ScGumboRun) run = sc_gumbo_run(source->html->str, source->html->len, error);

    if (!run)
        return NULL;

    ScMarkup *markup = g_new(ScMarkup, 1);

    markup->nodes = g_array_new(FALSE, FALSE, sizeof(ScParsedNode));
    markup->attributes = g_array_new(FALSE, TRUE, sizeof(ScAttribute));
    markup->strings = g_string_chunk_new(STRING_BLOCK_BYTES);
    g_array_set_size(markup->attributes, 1);
    add_tree(markup, source, sc_gumbo_run_root(run));
    return markup;
}

ScMarkup *sc_markup_parse(const char *html, size_t length, GError **error)
{
    g_autoptr(GString) input = g_string_new_len(html, (gssize)length);

    g_string_prepend(input, fragment_opening(input->str));
    sc_masks_close_empty_elements(input);
    sc_masks_apply(input);

    g_autoptr(GHashTable) bodies = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GString) shortened = sc_raw_text_cut(input, bodies);
    ScMarkup *markup = parse(&(Source){shortened, bodies}, error);

    if (!markup || g_hash_table_size(bodies) == 0)
        return markup;

    /* Something that looked like a script was none, such as one in an attribute's value. */
    sc_markup_free(markup);
    g_hash_table_remove_all(bodies);
    return parse(&(Source){input, bodies}, error);
}

void sc_markup_free(ScMarkup *markup)
{
    if (!markup)
        return;
    g_array_unref(markup->nodes);
    g_array_unref(markup->attributes);
    g_string_chunk_free(markup->strings);
    g_free(markup);
}
