#include "extract/extract.h"

#include <string.h>

#include "base/bytes.h"
#include "base/text.h"
#include "extract/big_integers.h"
#include "extract/cut.h"
#include "extract/file.h"
#include "extract/no_results.h"
#include "extract/page_rows.h"
#include "extract/pick.h"
#include "extract/shape.h"
#include "extract/where.h"
#include "json/rows.h"

#define MAX_KEYS_NAMED 8

void sc_extraction_free(ScExtraction *extraction)
{
    if (!extraction)
        return;
    sc_json_unref(extraction->data);
    g_free(extraction->reason);
    g_free(extraction);
}

static void set_data(ScExtraction *extraction, ScJson *data)
{
    sc_json_unref(extraction->data);
    extraction->data = data;
}

/* Records that there are no rows. It takes `reason`, which may be NULL. */
static void find_no_rows(ScExtraction *extraction, ScFinding finding, char *reason)
{
    bool is_empty = finding == SC_FOUND_NO_RESULTS || finding == SC_FOUND_EMPTY_CONTAINER;

    extraction->finding = finding;
    extraction->has_gaps = false;
    set_data(extraction, is_empty ? sc_json_new_array() : NULL);
    g_free(extraction->reason);
    extraction->reason = reason;
}

/* Records a drift error as `finding` and returns true. Any other error is passed on. */
static bool absorb_drift(ScExtraction *extraction, ScFinding finding, const GError *cause,
                         GError **error)
{
    if (sc_error_code(cause) != SC_ERROR_DRIFT) {
        g_propagate_error(error, g_error_copy(cause));
        return false;
    }
    find_no_rows(extraction, finding, g_strdup(cause->message));
    return true;
}

/* A recipe without selectors gives the whole body. Then only a change of Content-Type can show that
 * the site has sent an error page instead. */
static void read_raw_body(const ScRecipe *recipe, ScAnswer *answer, ScExtraction *extraction)
{
    g_autofree char *learned = sc_media_type(recipe->content_type);
    g_autofree char *now = sc_headers_media_type(sc_answer_response(answer)->headers);
    size_t length;
    const char *text = sc_bytes_data(sc_answer_text(answer), &length);

    if (*learned && sc_text_equal(now, "text/html") && !sc_text_equal(learned, now))
        find_no_rows(extraction, SC_FOUND_WRONG_FORMAT,
                     g_strdup_printf("the answer is a page where %s was due", learned));
    else
        extraction->data = sc_json_new_string_with_length(text, length);
}

static bool read_page(const ScRecipe *recipe, ScAnswer *answer, ScExtraction *extraction,
                      GError **error)
{
    const ScDocument *document = sc_answer_page(answer, recipe->html, error);

    return document && sc_page_rows_read(recipe->html, document, extraction, error);
}

static bool read_within(const ScRecipe *recipe, ScAnswer *answer, ScExtraction *extraction,
                        GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autofree char *html = sc_answer_markup_within(answer, recipe->html->within, &cause);
    bool is_json = sc_answer_kind(answer) == SC_ANSWER_JSON;

    if (!html)
        return absorb_drift(extraction, is_json ? SC_FOUND_NOTHING : SC_FOUND_WRONG_FORMAT, cause,
                            error);
    if (*g_strchug(html))
        return read_page(recipe, answer, extraction, error);
    find_no_rows(extraction, SC_FOUND_NO_RESULTS, NULL);
    return true;
}

static bool decode(const ScRecipe *recipe, ScAnswer *answer, ScExtraction *extraction,
                   GError **error)
{
    g_autoptr(GError) cause = NULL;

    if (recipe->format != SC_FORMAT_HTML) {
        ScFinding if_absent =
            recipe->format == SC_FORMAT_EMBEDDED ? SC_FOUND_NOTHING : SC_FOUND_WRONG_FORMAT;

        extraction->data = sc_extract_root(recipe, answer, &cause);
        return extraction->data || absorb_drift(extraction, if_absent, cause, error);
    }
    if (!recipe->html) {
        read_raw_body(recipe, answer, extraction);
        return true;
    }
    if (recipe->html->within)
        return read_within(recipe, answer, extraction, error);
    if (sc_answer_kind(answer) != SC_ANSWER_JSON)
        return read_page(recipe, answer, extraction, error);
    find_no_rows(extraction, SC_FOUND_WRONG_FORMAT,
                 g_strdup("the answer is JSON where a page was due"));
    return true;
}

