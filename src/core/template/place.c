#include "template/place.h"

#include <string.h>

#include "base/text.h"
#include "traffic/header_kind.h"

#define MAX_INDEX 100000

static const struct {
    const char *word;
    ScLayerKind kind;
    bool repeats;
} keyed_layers[] = {
    {"query", SC_LAYER_QUERY, true}, {"form", SC_LAYER_FORM, true},
    {"part", SC_LAYER_PART, true},   {"header", SC_LAYER_HEADER, false},
    {"json", SC_LAYER_JSON, false},
};

static bool read_index(const char **cursor, guint *index)
{
    char *end;

    if (!g_ascii_isdigit(**cursor))
        return false;

    guint64 number = g_ascii_strtoull(*cursor, &end, 10);

    *cursor = end;
    *index = (guint)number;
    return number <= MAX_INDEX;
}

static bool parse_segments(const char *rest, ScLayer *layer)
{
    if (!read_index(&rest, &layer->index))
        return false;

    layer->kind = *rest == '-' ? SC_LAYER_SPAN : SC_LAYER_PATH;
    layer->last = layer->index;
    if (*rest == '-') {
        rest++;
        if (!read_index(&rest, &layer->last))
            return false;
    }
    return !*rest && layer->last >= layer->index;
}

static bool parse_key(const char *rest, bool repeats, ScLayer *layer)
{
    if (repeats && *rest == '[') {
        rest++;
        if (!read_index(&rest, &layer->index) || *rest++ != ']')
            return false;
    }
    if (*rest != ':')
        return false;
    layer->key = rest + 1;
    return true;
}

bool sc_layer_parse(const char *step, ScLayer *layer, GError **error)
{
    *layer = (ScLayer){.kind = SC_LAYER_BODY, .key = ""};
    if (sc_text_equal(step, "body"))
        return true;
    if (sc_text_equal(step, SC_STEP_BASE64) || sc_text_equal(step, SC_STEP_PADDED_BASE64)) {
        layer->kind = SC_LAYER_BASE64;
        return true;
    }
    if (sc_text_equal(step, SC_STEP_PERCENT)) {
        layer->kind = SC_LAYER_PERCENT;
        return true;
    }
    if (g_str_has_prefix(step, "path:") && parse_segments(step + strlen("path:"), layer))
        return true;

    for (size_t i = 0; i < G_N_ELEMENTS(keyed_layers); i++) {
        const char *word = keyed_layers[i].word;

        layer->kind = keyed_layers[i].kind;
        if (g_str_has_prefix(step, word) &&
            parse_key(step + strlen(word), keyed_layers[i].repeats, layer))
            return true;
    }
    return sc_fail(error, SC_ERROR_INPUT, "\"%s\" is not a step to a place in a request", step);
}

bool sc_place_starts_in(char *const *at, ScLayerKind kind)
{
    ScLayer layer;

    return at[0] && sc_layer_parse(at[0], &layer, NULL) && layer.kind == kind;
}

bool sc_place_in_path(char *const *at)
{
    return sc_place_starts_in(at, SC_LAYER_PATH) || sc_place_starts_in(at, SC_LAYER_SPAN);
}

bool sc_place_is_key(char *const *at)
{
    return at[0] && at[1] && sc_text_equal(at[g_strv_length((char **)at) - 1], SC_STEP_KEY);
}

bool sc_place_is_echo(char *const *at)
{
    static const char *const echoes[] = {"header:referer", "header:origin", "header:cookie", NULL};

    return at[0] && sc_text_listed(at[0], echoes);
}

bool sc_place_is_form_field(char *const *at)
{
    return (sc_place_starts_in(at, SC_LAYER_FORM) || sc_place_starts_in(at, SC_LAYER_PART)) &&
           !at[1];
}

bool sc_place_is_percent_encoded(char *const *at)
{
    return (sc_place_in_path(at) || sc_place_starts_in(at, SC_LAYER_QUERY) ||
            sc_place_starts_in(at, SC_LAYER_FORM)) &&
           !at[1];
}

bool sc_place_is_browser_made(char *const *at)
{
    if (!sc_place_starts_in(at, SC_LAYER_HEADER))
        return false;

    ScHeaderKind kind = sc_header_kind(at[0] + strlen("header:"));

    return kind == SC_HEADER_IDENTITY || kind == SC_HEADER_PREFERENCE;
}

static bool steps_equal(const char *one, const char *other)
{
    return sc_text_equal(one, other) ||
           (g_str_has_prefix(one, SC_STEP_BASE64) && g_str_has_prefix(other, SC_STEP_BASE64));
}

bool sc_place_equal(char *const *one, char *const *other)
{
    return sc_place_within(one, other) && sc_place_within(other, one);
}

static bool step_within(const char *inner, const char *outer)
{
    ScLayer small, large;

    if (!sc_layer_parse(inner, &small, NULL) || !sc_layer_parse(outer, &large, NULL))
        return false;
    if (large.kind == SC_LAYER_SPAN)
        return small.kind == SC_LAYER_PATH && small.index >= large.index &&
               small.index <= large.last;
    return large.kind == SC_LAYER_JSON && g_str_has_prefix(inner, outer) &&
           inner[strlen(outer)] == '/';
}

bool sc_place_within(char *const *inner, char *const *outer)
{
    for (size_t i = 0; outer[i]; i++) {
        if (!inner[i])
            return false;
        if (!steps_equal(inner[i], outer[i]))
            return !outer[i + 1] && step_within(inner[i], outer[i]);
    }
    return true;
}

char *sc_place_describe(char *const *at)
{
    return g_strjoinv(" > ", (char **)at);
}

static char *last_pointer_key(const char *pointer)
{
    g_auto(GStrv) keys = g_strsplit(pointer, "/", -1);

    for (guint i = g_strv_length(keys); i-- > 0;) {
        if (keys[i][strspn(keys[i], "0123456789")]) {
            g_autofree char *slashed = sc_text_replace(keys[i], "~1", "/");

            return sc_text_replace(slashed, "~0", "~");
        }
    }
    return NULL;
}

char *sc_place_name(char *const *at)
{
    for (guint i = g_strv_length((char **)at); i-- > 0;) {
        ScLayer layer;

        if (!sc_layer_parse(at[i], &layer, NULL) || !*layer.key)
            continue;

        char *name =
            layer.kind == SC_LAYER_JSON ? last_pointer_key(layer.key) : g_strdup(layer.key);

        if (name)
            return name;
    }
    return g_strdup("");
}
