/* Every group of the page is first scored roughly, by its rows' whole texts. The best few then have
 * their fields matched, and are scored again.
 *
 * A score is a sum. The recorded values weigh most, where they recur. Then come the likeness of the
 * values, and the signs that outlast a change of content: the same words in the classes and
 * headings around the list, its being the page's main list, and the same words recurring in its
 * values. */
#include "repair/page_search.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "proof/account.h"
#include "repair/bag.h"
#include "repair/traits.h"
#include "selector/sort.h"
#include "table/stretch.h"

#define MAX_ROWS_COMPARED 80
#define MAX_STRETCHES 12
#define ENOUGH_ROWS 5
#define ROUGH_ROWS 16
#define TELLING_LENGTH 30
#define MAX_FINALISTS 16
#define MAX_COMPARED_CHARACTERS 120
#define MAX_COMPARED_BYTES (4 * (MAX_COMPARED_CHARACTERS + 1)) /* enough for one more in UTF-8 */
#define MAX_NODES_PER_ROW 300

#define SAME_VALUE 0.62 /* the likeness of a value to itself reworded */
#define VERY_ALIKE 0.75 /* enough to do without words in common */
#define SAME_WORDING 0.6
#define FOREIGN 0.5            /* the share of rows that stood elsewhere on the page at learning */
#define OUTER_PREFERENCE 0.002 /* for each level */

/* What a list's score is made of, beside its signs, which count 1 each. */
#define WEIGHT_RECALL 6.0
#define WEIGHT_PRECISION 2.0
#define WEIGHT_LIKENESS 3.0
#define WEIGHT_REGULARITY 0.5
#define PENALTY_DOUBT 1.0

static void list_free(void *pointer)
{
    ScList *list = pointer;

    sc_group_free(list->group);
    g_clear_pointer(&list->fields.specs, g_ptr_array_unref);
    g_free(list);
}

static const ScJson *traits_of(const ScJson *column)
{
    return sc_json_get(column, "traits");
}

/* Takes the samples of the text field that has the most and the longest, or else of the whole
 * row. */
static void choose_values(ScListSearch *search)
{
    const ScJson *chosen = sc_json_get(search->page, "row");
    double best = 0;

    search->value_is_row = true;
    for (guint i = 0; i < search->recipe->fields->len; i++) {
        const ScField *field = search->recipe->fields->pdata[i];
        const ScJson *column = sc_json_get(sc_json_get(search->page, "columns"), field->name);
        const ScJson *traits = traits_of(column);
        double worth = (double)sc_json_length(sc_json_get(traits, "samples")) *
                       fmin(sc_json_double(sc_json_get(traits, "length"), 0), TELLING_LENGTH);

        if (worth > best && !strchr(field->spec, '@')) {
            best = worth;
            chosen = column;
            search->value_is_row = !*field->spec && search->recipe->fields->len == 1;
        }
    }

    g_auto(GStrv) samples = sc_json_to_strv(sc_json_get(traits_of(chosen), "samples"));

    for (char **sample = samples; *sample; sample++)
        g_ptr_array_add(search->values, sc_text_squash(*sample, -1));
}

/* Notes which recorded value the node's text is nearest to, if any. */
static void compare_text(const ScListSearch *search, const ScNode *node)
{
    g_autofree char *start =
        sc_text_shorten(sc_node_text_data(node), MIN(node->text_length, MAX_COMPARED_BYTES),
                        MAX_COMPARED_CHARACTERS);
    g_autofree char *text = sc_text_squash(start, -1);
    size_t length = strlen(text);

    search->nearest[node->index] = -1;
    search->closeness[node->index] = SAME_VALUE;
    for (guint i = 0; length && i < search->values->len; i++) {
        const char *value = search->values->pdata[i];
        bool is_comparable = strlen(value) <= 2 * length && length <= 2 * strlen(value);
        double likeness = is_comparable ? sc_text_likeness(text, value) : 0;

        if (likeness > search->closeness[node->index]) {
            search->nearest[node->index] = (gint16)i;
            search->closeness[node->index] = (float)likeness;
        }
    }
}

const ScNode *sc_list_search_value(const ScListSearch *search, const ScNode *row)
{
    const ScNode *end = row + (search->value_is_row ? 1 : MIN(row->size, MAX_NODES_PER_ROW));
    const ScNode *best = NULL;

    for (const ScNode *node = row; node < end; node++) {
        if (!sc_node_is_element(node))
            continue;
        if (search->closeness[node->index] == 0)
            compare_text(search, node);
        if (search->nearest[node->index] >= 0 &&
            (!best || search->closeness[node->index] > search->closeness[best->index]))
            best = node;
    }
    return best;
}

