#include "proof/align.h"

#include <string.h>

#include "base/names.h"
#include "base/regex.h"
#include "base/text.h"
#include "extract/paths.h"
#include "proof/exact.h"
#include "proof/pairing.h"
#include "proof/propose.h"
#include "selector/sort.h"
#include "table/data_fields.h"
#include "table/data_lists.h"
#include "table/readers.h"
#include "json/path.h"
#include "json/rows.h"

#define MAX_LISTS_TRIED 16
#define MAX_KEY_READERS 4
#define MAX_MARKUP_PATHS 3
#define MAX_REDERIVED_TABLES 3
#define MAX_WANTS_TAKEN 4
#define EXPLAINED_FACTOR 0.9
#define MIN_SHARE_REPRODUCED 0.5

typedef struct {
    const ScTable *shown;
    const ScEvidence *source;
    const char *key; /* the shown column that tells the rows apart best */
    guint visit;     /* the first that has rows */
} Aligning;

static double count_distinct(const ScTable *table, const char *name)
{
    g_autoptr(GHashTable) texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    double longest = 0;

    for (guint visit = 0; visit < table->rows->len; visit++) {
        for (size_t i = 0; i < sc_rows_count(sc_table_rows(table, visit)); i++) {
            char *text = sc_cell_text(sc_rows_at(sc_table_rows(table, visit), i), name);

            if (!text)
                return 0;
            longest = MAX(longest, sc_readable_length(text));
            g_hash_table_add(texts, text);
        }
    }
    /* An address or a number is more often made by the page's script than a name is. */
    return g_hash_table_size(texts) * (longest > 2 ? 2 : 1);
}

static Aligning aligning_of(const ScTable *shown, const ScEvidence *source)
{
    Aligning aligning = {shown, source, sc_table_column(shown, 0)->name};
    double most = 0;

    for (guint i = 0; i < shown->columns->len; i++) {
        /* Of columns that do about as well, the first is the most useful. */
        double distinct = count_distinct(shown, sc_table_column(shown, i)->name);

        if (distinct * EXPLAINED_FACTOR > most) {
            most = distinct;
            aligning.key = sc_table_column(shown, i)->name;
        }
    }
    while (aligning.visit + 1 < source->count &&
           !sc_rows_count(sc_table_rows(shown, aligning.visit)))
        aligning.visit++;
    return aligning;
}

/* Returns the index of the first visit's row that has the wanted values. */
static size_t wanted_row(const Aligning *aligning)
{
    const ScJson *rows = sc_table_rows(aligning->shown, 0);

    for (size_t i = 0; i < sc_rows_count(rows); i++) {
        bool has_all = true;

        for (guint k = 0; k < aligning->shown->columns->len && has_all; k++) {
            const char *name = sc_table_column(aligning->shown, k)->name;
            g_autofree char *text = sc_cell_text(sc_rows_at(rows, i), name);

            has_all = sc_reads_the_same(
                text, sc_json_scalar_text(sc_json_get(aligning->source->wants, name)));
        }
        if (has_all)
            return i;
    }
    return 0;
}

/* Texts are paired whatever their case, but a wanted value has to come back as typed or as shown.
 */
static bool keeps_spelling(const Aligning *aligning, const ScTable *table)
{
    const ScJson *wants = aligning->source->wants;
    size_t index = wanted_row(aligning);
    const ScJson *row = sc_rows_at(sc_table_rows(table, 0), index);

    for (size_t i = 0; row && i < sc_json_length(wants); i++) {
        g_autofree char *read = sc_cell_text(row, sc_json_key_at(wants, i));
        g_autofree char *typed = sc_cell_text(wants, sc_json_key_at(wants, i));
        g_autofree char *shown = sc_cell_text(sc_rows_at(sc_table_rows(aligning->shown, 0), index),
                                              sc_json_key_at(wants, i));
        g_autofree char *lower_read = read ? g_utf8_strdown(read, -1) : NULL;
        g_autofree char *lower_shown = shown ? g_utf8_strdown(shown, -1) : NULL;

        if (!sc_text_equal(read, typed) && !sc_text_equal(read, shown) &&
            sc_text_equal(lower_read, lower_shown))
            return false;
    }
    return true;
}

