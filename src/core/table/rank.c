/* Measures a page's groups for the scorer. Size and number of rows are cheap to find, so they
 * choose a shortlist, and only that is measured in full. Then the groups are compared: one whose
 * rows are only sections of a finer list drops below that list, and one that shows the same part of
 * the page as a better one is marked as a part of it. */
#include "table/rank.h"

#include "base/text.h"
#include "selector/sort.h"
#include "table/score.h"

#define SHORTLIST 48       /* the groups that are measured and scored in full */
#define SAMPLE_ROWS 32     /* of a group, whose text is read */
#define WEIGHED_ROWS 256   /* of a group, from which its size is estimated */
#define COMPARED_BYTES 600 /* of each row's text */

/* Size. */
#define IMAGE_BYTES 30 /* what a row's picture is worth in text */
#define MAX_ROW_TO_MEDIAN 5

/* The richness of rows that are not records with several values and a link. */
#define PLAIN_RICHNESS 0.75 /* one value, or several with no link */
#define PROSE_RICHNESS 0.35 /* a paragraph, a phrase in one, or one short link */
#define SLICE_RICHNESS 0.12 /* running text, or the cells of records */
#define SHORT_LINK_BYTES 28

/* Rows are mere sections if they hold finer rows that meet these bounds. */
#define MIN_FINER_COUNT 1.5  /* for each section */
#define MIN_FINER_SHARE 0.65 /* of the sections' text, likeness and score */
#define MIN_HEADED_SCORE 0.3 /* where each section has a heading and prose of its own */

#define MAX_DETAILS 3
#define MIN_SAME_ROWS_SHARE 0.85
#define PART_FACTOR 0.6

/* Returns the weight of a row's text, and something for a picture if it has any. */
static double row_weight(const ScGroup *group, guint index, const ScLayout *layout)
{
    const ScNode *row = sc_node_at(group->rows, index), *end = sc_group_row_end(group, index);

    return sc_layout_weight(layout, row, end) +
           (sc_layout_images(layout, row, end) ? IMAGE_BYTES * sc_facts(layout, row)->prominence
                                               : 0);
}

/* Returns the weight of all the rows. No row counts for much more than the median, so that the
 * blocks of a page's layout, of which one holds nearly everything, weigh little. */
static double weight_of(const ScGroup *group, const ScLayout *layout)
{
    guint count = MIN(group->rows->len, WEIGHED_ROWS);
    double weights[WEIGHED_ROWS], total = 0;

    for (guint i = 0; i < count; i++)
        weights[i] = row_weight(group, sc_spread(i, count, group->rows->len), layout);

    double most = MAX_ROW_TO_MEDIAN * sc_nth_highest(weights, count, count / 2);

    for (guint i = 0; i < count; i++)
        total += MIN(weights[i], most);
    return total * ((double)group->rows->len / count);
}

static double mean_prominence(const ScGroup *group, const ScLayout *layout)
{
    guint count = MIN(group->rows->len, WEIGHED_ROWS);
    double total = 0;

    for (guint i = 0; i < count; i++)
        total += sc_facts(layout, sc_node_at(group->rows, sc_spread(i, count, group->rows->len)))
                     ->prominence;
    return total / count;
}

/* Returns 1 for a record, which has several values and a link, and less for anything else. */
static double row_richness(const ScGroup *group, guint index, const ScLayout *layout)
{
    const ScNode *row = sc_node_at(group->rows, index), *end = sc_group_row_end(group, index);
    guint bytes = sc_group_row_bytes(group, index);
    guint link_bytes = sc_layout_link_bytes(layout, row, end);
    guint values = sc_layout_texts(layout, row, end) + !!sc_layout_images(layout, row, end);
    bool is_prose = sc_node_is(row, "p") || sc_tag_in(row, SC_EMPHASIS_TAGS " code span");

    if (group->is_columns ||
        (sc_node_is(row, "p") && !group->span && !group->is_named && !link_bytes))
        return SLICE_RICHNESS;
    if (is_prose && !group->span && !(group->is_named && row->child_count > 1))
        return PROSE_RICHNESS;
    if (values < 2)
        return link_bytes && bytes < SHORT_LINK_BYTES ? PROSE_RICHNESS : PLAIN_RICHNESS;
    return link_bytes || sc_node_is(row, "tr") ? 1 : PLAIN_RICHNESS;
}

