#include <string.h>

#include "json/node.h"

#define INDENT "  "

typedef struct {
    GString *output;
    bool pretty;
    bool canonical;
    int depth;
} Writer;

static void write_value(Writer *writer, const ScJson *json);

static void write_escape(GString *output, char character)
{
    static const char meanings[] = "\"\\\b\f\n\r\t";
    static const char letters[] = "\"\\bfnrt";
    const char *found = character ? strchr(meanings, character) : NULL;

    if (found)
        g_string_append_c(g_string_append_c(output, '\\'), letters[found - meanings]);
    else
        g_string_append_printf(output, "\\u%04x", (unsigned)character);
}

static void write_valid_utf8(GString *output, const char *text, size_t length)
{
    if (g_utf8_validate_len(text, length, NULL)) {
        g_string_append_len(output, text, (gssize)length);
        return;
    }

    g_autofree char *valid = g_utf8_make_valid(text, (gssize)length);

    g_string_append(output, valid);
}

void sc_json_write_escaped(GString *output, const char *text, gssize length)
{
    const char *end = text + (length < 0 ? strlen(text) : (size_t)length);

    while (text < end) {
        const char *start = text;

        text = sc_json_skip_plain_text(text, end);
        write_valid_utf8(output, start, (size_t)(text - start));
        if (text < end)
            write_escape(output, *text++);
    }
}

/* The text of a parsed value, or of one of its children, less the white space between tokens. */
static void write_spelling(GString *output, const ScJson *json, size_t offset, size_t length)
{
    const char *at = json->spelling + offset, *end = at + length;

    if (json->is_compact || (*at != '{' && *at != '[')) {
        g_string_append_len(output, at, (gssize)length);
        return;
    }
    while (at < end) {
        const char *start = at;

        while (at < end && !sc_json_is_space(*at))
            at = *at == '"' ? sc_json_skip_string(at, end) : at + 1;
        g_string_append_len(output, start, at - start);
        while (at < end && sc_json_is_space(*at))
            at++;
    }
}

static void write_scalar(Writer *writer, const ScJson *json)
{
    size_t length = 0;
    const char *text = sc_json_node_text(json, &length);

    if (json->type != SC_JSON_STRING) {
        g_string_append(writer->output, text);
        return;
    }
    g_string_append_c(writer->output, '"');
    sc_json_write_escaped(writer->output, text, (gssize)length);
    g_string_append_c(writer->output, '"');
}

static void break_line(Writer *writer)
{
    if (!writer->pretty)
        return;
    g_string_append_c(writer->output, '\n');
    for (int i = 0; i < writer->depth; i++)
        g_string_append(writer->output, INDENT);
}

static int compare_members(const void *one, const void *other, void *user_data G_GNUC_UNUSED)
{
    return strcmp(sc_json_string(*(ScJson *const *)one), sc_json_string(*(ScJson *const *)other));
}

/* An object's keys and values in turn, ordered by key. They are borrowed. */
static ScJson **sorted_members(const ScJson *object, size_t count)
{
    ScJson **members = g_new(ScJson *, count);

    for (size_t i = 0; i < count; i++)
        members[i] = sc_json_node_child(object, i);
    g_qsort_with_data(members, (int)count / 2, 2 * sizeof *members, compare_members, NULL);
    return members;
}

/* A child that nobody has read is written from its spelling, without being made for good. */
static void write_child(Writer *writer, const ScJson *container, size_t position)
{
    const ScJsonChild *child = &container->children[position];

    if (child->value || writer->pretty || writer->canonical)
        write_value(writer, sc_json_node_child(container, position));
    else
        write_spelling(writer->output, container, child->offset, child->length);
}

static void write_children(Writer *writer, const ScJson *container, size_t count)
{
    bool is_object = container->type == SC_JSON_OBJECT;
    g_autofree ScJson **sorted =
        is_object && writer->canonical ? sorted_members(container, count) : NULL;

    writer->depth++;
    for (size_t i = 0; i < count; i++) {
        if (is_object && i % 2 == 1) {
            g_string_append(writer->output, writer->pretty ? ": " : ":");
        } else {
            if (i > 0)
                g_string_append_c(writer->output, ',');
            break_line(writer);
        }
        if (sorted)
            write_value(writer, sorted[i]);
        else
            write_child(writer, container, i);
    }
    writer->depth--;
    break_line(writer);
}

static void write_container(Writer *writer, const ScJson *json)
{
    size_t count = sc_json_node_count(json);
    bool is_object = json->type == SC_JSON_OBJECT;

    g_string_append_c(writer->output, is_object ? '{' : '[');
    if (count > 0)
        write_children(writer, json, count);
    g_string_append_c(writer->output, is_object ? '}' : ']');
}

/* Whether a value's source text is both up to date and in the form that is wanted. */
static bool spelling_serves(const Writer *writer, const ScJson *json)
{
    if (writer->canonical || (writer->pretty && sc_json_node_is_container(json)))
        return false;
    return sc_json_node_is_as_spelled(json);
}

static void write_value(Writer *writer, const ScJson *json)
{
    if (!json)
        g_string_append(writer->output, "null");
    else if (spelling_serves(writer, json))
        write_spelling(writer->output, json, 0, json->spelling_length);
    else if (sc_json_is_container(json))
        write_container(writer, json);
    else
        write_scalar(writer, json);
}

void sc_json_write(GString *output, const ScJson *json)
{
    write_value(&(Writer){.output = output}, json);
}

void sc_json_write_at(GString *output, const ScJson *array, size_t index)
{
    g_assert(sc_json_is(array, SC_JSON_ARRAY) && index < sc_json_node_count(array));
    write_child(&(Writer){.output = output}, array, index);
}

bool sc_json_write_member(GString *output, const ScJson *object, const char *key)
{
    size_t position = sc_json_is(object, SC_JSON_OBJECT) ? sc_json_node_find(object, key) : 0;

    if (position > 0)
        write_child(&(Writer){.output = output}, object, position);
    return position > 0;
}

static char *write_to_string(Writer writer, const ScJson *json)
{
    writer.output = g_string_new(NULL);
    write_value(&writer, json);
    return g_string_free(writer.output, FALSE);
}

char *sc_json_to_string(const ScJson *json)
{
    return write_to_string((Writer){0}, json);
}

char *sc_json_to_pretty(const ScJson *json)
{
    return write_to_string((Writer){.pretty = true}, json);
}

char *sc_json_to_canonical(const ScJson *json)
{
    return write_to_string((Writer){.canonical = true}, json);
}
