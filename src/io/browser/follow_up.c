#include "browser/follow_up.h"

#include "base/text.h"
#include "template/rpc.h"
#include "json/rows.h"

static void add_texts(GHashTable *known, const ScJson *json)
{
    g_autoptr(GPtrArray) texts = sc_rows_texts(json);

    for (guint i = 0; i < texts->len; i++)
        g_hash_table_add(known, texts->pdata[i]);
}

static bool lists_only_known(const ScJson *list, GHashTable *known)
{
    g_autoptr(GPtrArray) texts = sc_rows_texts(list);

    for (guint i = 0; i < texts->len; i++) {
        if (!g_hash_table_contains(known, texts->pdata[i]))
            return false;
    }
    return true;
}

static bool differs_in_lists(const ScJson *now, const ScJson *before, GHashTable *known)
{
    if (sc_json_is(now, SC_JSON_ARRAY) && sc_json_is(before, SC_JSON_ARRAY))
        return lists_only_known(now, known);
    if (!sc_json_is(now, SC_JSON_OBJECT) || !sc_json_is(before, SC_JSON_OBJECT))
        return before && sc_json_equal(now, before);
    for (size_t i = 0; i < sc_json_length(now); i++) {
        if (!differs_in_lists(sc_json_at(now, i), sc_json_get(before, sc_json_key_at(now, i)),
                              known))
            return false;
    }
    return sc_json_length(now) == sc_json_length(before);
}

bool sc_request_follows_up(const ScRequest *request, const ScRequest *earlier, const ScJson *answer)
{
    if (!sc_text_equal(request->method, "POST") || !sc_text_equal(earlier->method, "POST") ||
        !sc_text_equal(request->url, earlier->url) || !request->body || !earlier->body ||
        sc_request_intent(request) == SC_INTENT_WRITE)
        return false;

    g_autoptr(ScJson) now = sc_json_parse_bytes(request->body, NULL);
    g_autoptr(ScJson) before = sc_json_parse_bytes(earlier->body, NULL);
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);

    add_texts(known, before);
    add_texts(known, answer);
    return sc_json_is(now, SC_JSON_OBJECT) && !sc_json_equal(now, before) &&
           differs_in_lists(now, before, known);
}
