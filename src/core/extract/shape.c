#include "extract/shape.h"

#include <string.h>

#include "base/regex.h"
#include "base/text.h"
#include "extract/paths.h"
#include "extract/pick.h"
#include "json/rows.h"

#define MAX_SHAPE_DEPTH 6
#define MAX_SHAPE_PATHS 200
#define MAX_SAMPLES 200
#define MIN_PATHS_TO_JUDGE 4
#define OPTIONAL "null"

/* Samples of the values at one key path, and whether any of their parents lacked that key. */
typedef struct {
    char *key;
    GPtrArray *values;
    bool has_gaps;
    int depth;
} Place;

static Place *place_new(char *key, int depth)
{
    Place *place = g_new0(Place, 1);

    place->key = key;
    place->values = g_ptr_array_new_with_free_func((GDestroyNotify)sc_json_unref);
    place->depth = depth;
    return place;
}

static void place_free(Place *place)
{
    g_free(place->key);
    g_ptr_array_unref(place->values);
    g_free(place);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Place, place_free)

static void place_add(Place *place, const ScJson *value)
{
    if (!value)
        place->has_gaps = true;
    else if (place->values->len < MAX_SAMPLES)
        g_ptr_array_add(place->values, sc_json_ref(value));
}

static void place_add_children(Place *place, const ScJson *container)
{
    for (size_t i = 0; i < sc_json_length(container); i++)
        place_add(place, sc_json_at(container, i));
}

static const char *place_type(const Place *place)
{
    if (place->has_gaps || place->values->len == 0)
        return OPTIONAL;

    ScJsonType type = sc_json_type(place->values->pdata[0]);

    for (guint i = 1; i < place->values->len; i++) {
        if (sc_json_type(place->values->pdata[i]) != type)
            return OPTIONAL;
    }
    return sc_json_type_name(type);
}

bool sc_key_is_id(const char *key)
{
    return sc_regex_occurs("^\\d+$|\\d{4}|:\\d|^(?=.*\\d.*\\d)[\\w-]{16,}$", key, -1);
}

static bool is_keyed_by_ids(const ScJson *object)
{
    for (size_t i = 0; i < sc_json_length(object); i++) {
        if (!sc_key_is_id(sc_json_key_at(object, i)))
            return false;
    }
    return sc_json_length(object) > 0;
}

static void queue_members(GQueue *queue, const Place *place)
{
    const ScJson *first = place->values->pdata[0];

    for (size_t i = 0; i < MIN(sc_json_length(first), MAX_SHAPE_PATHS); i++) {
        const char *name = sc_json_key_at(first, i);
        GString *key = g_string_new(place->key);

        sc_path_append_key(key, name);

        Place *member = place_new(g_string_free(key, FALSE), place->depth + 1);

        for (guint j = 0; j < place->values->len; j++)
            place_add(member, sc_json_get(place->values->pdata[j], name));
        g_queue_push_tail(queue, member);
    }
}

static void queue_children(GQueue *queue, const Place *place)
{
    const ScJson *first = place->values->pdata[0];
    bool is_list = sc_json_is(first, SC_JSON_ARRAY);

    if (!is_list && !is_keyed_by_ids(first)) {
        queue_members(queue, place);
        return;
    }

    const char *step = is_list ? "[]" : *place->key ? ".*" : "*";
    Place *items = place_new(g_strconcat(place->key, step, NULL), place->depth + 1);

    for (guint i = 0; i < place->values->len; i++)
        place_add_children(items, place->values->pdata[i]);
    g_queue_push_tail(queue, items);
}

/* Records `start`, which it takes, and all below it. It goes breadth first, so that the cap on
 * paths drops only the deepest. */
static void record_below(ScJson *shape, Place *start)
{
    GQueue queue = G_QUEUE_INIT;

    g_queue_push_tail(&queue, start);
    while (queue.length) {
        g_autoptr(Place) place = g_queue_pop_head(&queue);
        const char *type = place_type(place);

        if (sc_json_length(shape) >= MAX_SHAPE_PATHS || place->values->len == 0)
            continue;
        if (*place->key && !sc_json_get(shape, place->key))
            sc_json_set_string(shape, place->key, type);
        if (place->depth < MAX_SHAPE_DEPTH && !sc_text_equal(type, OPTIONAL) &&
            sc_json_is_container(place->values->pdata[0]))
            queue_children(&queue, place);
    }
}

