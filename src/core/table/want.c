/* Goes from values seen in one row to all the rows.
 *
 * Each place where the values stand close together gives several readings: as a row of each list
 * around it, as the only row of a list, and as the record of a detail page. A list scores by its
 * regularity and by how well its other rows show like values. The other two have fixed scores,
 * which only a poor list falls below. The best reading for which selectors can be written wins. */
#include <math.h>

#include "base/limits.h"
#include "base/shell.h"
#include "base/text.h"
#include "html/selector.h"
#include "selector/css.h"
#include "selector/field_name.h"
#include "selector/locator.h"
#include "selector/sort.h"
#include "table/fields.h"
#include "table/lone_row.h"
#include "table/page.h"
#include "table/place_rows.h"
#include "table/rank.h"
#include "table/record.h"
#include "table/stretch.h"

#define MAX_GROUPS_PER_PLACE 32

#define SUBHEADED_FACTOR 0.8 /* so that a copy of just the one list wins, if the page has one */
#define SIZE_EXPONENT 0.08   /* a slight preference for the longer list */

/* The scores of readings that are no list of several rows. */
#define LONE_ROW_SCORE 0.19
#define LONE_TABLE_ROW_SCORE 0.32
#define RESULT_TO_RECORD 1.5 /* on a search's page, a lone row's score over the record's */
#define RECORD_SCORE 0.15
#define TITLED_RECORD_SCORE 1.0

/* A way to read the wanted values. */
typedef struct {
    const ScPlace *place;
    const ScGroup *group; /* NULL for a record */
    GPtrArray *specs;
    double score;
} Reading;

typedef struct {
    const ScLayout *layout;
    const ScWant *wants;
    size_t count;
    bool is_search;
    GPtrArray *groups; /* owns the groups that readings point to */
    GArray *readings;
} Wanting;

static void reading_clear(void *reading)
{
    g_clear_pointer(&((Reading *)reading)->specs, g_ptr_array_unref);
}

static void read_as_rows(Wanting *wanting, const ScPlace *place, const ScGroup *group, double score)
{
    double fit;
    GPtrArray *specs = sc_place_columns(place, group, wanting->layout, &fit);

    if (!specs)
        return;

    Reading reading = {place, group, specs, score * fit * place->quality};

    g_array_append_val(wanting->readings, reading);
}

/* Whether the node may be in one of the group's records. */
static bool may_hold(const ScGroup *group, const ScNode *node)
{
    const ScNode *first = sc_node_at(group->rows, 0);
    const ScNode *last = sc_last_node(group->rows);

    /* Until the group is measured, any sibling of its rows may be a part of a record. */
    return sc_group_find_row(group, node) >= 0 ||
           (group->parents == 1 && sc_node_contains(first->parent, node) && node > first &&
            last->position - first->position >= 2 * (group->rows->len - 1));
}

/* Whether a heading stands between two sibling rows, so that they may be two lists. */
static bool is_subheaded(const ScGroup *group)
{
    for (guint i = 1; i < group->rows->len; i++) {
        const ScNode *before = sc_node_previous_sibling(sc_node_at(group->rows, i));

        if (sc_tag_in(before, SC_HEADING_TAGS) && before >= sc_group_row_end(group, i - 1) &&
            before->parent == sc_node_at(group->rows, i - 1)->parent)
            return true;
    }
    return false;
}

