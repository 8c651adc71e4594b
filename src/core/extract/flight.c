#include "extract/flight.h"

#include <string.h>

#include "base/bytes.h"
#include "base/text.h"
#include "extract/filing.h"
#include "extract/graph.h"

#define MAX_REFERENCE_HOPS 16

/* An element is ["$", type, key, props]. */
enum {
    ELEMENT_TYPE = 1,
    ELEMENT_PROPS = 3
};

typedef struct {
    ScGraph graph;
    GHashTable *referenced; /* row ids */
    ScJson *props, *text, *meta, *json_ld;
} Flight;

static size_t skip_hex(const char *text, size_t at, size_t length, size_t *number)
{
    for (*number = 0; at < length && g_ascii_isxdigit(text[at]); at++)
        *number = MIN(*number * 16 + g_ascii_xdigit_value(text[at]), length);
    return at;
}

/* Rows are `id:JSON` and a line end, or `id:Tlength,text`. The other tags hold no data. */
static ScJson *read_rows(GBytes *stream, GPtrArray *ids)
{
    size_t length, count;
    const char *text = sc_bytes_data(stream, &length);
    ScJson *rows = sc_json_new_array();

    for (size_t at = 0; at < length;) {
        size_t colon = skip_hex(text, at, length, &count);
        bool is_row = colon + 1 < length && text[colon] == ':';
        g_autofree char *id = g_strndup(text + at, colon - at);
        g_autoptr(ScJson) value = NULL;

        if (is_row && text[colon + 1] == 'T') {
            size_t start = MIN(skip_hex(text, colon + 2, length, &count) + 1, length);

            at = MIN(start + count, length);
            value = sc_json_new_string_with_length(text + start, at - start);
        } else {
            const char *line_end = memchr(text + colon, '\n', length - colon);

            at = line_end ? (size_t)(line_end + 1 - text) : length;
            value = is_row ? sc_json_parse(text + colon + 1, at - colon - 1, NULL) : NULL;
        }
        if (value) {
            sc_json_append(rows, value);
            g_ptr_array_add(ids, g_steal_pointer(&id));
        }
    }
    return rows;
}

static bool is_element(const ScJson *value)
{
    return sc_json_is(value, SC_JSON_ARRAY) &&
           sc_text_equal(sc_json_string(sc_json_at(value, 0)), "$");
}

/* A reference is "$1a", "$L1a" or "$@1a", perhaps followed by ":key:key". Returns its row id and
 * its keys, or NULL for any other value. */
static char **split_reference(const ScJson *value)
{
    const char *text = sc_json_string(value);

    if (!text || *text++ != '$')
        return NULL;
    text += *text == 'L' || *text == '@';

    size_t digits = strspn(text, "0123456789abcdef");

    return digits && (!text[digits] || text[digits] == ':') ? g_strsplit(text, ":", -1) : NULL;
}

static const ScJson *step_into(const ScJson *value, const char *key)
{
    if (is_element(value) && sc_text_equal(key, "props"))
        return sc_json_at(value, ELEMENT_PROPS);
    if (sc_json_is(value, SC_JSON_ARRAY))
        return sc_json_at(value, g_ascii_strtoull(key, NULL, 10));
    return sc_json_get(value, key);
}

static const ScJson *dereference(const ScJson *value, const ScGraph *graph)
{
    for (int hops = 0; hops < MAX_REFERENCE_HOPS; hops++) {
        g_auto(GStrv) steps = split_reference(value);

        if (!steps)
            return value;
        value = g_hash_table_lookup(graph->by_id, steps[0]);
        for (char **step = steps + 1; *step; step++)
            value = step_into(value, *step);
    }
    return NULL;
}

/* An element inside data reads as null, since each element is filed on its own. */
static ScJson *follow_flight(const ScJson *value, const ScGraph *graph)
{
    const ScJson *target = dereference(value, graph);
    const char *text = sc_json_string(target);

    if (!target || is_element(target) || sc_text_equal(text, "$undefined"))
        return sc_json_new_null();
    if (text && g_str_has_prefix(text, "$$"))
        return sc_json_new_string(text + 1);
    if (text && (g_str_has_prefix(text, "$D") || g_str_has_prefix(text, "$n")))
        return sc_json_new_string(text + 2); /* a date, or a big integer */
    return target == value ? NULL : sc_json_ref(target);
}