/* Reads the finished table as a call would. Returns whether that gives the paired rows alone. */
static bool read_paired(const Aligning *aligning, ScTable *table, const ScPairing *pairing)
{
    g_ptr_array_set_size(table->rows, 0);
    g_ptr_array_set_size(table->answers, 0);
    if (pairing->where)
        sc_strv_add(&table->recipe->where, pairing->where);
    for (guint i = 0; i < aligning->source->count; i++) {
        size_t paired = sc_json_length(pairing->rows->pdata[i]);

        sc_table_read(table, pairing->answers->pdata[i], aligning->source->visits[i].arguments);
        if (pairing->is_window ? sc_rows_count(sc_table_rows(table, i)) < paired
                               : sc_rows_count(sc_table_rows(table, i)) != paired)
            return false;
    }
    return keeps_spelling(aligning, table);
}

static void score_table(const Aligning *aligning, ScTable *table, const ScPairing *pairing,
                        guint reproduced)
{
    table->score = (double)reproduced / aligning->shown->columns->len *
                   (pairing->where || pairing->is_window ? EXPLAINED_FACTOR : 1);
}

/* A list's rows are known by their key. A record's heading may only repeat the argument. */
static bool has_enough_columns(const Aligning *aligning, guint reproduced)
{
    guint count = aligning->shown->columns->len;

    if (sc_evidence_has_wants(aligning->source))
        return reproduced == count;
    return reproduced >= (aligning->shown->is_record ? MIN_SHARE_REPRODUCED * count : 1);
}

typedef struct {
    const Aligning *aligning;
    const ScPairing *pairing;
    ScDataRow row; /* in the first paired answer, which `branches` are of */
    const char *base_url;
} Columns;

/* Returns the readers that give the text in a paired row, which may be of another visit. */
static GArray *readers_in(const Columns *columns, const ScJson *json, const char *name,
                          const char *text)
{
    ScDataRow row = columns->row;

    for (row.index = 0; row.index < row.rows->values->len; row.index++) {
        if (sc_json_equal(row.rows->values->pdata[row.index], json))
            return sc_readers_for(json, &row, name, text, columns->base_url);
    }
    return sc_readers_for(json, NULL, name, text, columns->base_url);
}

/* Only a second value can show that a template's text, or a regex's, is the page's own. */
static bool is_believable(const Columns *columns, const ScReader *reader, const char *name)
{
    g_autofree char *first = NULL;

    for (guint visit = 0;
         reader->kind >= SC_READS_IN_TEMPLATE && visit < columns->pairing->rows->len; visit++) {
        for (size_t i = 0; i < sc_json_length(columns->pairing->rows->pdata[visit]); i++) {
            g_autofree char *text =
                sc_cell_text(sc_rows_at(sc_table_rows(columns->aligning->shown, visit), i), name);

            if (first && text && !g_str_equal(first, text))
                return true;
            first = first ? first : g_steal_pointer(&text);
        }
    }
    return reader->kind < SC_READS_IN_TEMPLATE;
}

/* Returns the plainest spec that gives the shown column in every paired row, or NULL. `earlier` is
 * a spec that does so in some rows and gives nothing in the others, or NULL. */
static char *find_reader(const Columns *columns, const char *name, const char *earlier)
{
    const ScTable *shown = columns->aligning->shown;
    g_autofree char *text = NULL;
    const ScJson *row =
        sc_pairing_find_misfit(columns->pairing, shown, name, earlier ? earlier : "[\"\"]", &text);
    g_autoptr(GArray) readers = row && text ? readers_in(columns, row, name, text) : NULL;

    for (guint i = 0; readers && i < readers->len; i++) {
        const ScReader *reader = &g_array_index(readers, ScReader, i);
        g_autofree char *spec =
            g_strconcat(earlier ? earlier : "", earlier ? " || " : "", reader->spec, NULL);

        if (is_believable(columns, reader, name) &&
            !sc_pairing_find_misfit(columns->pairing, shown, name, spec, NULL))
            return g_steal_pointer(&spec);
    }

    const ScReader *plainest =
        readers && readers->len ? &g_array_index(readers, ScReader, 0) : NULL;

    return !earlier && plainest && plainest->kind <= SC_READS_RESPELLED
               ? find_reader(columns, name, plainest->spec)
               : NULL;
}

