#include "proof/lead.h"

#include "base/text.h"
#include "proof/exact.h"
#include "json/rows.h"

#define CHOICE_ROWS 2
#define CHOICE_COLUMNS 6
#define MAX_PREVIEW_CHARACTERS 300 /* of one text */
#define MAX_PREVIEW_ITEMS 20       /* of one list or object */

/* The share of the leader's score from which another table is its rival. */
#define UNAIDED_RIVAL_SHARE 0.65
#define RECORD_RIVAL_SHARE 0.4
#define GRID_RIVAL_SHARE 0.2
#define AIDED_RIVAL_SHARE 0.9

static bool shares_a_cell(const ScTable *table, const ScJson *row, const ScJson *other)
{
    g_autofree char *first =
        sc_cell_text(row, table->columns->len ? sc_table_column(table, 0)->name : NULL);
    g_autoptr(GPtrArray) texts = sc_rows_texts(other);

    for (guint i = 0; first && i < texts->len; i++) {
        if (sc_reads_the_same(first, texts->pdata[i]))
            return true;
    }
    return false;
}

bool sc_tables_agree(const ScTable *one, const ScTable *other)
{
    const ScJson *rows = sc_table_rows(one, 0), *others = sc_table_rows(other, 0);
    size_t count = sc_rows_count(rows);

    return count == sc_rows_count(others) &&
           shares_a_cell(one, sc_rows_at(rows, 0), sc_rows_at(others, 0)) &&
           shares_a_cell(one, sc_rows_at(rows, count - 1), sc_rows_at(others, count - 1));
}

/* Some readings never lead by their score alone. Any page can be read as one record, any text as a
 * list of its paragraphs, and of two tables the shorter is as much a table. A record is no less
 * one for having a long history. */
static bool is_beyond_scores(const ScTable *leader, const ScTable *table)
{
    if (leader->is_record)
        return table->build == SC_ROWS_LINKED || table->build == SC_ROWS_IN_GRID ||
               (leader->recipe->html && table->score >= RECORD_RIVAL_SHARE * leader->score);
    if (table->is_record)
        return leader->build == SC_ROWS_OF_PROSE || table->is_captioned;
    return leader->build == SC_ROWS_IN_GRID && table->build == SC_ROWS_IN_GRID &&
           table->score >= GRID_RIVAL_SHARE * leader->score;
}

static bool is_rival(const ScTable *leader, const ScTable *table, bool is_aided)
{
    if (table->is_part || !sc_rows_count(sc_table_rows(table, 0)))
        return false;
    if (is_aided)
        return table->score >= AIDED_RIVAL_SHARE * leader->score;
    return table->score >= UNAIDED_RIVAL_SHARE * leader->score || is_beyond_scores(leader, table);
}

GPtrArray *sc_lead_choices(const GPtrArray *tables, bool is_aided)
{
    GPtrArray *choices = g_ptr_array_new();

    for (guint i = 0; i < tables->len && choices->len < SC_MAX_CHOICES; i++) {
        bool is_new = !i || is_rival(tables->pdata[0], tables->pdata[i], is_aided);

        for (guint k = 0; is_new && k < choices->len; k++)
            is_new = !sc_tables_agree(choices->pdata[k], tables->pdata[i]);
        if (is_new)
            g_ptr_array_add(choices, tables->pdata[i]);
    }
    return choices;
}

ScJson *sc_preview_of(const ScJson *value)
{
    if (sc_json_string(value)) {
        g_autofree char *text = sc_text_shorten(sc_json_string(value), -1, MAX_PREVIEW_CHARACTERS);

        return sc_json_new_string(text);
    }
    if (!sc_json_is_container(value))
        return sc_json_copy(value);

    bool is_list = sc_json_is(value, SC_JSON_ARRAY);
    ScJson *copy = is_list ? sc_json_new_array() : sc_json_new_object();

    for (size_t i = 0; i < MIN(sc_json_length(value), MAX_PREVIEW_ITEMS); i++) {
        g_autoptr(ScJson) item = sc_preview_of(sc_json_at(value, i));

        if (is_list)
            sc_json_append(copy, item);
        else
            sc_json_set(copy, sc_json_key_at(value, i), item);
    }
    return copy;
}

static void describe_choice(ScJson *entry, const ScTable *table)
{
    const ScJson *rows = sc_table_rows(table, 0);
    const char *shown[CHOICE_COLUMNS + 1] = {0};

    sc_json_set_integer(entry, "count", (gint64)sc_rows_count(rows));

    ScJson *columns = sc_json_set_array(entry, "columns");
    ScJson *first_rows = sc_json_set_array(entry, "rows");

    for (guint i = 0; i < table->columns->len; i++) {
        sc_json_append_string(columns, sc_table_column(table, i)->name);
        if (i < CHOICE_COLUMNS)
            shown[i] = sc_table_column(table, i)->name;
    }
    for (size_t i = 0; i < MIN(sc_rows_count(rows), CHOICE_ROWS); i++) {
        g_autoptr(ScJson) row = sc_preview_of(sc_rows_at(rows, i));

        if (*shown)
            sc_json_merge_keys(sc_json_append_object(first_rows), row, shown);
        else
            sc_json_append(first_rows, row);
    }
}

ScJson *sc_choices_to_json(const GPtrArray *choices)
{
    ScJson *json = sc_json_new_array();

    for (guint i = 0; i < choices->len; i++) {
        ScJson *entry = sc_json_append_object(json);

        sc_json_set_integer(entry, "choice", i + 1);
        describe_choice(entry, choices->pdata[i]);
    }
    return json;
}