static bool mentions(const char *text, const char *const *terms)
{
    for (const char *const *term = terms; *term; term++) {
        if (sc_text_contains_folded(text, *term))
            return true;
    }
    return false;
}

static double size_of(const ScGroup *group, const ScLayout *layout)
{
    double page_weight = sc_layout_weight(layout, layout->body, sc_node_end(layout->body));

    return weight_of(group, layout) / (page_weight + IMAGE_BYTES * group->rows->len) *
           mean_prominence(group, layout);
}

ScMeasures sc_group_measures(const ScGroup *group, const ScLayout *layout, const char *const *terms)
{
    guint count = MIN(group->rows->len, SAMPLE_ROWS);
    g_autoptr(GHashTable) texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    ScMeasures measures = {group->rows->len, size_of(group, layout), group->likeness};

    for (guint i = 0; i < count; i++) {
        guint index = sc_spread(i, count, group->rows->len);
        char *text = g_utf8_make_valid(sc_node_text_data(sc_node_at(group->rows, index)),
                                       MIN(sc_group_row_bytes(group, index), COMPARED_BYTES));

        measures.richness += row_richness(group, index, layout) / count;
        measures.echo += (double)(terms && mentions(text, terms)) / count;
        measures.variety += (double)g_hash_table_add(texts, text) / count;
    }
    measures.echo *= group->is_columns ? 0 : mean_prominence(group, layout);
    /* The later parts of records, and rows without a sibling, are usually pieces of the real ones.
     */
    if (group->is_tail || (group->parents == group->rows->len && !group->is_named))
        measures.richness *= PLAIN_RICHNESS;
    return measures;
}

typedef struct {
    double rows; /* the share of the inner group's rows that are in the outer one's */
    double text; /* the share of the outer group's text that they hold */
} Overlap;

static Overlap overlap_of(const ScGroup *inner, const ScGroup *outer)
{
    guint inner_count = MIN(inner->rows->len, SAMPLE_ROWS);
    guint outer_count = MIN(outer->rows->len, SAMPLE_ROWS);
    double inside = 0, inner_bytes = 0, outer_bytes = 1;

    for (guint i = 0; i < inner_count; i++) {
        guint index = sc_spread(i, inner_count, inner->rows->len);

        if (sc_group_find_row(outer, sc_node_at(inner->rows, index)) >= 0) {
            inside++;
            inner_bytes += sc_group_row_bytes(inner, index);
        }
    }
    for (guint i = 0; i < outer_count; i++)
        outer_bytes += sc_group_row_bytes(outer, sc_spread(i, outer_count, outer->rows->len));
    return (Overlap){inside / inner_count, inner_bytes / inner_count * inner->rows->len /
                                               (outer_bytes / outer_count * outer->rows->len)};
}

static guint link_bytes_of(const ScGroup *group, const ScLayout *layout)
{
    guint bytes = 0;

    for (guint i = 0; i < group->rows->len; i++)
        bytes +=
            sc_layout_link_bytes(layout, sc_node_at(group->rows, i), sc_group_row_end(group, i));
    return bytes;
}

/* Whether the outer rows are sections that open with a heading, and have no links but those of the
 * inner rows. */
static bool introduces(const ScGroup *outer, const ScGroup *inner, const ScLayout *layout)
{
    return inner->score >= MIN_HEADED_SCORE * outer->score &&
           sc_tag_in(sc_node_first_child(sc_node_at(outer->rows, 0)), SC_HEADING_TAGS) &&
           row_richness(inner, 0, layout) == 1 && overlap_of(inner, outer).rows == 1 &&
           link_bytes_of(inner, layout) > 0 &&
           link_bytes_of(inner, layout) == link_bytes_of(outer, layout);
}

