/* Finds the element by which a page says that nothing was found. It is among the texts that only
 * the page without rows shows, and is known by its wording, by its class, or by standing where the
 * rows did. */
#include <string.h>

#include "base/regex.h"
#include "html/selector.h"
#include "selector/css.h"
#include "selector/locator.h"
#include "selector/sort.h"
#include "table/page.h"

#define MAX_MESSAGE_BYTES 400
#define MAX_MESSAGES_TRIED 6
#define MAX_HEIGHT 3

/* What each sign adds to a text's fit. One sign is enough, except in the page's margins. */
#define WORDING_FIT 4
#define NAME_FIT 4
#define ZERO_COUNT_FIT 6
#define PLACE_FIT 3
#define MIN_FIT 3

/* Below this prominence a text is in the margins, and its fit is lowered. */
#define MIN_PROMINENCE 0.3
#define MARGIN_FACTOR 0.5
#define WORDING_COST 3
#define MIN_ECHO_BYTES 5
#define MIN_PHRASE_BYTES 12

/* A selector has to end in the telling name, or it might match any paragraph after a redesign. */
#define ENDS_IN_MARKER_NAME "(?i)[.#\\[][^ ]*(blank|empty|no|zero)[^ ]*$"
#define ZERO_COUNT "^0 \\p{L}+$" /* whatever the site calls its rows */
#define WORD_ENDS " \"'.,:;!?()"

static const char marker_words[] =
    "blank blankslate empty no none nonefound noresult noresults nothing notfound zero";

/* A message in any other language is still found by its class or its place. */
static const char wording[] =
    "(?i)\\b(?:no (?:\\w+ ){0,2}(?:results?|match\\w*|found|items?|records?|hits|entries|"
    "rows|products?)|(?:not|n[o'’]t|nothing) (?:\\w+ )?(?:found|find|match\\w*)|"
    "0 (?:results|rows|records|items|hits)|(?:results|matches)(?: \\(0\\)|: 0\\b)|"
    "keine? \\w+|nichts|aucune? \\w+|sin resultados|"
    "no (?:se|hay) \\w+|nenhum|nessun|geen \\w+|inga \\w+)|"
    "не найден|ничего|見つかりません|没有找到|未找到";

typedef struct {
    const ScNode *node;
    double fit;
} Message;

static GHashTable *texts_of(const ScNode *root)
{
    GHashTable *texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (const ScNode *node = root; node < sc_node_end(root); node++) {
        if (sc_node_is_element(node) && node->text_length <= MAX_MESSAGE_BYTES)
            g_hash_table_add(texts, sc_node_text(node));
    }
    return texts;
}

/* `row_lineage` is the lineage of the rows' parent on the page that has rows. */
static double fit_of(const ScLayout *layout, const ScNode *node, guint row_lineage)
{
    bool is_called_so = false, is_in_place = false;
    const ScNode *at = node;

    for (int i = 0; i < MAX_HEIGHT && at > layout->body; i++, at = at->parent) {
        is_called_so |= sc_layout_is_called(layout, at, marker_words);
        is_in_place |= sc_facts(layout, at->parent)->lineage == row_lineage;
    }

    bool says_so = sc_regex_occurs(wording, sc_node_text_data(node), node->text_length);
    bool counts_zero = sc_regex_occurs(ZERO_COUNT, sc_node_text_data(node), node->text_length);

    return (WORDING_FIT * says_so + ZERO_COUNT_FIT * counts_zero + NAME_FIT * is_called_so +
            PLACE_FIT * is_in_place) *
           (sc_facts(layout, node)->prominence < MIN_PROMINENCE ? MARGIN_FACTOR : 1);
}

/* Returns a Message for each fitting text that only the page without rows shows, the best first. */
static GArray *find_messages(const ScLayout *layout, const ScLayout *with_rows, const char *items)
{
    const ScNode *row = sc_select_first(with_rows->root, items);
    guint row_lineage = row && row->parent ? sc_facts(with_rows, row->parent)->lineage : 0;
    g_autoptr(GHashTable) usual_texts = texts_of(with_rows->body);
    GArray *messages = g_array_new(FALSE, FALSE, sizeof(Message));

    for (const ScNode *node = layout->body + 1; node < sc_node_end(layout->body); node++) {
        if (!sc_node_is_element(node) || node->text_length > MAX_MESSAGE_BYTES ||
            !sc_has_own_text(node))
            continue;

        g_autofree char *text = sc_node_text(node);
        Message message = {node, 0};

        if (!g_hash_table_contains(usual_texts, text))
            message.fit = fit_of(layout, node, row_lineage);
        if (message.fit >= MIN_FIT)
            g_array_append_val(messages, message);
    }
    sc_sort_by_score(messages, offsetof(Message, fit));
    return messages;
}

