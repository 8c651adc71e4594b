#include "contract/echo.h"

#include <string.h>

#include "base/text.h"
#include "extract/extract.h"
#include "spec/params.h"
#include "spec/site.h"
#include "template/role.h"
#include "json/rows.h"

/* The keys of a profile. Rows are recorded as digests. */
#define ECHOED "echoed"      /* the params whose example was in nearly every row */
#define UNECHOED "unechoed"  /* {param, rows}: a search whose example was not */
#define CONTRAST "contrast"  /* {param, rows, second, secondRows}: see sc_echo_record_contrast() */
#define PAGE "firstRows"     /* the first rows of the examples' page */
#define STAND_INS "standIns" /* true if the search answered nonsense with rows */

#define MAX_WORDS_SOUGHT 16
#define MAX_ROWS_READ 40
#define MAX_ROWS_CONTRASTED 16 /* few, since every call of such an operation digests them */
#define MAX_ROWS_COMPARED 200
#define MAX_DEPTH 4
#define MIN_EXAMPLE_BYTES 3
#define ECHOED_SHARE 0.9
#define MISSING_SHARE 0.6
#define MAX_CONTRAST_LIKENESS 0.5

static bool is_number(const char *text)
{
    return *text && !text[strspn(text, G_CSET_DIGITS)];
}

/* Digits turn up in texts by chance, so a number has to be a `whole` value. */
static bool holds_a_word(const ScJson *value, char **words, bool whole, int depth)
{
    for (size_t i = 0; depth < MAX_DEPTH && i < sc_json_length(value); i++) {
        if (holds_a_word(sc_json_at(value, i), words, whole, depth + 1))
            return true;
    }
    if (whole)
        return sc_text_equal(sc_json_scalar_text(value), words[0]);

    g_autofree char *text = sc_json_string(value) ? sc_text_fold(sc_json_string(value)) : NULL;

    for (char **word = words; text && *word; word++) {
        if (strstr(text, *word))
            return true;
    }
    return false;
}

/* A lone scalar is no row here. */
static size_t count_rows(const ScJson *rows, size_t most)
{
    return sc_json_is_container(rows) ? MIN(sc_rows_count(rows), most) : 0;
}

/* The share of the rows that hold a word of the value; negative if there is nothing to tell by. */
static double share_holding(const ScJson *rows, const ScJson *value)
{
    const char *text = sc_json_is(value, SC_JSON_BOOLEAN) ? NULL : sc_json_scalar_text(value);
    g_autofree char *folded = sc_text_fold(text ? text : "");
    g_auto(GStrv) words = g_str_tokenize_and_fold(folded, NULL, NULL);
    size_t count = count_rows(rows, MAX_ROWS_READ), holding = 0;

    if (count == 0 || !words[0])
        return -1;
    for (size_t i = 0; i < count; i++)
        holding += holds_a_word(sc_rows_at(rows, i), words, is_number(folded), 0);
    return (double)holding / (double)count;
}

static gint64 digest_of(const ScJson *row)
{
    g_autofree char *text = sc_json_to_canonical(row);

    return g_str_hash(text);
}

static void record_digests(ScJson *record, const char *key, const ScJson *rows, size_t max_rows)
{
    ScJson *digests = sc_json_set_array(record, key);

    for (size_t i = 0; i < count_rows(rows, max_rows); i++)
        sc_json_append_integer(digests, digest_of(sc_rows_at(rows, i)));
}

static GHashTable *digest_set(const ScJson *rows, size_t max_rows)
{
    GHashTable *digests = g_hash_table_new(NULL, NULL);

    for (size_t i = 0; i < count_rows(rows, max_rows); i++)
        g_hash_table_add(digests, GUINT_TO_POINTER(digest_of(sc_rows_at(rows, i))));
    return digests;
}

static size_t count_found(const ScJson *recorded, GHashTable *digests)
{
    size_t found = 0;

    for (size_t i = 0; i < sc_json_length(recorded); i++)
        found += g_hash_table_contains(
            digests, GUINT_TO_POINTER(sc_json_integer(sc_json_at(recorded, i), 0)));
    return found;
}

static bool is_half_or_more(size_t found, const ScJson *recorded)
{
    return found > 0 && 2 * found >= sc_json_length(recorded);
}