/* Whether each outer row has the same few inner rows, beside a link of its own. */
static bool are_details(const ScGroup *outer, const ScGroup *inner, const ScLayout *layout)
{
    guint each = inner->rows->len / outer->rows->len;

    if (each < 2 || each > MAX_DETAILS || outer->rows->len <= MAX_DETAILS ||
        inner->rows->len % outer->rows->len)
        return false;
    for (guint i = 0; i < inner->rows->len; i++) {
        if (sc_group_find_row(outer, sc_node_at(inner->rows, i)) != (int)(i / each))
            return false;
    }
    return link_bytes_of(outer, layout) > link_bytes_of(inner, layout);
}

static void demote_details(GPtrArray *groups, const ScLayout *layout)
{
    for (guint i = 0; i < groups->len; i++) {
        ScGroup *inner = groups->pdata[i];

        for (guint k = 0; k < groups->len; k++) {
            const ScGroup *outer = groups->pdata[k];

            if (are_details(outer, inner, layout))
                inner->score = MIN(inner->score, PART_FACTOR * outer->score);
        }
    }
}

/* Lowers each group whose rows only hold the real rows, as the lines of a grid and the days of a
 * programme do. */
static void demote_sections(GPtrArray *groups, const ScLayout *layout)
{
    for (guint i = 0; i < groups->len; i++) {
        ScGroup *outer = groups->pdata[i];

        for (guint k = 0; k < groups->len; k++) {
            const ScGroup *inner = groups->pdata[k];

            if (inner->rows->len < MIN_FINER_COUNT * outer->rows->len ||
                inner->likeness < MIN_FINER_SHARE)
                continue;
            if ((inner->score >= MIN_FINER_SHARE * outer->score &&
                 overlap_of(inner, outer).text >= MIN_FINER_SHARE) ||
                introduces(outer, inner, layout)) {
                outer->score = MIN(outer->score, PART_FACTOR * inner->score);
                break;
            }
        }
    }
}

/* Returns the factor for a group's score, given a better group: 1 if they show different things,
 * less if they overlap, and 0 if they are one list by different elements. */
static double novelty(const ScGroup *group, const ScGroup *better)
{
    Overlap inside = overlap_of(group, better), around = overlap_of(better, group);
    bool same_count = group->rows->len == better->rows->len;

    /* A later part of a record may be all that someone wants of it. */
    if (better->span && same_count &&
        sc_node_at(group->rows, 0) >= sc_node_end(sc_node_at(better->rows, 0)))
        return PART_FACTOR;
    if (same_count && (inside.rows == 1 || (around.rows == 1 && around.text > MIN_SAME_ROWS_SHARE)))
        return 0;

    return MAX(inside.rows, around.rows) > MIN_SAME_ROWS_SHARE ? PART_FACTOR : 1;
}

static void demote_repeats(GPtrArray *groups)
{
    for (guint i = 1; i < groups->len; i++) {
        ScGroup *group = groups->pdata[i];
        double factor = 1;

        for (guint k = 0; k < i && factor > 0; k++) {
            double against_one = novelty(group, groups->pdata[k]);

            factor = MIN(factor, against_one);
        }
        group->score *= factor;
        group->is_part = factor < 1;
        if (factor == 0)
            g_ptr_array_remove_index(groups, i--);
    }
}

GPtrArray *sc_groups_shortlist(const ScLayout *layout)
{
    GPtrArray *groups = sc_groups_find(layout);

    for (guint i = 0; i < groups->len; i++) {
        ScGroup *group = groups->pdata[i];

        group->score = sc_score(&(ScMeasures){group->rows->len, size_of(group, layout), 1, 1, 1});
    }
    sc_groups_keep_best(groups, SHORTLIST);
    sc_groups_split(groups, layout);
    return groups;
}

void sc_groups_order(GPtrArray *groups, const ScLayout *layout, const char *const *terms)
{
    for (guint i = 0; i < groups->len; i++) {
        ScGroup *group = groups->pdata[i];
        ScMeasures measures = sc_group_measures(group, layout, terms);

        group->score = sc_score(&measures);
        group->echo = measures.echo;
    }
    sc_groups_sort(groups);
    demote_details(groups, layout);
    demote_sections(groups, layout);
    sc_groups_sort(groups);
    demote_repeats(groups);
    sc_groups_sort(groups);
}
