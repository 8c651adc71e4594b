/* Goes from values seen in one row to all the rows.
 *
 * Each place where the values stand close together can be read as a row of each list around it, or
 * as a record. A list passes if it is accounted for on every page, if its other rows have like
 * values, and if it is not a record's labels and values. In any reading, each value must come back
 * exactly. */
#include "proof/propose.h"

#include <math.h>

#include "base/text.h"
#include "html/grid.h"
#include "html/selector.h"
#include "proof/account.h"
#include "proof/contrast.h"
#include "proof/extent.h"
#include "proof/wanted_columns.h"
#include "selector/caption.h"
#include "selector/css.h"
#include "selector/pattern.h"
#include "table/rank.h"
#include "table/record.h"
#include "table/stretch.h"
#include "json/rows.h"

#define MAX_GROUPS_PER_PLACE 24
#define MAX_ROW_HEIGHT 12
#define MIN_LIKES 2

/* A list scores from 0 to 1. These are the scores of the other readings, and they count as rows of
 * nothing but their own. */
#define LONE_ROW_SCORE 0.2
#define RECORD_SCORE 0.15
#define SIZE_EXPONENT 0.08 /* a slight preference for the longer list */

/* Returns the share of the first page's rows whose values are their own. */
static double variety_of(const ScTable *table)
{
    const ScJson *rows = sc_table_rows(table, 0);
    g_autoptr(GHashTable) texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    size_t count = MIN(sc_rows_count(rows), SC_WANTED_SAMPLE_ROWS);

    for (size_t i = 0; i < count; i++)
        g_hash_table_add(texts, sc_json_to_string(sc_rows_at(rows, i)));
    return count ? (double)g_hash_table_size(texts) / (double)count : 0;
}

static bool has_varying_likes(const ScLayout *layout, const ScNode *node)
{
    guint form = sc_text_form(sc_node_text_data(node), node->text_length), likes = 0;

    for (const ScNode *other = layout->body; other < sc_node_end(layout->body); other++) {
        likes += other != node && sc_node_is(other, node->name) && other->text_length &&
                 sc_facts(layout, other)->lineage == sc_facts(layout, node)->lineage &&
                 (other->parent == node->parent || other->position == node->position) &&
                 !sc_facts(layout, sc_node_end(other) - 1)->is_frame &&
                 sc_text_form(sc_node_text_data(other), other->text_length) == form;
    }
    return likes >= MIN_LIKES;
}

/* Whether only their places tell most of the values from others that vary as they do. They are then
 * no record, but one row of a list that we could not read. */
static bool picks_one_of_many(const ScWanting *wanting, const ScTable *table)
{
    guint count = table->columns->len, listed = 0;

    for (guint i = 0; i < count; i++)
        listed += strstr(sc_table_column(table, i)->spec, ":nth-") &&
                  has_varying_likes(wanting->layout, sc_wanting_hit(wanting, i)->node);
    return count > 1 && 2 * listed > count && !wanting->pages->evidence->one_record;
}

static bool follows_its_head(const ScWanting *wanting, const ScNode *head)
{
    for (guint i = 0; i < wanting->place->hits->len; i++) {
        if (sc_wanting_hit(wanting, i)->node < sc_node_end(head))
            return false;
    }
    return !sc_node_is(head, "dt");
}

/* Whether the rows are a record's captions and values, and only values are wanted. */
static bool wants_captioned_values(const ScWanting *wanting, const ScGroup *group)
{
    for (guint i = 0; i < wanting->place->hits->len; i++) {
        if (!sc_caption_of(wanting->layout, sc_wanting_hit(wanting, i)->node).place)
            return false;
    }
    return sc_rows_captioned(wanting->pages, group) != SC_NOT_CAPTIONED;
}

