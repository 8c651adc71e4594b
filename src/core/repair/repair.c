#include "repair/repair.h"

#include <string.h>

#include "base/text.h"
#include "contract/heeding.h"
#include "extract/page_rows.h"
#include "extract/shape.h"
#include "html/selector.h"
#include "infer/probes.h"
#include "paging/rows.h"
#include "proof/nothing.h"
#include "repair/looks.h"
#include "repair/match.h"
#include "json/rows.h"

#define MAX_ANCHORS 3
#define MIN_ANCHOR_BYTES 4
#define MIN_SIGNS 2
#define MIN_UNKNOWN_ROWS 3

typedef struct {
    const ScJson *looks, *rows;
    const char *elsewhere; /* the digests of the rows of the page's other lists */
    ScRowSurvey *survey;
    const ScJson *arguments; /* that the answer is for; or NULL */
    const char *doubt;       /* the check that the likeliest reading failed */
} Search;

/* A reading that has passed the checks. */
typedef struct {
    ScMatchedFields *fields;
    ScRecipe *recipe;
    bool is_known; /* by its rows */
    guint signs;
} Passed;

static void passed_clear(void *pointer)
{
    Passed *passed = pointer;

    sc_matched_fields_free(passed->fields);
    sc_recipe_free(passed->recipe);
}

static bool meet(const ScJson *one, const ScJson *other, const char *key)
{
    return sc_digests_meet(sc_json_get_string(one, key), sc_json_get_string(other, key));
}

/* Returns the values of a remembered row that the page still has, or NULL if its key is not one. */
static ScJson *values_on_page(const Search *search, const ScJson *row, const char *page)
{
    const char *key = sc_json_get_string(search->looks, "key");
    g_autoptr(ScJson) values = sc_json_new_object();

    for (size_t i = 0; i < sc_json_length(row); i++) {
        g_autofree char *text = sc_text_squash(sc_json_string(sc_json_at(row, i)), -1);

        if (strlen(text) >= MIN_ANCHOR_BYTES && strstr(page, text))
            sc_json_set(values, sc_json_key_at(row, i), sc_json_at(row, i));
    }
    return key && sc_json_get(values, key) ? g_steal_pointer(&values) : NULL;
}

/* Learns the list again from remembered rows, as `learn --want` would. The first row is taken last,
 * since a page often shows it twice. */
static void read_remembered(const Search *search)
{
    const ScNode *body = sc_page_at(search->survey->pages, 0)->body;
    g_autofree char *page = sc_text_squash(sc_node_text_data(body), body->text_length);
    const char *key = sc_json_get_string(search->looks, "key");
    size_t count = sc_json_length(search->rows);

    for (size_t i = 1, tried = 0; i <= count && tried < MAX_ANCHORS; i++) {
        g_autoptr(ScJson) values =
            values_on_page(search, sc_json_at(search->rows, i % count), page);
        g_autoptr(ScJson) key_alone = sc_json_new_object();

        if (!values)
            continue;
        sc_json_set(key_alone, key, sc_json_get(values, key));
        sc_page_read_wanted(search->survey, ++tried < MAX_ANCHORS ? values : key_alone);
    }
}

static void read_page(const Search *search)
{
    if (!search->survey->pages)
        return;
    if (sc_json_get(search->looks, "isRecord")) {
        sc_page_read_record(search->survey, sc_json_get(search->looks, "fields"),
                            sc_json_at(search->rows, 0));
        return;
    }
    read_remembered(search);
    if (search->survey->recipe->html)
        sc_page_read_recipe(search->survey);
    sc_page_read_lists(search->survey, true);
}

static void read_data(const Search *search)
{
    if (!search->survey->recipe->html)
        sc_data_read_recipe(search->survey);
    sc_data_read_lists(search->survey, sc_json_get(search->looks, "isRecord"), true);
}

static bool is_own_format(const Search *search, const ScRowReading *reading)
{
    return !reading->group == !search->survey->recipe->html;
}

static bool is_known(const Search *search, const ScMatchedFields *matched)
{
    /* Among far more rows than were learned, they may be only one of several lists. */
    return matched->paired &&
           matched->reading->count <= 2 * sc_json_get_integer(search->looks, "count", 0) &&
           2 * (matched->paired + matched->reworded) >= sc_json_length(search->rows) &&
           3 * matched->paired >= sc_json_length(search->rows);
}

static bool is_at_recipe(const Search *search, const ScRowReading *reading)
{
    const ScHtmlRecipe *html = search->survey->recipe->html;

    return html ? sc_text_equal(html->items, sc_table_items(reading->table))
                : sc_looks_share(search->looks, reading->looks, "id");
}

