#include "selector/field_name.h"

#include <string.h>

#include "base/regex.h"
#include "base/text.h"

#define MAX_NAME_WORDS 4
#define MAX_NAMING_HEIGHT 3
#define MAX_WRAPPER_GROWTH 1.5
#define MAX_VALUE_BYTES 48

/* Field names, each with the words in classes that stand for it. */
static const struct {
    const char *name, *words;
} known_words[] = {
    {"author", "author byline poster submitter user username"},
    {"title", "headline heading subject title"},
    {"name", "name"},
    {"price", "cost price"},
    {"date", "age created date datetime posted pubdate published time timestamp"},
    {"description", "abstract desc description excerpt snippet summary tagline teaser"},
    {"text", "body content message text"},
    {"rating", "rating stars"},
    {"score", "points score votes"},
    {"comments", "comments replies"},
    {"category", "category genre section"},
    {"tag", "badge chip tag tags"},
    {"company", "company employer"},
    {"location", "address city location"},
    {"status", "availability state status stock"},
    {"brand", "brand manufacturer"},
    {"salary", "salary"},
    {"rank", "rank"},
    {"site", "domain host site"},
    {"duration", "duration"},
    {"version", "version"},
};

/* These say how a thing is drawn or where it stands, and not what it is. */
static const char empty_words[] =
    "block bottom box btn button card cell col column container data detail details div element "
    "entry field flex grid holder icon info inline inner item js large left line link links list "
    "main meta module only outer primary result right row secondary small span str string style "
    "styles "
    "timeline top txt value view wrap wrapper";

/* One of these words keeps a qualifier before it in the name, as in old_price or start_date. */
static const char qualified_words[] = "count date name number price time total";
static const char qualifiers[] =
    "author brand comment company end file first full last new old original package regular "
    "reply review sale seller start store unit update user view vote";

static const struct {
    const char *name, *pattern;
} value_patterns[] = {
    {"price", "^(?:[A-Z]{0,3}\\s?[$€£¥₹₩₽]\\s?[\\d.,\\s]+|"
              "[\\d.,\\s]+(?:[$€£¥₹₩₽円]|USD|EUR|GBP|kr))$"},
    {"date", "(?i)^(?:\\d{4}-\\d\\d-\\d\\d|\\d\\d?[./-]\\d\\d?[./-]\\d{2,4}\\b|.* ago$|"
             "(?:\\d\\d?\\.? )?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\\w*\\.? \\d)"},
    {"number", "^#?\\d[\\d.,]*$"},
};

char *sc_name_from_text(const char *text, size_t length)
{
    g_autofree char *lower = g_utf8_strdown(text, (gssize)length);
    g_autoptr(GString) name = g_string_new("");
    bool in_word = false;
    guint words = 0;

    for (const char *at = lower; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        bool is_letter = g_unichar_isalnum(character) || g_unichar_ismark(character);

        if (is_letter && !in_word && words++ == MAX_NAME_WORDS)
            break;
        if (is_letter && !in_word && name->len)
            g_string_append_c(name, '_');
        if (is_letter)
            g_string_append_unichar(name, character);
        in_word = is_letter;
    }
    return name->len ? g_strdup(name->str) : NULL;
}

/* Returns the field name for a word, which may be run together, as "pricebox" is; or NULL. */
static const char *known_name(const char *word)
{
    for (size_t i = 0; i < G_N_ELEMENTS(known_words); i++) {
        if (sc_vocabulary_has(known_words[i].words, word))
            return known_words[i].name;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(known_words); i++) {
        if (sc_word_is_made_of(word, known_words[i].words, empty_words))
            return known_words[i].name;
    }
    return NULL;
}

static bool is_telling(const char *word)
{
    return strlen(word) > 2 && !g_ascii_isdigit(*word) && !sc_vocabulary_has(empty_words, word);
}

/* A class names its block first and its own part last, so the last telling word gives the name.
 * With `only_known`, a word that is not in known_words gives NULL. */
static char *name_from_mark(const ScMark *mark, bool only_known)
{
    g_auto(GStrv) words = sc_name_words(mark->is_naming ? mark->words : "");
    guint count = g_strv_length(words);

    if (count && g_str_has_prefix(mark->css, "[itemprop"))
        return g_strjoinv("_", words);
    while (count && !is_telling(words[count - 1]))
        count--;
    /* In "title-text" the text is the title's. */
    if (count > 1 && sc_text_equal(known_name(words[count - 1]), "text") &&
        known_name(words[count - 2]))
        count--;
    if (!count)
        return NULL;

    const char *last = words[count - 1];

    if (count > 1 && sc_vocabulary_has(qualified_words, last) &&
        sc_vocabulary_has(qualifiers, words[count - 2])) {
        bool is_owner = g_str_equal(last, "name") && known_name(words[count - 2]);

        return is_owner ? g_strdup(known_name(words[count - 2]))
                        : g_strconcat(words[count - 2], "_", last, NULL);
    }
    return g_strdup(known_name(last) || only_known ? known_name(last) : last);
}

