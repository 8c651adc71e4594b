/* Goes from values that the user saw in one row to the paths that read them in every row.
 *
 * Each value of the JSON that fits a wanted one is a sighting, whose worth comes from how exactly
 * it fits and from where it stands. Every list row or record around a sighting is then tried, and
 * the one with the worthiest sighting of each wanted value wins. */
#include <string.h>

#include "base/regex.h"
#include "base/text.h"
#include "extract/embedded.h"
#include "selector/likeness.h"
#include "selector/sort.h"
#include "table/data.h"
#include "table/data_fields.h"
#include "table/data_keys.h"
#include "table/data_link.h"
#include "table/data_rank.h"

#define MAX_SIGHTINGS 400
#define MIN_PART_LENGTH 3
#define MAX_COMPARED_LENGTH 200

/* How well a value fits a wanted one. The steps between these outweigh the bonuses below. */
enum {
    FIT_NONE,
    FIT_PART = 10,
    FIT_LINK = 15,
    FIT_NUMBER = 20,
    FIT_RESPELLED = 25,
    FIT_EXACT = 30
};

/* What a sighting's place adds to its worth or takes from it. */
#define BONUS_NAME 2.0            /* its key means what the wanted name does */
#define BONUS_SPELLING 0.3        /* its key is that name */
#define BONUS_LIST 1.0            /* it is in a long list */
#define PENALTY_VALUE_IN_PATH 4.0 /* the path spells the value, so it fits no other answer */
#define PENALTY_INNER_LIST 1.5    /* it is in a list inside the row */
#define PENALTY_LOOSE 1.5         /* it is only filed by name */
#define PENALTY_ASIDE 1.5
#define PENALTY_PER_LEVEL 0.05

typedef struct {
    const ScBranch *leaf;
    guint index;
    int fit;
    double worth;
} Sighting;

/* One wanted value, and its sightings, the worthiest first. */
typedef struct {
    const ScWant *want;
    char *folded;
    char *number; /* the one number in it, or NULL */
    GArray *sightings;
} Search;

/* Rows, and for each wanted value the sighting in one of them. */
typedef struct {
    const ScBranch *rows;
    const Sighting **fields;
    double worth;
} Reading;

static char *fold(const char *text)
{
    g_autofree char *line = sc_text_collapse(text, -1);

    return sc_text_fold(line);
}

/* Returns the one number in a short text, or NULL: "212" for "212 points", "1299.50" for
 * "$1,299.50" and "12.50" for "12,50 €". A comma before three digits separates thousands. */
static char *lone_number(const char *text)
{
    if (strchr(text, '/') || !sc_regex_occurs("^\\D{0,12}\\d[\\d,]*(\\.\\d+)?\\D{0,16}$", text, -1))
        return NULL;

    const char *start = strpbrk(text, G_CSET_DIGITS);
    g_autofree char *number = g_strndup(start, strspn(start, G_CSET_DIGITS ",."));

    return sc_text_replace(number, ",", sc_regex_occurs("^\\d+,\\d\\d?$", number, -1) ? "." : "");
}

static char *without_tags(const char *text)
{
    g_autoptr(ScDocument) document = sc_document_parse_text(text, NULL, NULL);

    return document ? sc_node_text(sc_document_visible(document)) : g_strdup(text);
}

/* Whether the text is the wanted one once its HTML tags and entities are read. */
static bool is_respelled(const Search *search, const char *text)
{
    if (!strpbrk(text, "<&") || strlen(text) > strlen(search->folded) + MAX_COMPARED_LENGTH ||
        strlen(text) < strlen(search->folded))
        return false;

    g_autofree char *shown = without_tags(text);
    g_autofree char *folded = fold(shown);

    return sc_text_equal(folded, search->folded);
}

static int measure_fit(const Search *search, const ScJson *value)
{
    const char *text = sc_json_scalar_text(value);

    if (!text || !*text)
        return FIT_NONE;

    g_autofree char *folded = fold(text);
    char *end;

    if (sc_text_equal(folded, search->folded))
        return FIT_EXACT;
    if (search->number && g_ascii_strtod(text, &end) == g_ascii_strtod(search->number, NULL) &&
        !*end && strlen(search->number) < DBL_DIG)
        return FIT_NUMBER;
    if (sc_link_holds(search->want->value, text))
        return FIT_LINK;
    if (is_respelled(search, text))
        return FIT_RESPELLED;
    if (sc_json_string(value) && strlen(search->folded) >= MIN_PART_LENGTH &&
        strstr(folded, search->folded))
        return FIT_PART;
    return FIT_NONE;
}