/* Counts what says that these are the learned rows, apart from their being the main list. */
static guint count_signs(const Search *search, const ScMatchedFields *matched)
{
    const ScRowReading *reading = matched->reading;

    if (reading->table->is_record && reading->group)
        return matched->signed_fields > 1 ? MIN_SIGNS : 0;
    return is_at_recipe(search, reading) + meet(search->looks, reading->looks, "names") +
           meet(search->looks, reading->looks, "heading") +
           (matched->signed_fields > (reading->group || matched->offers->len > 1)) +
           (matched->signed_fields > 2 && matched->signed_fields == matched->offers->len) +
           (matched->paired > 1) +
           (2 * (matched->paired + matched->reworded) > MAX(sc_json_length(search->rows), 2));
}

/* Whether the list stood beside the learned one. */
static bool is_another_list(const Search *search, const ScRowReading *reading)
{
    const char *others = sc_json_get_string(search->looks, "others");
    guint seen = 0;

    if (sc_digests_meet(sc_json_get_string(reading->looks, reading->group ? "heading" : "id"),
                        others) &&
        !meet(search->looks, reading->looks, "heading"))
        return true;
    for (guint i = 0; reading->group && i < MIN(reading->count, MIN_UNKNOWN_ROWS); i++) {
        const ScNode *row = sc_node_at(reading->group->rows, i);
        g_autofree char *digest = sc_digest_of(sc_node_text_data(row), row->text_length);

        seen += sc_digests_meet(digest, search->elsewhere);
    }
    return seen > 1;
}

/* Whether the page shows a remembered row as it shows these, and they lack it. */
static bool leaves_out_a_row(const Search *search, const ScMatchedFields *matched)
{
    const char *key = sc_json_get_string(search->looks, "key");

    for (size_t i = 0;
         matched->key && matched->key->node && matched->paired < sc_json_length(search->rows) &&
         i < sc_json_length(search->rows);
         i++) {
        const char *text = sc_json_get_string(sc_json_at(search->rows, i), key);

        if (text && sc_offer_find_text(matched->key, text) < 0 &&
            sc_page_shows_beside(search->survey, matched->reading, matched->key, text))
            return true;
    }
    return false;
}

/* One text is little to know a list by, and most of a page's other lists are of links. */
static bool are_linked_alike(const Search *search, const ScMatchedFields *matched)
{
    const ScJson *field = sc_json_at(sc_json_get(search->looks, "fields"), 0);
    const ScOffer *offer = matched->offers->pdata[0];

    return !sc_json_get(field, "leadsTo") == !sc_json_get(offer->looks, "leadsTo");
}

static const char *find_doubt_of_rows(const Search *search, const Passed *passed)
{
    const ScRowReading *reading = passed->fields->reading;
    gint64 count = sc_json_get_integer(search->looks, "count", 0);
    bool is_main = sc_looks_share(search->looks, reading->looks, "isMain");

    /* The parts of a row would pass for a list that holds the remembered value. */
    if (!reading->table->is_record && count < 2 && passed->fields->offers->len < 2 &&
        reading->group)
        return "the example had one row, which is too little to know its list by";
    if (reading->has_frame)
        return "the nearest rows include some that stay whatever is asked";
    if (passed->is_known)
        return leaves_out_a_row(search, passed->fields)
                   ? "the nearest rows are only a part of the list"
                   : NULL;
    if (reading->is_partial && !sc_json_get(search->looks, "isPartial"))
        return "the nearest rows are only a part of the list";
    if (is_another_list(search, reading) ||
        (sc_reading_is_beside(search->looks, reading) &&
         (sc_json_get(reading->looks, "isAside") || is_at_recipe(search, reading) ||
          !meet(search->looks, reading->looks, "names"))))
        return "the nearest rows are those of another list";
    if (passed->fields->offers->len == 1 && !are_linked_alike(search, passed->fields))
        return "the nearest rows are those of another list";
    if (!is_own_format(search, reading) || passed->signs + is_main < MIN_SIGNS ||
        reading->count < MIN(count, MIN_UNKNOWN_ROWS))
        return "too little shows that the nearest rows are the ones that were learned";
    return NULL;
}

