#include "paging/page_numbers.h"

#include <string.h>

#include "base/text.h"
#include "base/url.h"
#include "html/selector.h"

#define MAX_NUMBER_BYTES 12
#define MAX_DIGITS 6
#define MAX_NODES_BETWEEN 16
#define MAX_CURRENT_HEIGHT 2

static const char current_names[] = "active activ cur current currentpage here selected";

/* Returns the words and numbers of an address, from its path on. */
static char **words_of(const char *url)
{
    const char *host = strstr(url, "//");
    const char *path = host ? strchr(host + 2, '/') : NULL;

    return sc_name_words(path ? path : "");
}

static gint64 number_of(const char *word)
{
    return word && g_ascii_isdigit(*word) ? g_ascii_strtoll(word, NULL, 10) : -1;
}

/* A number in the path may be an article's id, unless it is a first page's. Pages and offsets go up
 * from the start in equal steps. */
static ScAddressStep step_of_number(gint64 before, gint64 after, bool is_in_query)
{
    if (after <= before)
        return SC_ADDRESS_BACKWARD;
    if (is_in_query || before <= 1)
        return SC_ADDRESS_FORWARD;
    return before % (after - before) <= 1 ? SC_ADDRESS_UNKNOWN : SC_ADDRESS_AWAY;
}

/* Returns the only number that `to` has and `from` lacks, or -1. Several are a date or a token. */
static gint64 added_number(char **from, char **to)
{
    gint64 added = -1;

    for (char **word = to; *word; word++) {
        if (number_of(*word) < 0 || g_strv_contains((const char *const *)from, *word))
            continue;
        if (added >= 0)
            return -1;
        added = number_of(*word);
    }
    return added;
}

/* Strips the words that both addresses start and end with, and judges what is left. */
static ScAddressStep step_between(char **from, char **to, bool is_in_query)
{
    guint from_end = g_strv_length(from), to_end = g_strv_length(to), start = 0;

    while (start < from_end && start < to_end && g_str_equal(from[start], to[start]))
        start++;
    while (from_end > start && to_end > start && g_str_equal(from[from_end - 1], to[to_end - 1])) {
        from_end--;
        to_end--;
    }

    gint64 before = from_end == start + 1 ? number_of(from[start]) : -1;
    gint64 after = to_end == start + 1 ? number_of(to[start]) : -1;
    gint64 added = added_number(from, to);
    bool adds_two = added == 2 || (to_end > start && g_str_equal(to[to_end - 1], "2"));

    if (before >= 0 && after >= 0)
        return step_of_number(before, after, is_in_query);
    if (from_end == start && (adds_two || (added > 0 && is_in_query)))
        return SC_ADDRESS_FORWARD;
    /* Or an offset in the path, as in /forum/20. */
    return adds_two || (from_end == start && added > 0) ? SC_ADDRESS_UNKNOWN : SC_ADDRESS_AWAY;
}

ScAddressStep sc_address_step(const char *from, const char *to)
{
    g_auto(GStrv) from_words = words_of(from);
    g_auto(GStrv) to_words = words_of(to);
    size_t path_length = strcspn(from, "?");
    bool only_query_differs = strncmp(from, to, path_length) == 0 && to[path_length] == '?';
    ScAddressStep step = step_between(from_words, to_words, only_query_differs);

    return step == SC_ADDRESS_AWAY && only_query_differs ? SC_ADDRESS_UNKNOWN : step;
}

bool sc_address_leaves_list(const char *from, const char *to)
{
    size_t length = strcspn(from, "?");

    /* A cursor may stand in the path, below the list's own or in place of another. */
    if (!g_str_has_suffix(to, ".html") && strpbrk(sc_url_after_host(to), G_CSET_DIGITS)) {
        while (length && strpbrk(sc_url_after_host(from), G_CSET_DIGITS) && from[length - 1] != '/')
            length--;
        if (strncmp(from, to, length) == 0 && strpbrk(to + length, G_CSET_DIGITS))
            return false;
    }
    return !strchr(to, '?') && sc_address_step(from, to) == SC_ADDRESS_AWAY;
}

