#include "controls/other_words.h"

#include <string.h>

#include "base/regex.h"
#include "base/text.h"
#include "json/rows.h"

#define MAX_ROWS_READ 50
#define MAX_WORDS_WEIGHED 200
#define WORD "[\\p{sc=Han}\\p{sc=Katakana}\\p{sc=Hangul}]{2,4}|[\\p{L}\\p{M}]{4,}"
#define ADDRESS "^(https?:/)?/"

typedef struct {
    char *text;
    size_t rows; /* how many have it */
} Word;

typedef struct {
    const ScJson *source; /* the rows that the words are taken from */
    const ScJson *found;  /* the first search's rows */
    const char *value;
    GArray *words;
    ScRegex *pattern;
} Harvest;

static bool is_new(const Harvest *harvest, const char *text)
{
    for (guint i = 0; i < harvest->words->len; i++) {
        if (sc_text_contains_folded(g_array_index(harvest->words, Word, i).text, text))
            return false;
    }
    return !sc_text_contains_folded(text, harvest->value) &&
           !sc_text_contains_folded(harvest->value, text);
}

/* A word that all the found rows have would find them again. One from the whole list is best if
 * none has it. */
static bool tells_apart(const Harvest *harvest, const char *text)
{
    size_t having = sc_rows_mentioning(harvest->found, text), count = sc_rows_count(harvest->found);

    return harvest->source == harvest->found ? having < count || count == 1 : having == 0;
}

static void take_words(Harvest *harvest, const char *cell)
{
    ScRegexMatch match = {0};

    while (harvest->words->len < MAX_WORDS_WEIGHED &&
           sc_regex_search(harvest->pattern, cell, strlen(cell), match.end, &match, NULL) &&
           match.found) {
        g_autofree char *text = g_strndup(cell + match.start, match.end - match.start);

        if (is_new(harvest, text) && tells_apart(harvest, text))
            g_array_append_val(harvest->words,
                               ((Word){g_strdup(text), sc_rows_mentioning(harvest->source, text)}));
    }
}

/* Returns the first field, addresses aside, in which a row has the value: that one is searched. */
static const char *searched_field(const ScJson *rows, const char *value)
{
    for (size_t i = 0; i < sc_rows_count(rows); i++) {
        const ScJson *row = sc_rows_at(rows, i);

        for (size_t j = 0; j < sc_json_length(row); j++) {
            const char *cell = sc_json_string(sc_json_at(row, j));

            if (cell && sc_text_contains_folded(cell, value) && !sc_regex_occurs(ADDRESS, cell, -1))
                return sc_json_key_at(row, j);
        }
    }
    return NULL;
}

/* A word of two or three rows is better than one of a single row, which may lead to that row's own
 * page, and than one of many, which may be too common to be indexed. */
static int by_promise(const void *one, const void *other)
{
    size_t ours = ((const Word *)one)->rows, theirs = ((const Word *)other)->rows;

    return (ours == 1) != (theirs == 1) ? (ours == 1) - (theirs == 1)
                                        : (ours > theirs) - (ours < theirs);
}

static void add_words(GPtrArray *texts, const ScJson *source, const ScJson *found,
                      const char *value)
{
    g_autoptr(GArray) words = g_array_new(FALSE, FALSE, sizeof(Word));
    g_autoptr(ScRegex) pattern = sc_regex_new(WORD, NULL);
    Harvest harvest = {source, found, value, words, pattern};
    const char *field = searched_field(source, value);

    for (size_t i = 0; (field || source == found) && i < sc_rows_count(source); i++) {
        const ScJson *row = sc_rows_at(source, i);
        const char *cell = sc_json_string(field ? sc_json_get(row, field) : sc_json_at(row, 0));

        if (cell && !sc_regex_occurs(ADDRESS, cell, -1))
            take_words(&harvest, cell);
    }
    g_array_sort(words, by_promise);
    for (guint i = 0; i < words->len; i++)
        g_ptr_array_add(texts, g_array_index(words, Word, i).text);
}

GPtrArray *sc_other_words(const ScJson *rows, const ScJson *unfiltered, const char *value)
{
    GPtrArray *texts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(ScJson) found = sc_rows_head(rows, MAX_ROWS_READ),
                      listed = sc_rows_head(unfiltered, MAX_ROWS_READ);

    if (value) {
        add_words(texts, listed, found, value);
        add_words(texts, found, found, value);
    }
    return texts;
}