static void read_as_list(ScWanting *wanting, const ScGroup *seed, bool joins_tables,
                         double lone_score)
{
    const ScNode *anchor = sc_place_anchor(wanting->place);
    g_autoptr(ScShownList) list = sc_list_follow(wanting->pages, 0, seed, anchor, joins_tables);
    const ScGroup *group = list ? sc_list_group(list, 0) : NULL;
    int row = group ? sc_group_find_row(group, anchor) : -1;

    if (row < 0 || wants_captioned_values(wanting, group))
        return;

    const ScGroup *fullest = sc_list_fullest(list);
    ScRowSample sample = sc_list_sample(list, wanting->pages, 0, (guint)row, SC_WANTED_SAMPLE_ROWS);
    g_autoptr(ScTable) table = sc_pages_table(wanting->pages, list->items);
    double cover = sc_wanting_add_columns(wanting, table, group, &sample);

    /* Where every value follows the row's first part, that part may be a heading over several. */
    if (follows_its_head(wanting, sample.rows[0]))
        return;
    if (cover == 0 || fullest->is_columns ||
        (fullest->rows->len == 1 && (lone_score == 0 || picks_one_of_many(wanting, table))))
        return;
    sc_evidence_read(wanting->pages->evidence, table);

    ScMeasures measures = {fullest->rows->len, 1, sqrt(fullest->likeness), 1,
                           sqrt(variety_of(table))};
    double score = 2 * sc_score(&measures) * pow(fullest->rows->len, SIZE_EXPONENT);

    table->score = (fullest->rows->len > 1 ? score : lone_score) * cover * wanting->place->quality *
                   (fullest->is_tail ? SC_DOUBTFUL_FACTOR : 1) *
                   (list->is_steady ? SC_DOUBTFUL_FACTOR : 1);
    g_ptr_array_add(wanting->tables, g_steal_pointer(&table));
    g_ptr_array_add(wanting->lists, g_steal_pointer(&list));
}

static bool reads_a_heading(const ScTable *table)
{
    for (guint i = 0; i < table->columns->len; i++) {
        if (g_str_has_prefix(sc_table_column(table, i)->spec, "above("))
            return true;
    }
    return false;
}

/* Whether each column has one form from row to row, as a list's do and a card's details do not. */
static bool is_uniform(const ScTable *table)
{
    const ScJson *rows = sc_table_rows(table, 0);
    size_t count = MIN(sc_rows_count(rows), SC_WANTED_SAMPLE_ROWS), changes = 0;

    for (guint i = 0; i < table->columns->len; i++) {
        guint last = 0;

        for (size_t row = 0; row < count; row++) {
            g_autofree char *text =
                sc_cell_text(sc_rows_at(rows, row), sc_table_column(table, i)->name);
            guint form = text ? sc_text_form(text, strlen(text)) : G_MAXUINT;

            changes += row && form != last;
            last = form;
        }
    }
    return 3 * changes < count;
}

/* Whether the reading at `index` gives way to the `other`. A list that leaves out like rows which
 * have the values too is not accounted for. Nor is a value a group's heading, if some list has it
 * in the same row as the others, unless it stands over several rows that read alike. */
static bool gives_way(const ScWanting *wanting, guint index, guint other)
{
    const ScTable *table = wanting->tables->pdata[index], *rival = wanting->tables->pdata[other];
    const ScGroup *own = sc_list_group(wanting->lists->pdata[index], 0);
    const ScGroup *others = sc_list_group(wanting->lists->pdata[other], 0);
    size_t count = sc_rows_count(sc_table_rows(rival, 0));

    if (sc_group_includes(others, own))
        return count > sc_rows_count(sc_table_rows(table, 0)) &&
               !sc_group_adds_longer_rows(others, own);
    if (sc_group_includes(own, others))
        return sc_group_adds_longer_rows(own, others);
    return reads_a_heading(table) && !reads_a_heading(rival) && count > 1 &&
           !(sc_rows_count(sc_table_rows(table, 0)) >= 2 * count && is_uniform(table)) &&
           rival->score > SC_DOUBTFUL_FACTOR * SC_DOUBTFUL_FACTOR * table->score;
}

static void drop_partial_lists(ScWanting *wanting)
{
    for (guint i = wanting->lists->len; i-- > 0;) {
        for (guint k = 0; k < wanting->lists->len; k++) {
            ScTable *rival = wanting->tables->pdata[k];

            if (gives_way(wanting, i, k)) {
                rival->score =
                    MAX(rival->score, ((const ScTable *)wanting->tables->pdata[i])->score);
                g_ptr_array_remove_index(wanting->tables, i);
                g_ptr_array_remove_index(wanting->lists, i);
                break;
            }
        }
    }
}

/* Whether the node may be in one of the group's records. Until a group is measured, any sibling of
 * its rows may be a part of a record. */
