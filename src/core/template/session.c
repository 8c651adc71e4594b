#include "template/session.h"

#include <string.h>

#include "base/text.h"
#include "policy/names.h"
#include "spec/site.h"
#include "template/holes.h"
#include "template/layers.h"
#include "template/match.h"
#include "json/path.h"

#define POINTER_MARK "#"

static const char *const storage_prefixes[] = {
    [SC_SECRET_LOCAL_STORAGE] = "localStorage.",
    [SC_SECRET_SESSION_STORAGE] = "sessionStorage.",
};

char *sc_session_storage_name(ScSecretKind kind, const char *key, const char *pointer)
{
    return g_strconcat(storage_prefixes[kind], key, pointer ? POINTER_MARK : NULL, pointer, NULL);
}

static char *read_storage(const ScCredentials *credentials, ScSecretKind kind, const char *origin,
                          const char *address)
{
    const ScSecret *whole = sc_credentials_find(credentials, kind, origin, address);
    const char *mark = g_strrstr(address, POINTER_MARK);

    if (whole || !mark)
        return whole ? g_strdup(whole->value) : NULL;

    g_autofree char *key = g_strndup(address, (size_t)(mark - address));
    const ScSecret *holder = sc_credentials_find(credentials, kind, origin, key);
    g_autoptr(ScJson) json = holder ? sc_json_parse(holder->value, -1, NULL) : NULL;

    return g_strdup(sc_json_string(sc_pointer_get(json, mark + strlen(POINTER_MARK))));
}

char *sc_session_value(const ScCredentials *credentials, const char *name, const char *origin)
{
    for (size_t kind = 0; kind < G_N_ELEMENTS(storage_prefixes); kind++) {
        const char *prefix = storage_prefixes[kind];
        char *value = g_str_has_prefix(name, prefix)
                          ? read_storage(credentials, kind, origin, name + strlen(prefix))
                          : NULL;

        if (value)
            return value;
    }

    const ScSecret *secret = sc_credentials_find(credentials, SC_SECRET_VALUE, origin, name);

    return secret ? g_strdup(secret->value) : NULL;
}

typedef struct {
    const ScCapture *capture;
    ScCredentials *credentials;
    bool changed;
} Refresh;

static void store_value(Refresh *refresh, const char *origin, const char *name, const char *value)
{
    const ScSecret *old = sc_credentials_find(refresh->credentials, SC_SECRET_VALUE, origin, name);

    if (!value || !*value || (old && sc_text_equal(old->value, value)))
        return;
    sc_credentials_put(refresh->credentials, SC_SECRET_VALUE, origin, name, value);
    refresh->changed = true;
}

static void refresh_slot(Refresh *refresh, const ScSlot *slot, const ScRequest *sent,
                         const char *origin)
{
    g_autofree char *text = sc_layers_read_text(sent, slot->at);
    g_auto(GStrv) holes = sc_holes_names(slot->template);

    if (slot->source == SC_SLOT_SESSION && !slot->template)
        store_value(refresh, origin, slot->name, text);

    for (size_t i = 0; text && holes[i]; i++) {
        if (g_str_has_prefix(holes[i], SC_SESSION_PREFIX)) {
            g_autofree char *value = sc_holes_extract(slot->template, slot->escape, holes[i], text);

            store_value(refresh, origin, holes[i] + strlen(SC_SESSION_PREFIX), value);
        }
    }
}

static bool refresh_request(ScRequest *stored, GPtrArray *slots, void *user_data)
{
    Refresh *refresh = user_data;
    g_autoptr(ScMatch) match = sc_match_from_request(stored, slots);
    g_autofree char *origin = sc_url_origin(stored->url);

    /* From the last one back: a page may try a stale token before it gets a fresh one. */
    for (guint i = refresh->capture->exchanges->len; i-- > 0;) {
        const ScRequest *sent = ((ScExchange *)refresh->capture->exchanges->pdata[i])->request;

        if (!sc_url_same_origin(sent->url, stored->url) || !sc_match_request(match, sent))
            continue;
        for (guint j = 0; j < slots->len; j++)
            refresh_slot(refresh, slots->pdata[j], sent, origin);
        break;
    }
    return true;
}

bool sc_session_refresh(const ScOperation *operation, const ScCapture *capture,
                        ScCredentials *credentials)
{
    Refresh refresh = {capture, credentials, false};

    sc_operation_each_request(operation, refresh_request, &refresh);
    return refresh.changed;
}

bool sc_secret_is_token(char *const *at, const char *value)
{
    g_autofree char *name = sc_place_name(at);

    if (sc_place_starts_in(at, SC_LAYER_HEADER) && !at[1] && sc_is_credential_header(name))
        return true;
    return sc_field_holds_token(name, value);
}
