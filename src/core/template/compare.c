#include "template/compare.h"

#include "base/text.h"
#include "base/url.h"
#include "template/layers.h"
#include "template/slots.h"

static bool counts(const ScLeaf *leaf, const GPtrArray *slots, const GPtrArray *unknown)
{
    if (leaf->encloses || sc_slots_find_around(unknown, leaf->at))
        return false;
    return !sc_place_starts_in(leaf->at, SC_LAYER_HEADER) ||
           (!sc_place_is_echo(leaf->at) && sc_slots_find_around(slots, leaf->at));
}

/* Forms send a line break as CRLF, and markup may or may not escape its quotes. */
static char *plain_spelling(const char *written)
{
    static const char *const spellings[][2] = {
        {"&quot;", "\""}, {"&#34;", "\""}, {"&apos;", "'"}, {"&#39;", "'"}, {"&#x27;", "'"}};
    GString *text = g_string_new(written);

    g_string_replace(text, "\r\n", "\n", 0);
    for (size_t i = 0; *written == '<' && i < G_N_ELEMENTS(spellings); i++)
        g_string_replace(text, spellings[i][0], spellings[i][1], 0);
    return g_string_free(text, FALSE);
}

/* Returns an object with the type and the text at each place. */
static ScJson *describe(const ScRequest *request, const GPtrArray *slots, const GPtrArray *unknown)
{
    g_autoptr(GPtrArray) leaves = sc_layers_leaves(request);
    g_autofree char *origin = sc_url_origin(request->url);
    ScJson *values = sc_json_new_object();

    sc_json_set_string(values, "the method", request->method);
    sc_json_set_string(values, "the host", origin);
    for (guint i = 0; i < leaves->len; i++) {
        const ScLeaf *leaf = leaves->pdata[i];
        g_autofree char *place = sc_place_describe(leaf->at);
        g_autofree char *text = plain_spelling(leaf->text);

        if (counts(leaf, slots, unknown))
            sc_json_set_printf(values, place, "%s %s", sc_json_type_name(leaf->type), text);
    }
    return values;
}

static const char *first_unmatched(const ScJson *one, const ScJson *other)
{
    for (size_t i = 0; i < sc_json_length(one); i++) {
        const char *place = sc_json_key_at(one, i);

        if (!sc_text_equal(sc_json_string(sc_json_at(one, i)), sc_json_get_string(other, place)))
            return place;
    }
    return NULL;
}

char *sc_requests_differ_at(const ScRequest *one, const ScRequest *other, const GPtrArray *slots,
                            const GPtrArray *unknown)
{
    g_autoptr(ScJson) first = describe(one, slots, unknown);
    g_autoptr(ScJson) second = describe(other, slots, unknown);
    const char *place = first_unmatched(first, second);

    return g_strdup(place ? place : first_unmatched(second, first));
}