static char *find_unshown(const Columns *columns, const char *name, const char *value)
{
    const ScJson *row = sc_json_at(columns->pairing->rows->pdata[0], wanted_row(columns->aligning));
    g_autoptr(GArray) readers = row ? readers_in(columns, row, name, value) : NULL;
    const ScReader *plainest =
        readers && readers->len ? &g_array_index(readers, ScReader, 0) : NULL;

    return plainest && plainest->kind < SC_READS_IN_TEMPLATE ? g_strdup(plainest->spec) : NULL;
}

static bool is_shown_column(const ScTable *shown, const char *name)
{
    for (guint i = 0; i < shown->columns->len; i++) {
        if (g_str_equal(sc_table_column(shown, i)->name, name))
            return true;
    }
    return false;
}

static bool add_wanted_columns(const Columns *columns, ScTable *table)
{
    const ScJson *wants = columns->aligning->source->wants;

    for (size_t i = 0; i < sc_json_length(wants); i++) {
        const char *name = sc_json_key_at(wants, i);
        g_autofree char *spec =
            is_shown_column(columns->aligning->shown, name)
                ? find_reader(columns, name, NULL)
                : find_unshown(columns, name, sc_json_scalar_text(sc_json_at(wants, i)));

        if (!spec)
            return false;
        sc_table_add_column(table, name, spec);
    }
    return true;
}

/* Adds the data's most useful columns, those that the page shows first, and then the shown ones
 * that the page makes out of the data. Returns the number of shown columns that it has. */
static guint add_useful_columns(const Columns *columns, ScTable *table, bool has_only_shown)
{
    const ScTable *shown = columns->aligning->shown;
    g_autoptr(GPtrArray) specs = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) names = g_ptr_array_new();

    for (guint i = 0; i < shown->columns->len; i++) {
        char *spec = find_reader(columns, sc_table_column(shown, i)->name, NULL);

        if (spec) {
            g_ptr_array_add(specs, spec);
            g_ptr_array_add(names, sc_table_column(shown, i)->name);
        }
    }
    if (!has_only_shown && columns->row.rows->children->len)
        sc_branch_add_best_columns(table, columns->row.rows, specs);
    for (guint i = 0; i < specs->len; i++) {
        /* A piece of a text, as a highlight leaves, adds nothing to the data's own columns. */
        bool is_there = !has_only_shown && table->columns->len && strchr(specs->pdata[i], '~');

        for (guint k = 0; k < table->columns->len; k++)
            is_there |= g_str_equal(sc_table_column(table, k)->spec, specs->pdata[i]) ||
                        (g_str_equal(sc_table_column(table, k)->name, names->pdata[i]) &&
                         !g_str_equal(names->pdata[i], columns->aligning->key));
        if (!is_there)
            sc_table_add_column(table, names->pdata[i], specs->pdata[i]);
    }
    return specs->len;
}

static ScTable *complete_table(const Columns *columns, const char *path)
{
    const Aligning *aligning = columns->aligning;
    bool has_wants = sc_evidence_has_wants(aligning->source);

    /* A column that the page does not show may be all that an item of another kind has. */
    for (int has_only_shown = has_wants; has_only_shown < 2; has_only_shown++) {
        g_autoptr(ScTable) table = sc_branch_table(columns->row.rows, path);
        guint reproduced = has_wants
                               ? add_wanted_columns(columns, table) * aligning->shown->columns->len
                               : add_useful_columns(columns, table, has_only_shown);

        if (has_enough_columns(aligning, reproduced) &&
            read_paired(aligning, table, columns->pairing)) {
            score_table(aligning, table, columns->pairing, reproduced);
            return g_steal_pointer(&table);
        }
    }
    return NULL;
}