static bool may_hold(const ScGroup *group, const ScNode *node)
{
    const ScNode *first = sc_node_at(group->rows, 0), *last = sc_last_node(group->rows);

    return sc_group_find_row(group, node) >= 0 ||
           (group->parents == 1 && sc_node_contains(first->parent, node) && node > first &&
            last->position - first->position >= 2 * (group->rows->len - 1));
}

/* Returns the groups around the anchor, the deepest if there are too many, and one for each element
 * around it that stands alone. Another page may have more of those. */
static GPtrArray *groups_around(const ScWanting *wanting, const GPtrArray *all_groups)
{
    const ScNode *anchor = sc_place_anchor(wanting->place), *top = wanting->place->top;
    GPtrArray *groups = sc_groups_new();

    for (guint i = 0; i < all_groups->len; i++) {
        const ScGroup *group = all_groups->pdata[i];
        ScGroup *copy = may_hold(group, anchor) ? sc_group_new(group->rows) : NULL;

        if (copy) {
            copy->is_named = group->is_named;
            copy->score = sc_node_at(group->rows, 0)->depth;
            g_ptr_array_add(groups, copy);
        }
    }
    sc_groups_keep_best(groups, MAX_GROUPS_PER_PLACE);
    sc_groups_split(groups, wanting->layout);
    for (const ScNode *node = top;
         node > wanting->layout->body && top->depth - node->depth < MAX_ROW_HEIGHT;
         node = node->parent)
        g_ptr_array_add(groups, sc_group_of_one(node));
    return groups;
}

static bool repeats_elsewhere(const ScLayout *layout, const ScNode *row)
{
    for (const ScLayout *page = layout->next; page != layout; page = page->next) {
        guint count = 0;

        for (const ScNode *node = page->body; node < sc_node_end(page->body); node++)
            count += sc_node_is(node, row->name) &&
                     sc_facts(page, node)->lineage == sc_facts(layout, row)->lineage;
        if (count > 1)
            return true;
    }
    return false;
}

/* Returns the element that would be a row if the page had more results, or NULL: a list item, a
 * table's row, or the block around a linked value, since a record does not link to itself. */
static const ScNode *lone_row_around(const ScWanting *wanting)
{
    const ScNode *top = wanting->place->top, *block = NULL;
    bool is_linked = false;

    for (guint i = 0; i < wanting->place->hits->len; i++) {
        const ScNode *node = sc_wanting_hit(wanting, i)->node;

        if (sc_node_closest(node, "h1"))
            return NULL;
        is_linked |= i == 0 && sc_node_closest(node, "a");
    }
    for (const ScNode *node = top; node > wanting->layout->body && !sc_node_is(node, "main");
         node = node->parent) {
        if (sc_tag_in(node, "li tr"))
            return node;
        if (!block && is_linked && node->is_block && !sc_tag_in(node, SC_HEADING_TAGS " td p"))
            block = node;
    }
    return block;
}

static void read_as_lists(ScWanting *wanting, const GPtrArray *all_groups)
{
    g_autoptr(GPtrArray) groups = groups_around(wanting, all_groups);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    const ScNode *anchor = sc_place_anchor(wanting->place), *lone = lone_row_around(wanting);
    /* Only a wanted heading makes several tables the groups of one list. */
    bool joins_tables =
        !sc_node_closest(wanting->place->top, "table") && sc_node_closest(anchor, "table");

    for (guint i = 0; i < groups->len; i++) {
        ScGroup *group = groups->pdata[i];

        sc_account(group, wanting->layout, anchor, joins_tables);

        const ScNode *row = sc_node_at(group->rows, 0);

        if (sc_group_find_row(group, anchor) >= 0 &&
            g_hash_table_add(seen, GUINT_TO_POINTER(sc_group_hash(group))) &&
            (group->rows->len > 1 || row == lone || repeats_elsewhere(wanting->layout, row)))
            read_as_list(wanting, group, joins_tables, row == lone ? LONE_ROW_SCORE : 0);
    }
}

