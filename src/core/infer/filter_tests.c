#include "infer/filter_tests.h"

#include "base/names.h"
#include "base/regex.h"
#include "base/text.h"
#include "infer/filter.h"
#include "infer/shown.h"
#include "json/rows.h"

#define MAX_VALUES 5 /* each costs a page load */
#define MIN_PART_CHARACTERS 3
#define PLAIN_WORD "^\\p{L}{4,}$"

void sc_guessed_filter_free(ScGuessedFilter *filter)
{
    if (!filter)
        return;
    g_free(filter->where);
    g_free(filter->param);
    g_free(filter->field);
    g_free(filter->label);
    sc_json_unref(filter->rows);
    sc_json_unref(filter->examples);
    g_free(filter);
}

static const ScJson *first_row(const ScGuessedFilter *filter)
{
    g_autoptr(GArray) kept = sc_filter_select(filter->where, filter->examples, filter->rows);

    return sc_json_at(filter->rows, g_array_index(kept, size_t, 0));
}

char *sc_filter_first_label(const ScGuessedFilter *filter)
{
    g_autofree char *label = sc_filter_field_text(first_row(filter), filter->label);

    return sc_text_collapse(label, -1);
}

static void add_inner_part(GPtrArray *values, const char *example)
{
    if (g_utf8_strlen(example, -1) > MIN_PART_CHARACTERS)
        sc_names_add(values, g_utf8_next_char(example));
}

static void add_swapped_words(GPtrArray *values, const char *text)
{
    g_auto(GStrv) words = g_strsplit(text, " ", 3);

    if (g_strv_length(words) > 1)
        g_ptr_array_add(values, g_strjoin(" ", words[1], words[0], NULL));
}

/* Adds the first word of `other` that `searched` lacks. */
static void add_other_word(GPtrArray *values, const char *other, const char *searched)
{
    g_auto(GStrv) words = g_strsplit_set(other, " ,.[]()", -1);

    for (char **word = words; *word; word++) {
        if (sc_regex_occurs(PLAIN_WORD, *word, -1) && !sc_text_contains_folded(searched, *word)) {
            sc_names_add(values, *word);
            return;
        }
    }
}

GPtrArray *sc_filter_test_values(const ScGuessedFilter *filter)
{
    GPtrArray *values = g_ptr_array_new_with_free_func(g_free);
    const ScJson *row = first_row(filter);
    g_autofree char *searched = sc_filter_field_text(row, filter->field);
    g_autoptr(GPtrArray) texts = sc_rows_texts(row);

    if (!searched)
        return values;
    add_swapped_words(values, searched);
    add_inner_part(values, sc_json_scalar_text(sc_json_get(filter->examples, filter->param)));
    for (guint i = 0; i < texts->len && values->len < MAX_VALUES; i++)
        add_other_word(values, texts->pdata[i], searched);
    return values;
}

bool sc_filter_test_passes(const ScGuessedFilter *filter, const ScJson *arguments,
                           const ScCapture *capture)
{
    g_autofree char *shown = sc_shown_at_end(capture);
    g_autoptr(GArray) first = sc_filter_select(filter->where, filter->examples, filter->rows);
    g_autoptr(GArray) kept = sc_filter_select(filter->where, arguments, filter->rows);
    ScLabelCounts labels = sc_filter_count_labels(shown, filter->rows, kept, filter->label);

    return !labels.dropped_shown && labels.kept_shown >= MIN(kept->len, first->len);
}
