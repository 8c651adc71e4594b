/* The readings of JSON, XML or CSV, and of the data embedded in a page. */
#include <string.h>

#include "base/text.h"
#include "extract/extract.h"
#include "extract/pick.h"
#include "repair/looks.h"
#include "repair/reading.h"
#include "table/data_fields.h"
#include "table/data_lists.h"
#include "json/path.h"
#include "json/rows.h"

#define MAX_LISTS 16
#define MAX_RECORDS 64
#define MAX_PATHS 600
#define MAX_STEPS 14
#define MAX_ITEMS 32 /* of an array in a row, whose items may be told by their places */

/* The paths to the values in some rows. */
typedef struct {
    ScJson *cells; /* path -> {key, values}, with a value or null for each row so far */
    GString *path;
    size_t row;
    guint most_steps;
} Walk;

static void note_value(Walk *walk, const ScJson *value, const char *key)
{
    ScJson *cells = sc_json_get(walk->cells, walk->path->str);
    g_autoptr(ScJson) none = sc_json_new_null();

    if (!cells && sc_json_length(walk->cells) >= MAX_PATHS)
        return;
    if (!cells) {
        cells = sc_json_set_object(walk->cells, walk->path->str);
        sc_json_set_string(cells, "key", key);
        sc_json_set_array(cells, "values");
    }

    ScJson *values = sc_json_get(cells, "values");

    while (sc_json_length(values) < walk->row)
        sc_json_append(values, none);
    if (sc_json_length(values) == walk->row)
        sc_json_append(values, value);
}

static void walk_value(Walk *walk, const ScJson *value, const char *key, guint depth)
{
    bool is_array = sc_json_is(value, SC_JSON_ARRAY);
    size_t length = walk->path->len;

    if (sc_json_scalar_text(value) ||
        (is_array && depth && sc_json_scalar_text(sc_json_at(value, 0))))
        note_value(walk, value, key);
    for (size_t i = 0;
         depth < walk->most_steps && i < sc_json_length(value) && (!is_array || i < MAX_ITEMS);
         i++) {
        if (is_array)
            g_string_append_printf(walk->path, "[%zu]", i);
        else
            sc_path_append_key(walk->path, sc_json_key_at(value, i));
        walk_value(walk, sc_json_at(value, i), is_array ? NULL : sc_json_key_at(value, i),
                   depth + 1);
        g_string_truncate(walk->path, length);
    }
}

/* `values` has one for each of the first rows. `key` is the last key of `path`, or NULL. */
static void offer_values(ScRowReading *reading, const char *spec, const char *path, const char *key,
                         const ScJson *values)
{
    GPtrArray *texts = g_ptr_array_new_with_free_func(g_free);
    const ScJson *first = NULL;

    for (guint i = 0; i < MIN(reading->count, SC_MAX_ROWS_READ); i++) {
        g_ptr_array_add(texts, sc_json_type(sc_json_at(values, i)) == SC_JSON_NULL
                                   ? NULL
                                   : sc_cell_text(sc_json_at(values, i), NULL));
        first = first || !texts->pdata[i] ? first : sc_json_at(values, i);
    }

    ScOffer *offer = sc_reading_offer(reading, spec, texts);

    if (!offer)
        return;
    sc_json_set_string(offer->looks, "type", sc_json_type_name(sc_json_type(first)));
    sc_looks_add_words(offer->looks, "names", path, -1);
    if (key) {
        sc_looks_add(offer->looks, "id", path);
        sc_looks_add(offer->looks, "heading", key);
    } else if (!sc_json_get(offer->looks, "names")) {
        sc_json_set_boolean(offer->looks, "isPlaced", true);
    }
}

