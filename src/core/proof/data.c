/* Proposes tables from data alone, where no page shows its rows. The checks that need no page still
 * hold: each wanted value comes back exactly, most rows have it, and rows that stay the same while
 * the arguments change give way to rows that vary. */
#include <math.h>
#include <string.h>

#include "base/limits.h"
#include "base/regex.h"
#include "base/text.h"
#include "proof/propose.h"
#include "selector/likeness.h"
#include "selector/pattern.h"
#include "table/data_fields.h"
#include "table/data_lists.h"
#include "table/readers.h"
#include "json/path.h"
#include "json/rows.h"

#define MAX_ROWS_READ 200
#define RECORD_SCORE 0.6
#define SIZE_EXPONENT 0.3 /* with no page to compare, being longer says little for a list */
#define DOUBTFUL_FACTOR 0.5
#define FACTOR_PER_POINT 0.98 /* by which a reader is less plain than the plainest can be */
#define MAX_POINTS_COUNTED 40
#define ITEM_OF_OBJECTS "^([^\\[]*\\w\\[\\d+\\]\\.)\\w"
#define NUMBER_WITH_UNIT "^[^\\d\\s]{0,4} ?[\\d., ]+[^\\d\\s]*$"

typedef struct {
    const ScEvidence *evidence;
    const GPtrArray *branches;
    const char *base_url;
} Data;

static const char *wanted_value(const Data *data, size_t want)
{
    return sc_json_scalar_text(sc_json_at(data->evidence->wants, want));
}

/* Returns the share of the rows in which the reader gives a value, of which those of another form
 * than the wanted one count half. */
static double cover_of(const Data *data, const char *spec, const ScJson *rows, const char *value)
{
    g_autoptr(GPtrArray) texts = sc_reader_texts(spec, rows, data->base_url);
    guint form = sc_text_form(value, strlen(value));
    double cover = 0;

    for (guint i = 0; i < texts->len; i++) {
        const char *text = texts->pdata[i];

        cover += !text                                      ? 0
                 : sc_text_form(text, strlen(text)) == form ? 1
                                                            : (1 + DOUBTFUL_FACTOR) / 2;
    }
    return cover / MAX(texts->len, 1);
}

/* Whether the spec takes a later item of a list that has no fixed length, where it means nothing.
 */
static bool takes_a_stray_item(const char *spec, const ScJson *rows)
{
    g_autofree char *path = sc_part_cut("^(.+?)\\[[1-9]\\d*\\]", spec);
    size_t length = 0;

    for (size_t i = 0; path && i < sc_json_length(rows); i++) {
        g_autoptr(ScJson) list = sc_path_lookup(path, sc_json_at(rows, i));

        if (length && sc_json_length(list) && sc_json_length(list) != length)
            return true;
        length = MAX(length, sc_json_length(list));
    }
    return false;
}

/* With no page to compare, text that the data lacks is known to be fixed only if it is a unit. */
static bool needs_a_page(const ScReader *reader, const char *value)
{
    return reader->kind == SC_READS_IN_TEMPLATE ||
           (reader->kind == SC_READS_AS_NUMBER && !sc_regex_occurs(NUMBER_WITH_UNIT, value, -1));
}

/* Adds the column for a wanted value, and returns from 0 to 1 how well it reads the rows. */
static double add_wanted_column(const Data *data, ScTable *table, ScDataRow row, const ScJson *rows,
                                size_t want)
{
    const char *name = sc_json_key_at(data->evidence->wants, want);
    g_autofree char *value = sc_text_collapse(wanted_value(data, want), -1);
    g_autoptr(GArray) readers =
        sc_readers_for(row.rows->values->pdata[row.index], &row, name, value, data->base_url);
    const ScReader *best = NULL;
    double best_fit = 0;

    for (guint i = 0; i < readers->len; i++) {
        const ScReader *reader = &g_array_index(readers, ScReader, i);
        double cover = cover_of(data, reader->spec, rows, value);
        double points = MIN(-reader->score, MAX_POINTS_COUNTED) +
                        (reader->kind > SC_READS_RESPELLED) * MAX_POINTS_COUNTED;
        double fit = cover * pow(FACTOR_PER_POINT, points);
        bool is_shown_by_others = sc_rows_count(rows) > 1 && cover > DOUBTFUL_FACTOR;

        if (fit > best_fit && !needs_a_page(reader, value) &&
            !takes_a_stray_item(reader->spec, rows) &&
            (reader->kind != SC_READS_IN_PART || is_shown_by_others)) {
            best = reader;
            best_fit = fit;
        }
    }
    if (best)
        sc_table_add_column(table, name, best->spec);
    return best_fit;
}

