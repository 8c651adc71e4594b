#include "json/path.h"

#include <string.h>

#include "base/limits.h"
#include "base/text.h"
#include "json/functions.h"

/* Characters that a bare key cannot hold, or that mean something where paths are written. */
#define NEEDS_QUOTING ".[]~=,\"\\"

typedef enum {
    STEP_KEY,
    STEP_INDEX,
    STEP_EACH,
    STEP_FUNCTION, /* its `key` is its spelling */
} StepKind;

typedef struct {
    StepKind kind;
    char *key;
    size_t index;
    ScPathFunction function;
    char *argument;
} Step;

struct ScPath {
    GArray *steps;
};

static void step_clear(void *step)
{
    g_free(((Step *)step)->key);
    g_free(((Step *)step)->argument);
}

/* Each reader moves the cursor on and returns what is wrong there, or NULL. */

static const char *read_quoted_key(const char **cursor, Step *step)
{
    g_autoptr(GBytes) rest = g_bytes_new_static(*cursor, strlen(*cursor));
    g_autoptr(ScJson) key = sc_json_parse_at(rest, 0, NULL);
    size_t start = 0;
    size_t end = 0;

    if (!sc_json_span(key, &start, &end))
        return "the quoted key is not a JSON string";
    *step = (Step){.kind = STEP_KEY, .key = g_strdup(sc_json_string(key))};
    *cursor += end;
    return NULL;
}

static const char *read_bracket(const char **cursor, Step *step)
{
    const char *fault = NULL;
    char *end = NULL;

    if (*++*cursor == '"') {
        fault = read_quoted_key(cursor, step);
    } else if (**cursor == '*') {
        step->kind = STEP_EACH;
        ++*cursor;
    } else if (g_ascii_isdigit(**cursor)) {
        *step = (Step){.kind = STEP_INDEX, .index = g_ascii_strtoull(*cursor, &end, 10)};
        *cursor = end;
    } else {
        fault = "expected a number, * or a \"quoted key\" after \"[\"";
    }
    if (fault || **cursor != ']')
        return fault ? fault : "expected \"]\"";
    ++*cursor;
    return NULL;
}

/* Returns the length of the function at `text`, or 0. Fills `step` if there is one. */
static size_t read_function(const char *text, Step *step)
{
    size_t name_length = strspn(text, G_CSET_a_2_z G_CSET_DIGITS);
    ScPathFunction function =
        text[name_length] == '(' ? sc_path_function_named(text, name_length) : SC_PATH_NO_FUNCTION;

    if (function == SC_PATH_NO_FUNCTION)
        return 0;

    const char *end = text + name_length + 1;
    Step quoted = {0};

    if (function == SC_PATH_JOIN && *end == '"' && read_quoted_key(&end, &quoted))
        return 0;

    g_autofree char *argument = quoted.key;

    if (*end++ != ')')
        return 0;
    if (step)
        *step = (Step){.kind = STEP_FUNCTION,
                       .key = g_strndup(text, end - text),
                       .function = function,
                       .argument = g_steal_pointer(&argument)};
    return end - text;
}

size_t sc_path_function_length(const char *text)
{
    return read_function(text, NULL);
}

static const char *read_step(const char **cursor, Step *step)
{
    if (**cursor == '.')
        ++*cursor;
    if (**cursor == '[')
        return read_bracket(cursor, step);

    size_t length = sc_path_function_length(*cursor);

    if (length && strchr(".[", (*cursor)[length])) {
        *cursor += read_function(*cursor, step);
        return NULL;
    }
    length = strcspn(*cursor, ".[]");
    if (length == 0)
        return **cursor == ']' ? "\"]\" without \"[\"" : "expected a key";
    *step = (Step){.kind = STEP_KEY, .key = g_strndup(*cursor, length)};
    *cursor += length;
    return NULL;
}