/* Returns the length of the message up to its first word that is also in the page's address. That
 * word may be the search's own, and would differ next time. */
static size_t length_before_echo(const char *text, const char *url)
{
    size_t length = 0;

    for (const char *at = text; *at; at += strspn(at, WORD_ENDS)) {
        g_autofree char *word = g_strndup(at, strcspn(at, WORD_ENDS));

        if (url && strlen(word) >= MIN_ECHO_BYTES && strstr(url, word))
            break;
        at += strlen(word);
        length = (size_t)(at - text);
    }
    return length;
}

/* Returns a text test for the message, or NULL if no part of it is sure to stay. A test never
 * starts with a digit, since one for "0 results" would pass "10 results" too. */
static char *wording_test(const ScLayout *layout, const ScNode *node)
{
    g_autoptr(ScRegex) regex = sc_regex_new(wording, NULL);
    g_autofree char *text = sc_node_text(node);
    size_t steady = length_before_echo(text, sc_document_url(layout->document));
    ScRegexMatch match;

    if (sc_regex_search(regex, text, node->text_length, 0, &match, NULL) && match.found &&
        !g_ascii_isdigit(text[match.start]))
        return sc_css_text_test(":contains", text + match.start, match.end - match.start);
    if (!text[steady + strspn(text + steady, WORD_ENDS)])
        return sc_css_text_test(":text-is", text, node->text_length);
    return steady >= MIN_PHRASE_BYTES && !g_ascii_isdigit(*text)
               ? sc_css_text_test(":contains", text, steady)
               : NULL;
}

static bool is_any(G_GNUC_UNUSED const ScNode *node, G_GNUC_UNUSED const void *data)
{
    return true;
}

/* Returns a selector for the message that finds nothing on the page with rows, or NULL. */
static char *locate_message(const ScLayout *layout, const ScNode *node, const ScNode *with_rows)
{
    ScTarget options = {.other_page = with_rows, .without_positions = true, .is_harmless = is_any};
    const ScNode *at = node;

    for (int i = 0; i < MAX_HEIGHT && at > layout->body; i++, at = at->parent) {
        g_autofree char *css = sc_layout_is_called(layout, at, marker_words)
                                   ? sc_locate_one(layout, at, options, NULL)
                                   : NULL;

        if (css && sc_regex_occurs(ENDS_IN_MARKER_NAME, css, -1))
            return g_steal_pointer(&css);
    }

    /* An element with a general name may show an error tomorrow: its words have to count too. */
    g_autofree char *test = wording_test(layout, node);
    const char *const tests[] = {test, NULL};

    options.own_tests = tests;
    options.own_test_cost = WORDING_COST;

    g_autofree char *css = test ? sc_locate_one(layout, node, options, NULL) : NULL;

    return css ? g_strconcat(css, strstr(css, test) ? NULL : test, NULL) : NULL;
}

char *sc_suggest_empty_marker(const ScDocument *with_rows, const ScDocument *without_rows,
                              const char *items)
{
    g_autoptr(ScLayout) usual = sc_layout_new(with_rows);
    g_autoptr(ScLayout) layout = sc_layout_new(without_rows);
    g_autoptr(GArray) messages = find_messages(layout, usual, items);
    char *css = NULL;

    for (guint i = 0; !css && i < MIN(messages->len, MAX_MESSAGES_TRIED); i++)
        css = locate_message(layout, g_array_index(messages, Message, i).node, usual->root);
    return css;
}

char *sc_suggest_empty_notice(const ScDocument *with_rows, const ScDocument *without_rows,
                              const char *items)
{
    g_autofree char *css = sc_suggest_empty_marker(with_rows, without_rows, items);
    const ScNode *node = css ? sc_select_first(sc_document_visible(without_rows), css) : NULL;

    return node && sc_regex_occurs(wording, sc_node_text_data(node), node->text_length)
               ? g_steal_pointer(&css)
               : NULL;
}