/* Whether the value is the page's heading, or has a caption that the page has once. */
static bool is_titled(const ScLayout *layout, const ScNode *node)
{
    ScCaption caption = sc_caption_of(layout, node);
    const ScNode *label = sc_label_of(sc_text_wrapper(node, NULL));

    if (!label && caption.place != SC_CAPTION_PROMPT && caption.place &&
        sc_caption_is_fixed(layout, caption))
        label = caption.label;

    g_autofree char *test = label ? sc_css_text_is(label) : NULL;
    g_autofree char *css = label ? g_strconcat(label->name, test, NULL) : g_strdup("h1");
    g_autoptr(GPtrArray) found = sc_select_all(layout->body, css);

    /* A second <h1> is often the site's name. */
    return label ? found->len == 1 && !sc_node_find(label, "a") &&
                       !sc_has_heading(sc_text_wrapper(node, NULL))
                 : sc_node_closest(node, "h1") && found->len <= 2;
}

/* A list that stays the same answers no argument, where the value in it that is chosen does. */
static void doubt_steady_lists(const ScWanting *wanting, const ScTable *record)
{
    for (guint i = 0; i < wanting->lists->len; i++) {
        ScTable *list = wanting->tables->pdata[i];

        if (sc_table_is_steady(list, wanting->pages->evidence->examples))
            list->score = MIN(list->score, SC_DOUBTFUL_FACTOR * record->score);
    }
}

static void read_as_record(ScWanting *wanting)
{
    const ScPages *pages = wanting->pages;
    g_autoptr(ScTable) table = sc_pages_table(pages, "body");
    ScRowSample sample = {wanting->layout, pages->evidence->examples};
    guint titled = 0, count = wanting->place->hits->len;

    for (guint i = 0; i < sample.count; i++)
        sample.rows[i] = sc_page_at(pages, i)->body;
    for (guint i = 0; i < count; i++) {
        const ScHit *hit = sc_wanting_hit(wanting, i);
        g_autofree char *css = sc_record_spec(wanting->layout, hit->node, hit->attribute, NULL);
        g_autofree char *spec = css && !hit->attribute
                                    ? sc_wanting_exact_spec(wanting, i, &sample, css)
                                    : g_strdup(css);

        if (!spec)
            return;
        sc_table_add_column(table, sc_json_key_at(wanting->wants, i), spec);
        titled += is_titled(wanting->layout, hit->node);
    }
    if (picks_one_of_many(wanting, table))
        return;
    sc_evidence_read(pages->evidence, table);
    table->is_record = true;
    table->score = (titled ? 1 : RECORD_SCORE) * wanting->place->quality;
    for (guint i = 1; i < pages->evidence->examples; i++) {
        const ScJson *rows = sc_table_rows(table, i);

        if (sc_json_length(sc_rows_at(rows, 0)) < count ||
            sc_rows_same(rows, sc_table_rows(table, 0)))
            table->score *= SC_DOUBTFUL_FACTOR;
    }
    if (pages->evidence->examples > 1 && !sc_table_is_steady(table, pages->evidence->examples))
        doubt_steady_lists(wanting, table);
    g_ptr_array_add(wanting->tables, g_steal_pointer(&table));
}

/* Returns the index of the best reading. */
static guint best_of(const GPtrArray *readings)
{
    guint best = 0;

    for (guint i = 1; i < readings->len; i++) {
        if (((const ScTable *)readings->pdata[i])->score >
            ((const ScTable *)readings->pdata[best])->score)
            best = i;
    }
    return best;
}

/* Adds the same list with another extent as its equal, so that the user is asked. */
static void read_other_extent(ScWanting *wanting, guint index)
{
    const ScGroup *group = sc_list_group(wanting->lists->pdata[index], 0);
    const ScTable *table = wanting->tables->pdata[index];
    g_autoptr(ScGroup) other = sc_extent_with_sequel(group, wanting->layout);
    guint count = wanting->tables->len;

    if (!other && !reads_a_heading(table))
        other = sc_extent_own_run(group, sc_place_anchor(wanting->place));
    if (!other)
        return;
    sc_group_measure(other, wanting->layout);
    read_as_list(wanting, other, false, 0);
    if (wanting->tables->len > count)
        ((ScTable *)wanting->tables->pdata[count])->score = table->score;
}

/* The list that stands for a place. */
typedef struct {
    ScTable *table; /* borrowed */
    ScShownList *list;
} Leader;

static void leader_clear(void *leader)
{
    sc_shown_list_free(((Leader *)leader)->list);
}

/* The readings of one place differ in how they cut the same part of the page, which the checks and
 * the order settle. Only the best of them stands for the place. */
