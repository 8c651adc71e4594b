#include "proof/hold_out.h"

#include <string.h>

#include "base/names.h"
#include "base/regex.h"
#include "base/text.h"
#include "json/rows.h"

#define MAX_ROWS_READ 60
#define MAX_FILTER_VALUES 3 /* each costs a page load */
#define BROAD_CHARACTERS 3
#define WORD "^[\\p{L}\\p{M}]{2,}$"
#define LONG_WORD "^[\\p{L}\\p{M}]{4,}$"

bool sc_rows_echo(const ScJson *rows, const char *value)
{
    g_autofree char *word = value ? g_strndup(value, strcspn(value, " ")) : NULL;
    size_t count = sc_rows_count(rows);

    return word && *word && count && 5 * sc_rows_mentioning(rows, word) >= 4 * count;
}

static bool is_an_example(const ScEvidence *evidence, const char *param, const char *value)
{
    for (guint i = 0; i < evidence->count; i++) {
        const char *example = sc_json_get_string(evidence->visits[i].arguments, param);

        if (example && sc_text_contains_folded(example, value))
            return true;
    }
    return false;
}

/* Returns the texts of the visit's rows that show its value, borrowed. */
static GPtrArray *echoing_texts(const ScTable *table, guint visit, const char *value)
{
    g_autoptr(ScJson) head = sc_rows_head(sc_table_rows(table, visit), MAX_ROWS_READ);
    GPtrArray *texts = sc_rows_texts(head);
    g_autofree char *word = value ? g_strndup(value, strcspn(value, " ")) : NULL;

    for (guint i = texts->len; i-- > 0;) {
        if (!word || !sc_text_contains_folded(texts->pdata[i], word))
            g_ptr_array_remove_index(texts, i);
    }
    return texts;
}

static char *best_phrase(const ScTable *table, const ScEvidence *evidence, const char *param)
{
    char *best = NULL;

    for (guint visit = 0; visit < evidence->examples; visit++) {
        g_autoptr(GPtrArray) texts = echoing_texts(
            table, visit, sc_json_get_string(evidence->visits[visit].arguments, param));

        for (guint i = 0; i < texts->len; i++) {
            g_auto(GStrv) words = g_strsplit(texts->pdata[i], " ", -1);

            for (char **word = words; *word && word[1]; word++) {
                g_autofree char *phrase = g_strjoin(" ", word[0], word[1], NULL);

                if (sc_regex_occurs(WORD, word[0], -1) && sc_regex_occurs(WORD, word[1], -1) &&
                    !is_an_example(evidence, param, phrase) &&
                    (!best || (g_str_is_ascii(best) && !g_str_is_ascii(phrase)))) {
                    g_free(best);
                    best = g_steal_pointer(&phrase);
                }
            }
        }
    }
    return best;
}

char *sc_held_out_value(const ScTable *table, const ScEvidence *evidence, const char *param)
{
    const char *first = sc_json_get_string(evidence->visits[0].arguments, param);
    const char *last =
        sc_json_get_string(evidence->visits[evidence->examples - 1].arguments, param);
    size_t most = 0;

    for (guint i = 0; i < evidence->examples; i++)
        most = MAX(most, sc_rows_count(sc_table_rows(table, i)));
    if (!first || !sc_rows_echo(sc_table_rows(table, 0), first))
        return NULL;
    if (most == 1 && strchr(first, ' '))
        return g_strndup(first, strcspn(first, " "));
    if (most == 1)
        return g_utf8_strlen(first, -1) > BROAD_CHARACTERS
                   ? g_utf8_substring(first, 0, BROAD_CHARACTERS)
                   : NULL;

    char *phrase = best_phrase(table, evidence, param);

    return phrase || !last || last == first ? phrase : g_strjoin(" ", first, last, NULL);
}

GPtrArray *sc_held_out_for_filter(const ScTable *table, const ScEvidence *evidence,
                                  const char *param)
{
    const char *example = sc_json_get_string(evidence->visits[0].arguments, param);
    GPtrArray *values = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) searched = echoing_texts(table, 0, example);
    g_autoptr(GPtrArray) texts = sc_rows_texts(sc_rows_at(sc_table_rows(table, 0), 0));
    g_auto(GStrv) words = g_strsplit(searched->len ? searched->pdata[0] : "", " ", 3);

    if (g_strv_length(words) > 1)
        g_ptr_array_add(values, g_strjoin(" ", words[1], words[0], NULL));
    if (example && g_utf8_strlen(example, -1) > BROAD_CHARACTERS)
        sc_names_add(values, g_utf8_next_char(example));
    for (guint i = 0; searched->len && i < texts->len && values->len <= MAX_FILTER_VALUES; i++) {
        g_auto(GStrv) others = g_strsplit_set(texts->pdata[i], " ,.[]()", -1);
        char **word = others;

        while (*word && (!sc_regex_occurs(LONG_WORD, *word, -1) ||
                         sc_text_contains_folded(searched->pdata[0], *word)))
            word++;
        if (*word)
            sc_names_add(values, *word);
    }
    return values;
}
