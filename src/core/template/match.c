#include "template/match.h"

#include "base/text.h"
#include "base/url.h"
#include "policy/tokens.h"
#include "template/layers.h"
#include "template/rpc.h"

#define ONE_SEGMENT "*"
#define SOME_SEGMENTS "**"

/* On a mismatch, only the latest ** takes one more segment, so the work is at most quadratic. */
static bool segments_match(char *const *pattern, char *const *segments)
{
    char *const *after_wildcard = NULL, *const *resume = NULL;

    while (*segments) {
        if (sc_text_equal(*pattern, SOME_SEGMENTS)) {
            after_wildcard = ++pattern;
            resume = ++segments;
        } else if (sc_text_equal(*pattern, ONE_SEGMENT) || sc_text_equal(*pattern, *segments)) {
            pattern++;
            segments++;
        } else if (after_wildcard) {
            pattern = after_wildcard;
            segments = ++resume;
        } else {
            return false;
        }
    }
    return !*pattern;
}

bool sc_match_request(const ScMatch *match, const ScRequest *request)
{
    if (match->method && !sc_text_equal_ascii_case(match->method, request->method))
        return false;

    g_autoptr(ScUrl) url = sc_url_parse(request->url, NULL);

    if (!url || (match->host && !sc_text_equal_ascii_case(match->host, url->host)))
        return false;
    if (match->path) {
        g_auto(GStrv) pattern = g_strsplit(match->path, "/", -1);
        g_auto(GStrv) segments = g_strsplit(url->path, "/", -1);

        if (!segments_match(pattern, segments))
            return false;
    }

    g_autofree char *name = match->operation_name ? sc_request_operation_name(request) : NULL;

    return sc_text_equal(match->operation_name, name);
}

/* Returns whether a slot fills that segment, and sets `layer` to that slot's first step. */
static bool find_segment_slot(const GPtrArray *slots, guint index, ScLayer *layer)
{
    for (guint i = 0; slots && i < slots->len; i++) {
        const ScSlot *slot = slots->pdata[i];

        if (sc_place_in_path(slot->at) && sc_layer_parse(slot->at[0], layer, NULL) &&
            layer->index <= index && index <= layer->last)
            return true;
    }
    return false;
}

static char *stable_path(const char *path, const GPtrArray *slots)
{
    g_auto(GStrv) segments = g_strsplit(path + 1, "/", -1);
    GString *stable = g_string_new(segments[0] ? NULL : "/");

    for (guint i = 0; segments[i]; i++) {
        ScLayer layer;
        bool filled = find_segment_slot(slots, i, &layer);

        if (filled && layer.kind == SC_LAYER_SPAN)
            g_string_append(stable, i == layer.index ? "/" SOME_SEGMENTS : "");
        else if (filled || sc_text_is_hash_like(segments[i]))
            g_string_append(stable, "/" ONE_SEGMENT);
        else
            g_string_append_printf(stable, "/%s", segments[i]);
    }
    return g_string_free(stable, FALSE);
}

/* Returns whether the operation's name comes from a slot, and so may differ on each call. */
static bool slot_fills_name(const ScRequest *request, const GPtrArray *slots, const char *name)
{
    for (guint i = 0; name && slots && i < slots->len; i++) {
        g_autofree char *text = sc_layers_read_text(request, ((ScSlot *)slots->pdata[i])->at);

        if (sc_text_equal(text, name))
            return true;
    }
    return false;
}

ScMatch *sc_match_from_request(const ScRequest *request, const GPtrArray *slots)
{
    g_autoptr(ScUrl) url = sc_url_parse(request->url, NULL);
    g_autofree char *name = sc_request_operation_name(request);
    ScMatch *match = sc_match_new();

    match->method = g_strdup(request->method);
    if (url) {
        match->host = g_strdup(url->host);
        match->path = stable_path(url->path, slots);
    }
    if (!slot_fills_name(request, slots, name))
        match->operation_name = g_steal_pointer(&name);
    return match;
}
