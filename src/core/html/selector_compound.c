/* Tests one element against one compound, such as `li.result:nth-child(2)`. A test that has to look
 * far from the element is worked out once for the whole tree, and kept in the test's table. */
#include <string.h>

#include "base/text.h"
#include "html/selector_parts.h"
#include "html/tree.h"

bool sc_node_table_renew(ScNodeTable *table, const ScNode *node)
{
    const ScTree *tree = sc_node_tree(node);

    if (table->tree_serial == tree->serial)
        return false;
    g_free(table->values);
    table->values = g_new0(guint32, tree->nodes[0].size);
    table->tree_serial = tree->serial;
    return true;
}

static bool starts_with(const char *text, const char *start, bool ignore_case)
{
    return (ignore_case ? g_ascii_strncasecmp : strncmp)(text, start, strlen(start)) == 0;
}

static bool is_in_range(const char *tag, const char *range, bool ignore_case)
{
    return starts_with(tag, range, ignore_case) && strchr("-", tag[strlen(range)]);
}

static bool passes_attribute(const ScTest *test, const ScNode *node)
{
    const char *value = sc_node_attribute(node, test->name);
    const char *wanted = test->value;
    bool ignore_case = test->ignore_case;

    if (!value || !test->sign)
        return value;
    switch (test->sign) {
    case '=':
        return starts_with(value, wanted, ignore_case) && !value[strlen(wanted)];
    case '~':
        return sc_html_list_has(value, wanted, ignore_case);
    case '|':
        return is_in_range(value, wanted, ignore_case);
    case '^':
        return *wanted && starts_with(value, wanted, ignore_case);
    case '$':
        return *wanted && strlen(value) >= strlen(wanted) &&
               starts_with(value + strlen(value) - strlen(wanted), wanted, ignore_case);
    default:
        return *wanted && (ignore_case ? sc_text_find_ascii_case : sc_text_find)(value, -1, wanted);
    }
}

/* Stores the position of each child among those that the test counts. The other children keep 0. */
static void number_children(ScTest *test, const ScNode *parent, GHashTable *counts)
{
    guint32 *positions = test->table.values;
    const ScNode *first = sc_node_first_child(parent);

    g_hash_table_remove_all(counts);
    for (const ScNode *child = first; child; child = sc_node_next_sibling(child)) {
        void *kind = test->of_type ? (void *)child->name : NULL;

        if (test->inner && !sc_selector_matches(test->inner, child))
            continue;
        positions[child->index] = GPOINTER_TO_UINT(g_hash_table_lookup(counts, kind)) + 1;
        g_hash_table_insert(counts, kind, GUINT_TO_POINTER(positions[child->index]));
    }
    for (const ScNode *child = first; child; child = sc_node_next_sibling(child)) {
        guint count =
            GPOINTER_TO_UINT(g_hash_table_lookup(counts, test->of_type ? child->name : NULL));

        if (test->from_end && positions[child->index])
            positions[child->index] = count + 1 - positions[child->index];
    }
}

static gint64 position_of(ScTest *test, const ScNode *node)
{
    if (!test->of_type && !test->inner)
        return test->from_end ? node->parent->child_count + 1 - node->position : node->position;

    if (sc_node_table_renew(&test->table, node)) {
        g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
        const ScNode *root = sc_node_root(node);

        for (const ScNode *parent = root; parent < sc_node_end(root); parent++) {
            if (parent->child_count)
                number_children(test, parent, counts);
        }
    }
    return test->table.values[node->index];
}

static bool passes_nth(ScTest *test, const ScNode *node)
{
    gint64 position = position_of(test, node);
    gint64 distance = position - test->offset;

    if (!position)
        return false;
    return test->step ? distance % test->step == 0 && distance / test->step >= 0 : distance == 0;
}

static void mark_language(ScTest *test, const ScNode *root)
{
    guint32 *marks = test->table.values;

    for (const ScNode *node = root + 1; node < sc_node_end(root); node++) {
        const char *language = sc_node_attribute(node, "lang");

        marks[node->index] =
            language ? is_in_range(language, test->value, true) : marks[node->parent->index];
    }
}

/* Changes the text to lower case without moving any offset: the few letters whose length in bytes
 * would change stay as they are. */
static char *lower_in_place(char *text)
{
    for (char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar lower = g_unichar_tolower(g_utf8_get_char(at));

        if (g_unichar_to_utf8(lower, NULL) == g_utf8_next_char(at) - at)
            g_unichar_to_utf8(lower, at);
    }
    return text;
}

/* Marks the nodes whose text holds the test's value. Nodes come in the order of their texts, so the
 * page's text is searched only once. */
static void mark_containing(ScTest *test, const ScNode *root)
{
    const char *text = sc_node_tree(root)->text;
    g_autofree char *lower_text = test->ignore_case ? lower_in_place(g_strdup(text)) : NULL;
    const char *needle = test->ignore_case ? lower_in_place(test->value) : test->value;
    size_t length = strlen(text);

    text = lower_text ? lower_text : text;

    const char *found = sc_text_find(text, (gssize)length, needle);

    for (const ScNode *node = root; found && node < sc_node_end(root); node++) {
        const char *start = text + node->text_start;

        if (node->text_length && found < start)
            found = sc_text_find(start, (gssize)(length - node->text_start), needle);
        test->table.values[node->index] = found && node->text_length >= strlen(needle) &&
                                          found + strlen(needle) <= start + node->text_length;
    }
}

static bool is_marked(ScTest *test, const ScNode *node, void (*mark)(ScTest *, const ScNode *))
{
    if (sc_node_table_renew(&test->table, node))
        mark(test, sc_node_root(node));
    return test->table.values[node->index];
}

static bool passes(ScTest *test, const ScNode *node)
{
    switch (test->kind) {
    case SC_TEST_ATTRIBUTE:
        return passes_attribute(test, node);
    case SC_TEST_NTH:
        return passes_nth(test, node);
    case SC_TEST_IS:
        return sc_selector_matches(test->inner, node);
    case SC_TEST_NOT:
        return !sc_selector_matches(test->inner, node);
    case SC_TEST_HAS:
        return sc_selector_reaches(test->inner, node);
    case SC_TEST_ROOT:
        return node->depth == 1;
    case SC_TEST_EMPTY:
        return !node->child_count && !node->text_length;
    case SC_TEST_LANGUAGE:
        return is_marked(test, node, mark_language);
    case SC_TEST_CONTAINS:
        return is_marked(test, node, mark_containing);
    case SC_TEST_TEXT_IS:
        return node->text_length == strlen(test->value) &&
               memcmp(sc_node_text_data(node), test->value, node->text_length) == 0;
    case SC_TEST_NEVER:
        break;
    }
    return false;
}

bool sc_compound_matches(const ScCompound *compound, const ScNode *node)
{
    if (compound->tag && !sc_node_is(node, compound->tag))
        return false;
    for (guint i = 0; i < compound->tests->len; i++) {
        if (!sc_node_is_element(node) || !passes(compound->tests->pdata[i], node))
            return false;
    }
    return true;
}