static double place_worth(const Search *search, const ScBranch *leaf)
{
    g_autofree char *path = sc_branch_path(leaf, NULL);
    bool is_named = sc_keys_agree(search->want->name, sc_branch_name(leaf), true);
    bool is_spelled = sc_text_equal_ascii_case(search->want->name, sc_branch_name(leaf));
    bool is_own_key =
        strlen(search->folded) >= MIN_PART_LENGTH && sc_text_contains_folded(path, search->folded);
    /* Values filed under one name may come from anywhere in the page. */
    const ScBranch *filed = sc_branch_rows(leaf) ? sc_branch_rows(leaf) : leaf;
    int filing_depth = sc_embedded_filing_depth(leaf->source);
    bool is_loose = filing_depth && filed->depth == (guint)filing_depth + 1;

    return BONUS_NAME * is_named - PENALTY_LOOSE * is_loose + BONUS_SPELLING * is_spelled -
           PENALTY_VALUE_IN_PATH * is_own_key - PENALTY_ASIDE * sc_branch_is_aside(leaf) -
           PENALTY_PER_LEVEL * leaf->depth;
}

static Search search_for(const ScWant *want, const GPtrArray *branches)
{
    Search search = {want, fold(want->value), lone_number(want->value),
                     g_array_new(FALSE, FALSE, sizeof(Sighting))};

    for (guint i = 0; i < branches->len; i++) {
        const ScBranch *leaf = branches->pdata[i];

        for (guint index = 0; index < leaf->values->len; index++) {
            Sighting sighting = {leaf, index, measure_fit(&search, leaf->values->pdata[index])};

            if (sighting.fit == FIT_NONE)
                continue;
            sighting.worth = sighting.fit + place_worth(&search, leaf);
            g_array_append_val(search.sightings, sighting);
        }
    }
    sc_sort_by_score(search.sightings, offsetof(Sighting, worth));
    g_array_set_size(search.sightings, MIN(search.sightings->len, MAX_SIGHTINGS));
    return search;
}

static void search_clear(void *pointer)
{
    Search *search = pointer;

    g_free(search->folded);
    g_free(search->number);
    g_array_unref(search->sightings);
}

static double worth_in(const Sighting *sighting, const ScBranch *rows)
{
    return sighting->worth -
           PENALTY_INNER_LIST * (sc_branch_rows(sighting->leaf) != sc_branch_rows(rows));
}

static const Sighting *best_in_row(const Search *search, const ScBranch *rows, guint row)
{
    const Sighting *best = NULL;

    for (guint i = 0; i < search->sightings->len; i++) {
        const Sighting *sighting = &g_array_index(search->sightings, Sighting, i);

        if (sc_branch_contains(rows, sighting->leaf) &&
            sc_branch_owner(sighting->leaf, sighting->index, rows) == row &&
            (!best || worth_in(sighting, rows) > worth_in(best, rows)))
            best = sighting;
    }
    return best;
}

/* Keeps the reading in `best` if this row holds every wanted value and is worth more. */
static void try_row(const GArray *searches, const ScBranch *rows, guint row, Reading *best)
{
    g_autofree const Sighting **fields = g_new(const Sighting *, searches->len);
    double worth = 0;

    for (guint i = 0; i < searches->len; i++) {
        if (!(fields[i] = best_in_row(&g_array_index(searches, Search, i), rows, row)))
            return;
        worth += worth_in(fields[i], rows);
    }
    if (rows->is_item)
        worth += BONUS_LIST * (rows->values->len - 1) / (rows->values->len + 1);
    if (best->rows && worth <= best->worth)
        return;
    g_free(best->fields);
    *best = (Reading){rows, g_steal_pointer(&fields), worth};
}

/* Whether the branch is a list's items, or a record: an object or the root, outside any list. */
static bool may_be_rows(const ScBranch *branch, ScWantShape shape)
{
    if (branch->is_item)
        return shape == SC_WANT_ANY || branch->values->len == 1 || !sc_branch_is_leaf(branch);
    if (sc_branch_rows(branch) || !branch->children->len || sc_branch_items(branch))
        return false;
    return !branch->parent || ((const ScBranch *)branch->children->pdata[0])->key;
}

