#include "proof/compare.h"

#include "base/limits.h"
#include "base/text.h"
#include "proof/exact.h"
#include "proof/places.h"
#include "proof/propose.h"
#include "json/rows.h"

#define MAX_VALUES_SOUGHT 3
#define MAX_ROWS_SOUGHT 3
#define MIN_WINDOW_ROWS 5

/* Returns those of the row's texts that the page shows as a whole, by their names. */
static ScJson *shown_values(const ScLayout *layout, const ScTextIndex *index, const ScJson *row)
{
    ScJson *values = sc_json_new_object();

    for (size_t i = 0; sc_json_key_at(row, i) && sc_json_length(values) < MAX_VALUES_SOUGHT; i++) {
        const char *text = sc_json_string(sc_json_at(row, i));
        g_autoptr(GArray) hits = text ? sc_text_index_find(index, text, true) : NULL;

        if (hits && hits->len && sc_hit_at(hits, 0)->is_exact &&
            sc_hit_at(hits, 0)->node > layout->body)
            sc_json_set_string(values, sc_json_key_at(row, i), text);
    }
    return values;
}

/* Which of the two lists may go on after the other has ended. */
typedef struct {
    bool rows_go_on, page_goes_on;
} Leeway;

static char *first_difference(const ScJson *rows, const ScJson *shown, const ScJson *names,
                              Leeway leeway)
{
    size_t count = MIN(sc_rows_count(rows), sc_rows_count(shown));

    if (sc_rows_count(rows) != sc_rows_count(shown) &&
        (count < MIN_WINDOW_ROWS ||
         !(count < sc_rows_count(rows) ? leeway.rows_go_on : leeway.page_goes_on)))
        return g_strdup_printf("it reads %zu rows, and the page shows %zu", sc_rows_count(rows),
                               sc_rows_count(shown));

    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < sc_json_length(names); k++) {
            g_autofree char *read = sc_cell_text(sc_rows_at(rows, i), sc_json_key_at(names, k));
            g_autofree char *seen = sc_cell_text(sc_rows_at(shown, i), sc_json_key_at(names, k));
            g_autofree char *own = sc_text_shorten(read ? read : "", -1, SC_MAX_QUOTE_CHARACTERS);
            g_autofree char *other = sc_text_shorten(seen ? seen : "", -1, SC_MAX_QUOTE_CHARACTERS);

            if (!sc_reads_the_same(read, seen))
                return g_strdup_printf(
                    "in row %zu it reads %s as \"%s\", and the page shows \"%s\"", i + 1,
                    sc_json_key_at(names, k), own, other);
        }
    }
    return NULL;
}

static char *held_out_difference(const ScEvidence *evidence, const ScTable *read,
                                 const ScTable *shown)
{
    for (guint i = evidence->examples; i < evidence->count; i++) {
        size_t count = sc_rows_count(sc_table_rows(read, i)),
               seen = sc_rows_count(sc_table_rows(shown, i));
        g_autofree char *arguments = sc_json_to_string(evidence->visits[i].arguments);

        if (count != seen)
            return g_strdup_printf("for %s it reads %zu rows, and the page shows %zu", arguments,
                                   count, seen);
    }
    return NULL;
}

/* Sets `*agrees` if the page was seen to show these very rows. */
static char *compare(const ScPages *pages, const ScTable *read, Leeway leeway, bool *agrees)
{
    const ScJson *rows = sc_table_rows(read, 0);
    const ScLayout *layout = sc_page_at(pages, 0);
    g_autoptr(ScTextIndex) index = sc_text_index_new(layout->body);
    bool has_text = false;

    for (size_t i = 0; i < MIN(sc_rows_count(rows), MAX_ROWS_SOUGHT); i++) {
        g_autoptr(ScJson) values = shown_values(layout, index, sc_rows_at(rows, i));
        g_autoptr(GPtrArray) tables =
            sc_json_length(values) ? sc_propose_wanted(pages, values, NULL) : NULL;
        g_autofree char *difference = NULL;

        for (guint k = 0; tables && k < tables->len; k++) {
            g_autofree char *own =
                first_difference(rows, sc_table_rows(tables->pdata[k], 0), values, leeway);

            *agrees = !own;
            if (!own)
                return held_out_difference(pages->evidence, read, tables->pdata[k]);
            difference = difference ? difference : g_steal_pointer(&own);
        }
        if (difference)
            return g_steal_pointer(&difference);
        has_text |= sc_json_length(values) > 0;
    }

    g_autofree char *first = sc_cell_text(sc_json_at(sc_rows_at(rows, 0), 0), NULL);
    g_autoptr(GArray) hits =
        first && read->recipe->html ? sc_hits_find(layout, index, first) : NULL;

    return hits && !hits->len && !has_text
               ? g_strdup("a person does not see the text that it reads")
               : NULL;
}

char *sc_compare_with_page(const ScPages *pages, const ScTable *read)
{
    bool agrees;

    return compare(pages, read, (Leeway){0}, &agrees);
}

bool sc_check_against_page(const ScPages *pages, const ScJson *rows, const ScRecipe *recipe,
                           bool may_go_on, GError **error)
{
    g_autoptr(ScTable) read = sc_table_new(recipe->format, "");
    bool agrees = false;

    g_ptr_array_add(read->rows, sc_json_ref(rows));

    g_autofree char *difference = compare(pages, read, (Leeway){!recipe->html, may_go_on}, &agrees);

    if (difference)
        return sc_fail(error, SC_ERROR_DRIFT, "the rows are not the page's: %s", difference);
    return agrees ||
           sc_fail(error, SC_ERROR_FAILED, "the page shows none of the first rows' values");
}

bool sc_rows_stand_for(const ScJson *sent, const ScJson *drawn, bool may_go_on)
{
    size_t count = sc_rows_count(sent), shown = sc_rows_count(drawn), values = 0, equal = 0;

    if (count < shown ? !may_go_on : count > shown && shown < MIN_WINDOW_ROWS)
        return false;
    for (size_t i = 0; i < MIN(count, shown); i++) {
        const ScJson *row = sc_rows_at(drawn, i);

        for (size_t k = 0; sc_json_key_at(row, k); k++, values++) {
            g_autofree char *own = sc_cell_text(sc_rows_at(sent, i), sc_json_key_at(row, k));
            g_autofree char *seen = sc_cell_text(row, sc_json_key_at(row, k));

            if (seen && !sc_rows_having(sent, sc_json_key_at(row, k)))
                return false;
            equal += sc_text_equal(own, seen);
        }
    }
    /* A step may have gone on to a later page. */
    return may_go_on || 2 * equal >= values;
}