static ScTable *align_rows(const Aligning *aligning, ScDataRow row, const char *path,
                           const char *value, const char *base_url)
{
    g_autoptr(ScTable) bare = sc_branch_table(row.rows, path);
    g_autoptr(GArray) readers =
        sc_readers_for(row.rows->values->pdata[row.index], &row, aligning->key, value, base_url);

    for (guint i = 0; i < MIN(readers->len, MAX_KEY_READERS); i++) {
        g_autoptr(ScPairing) pairing =
            sc_pair(aligning->shown, aligning->key, aligning->source, bare->recipe,
                    g_array_index(readers, ScReader, i).spec);
        ScTable *table =
            pairing ? complete_table(&(Columns){aligning, pairing, row, base_url}, path) : NULL;

        if (table)
            return table;
    }
    return NULL;
}

static void keep_better(ScTable **best, ScTable *table)
{
    if (table && (!*best || table->score > (*best)->score)) {
        sc_table_free(*best);
        *best = table;
    } else {
        sc_table_free(table);
    }
}

/* Where a list mixes kinds of item, the rows are the one kind, if this is of it. */
static ScDataRow own_kind(ScDataRow row)
{
    const ScBranch *kind = row.rows->is_item ? sc_data_unwrap(row.rows) : row.rows;

    for (guint i = 0; kind != row.rows && i < kind->values->len; i++) {
        if (sc_branch_owner(kind, i, row.rows) == row.index)
            return (ScDataRow){kind, i};
    }
    return row;
}

static ScTable *align_answer(const Aligning *aligning, ScAnswer *answer, const char *value)
{
    g_auto(GStrv) terms = sc_json_texts(aligning->source->visits[aligning->visit].arguments);
    g_autoptr(GPtrArray) branches = sc_branches_read(answer, (const char *const *)terms);
    g_autoptr(GArray) rows = sc_data_rows_holding(branches, value);
    g_autoptr(GPtrArray) tried = g_ptr_array_new_with_free_func(g_free);
    bool is_list = sc_rows_count(sc_table_rows(aligning->shown, aligning->visit)) > 1;
    ScTable *best = NULL;

    for (guint i = 0; i < rows->len && tried->len < MAX_LISTS_TRIED && !(best && best->score == 1);
         i++) {
        ScDataRow row = g_array_index(rows, ScDataRow, i);

        row = sc_evidence_has_wants(aligning->source) ? row : own_kind(row);

        g_autofree char *whole = sc_branch_path(row.rows, NULL);
        g_autofree char *placed = sc_branch_placed_path(row.rows, row.index);
        const char *const paths[] = {whole, placed};

        for (size_t k = 0; k < G_N_ELEMENTS(paths) && (!is_list || sc_branch_rows(row.rows)); k++) {
            g_autofree char *name = g_strconcat(paths[k], " ", row.rows->source, NULL);

            if (sc_names_contain(tried, name))
                continue;
            sc_names_add(tried, name);
            keep_better(
                &best, align_rows(aligning, row, paths[k], value, sc_answer_response(answer)->url));
        }
    }
    return best;
}

ScTable *sc_align_data(const ScTable *shown, const ScEvidence *source)
{
    Aligning aligning = aligning_of(shown, source);
    const GPtrArray *answers = source->visits[aligning.visit].answers;
    g_autofree char *value =
        sc_cell_text(sc_rows_at(sc_table_rows(shown, aligning.visit), 0), aligning.key);
    ScTable *table = NULL;

    for (guint i = 0; value && !table && i < answers->len; i++)
        table = align_answer(&aligning, answers->pdata[i], value);
    return table;
}

static char *path_to_field(const char *name)
{
    GString *path = g_string_new(NULL);

    sc_path_append_key(path, name);
    return g_string_free(path, FALSE);
}