/* Adds a reading for each group around the place. Of too many, the deepest in the page are kept. */
static void read_as_lists(Wanting *wanting, const ScPlace *place, const GPtrArray *all_groups)
{
    g_autoptr(GPtrArray) groups = sc_groups_new();

    for (guint i = 0; i < all_groups->len; i++) {
        const ScGroup *group = all_groups->pdata[i];
        const ScNode *node = sc_hit_at(place->hits, 0)->node;

        if (!may_hold(group, node))
            continue;

        int row = group->parents > 1 ? sc_group_find_row(group, node) : -1;
        g_autoptr(GPtrArray) rows = row < 0 ? g_ptr_array_ref(group->rows)
                                            : sc_group_stretch(group, (guint)row, wanting->layout);
        ScGroup *copy = sc_group_new(rows);

        copy->is_named = group->is_named;
        copy->score = sc_node_at(rows, 0)->depth;
        g_ptr_array_add(groups, copy);
    }
    sc_groups_keep_best(groups, MAX_GROUPS_PER_PLACE);
    sc_groups_refine(groups, wanting->layout);
    while (groups->len) {
        ScGroup *group = g_ptr_array_steal_index(groups, 0);

        g_ptr_array_add(wanting->groups, group);
        read_as_rows(wanting, place, group,
                     sc_group_regularity(group) * pow(group->rows->len, SIZE_EXPONENT) *
                         (is_subheaded(group) ? SUBHEADED_FACTOR : 1));
    }
}

/* On a search's page, even labelled values are a row: as a record they would hide later results. */
static void read_as_lone_row(Wanting *wanting, const ScPlace *place, double record_score)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new();

    for (guint i = 0; i < place->hits->len; i++)
        g_ptr_array_add(values, (void *)sc_hit_at(place->hits, i)->node);

    ScGroup *group = sc_lone_row_around(wanting->layout, values, wanting->is_search);

    if (!group)
        return;

    double score =
        sc_node_is(sc_node_at(group->rows, 0), "tr") ? LONE_TABLE_ROW_SCORE : LONE_ROW_SCORE;

    if (wanting->is_search)
        score = MAX(score, RESULT_TO_RECORD * record_score);
    g_ptr_array_add(wanting->groups, group);
    read_as_rows(wanting, place, group, score);
}

static guint count_elements(const ScLayout *layout, const char *tag, const char *test)
{
    g_autofree char *css = g_strconcat(tag, test, NULL);
    g_autoptr(GPtrArray) found = sc_select_all(layout->body, css);

    return found->len;
}

/* Whether the value is the page's heading, or has a label that says the wanted name and occurs
 * once. Such a value is a sign of a detail page. */
static bool is_titled(const ScLayout *layout, const ScHit *hit, const char *name)
{
    const ScNode *label = sc_label_of(sc_text_wrapper(hit->node, NULL));

    /* A second <h1> is often the site's name. */
    if (!label)
        return sc_node_closest(hit->node, "h1") && count_elements(layout, "h1", NULL) <= 2;

    g_autofree char *caption = sc_name_from_text(sc_node_text_data(label), label->text_length);
    g_autofree char *test = sc_css_text_is(label);

    return caption && sc_text_contains_folded(caption, name) &&
           count_elements(layout, label->name, test) <= 1;
}

static double record_score(const Wanting *wanting, const ScPlace *place)
{
    for (guint i = 0; i < place->hits->len; i++) {
        if (is_titled(wanting->layout, sc_hit_at(place->hits, i), wanting->wants[i].name))
            return TITLED_RECORD_SCORE;
    }
    return RECORD_SCORE;
}

/* Adds the place's readings, or none if its values straddle rows. With no groups, it adds only the
 * record. */
static void read_place(Wanting *wanting, const ScPlace *place, const GPtrArray *all_groups)
{
    guint reading_count = wanting->readings->len, group_count = wanting->groups->len;
    double score = record_score(wanting, place);
    Reading record = {.place = place, .score = score * place->quality};

    g_array_append_val(wanting->readings, record);
    if (!all_groups)
        return;
    read_as_lists(wanting, place, all_groups);
    read_as_lone_row(wanting, place, score);
    for (guint i = group_count; i < wanting->groups->len; i++) {
        if (sc_place_straddles_rows(place, wanting->groups->pdata[i], wanting->layout))
            g_array_set_size(wanting->readings, reading_count);
    }
}