/* The ending of a message that names the keys which a value, or its first item, does have. */
static char *name_keys(const ScJson *value)
{
    const ScJson *object = sc_json_is(value, SC_JSON_ARRAY) ? sc_json_at(value, 0) : value;
    size_t count = sc_json_is(object, SC_JSON_OBJECT) ? sc_json_length(object) : 0;
    GString *text = g_string_new(NULL);

    for (size_t i = 0; i < MIN(count, MAX_KEYS_NAMED); i++)
        g_string_append_printf(text, "%s%.40s", i ? ", " : "; the keys there are ",
                               sc_json_key_at(object, i));
    if (count > MAX_KEYS_NAMED)
        g_string_append(text, ", …");
    return g_string_free(text, FALSE);
}

static char *explain_missing_path(const char *path, const ScJson *root)
{
    g_autofree char *part = g_strdup(path);
    g_autoptr(ScJson) nearest = NULL;

    for (size_t end = strlen(part); !nearest && end-- > 0;) {
        if (end == 0 || part[end] == '.' || part[end] == '[') {
            part[end] = '\0';
            nearest = sc_recipe_path_lookup(part, root);
        }
    }

    g_autofree char *keys = name_keys(nearest);

    if (*part)
        return g_strdup_printf("the path \"%s\" finds nothing after \"%s\"%s", path, part, keys);
    return g_strdup_printf("the path \"%s\" finds nothing%s", path, keys);
}

static bool has_only_nulls(const ScJson *list)
{
    for (size_t i = 0; i < sc_json_length(list); i++) {
        if (!sc_json_is(sc_json_at(list, i), SC_JSON_NULL))
            return false;
    }
    return true;
}

/* Returns why an empty list may only stand for an answer that is not the data, or NULL: list()
 * makes one of a key that was renamed too, and any line of text is a CSV header. */
static char *doubt_empty_list(const ScRecipe *recipe, ScAnswer *answer, const ScJson *root)
{
    const char *list = recipe->extract ? g_strrstr(recipe->extract, ".list()") : NULL;
    g_autofree char *path = list ? g_strndup(recipe->extract, list - recipe->extract) : NULL;
    g_autoptr(ScJson) value = path ? sc_recipe_path_lookup(path, root) : NULL;

    if (path && !value)
        return explain_missing_path(path, root);
    if (recipe->format != SC_FORMAT_CSV)
        return NULL;

    size_t length;
    const char *text = sc_bytes_data(sc_answer_text(answer), &length);
    g_auto(GStrv) names = sc_shape_row_keys(recipe);

    for (char **name = names; *name; name++) {
        if (sc_text_find(text, (gssize)length, *name))
            return NULL;
    }
    return g_strdup("the answer is one line, which has none of the columns that were learned");
}

static void find_empty_list(ScExtraction *extraction, char *doubt)
{
    find_no_rows(extraction, doubt ? SC_FOUND_EMPTY_CONTAINER : SC_FOUND_NO_RESULTS, doubt);
}

/* An API that was converted from XML gives a lone result in place of the list. Takes `value`. */
static ScJson *list_where_learned(const ScRecipe *recipe, ScJson *value)
{
    if (!sc_json_is(value, SC_JSON_OBJECT) || !sc_text_equal(sc_shape_type(recipe, NULL), "array"))
        return value;

    g_autoptr(ScJson) row = value;
    ScJson *list = sc_json_new_array();

    sc_json_append(list, row);

    g_autofree char *lost = recipe->pick ? sc_shape_lost_field(recipe, list) : NULL;

    if (recipe->pick && !lost)
        return list;
    sc_json_unref(list);
    return g_steal_pointer(&row);
}

static bool follow_path(const ScRecipe *recipe, ScAnswer *answer, ScExtraction *extraction,
                        GError **error)
{
    const char *text = recipe->extract ? recipe->extract : "";
    g_autoptr(ScPath) path = sc_path_parse(text, error);

    if (!path || !sc_cut_check(recipe, answer, extraction->data, error))
        return false;

    g_autoptr(ScJson) root = g_steal_pointer(&extraction->data);
    const ScJson *value = extraction->data =
        list_where_learned(recipe, sc_recipe_path_get(path, root));
    bool is_list = sc_json_is(value, SC_JSON_ARRAY);
    char *mismatch;

    if (!value)
        find_no_rows(extraction, SC_FOUND_NOTHING, explain_missing_path(text, root));
    else if (is_list && sc_json_length(value) == 0)
        find_empty_list(extraction, doubt_empty_list(recipe, answer, root));
    else if (sc_json_is(value, SC_JSON_NULL) || (is_list && has_only_nulls(value)))
        find_no_rows(extraction, SC_FOUND_NOTHING,
                     g_strdup_printf("the path \"%s\" finds only null", *text ? text : "."));
    else if ((mismatch = sc_shape_mismatch(recipe, root, value)))
        find_no_rows(extraction, SC_FOUND_NOTHING, mismatch);
    else
        extraction->rows_answered = sc_rows_count(value);
    return true;
}

/* A filter may read a field that was not picked, so `picked` still has a row for each raw one, and
 * its empty rows are dropped only here. */
