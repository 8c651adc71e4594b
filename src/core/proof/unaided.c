/* Proposes a page's lists and its record, where the user has named no value. */
#include "proof/propose.h"

#include <string.h>

#include "base/text.h"
#include "html/field.h"
#include "html/grid.h"
#include "proof/account.h"
#include "proof/contrast.h"
#include "selector/caption.h"
#include "table/fields.h"
#include "table/rank.h"
#include "table/record.h"
#include "table/stretch.h"
#include "json/rows.h"

#define SPARE_LISTS 3 /* followed beyond the limit, since following changes the order */
#define SAMPLE_ROWS 12
#define MIN_SHARE_OF_BEST 0.01
#define NATURAL_COST 14.0 /* the highest cost of a selector that leaves the score as it is */
#define RECORD_RICHNESS 0.75
#define MIN_CONTENT_PROMINENCE 0.5 /* below it, rows stand in a menu or a sidebar */
#define MAX_ANCHOR_BYTES 3         /* of a link that is only a sign, as beside a heading */
#define MAX_SLICE_RICHNESS 0.2
#define DRAWING_TAGS "g text tspan" /* of SVG */

typedef struct {
    const ScPages *pages;
    GPtrArray *lists;  /* of ScShownList */
    GPtrArray *tables; /* one for each of those, and then the record */
} Proposing;

/* Rows under group headings get those as a column. */
static void add_group_column(ScTable *table, const ScRowSample *sample, const ScGroup *group)
{
    const ScNode *first = sample->rows[0], *before = sc_node_previous_sibling(first);
    const ScNode *heading = sc_heading_above(first, sc_node_root(first));

    if (sc_node_is(first, "tr") && before && before->child_count == 1 && first->child_count > 1)
        heading = before;

    g_autoptr(ScColumn) column = heading && heading->text_length && !group->span
                                     ? sc_column_above(sample, 0, heading)
                                     : NULL;
    guint changes = 0, rows = 0;

    for (guint i = 1; column && i < sample->count; i++) {
        if (sc_node_root(sample->rows[i]) != sc_node_root(first))
            break;
        if (sc_group_find_row(group, column->nodes[i] ? column->nodes[i] : first) >= 0)
            return;
        changes += column->nodes[i] != column->nodes[i - 1];
        rows++;
    }
    if (changes && changes < rows && column->found == sample->count)
        sc_table_add_column(table, "group", column->css);
}

static bool is_followed(const Proposing *proposing, guint visit, const ScGroup *group)
{
    for (guint i = 0; i < proposing->lists->len; i++) {
        const ScGroup *other = sc_list_group(proposing->lists->pdata[i], visit);

        if (other && other->rows->len == group->rows->len &&
            sc_group_find_row(group, sc_node_at(other->rows, 0)) == 0 &&
            sc_group_find_row(group, sc_last_node(other->rows)) == (int)group->rows->len - 1)
            return true;
    }
    return false;
}

static ScRowBuild build_of(const ScGroup *group, const ScLayout *layout)
{
    const ScNode *row = sc_group_typical_row(group, layout);

    if (sc_facts(layout, row)->prominence < MIN_CONTENT_PROMINENCE)
        return SC_ROWS_OTHER;
    if (sc_grid_width(row) > 1)
        return SC_ROWS_IN_GRID;
    if (sc_layout_link_bytes(layout, row, sc_node_end(row)) > MAX_ANCHOR_BYTES)
        return SC_ROWS_LINKED;
    return sc_tag_in(row, SC_HEADING_TAGS " p") ? SC_ROWS_OF_PROSE : SC_ROWS_OTHER;
}

/* Whether the column has a value in some example's row, and not just what an earlier one has. */
static bool adds_something(const ScTable *table, guint index, guint examples)
{
    guint64 differs_from = 0;
    bool has_value = false;

    for (guint visit = 0; visit < examples; visit++) {
        const ScJson *rows = sc_table_rows(table, visit);

        for (size_t i = 0; i < MIN(sc_rows_count(rows), SC_MAX_SAMPLE_ROWS); i++) {
            const ScJson *row = sc_rows_at(rows, i);
            const ScJson *value = sc_json_get(row, sc_table_column(table, index)->name);

            has_value |= value != NULL;
            for (guint k = 0; value && k < index; k++) {
                if (!sc_json_equal(value, sc_json_get(row, sc_table_column(table, k)->name)))
                    differs_from |= (guint64)1 << k;
            }
        }
    }
    return has_value && differs_from == ((guint64)1 << index) - 1;
}

