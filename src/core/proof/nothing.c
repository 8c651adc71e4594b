/* The notice is among the texts that only the page without rows shows. It is the one that stands
 * nearest to where the rows did, in whatever language. */
#include "proof/nothing.h"

#include <string.h>

#include "base/text.h"
#include "html/selector.h"
#include "proof/account.h"
#include "proof/contrast.h"
#include "selector/css.h"
#include "selector/locator.h"
#include "selector/sort.h"

#define MAX_MESSAGE_BYTES 400
#define MAX_MESSAGES_TRIED 6
#define MIN_PHRASE_BYTES 6
#define TEST_COST 3

typedef struct {
    const ScNode *node;
    double fit;
} Message;

/* Counts change from page to page, so any number but 0 is written as 1. */
static char *wording_of(const ScNode *node)
{
    GString *wording = g_string_new(NULL);
    g_autofree char *text = sc_node_text(node);

    for (const char *at = text; *at;) {
        size_t digits = strspn(at, G_CSET_DIGITS);

        g_string_append_c(wording, !digits ? *at : digits == 1 && *at == '0' ? '0' : '1');
        at += MAX(digits, 1);
    }
    return g_string_free(wording, FALSE);
}

static GHashTable *wordings_of(const ScNode *root)
{
    GHashTable *texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (const ScNode *node = root; node < sc_node_end(root); node++) {
        if (sc_node_is_element(node) && node->text_length <= MAX_MESSAGE_BYTES)
            g_hash_table_add(texts, wording_of(node));
    }
    return texts;
}

/* Returns the depth of the deepest ancestor of the node that stands where one of the row's does. */
static guint shared_depth(const ScLayout *layout, const ScNode *node, const ScNode *row)
{
    for (const ScNode *at = node; at; at = at->parent) {
        for (const ScNode *other = row; other; other = other->parent) {
            if (sc_facts(layout, at)->lineage == sc_facts(layout, other)->lineage)
                return at->depth;
        }
    }
    return 0;
}

/* Rows that stand in for results are no notice, unless there is one and it is built otherwise. */
static bool is_in_stand_in(const ScLayout *layout, const ScNode *node, const GPtrArray *stand_ins,
                           const ScNode *row)
{
    for (guint i = 0; i < stand_ins->len; i++) {
        const ScNode *other = sc_node_at(stand_ins, i);

        if (sc_node_contains(other, node))
            return stand_ins->len > 1 ||
                   (row && row->child_count && sc_build_likeness(layout, other, row) == 1);
    }
    return false;
}

static GArray *find_messages(const ScLayout *layout, const ScLayout *with_rows, const char *items)
{
    const ScNode *row = sc_select_first(with_rows->root, items);
    g_autoptr(GPtrArray) stand_ins =
        sc_select_all(layout->body->parent ? layout->body : layout->root, items);
    g_autoptr(GHashTable) usual = wordings_of(with_rows->body);
    GArray *messages = g_array_new(FALSE, FALSE, sizeof(Message));

    if (stand_ins->len && stand_ins->pdata[0] == layout->body)
        g_ptr_array_set_size(stand_ins, 0);
    for (const ScNode *node = layout->body; node < sc_node_end(layout->body); node++) {
        if (!sc_node_is_element(node) || node->text_length > MAX_MESSAGE_BYTES ||
            (node == layout->body && node->child_count > 1) || !sc_has_own_text(node) ||
            !sc_count_worded_texts(node, sc_node_end(node)) ||
            sc_node_attribute(sc_node_closest(node, "a"), "href") ||
            is_in_stand_in(layout, node, stand_ins, row))
            continue;

        g_autofree char *wording = wording_of(node);
        Message message = {node, sc_facts(layout, node)->prominence *
                                     (1 + shared_depth(layout, node, row))};

        /* Beside stand-ins, "1 result" would differ from "6 results" and yet say nothing. */
        if (!g_hash_table_contains(usual, wording) && !(stand_ins->len && strchr(wording, '1')))
            g_array_append_val(messages, message);
    }
    sc_sort_by_score(messages, offsetof(Message, fit));
    return messages;
}

/* Returns a test for the message's words. Where it repeats the search's, that is the longest piece
 * between those. Such a piece never starts with a digit, since "0 results" is in "10 results". */
static char *wording_test(const ScNode *node, const char *nonsense)
{
    g_autofree char *text = sc_node_text(node);
    const char *longest = NULL;
    size_t length = 0;

    if (!sc_text_find_ascii_case(text, -1, nonsense))
        return sc_css_text_test(":text-is", text, node->text_length);
    for (const char *at = text; at;) {
        const char *echo = sc_text_find_ascii_case(at, -1, nonsense);
        size_t own = echo ? (size_t)(echo - at) : strlen(at);

        if (own > length && !g_ascii_isdigit(*at)) {
            longest = at;
            length = own;
        }
        at = echo ? echo + strlen(nonsense) : NULL;
    }
    return length >= MIN_PHRASE_BYTES ? sc_css_text_test(":contains", longest, length) : NULL;
}

static bool is_any(G_GNUC_UNUSED const ScNode *node, G_GNUC_UNUSED const void *data)
{
    return true;
}

static char *locate_message(const ScLayout *layout, const ScNode *node, const ScNode *with_rows,
                            const char *nonsense)
{
    g_autofree char *test = wording_test(node, nonsense);
    const char *const tests[] = {test, NULL};
    ScTarget options = {.without_positions = true,
                        .own_tests = tests,
                        .own_test_cost = TEST_COST,
                        .other_page = with_rows,
                        .is_harmless = is_any};
    /* Words that the usual page has too, as in "Results for", say nothing wherever they stand. */
    g_autofree char *css = test && !sc_select_first(with_rows, test)
                               ? sc_locate_one(layout, node, options, NULL)
                               : NULL;

    return css ? g_strconcat(css, strstr(css, test) ? NULL : test, NULL) : NULL;
}

char *sc_nothing_marker(const ScDocument *with_rows, const ScDocument *without_rows,
                        const char *items, const char *nonsense)
{
    g_autoptr(ScLayout) usual = sc_layout_new(with_rows);
    g_autoptr(ScLayout) layout = sc_layout_new(without_rows);
    g_autoptr(GPtrArray) both = g_ptr_array_new();
    char *css = NULL;

    g_ptr_array_add(both, layout);
    g_ptr_array_add(both, usual);
    sc_layouts_join(both);

    g_autoptr(GArray) messages = find_messages(layout, usual, items);

    for (guint i = 0; !css && i < MIN(messages->len, MAX_MESSAGES_TRIED); i++)
        css =
            locate_message(layout, g_array_index(messages, Message, i).node, usual->root, nonsense);
    return css;
}
