#include "contract/gaps.h"

#include <string.h>

#include "base/limits.h"
#include "base/text.h"
#include "contract/digest.h"
#include "contract/kind.h"
#include "extract/pick.h"
#include "paging/rows.h"
#include "json/path.h"
#include "json/rows.h"

#define MAX_ERRORS_READ 100
#define MAX_ROWS_READ 200

/* Appends a path's keys, each with a dot after it. Indexes, filters and functions are left out. */
static void append_keys(GString *keys, const char *path)
{
    for (const char *at = path ? path : ""; *at;) {
        size_t length = strcspn(at, ".[(");

        if (length && at[length] != '(')
            g_string_append_printf(keys, "%.*s.", (int)length, at);
        at += length;
        at += *at == '[' ? strcspn(at, "]") : *at == '(' ? strcspn(at, ")") : 0;
        at += *at != '\0';
    }
}

static bool overlap(const char *keys, const char *others)
{
    return g_str_has_prefix(keys, others) || g_str_has_prefix(others, keys);
}

static bool reads_keys(const ScRecipe *recipe, const char *keys)
{
    g_autoptr(GString) read = g_string_new(NULL);

    append_keys(read, recipe->extract);

    size_t length = read->len;

    for (char **entry = recipe->pick; entry && *entry && !recipe->where; entry++) {
        g_auto(GStrv) paths = sc_pick_entry_paths(*entry);

        for (char **path = paths; *path; path++) {
            append_keys(read, *path);
            if (overlap(read->str, keys))
                return true;
            g_string_truncate(read, length);
        }
    }
    return (!recipe->pick || recipe->where) && overlap(read->str, keys);
}

/* Returns the keys that lead to the null which an error has left. That is at the error's path, or
 * above it where a field may not be null (GraphQL, section 6.4.4). */
static char *keys_of_null(const ScJson *value, const ScJson *path)
{
    GString *keys = g_string_new("data.");

    for (size_t i = 0; i < sc_json_length(path) && sc_json_is_container(value); i++) {
        const ScJson *step = sc_json_at(path, i);
        const char *key = sc_json_string(step);

        if (key)
            g_string_append_printf(keys, "%s.", key);
        value = key ? sc_json_get(value, key) : sc_json_at(value, (size_t)sc_json_integer(step, 0));
    }
    return g_string_free(keys, FALSE);
}

static bool holds_null(const ScJson *value)
{
    for (size_t i = 0; i < sc_json_length(value); i++) {
        if (holds_null(sc_json_at(value, i)))
            return true;
    }
    return sc_json_type(value) == SC_JSON_NULL;
}

/* Adds to `found` the digest and the message of each error that may have cost the recipe a value.
 * One with no path may be about any null. */
static void find_errors_in(const ScJson *result, const ScRecipe *recipe, ScAnswer *answer,
                           ScJson *found)
{
    const ScJson *errors = sc_json_get(result, "errors");
    const ScJson *data = errors ? sc_json_get(result, "data") : NULL;
    g_autoptr(ScJson) rows = data ? sc_page_raw_rows(recipe, answer) : NULL;
    bool has_null = data && holds_null(rows);

    for (size_t i = 0; data && i < MIN(sc_json_length(errors), MAX_ERRORS_READ); i++) {
        const char *message = sc_json_get_string(sc_json_at(errors, i), "message");
        const ScJson *path = sc_json_get(sc_json_at(errors, i), "path");
        g_autofree char *keys = sc_json_length(path) ? keys_of_null(data, path) : NULL;
        g_autofree char *wording = message ? sc_wording(message, -1, NULL) : NULL;

        if (message && (keys ? reads_keys(recipe, keys) : has_null))
            sc_json_set_string(found, sc_digest(keys ? keys : wording, -1).text, message);
    }
}

static ScJson *find_errors(const ScRecipe *recipe, ScAnswer *answer)
{
    const ScJson *root = recipe->format == SC_FORMAT_JSON ? sc_answer_json(answer, NULL) : NULL;
    ScJson *found = sc_json_new_object();
    bool is_batch =
        sc_json_is(root, SC_JSON_ARRAY) && recipe->extract && strstr(recipe->extract, "].data");

    find_errors_in(root, recipe, answer, found);
    for (size_t i = 0; is_batch && i < sc_json_length(root); i++)
        find_errors_in(sc_json_at(root, i), recipe, answer, found);
    return found;
}