static void offer_entry(const ScRowSurvey *survey, ScRowReading *reading, const ScJson *rows,
                        const char *spec, const char *path, const char *key)
{
    g_autofree char *entry = g_strconcat("value=", spec, NULL);
    g_autoptr(ScPick) pick = sc_reading_find(reading, spec)
                                 ? NULL
                                 : sc_pick_new((const char *const[]){entry, NULL}, NULL);
    g_autoptr(ScJson) values = sc_json_new_array();
    g_autoptr(ScJson) none = sc_json_new_null();

    if (!pick)
        return;
    sc_pick_set_base(pick, sc_answer_response(survey->answer)->url);

    g_autoptr(ScJson) picked = sc_pick_apply(pick, rows, SC_PICK_KEEP_EMPTY, NULL);

    for (size_t i = 0; i < sc_json_length(picked); i++) {
        const ScJson *value = sc_json_get(sc_json_at(picked, i), "value");

        sc_json_append(values, value ? value : none);
    }
    offer_values(reading, spec, path, key, values);
}

/* Offers one of the recipe's pick entries. If it makes something of one value, such as a link, that
 * is offered for every other path too. */
static void offer_as_recipe_does(const ScRowSurvey *survey, ScRowReading *reading,
                                 const ScJson *rows, const ScJson *cells, const char *spec)
{
    g_autofree char *entry = g_strconcat("value=", spec, NULL);
    g_auto(GStrv) paths = sc_pick_entry_paths(entry);
    g_autofree char *hole = paths[0] ? g_strconcat("{", paths[0], NULL) : NULL;
    const char *start = hole && strstr(spec, hole) ? strstr(spec, hole) + 1 : spec;

    if (!paths[0])
        return;
    offer_entry(survey, reading, rows, spec, paths[0],
                sc_json_get_string(sc_json_get(cells, paths[0]), "key"));
    if (paths[1] || g_str_equal(spec, paths[0]) || !g_str_has_prefix(start, paths[0]))
        return;
    for (size_t i = 0; i < sc_json_length(cells); i++) {
        const char *path = sc_json_key_at(cells, i);
        g_autofree char *like =
            g_strdup_printf("%.*s%s%s", (int)(start - spec), spec, path, start + strlen(paths[0]));

        offer_entry(survey, reading, rows, like, path,
                    sc_json_get_string(sc_json_at(cells, i), "key"));
    }
}

/* Where rows have too many paths, the shortest are kept. */
static ScJson *find_cells(const ScJson *rows)
{
    g_autoptr(GString) path = g_string_new(NULL);

    for (guint steps = MAX_STEPS;; steps--) {
        g_autoptr(ScJson) cells = sc_json_new_object();

        for (size_t i = 0;
             i < sc_json_length(rows) && (steps == 1 || sc_json_length(cells) < MAX_PATHS); i++)
            walk_value(&(Walk){cells, path, i, steps}, sc_json_at(rows, i), NULL, 0);
        if (steps == 1 || sc_json_length(cells) < MAX_PATHS)
            return g_steal_pointer(&cells);
    }
}

static void offer_paths(const ScRowSurvey *survey, ScRowReading *reading, const ScJson *data)
{
    g_autoptr(ScJson) rows = sc_rows_head(data, SC_MAX_ROWS_READ);
    g_autoptr(ScJson) cells = find_cells(rows);
    g_autoptr(ScTable) fields = sc_recipe_columns(survey->recipe);
    const char *items = sc_table_items(reading->table);

    for (size_t i = 0; i < sc_json_length(cells); i++) {
        const char *spec = sc_json_key_at(cells, i);
        /* Rows of plain values are their own one column. */
        const char *own = items && strrchr(items, '.') ? strrchr(items, '.') + 1 : items;

        offer_values(reading, spec, *spec || !own ? spec : own,
                     *spec ? sc_json_get_string(sc_json_at(cells, i), "key") : own,
                     sc_json_get(sc_json_at(cells, i), "values"));
    }
    for (guint i = 0; !survey->recipe->html && i < fields->columns->len; i++)
        offer_as_recipe_does(survey, reading, rows, cells, sc_table_column(fields, i)->spec);
}

static char *place_of(const ScRecipe *recipe)
{
    const char *path = recipe->extract && *recipe->extract ? recipe->extract : ".";
    g_autofree char *list =
        g_strndup(path, strlen(path) - (g_str_has_suffix(path, "[*]") ? strlen("[*]") : 0));

    return g_strconcat(list, " ", recipe->embedded ? recipe->embedded->source : NULL, NULL);
}