/* Returns the fields with their new specs. One that had no value at learning keeps its own. */
static ScTable *new_columns(const Search *search, const ScMatchedFields *matched)
{
    const ScJson *fields = sc_json_get(search->looks, "fields");
    g_autoptr(ScTable) columns = sc_recipe_columns(search->survey->recipe);
    bool are_named = columns->columns->len > 0;

    for (size_t i = 0; i < sc_json_length(fields); i++) {
        const char *name = sc_json_key_at(fields, i),
                   *spec = ((const ScOffer *)matched->offers->pdata[i])->spec;

        /* Rows that are given whole have to keep their keys. */
        if ((!are_named || !*name) && (!g_str_equal(name, spec) || matched->reading->group))
            return NULL;
        for (guint k = 0; k < columns->columns->len; k++) {
            ScTableColumn *column = sc_table_column(columns, k);

            if (g_str_equal(column->name, name)) {
                g_free(column->spec);
                column->spec = g_strdup(spec);
            }
        }
    }
    if (!is_own_format(search, matched->reading) && sc_json_length(fields) != columns->columns->len)
        return NULL;
    return g_steal_pointer(&columns);
}

/* A marker that shows beside rows, or is not on the page for nonsense, no longer says that there
 * are none. */
static char *find_empty_marker(const ScRowSurvey *survey, const char *items)
{
    const char *old = survey->recipe->html ? survey->recipe->html->empty : NULL;
    const ScLayout *page = sc_page_at(survey->pages, 0), *nonsense = survey->pages->nonsense;

    if (old && !sc_select_first(page->root, old) &&
        (!nonsense || sc_select_first(nonsense->root, old)))
        return g_strdup(old);
    return nonsense && !sc_select_first(nonsense->root, items)
               ? sc_nothing_marker(page->document, nonsense->document, items, SC_NONSENSE)
               : NULL;
}

/* Returns the operation's recipe, reading these rows and columns. */
static ScRecipe *recipe_for(const Search *search, const ScMatchedFields *matched)
{
    const ScRecipe *old = search->survey->recipe;
    g_autoptr(ScTable) table = new_columns(search, matched);

    if (!table)
        return NULL;
    sc_recipe_free(table->recipe);
    table->recipe = sc_recipe_copy(matched->reading->table->recipe);

    g_autoptr(ScRecipe) read = sc_table_recipe(table);
    ScRecipe *recipe = sc_recipe_copy(old);

    if (read->html)
        read->html->empty = find_empty_marker(search->survey, read->html->items);
    if (!is_at_recipe(search, matched->reading))
        g_clear_pointer(&recipe->no_results, sc_json_unref);
    sc_html_recipe_free(recipe->html);
    sc_embedded_recipe_free(recipe->embedded);
    g_free(recipe->extract);
    g_strfreev(recipe->pick);
    g_clear_pointer(&recipe->shape, sc_json_unref);
    recipe->format = read->format;
    recipe->html = g_steal_pointer(&read->html);
    recipe->embedded = g_steal_pointer(&read->embedded);
    recipe->extract = g_steal_pointer(&read->extract);
    recipe->pick = g_steal_pointer(&read->pick);
    recipe->shape = sc_shape_learn(recipe, search->survey->answer);
    return recipe;
}

static bool reads_rows(const ScRecipe *recipe, ScAnswer *answer)
{
    g_autoptr(ScExtraction) extraction = recipe ? sc_extract(recipe, answer, NULL, NULL) : NULL;

    return extraction && extraction->finding == SC_FOUND_DATA;
}

static void check_reading(Search *search, const ScRowReading *reading, GArray *all_passed)
{
    Passed passed = {0};
    const char *doubt = NULL;

    if (reading->table->is_record == (sc_json_get(search->looks, "isRecord") != NULL))
        passed.fields =
            sc_fields_match(search->looks, search->rows, search->survey->recipe, reading);
    if (!passed.fields)
        return;
    passed.is_known = is_known(search, passed.fields);
    passed.signs = count_signs(search, passed.fields);
    doubt = find_doubt_of_rows(search, &passed);
    passed.recipe = doubt ? NULL : recipe_for(search, passed.fields);
    if (reads_rows(passed.recipe, search->survey->answer)) {
        g_array_append_val(all_passed, passed);
        return;
    }
    search->doubt = search->doubt ? search->doubt : doubt;
    passed_clear(&passed);
}

static guint count_recurring(const Passed *passed)
{
    return 2 * passed->fields->paired + passed->fields->reworded;
}

/* Between two cuts of one list the proof's order decides, unless more remembered rows do. */
static bool is_ahead(const Passed *one, const Passed *other)
{
    if (one->is_known != other->is_known)
        return one->is_known;
    if (one->is_known || sc_readings_overlap(one->fields->reading, other->fields->reading))
        return count_recurring(one) > count_recurring(other);
    return one->signs > other->signs;
}