static ScJson *filter_rows(const ScRecipe *recipe, const ScJson *picked, const ScJson *raw,
                           const ScJson *arguments, GError **error)
{
    g_autoptr(ScWhere) where = sc_where_new((const char *const *)recipe->where, arguments, error);

    if (where && !sc_json_is(raw, SC_JSON_ARRAY)) {
        sc_fail(error, SC_ERROR_DRIFT, "the data to filter is not a list");
        return NULL;
    }

    g_autoptr(GArray) selected = where ? sc_where_select(where, picked, raw, error) : NULL;
    ScJson *rows = selected ? sc_json_new_array() : NULL;

    for (guint i = 0; selected && i < selected->len; i++) {
        const ScJson *row = sc_json_at(picked, g_array_index(selected, size_t, i));

        if (!sc_json_is(row, SC_JSON_OBJECT) || sc_json_length(row))
            sc_json_append(rows, row);
    }
    return rows;
}

static bool is_blank(const ScJson *picked)
{
    if (!sc_json_is(picked, SC_JSON_ARRAY))
        return sc_json_is_container(picked) && sc_json_length(picked) == 0;
    for (size_t i = 0; i < sc_json_length(picked); i++) {
        const ScJson *row = sc_json_at(picked, i);

        if (sc_json_scalar_text(row) || sc_json_length(row))
            return false;
    }
    return true;
}

static bool pick_fields(const ScRecipe *recipe, ScPick *pick, ScPickEmpty empty,
                        ScExtraction *extraction, GError **error)
{
    g_autoptr(ScJson) raw = g_steal_pointer(&extraction->data);

    if (!(extraction->data = sc_pick_apply(pick, raw, empty, error)))
        return false;
    if (is_blank(extraction->data)) {
        g_autofree char *keys = name_keys(raw);

        find_no_rows(extraction, SC_FOUND_NOTHING,
                     g_strdup_printf("none of the picked fields was found%s", keys));
    } else if ((extraction->reason = sc_shape_lost_field(recipe, raw))) {
        extraction->finding = SC_FOUND_LOST_FIELD;
    }
    return true;
}

static bool has_field(const ScJson *row, const char *name)
{
    const ScJson *value = sc_json_get(row, name);

    return sc_json_type(value) != SC_JSON_NULL && !sc_text_equal(sc_json_string(value), "");
}

/* Records the required field that the most rows lack. */
static void find_gaps(char *const *required, ScExtraction *extraction)
{
    size_t count = sc_rows_count(extraction->data);
    g_autofree size_t *gaps = g_new0(size_t, g_strv_length((char **)required));
    size_t worst = 0;

    for (size_t i = 0; i < count; i++) {
        g_autoptr(ScJson) row = sc_rows_transient_at(extraction->data, i);

        for (size_t field = 0; required[field]; field++) {
            gaps[field] += !has_field(row, required[field]);
            worst = gaps[field] > gaps[worst] ? field : worst;
        }
    }
    extraction->has_gaps = gaps[worst] > 0;
    if (!extraction->has_gaps || extraction->reason)
        return;
    if (gaps[worst] == extraction->rows_answered)
        extraction->finding = SC_FOUND_LOST_FIELD;
    extraction->reason = g_strdup_printf("the field \"%s\" is missing from %zu of %zu rows",
                                         required[worst], gaps[worst], count);
}

/* Picking counts the rows that have each field, which usually saves a second pass over them. */
static bool may_have_gaps(char *const *required, const ScPick *pick, size_t rows)
{
    for (; required && *required; required++) {
        if (!pick || sc_pick_count_filled(pick, *required) < rows)
            return true;
    }
    return false;
}

static bool shape_rows(const ScRecipe *recipe, ScAnswer *answer, const ScJson *arguments,
                       ScExtraction *extraction, GError **error)
{
    g_autoptr(ScJson) raw = sc_json_ref(extraction->data);
    g_autoptr(ScPick) pick = NULL;
    bool filters = arguments ? recipe->where && recipe->where[0]
                             : sc_where_has_constant((const char *const *)recipe->where);

    if (recipe->pick && recipe->pick[0]) {
        if (!(pick = sc_pick_new((const char *const *)recipe->pick, error)))
            return false;
        sc_pick_set_base(pick, sc_answer_response(answer)->url);
        if (!pick_fields(recipe, pick, filters ? SC_PICK_KEEP_EMPTY : SC_PICK_DROP_EMPTY,
                         extraction, error))
            return false;
    }
    if (filters && extraction->data) {
        g_autoptr(GError) cause = NULL;

        set_data(extraction, filter_rows(recipe, extraction->data, raw, arguments, &cause));
        if (cause)
            return absorb_drift(extraction, SC_FOUND_NOTHING, cause, error);
        if (sc_json_length(extraction->data) == 0 && extraction->finding == SC_FOUND_DATA)
            find_no_rows(extraction, SC_FOUND_NO_RESULTS, NULL);
    }
    if (extraction->data && may_have_gaps(recipe->required, pick, extraction->rows_answered))
        find_gaps(recipe->required, extraction);
    if (extraction->data && !pick && recipe->format != SC_FORMAT_HTML)
        set_data(extraction, sc_quote_big_integers(extraction->data));
    return true;
}