/* Returns the number that a text node shows, bare or as "[3]" or "| 3 |"; or -1. */
static gint64 shown_number(const ScNode *text)
{
    if (text->kind != SC_NODE_TEXT || !text->text_length || text->text_length > MAX_NUMBER_BYTES)
        return -1;

    g_autofree char *shown = sc_node_text(text);
    const char *digits = shown + strspn(shown, " [(|,-");
    size_t length = strspn(digits, G_CSET_DIGITS);
    const char *rest = digits + length;

    return length && length <= MAX_DIGITS && !rest[strspn(rest, " ])|,-")] ? number_of(digits) : -1;
}

static const ScNode *link_around(const ScNode *text)
{
    const ScNode *at = text->parent;

    for (int i = 0; i <= MAX_CURRENT_HEIGHT && at; i++, at = at->parent) {
        if (sc_node_is(at, "a"))
            return sc_node_attribute(at, "href") ? at : NULL;
    }
    return NULL;
}

/* Whether a page number is this page's: it is no link, is marked as current, or links to `url`. */
static bool is_current(const ScLayout *layout, const ScNode *text, const char *url)
{
    const ScNode *link = link_around(text);
    const char *href = sc_node_attribute(link, "href");

    if (!link || !*href || *href == '#' || g_str_has_prefix(href, "javascript:"))
        return true;
    for (const ScNode *at = text->parent;
         at->parent && at->text_length <= MAX_NUMBER_BYTES && at->depth + 1 >= link->depth;
         at = at->parent) {
        if (sc_node_attribute(at, "aria-current") || sc_layout_is_called(layout, at, current_names))
            return true;
    }

    g_autofree char *target = sc_node_link(link, "href");

    return sc_text_equal(target, url);
}

GPtrArray *sc_following_page_numbers(const ScLayout *layout, const char *url)
{
    GPtrArray *links = g_ptr_array_new();
    const ScNode *previous = NULL;
    gint64 previous_number = -1;

    for (const ScNode *node = layout->body; node < sc_node_end(layout->body); node++) {
        gint64 number = shown_number(node);

        if (number < 0)
            continue;
        if (previous && number == previous_number + 1 && node - previous <= MAX_NODES_BETWEEN &&
            link_around(node) && is_current(layout, previous, url) &&
            !is_current(layout, node, url))
            g_ptr_array_add(links, (void *)link_around(node));
        previous = node;
        previous_number = number;
    }
    return links;
}

/* Returns a compound that tells the current number from the `other` one, or NULL. */
static char *current_compound(const ScLayout *layout, const ScNode *current, const ScNode *other)
{
    const GPtrArray *marks = sc_facts(layout, current)->marks;

    if (sc_node_attribute(current, "aria-current"))
        return g_strdup("[aria-current]");
    for (guint i = 0; i < marks->len; i++) {
        const ScMark *mark = marks->pdata[i];

        if (sc_vocabulary_meets(current_names, mark->words))
            return g_strdup(mark->css);
    }
    if (!sc_node_is(current, other->name))
        return g_strdup(current->name);
    return sc_node_is(other, "a")
               ? NULL
               : g_strdup_printf("%s:is(:has([aria-current]), :not(:has(a)))", current->name);
}

char *sc_page_number_spec(const ScLayout *layout, const ScNode *link)
{
    const ScNode *entry = sc_text_wrapper(link, NULL);
    const ScNode *current = sc_node_previous_sibling(entry);
    g_autofree char *compound = current ? current_compound(layout, current, entry) : NULL;

    if (!compound)
        return NULL;

    const GPtrArray *marks = sc_facts(layout, entry->parent)->marks;
    const char *pager = marks->len ? ((const ScMark *)marks->pdata[0])->css : entry->parent->name;
    g_autofree char *css =
        g_strdup_printf("%s > %s + %s%s", pager, compound, entry->name, entry == link ? "" : " a");
    const ScNode *found = sc_select_first(layout->root, css);

    return sc_text_equal(sc_node_attribute(found, "href"), sc_node_attribute(link, "href"))
               ? g_strconcat(css, "@href", NULL)
               : NULL;
}