static char *name_from_marks(const ScLayout *layout, const ScNode *node, bool only_known)
{
    const GPtrArray *marks = sc_facts(layout, node)->marks;
    char *name = NULL;

    for (guint i = 0; !name && i < marks->len; i++)
        name = name_from_mark(marks->pdata[i], only_known);
    return name;
}

/* Returns the parent of `at` if its text is little more than the node's, and otherwise NULL. */
static const ScNode *wrapper_of(const ScNode *at, const ScNode *node, const ScNode *limit)
{
    const ScNode *above = at->parent;
    bool is_close =
        above && above->depth > limit->depth && node->depth - above->depth <= MAX_NAMING_HEIGHT &&
        (above->child_count == 1 || above->text_length <= MAX_WRAPPER_GROWTH * node->text_length);

    return is_close ? above : NULL;
}

/* Returns the node's column header or label, or NULL. A row's own <th>, or the <dt> that starts its
 * record, is a value and no label. */
static char *caption_of(const ScNode *node, const ScNode *row)
{
    g_auto(GStrv) headings = sc_headings_of(node);
    const ScNode *label = sc_label_of(node);

    if (headings)
        return g_strjoinv(" ", headings);
    return label && label->depth > row->depth && !sc_heads_row(label, row) ? sc_node_text(label)
                                                                           : NULL;
}

static bool follows_by(const ScNode *node)
{
    const ScNode *before = node - 1;

    return before->kind == SC_NODE_TEXT && before->parent == node->parent &&
           sc_regex_occurs("(?i)\\bby$", sc_node_text_data(before), before->text_length);
}

char *sc_name_from_markup(const ScLayout *layout, const ScNode *node, const ScNode *limit)
{
    for (const ScNode *at = node; at; at = wrapper_of(at, node, limit)) {
        g_autofree char *caption = caption_of(at, limit);
        char *name = caption ? sc_name_from_text(caption, strlen(caption)) : NULL;

        if (name)
            return name;
    }
    for (const ScNode *at = node; at; at = wrapper_of(at, node, limit)) {
        char *name = name_from_marks(layout, at, true);

        if (name)
            return name;
        if (follows_by(at))
            return g_strdup("author");
        if (sc_tag_in(at, SC_HEADING_TAGS " dt"))
            return g_strdup("title");
        if (sc_node_is(at, "time") || sc_node_attribute(at, "datetime"))
            return g_strdup("date");
    }
    return NULL;
}

char *sc_name_from_any_class(const ScLayout *layout, const ScNode *node, const ScNode *limit)
{
    char *name = NULL;

    for (const ScNode *at = node; at && !name; at = wrapper_of(at, node, limit)) {
        name = name_from_marks(layout, at, false);
        /* Every part of a "search-result" may be called "search" too. */
        if (name && sc_layout_is_called(layout, limit, name))
            g_clear_pointer(&name, g_free);
    }
    return name;
}

static char *name_from_value(const ScNode *node)
{
    if (node->text_length > MAX_VALUE_BYTES)
        return NULL;

    g_autofree char *text = sc_node_text(node);

    for (size_t i = 0; i < G_N_ELEMENTS(value_patterns); i++) {
        if (sc_regex_occurs(value_patterns[i].pattern, text, -1))
            return g_strdup(value_patterns[i].name);
    }

    const char *unit = strrchr(text, ' ');

    if (!unit || !sc_regex_occurs("^\\(?\\d[\\d.,]*k? [a-zA-Z]{3,}\\)?$", text, -1))
        return NULL;
    return sc_name_from_text(unit, strlen(unit));
}

char *sc_name_from_values(const ScNode *const *nodes, guint count)
{
    g_autoptr(GHashTable) votes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    guint filled = 0;

    for (guint i = 0; i < count; i++)
        filled += nodes[i] != NULL;
    for (guint i = 0; i < count; i++) {
        g_autofree char *name = nodes[i] ? name_from_value(nodes[i]) : NULL;
        guint agreeing = name ? GPOINTER_TO_UINT(g_hash_table_lookup(votes, name)) + 1 : 0;

        if (2 * agreeing > filled)
            return g_steal_pointer(&name);
        if (name)
            g_hash_table_insert(votes, g_steal_pointer(&name), GUINT_TO_POINTER(agreeing));
    }
    return NULL;
}