/* Returns whether the table, whose columns have the shown ones' names, aligns. Columns that a
 * script rewrites are taken out, unless they are wanted. */
static bool align_page_table(const Aligning *aligning, ScTable *table)
{
    g_autoptr(ScRecipe) recipe = sc_table_recipe(table);
    g_autofree char *key = path_to_field(aligning->key);
    g_autoptr(ScPairing) pairing =
        sc_pair(aligning->shown, aligning->key, aligning->source, recipe, key);
    bool has_wants = sc_evidence_has_wants(aligning->source);
    guint reproduced = 0;

    for (guint i = table->columns->len; pairing && i-- > 0;) {
        const char *name = sc_table_column(table, i)->name;
        g_autofree char *path = path_to_field(name);

        if (!is_shown_column(aligning->shown, name))
            continue;
        if (sc_pairing_find_misfit(pairing, aligning->shown, name, path, NULL))
            g_ptr_array_remove_index(table->columns, i);
        else
            reproduced++;
    }
    if (!pairing || !has_enough_columns(aligning, reproduced) ||
        (has_wants && table->columns->len != sc_json_length(aligning->source->wants)) ||
        !read_paired(aligning, table, pairing))
        return false;
    score_table(aligning, table, pairing, reproduced);
    return true;
}

/* A column that no row needs the selector for is read more cheaply without it. */
static ScTable *align_same_selectors(const Aligning *aligning, const char *hidden,
                                     const char *within)
{
    const ScTable *shown = aligning->shown;
    g_autoptr(ScTable) table = sc_table_new(SC_FORMAT_HTML, sc_table_items(shown));

    table->recipe->html->hidden = g_strdup(hidden);
    table->recipe->html->within = g_strdup(within);
    table->is_record = shown->is_record;
    for (guint i = 0; i < shown->columns->len; i++)
        sc_table_add_column(table, sc_table_column(shown, i)->name,
                            sc_table_column(shown, i)->spec);
    return align_page_table(aligning, table) ? g_steal_pointer(&table) : NULL;
}

/* Returns the first shown row's values that the source's page has too, the key among them. */
static ScJson *shown_values(const Aligning *aligning, const ScPages *pages)
{
    const ScJson *row = sc_rows_at(sc_table_rows(aligning->shown, 0), 0);
    g_autofree char *page = sc_node_text(sc_page_at(pages, 0)->body);
    ScJson *values = sc_json_new_object();

    sc_json_set(values, aligning->key, sc_json_get(row, aligning->key));
    for (size_t i = 0; i < sc_json_length(row) && sc_json_length(values) < MAX_WANTS_TAKEN; i++) {
        const char *text = sc_json_string(sc_json_at(row, i));

        if (text && *text && (strstr(page, text) || g_str_equal(sc_json_key_at(row, i), "url")))
            sc_json_set_string(values, sc_json_key_at(row, i), text);
    }
    return values;
}

/* A script may have wrapped, moved or renamed the elements, so the selectors are written afresh for
 * the server's own markup. */
static ScTable *align_new_selectors(const Aligning *aligning, const char *hidden,
                                    const char *within)
{
    g_autoptr(ScPages) pages = sc_pages_new(aligning->source, hidden, within, NULL);

    if (!pages || !sc_json_string(
                      sc_json_get(sc_rows_at(sc_table_rows(aligning->shown, 0), 0), aligning->key)))
        return NULL;

    g_autoptr(ScJson) wants = sc_evidence_has_wants(aligning->source)
                                  ? sc_json_ref(aligning->source->wants)
                                  : shown_values(aligning, pages);
    g_autoptr(GPtrArray) tables = sc_propose_wanted(pages, wants, NULL);

    for (guint i = 0; tables && i < MIN(tables->len, MAX_REDERIVED_TABLES); i++) {
        if (align_page_table(aligning, tables->pdata[i]))
            return g_ptr_array_steal_index(tables, i);
    }
    return NULL;
}