static void measure_recurrence(const ScListSearch *search, ScList *list)
{
    const GPtrArray *rows = list->group->rows;
    guint compared = MIN(rows->len, MAX_ROWS_COMPARED);
    g_autofree bool *found = g_new0(bool, search->values->len + 1);

    for (guint i = 0; i < compared; i++) {
        const ScNode *node = sc_list_search_value(search, rows->pdata[i]);

        if (!node || found[search->nearest[node->index]])
            continue;
        list->precision += search->closeness[node->index] / compared;
        list->recall += 1.0 / search->values->len;
        found[search->nearest[node->index]] = true;
    }
}

static bool is_main(const ScListSearch *search, const ScGroup *group)
{
    return search->main && 2 * group->rows->len > search->main->rows->len &&
           sc_groups_overlap(search->main, group);
}

/* Whether most of the rows have texts that were outside our list at learning. */
static bool stood_elsewhere(const ScListSearch *search, const GPtrArray *rows)
{
    guint compared = MIN(rows->len, MAX_ROWS_COMPARED), known = 0;

    for (guint i = 0; i < compared; i++) {
        const ScNode *link = sc_node_find(rows->pdata[i], "a");

        known +=
            g_hash_table_contains(search->elsewhere,
                                  GINT_TO_POINTER(sc_page_text_digest(rows->pdata[i]))) ||
            (link && 2 * link->text_length > sc_node_at(rows, i)->text_length &&
             g_hash_table_contains(search->elsewhere, GINT_TO_POINTER(sc_page_text_digest(link))));
    }
    return known >= FOREIGN * compared;
}

/* Sets the list's signs from its surroundings, and whether it is another list. */
static void measure_context(const ScListSearch *search, ScList *list)
{
    const ScJson *others = sc_json_get(search->page, "others");
    g_autoptr(ScJson) names = sc_page_row_names(list->group->rows, search->layout);
    g_autoptr(ScJson) headings = sc_page_row_headings(list->group->rows);
    g_autoptr(ScJson) now = sc_json_copy(names);
    g_autoptr(ScJson) learned = sc_json_new_object();

    sc_json_merge(now, headings);
    sc_json_merge(learned, sc_json_get(search->page, "names"));
    sc_json_merge(learned, sc_json_get(search->page, "headings"));

    double own = sc_bag_likeness(learned, now);

    list->is_main = is_main(search, list->group);
    list->is_foreign = stood_elsewhere(search, list->group->rows) ||
                       sc_page_rows_are_beside(search->page, list->group->rows, search->layout);
    for (size_t i = 0; i < sc_json_length(others); i++)
        list->is_foreign |= sc_bag_likeness(sc_json_at(others, i), now) > fmax(own, FOREIGN);
    list->signs = sc_bags_meet(learned, names) + sc_bags_meet(learned, headings) + list->is_main;
}

/* The likeness of a very short list counts for less, since it can resemble ours by chance. */
static void set_score(const ScListSearch *search, ScList *list, double wording)
{
    const ScNode *first = list->group->rows->pdata[0];
    double usual = CLAMP(sc_json_get_integer(search->page, "count", 1), 1, ENOUGH_ROWS);
    double size = sqrt(fmin(1, list->group->rows->len / usual));

    list->score = WEIGHT_RECALL * list->recall + WEIGHT_PRECISION * list->precision +
                  WEIGHT_LIKENESS * list->likeness * size + list->signs + wording -
                  OUTER_PREFERENCE * first->depth;
}

/* Scores the list by its rows' whole texts, which costs little. */
static void measure_roughly(const ScListSearch *search, ScList *list)
{
    const ScJson *row = sc_json_get(search->page, "row");
    g_autoptr(GPtrArray) texts = sc_page_values("", list->group->rows, ROUGH_ROWS);
    g_autoptr(ScJson) traits = sc_traits_measure(texts);

    measure_recurrence(search, list);
    list->likeness = sc_traits_likeness(traits_of(row), traits);
    measure_context(search, list);
    /* The parts of a row share its names, and there are many more of them than lists. */
    if (list->group->rows->len < SC_MIN_UNKNOWN_ROWS)
        list->signs /= 2;
    set_score(search, list, 0);
}