/* Columns under headings of their own stay, since they may differ on the next page. */
static void drop_idle_columns(ScTable *table, const ScEvidence *evidence)
{
    guint count = table->columns->len;

    for (guint i = count; i-- > 1;) {
        if (!g_str_has_prefix(sc_table_column(table, i)->spec, "column(") &&
            !adds_something(table, i, evidence->examples))
            g_ptr_array_remove_index(table->columns, i);
    }
    if (table->columns->len < count)
        sc_evidence_read(evidence, table);
}

static void propose_list(Proposing *proposing, guint visit, const ScGroup *group)
{
    const ScPages *pages = proposing->pages;
    g_autoptr(ScShownList) list = sc_list_follow(pages, visit, group, NULL, false);

    if (!list || !sc_list_group(list, visit) ||
        is_followed(proposing, visit, sc_list_group(list, visit)))
        return;

    ScTable *table = sc_pages_table(pages, list->items);
    ScRowSample sample = sc_list_sample(list, pages, visit, 0, SAMPLE_ROWS);

    sc_table_discover_columns(table, &sample);
    add_group_column(table, &sample, sc_list_group(list, visit));
    sc_evidence_read(pages->evidence, table);
    drop_idle_columns(table, pages->evidence);
    /* Rows that only a contrived selector finds are seldom a list that the page's author meant. */
    table->score = group->score * NATURAL_COST / MAX(NATURAL_COST, (list->cost + NATURAL_COST) / 2);
    table->is_part = group->is_part ||
                     sc_group_measures(group, sample.layout, NULL).richness < MAX_SLICE_RICHNESS;
    table->build = build_of(group, sample.layout);
    g_ptr_array_add(proposing->tables, table);
    g_ptr_array_add(proposing->lists, g_steal_pointer(&list));
}

/* Whether the rows are a record's labels and values. */
static bool is_record_block(const ScGroup *group)
{
    guint labelled = 0;

    for (guint i = 0; i < group->rows->len; i++) {
        const ScNode *row = sc_node_at(group->rows, i), *first = row;

        while (first < sc_node_end(row) && !(first->kind == SC_NODE_TEXT && first->text_length))
            first++;
        first = first < sc_node_end(row) ? sc_text_wrapper(first->parent, row) : NULL;
        labelled +=
            first && first != row && sc_is_label(first) &&
            !sc_starts_series(sc_node_next_sibling(first)) && !sc_node_find(first, "a") &&
            !sc_has_heading(first) && first->text_start == row->text_start &&
            (!i || strncmp(sc_node_text_data(first), sc_node_text_data(sc_node_at(group->rows, 0)),
                           first->text_length) != 0);
    }
    return 2 * labelled > group->rows->len;
}

/* One example may have a single result, so each page gets its turn to show what a row is. */
static void propose_lists(Proposing *proposing, guint limit)
{
    const ScPages *pages = proposing->pages;

    for (guint visit = 0; visit < pages->evidence->count; visit++) {
        g_auto(GStrv) terms = sc_json_texts(pages->evidence->visits[visit].arguments);
        g_autoptr(GPtrArray) groups =
            sc_account_lists(sc_page_at(pages, visit), (const char *const *)terms);

        for (guint i = 0; i < MIN(groups->len, limit + SPARE_LISTS); i++) {
            const ScGroup *group = groups->pdata[i];

            if (group->score > MIN_SHARE_OF_BEST * ((const ScGroup *)groups->pdata[0])->score &&
                !is_followed(proposing, visit, group) && !is_record_block(group) &&
                !sc_tag_in(sc_node_at(group->rows, 0), DRAWING_TAGS) &&
                sc_rows_captioned(pages, group) != SC_CAPTIONED_RECORD)
                propose_list(proposing, visit, group);
        }
    }
}

/* With `only_growing`, a list counts only if the examples have it in different lengths. */
static bool is_in_a_list(const Proposing *proposing, const ScNode *node, bool only_growing)
{
    for (guint i = 0; i < proposing->lists->len; i++) {
        const ScGroup *group = sc_list_group(proposing->lists->pdata[i], 0);
        const ScTable *table = proposing->tables->pdata[i];
        size_t others = sc_rows_count(sc_table_rows(table, 1));

        if (group && !table->is_part &&
            (!only_growing || (others && others != group->rows->len && table->columns->len > 1)) &&
            sc_group_find_row(group, node) >= 0)
            return true;
    }
    return false;
}