static void read_place(ScWanting *wanting, const GPtrArray *all_groups, GPtrArray *tables,
                       GArray *leaders)
{
    g_autoptr(GPtrArray) readings = sc_tables_new();
    g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func((GDestroyNotify)sc_shown_list_free);

    wanting->tables = readings;
    wanting->lists = lists;
    wanting->straddles = false;
    if (all_groups)
        read_as_lists(wanting, all_groups);
    if (wanting->straddles)
        return;
    drop_partial_lists(wanting);
    read_as_record(wanting);

    guint best = best_of(readings);

    for (guint i = 0; i < readings->len; i++)
        ((ScTable *)readings->pdata[i])->is_part = i != best;
    if (best < lists->len) {
        read_other_extent(wanting, best);

        Leader leader = {readings->pdata[best], g_ptr_array_steal_index(lists, best)};

        g_array_append_val(leaders, leader);
    }
    g_ptr_array_extend_and_steal(tables, g_steal_pointer(&readings));
}

static void doubt_overruns(const GArray *leaders)
{
    for (guint i = 0; i < leaders->len; i++) {
        const Leader *leader = &g_array_index(leaders, Leader, i);

        for (guint k = 0; k < leaders->len; k++) {
            if (sc_extent_overruns(sc_list_group(leader->list, 0),
                                   sc_list_group(g_array_index(leaders, Leader, k).list, 0)))
                leader->table->score =
                    MIN(leader->table->score,
                        SC_DOUBTFUL_FACTOR * g_array_index(leaders, Leader, k).table->score);
        }
    }
}

static double best_varying_score(const ScEvidence *evidence, const GPtrArray *tables)
{
    double best = 0;

    for (guint i = 0; i < tables->len; i++) {
        const ScTable *table = tables->pdata[i];

        if (!table->is_part && !sc_table_is_steady(table, evidence->examples))
            best = MAX(best, table->score);
    }
    return best;
}

/* A value may stand in a menu as well as in the results, and only those answer the arguments. */
static void doubt_steady_places(const ScEvidence *evidence, const GPtrArray *tables)
{
    double best = best_varying_score(evidence, tables);

    for (guint i = 0; best > 0 && i < tables->len; i++) {
        ScTable *table = tables->pdata[i];

        if (sc_table_is_steady(table, evidence->examples))
            table->score = MIN(table->score, SC_DOUBTFUL_FACTOR * best);
    }
}

GPtrArray *sc_propose_wanted(const ScPages *pages, const ScJson *wants, GError **error)
{
    ScWanting wanting = {pages, sc_page_at(pages, 0), wants};
    g_autoptr(GArray) places = sc_places_find(wanting.layout, wants, error);

    if (!places)
        return NULL;

    g_autoptr(GPtrArray) groups =
        pages->evidence->one_record ? NULL : sc_groups_find(wanting.layout);
    g_autoptr(GPtrArray) tables = sc_tables_new();
    g_autoptr(GArray) leaders = g_array_new(FALSE, FALSE, sizeof(Leader));

    g_array_set_clear_func(leaders, leader_clear);
    for (guint i = 0; i < places->len; i++) {
        wanting.place = &g_array_index(places, ScPlace, i);
        /* The places are in order, and one far below the first cannot lead or come near. */
        if (best_varying_score(pages->evidence, tables) == 0 ||
            wanting.place->quality >= g_array_index(places, ScPlace, 0).quality * RECORD_SCORE)
            read_place(&wanting, groups, tables, leaders);
    }
    doubt_overruns(leaders);
    doubt_steady_places(pages->evidence, tables);
    sc_tables_sort(tables);

    g_autoptr(GError) inexact = wanting.inexact;

    /* A value that its list cannot give exactly is not saved as a record of one row instead. */
    if (tables->len && !(inexact && ((const ScTable *)tables->pdata[0])->score <= RECORD_SCORE &&
                         !g_array_index(g_array_index(places, ScPlace, 0).hits, ScHit, 0).is_exact))
        return g_steal_pointer(&tables);
    if (inexact) {
        g_propagate_error(error, g_steal_pointer(&inexact));
        return NULL;
    }
    sc_fail(error, SC_ERROR_INPUT,
            "the wanted values are on the page, but not in one row of a list that selectors can "
            "follow");
    sc_advise(error, "take every value from the same row, or give the selectors yourself; "
                     "`sitecall inspect URL` suggests some");
    return NULL;
}