/* Whether the path gives a list of what [*] collects, which a later join() makes one text. */
static bool has_wildcard(const char *path)
{
    const char *wildcard = path ? g_strrstr(path, "[*]") : NULL;

    return wildcard && !strstr(wildcard, ".join(");
}

static char *path_to_key(const char *path)
{
    return sc_text_replace(path ? path + (*path == '.') : "", "[*]", "[]");
}

/* A pick entry's key in the shape. `in_list` says that the rows are the items of a list at
 * `extract`, and not the value there itself. */
static char *entry_key(const ScRecipe *recipe, const char *entry, bool in_list)
{
    g_autofree char *base = path_to_key(recipe->extract);
    g_autofree char *path = sc_pick_entry_path(entry);
    g_autofree char *field = path_to_key(path);
    bool needs_dot = (*base || in_list) && *field && *field != '[';

    return g_strconcat(base, in_list ? "[]" : "", needs_dot ? "." : "", field, NULL);
}

static void record_entry(ScJson *shape, const ScRecipe *recipe, const char *entry,
                         const ScJson *value, bool in_list)
{
    g_autofree char *path = sc_pick_entry_path(entry);
    g_autoptr(Place) place = place_new(entry_key(recipe, entry, in_list), 0);

    if (!sc_pick_entry_has_one_path(entry))
        return;
    for (size_t i = 0; i < MIN(sc_rows_count(value), MAX_SAMPLES); i++) {
        g_autoptr(ScJson) found = sc_recipe_path_lookup(path, sc_rows_at(value, i));

        if (found && has_wildcard(path))
            place_add_children(place, found);
        else
            place_add(place, found);
    }
    sc_json_set_string(shape, place->key, place_type(place));
}

/* Whether the rows are items of the lists at the path, and not the values that [*] collects. */
static bool rows_are_items(const char *path, const ScJson *root)
{
    g_autofree char *first = sc_text_replace(path, "[*]", "[0]");
    g_autoptr(ScJson) value = sc_recipe_path_lookup(first, root);

    return sc_json_is(value, SC_JSON_ARRAY);
}

ScJson *sc_shape_learn(const ScRecipe *recipe, ScAnswer *answer)
{
    const char *path = recipe->extract ? recipe->extract : "";
    g_autoptr(ScJson) root =
        recipe->format == SC_FORMAT_HTML ? NULL : sc_extract_root(recipe, answer, NULL);
    g_autoptr(ScJson) value = root ? sc_recipe_path_lookup(path, root) : NULL;

    if (!value)
        return NULL;

    ScJson *shape = sc_json_new_object();
    bool in_list = rows_are_items(path, root);
    Place *start = place_new(path_to_key(path), 0);

    for (char **entry = recipe->pick; entry && *entry; entry++)
        record_entry(shape, recipe, *entry, value, in_list);
    if (has_wildcard(path) && !in_list)
        place_add_children(start, value);
    else
        place_add(start, value);
    record_below(shape, start);
    return shape;
}

ScJson *sc_shape_merge(const ScJson *one, const ScJson *other)
{
    if (!one || !other)
        return sc_json_copy(one ? one : other);

    ScJson *shape = sc_json_new_object();

    for (size_t i = 0; i < sc_json_length(one); i++) {
        const char *key = sc_json_key_at(one, i);
        const char *type = sc_json_get_string(one, key);
        bool agreed = sc_text_equal(type, sc_json_get_string(other, key));

        sc_json_set_string(shape, key, agreed ? type : OPTIONAL);
    }
    return shape;
}

static char *recorded_key(const ScRecipe *recipe, const char *entry)
{
    g_autofree char *key = entry_key(recipe, entry, true);

    return sc_json_get(recipe->shape, key) ? g_steal_pointer(&key)
                                           : entry_key(recipe, entry, false);
}