static void file_prop(Flight *flight, const char *name, const ScJson *value)
{
    g_autoptr(ScJson) data =
        sc_text_equal(name, "children") ? NULL : sc_graph_expand(&flight->graph, value);

    if (sc_json_type(data) != SC_JSON_NULL)
        sc_file_under(flight->props, name, data);
}

static void file_props(Flight *flight, const ScJson *props)
{
    for (size_t i = 0; sc_json_key_at(props, i); i++)
        file_prop(flight, sc_json_key_at(props, i), sc_json_at(props, i));
}

/* The text directly inside an element, without that of its child elements. */
static char *own_text(const Flight *flight, const ScJson *children)
{
    bool is_list = sc_json_is(children, SC_JSON_ARRAY) && !is_element(children);
    GString *text = g_string_new(NULL);

    for (size_t i = 0; i < (is_list ? sc_json_length(children) : 1); i++) {
        const ScJson *child = is_list ? sc_json_at(children, i) : children;
        g_autoptr(ScJson) target = follow_flight(child, &flight->graph);
        const ScJson *piece = target ? target : child;

        if (sc_json_string(piece) || sc_json_is(piece, SC_JSON_NUMBER))
            g_string_append(text, sc_json_scalar_text(piece));
    }
    return g_strstrip(g_string_free(text, FALSE));
}

static void file_tag(Flight *flight, const char *tag, const ScJson *props)
{
    const ScJson *html = sc_json_get(sc_json_get(props, "dangerouslySetInnerHTML"), "__html");
    g_autofree char *text = own_text(flight, html ? html : sc_json_get(props, "children"));
    const char *name = sc_json_get_string(props, sc_json_get(props, "name") ? "name" : "property");

    if (sc_text_equal(sc_json_get_string(props, "type"), "application/ld+json")) {
        g_autoptr(ScJson) json = sc_json_parse(text, -1, NULL);

        sc_file_json_ld(flight->json_ld, json);
    } else if (sc_text_equal(tag, "meta") && name) {
        sc_json_set(flight->meta, name, sc_json_get(props, "content"));
    } else if (*text && !sc_text_equal(tag, "script") && !sc_text_equal(tag, "style")) {
        g_autoptr(ScJson) string = sc_json_new_string(text);

        sc_file_under(flight->text, tag, string);
    }
}

static void visit(Flight *flight, const ScJson *value)
{
    g_auto(GStrv) reference = split_reference(value);

    if (reference)
        g_hash_table_add(flight->referenced, g_strdup(reference[0]));
    if (is_element(value)) {
        const char *type = sc_json_string(sc_json_at(value, ELEMENT_TYPE));
        const ScJson *props = dereference(sc_json_at(value, ELEMENT_PROPS), &flight->graph);

        if (type && *type != '$')
            file_tag(flight, type, props);
        else
            file_props(flight, props);
    }
    for (size_t i = 0; i < sc_json_length(value); i++)
        visit(flight, sc_json_at(value, i));
}

/* Files the rows that nothing refers to, such as the result of a server action. */
static void file_loose_rows(Flight *flight, const ScJson *rows, const GPtrArray *ids)
{
    for (size_t i = 0; i < sc_json_length(rows); i++) {
        const ScJson *row = sc_json_at(rows, i);

        if (g_hash_table_contains(flight->referenced, ids->pdata[i]))
            continue;
        if (sc_json_is(row, SC_JSON_ARRAY))
            file_prop(flight, "rows", row);
        else
            file_props(flight, row);
    }
}

ScJson *sc_flight_read(GBytes *stream)
{
    g_autoptr(GPtrArray) ids = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(ScJson) rows = read_rows(stream, ids);
    g_autoptr(GHashTable) referenced = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) by_id = g_hash_table_new(g_str_hash, g_str_equal);
    ScJson *data = sc_json_new_object();
    Flight flight = {.graph = {.follow = follow_flight, .by_id = by_id}, .referenced = referenced};

    flight.props = sc_json_set_object(data, "props");
    flight.json_ld = sc_json_set_object(data, "json-ld");
    flight.text = sc_json_set_object(data, "text");
    flight.meta = sc_json_set_object(data, "meta");
    for (guint i = 0; i < ids->len; i++)
        g_hash_table_insert(by_id, ids->pdata[i], sc_json_at(rows, i));
    for (guint i = 0; i < ids->len; i++)
        visit(&flight, sc_json_at(rows, i));
    file_loose_rows(&flight, rows, ids);
    return data;
}