ScPath *sc_path_parse(const char *text, GError **error)
{
    g_autoptr(ScPath) path = g_new(ScPath, 1);
    const char *cursor = !text || sc_text_equal(text, ".") ? "" : text;
    const char *fault = NULL;

    path->steps = g_array_new(FALSE, FALSE, sizeof(Step));
    g_array_set_clear_func(path->steps, step_clear);
    while (*cursor && !fault) {
        Step step = {0};

        fault = path->steps->len < SC_MAX_JSON_DEPTH ? read_step(&cursor, &step) : "too many steps";
        g_array_append_val(path->steps, step);
    }
    if (!fault)
        return g_steal_pointer(&path);

    g_autofree char *shown = sc_text_shorten(text, -1, SC_MAX_QUOTE_CHARACTERS);

    sc_fail(error, SC_ERROR_INPUT, "bad path \"%s\" at position %td: %s", shown, cursor - text + 1,
            fault);
    return NULL;
}

void sc_path_free(ScPath *path)
{
    if (!path)
        return;
    g_array_unref(path->steps);
    g_free(path);
}

/* The container that a value is, or that it holds as text. Owned; NULL if there is none. */
static ScJson *open_container(const ScJson *value)
{
    size_t length = 0;
    const char *text = sc_json_string_with_length(value, &length);
    g_autoptr(ScJson) opened =
        text ? sc_json_parse(text, (gssize)length, NULL) : sc_json_ref(value);

    return sc_json_is_container(opened) ? g_steal_pointer(&opened) : NULL;
}

/* An array's item by an index written as text, or NULL. */
static ScJson *item_named(const ScJson *array, const char *digits)
{
    guint64 index = 0;

    if (!sc_json_is(array, SC_JSON_ARRAY) ||
        !g_ascii_string_to_unsigned(digits, 10, 0, G_MAXUINT, &index, NULL))
        return NULL;
    return sc_json_at(array, index);
}

/* For a key that ends in *: the first member whose key starts with the rest. */
static ScJson *member_like(const ScJson *object, const char *pattern)
{
    size_t length = strlen(pattern);

    if (length < 2 || pattern[length - 1] != '*')
        return NULL;
    for (size_t i = 0; sc_json_key_at(object, i); i++) {
        if (strncmp(sc_json_key_at(object, i), pattern, length - 1) == 0)
            return sc_json_at(object, i);
    }
    return NULL;
}

static const ScJson *child_at(const ScJson *container, const Step *step)
{
    if (step->kind == STEP_INDEX)
        return sc_json_is(container, SC_JSON_ARRAY) ? sc_json_at(container, step->index) : NULL;
    if (sc_json_is(container, SC_JSON_ARRAY))
        return item_named(container, step->key);

    const ScJson *member = sc_json_get(container, step->key);

    return member ? member : member_like(container, step->key);
}

/* A run of steps, which ends at the path's end or at a join(). */
typedef struct {
    const Step *steps;
    guint end;
    ScMarkupReader read_markup;
} Walk;

static ScJson *follow(const Walk *walk, guint next, const ScJson *value);

static ScJson *collect(const Walk *walk, guint next, const ScJson *array)
{
    g_autoptr(ScJson) collected = sc_json_new_array();
    bool any = sc_json_length(array) == 0;

    for (size_t i = 0; i < sc_json_length(array); i++) {
        g_autoptr(ScJson) found = follow(walk, next, sc_json_at(array, i));

        any = any || found;
        if (!sc_json_is(found, SC_JSON_ARRAY)) {
            sc_json_append(collected, found);
            continue;
        }
        for (size_t j = 0; j < sc_json_length(found); j++)
            sc_json_append(collected, sc_json_at(found, j));
    }
    return any ? g_steal_pointer(&collected) : NULL;
}

static ScJson *call(const Walk *walk, const Step *step, const ScJson *value)
{
    bool reads_text = step->function == SC_PATH_TEXT || step->function == SC_PATH_JOIN ||
                      step->function == SC_PATH_LIST || step->function == SC_PATH_BASE64;
    g_autoptr(ScJson) container = open_container(value);
    const ScJson *member = sc_json_get(container, step->key);

    if (member || !value)
        return sc_json_ref(member);
    return sc_path_function_apply(step->function, step->argument, reads_text ? value : container,
                                  walk->read_markup);
}

/* An element with no children and no attributes is "" in XML, so that too lacks the key. */
static bool lacks_list(const Walk *walk, guint next, const ScJson *parent)
{
    return next < walk->end && walk->steps[next].function == SC_PATH_LIST &&
           (sc_json_is(parent, SC_JSON_OBJECT) || sc_text_equal(sc_json_string(parent), ""));
}