/* Alignment overlooks signs that have no width, which a hidden element may still add to a text. */
static bool is_to_the_letter(const Aligning *aligning, const ScTable *table)
{
    return table && table->score >= 1 &&
           sc_rows_same(sc_table_rows(table, aligning->visit),
                        sc_table_rows(aligning->shown, aligning->visit));
}

static ScTable *align_page(const Aligning *aligning, const char *hidden, const char *within)
{
    ScTable *best = align_same_selectors(aligning, NULL, within);

    if (hidden && !is_to_the_letter(aligning, best)) {
        ScTable *other = align_same_selectors(aligning, hidden, within);

        if (is_to_the_letter(aligning, other))
            g_clear_pointer(&best, sc_table_free);
        keep_better(&best, other);
    }
    return best ? best : align_new_selectors(aligning, hidden, within);
}

GPtrArray *sc_markup_paths(ScAnswer *answer)
{
    g_autoptr(GPtrArray) branches =
        sc_answer_kind(answer) == SC_ANSWER_JSON ? sc_branches_read(answer, NULL) : NULL;
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(ScDataList));
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);

    for (guint i = 0; branches && i < branches->len; i++) {
        const ScBranch *branch = branches->pdata[i];
        const char *text = sc_json_string(branch->values->pdata[0]);
        ScDataList markup = {branch, text ? (double)strlen(text) * branch->values->len : 0};

        if (text && sc_regex_occurs("^\\s*<[a-zA-Z!][\\s\\S]*</\\w", text, -1))
            g_array_append_val(found, markup);
    }
    sc_sort_by_score(found, offsetof(ScDataList, score));
    for (guint i = 0; i < MIN(found->len, MAX_MARKUP_PATHS); i++)
        g_ptr_array_add(paths, sc_branch_path(g_array_index(found, ScDataList, i).rows, NULL));
    return paths;
}

ScTable *sc_align_markup(const ScTable *shown, const ScEvidence *source, const char *hidden)
{
    Aligning aligning = aligning_of(shown, source);
    ScAnswer *answer = sc_visit_answer(&source->visits[aligning.visit]);

    if (!answer || !sc_answer_data(answer, NULL))
        return answer ? align_page(&aligning, hidden, NULL) : NULL;

    g_autoptr(GPtrArray) paths = sc_markup_paths(answer);
    ScTable *table = NULL;

    for (guint i = 0; !table && i < paths->len; i++)
        table = align_page(&aligning, hidden, paths->pdata[i]);
    /* Where the page has the rows too, this may be an index of the whole site. */
    if (table)
        table->score *= EXPLAINED_FACTOR;
    return table;
}

static bool has_value(ScAnswer *answer, const char *path, const char *text)
{
    g_autoptr(ScJson) value = sc_path_lookup(path, sc_answer_data(answer, NULL));

    return sc_text_equal(sc_json_scalar_text(value), text);
}

char *sc_align_finished_test(const ScTable *table, guint visit, const GPtrArray *earlier)
{
    const ScJson *root = sc_answer_data(table->answers->pdata[visit], NULL);
    g_autoptr(GPtrArray) paths = sc_row_paths(sc_json_is(root, SC_JSON_OBJECT) ? root : NULL);

    for (guint i = 0; i < paths->len; i++) {
        g_autoptr(ScJson) value = sc_path_lookup(paths->pdata[i], root);
        const char *text = sc_json_scalar_text(value);
        /* A count of the rows so far differs too, but not alike for every argument. */
        bool tells = text && !strpbrk(text, "{}") &&
                     (!sc_json_is(value, SC_JSON_NUMBER) || table->answers->len > 1);

        for (guint k = 0; tells && k < table->answers->len; k++)
            tells = !table->answers->pdata[k] ||
                    has_value(table->answers->pdata[k], paths->pdata[i], text);
        for (guint k = 0; tells && k < earlier->len; k++)
            tells = !has_value(earlier->pdata[k], paths->pdata[i], text);
        if (tells)
            return g_strconcat(paths->pdata[i], "=", text, NULL);
    }
    return NULL;
}