/* Arguments are compared as text, since an example may be a number where a call's value is not. */
static bool is_same_value(const ScJson *one, const ScJson *other)
{
    return sc_text_equal(sc_json_scalar_text(one), sc_json_scalar_text(other));
}

static bool is_paging_param(const ScOperation *op, const ScParam *param)
{
    return op->paging && sc_text_equal(op->paging->param, param->name);
}

static void record_unechoed(ScJson *profile, const ScParam *param, const ScJson *rows)
{
    ScJson *record = sc_json_set_object(profile, UNECHOED);

    sc_json_set_string(record, "param", param->name);
    record_digests(record, "rows", rows, MAX_ROWS_READ);
}

void sc_echo_record_page(ScJson *profile, const ScOperation *op, const ScJson *rows)
{
    if (op->paging)
        record_digests(profile, PAGE, rows, MAX_ROWS_CONTRASTED);
}

void sc_echo_record(ScJson *profile, const ScOperation *op, const ScJson *rows)
{
    ScJson *echoed = sc_json_set_array(profile, ECHOED);

    sc_echo_record_page(profile, op, rows);
    for (guint i = 0;
         i < op->params->len && !op->unproven_params && !sc_recipe_filters_by_argument(op->recipe);
         i++) {
        const ScParam *param = op->params->pdata[i];
        const char *example = sc_json_scalar_text(param->example);

        if (!example || is_paging_param(op, param))
            continue;
        if ((is_number(example) || strlen(example) >= MIN_EXAMPLE_BYTES) &&
            share_holding(rows, param->example) >= ECHOED_SHARE)
            sc_json_append_string(echoed, param->name);
        else if (sc_param_role(op, param) == SC_ROLE_SEARCH)
            record_unechoed(profile, param, rows);
    }
}

/* Returns the one param for which `arguments` differ from the examples, or NULL. */
static const ScParam *sole_difference(const ScOperation *op, const ScJson *arguments)
{
    const ScParam *differing = NULL;

    for (guint i = 0; i < op->params->len; i++) {
        const ScParam *param = op->params->pdata[i];
        const ScJson *value = sc_json_get(arguments, param->name);

        if (!value || is_same_value(value, param->example))
            continue;
        if (differing)
            return NULL;
        differing = param;
    }
    return differing;
}

static bool is_echoed(const ScJson *profile, const ScParam *param)
{
    g_auto(GStrv) echoed = sc_json_to_strv(sc_json_get(profile, ECHOED));

    return g_strv_contains((const char *const *)echoed, param->name);
}

void sc_echo_record_contrast(ScJson *profile, const ScOperation *op, const ScJson *rows,
                             const ScJson *second_arguments, const ScJson *second_rows)
{
    const ScParam *param = sole_difference(op, second_arguments);

    if (!param || is_paging_param(op, param) || is_echoed(profile, param) ||
        sc_param_role(op, param) == SC_ROLE_SEARCH)
        return;
    if (sc_recipe_filters_by_argument(op->recipe) || !sc_json_is(rows, SC_JSON_ARRAY) ||
        sc_rows_count(rows) == 0 || sc_rows_count(second_rows) == 0)
        return;

    g_autoptr(ScJson) second =
        sc_param_coerce(param, sc_json_get(second_arguments, param->name), NULL);
    g_autoptr(GHashTable) second_digests = digest_set(second_rows, G_MAXSIZE);
    g_autoptr(ScJson) record = sc_json_new_object();

    sc_json_set_string(record, "param", param->name);
    sc_json_set(record, "second", second);
    record_digests(record, "rows", rows, MAX_ROWS_CONTRASTED);
    record_digests(record, "secondRows", second_rows, MAX_ROWS_CONTRASTED);
    if (second && count_found(sc_json_get(record, "rows"), second_digests) == 0 &&
        sc_rows_likeness(rows, second_rows) < MAX_CONTRAST_LIKENESS)
        sc_json_set(profile, CONTRAST, record);
}

void sc_echo_record_stand_ins(ScJson *profile)
{
    sc_json_set_boolean(profile, STAND_INS, true);
}

