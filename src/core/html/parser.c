/* Copies gumbo's tree into a flat list, so that gumbo's much larger memory can be freed at once.
 * The walk keeps its own stack, because a page may nest deeper than ours could. */
#include "html/parser.h"

#include <string.h>

#include "base/platform.h"
#include "html/gumbo_run.h"
#include "html/masks.h"
#include "html/skeleton.h"
#include "html/tag_scanner.h"

#define MAX_OPENING_BYTES 16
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

/* A reference whose number overflows makes gumbo write a byte that is no character. */
static const char *keep_text(ScMarkup *markup, const char *text)
{
    g_autofree char *mended = g_utf8_validate(text, -1, NULL) ? NULL : g_utf8_make_valid(text, -1);

    return sc_masks_remove(g_string_chunk_insert(markup->strings, mended ? mended : text));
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

/* `skeleton` is NULL if gumbo has read the whole page. */
static void add_node(ScMarkup *markup, ScSkeleton *skeleton, const GumboNode *from, guint32 depth)
{
    ScParsedNode node = {.depth = depth};

    if (from->type == GUMBO_NODE_COMMENT)
        return;
    if (is_element(from)) {
        guint32 lifted = skeleton ? sc_skeleton_attributes(skeleton, &from->v.element) : 0;

        node.name = tag_name(markup, &from->v.element);
        node.first_attribute =
            lifted ? lifted : add_attributes(markup, &from->v.element.attributes);
    } else {
        node.text = skeleton ? sc_masks_remove(sc_skeleton_text(skeleton, &from->v.text))
                             : keep_text(markup, from->v.text.text);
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

static void enter(ScMarkup *markup, ScSkeleton *skeleton, GArray *path, GArray *open,
                  const GumboNode *node)
{
    Visit visit = {&node->v.element, 0, markup->nodes->len, open->len + 1};

    add_node(markup, skeleton, node, visit.depth);
    if (is_element(node)) {
        g_array_append_val(path, visit);
        g_array_append_val(open, visit.index);
    }
}

static void add_tree(ScMarkup *markup, ScSkeleton *skeleton, const GumboNode *html)
{
    g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(Visit));
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(guint));

    enter(markup, skeleton, path, open, html);
    while (path->len) {
        Visit *visit = &g_array_index(path, Visit, path->len - 1);

        if (visit->next < visit->element->children.length) {
            enter(markup, skeleton, path, open, visit->element->children.data[visit->next++]);
        } else {
            leave(markup, open, visit);
            g_array_set_size(path, path->len - 1);
        }
    }
}

static GString *masked_page(const char *html, size_t length)
{
    GString *page = g_string_new(NULL);

    g_free(page->str);
    page->allocated_len = length + MAX_OPENING_BYTES;
    page->str = sc_platform_allocate_to_fill(page->allocated_len);
    g_string_append_len(g_string_truncate(page, 0), html, (gssize)length);
    g_string_prepend(page, fragment_opening(page->str));
    sc_masks_close_empty_elements(page);
    sc_masks_apply(page);
    return page;
}

ScMarkup *sc_markup_parse_whole(const char *html, size_t length, GError **error)
{
    g_autoptr(GString) page = masked_page(html, length);
    g_autoptr(ScGumboRun) run = sc_gumbo_run(page->str, page->len, length, error);

    if (!run)
        return NULL;

    ScMarkup *markup = sc_markup_new();

    add_tree(markup, NULL, sc_gumbo_run_root(run));
    return markup;
}

/* Returns NULL without an error if the page's skeleton does not give its tree. */
static ScMarkup *parse_skeleton(const char *html, size_t length, GError **error)
{
    g_autoptr(ScMarkup) markup = sc_markup_new();

    markup->page = masked_page(html, length);

    g_autoptr(ScSkeleton) skeleton = sc_skeleton_new(markup->page, markup);
    const GString *bare = skeleton ? sc_skeleton_html(skeleton) : NULL;
    g_autoptr(ScGumboRun) run = bare ? sc_gumbo_run(bare->str, bare->len, length, error) : NULL;

    if (!run)
        return NULL;
    add_tree(markup, skeleton, sc_gumbo_run_root(run));
    return sc_skeleton_is_confirmed(skeleton) ? g_steal_pointer(&markup) : NULL;
}

ScMarkup *sc_markup_parse(const char *html, size_t length, GError **error)
{
    GError *refusal = NULL;
    ScMarkup *markup = parse_skeleton(html, length, &refusal);

    if (refusal)
        g_propagate_error(error, refusal);
    return markup || refusal ? markup : sc_markup_parse_whole(html, length, error);
}