static bool is_rival(const Search *search, const Passed *passed, const Passed *best)
{
    if (passed == best || is_ahead(best, passed) ||
        sc_readings_overlap(passed->fields->reading, best->fields->reading) ||
        !passed->fields->reading->group != !best->fields->reading->group)
        return false;

    g_autoptr(ScJson) rows = sc_extract_data(passed->recipe, search->survey->answer, NULL, NULL);
    g_autoptr(ScJson) best_rows = sc_extract_data(best->recipe, search->survey->answer, NULL, NULL);

    /* A page may hold a list twice, for two sizes of screen. */
    return best->is_known ? sc_rows_count(rows) != sc_rows_count(best_rows)
                          : !sc_json_equal(rows, best_rows);
}

static bool shows_an_argument(const Search *search, const ScRecipe *recipe)
{
    g_autoptr(ScJson) rows = sc_extract_data(recipe, search->survey->answer, NULL, NULL);

    for (size_t i = 0; i < sc_json_length(search->arguments); i++) {
        if (sc_rows_show(rows, sc_json_at(search->arguments, i)))
            return true;
    }
    return false;
}

/* An API's suggestions have the very fields of its results, and are its main list where they stand
 * alone. So data in a new place needs a sign that its fields do not give. A name or a length is
 * none while the old place is still there, and empty. */
static bool may_be_look_alike(const Search *search, const Passed *passed)
{
    const ScRowReading *reading = passed->fields->reading;

    if (reading->group || reading->table->is_record || is_at_recipe(search, reading) ||
        passed->fields->paired || shows_an_argument(search, passed->recipe))
        return false;

    g_autoptr(ScJson) old = sc_page_raw_rows(search->survey->recipe, search->survey->answer);

    return (old && !sc_json_length(old)) ||
           !(meet(search->looks, reading->looks, "names") ||
             reading->count == sc_json_get_integer(search->looks, "count", 0));
}

static void find_recipe(Search *search, ScRepair *repair)
{
    g_autoptr(GArray) all_passed = g_array_new(FALSE, FALSE, sizeof(Passed));
    GPtrArray *readings = search->survey->readings;
    Passed *best = NULL;

    g_array_set_clear_func(all_passed, passed_clear);
    /* Rows may move between a page's markup and its data, where only their values can show it. */
    for (guint round = 0, checked = 0; round < (search->rows ? 2 : 1) && !all_passed->len;
         round++) {
        if ((search->survey->recipe->html != NULL) == (round == 0))
            read_page(search);
        else
            read_data(search);
        for (; checked < readings->len; checked++)
            check_reading(search, readings->pdata[checked], all_passed);
    }
    for (guint i = 0; i < all_passed->len; i++) {
        if (!best || is_ahead(&g_array_index(all_passed, Passed, i), best))
            best = &g_array_index(all_passed, Passed, i);
    }
    if (!best)
        return;
    search->doubt = best->fields->is_close ? "another column fits a field as well" : NULL;
    if (may_be_look_alike(search, best))
        search->doubt = "only its fields show that the list is the learned one";
    for (guint i = 0; i < all_passed->len; i++) {
        if (is_rival(search, &g_array_index(all_passed, Passed, i), best))
            search->doubt = "another list fits as well";
    }
    repair->recipe = g_steal_pointer(&best->recipe);
}

void sc_repair_free(ScRepair *repair)
{
    if (!repair)
        return;
    sc_recipe_free(repair->recipe);
    g_strfreev(repair->changes);
    g_free(repair->doubt);
    g_free(repair);
}

static void add_change(GPtrArray *changes, const char *part, const char *before, const char *after)
{
    if (!sc_text_equal(before, after))
        g_ptr_array_add(changes, g_strdup_printf("%s: %s -> %s", part, before ? before : "(none)",
                                                 after ? after : "(none)"));
}

static char **list_changes(const ScRecipe *before, const ScRecipe *after)
{
    g_autoptr(ScTable) old = sc_recipe_columns(before);
    g_autoptr(ScTable) new = sc_recipe_columns(after);
    GPtrArray *changes = g_ptr_array_new();

    add_change(changes, "embedded", sc_recipe_embedded_part(before),
               sc_recipe_embedded_part(after));
    add_change(changes, "extract", before->extract, after->extract);
    add_change(changes, "items", before->html ? before->html->items : NULL,
               after->html ? after->html->items : NULL);
    for (guint i = 0; i < old->columns->len; i++) {
        g_autofree char *part = g_strconcat("field ", sc_table_column(old, i)->name, NULL);

        if (before->pick && after->pick &&
            !g_str_equal(sc_table_column(old, i)->spec, sc_table_column(new, i)->spec))
            add_change(changes, "pick", before->pick[i], after->pick[i]);
        else
            add_change(changes, part, sc_table_column(old, i)->spec, sc_table_column(new, i)->spec);
    }
    if (before->html && after->html) {
        add_change(changes, "empty", before->html->empty, after->html->empty);
        add_change(changes, "hidden", before->html->hidden, after->html->hidden);
    }
    g_ptr_array_add(changes, NULL);
    return (char **)g_ptr_array_free(changes, FALSE);
}