void sc_echo_copy(ScJson *profile, const ScJson *from)
{
    static const char *const keys[] = {ECHOED, UNECHOED, CONTRAST, PAGE, STAND_INS, NULL};

    sc_json_merge_keys(profile, from, keys);
}

bool sc_echo_shows(const ScJson *rows, const ScJson *value)
{
    double share = share_holding(rows, value);

    return share < 0 || share >= MISSING_SHARE;
}

const char *sc_echo_missing(const ScJson *profile, const ScJson *arguments, const ScJson *rows)
{
    const ScJson *echoed = sc_json_get(profile, ECHOED);

    for (size_t i = 0; i < sc_json_length(echoed); i++) {
        const char *name = sc_json_string(sc_json_at(echoed, i));

        if (name && !sc_echo_shows(rows, sc_json_get(arguments, name)))
            return name;
    }
    return NULL;
}

static const ScParam *recorded_param(const ScJson *record, const ScOperation *op)
{
    const char *name = sc_json_get_string(record, "param");

    return name ? sc_operation_find_param(op, name) : NULL;
}

const char *sc_echo_repeated(const ScJson *profile, const ScOperation *op, const ScJson *arguments,
                             const ScJson *rows)
{
    const ScJson *record = sc_json_get(profile, UNECHOED);
    const ScParam *param = recorded_param(record, op);
    const ScJson *value = param ? sc_json_get(arguments, param->name) : NULL;

    if (!value || !param->example || is_same_value(value, param->example))
        return NULL;

    const ScJson *recorded = sc_json_get(record, "rows");
    g_autoptr(GHashTable) digests = digest_set(rows, MAX_ROWS_COMPARED);

    return is_half_or_more(count_found(recorded, digests), recorded) ? param->name : NULL;
}

bool sc_echo_mixed(const ScJson *profile, const ScOperation *op, const ScJson *arguments,
                   const ScJson *rows, ScEchoContrast *contrast)
{
    const ScJson *record = sc_json_get(profile, CONTRAST);
    const ScParam *param = recorded_param(record, op);
    const ScJson *value = param ? sc_json_get(arguments, param->name) : NULL;

    if (!value)
        return false;
    *contrast = (ScEchoContrast){param->name, sc_json_get(record, "second")};

    const ScJson *first_rows = sc_json_get(record, "rows");
    const ScJson *second_rows = sc_json_get(record, "secondRows");
    g_autoptr(GHashTable) digests = digest_set(rows, MAX_ROWS_CONTRASTED);
    size_t of_first = count_found(first_rows, digests);
    size_t of_second = count_found(second_rows, digests);

    if (of_first > 0 && of_second > 0)
        return true;
    if (of_first > 0)
        return !is_same_value(value, param->example) && is_half_or_more(of_first, first_rows);
    return !is_same_value(value, contrast->second_example) &&
           is_half_or_more(of_second, second_rows);
}

bool sc_echo_page_repeated(const ScJson *profile, const ScOperation *op, const ScJson *arguments,
                           const ScJson *rows)
{
    const ScParam *param = sc_operation_find_param(op, op->paging->param);

    if (!param || is_same_value(sc_json_get(arguments, param->name), param->example))
        return false;

    const ScJson *recorded = sc_json_get(profile, PAGE);
    g_autoptr(GHashTable) digests = digest_set(rows, MAX_ROWS_CONTRASTED);

    return is_half_or_more(count_found(recorded, digests), recorded);
}

static bool shows_each_word(const ScJson *rows, const char *text)
{
    g_auto(GStrv) words = g_strsplit(text, " ", MAX_WORDS_SOUGHT);

    for (char **word = words; *word; word++) {
        g_autoptr(ScJson) value = sc_json_new_string(*word);

        if (!sc_echo_shows(rows, value))
            return false;
    }
    return true;
}

const char *sc_echo_stood_in(const ScJson *profile, const ScOperation *op, const ScJson *arguments,
                             const ScJson *rows)
{
    for (guint i = 0; i < op->params->len && sc_json_get_boolean(profile, STAND_INS); i++) {
        const ScParam *param = op->params->pdata[i];
        const char *text = sc_json_get_string(arguments, param->name);

        if (text && is_echoed(profile, param))
            return shows_each_word(rows, text) ? NULL : param->name;
    }
    return NULL;
}