ScJson *sc_shape_of_picked(const ScRecipe *recipe)
{
    g_autoptr(ScJson) shape = sc_json_new_object();
    g_autofree char *base = path_to_key(recipe->extract);

    sc_json_set(shape, base, sc_json_get(recipe->shape, base));
    for (char **entry = recipe->pick; entry && *entry; entry++) {
        g_autofree char *key = recorded_key(recipe, *entry);

        sc_json_set(shape, key, sc_json_get(recipe->shape, key));
    }
    return sc_json_length(shape) ? g_steal_pointer(&shape) : NULL;
}

char **sc_shape_row_keys(const ScRecipe *recipe)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();

    for (size_t i = 0; i < sc_json_length(recipe->shape); i++) {
        const char *key = sc_json_key_at(recipe->shape, i);
        const char *dot = strrchr(key, '.');
        const char *name = dot ? dot + 1 : key;
        g_autofree char *key_in_row = strpbrk(name, "]*") ? NULL : recorded_key(recipe, name);

        if (sc_text_equal(key, key_in_row))
            g_strv_builder_add(names, name);
    }
    return g_strv_builder_end(names);
}

static const char *root_type(const ScJson *shape)
{
    const char *first = sc_json_key_at(shape, 0);

    if (!first)
        return NULL;
    return *first == '[' && first[1] != '"' ? "array" : "object";
}

const char *sc_shape_type(const ScRecipe *recipe, const char *entry)
{
    g_autofree char *path = entry ? sc_pick_entry_path(entry) : g_strdup(recipe->extract);
    g_autofree char *key = entry ? recorded_key(recipe, entry) : path_to_key(path);
    const char *type = *key ? sc_json_get_string(recipe->shape, key) : root_type(recipe->shape);

    if (!type || sc_text_equal(type, OPTIONAL))
        return NULL;
    return has_wildcard(path) ? "array" : type;
}

/* Shapes written by other programs record an integer past 2^53-1 as the string it is printed as. */
static bool has_type(const ScJson *value, const char *type)
{
    if (sc_json_is(value, SC_JSON_NUMBER) && sc_text_equal(type, "string"))
        return sc_regex_occurs("^-?\\d{16,}$", sc_json_scalar_text(value), -1);
    return value && sc_text_equal(sc_json_type_name(sc_json_type(value)), type);
}

/* Whether the answer can show if the path remains. An empty list shows nothing about its items. */
static bool can_judge(const char *path, const ScJson *root)
{
    const char *last_item = g_strrstr(path, "[0]");
    g_autofree char *item = last_item ? g_strndup(path, last_item - path + strlen("[0]")) : NULL;
    g_autoptr(ScJson) found = item ? sc_recipe_path_lookup(item, root) : NULL;

    return !strchr(path, '*') && (!item || found);
}

static char *explain_lost_paths(const ScRecipe *recipe, const ScJson *root)
{
    g_autofree char *base = path_to_key(recipe->extract);
    size_t judged = 0, remaining = 0;

    for (size_t i = 0; i < sc_json_length(recipe->shape); i++) {
        const char *key = sc_json_key_at(recipe->shape, i);
        const char *type = sc_json_string(sc_json_at(recipe->shape, i));
        g_autofree char *path = sc_text_replace(key, "[]", "[0]");

        if (!g_str_has_prefix(key, base) || sc_text_equal(type, OPTIONAL) || !can_judge(path, root))
            continue;

        g_autoptr(ScJson) value = sc_recipe_path_lookup(path, root);

        judged++;
        remaining += value != NULL;
    }
    if (judged < MIN_PATHS_TO_JUDGE || remaining * 2 >= judged)
        return NULL;
    return g_strdup_printf("only %zu of the %zu key paths that were learned remain", remaining,
                           judged);
}

/* The rest of `key`, if it names something inside the objects at `row_key`; else NULL. */
static const char *key_in_row(const char *key, const char *row_key)
{
    const char *rest = g_str_has_prefix(key, row_key) ? key + strlen(row_key) : "";

    return *rest && !g_str_has_prefix(rest, "[]") ? rest : NULL;
}