ScRepair *sc_repair(const ScJson *profile, const ScRecipe *recipe, ScAnswer *answer)
{
    g_auto(ScLoneVisit) lone = sc_lone_visit(answer, NULL);

    return sc_repair_by_contrast(profile, recipe, &lone.evidence);
}

ScRepair *sc_repair_by_contrast(const ScJson *profile, const ScRecipe *recipe,
                                const ScEvidence *evidence)
{
    g_autoptr(ScRowSurvey) survey =
        sc_survey_new(recipe, sc_visit_answer(&evidence->visits[0]), evidence);
    g_autoptr(ScJson) upgraded = sc_profile_upgrade(profile, recipe);
    Search search = {sc_json_get(upgraded, "looks"), sc_json_get(upgraded, "rows"),
                     sc_json_get_string(upgraded, "elsewhere"), survey,
                     evidence->visits[0].arguments};
    ScRepair *repair = g_new0(ScRepair, 1);

    if (sc_html_recipe_has_records(recipe->html))
        search.doubt = "a recipe with lists of records is not repaired";
    else if (search.looks)
        find_recipe(&search, repair);
    repair->changes = list_changes(recipe, repair->recipe ? repair->recipe : recipe);
    if (!repair->changes[0])
        g_clear_pointer(&repair->recipe, sc_recipe_free);
    if (!repair->recipe && !search.doubt)
        search.doubt = "no other rows in the answer have every field as it was learned";
    repair->doubt = g_strdup(search.doubt);
    repair->sure = !repair->doubt;
    return repair;
}

/* `found` is the column that a repair would take for the field, or NULL if it finds none. */
static bool reads_another_column(const ScJson *field, const ScOffer *own, const ScOffer *found)
{
    if (found)
        return !sc_offer_covers(own, found);
    if (sc_json_get(own->looks, "isAside") && !sc_json_get(field, "isAside"))
        return true;
    return sc_json_get(own->looks, "isPlaced") &&
           ((sc_json_get(field, "heading") && !sc_looks_share(field, own->looks, "heading")) ||
            (sc_json_get(field, "isVaried") && !sc_looks_agree(field, own->looks)));
}

static bool check_own_fields(const ScJson *looks, const ScRecipe *recipe, const ScRowReading *own,
                             const ScMatchedFields *matched, GError **error)
{
    g_autoptr(ScTable) columns = sc_recipe_columns(recipe);

    for (guint i = 0, k = 0; i < columns->columns->len && !(matched && matched->is_close); i++) {
        const ScTableColumn *column = sc_table_column(columns, i);
        const ScJson *field = sc_json_get(sc_json_get(looks, "fields"), column->name);
        const ScOffer *offer = sc_reading_find(own, column->spec);
        const ScOffer *found = matched && field ? matched->offers->pdata[k++] : NULL;

        if (field && offer && reads_another_column(field, offer, found))
            return sc_fail(error, SC_ERROR_DRIFT,
                           "the field \"%s\" still matches, but in another column", column->name);
    }
    return true;
}

bool sc_repair_is_needless(const ScJson *profile, const ScRecipe *recipe, ScAnswer *answer,
                           GError **error)
{
    const ScJson *looks = sc_json_get(profile, "looks");
    g_autoptr(ScRowSurvey) survey = looks ? sc_survey_new(recipe, answer, NULL) : NULL;
    const ScRowReading *own = survey ? sc_survey_read_recipe(survey) : NULL;

    if (!own)
        return true;

    g_autoptr(ScMatchedFields) matched =
        sc_fields_match(looks, sc_json_get(profile, "rows"), recipe, own);

    if (own->is_partial && !sc_json_get(looks, "isPartial"))
        return sc_fail(error, SC_ERROR_DRIFT,
                       "the selector \"%s\" still matches, but only some of the list's rows",
                       recipe->html->items);
    if (!(matched && matched->paired > 1) && sc_reading_is_beside(looks, own) &&
        (sc_json_get(own->looks, "isAside") || own->count < sc_json_get_integer(looks, "count", 0)))
        return sc_fail(error, SC_ERROR_DRIFT,
                       "the selector \"%s\" still matches, but rows beside the page's content",
                       recipe->html->items);
    return check_own_fields(looks, recipe, own, matched, error);
}