static ScJson *rows_of_branch(const ScBranch *branch)
{
    ScJson *rows = sc_json_new_array();

    for (guint i = 0; i < MIN(branch->values->len, MAX_ROWS_READ); i++)
        sc_json_append(rows, branch->values->pdata[i]);
    return rows;
}

static bool spells_a_value(const Data *data, const char *path)
{
    for (size_t i = 0; i < sc_json_length(data->evidence->wants); i++) {
        if (strlen(wanted_value(data, i)) > 2 && sc_text_has_word(path, wanted_value(data, i)))
            return true;
    }
    return false;
}

/* Whether most wanted values come from one item of a list of objects, which is then the row. */
static bool pins_an_item(const ScTable *table)
{
    for (guint i = 0; i < table->columns->len; i++) {
        g_autofree char *item = sc_part_cut(ITEM_OF_OBJECTS, sc_table_column(table, i)->spec);
        guint sharing = 0;

        for (guint k = 0; item && k < table->columns->len; k++)
            sharing += g_str_has_prefix(sc_table_column(table, k)->spec, item);
        if (sharing > 1 && 2 * sharing > table->columns->len)
            return true;
    }
    return false;
}

static ScTable *table_around(const Data *data, ScDataRow row)
{
    const ScBranch *kind = row.rows->is_item ? sc_data_unwrap(row.rows) : row.rows;
    g_autoptr(ScTable) table = sc_branch_table(row.rows, NULL);
    g_autoptr(ScJson) rows = rows_of_branch(row.rows);
    size_t count = sc_json_length(data->evidence->wants);
    double fit = 0, size = row.rows->values->len;

    for (size_t i = 0; i < count; i++) {
        double own = add_wanted_column(data, table, row, rows, i);

        if (own == 0)
            return NULL;
        fit += own / (double)count;
    }
    if (pins_an_item(table) && !data->evidence->one_record)
        return NULL;
    sc_evidence_read(data->evidence, table);
    /* Items of another kind are no rows, and so do not count against the rest. */
    fit *= size / kind->values->len;
    size = (double)sc_rows_count(sc_table_rows(table, 0));
    table->score =
        fit * (table->is_record ? RECORD_SCORE : pow(size / (size + 1), SIZE_EXPONENT)) *
        (spells_a_value(data, sc_table_items(table)) ? DOUBTFUL_FACTOR * DOUBTFUL_FACTOR : 1) *
        (sc_table_is_steady(table, data->evidence->examples) ? DOUBTFUL_FACTOR : 1) *
        (row.rows->children->len || count > 1 || !sc_branch_rows(row.rows->parent)
             ? 1
             : DOUBTFUL_FACTOR);
    return g_steal_pointer(&table);
}

static bool report_missing(const Data *data, size_t want, GError **error)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new();

    for (guint i = 0; i < data->branches->len; i++) {
        const GPtrArray *values = ((const ScBranch *)data->branches->pdata[i])->values;

        for (guint k = 0; k < values->len; k++) {
            if (sc_json_string(values->pdata[k]))
                g_ptr_array_add(texts, (void *)sc_json_string(values->pdata[k]));
        }
    }

    g_autofree char *nearest = sc_describe_nearest_texts(wanted_value(data, want), texts);
    g_autofree char *value = sc_text_shorten(wanted_value(data, want), -1, SC_MAX_QUOTE_CHARACTERS);

    sc_fail(error, SC_ERROR_INPUT, "the value wanted for %s, \"%s\", is not in the data%s",
            sc_json_key_at(data->evidence->wants, want), value, nearest);
    return sc_advise(error, "give --want a whole value, exactly as one row has it now");
}

/* Returns the rows that hold the rarest of the wanted values. */
static GArray *find_anchors(const Data *data, GError **error)
{
    g_autoptr(GArray) rarest = NULL;

    for (size_t i = 0; i < sc_json_length(data->evidence->wants); i++) {
        g_autofree char *value = sc_text_collapse(wanted_value(data, i), -1);
        g_autoptr(GArray) rows = sc_data_rows_holding(data->branches, value);

        if (!rows->len && !report_missing(data, i, error))
            return NULL;
        if (!rarest || rows->len < rarest->len) {
            g_clear_pointer(&rarest, g_array_unref);
            rarest = g_steal_pointer(&rows);
        }
    }
    return g_steal_pointer(&rarest);
}

/* A row's outer rows, and the record around its list, hold its values too, by position. */
static bool encloses_a_holder(const GArray *holders, ScDataRow row)
{
    for (guint i = 0; i < holders->len; i++) {
        const ScBranch *inner = g_array_index(holders, ScDataRow, i).rows;

        if (sc_branch_contains(row.rows, inner) &&
            (inner == row.rows || inner->children->len || !row.rows->is_item))
            return true;
    }
    return false;
}

