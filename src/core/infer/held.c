#include "infer/held.h"

#include <string.h>

#include "base/regex.h"
#include "base/text.h"
#include "template/session.h"
#include "template/transform.h"
#include "json/path.h"

#define MAX_STORAGE_DEPTH 8

static void held_clear(void *pointer)
{
    g_free(((ScHeld *)pointer)->name);
    g_free(((ScHeld *)pointer)->value);
}

static void hold(GArray *all, ScSlotSource source, const char *name, const char *value,
                 ScTransform transform)
{
    if (strlen(value) < SC_MIN_HELD_LENGTH || sc_regex_occurs("^https?://[^/]*/?$", value, -1))
        return;

    ScHeld held = {source, g_strdup(name), g_strdup(value), transform};

    g_array_append_val(all, held);
}

static void hold_cookie(GArray *all, const char *name, const char *value)
{
    for (ScTransform transform = SC_TRANSFORM_NONE; transform <= SC_TRANSFORM_URL_DECODE;
         transform++) {
        g_autofree char *text = sc_transform_apply(value, transform);

        if (transform == SC_TRANSFORM_NONE || !sc_text_equal(text, value))
            hold(all, SC_SLOT_COOKIE, name, text, transform);
    }
}

static void hold_strings(GArray *all, const ScSecret *secret, const ScJson *json, GString *pointer,
                         int depth)
{
    size_t length = pointer->len;

    if (sc_json_is(json, SC_JSON_STRING)) {
        g_autofree char *name = sc_session_storage_name(secret->kind, secret->name, pointer->str);

        hold(all, SC_SLOT_SESSION, name, sc_json_string(json), SC_TRANSFORM_NONE);
    }
    for (size_t i = 0; depth < MAX_STORAGE_DEPTH && i < sc_json_length(json); i++) {
        if (sc_json_is(json, SC_JSON_OBJECT))
            sc_pointer_append_key(pointer, sc_json_key_at(json, i));
        else
            g_string_append_printf(pointer, "/%zu", i);
        hold_strings(all, secret, sc_json_at(json, i), pointer, depth + 1);
        g_string_truncate(pointer, length);
    }
}

static void hold_storage(GArray *all, const ScSecret *secret)
{
    g_autofree char *name = sc_session_storage_name(secret->kind, secret->name, NULL);
    g_autoptr(ScJson) json = sc_json_parse(secret->value, -1, NULL);
    g_autoptr(GString) pointer = g_string_new(NULL);

    hold(all, SC_SLOT_SESSION, name, secret->value, SC_TRANSFORM_NONE);
    hold_strings(all, secret, json, pointer, 0);
}

/* The request's own Cookie header comes first: the jar shows only how the run ended. */
GArray *sc_held_values(const ScCredentials *credentials, const ScExchange *exchange)
{
    GArray *all = g_array_new(FALSE, FALSE, sizeof(ScHeld));
    const char *header = sc_headers_get(exchange->request->headers, "cookie");
    g_auto(GStrv) pairs = g_strsplit(header ? header : "", ";", -1);
    g_autoptr(ScUrl) url = sc_url_parse(exchange->request->url, NULL);

    g_array_set_clear_func(all, held_clear);
    for (size_t i = 0; pairs[i]; i++) {
        g_auto(GStrv) pair = g_strsplit(g_strstrip(pairs[i]), "=", 2);

        if (pair[0] && pair[1])
            hold_cookie(all, pair[0], pair[1]);
    }
    for (guint i = 0; url && i < credentials->cookies->len; i++) {
        const ScCookie *cookie = credentials->cookies->pdata[i];

        if (sc_jar_find(credentials->cookies, cookie->name, url, exchange->sent_at) == cookie)
            hold_cookie(all, cookie->name, cookie->value);
    }
    for (guint i = 0; i < credentials->secrets->len; i++) {
        const ScSecret *secret = credentials->secrets->pdata[i];

        if (sc_secret_is_web_storage(secret))
            hold_storage(all, secret);
    }
    return all;
}
