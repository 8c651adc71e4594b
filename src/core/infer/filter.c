/* Each field of each list in the answer is tried as a filter. A filter is proved if, in both
 * runs, some other field (the label) of the rows that it keeps is on the page, and that of the
 * rest is not. */
#include "infer/filter.h"

#include "base/text.h"
#include "extract/extract.h"
#include "extract/where.h"
#include "infer/shown.h"
#include "json/path.h"

#define MAX_LIST_DEPTH 4
#define MAX_FIELD_DEPTH 2
#define MAX_ROWS_COMPARED 2000 /* each is searched for in the page's text */

typedef struct {
    ScStudy *study;
    const ScExample *example;
    ScAnswer *answers[SC_MAX_RUNS];
    char *shown[SC_MAX_RUNS];
    const char *served; /* the text of the first run's page as the server sent it */
    ScFilter best;
    int best_rank;
} Search;

void sc_filter_clear(ScFilter *filter)
{
    g_clear_pointer(&filter->list, g_free);
    g_clear_pointer(&filter->where, g_free);
}

static void collect_fields(const ScJson *row, GString *path, int depth, GPtrArray *fields)
{
    size_t length = path->len;

    for (size_t i = 0; sc_json_is(row, SC_JSON_OBJECT) && i < sc_json_length(row); i++) {
        sc_path_append_key(path, sc_json_key_at(row, i));
        if (sc_json_scalar_text(sc_json_at(row, i)))
            g_ptr_array_add(fields, g_strdup(path->str));
        else if (depth < MAX_FIELD_DEPTH)
            collect_fields(sc_json_at(row, i), path, depth + 1, fields);
        g_string_truncate(path, length);
    }
}

/* Returns the indexes (size_t) of the rows that the filter keeps. */
static GArray *select_rows(const char *filter, const ScJson *arguments, const ScJson *rows)
{
    const char *const filters[] = {filter, NULL};
    g_autoptr(ScWhere) where = sc_where_new(filters, arguments, NULL);
    GArray *selected = where ? sc_where_select(where, rows, NULL, NULL) : NULL;

    return selected ? selected : g_array_new(FALSE, FALSE, sizeof(size_t));
}

static char *field_text(const ScJson *row, const char *field)
{
    g_autoptr(ScJson) value = sc_path_lookup(field, row);

    return g_strdup(sc_json_string(value));
}

typedef struct {
    guint kept_shown;
    guint dropped_shown; /* a label that is part of a kept one does not count */
    guint hidden;
} LabelCounts;

/* Counts the rows by whether a page's text has their `field`. */
static LabelCounts count_labels(const char *shown, const ScJson *rows, const GArray *kept,
                                const char *field)
{
    g_autoptr(GString) kept_labels = g_string_new(NULL);
    LabelCounts counts = {0};

    for (guint i = 0; i < MIN(kept->len, MAX_ROWS_COMPARED); i++) {
        g_autofree char *label =
            field_text(sc_json_at(rows, g_array_index(kept, size_t, i)), field);

        if (label && sc_shown_holds(shown, label)) {
            counts.kept_shown++;
            g_string_append_printf(kept_labels, "%s\n", label);
        }
    }
    for (size_t i = 0; i < MIN(sc_json_length(rows), MAX_ROWS_COMPARED); i++) {
        g_autofree char *label = field_text(sc_json_at(rows, i), field);

        if (!label || !*label || sc_shown_holds(kept_labels->str, label))
            continue;
        if (sc_shown_holds(shown, label))
            counts.dropped_shown++;
        else
            counts.hidden++;
    }
    return counts;
}

/* Returns whether the text has the label of each selected row and of no other, and there is at
 * least one other. */
static bool label_agrees(const char *shown, const ScJson *rows, const GArray *selected,
                         const char *field)
{
    g_autofree char *first =
        field_text(sc_json_at(rows, g_array_index(selected, size_t, 0)), field);

    /* Most fields are not shown at all, and this spares reading every row for them. */
    if (!first || !sc_shown_holds(shown, first))
        return false;

    LabelCounts counts = count_labels(shown, rows, selected, field);

    return counts.kept_shown == MIN(selected->len, MAX_ROWS_COMPARED) && !counts.dropped_shown &&
           counts.hidden;
}

static bool labels_tell_rows_apart(const ScJson *rows, const char *field)
{
    g_autoptr(GHashTable) labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (size_t i = 0; i < sc_json_length(rows); i++) {
        char *label = field_text(sc_json_at(rows, i), field);

        if (label)
            g_hash_table_add(labels, label);
    }
    return 2 * (size_t)g_hash_table_size(labels) > sc_json_length(rows);
}

/* Returns the label by which the filter explains what the page showed in both runs, or NULL. If the
 * server's HTML already had just those rows, it was the server that chose them, by its own rule. */