void sc_gaps_record(ScJson *contract, const ScRecipe *recipe, ScAnswer *answer)
{
    g_autoptr(ScJson) errors = find_errors(recipe, answer);
    g_autoptr(GString) known = g_string_new(sc_json_get_string(contract, "errors"));

    for (size_t i = 0; i < sc_json_length(errors); i++)
        sc_digests_add(known, sc_digests_at(sc_json_key_at(errors, i), 0));
    sc_json_set_string(contract, "errors", known->len ? known->str : NULL);
    if (sc_answer_response(answer)->unfinished)
        sc_json_set_boolean(contract, "endless", true);
}

bool sc_gaps_check_errors(const ScJson *contract, const ScRecipe *recipe, ScAnswer *answer,
                          GError **error)
{
    g_autoptr(ScJson) errors = find_errors(recipe, answer);

    for (size_t i = 0; i < sc_json_length(errors); i++) {
        if (sc_digests_have(sc_json_get_string(contract, "errors"),
                            sc_digests_at(sc_json_key_at(errors, i), 0)))
            continue;

        g_autofree char *quote =
            sc_text_shorten(sc_json_string(sc_json_at(errors, i)), -1, SC_MAX_QUOTE_CHARACTERS);

        sc_fail(error, SC_ERROR_SERVER, "the site gave only a part of the data, and says: %s",
                quote);
        return sc_advise(error, "try again later; if the site always answers so, learn the "
                                "operation again with these arguments as one of its examples");
    }
    return true;
}

bool sc_gaps_check_stream(const ScJson *contract, ScAnswer *answer, GError **error)
{
    if (!sc_answer_response(answer)->unfinished || sc_json_get_boolean(contract, "endless"))
        return true;
    sc_fail(error, SC_ERROR_SERVER,
            "the data is incomplete: the event stream was still sending when its time ran out");
    return sc_advise(error, "try again; if the stream never ends, learn the operation again, and "
                            "calls will give its first events");
}

/* Returns, borrowed, the only key of `one` that `other` lacks, or NULL. */
static const char *sole_extra_key(const ScJson *one, const ScJson *other)
{
    const char *extra = NULL, *key;

    for (size_t i = 0; (key = sc_json_key_at(one, i)); i++) {
        if (sc_json_get(other, key))
            continue;
        if (extra)
            return NULL;
        extra = key;
    }
    return extra;
}

static bool are_of_one_kind(const ScJson *one, const ScJson *other)
{
    const char *text = sc_json_scalar_text(one), *other_text = sc_json_scalar_text(other);

    return text && other_text && sc_json_type(one) == sc_json_type(other) &&
           sc_kind_of(text) == sc_kind_of(other_text);
}

/* `parents` are the objects, one from each row, in which the field is due. Returns the key that has
 * taken its place in all that lack it, borrowed, or NULL. */
static const char *find_new_key(const GPtrArray *parents, const char *key)
{
    const ScJson *usual = NULL;
    const char *found = NULL;

    for (guint i = 0; !usual && i < parents->len; i++)
        usual = sc_json_get(parents->pdata[i], key) ? parents->pdata[i] : NULL;
    for (guint i = 0; usual && i < parents->len; i++) {
        const ScJson *parent = parents->pdata[i];
        const char *extra = sole_extra_key(parent, usual);

        if (sc_json_get(parent, key))
            continue;
        if (!extra || (found && !g_str_equal(found, extra)) || !sole_extra_key(usual, parent) ||
            !are_of_one_kind(sc_json_get(parent, extra), sc_json_get(usual, key)))
            return NULL;
        found = extra;
    }
    return found;
}

bool sc_gaps_check_keys(const ScRecipe *recipe, ScAnswer *answer, GError **error)
{
    g_autoptr(ScJson) rows =
        recipe->pick && recipe->required ? sc_page_raw_rows(recipe, answer) : NULL;

    for (char **entry = recipe->pick; rows && *entry; entry++) {
        g_autofree char *name = sc_pick_entry_name(*entry);
        g_autofree char *path = sc_pick_entry_path(*entry);
        const char *dot = strrchr(path, '.');
        g_autofree char *above = g_strndup(path, dot ? dot - path : 0);
        g_autoptr(GPtrArray) parents =
            g_ptr_array_new_with_free_func((GDestroyNotify)sc_json_unref);

        if (!sc_pick_entry_has_one_path(*entry) ||
            !sc_text_listed(name, (const char *const *)recipe->required))
            continue;
        for (size_t i = 0; i < MIN(sc_rows_count(rows), MAX_ROWS_READ); i++)
            g_ptr_array_add(parents, sc_path_lookup(above, sc_rows_at(rows, i)));

        const char *key = find_new_key(parents, dot ? dot + 1 : path);

        if (key)
            return sc_fail(error, SC_ERROR_DRIFT,
                           "the field \"%s\" is missing from some rows, which have \"%s\" in its "
                           "place",
                           name, key);
    }
    return true;
}
