#include "proof/pairing.h"

#include <string.h>

#include "base/names.h"
#include "base/text.h"
#include "extract/extract.h"
#include "extract/paths.h"
#include "extract/where.h"
#include "html/document.h"
#include "proof/exact.h"
#include "selector/likeness.h"
#include "table/readers.h"
#include "json/rows.h"

#define MIN_WINDOW_ROWS 5
#define MAX_FILTERS_TRIED 400
#define MAX_CONSTANT_BYTES 40
#define MAX_LATER_ROWS_SOUGHT 8

typedef enum {
    FIT_NONE,
    FIT_WINDOW,    /* the page shows the first of the source's rows */
    FIT_CONTINUED, /* the page shows them all, and then those of later requests */
    FIT_SAME,
} Fit;

/* The rows of one answer, each with its squashed key. Those without one are left out. */
typedef struct {
    ScAnswer *answer;
    ScJson *rows;
    GPtrArray *keys;
} Keyed;

typedef struct {
    const ScEvidence *source;
    GPtrArray *shown;   /* for each visit, the squashed keys */
    GPtrArray *offered; /* for each visit, a Keyed for each answer */
} Pairs;

void sc_pairing_free(ScPairing *pairing)
{
    if (!pairing)
        return;
    g_ptr_array_unref(pairing->rows);
    g_ptr_array_unref(pairing->answers);
    g_free(pairing->where);
    g_free(pairing);
}

static void keyed_free(void *pointer)
{
    Keyed *keyed = pointer;

    sc_json_unref(keyed->rows);
    g_ptr_array_unref(keyed->keys);
    g_free(keyed);
}

static Keyed *keyed_new(ScAnswer *answer, const ScRecipe *recipe, const char *key)
{
    g_autoptr(ScJson) data = sc_extract_data(recipe, answer, NULL, NULL);
    g_autoptr(GPtrArray) texts = sc_reader_texts(key, data, sc_answer_response(answer)->url);
    Keyed *keyed = g_new(Keyed, 1);

    *keyed = (Keyed){answer, sc_json_new_array(), g_ptr_array_new_with_free_func(g_free)};
    for (guint i = 0; i < texts->len; i++) {
        if (texts->pdata[i]) {
            sc_json_append(keyed->rows, sc_rows_at(data, i));
            g_ptr_array_add(keyed->keys, sc_text_squash(texts->pdata[i], -1));
        }
    }
    return keyed;
}

static GPtrArray *shown_keys(const ScJson *rows, const char *name)
{
    GPtrArray *keys = g_ptr_array_new_with_free_func(g_free);

    for (size_t i = 0; i < sc_rows_count(rows); i++) {
        g_autofree char *text = sc_cell_text(sc_rows_at(rows, i), name);

        g_ptr_array_add(keys, sc_text_squash(text ? text : "", -1));
    }
    return keys;
}

static char *squashed_content(ScAnswer *answer)
{
    g_autoptr(GPtrArray) texts = sc_rows_texts(sc_answer_data(answer, NULL));
    const ScDocument *document = texts->len ? NULL : sc_answer_document(answer, NULL);

    g_ptr_array_add(texts, NULL);

    g_autofree char *text = document ? sc_node_text(sc_document_visible(document))
                                     : g_strjoinv("\n", (char **)texts->pdata);

    return sc_text_squash(text, -1);
}

static bool came_later(const ScVisit *visit, const ScAnswer *first, const GPtrArray *keys,
                       guint from)
{
    g_autoptr(GString) others = g_string_new(NULL);
    guint count = MIN(keys->len - from, MAX_LATER_ROWS_SOUGHT);

    for (guint i = 0; visit->fetched && i < visit->fetched->len; i++) {
        g_autofree char *content =
            visit->fetched->pdata[i] != first ? squashed_content(visit->fetched->pdata[i]) : NULL;

        g_string_append(others, content ? content : "");
    }
    for (guint i = 0; i < count; i++) {
        const char *key = keys->pdata[from + i * (keys->len - from) / count];

        if (!*key || !strstr(others->str, key))
            return false;
    }
    return true;
}

/* `kept` has the indexes of the rows that passed the filter. */
static Fit fit_of(const ScVisit *visit, const GPtrArray *shown, const Keyed *keyed,
                  const GArray *kept)
{
    for (guint i = 0; i < MIN(shown->len, kept->len); i++) {
        if (!g_str_equal(shown->pdata[i], keyed->keys->pdata[g_array_index(kept, size_t, i)]))
            return FIT_NONE;
    }
    if (shown->len == kept->len)
        return FIT_SAME;
    if (shown->len < kept->len)
        return shown->len >= MIN_WINDOW_ROWS ? FIT_WINDOW : FIT_NONE;
    /* The next row cannot have come later if the filter took it out of this answer. */
    if (kept->len < keyed->keys->len &&
        g_ptr_array_find_with_equal_func(keyed->keys, shown->pdata[kept->len], g_str_equal, NULL))
        return FIT_NONE;
    return kept->len && came_later(visit, keyed->answer, shown, kept->len) ? FIT_CONTINUED
                                                                           : FIT_NONE;
}