static double weight_outside_lists(const Proposing *proposing, const ScNode *node)
{
    const ScLayout *layout = sc_page_at(proposing->pages, 0);
    double weight = 0;

    for (const ScNode *text = node; text < sc_node_end(node); text++) {
        if (text->kind == SC_NODE_TEXT && text->text_length &&
            !is_in_a_list(proposing, text, false))
            weight += sc_layout_weight(layout, text, text + 1);
    }
    return weight;
}

/* Whether a column says more than the arguments do, and differs between the examples. */
static bool tells_something(const ScEvidence *evidence, const ScTable *record, const char *name)
{
    g_autofree char *text = sc_cell_text(sc_rows_at(sc_table_rows(record, 0), 0), name);
    g_autofree char *other = sc_cell_text(sc_rows_at(sc_table_rows(record, 1), 0), name);

    for (size_t i = 0; text && other && i < sc_json_length(evidence->visits[0].arguments); i++) {
        const char *key = sc_json_key_at(evidence->visits[0].arguments, i);
        const char *value = sc_json_scalar_text(sc_json_get(evidence->visits[0].arguments, key));
        const char *other_value =
            sc_json_scalar_text(sc_json_get(evidence->visits[1].arguments, key));
        g_autofree char *echo =
            value && other_value && *value ? sc_text_replace(text, value, other_value) : NULL;

        if (sc_text_equal_ascii_case(echo, other))
            return false;
    }
    return text && !sc_text_equal(text, other);
}

static const ScNode *node_of(const Proposing *proposing, const ScTableColumn *column)
{
    g_autoptr(ScHtmlField) field = sc_html_field_parse(column->spec, NULL);

    return field ? sc_html_field_find(field, sc_page_at(proposing->pages, 0)->body) : NULL;
}

/* Returns the first row of the best list on the first page, or else the page's end. */
static const ScNode *main_list_start(const Proposing *proposing)
{
    const ScNode *start = sc_node_end(sc_page_at(proposing->pages, 0)->body);
    double best = 0;

    for (guint i = 0; i < proposing->lists->len; i++) {
        const ScGroup *group = sc_list_group(proposing->lists->pdata[i], 0);
        const ScTable *table = proposing->tables->pdata[i];

        if (group && table->score > best) {
            best = table->score;
            start = sc_node_at(group->rows, 0);
        }
    }
    return start;
}

/* Scores the record by those of its values that no list holds. Returns how many there are. */
static guint score_record(const Proposing *proposing, ScTable *record)
{
    const ScLayout *layout = sc_page_at(proposing->pages, 0);
    ScMeasures measures = {1, 0, 1, RECORD_RICHNESS, 1};
    guint captioned = 0;

    for (guint i = 0; i < record->columns->len; i++) {
        const ScTableColumn *column = sc_table_column(record, i);
        const ScNode *node = node_of(proposing, column);
        const char *typed = sc_node_attribute(node, "value");

        if (!node || is_in_a_list(proposing, node, false) ||
            !tells_something(proposing->pages->evidence, record, column->name))
            continue;

        double weight = typed ? (double)strlen(typed) : weight_outside_lists(proposing, node);

        measures.count += weight > 0 && (typed || !proposing->pages->is_contrasted ||
                                         weight > node->text_length / 4.0);
        measures.size += weight;
        captioned += sc_caption_of(layout, node).place && node < main_list_start(proposing);
    }
    record->is_captioned = captioned > 1 && proposing->pages->evidence->examples > 1;
    measures.size = MIN(
        1, measures.size / (1 + sc_layout_weight(layout, layout->body, sc_node_end(layout->body))));
    record->score = sc_score(&measures);
    return measures.count - 1;
}

static ScTable *propose_record(const Proposing *proposing, guint *values)
{
    const ScPages *pages = proposing->pages;
    g_autoptr(ScTable) record = sc_pages_table(pages, "body");

    sc_record_discover_columns(record, sc_page_at(pages, 0), pages->is_contrasted);
    for (guint i = record->columns->len; i-- > 0;) {
        const ScNode *node = node_of(proposing, sc_table_column(record, i));

        if (node && !sc_label_of(node) && is_in_a_list(proposing, node, true))
            g_ptr_array_remove_index(record->columns, i);
    }
    if (!record->columns->len)
        return NULL;
    record->is_record = true;
    sc_evidence_read(pages->evidence, record);
    *values = score_record(proposing, record);
    return g_steal_pointer(&record);
}

/* Leaves out the lists that are the frame, or a piece of the record. Beside rows that answer the
 * arguments, rows in which only numbers change, as ages do, are the frame too. So are bare numbers
 * beside a record, as on the scale of a chart. */