/* Whether the rows at `row_key` had a required value at learning, and now have none of their keys.
 */
static bool are_hollow(const ScJson *shape, const char *row_key, const ScJson *rows)
{
    bool is_value_due = false;

    for (size_t row = 0; row < MIN(sc_rows_count(rows), MAX_SAMPLES); row++) {
        for (size_t i = 0; i < sc_json_length(shape); i++) {
            const char *key = key_in_row(sc_json_key_at(shape, i), row_key);
            const char *type = sc_json_string(sc_json_at(shape, i));

            /* An object is judged by its members, unless their names are ids. */
            if (!key || (sc_text_equal(type, "object") && !strchr(key, '*')))
                continue;

            g_autofree char *path = sc_text_replace(key, "[]", "[0]");
            g_autoptr(ScJson) value = sc_recipe_path_lookup(path, sc_rows_at(rows, row));

            if (sc_json_type(value) != SC_JSON_NULL)
                return false;
            is_value_due |= !sc_text_equal(type, OPTIONAL);
        }
    }
    return is_value_due;
}

/* Tries as the rows both the value itself, and the items of each of its outermost lists. */
static bool has_hollow_rows(const ScRecipe *recipe, const ScJson *value)
{
    g_autofree char *base = path_to_key(recipe->extract);

    for (size_t i = 0; i < sc_json_length(recipe->shape); i++) {
        const char *key = sc_json_key_at(recipe->shape, i);
        const char *rest = g_str_has_prefix(key, base) ? key + strlen(base) : "";
        const char *items = strstr(rest, "[]");

        if (!sc_text_equal(items, "[]"))
            continue;

        g_autofree char *path = g_strndup(rest, items - rest);
        g_autoptr(ScJson) list = sc_recipe_path_lookup(path, value);

        if (sc_json_is(list, SC_JSON_ARRAY) && are_hollow(recipe->shape, key, list))
            return true;
    }
    return are_hollow(recipe->shape, base, value);
}

char *sc_shape_mismatch(const ScRecipe *recipe, const ScJson *root, const ScJson *value)
{
    const char *type = recipe->format == SC_FORMAT_HTML ? NULL : sc_shape_type(recipe, NULL);

    if (type && !has_type(value, type))
        return g_strdup_printf("the value at \"%s\" changed its type from %s to %s",
                               recipe->extract ? recipe->extract : ".", type,
                               sc_json_type_name(sc_json_type(value)));
    /* Picked fields are judged one by one, and nothing else reaches the caller. */
    if (recipe->pick && recipe->pick[0])
        return NULL;

    char *reason = explain_lost_paths(recipe, root);

    if (!reason && has_hollow_rows(recipe, value))
        return g_strdup("every key that was learned for the rows is missing or null");
    return reason;
}

static char *explain_lost_entry(const char *entry, const char *type, const ScJson *value)
{
    g_autofree char *text = sc_pick_entry_path(entry);
    g_autoptr(ScPath) path = sc_path_parse(text, NULL);
    ScJsonType seen = SC_JSON_NULL;

    for (size_t i = 0; i < sc_rows_count(value); i++) {
        g_autoptr(ScJson) found = sc_recipe_path_get(path, sc_rows_at(value, i));

        if (has_type(found, type))
            return NULL;
        seen = MAX(seen, sc_json_type(found));
    }

    g_autofree char *name = sc_pick_entry_name(entry);

    if (seen == SC_JSON_NULL)
        return g_strdup_printf("the field \"%s\" is missing from every row", name);
    return g_strdup_printf("the field \"%s\" changed its type from %s to %s", name, type,
                           sc_json_type_name(seen));
}

char *sc_shape_lost_field(const ScRecipe *recipe, const ScJson *value)
{
    for (char **entry = recipe->pick; recipe->shape && *entry; entry++) {
        const char *type = sc_shape_type(recipe, *entry);
        char *reason = type ? explain_lost_entry(*entry, type, value) : NULL;

        if (reason)
            return reason;
    }
    return NULL;
}