static GArray *select_rows(const ScJson *rows, const char *filter, const ScJson *arguments)
{
    g_autoptr(ScWhere) where = sc_where_new((const char *const[]){filter, NULL}, arguments, NULL);
    GArray *kept = where ? sc_where_select(where, rows, NULL, NULL) : NULL;

    return kept ? kept : g_array_new(FALSE, FALSE, sizeof(size_t));
}

/* Adds the visit's answer that fits best, and returns how well. */
static Fit pair_visit(const Pairs *pairs, guint index, ScPairing *pairing)
{
    const ScVisit *visit = &pairs->source->visits[index];
    const GPtrArray *offered = pairs->offered->pdata[index], *shown = pairs->shown->pdata[index];
    g_autoptr(GArray) best_rows = NULL;
    const Keyed *best = NULL;
    Fit best_fit = offered->len || shown->len ? FIT_NONE : FIT_SAME;

    for (guint i = 0; i < offered->len && best_fit != FIT_SAME; i++) {
        const Keyed *keyed = offered->pdata[i];
        g_autoptr(GArray) kept = select_rows(keyed->rows, pairing->where, visit->arguments);
        Fit fit = fit_of(visit, shown, keyed, kept);

        if (fit > best_fit) {
            g_clear_pointer(&best_rows, g_array_unref);
            best_rows = g_steal_pointer(&kept);
            best = keyed;
            best_fit = fit;
        }
    }

    ScJson *rows = sc_json_new_array();

    for (guint i = 0; best && i < MIN(best_rows->len, shown->len); i++)
        sc_json_append(rows, sc_json_at(best->rows, g_array_index(best_rows, size_t, i)));
    g_ptr_array_add(pairing->rows, rows);
    g_ptr_array_add(pairing->answers, best ? best->answer : NULL);
    return best_fit;
}

static ScPairing *pair_with(const Pairs *pairs, const char *where)
{
    g_autoptr(ScPairing) pairing = g_new(ScPairing, 1);

    *pairing = (ScPairing){g_ptr_array_new_with_free_func((GDestroyNotify)sc_json_unref),
                           g_ptr_array_new(), g_strdup(where)};
    for (guint i = 0; i < pairs->source->count; i++) {
        Fit fit = pair_visit(pairs, i, pairing);

        if (fit == FIT_NONE)
            return NULL;
        pairing->is_window |= fit == FIT_WINDOW;
    }
    return g_steal_pointer(&pairing);
}

/* A row that the page shows and those that it leaves out, in one answer that has all it shows. */
typedef struct {
    const ScJson *kept; /* any row, if it shows none */
    GPtrArray *dropped;
    guint kept_count;
    bool is_tail; /* the page may just end before them */
} Surplus;

static bool find_surplus(const Pairs *pairs, Surplus *surplus)
{
    for (guint visit = 0; visit < pairs->source->count; visit++) {
        const GPtrArray *offered = pairs->offered->pdata[visit],
                        *shown = pairs->shown->pdata[visit];

        for (guint i = 0; i < offered->len; i++) {
            const Keyed *keyed = offered->pdata[i];
            guint next = 0;

            g_ptr_array_set_size(surplus->dropped, 0);
            surplus->kept = sc_json_at(keyed->rows, 0);
            for (guint row = 0; row < keyed->keys->len; row++) {
                if (next == shown->len || !g_str_equal(shown->pdata[next], keyed->keys->pdata[row]))
                    g_ptr_array_add(surplus->dropped, sc_json_at(keyed->rows, row));
                else if (!next++)
                    surplus->kept = sc_json_at(keyed->rows, row);
            }
            surplus->kept_count = next;
            surplus->is_tail = next >= MIN_WINDOW_ROWS && surplus->dropped->len &&
                               surplus->dropped->pdata[0] == sc_json_at(keyed->rows, next);
            if (next == shown->len && surplus->dropped->len)
                return true;
        }
    }
    return false;
}

typedef enum {
    BELIEVES_FLAGS,
    BELIEVES_WORDS, /* a text without digits may name a kind, where a number is a row's own */
    BELIEVES_ANY,
} Belief;

static void add_constant_tests(GPtrArray *filters, const char *sign, const ScJson *row,
                               Belief belief)
{
    g_autoptr(GPtrArray) paths = sc_row_paths(row);

    for (guint i = 0; i < paths->len; i++) {
        g_autoptr(ScJson) value = sc_recipe_path_lookup(paths->pdata[i], row);
        const char *text = sc_json_scalar_text(value);

        if (text && *text && strlen(text) <= MAX_CONSTANT_BYTES && !strpbrk(text, "{}") &&
            (sc_json_is(value, SC_JSON_BOOLEAN) || belief == BELIEVES_ANY ||
             (belief == BELIEVES_WORDS && !strpbrk(text, G_CSET_DIGITS))))
            g_ptr_array_add(filters, g_strconcat(paths->pdata[i], sign, text, NULL));
    }
}