static void measure_fields(const ScListSearch *search, ScList *list)
{
    sc_group_measure(list->group, search->layout);
    list->fields = sc_page_match_fields(search->profile, search->recipe, list->group,
                                        search->layout, list->recall >= SC_SAME_ROWS);
    list->likeness = list->fields.likeness;
    set_score(search, list, list->fields.wording);
    list->score +=
        WEIGHT_REGULARITY * list->group->likeness - PENALTY_DOUBT * (list->fields.doubt != NULL);
    list->signs += list->fields.wording >= SAME_WORDING;
    list->signs -= list->fields.wording == 0 && list->likeness < VERY_ALIKE;
    list->signs -= list->fields.leads_elsewhere;
    /* Several fields that each find their like are unlikely to do so by chance. */
    list->signs += search->recipe->fields->len > 1 && !list->fields.doubt;
}

static void add_list(GPtrArray *lists, GHashTable *seen, GPtrArray *rows, bool is_named,
                     const ScLayout *layout)
{
    if (rows->len < 2)
        return;

    g_autoptr(ScGroup) group = sc_group_new(rows);

    sc_account_drop_explained(group, layout, NULL);
    if (!g_hash_table_add(seen, GUINT_TO_POINTER(sc_group_hash(group))))
        return;

    ScList *list = g_new0(ScList, 1);

    group->is_named = is_named;
    list->group = g_steal_pointer(&group);
    g_ptr_array_add(lists, list);
}

/* Adds a list for each stretch: like rows under several parents may be several lists, or copies. */
static void add_stretches(GPtrArray *lists, GHashTable *seen, const ScGroup *group,
                          const ScLayout *layout)
{
    for (guint index = 0, count = 0; index < group->rows->len && count < MAX_STRETCHES; count++) {
        g_autoptr(GPtrArray) rows = sc_group_stretch(group, index, layout);
        const ScNode *last = rows->len ? rows->pdata[rows->len - 1] : NULL;

        add_list(lists, seen, rows, group->is_named, layout);
        for (index++; index < group->rows->len && sc_node_at(group->rows, index) <= last;)
            index++;
    }
}

GPtrArray *sc_list_search_run(const ScListSearch *search)
{
    g_autoptr(GPtrArray) groups = sc_groups_find(search->layout);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GPtrArray *lists = g_ptr_array_new_with_free_func(list_free);

    for (guint i = 0; i < groups->len; i++) {
        const ScGroup *group = groups->pdata[i];

        if (group->parents == 1)
            add_list(lists, seen, group->rows, group->is_named, search->layout);
        else
            add_stretches(lists, seen, group, search->layout);
    }
    for (guint i = 0; i < lists->len; i++)
        measure_roughly(search, lists->pdata[i]);
    sc_sort_pointers_by_score(lists, offsetof(ScList, score));
    g_ptr_array_set_size(lists, MIN(lists->len, MAX_FINALISTS));
    for (guint i = 0; i < lists->len; i++)
        measure_fields(search, lists->pdata[i]);
    sc_sort_pointers_by_score(lists, offsetof(ScList, score));
    return lists;
}

ScListSearch *sc_list_search_new(const ScJson *profile, const ScHtmlRecipe *recipe,
                                 const ScLayout *layout)
{
    const ScJson *page = sc_json_get(profile, "page"), *digests = sc_json_get(page, "elsewhere");
    ScListSearch *search = g_new(ScListSearch, 1);

    *search = (ScListSearch){
        .profile = profile,
        .page = page,
        .recipe = recipe,
        .layout = layout,
        .values = g_ptr_array_new_with_free_func(g_free),
        .nearest = g_new(gint16, layout->root->size),
        .closeness = g_new0(float, layout->root->size),
        .elsewhere = g_hash_table_new(NULL, NULL),
    };
    if (sc_json_get_boolean(page, "isMain")) {
        g_autoptr(GPtrArray) ranked = sc_account_lists(layout, NULL);

        search->main = ranked->len ? g_ptr_array_steal_index(ranked, 0) : NULL;
    }
    for (size_t i = 0; i < sc_json_length(digests); i++)
        g_hash_table_add(search->elsewhere,
                         GINT_TO_POINTER(sc_json_integer(sc_json_at(digests, i), 0)));
    choose_values(search);
    return search;
}

void sc_list_search_free(ScListSearch *search)
{
    g_ptr_array_unref(search->values);
    g_free(search->nearest);
    g_free(search->closeness);
    g_hash_table_unref(search->elsewhere);
    sc_group_free(search->main);
    g_free(search);
}