/* A list that ends with the answer's own record is the trail that leads to it, and values that
 * several records repeat are what the answer is about. */
static void doubt_mentions(GPtrArray *tables, const GArray *holders)
{
    guint records = 0;

    for (guint i = 0; i < tables->len; i++)
        records += ((const ScTable *)tables->pdata[i])->is_record;
    for (guint i = 0; records && i < tables->len; i++) {
        ScDataRow row = g_array_index(holders, ScDataRow, i);
        ScTable *table = tables->pdata[i];

        if (!table->is_record && (records > 1 || row.index + 1 == row.rows->values->len))
            table->score *= DOUBTFUL_FACTOR;
    }
}

static GPtrArray *propose_wanted(const Data *data, GError **error)
{
    g_autoptr(GArray) anchors = find_anchors(data, error);
    g_autoptr(GArray) holders = g_array_new(FALSE, FALSE, sizeof(ScDataRow));
    g_autoptr(GPtrArray) tables = sc_tables_new();

    for (guint i = 0; anchors && i < anchors->len; i++) {
        ScDataRow row = g_array_index(anchors, ScDataRow, i);
        bool is_unwanted = data->evidence->one_record && row.rows->values->len > 1;
        ScTable *table =
            is_unwanted || encloses_a_holder(holders, row) ? NULL : table_around(data, row);

        if (table) {
            g_array_append_val(holders, row);
            g_ptr_array_add(tables, table);
        }
    }
    if (anchors && !tables->len) {
        sc_fail(error, SC_ERROR_INPUT,
                "the wanted values are in the data, but in different rows, or only as a part of a "
                "longer text or as one item of a list");
        sc_advise(error, "take every --want value from the same row, and give it whole: a list "
                         "with commas between its items");
    }
    doubt_mentions(tables, holders);
    sc_tables_sort(tables);
    return tables->len ? g_steal_pointer(&tables) : NULL;
}

/* Leaves out the columns that only items of another kind have, so that those give no rows. */
static void drop_rare_columns(ScTable *table)
{
    const ScJson *rows = sc_table_rows(table, 0);
    size_t count = sc_rows_count(rows);

    for (guint i = table->columns->len; i-- > 1 && !table->is_record;) {
        const char *name = sc_table_column(table, i)->name,
                   *first = sc_table_column(table, 0)->name;
        size_t together = 0;

        for (size_t row = 0; row < count && !together; row++)
            together += sc_json_get(sc_rows_at(rows, row), name) &&
                        sc_json_get(sc_rows_at(rows, row), first);
        if (count && !together)
            g_ptr_array_remove_index(table->columns, i);
    }
}

static void add_table(const Data *data, GPtrArray *tables, const ScDataList *list)
{
    ScTable *table = sc_branch_table(list->rows, NULL);

    sc_branch_add_best_columns(table, list->rows, NULL);
    sc_evidence_read(data->evidence, table);
    drop_rare_columns(table);
    sc_evidence_read(data->evidence, table);
    table->score = list->score;
    table->is_part = list->is_part;
    g_ptr_array_add(tables, table);
}

static GPtrArray *propose_unaided(const Data *data, const char *const *terms, guint limit)
{
    g_autoptr(GArray) lists = sc_data_lists(data->branches, terms);
    ScDataList record = sc_data_record(data->branches, terms);
    GPtrArray *tables = sc_tables_new();
    bool varies = false;

    for (guint i = 0; i < MIN(lists->len, limit) && !(data->evidence->one_record && record.rows);
         i++)
        add_table(data, tables, &g_array_index(lists, ScDataList, i));
    if (record.rows)
        add_table(data, tables, &record);
    for (guint i = 0; i < tables->len; i++)
        varies |= !sc_table_is_steady(tables->pdata[i], data->evidence->examples);
    for (guint i = tables->len; i-- > 0;) {
        if ((varies && sc_table_is_steady(tables->pdata[i], data->evidence->examples)) ||
            !sc_table_rows(tables->pdata[i], 0))
            g_ptr_array_remove_index(tables, i);
    }
    sc_tables_sort(tables);
    return tables;
}

GPtrArray *sc_propose_data(const ScEvidence *evidence, guint limit, GError **error)
{
    ScAnswer *answer = sc_visit_answer(&evidence->visits[0]);
    g_auto(GStrv) terms = sc_json_texts(evidence->visits[0].arguments);
    g_autoptr(GPtrArray) branches = sc_branches_read(answer, (const char *const *)terms);
    Data data = {evidence, branches, sc_answer_response(answer)->url};

    return sc_evidence_has_wants(evidence)
               ? propose_wanted(&data, error)
               : propose_unaided(&data, (const char *const *)terms, limit);
}