/* Turns "nothing found" into "no results" if the answer is like the one to nonsense at learning. A
 * broken site also answers with an error status or an empty body, so in those cases the caller
 * still has to check that the example returns rows. */
static void apply_evidence(const ScRecipe *recipe, ScAnswer *answer, ScExtraction *extraction)
{
    int status = sc_answer_response(answer)->status;

    if (!sc_no_results_shown(recipe, answer))
        return;
    if (status >= 300 || (status != 204 && sc_answer_kind(answer) == SC_ANSWER_EMPTY))
        find_no_rows(extraction, SC_FOUND_EMPTY_CONTAINER, g_strdup(extraction->reason));
    else
        find_no_rows(extraction, SC_FOUND_NO_RESULTS, NULL);
}

bool sc_recipe_gives_file(const ScRecipe *recipe, const ScResponse *response)
{
    return recipe->format == SC_FORMAT_FILE ||
           (recipe->format == SC_FORMAT_HTML && !recipe->html && sc_file_is_binary(response));
}

static void read_file(const ScRecipe *recipe, const ScResponse *response, ScExtraction *extraction)
{
    const char *objection = sc_file_objection(response, recipe->content_type);

    if (objection) {
        find_no_rows(extraction, SC_FOUND_WRONG_FORMAT, g_strdup(objection));
    } else {
        extraction->data = sc_file_describe(response);
        extraction->rows_answered = 1;
    }
}

ScExtraction *sc_extract(const ScRecipe *recipe, ScAnswer *answer, const ScJson *arguments,
                         GError **error)
{
    g_autoptr(ScExtraction) extraction = g_new0(ScExtraction, 1);

    if (sc_recipe_gives_file(recipe, sc_answer_response(answer))) {
        read_file(recipe, sc_answer_response(answer), extraction);
        return g_steal_pointer(&extraction);
    }
    sc_answer_assume_charset(answer, recipe->charset);
    sc_answer_expect_prefix(answer, recipe->xssi_prefix);
    if (!decode(recipe, answer, extraction, error))
        return NULL;
    if (sc_no_results_notice_shown(recipe, answer))
        find_no_rows(extraction, SC_FOUND_NO_RESULTS, NULL);
    if (extraction->finding == SC_FOUND_DATA && !follow_path(recipe, answer, extraction, error))
        return NULL;
    if (extraction->finding == SC_FOUND_DATA &&
        !shape_rows(recipe, answer, arguments, extraction, error))
        return NULL;
    if (!extraction->data)
        apply_evidence(recipe, answer, extraction);
    return g_steal_pointer(&extraction);
}

ScJson *sc_extract_data(const ScRecipe *recipe, ScAnswer *answer, const ScJson *arguments,
                        GError **error)
{
    g_autoptr(ScExtraction) extraction = sc_extract(recipe, answer, arguments, error);

    if (extraction && !extraction->data)
        sc_fail(error, SC_ERROR_DRIFT, "%s", extraction->reason);
    return extraction ? g_steal_pointer(&extraction->data) : NULL;
}

char **sc_recipe_field_names(const ScRecipe *recipe)
{
    GPtrArray *names = g_ptr_array_new();

    for (char **entry = recipe->pick; entry && *entry; entry++)
        g_ptr_array_add(names, sc_pick_entry_name(*entry));
    for (guint i = 0; !recipe->pick && recipe->html && i < recipe->html->fields->len; i++) {
        const char *name = ((const ScField *)recipe->html->fields->pdata[i])->name;

        if (!strstr(name, SC_RECORD_FIELD_MARK))
            g_ptr_array_add(names, g_strdup(name));
    }
    g_ptr_array_add(names, NULL);
    return (char **)g_ptr_array_free(names, FALSE);
}

bool sc_recipe_is_selective(const ScRecipe *recipe)
{
    return recipe->html || recipe->embedded || recipe->extract || recipe->pick ||
           recipe->format == SC_FORMAT_FILE;
}

bool sc_recipe_filters_by_argument(const ScRecipe *recipe)
{
    g_auto(GStrv) params = sc_where_params((const char *const *)recipe->where);

    return *params != NULL;
}

void sc_recipe_adopt_format(ScRecipe *recipe, ScAnswer *answer)
{
    if (recipe->format != SC_FORMAT_JSON)
        return;
    sc_answer_assume_charset(answer, recipe->charset);
    sc_answer_data(answer, &recipe->format);
}
