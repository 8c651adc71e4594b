/* A group's score is a product of five factors, each from 0 to 1. Being a product, it lets one
 * plain sign of a menu or of mere layout outweigh any amount of text.
 *
 * - Size: the group's share of the page's text, in which links and margins count for less.
 * - Regularity: how many rows it has, how alike they are built, and whether they are whole records.
 * - Richness: whether a row holds several values and a link, or is a paragraph or a menu entry.
 * - Variety: the share of rows whose text is their own.
 * - Relevance: the share of rows that show the search's words, if those are known.
 *
 * Size and number of rows are cheap to find, so they choose a shortlist, and only that is scored in
 * full. Then the groups are compared. One whose rows are only sections of a finer list drops below
 * that list, and one that shows the same part of the page as a better one is lowered or dropped.
 *
 * The constants were tuned on saved pages; tests/e2e/test_page_scores.py measures the result. */
#include "table/rank.h"

#include <math.h>

#include "base/text.h"
#include "selector/sort.h"

#define SHORTLIST 48       /* the groups that are measured and scored in full */
#define SAMPLE_ROWS 32     /* of a group, whose text is read */
#define WEIGHED_ROWS 256   /* of a group, from which its size is estimated */
#define COMPARED_BYTES 600 /* of each row's text */

/* Size. */
#define IMAGE_BYTES 30 /* what a row's picture is worth in text */
#define MAX_ROW_TO_MEDIAN 5

/* Regularity. */
#define HALF_SURE_COUNT 1.5 /* the rows after the first at which their number halves the score */
#define LIKENESS_EXPONENT 1.5
#define INLINE_FACTOR 0.9
#define SCATTERED_FACTOR 0.75 /* rows without a sibling are usually parts of the real ones */
#define COLUMNS_FACTOR 0.15
#define TAIL_FACTOR 0.7
#define PARTIAL_FACTOR 0.8
#define UNNAMED_FACTOR 0.95

/* The richness of a row that is not a record with several values and a link. */
#define RUNNING_TEXT_FACTOR 0.12 /* a plain paragraph */
#define PROSE_FACTOR 0.35        /* any other paragraph, or a phrase in one */
#define MENU_FACTOR 0.4          /* one short link */
#define PLAIN_FACTOR 0.75        /* any other single value */
#define UNLINKED_FACTOR 0.8      /* several values and no link */
#define SHORT_LINK_BYTES 28

/* A search's words. */
#define UNMENTIONED_FACTOR 0.35   /* no row shows them */
#define ANSWERING_RICHNESS 0.75   /* the least richness when all rows do */
#define ANSWERING_SIZE_RELIEF 0.5 /* how much less the size then matters */

/* Rows are mere sections if they hold finer rows that meet these bounds. */
#define MIN_FINER_COUNT 1.5 /* for each section */
#define MIN_FINER_SHARE 0.7 /* of the sections' text */
#define MIN_FINER_LIKENESS 0.65
#define MIN_FINER_SCORE 0.65 /* as a share of the sections' score */
#define MIN_HEADED_SCORE 0.3 /* the same, where each section has a heading and prose of its own */
#define SECTIONS_FACTOR 0.5  /* of the finer rows' score, which the sections are left with */

/* Groups that show the same part of the page. */
#define MIN_SAME_ROWS_SHARE 0.85
#define OVERLAP_FACTOR 0.6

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

/* Rises toward 1 with the number of rows: 0.4 for two rows, and 0.86 for ten. */
static double count_factor(const ScGroup *group)
{
    double repeats = group->rows->len - 1;

    return repeats / (repeats + HALF_SURE_COUNT);
}

double sc_group_regularity(const ScGroup *group)
{
    const ScNode *row = sc_node_at(group->rows, 0);
    double regularity = count_factor(group) * pow(group->likeness, LIKENESS_EXPONENT);

    if (!row->is_block && !sc_node_is(row, "a"))
        regularity *= INLINE_FACTOR;
    if (group->parents == group->rows->len)
        regularity *= SCATTERED_FACTOR;
    if (group->is_columns)
        regularity *= COLUMNS_FACTOR;
    if (group->is_tail)
        regularity *= TAIL_FACTOR;
    if (group->is_partial)
        regularity *= PARTIAL_FACTOR;
    return group->is_named ? regularity : regularity * UNNAMED_FACTOR;
}

/* Returns 1 for a record, which has several values and a link, and less for anything else. */
static double row_richness(const ScGroup *group, guint index, const ScLayout *layout)
{
    const ScNode *row = sc_node_at(group->rows, index), *end = sc_group_row_end(group, index);
    guint bytes = sc_group_row_bytes(group, index);
    guint link_bytes = sc_layout_link_bytes(layout, row, end);
    guint values = sc_layout_texts(layout, row, end) + !!sc_layout_images(layout, row, end);
    bool is_prose = sc_node_is(row, "p") || sc_tag_in(row, SC_EMPHASIS_TAGS " code span");

    if (sc_node_is(row, "p") && !group->span && !group->is_named && !link_bytes)
        return RUNNING_TEXT_FACTOR;
    if (is_prose && !group->span && !(group->is_named && row->child_count > 1))
        return PROSE_FACTOR;
    if (values < 2)
        return link_bytes && bytes < SHORT_LINK_BYTES ? MENU_FACTOR : PLAIN_FACTOR;
    return link_bytes || sc_node_is(row, "tr") ? 1 : UNLINKED_FACTOR;
}