/* Takes the table. */
static ScRowReading *read_rows(ScRowSurvey *survey, ScTable *table, bool with_offers)
{
    g_autoptr(ScJson) data = sc_extract_data(table->recipe, survey->answer, NULL, NULL);
    g_autofree char *place = place_of(table->recipe);

    if (!sc_rows_count(data)) {
        sc_table_free(table);
        return NULL;
    }
    table->is_record = !sc_json_is(data, SC_JSON_ARRAY);

    ScRowReading *reading = sc_survey_add_reading(survey, table, (guint)sc_rows_count(data));

    sc_looks_add(reading->looks, "id", place);
    sc_looks_add_words(reading->looks, "names", place, -1);
    if (with_offers)
        offer_paths(survey, reading, data);
    return reading;
}

ScRowReading *sc_data_read_recipe(ScRowSurvey *survey)
{
    ScTable *table = sc_table_new(survey->recipe->format, NULL);

    sc_recipe_free(table->recipe);
    table->recipe = sc_recipe_copy(survey->recipe);
    g_clear_pointer(&table->recipe->pick, g_strfreev);
    g_clear_pointer(&table->recipe->where, g_strfreev);
    g_clear_pointer(&table->recipe->required, g_strfreev);
    g_clear_pointer(&table->recipe->shape, sc_json_unref);
    return read_rows(survey, table, true);
}

static ScRowReading *read_branch(ScRowSurvey *survey, const ScBranch *branch, bool with_offers)
{
    ScTable *table = sc_branch_table(branch, NULL);
    g_autofree char *place = place_of(table->recipe);
    g_autofree char *id = sc_digest_of(place, -1);
    ScRowReading *reading = NULL;

    for (guint i = 0; !reading && i < survey->readings->len; i++) {
        if (sc_text_equal(
                sc_json_get_string(((ScRowReading *)survey->readings->pdata[i])->looks, "id"), id))
            reading = survey->readings->pdata[i];
    }
    if (reading)
        sc_table_free(table);
    else
        reading = read_rows(survey, table, with_offers);
    if (reading)
        reading->branch = branch;
    return reading;
}

/* The innermost come first, since an object around a record holds all that the record does. */
static void read_records(ScRowSurvey *survey, bool with_offers)
{
    for (guint i = survey->branches->len; i-- > 0 && survey->readings->len < MAX_RECORDS + i;) {
        const ScBranch *branch = survey->branches->pdata[i];

        if (!sc_branch_rows(branch) && !sc_branch_items(branch) && branch->children->len)
            read_branch(survey, branch, with_offers);
    }
}

static void read_list(ScRowSurvey *survey, const ScBranch *rows, bool is_main, bool with_offers)
{
    ScRowReading *reading = read_branch(survey, rows, with_offers);

    if (reading && is_main)
        sc_json_set_boolean(reading->looks, "isMain", true);
}

void sc_data_read_lists(ScRowSurvey *survey, bool is_record, bool with_offers)
{
    survey->branches = sc_branches_read(survey->answer, NULL);
    if (is_record) {
        read_records(survey, with_offers);
        return;
    }

    g_autoptr(GArray) lists = sc_data_lists(survey->branches, NULL);

    for (guint i = 0; i < MIN(lists->len, MAX_LISTS); i++) {
        const ScBranch *rows = g_array_index(lists, ScDataList, i).rows;
        g_autoptr(GPtrArray) leaves = survey->recipe->pick || survey->recipe->html
                                          ? g_ptr_array_new()
                                          : sc_branch_leaves(rows);

        read_list(survey, sc_branch_rows(rows), i == 0, with_offers);
        read_list(survey, rows, i == 0, with_offers);
        for (guint k = 0; k < MIN(leaves->len, MAX_LISTS); k++)
            read_list(survey, leaves->pdata[k], i == 0, with_offers);
    }
}