/* A constant is believed if it is a flag, or if several rows have it. Any value that the shown rows
 * share may set one hidden row apart by chance, so that row is rather left out by its name. */
static void add_constant_filters(GPtrArray *filters, const Surplus *surplus)
{
    const ScJson *dropped = surplus->dropped->pdata[0];
    bool is_lone = surplus->dropped->len == 1;

    add_constant_tests(filters, "!=", dropped, is_lone ? BELIEVES_FLAGS : BELIEVES_ANY);
    add_constant_tests(filters, "=", surplus->kept,
                       surplus->kept_count == 1 ? BELIEVES_FLAGS
                       : is_lone                ? BELIEVES_WORDS
                                                : BELIEVES_ANY);
    if (is_lone && surplus->kept_count > 1 && !surplus->is_tail)
        add_constant_tests(filters, "!=", dropped, BELIEVES_WORDS);
}

/* Returns the tests of one field that may be the page's, those by an argument first. A box that one
 * types into usually searches within the text, and a held-out value shows whether it does. */
static GPtrArray *guess_filters(const Surplus *surplus, const ScJson *arguments)
{
    GPtrArray *filters = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) paths = sc_row_paths(surplus->kept);

    for (size_t i = 0; i < sc_json_length(arguments); i++) {
        const char *signs =
            sc_text_is_digits(sc_json_scalar_text(sc_json_at(arguments, i))) ? "=~" : "~=";

        for (; *signs; signs++) {
            for (guint k = 0; k < paths->len; k++)
                g_ptr_array_add(filters, g_strdup_printf("%s%c{%s}", (char *)paths->pdata[k],
                                                         *signs, sc_json_key_at(arguments, i)));
        }
    }
    if (surplus->kept_count)
        add_constant_filters(filters, surplus);
    return filters;
}

static ScPairing *explain_surplus(const Pairs *pairs)
{
    g_autoptr(GPtrArray) dropped = g_ptr_array_new();
    Surplus surplus = {.dropped = dropped};

    if (!find_surplus(pairs, &surplus))
        return NULL;

    g_autoptr(GPtrArray) filters = guess_filters(&surplus, pairs->source->visits[0].arguments);
    ScPairing *windowed = NULL;

    for (guint i = 0; i < MIN(filters->len, MAX_FILTERS_TRIED); i++) {
        g_autoptr(ScPairing) pairing = pair_with(pairs, filters->pdata[i]);

        if (pairing && !pairing->is_window) {
            sc_pairing_free(windowed);
            return g_steal_pointer(&pairing);
        }
        if (pairing && !windowed && strchr(pairing->where, '{'))
            windowed = g_steal_pointer(&pairing);
    }
    return windowed;
}

ScPairing *sc_pair(const ScTable *shown, const char *name, const ScEvidence *source,
                   const ScRecipe *rows, const char *key)
{
    g_autoptr(GPtrArray) keys = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) offered =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    Pairs pairs = {source, keys, offered};

    for (guint visit = 0; visit < source->count; visit++) {
        const GPtrArray *answers = source->visits[visit].answers;
        GPtrArray *keyed = g_ptr_array_new_with_free_func(keyed_free);

        for (guint i = 0; i < answers->len; i++)
            g_ptr_array_add(keyed, keyed_new(answers->pdata[i], rows, key));
        g_ptr_array_add(offered, keyed);
        g_ptr_array_add(keys, shown_keys(sc_table_rows(shown, visit), name));
    }

    g_autoptr(ScPairing) whole = pair_with(&pairs, NULL);
    g_autoptr(ScPairing) filtered = whole && !whole->is_window ? NULL : explain_surplus(&pairs);

    return filtered && (!whole || !filtered->is_window) ? g_steal_pointer(&filtered)
                                                        : g_steal_pointer(&whole);
}

const ScJson *sc_pairing_find_misfit(const ScPairing *pairing, const ScTable *shown,
                                     const char *name, const char *spec, char **text)
{
    for (guint visit = 0; visit < pairing->rows->len; visit++) {
        const ScJson *rows = pairing->rows->pdata[visit];
        const ScAnswer *answer = pairing->answers->pdata[visit];
        g_autoptr(GPtrArray) texts =
            answer ? sc_reader_texts(spec, rows, sc_answer_response(answer)->url) : NULL;

        for (guint i = 0; texts && i < texts->len; i++) {
            g_autofree char *own = sc_cell_text(sc_rows_at(sc_table_rows(shown, visit), i), name);

            if (sc_reads_the_same(own, texts->pdata[i]))
                continue;
            if (text)
                *text = g_steal_pointer(&own);
            return sc_json_at(rows, i);
        }
    }
    return NULL;
}