static ScJson *follow(const Walk *walk, guint next, const ScJson *value)
{
    if (next == walk->end || !value)
        return sc_json_ref(value);

    const Step *step = &walk->steps[next];

    if (step->kind == STEP_FUNCTION) {
        g_autoptr(ScJson) result = call(walk, step, value);

        return follow(walk, next + 1, result);
    }

    g_autoptr(ScJson) container = open_container(value);

    if (container && sc_text_equal(step->key, "*") && !sc_json_get(container, "*"))
        return collect(walk, next + 1, container);
    if (step->kind == STEP_EACH)
        return sc_json_is(container, SC_JSON_ARRAY) ? collect(walk, next + 1, container) : NULL;

    const ScJson *child = child_at(container, step);
    bool is_empty =
        !child && step->key && lacks_list(walk, next + 1, container ? container : value);
    g_autoptr(ScJson) empty = is_empty ? sc_json_new_array() : NULL;

    return follow(walk, next + 1, is_empty ? empty : child);
}

ScJson *sc_path_get_reading(const ScPath *path, const ScJson *root, ScMarkupReader read_markup)
{
    Walk walk = {.steps = (const Step *)(void *)path->steps->data, .read_markup = read_markup};
    ScJson *value = sc_json_ref(root);

    for (guint start = 0; start < path->steps->len; start = walk.end) {
        g_autoptr(ScJson) before = value;

        walk.end = start + 1;
        while (walk.end < path->steps->len && walk.steps[walk.end].function != SC_PATH_JOIN)
            walk.end++;
        value = follow(&walk, start, before);
    }
    return value;
}

ScJson *sc_path_get(const ScPath *path, const ScJson *root)
{
    return sc_path_get_reading(path, root, NULL);
}

bool sc_path_write_plain(GString *output, const ScPath *path, const ScJson *root)
{
    for (guint i = 0; i < path->steps->len; i++) {
        const Step *step = &g_array_index(path->steps, Step, i);

        if (step->kind != STEP_KEY)
            return false;
        if (i + 1 == path->steps->len)
            return sc_json_write_member(output, root, step->key);
        root = sc_json_get(root, step->key);
    }
    return false;
}

ScJson *sc_path_lookup(const char *text, const ScJson *root)
{
    g_autoptr(ScPath) path = sc_path_parse(text, NULL);

    return path ? sc_path_get(path, root) : NULL;
}

void sc_path_append_key(GString *path, const char *key)
{
    if (*key && !strpbrk(key, NEEDS_QUOTING) && !strstr(key, " || ") &&
        !g_str_has_prefix(key, "link:") && !sc_path_function_length(key)) {
        g_string_append_printf(path, "%s%s", path->len > 0 ? "." : "", key);
        return;
    }
    g_string_append(path, "[\"");
    sc_json_write_escaped(path, key, -1);
    g_string_append(path, "\"]");
}

static ScJson *first_member(const ScJson *object, const char *key)
{
    for (size_t i = 0; sc_json_key_at(object, i); i++) {
        if (sc_text_equal(sc_json_key_at(object, i), key))
            return sc_json_at(object, i);
    }
    return NULL;
}

ScJson *sc_pointer_get(const ScJson *root, const char *pointer)
{
    ScJson *value = (ScJson *)root;

    while (value && *pointer == '/') {
        g_autofree char *token = g_strndup(pointer + 1, strcspn(pointer + 1, "/"));
        g_autofree char *with_slashes = sc_text_replace(token, "~1", "/");
        g_autofree char *key = sc_text_replace(with_slashes, "~0", "~");

        value =
            sc_json_is(value, SC_JSON_ARRAY) ? item_named(value, key) : first_member(value, key);
        pointer += 1 + strlen(token);
    }
    return *pointer ? NULL : value;
}

void sc_pointer_append_key(GString *pointer, const char *key)
{
    g_autofree char *with_tildes = sc_text_replace(key, "~", "~0");
    g_autofree char *token = sc_text_replace(with_tildes, "/", "~1");

    g_string_append(g_string_append_c(pointer, '/'), token);
}
