/* The evidence is {status, keys, values}. `keys` lists every path in the answer to a nonsense
 * value, and `values` holds the counts and messages by which that answer differed from one with
 * rows. A later answer must have exactly those keys. So rows that have only moved to another path,
 * and bring new keys with them, are never taken for "no results". */
#include "extract/no_results.h"

#include "base/regex.h"
#include "base/text.h"
#include "extract/paths.h"
#include "html/document.h"
#include "html/selector.h"
#include "json/path.h"

#define MAX_KEYS 100

#define COUNT_KEY "(?i)(total|count|found|hits|results|matches|size)[^.]*$"
#define PLAIN_MESSAGE "^[^\\d]{1,80}$"

/* Adds each scalar and empty container by its path; a list is known by its first item. */
static void list_leaves(ScJson *leaves, GString *path, const ScJson *value)
{
    size_t length = path->len;
    bool is_list = sc_json_is(value, SC_JSON_ARRAY);
    size_t count = is_list ? MIN(sc_json_length(value), 1) : sc_json_length(value);

    if (count == 0)
        sc_json_set(leaves, length ? path->str : ".", value);
    for (size_t i = 0; i < count && sc_json_length(leaves) <= MAX_KEYS; i++) {
        if (is_list)
            g_string_append(path, "[0]");
        else
            sc_path_append_key(path, sc_json_key_at(value, i));
        list_leaves(leaves, path, sc_json_at(value, i));
        g_string_truncate(path, length);
    }
}

/* The answer's leaves by path. An empty body has none; an answer that lacks the recipe's JSON gives
 * NULL. */
static ScJson *answer_leaves(const ScRecipe *recipe, ScAnswer *answer)
{
    g_autoptr(ScJson) root = sc_extract_root(recipe, answer, NULL);
    g_autoptr(GString) path = g_string_new(NULL);

    if (!root && sc_answer_kind(answer) != SC_ANSWER_EMPTY)
        return NULL;

    ScJson *leaves = sc_json_new_object();

    if (root)
        list_leaves(leaves, path, root);
    return leaves;
}

/* Whether the value would be the same for any search that finds nothing. */
static bool is_telling(const char *key, const ScJson *value, const char *nonsense)
{
    const char *text = sc_json_string(value);

    if (text)
        return sc_regex_occurs(PLAIN_MESSAGE, text, -1) && !sc_text_contains_folded(text, nonsense);
    if (sc_json_is(value, SC_JSON_NUMBER))
        return sc_json_integer(value, -1) == 0 && sc_regex_occurs(COUNT_KEY, key, -1);
    return true;
}

ScJson *sc_no_results_learn(const ScRecipe *recipe, ScAnswer *with_rows, ScAnswer *without_rows,
                            const ScJson *data, const char *nonsense)
{
    int status = sc_answer_response(without_rows)->status;
    bool is_page = recipe->format == SC_FORMAT_HTML;

    if ((is_page && sc_answer_kind(without_rows) != SC_ANSWER_EMPTY) ||
        (status >= 300 && status != 404))
        return NULL;

    g_autoptr(ScJson) usual = sc_extract_root(recipe, with_rows, NULL);
    g_autoptr(ScJson) leaves = sc_json_is(data, SC_JSON_ARRAY) || sc_json_length(data)
                                   ? NULL
                                   : answer_leaves(recipe, without_rows);

    if ((!usual && !is_page) || !leaves || sc_json_length(leaves) > MAX_KEYS)
        return NULL;

    ScJson *evidence = sc_json_new_object();

    sc_json_set_integer(evidence, "status", status);

    ScJson *keys = sc_json_set_array(evidence, "keys");
    ScJson *values = sc_json_set_object(evidence, "values");

    for (size_t i = 0; i < sc_json_length(leaves); i++) {
        const char *key = sc_json_key_at(leaves, i);
        const ScJson *value = sc_json_at(leaves, i);
        g_autoptr(ScJson) usual_value = sc_path_lookup(key, usual);

        sc_json_append_string(keys, key);
        if (is_telling(key, value, nonsense) && !(usual_value && sc_json_equal(value, usual_value)))
            sc_json_set(values, key, value);
    }
    return evidence;
}

bool sc_no_results_shown(const ScRecipe *recipe, ScAnswer *answer)
{
    const ScJson *keys = sc_json_get(recipe->no_results, "keys");
    const ScJson *values = sc_json_get(recipe->no_results, "values");

    if (sc_json_get_integer(recipe->no_results, "status", -1) != sc_answer_response(answer)->status)
        return false;

    g_autoptr(ScJson) leaves = answer_leaves(recipe, answer);

    if (!leaves || sc_json_length(leaves) != sc_json_length(keys))
        return false;
    for (size_t i = 0; i < sc_json_length(keys); i++) {
        const char *key = sc_json_string(sc_json_at(keys, i));
        const ScJson *value = key ? sc_json_get(leaves, key) : NULL;
        const ScJson *expected = key ? sc_json_get(values, key) : NULL;

        if (!value || (expected && !sc_json_equal(value, expected)))
            return false;
    }
    return true;
}

ScJson *sc_no_results_notice_new(const char *selector)
{
    ScJson *evidence = sc_json_new_object();

    sc_json_set_string(evidence, "notice", selector);
    return evidence;
}

bool sc_no_results_notice_shown(const ScRecipe *recipe, ScAnswer *answer)
{
    const char *css = sc_json_get_string(recipe->no_results, "notice");
    const ScDocument *document = css ? sc_answer_page(answer, recipe->html, NULL) : NULL;

    return document && sc_select_first(sc_document_visible(document), css);
}