static void drop_frames(const Proposing *proposing, bool has_record)
{
    const GPtrArray *lists = proposing->lists;
    bool varies = has_record, echoes = false;

    for (guint i = 0; i < lists->len; i++) {
        const ScShownList *list = lists->pdata[i];

        varies |= !list->is_steady;
        /* One row that repeats the argument may be no more than a breadcrumb. */
        echoes |= list->echoes && !list->is_alike && sc_list_fullest(list)->rows->len > 1;
    }
    for (guint i = lists->len; i-- > 0;) {
        const ScShownList *list = lists->pdata[i];
        const GPtrArray *rows = sc_list_fullest(list)->rows;
        bool is_menu = sc_facts(sc_page_at(proposing->pages, 0), sc_node_at(rows, 0))->prominence <
                       MIN_CONTENT_PROMINENCE;
        bool is_scale =
            list->is_alike && ((const ScTable *)proposing->tables->pdata[i])->columns->len == 1;

        if ((has_record && (rows->len == 1 || is_scale) && !list->echoes) ||
            (echoes && list->is_alike && !list->echoes) || (list->is_steady && (varies || is_menu)))
            g_ptr_array_remove_index(proposing->tables, i);
    }
}

static bool has_own_heading(const ScPages *pages, const ScTable *record)
{
    const char *name = sc_table_column(record, 0)->name;

    return pages->evidence->examples > 1 && g_str_equal(name, "title") &&
           !sc_json_equal(sc_json_get(sc_rows_at(sc_table_rows(record, 0), 0), name),
                          sc_json_get(sc_rows_at(sc_table_rows(record, 1), 0), name));
}

/* A heading alone is no record: a wall or an empty shell has as much. */
static bool offers_record(const ScPages *pages, const GPtrArray *tables, guint values)
{
    if (values > 1 || pages->evidence->one_record)
        return true;
    return tables->len ? ((const ScTable *)tables->pdata[0])->build == SC_ROWS_OF_PROSE
                       : values && pages->is_contrasted;
}

GPtrArray *sc_propose_unaided(const ScPages *pages, guint limit)
{
    g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func((GDestroyNotify)sc_shown_list_free);
    Proposing proposing = {pages, lists, sc_tables_new()};
    GPtrArray *tables = proposing.tables;
    guint values = 0;

    if (!pages->evidence->one_record)
        propose_lists(&proposing, limit);

    g_autoptr(ScTable) record = propose_record(&proposing, &values);

    drop_frames(&proposing, values > 1 || (values && has_own_heading(pages, record)));
    sc_tables_sort(tables);
    g_ptr_array_set_size(tables, (int)MIN(tables->len, limit));
    if (record && offers_record(pages, tables, values))
        g_ptr_array_add(tables, g_steal_pointer(&record));
    sc_tables_sort(tables);
    return tables;
}

GPtrArray *sc_propose_lists(ScAnswer *page, guint limit)
{
    g_auto(ScLoneVisit) lone = sc_lone_visit(page, NULL);
    g_autoptr(ScPages) pages = sc_pages_new(&lone.evidence, NULL, NULL, NULL);
    g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func((GDestroyNotify)sc_shown_list_free);
    Proposing proposing = {pages, lists, sc_tables_new()};

    if (pages)
        propose_lists(&proposing, limit);
    sc_tables_sort(proposing.tables);
    g_ptr_array_set_size(proposing.tables, (int)MIN(proposing.tables->len, limit));
    return proposing.tables;
}

ScTable *sc_propose_columns(const ScPages *pages, const char *items, GError **error)
{
    const ScLayout *layout = sc_page_at(pages, 0);
    g_autoptr(ScSelector) selector = sc_selector_parse(items, error);
    g_autoptr(GPtrArray) rows = selector ? sc_selector_all(selector, layout->root) : NULL;

    if (!rows)
        return NULL;
    if (!rows->len || !sc_node_at(rows, 0)->parent) {
        sc_fail(error, SC_ERROR_INPUT, "the selector \"%s\" finds nothing on the page", items);
        sc_advise(error, "run `sitecall inspect URL` to see the page's repeated structures");
        return NULL;
    }

    g_autoptr(ScGroup) group = sc_group_new(rows);
    ScTable *table = sc_pages_table(pages, items);
    ScRowSample sample = {.layout = layout};

    sc_group_measure(group, layout);
    sc_group_sample(group, 0, SAMPLE_ROWS, &sample);
    sc_table_discover_columns(table, &sample);
    sc_evidence_read(pages->evidence, table);
    return table;
}