static ScCandidate *record_of(const Wanting *wanting, const ScPlace *place)
{
    g_autoptr(ScCandidate) record = sc_record_new(wanting->layout);

    for (guint i = 0; i < wanting->count; i++) {
        const ScHit *hit = sc_hit_at(place->hits, i);
        g_autofree char *spec = sc_record_spec(wanting->layout, hit->node, hit->attribute, NULL);

        if (!spec)
            return NULL;
        sc_record_add_field(record, wanting->layout, wanting->wants[i].name, spec);
    }
    return g_steal_pointer(&record);
}

static ScCandidate *list_of(const Wanting *wanting, const Reading *reading)
{
    const ScGroup *group = reading->group;
    ScTarget target = {.nodes = group->rows, .is_lone_row = group->rows->len == 1};
    g_autofree char *items = sc_locate(wanting->layout, &target, NULL);
    ScCandidate *candidate = items ? sc_candidate_for_rows(group, items) : NULL;

    for (guint i = 0; candidate && i < wanting->count; i++)
        sc_candidate_read_field(candidate, group, wanting->wants[i].name, reading->specs->pdata[i]);
    return candidate;
}

/* Fails if another list may continue the group's, since either answer could be the wrong one. */
static bool check_whole(const ScLayout *layout, const ScGroup *group, const char *items,
                        GError **error)
{
    const ScNode *row = sc_group_find_sequel(group, layout);

    if (!row)
        return true;

    g_autofree char *text =
        sc_text_shorten(sc_node_text_data(row), row->text_length, SC_MAX_QUOTE_CHARACTERS);
    g_autofree char *word = sc_shell_word(items);

    sc_fail(error, SC_ERROR_INPUT,
            "the wanted values are in a list of %u rows, and the page does not show whether the "
            "like rows from \"%s\" on belong to it",
            group->rows->len, text);
    return sc_advise(error, "give --items %s for that list alone, or a selector that finds both",
                     word);
}

/* Returns the best reading that selectors can express. */
static ScCandidate *best_candidate(const Wanting *wanting, GError **error)
{
    sc_sort_by_score(wanting->readings, offsetof(Reading, score));
    for (guint i = 0; i < wanting->readings->len; i++) {
        const Reading *reading = &g_array_index(wanting->readings, Reading, i);
        g_autoptr(ScCandidate) candidate =
            reading->group ? list_of(wanting, reading) : record_of(wanting, reading->place);

        if (!candidate)
            continue;
        if (reading->group &&
            !check_whole(wanting->layout, reading->group, candidate->items, error))
            return NULL;
        candidate->score = MIN(reading->score, 1);
        for (guint k = 0; k < wanting->count; k++)
            candidate->is_inexact |= !sc_hit_at(reading->place->hits, k)->is_exact;
        return g_steal_pointer(&candidate);
    }
    sc_fail(error, SC_ERROR_INPUT,
            "the wanted values are on the page, but not in one row that a selector can tell");
    sc_advise(error, "take every value from the same row, or give the selectors yourself; "
                     "`sitecall inspect URL` suggests some");
    return NULL;
}

ScCandidate *sc_suggest_page_wanted(const ScDocument *document, const ScWant *wants, size_t count,
                                    ScWantShape shape, GError **error)
{
    g_return_val_if_fail(count > 0, NULL);

    g_autoptr(ScLayout) layout = sc_layout_new(document);
    g_autoptr(GPtrArray) kept_groups = sc_groups_new();
    g_autoptr(GArray) readings = g_array_new(FALSE, FALSE, sizeof(Reading));
    Wanting wanting = {layout, wants, count, sc_is_search_page(layout), kept_groups, readings};
    g_autoptr(GArray) places = sc_places_find(layout, wants, count, error);

    if (!places)
        return NULL;

    g_autoptr(GPtrArray) groups = shape == SC_WANT_ANY ? sc_groups_find(layout) : NULL;

    g_array_set_clear_func(readings, reading_clear);
    for (guint i = 0; i < places->len; i++)
        read_place(&wanting, &g_array_index(places, ScPlace, i), groups);
    return best_candidate(&wanting, error);
}