static bool mentions(const char *text, const char *const *terms)
{
    for (const char *const *term = terms; *term; term++) {
        if (sc_text_contains_folded(text, *term))
            return true;
    }
    return false;
}

/* What a sample of the rows holds, each from 0 to 1. */
typedef struct {
    double richness;
    double variety;
    double mentions; /* the share of rows that show a term */
} Contents;

static Contents contents_of(const ScGroup *group, const ScLayout *layout, const char *const *terms)
{
    guint count = MIN(group->rows->len, SAMPLE_ROWS);
    g_autoptr(GHashTable) texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Contents contents = {0};

    for (guint i = 0; i < count; i++) {
        guint index = sc_spread(i, count, group->rows->len);
        char *text = g_utf8_make_valid(sc_node_text_data(sc_node_at(group->rows, index)),
                                       MIN(sc_group_row_bytes(group, index), COMPARED_BYTES));

        contents.richness += row_richness(group, index, layout) / count;
        contents.mentions += (double)(terms && mentions(text, terms)) / count;
        contents.variety += (double)g_hash_table_add(texts, text) / count;
    }
    return contents;
}

static double size_factor(const ScGroup *group, const ScLayout *layout)
{
    double weight = weight_of(group, layout);
    double page_weight = sc_layout_weight(layout, layout->body, sc_node_end(layout->body));

    return sqrt(weight / (page_weight + IMAGE_BYTES * group->rows->len) *
                mean_prominence(group, layout));
}

static double score_of(const ScGroup *group, const ScLayout *layout, const char *const *terms)
{
    Contents contents = contents_of(group, layout, terms);
    double unmentioned = terms && *terms ? 1 - contents.mentions : 0;
    /* Rows in the content that show the search's words are its results, however few and plain. */
    double answering = contents.mentions * contents.mentions * mean_prominence(group, layout);
    double size = pow(size_factor(group, layout), 1 - ANSWERING_SIZE_RELIEF * answering);
    double richness = MAX(contents.richness, ANSWERING_RICHNESS * answering);
    double relevance = 1 - (1 - UNMENTIONED_FACTOR) * unmentioned;

    return size * sc_group_regularity(group) * richness * sqrt(contents.variety) * relevance;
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

/* Lowers each group whose rows only hold the real rows, as the lines of a grid and the days of a
 * programme do. */
static void demote_sections(GPtrArray *groups, const ScLayout *layout)
{
    for (guint i = 0; i < groups->len; i++) {
        ScGroup *outer = groups->pdata[i];

        for (guint k = 0; k < groups->len; k++) {
            const ScGroup *inner = groups->pdata[k];

            if (inner->rows->len < MIN_FINER_COUNT * outer->rows->len ||
                inner->likeness < MIN_FINER_LIKENESS)
                continue;
            if ((inner->score >= MIN_FINER_SCORE * outer->score &&
                 overlap_of(inner, outer).text >= MIN_FINER_SHARE) ||
                introduces(outer, inner, layout)) {
                outer->score = MIN(outer->score, SECTIONS_FACTOR * inner->score);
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
        return group->is_tail ? 1 : OVERLAP_FACTOR;
    if (same_count && (inside.rows == 1 || (around.rows == 1 && around.text > MIN_SAME_ROWS_SHARE)))
        return 0;

    if (inside.rows > MIN_SAME_ROWS_SHARE && around.rows > MIN_SAME_ROWS_SHARE)
        return OVERLAP_FACTOR * OVERLAP_FACTOR;
    return MAX(inside.rows, around.rows) > MIN_SAME_ROWS_SHARE ? OVERLAP_FACTOR : 1;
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
        if (factor == 0)
            g_ptr_array_remove_index(groups, i--);
    }
}

GPtrArray *sc_groups_rank(const ScLayout *layout, const char *const *terms)
{
    GPtrArray *groups = sc_groups_find(layout);

    for (guint i = 0; i < groups->len; i++) {
        ScGroup *group = groups->pdata[i];

        group->score = size_factor(group, layout) * count_factor(group);
    }
    sc_groups_keep_best(groups, SHORTLIST);
    sc_groups_refine(groups, layout);
    for (guint i = 0; i < groups->len; i++) {
        ScGroup *group = groups->pdata[i];

        group->score = score_of(group, layout, terms);
    }
    sc_groups_sort(groups);
    demote_sections(groups, layout);
    sc_groups_sort(groups);
    demote_repeats(groups);
    sc_groups_sort(groups);
    return groups;
}
