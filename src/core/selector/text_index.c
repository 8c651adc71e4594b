/* The index is the page's whole text, squashed (see likeness.h), with the offset of each node in
 * it. A text is therefore found even where it runs across several elements. */
#include "selector/text_index.h"

#include <string.h>

#include "base/text.h"
#include "base/url.h"
#include "selector/likeness.h"
#include "selector/words.h"

#define MAX_HITS 4096

static const char value_attributes[] = "alt aria-label content datetime href id src title value";

struct ScTextIndex {
    const ScNode *top;
    GString *text;   /* squashed */
    GString *breaks; /* for each byte of it and one more, whether a space or a tag came before */
    guint32 *starts; /* of each node in `text`, and one more */
};

ScTextIndex *sc_text_index_new(const ScNode *top)
{
    ScTextIndex *index = g_new(ScTextIndex, 1);

    *index = (ScTextIndex){top, g_string_new(""), g_string_new(""), g_new(guint32, top->size + 1)};
    for (guint32 i = 0; i < top->size; i++) {
        index->starts[i] = index->text->len;
        if (top[i].kind == SC_NODE_TEXT && top[i].text_length)
            sc_text_append_squashed(index->text, index->breaks, sc_node_text_data(&top[i]),
                                    top[i].text_length);
    }
    index->starts[top->size] = index->text->len;
    g_string_append_c(index->breaks, true);
    return index;
}

void sc_text_index_free(ScTextIndex *index)
{
    if (!index)
        return;
    g_string_free(index->text, TRUE);
    g_string_free(index->breaks, TRUE);
    g_free(index->starts);
    g_free(index);
}

static bool is_word_edge(const ScTextIndex *index, size_t offset)
{
    const char *at = index->text->str + offset;

    return index->breaks->str[offset] || !g_ascii_isalnum(at[-1]) || !g_ascii_isalnum(at[0]);
}

/* Returns the hit for the smallest element that holds that range of the squashed text. */
static ScHit hit_at(const ScTextIndex *index, size_t start, size_t end)
{
    guint32 low = 0, high = index->top->size;

    while (high - low > 1) {
        guint32 middle = (low + high) / 2;

        if (index->starts[middle] <= start)
            low = middle;
        else
            high = middle;
    }

    const ScNode *node = index->top[low].parent;

    while (index->starts[sc_node_end(node) - index->top] < end)
        node = node->parent;

    size_t length =
        index->starts[sc_node_end(node) - index->top] - index->starts[node - index->top];

    return (ScHit){.node = node, .is_exact = length == end - start};
}

GArray *sc_text_index_find(const ScTextIndex *index, const char *text, bool only_exact)
{
    g_autofree char *needle = sc_text_squash(text, -1);
    const GString *page = index->text;
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(ScHit));
    g_autoptr(GArray) exact = g_array_new(FALSE, FALSE, sizeof(ScHit));
    size_t length = strlen(needle);

    for (size_t start = 0; length && exact->len < MAX_HITS; start++) {
        const char *found = sc_text_find(page->str + start, (gssize)(page->len - start), needle);

        if (!found)
            break;
        start = (size_t)(found - page->str);
        if (!is_word_edge(index, start) || !is_word_edge(index, start + length))
            continue;

        ScHit hit = hit_at(index, start, start + length);

        if (hit.is_exact)
            g_array_append_val(exact, hit);
        if (hit.is_exact || all->len < MAX_HITS)
            g_array_append_val(all, hit);
        start += length - 1;
    }
    return g_array_ref(only_exact && exact->len ? exact : all);
}

static bool has_value(const ScNode *node, const ScAttribute *attribute, const char *value)
{
    if (g_str_has_prefix(attribute->name, "sitecall-"))
        return false;
    if (g_str_equal(attribute->value, value))
        return g_str_has_prefix(attribute->name, "data-") ||
               sc_vocabulary_has(value_attributes, attribute->name);
    bool is_address = sc_vocabulary_has("href src", attribute->name) ||
                      (sc_node_is(node, "img") && g_str_has_prefix(attribute->name, "data-"));

    if (!strchr(value, '/') || !is_address || !sc_node_base_url(node))
        return false;

    g_autofree char *link = sc_node_link(node, attribute->name);
    g_autofree char *wanted = sc_url_resolve(sc_node_base_url(node), value);

    return sc_text_equal(link, wanted);
}

GArray *sc_find_attribute_value(const ScNode *top, const char *value)
{
    GArray *hits = g_array_new(FALSE, FALSE, sizeof(ScHit));

    for (const ScNode *node = top; node < sc_node_end(top) && hits->len < MAX_HITS; node++) {
        if (!sc_node_is_element(node))
            continue;
        for (const ScAttribute *attribute = node->attributes; attribute->name; attribute++) {
            ScHit hit = {node, attribute->name, true};

            if (*value && has_value(node, attribute, value))
                g_array_append_val(hits, hit);
        }
    }
    return hits;
}