static const char *find_label(const Search *search, ScJson *const rows[SC_MAX_RUNS],
                              const char *filter, const GPtrArray *fields)
{
    if (!rows[1] || !search->example->changed)
        return NULL;

    g_autoptr(GArray) first = select_rows(filter, search->study->arguments[0], rows[0]);
    g_autoptr(GArray) second = select_rows(filter, search->study->arguments[1], rows[1]);

    for (guint i = 0; i < fields->len && second->len; i++) {
        const char *label = fields->pdata[i];

        if (labels_tell_rows_apart(rows[0], label) &&
            label_agrees(search->shown[0], rows[0], first, label) &&
            label_agrees(search->shown[1], rows[1], second, label) &&
            !label_agrees(search->served, rows[0], first, label))
            return label;
    }
    return NULL;
}

/* Where both = and ~ would do, = is taken only for a number or a field named like the param,
 * because a box that one types a word into usually searches within the text. */
static void try_filter(Search *search, const char *list, ScJson *const rows[SC_MAX_RUNS],
                       const GPtrArray *fields, const char *field, char comparison)
{
    enum {
        HOLDS_EXAMPLE = 1,
        SEARCHES = 1,
        IS_EXACT = 2,
        NAMED = 4,
        PROVED = 8
    };
    const ScExample *example = search->example;
    const ScJson *arguments = search->study->arguments[0];
    g_autofree char *filter = g_strdup_printf("%s%c{%s}", field, comparison, example->name);
    g_autofree char *exact_filter = g_strdup_printf("%s={%s}", field, example->name);
    g_autoptr(GArray) selected = select_rows(filter, arguments, rows[0]);
    g_autoptr(GArray) exact = select_rows(exact_filter, arguments, rows[0]);
    bool named = sc_text_equal_ascii_case(field, example->name);
    bool is_number = sc_text_is_digits(example->texts[0]);

    if (!selected->len)
        return;

    bool proved = find_label(search, rows, filter, fields) != NULL;
    int rank = HOLDS_EXAMPLE + (proved ? PROVED : 0) + (named ? NAMED : 0) +
               (comparison == '=' && (named || is_number) ? IS_EXACT : 0) +
               (selected->len > exact->len && !is_number ? SEARCHES : 0);

    if (rank > search->best_rank) {
        sc_filter_clear(&search->best);
        search->best = (ScFilter){g_strdup(list), g_steal_pointer(&filter), proved};
        search->best_rank = rank;
    }
}

static void try_recipe(Search *search, const ScRecipe *recipe, const char *list)
{
    ScJson *rows[SC_MAX_RUNS];
    g_autoptr(GPtrArray) fields = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) path = g_string_new(NULL);

    for (int run = 0; run < SC_MAX_RUNS; run++)
        rows[run] =
            search->answers[run] ? sc_extract_data(recipe, search->answers[run], NULL, NULL) : NULL;
    if (sc_json_is(rows[0], SC_JSON_ARRAY))
        collect_fields(sc_json_at(rows[0], 0), path, 1, fields);

    for (guint i = 0; i < fields->len; i++) {
        try_filter(search, list, rows, fields, fields->pdata[i], '=');
        try_filter(search, list, rows, fields, fields->pdata[i], '~');
    }
    sc_json_unref(rows[0]);
    sc_json_unref(rows[1]);
}

static void try_lists(Search *search, const ScJson *json, GString *path, int depth)
{
    size_t length = path->len;

    if (sc_json_is(json, SC_JSON_ARRAY)) {
        g_autoptr(ScRecipe) recipe = sc_recipe_new();

        recipe->extract = g_strdup(path->str);
        try_recipe(search, recipe, path->str);
        return;
    }
    for (size_t i = 0; depth < MAX_LIST_DEPTH && i < sc_json_length(json); i++) {
        sc_path_append_key(path, sc_json_key_at(json, i));
        try_lists(search, sc_json_at(json, i), path, depth + 1);
        g_string_truncate(path, length);
    }
}

ScFilter sc_filter_find(ScStudy *study, const ScDraft *draft, const ScExample *example)
{
    const ScRecipe *given = study->lesson->recipe;
    g_autofree char *served = sc_shown_as_served(study->captures[0]);
    Search search = {study, example, .served = served};

    for (int run = 0; run < draft->run_count; run++) {
        search.answers[run] = sc_study_answer(
            study, sc_capture_last_hop(study->captures[run], draft->exchanges[run]));
        search.shown[run] = sc_shown_at_end(study->captures[run]);
    }
    if (given && sc_recipe_is_selective(given)) {
        /* A filter may read a field that the picks leave out. */
        g_autoptr(ScRecipe) unpicked = sc_recipe_copy(given);

        g_clear_pointer(&unpicked->pick, g_strfreev);
        try_recipe(&search, unpicked, NULL);
    } else if (search.answers[0] && sc_answer_kind(search.answers[0]) == SC_ANSWER_JSON) {
        g_autoptr(GString) path = g_string_new(NULL);

        try_lists(&search, sc_answer_json(search.answers[0], NULL), path, 0);
    }
    g_free(search.shown[0]);
    g_free(search.shown[1]);
    return search.best;
}
