#include "extract/outline.h"

#include "base/text.h"
#include "json/path.h"

#define MAX_LINES 60
#define MAX_MEMBERS 24
#define MAX_SAMPLE_CHARACTERS 48
#define MAX_DEPTH 8

static void add_scalar(ScJson *lines, const char *path, const ScJson *value)
{
    const char *type = sc_json_type_name(sc_json_type(value));
    const char *text = sc_json_scalar_text(value);
    const char *quote = sc_json_string(value) ? "\"" : "";
    g_autofree char *line = sc_text_collapse(text ? text : "", -1);
    g_autofree char *sample = sc_text_shorten(line, -1, MAX_SAMPLE_CHARACTERS);

    sc_json_append_printf(lines, "%s: %s%s%s%s%s", path, type, text ? " " : "", quote, sample,
                          quote);
}

/* Items of one type are sketched once, as [*]; a mixed list is a tuple, sketched by position. */
static bool is_uniform(const ScJson *list)
{
    for (size_t i = 1; i < MIN(sc_json_length(list), MAX_MEMBERS); i++) {
        if (sc_json_type(sc_json_at(list, i)) != sc_json_type(sc_json_at(list, 0)))
            return false;
    }
    return true;
}

/* Adds the lines for a value, down to `depth` levels. Returns whether anything lies deeper. */
static bool sketch(ScJson *lines, GString *path, const ScJson *value, int depth)
{
    const char *name = path->len ? path->str : ".";
    size_t length = path->len, count = sc_json_length(value);
    bool is_list = sc_json_is(value, SC_JSON_ARRAY);
    bool as_one = is_list && is_uniform(value);
    bool hidden = depth == 0 && count > 0;

    if (is_list)
        sc_json_append_printf(lines, "%s: array of %zu", name, count);
    else if (!sc_json_is_container(value))
        add_scalar(lines, name, value);
    else if (depth == 0 || count == 0 || count > MAX_MEMBERS)
        sc_json_append_printf(lines, "%s: object with %zu keys", name, count);

    for (size_t i = 0; depth > 0 && i < MIN(count, as_one ? 1 : MAX_MEMBERS); i++) {
        if (sc_json_length(lines) > MAX_LINES)
            break;
        if (as_one)
            g_string_append(path, "[*]");
        else if (is_list)
            g_string_append_printf(path, "[%zu]", i);
        else
            sc_path_append_key(path, sc_json_key_at(value, i));
        hidden |= sketch(lines, path, sc_json_at(value, i), depth - !as_one);
        g_string_truncate(path, length);
    }
    return hidden;
}

/* Goes one level deeper at a time for as long as the lines fit, so that a large first member does
 * not crowd out the ones after it. */
ScJson *sc_outline_json(const ScJson *json)
{
    g_autoptr(GString) path = g_string_new(NULL);
    ScJson *outline = NULL;
    bool hidden = true;

    for (int depth = 1; hidden && depth <= MAX_DEPTH; depth++) {
        g_autoptr(ScJson) lines = sc_json_new_array();

        hidden = sketch(lines, path, json, depth);
        if (outline && sc_json_length(lines) > MAX_LINES)
            break;
        sc_json_unref(outline);
        outline = g_steal_pointer(&lines);
    }
    return outline;
}