/* Tries the rows around each sighting of the rarest value, from the inside out, so that of equally
 * worthy rows the smallest wins. */
static Reading find_reading(const GArray *searches, ScWantShape shape)
{
    const GArray *anchors = g_array_index(searches, Search, 0).sightings;
    Reading best = {0};

    for (guint i = 1; i < searches->len; i++) {
        if (g_array_index(searches, Search, i).sightings->len < anchors->len)
            anchors = g_array_index(searches, Search, i).sightings;
    }
    for (guint i = 0; i < anchors->len; i++) {
        const Sighting *anchor = &g_array_index(anchors, Sighting, i);

        for (const ScBranch *rows = anchor->leaf; rows; rows = rows->parent) {
            if (may_be_rows(rows, shape))
                try_row(searches, rows, sc_branch_owner(anchor->leaf, anchor->index, rows), &best);
        }
    }
    return best;
}

static void report_missing(const ScWant *want, const GPtrArray *branches, GError **error)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new();

    for (guint i = 0; i < branches->len; i++) {
        const GPtrArray *values = ((ScBranch *)branches->pdata[i])->values;

        for (guint k = 0; k < values->len; k++) {
            if (sc_json_string(values->pdata[k]))
                g_ptr_array_add(texts, (void *)sc_json_string(values->pdata[k]));
        }
    }

    g_autofree char *nearest = sc_describe_nearest_texts(want->value, texts);

    sc_fail(error, SC_ERROR_INPUT, "the wanted %s \"%s\" is not in the data%s", want->name,
            want->value, nearest);
    sc_advise(error, "copy the value from the page as it is now");
}

/* Returns false if the value is a link that cannot be rebuilt from the row. */
static bool add_field(ScCandidate *candidate, const ScWant *want, const Sighting *sighting,
                      const ScBranch *rows, const char *answer_url)
{
    ScCandidateField *field = sc_branch_add_field(candidate, want->name, sighting->leaf, rows);

    if (sighting->fit != FIT_LINK)
        return true;

    char *link = sc_link_entry(want->value, answer_url, rows,
                               sc_branch_owner(sighting->leaf, sighting->index, rows));

    if (!link)
        return false;
    g_free(field->spec);
    g_free(field->sample);
    field->spec = link;
    field->sample = g_strdup(want->value);
    return true;
}

static ScCandidate *make_candidate(const Reading *reading, const ScWant *wants, size_t count,
                                   const char *answer_url)
{
    g_autoptr(ScCandidate) candidate = sc_branch_candidate(reading->rows);
    bool has_text = false;

    for (size_t i = 0; i < count; i++) {
        if (!add_field(candidate, &wants[i], reading->fields[i], reading->rows, answer_url))
            return NULL;
        candidate->is_inexact |= reading->fields[i]->fit == FIT_PART;
        has_text |= reading->fields[i]->fit != FIT_NUMBER;
    }
    /* A number cut out of a text could be any number, unless another value pins its row. */
    candidate->is_inexact |= !has_text;
    candidate->score = sc_branch_score(reading->rows, NULL);
    return g_steal_pointer(&candidate);
}

ScCandidate *sc_suggest_data_wanted(ScAnswer *answer, const ScWant *wants, size_t count,
                                    ScWantShape shape, GError **error)
{
    g_autoptr(GPtrArray) branches = sc_branches_read(answer, NULL);
    g_autoptr(GArray) searches = g_array_new(FALSE, FALSE, sizeof(Search));

    g_array_set_clear_func(searches, search_clear);
    for (size_t i = 0; i < count; i++) {
        Search search = search_for(&wants[i], branches);

        g_array_append_val(searches, search);
        if (search.sightings->len == 0) {
            report_missing(&wants[i], branches, error);
            return NULL;
        }
    }

    Reading reading = find_reading(searches, shape);
    ScCandidate *candidate =
        reading.rows ? make_candidate(&reading, wants, count, sc_answer_response(answer)->url)
                     : NULL;

    g_free(reading.fields);
    if (!candidate) {
        sc_fail(error, SC_ERROR_INPUT, "no one row of the data holds all the wanted values");
        sc_advise(error, "take every --want value from the same row");
    }
    return candidate;
}
