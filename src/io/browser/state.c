#include "browser/state.h"

#include "base/clock.h"
#include "base/text.h"
#include "browser/scripts.h"

static const struct {
    ScSecretKind kind;
    const char *name;
} areas[] = {
    {SC_SECRET_LOCAL_STORAGE, "localStorage"},
    {SC_SECRET_SESSION_STORAGE, "sessionStorage"},
};

static ScJar *get_cookies(ScTab *tab, GError **error)
{
    g_autoptr(ScJson) result =
        sc_devtools_call(tab->devtools, NULL, sc_tab_deadline(tab), error, "Storage.getCookies",
                         "{'browserContextId':%s}", tab->context_id);

    if (!result)
        return NULL;

    ScJar *jar = sc_jar_new();

    sc_jar_put_json(jar, sc_json_get(result, "cookies"));
    return jar;
}

bool sc_state_seed_cookies(ScTab *tab, GError **error)
{
    const ScCredentials *credentials = tab->options.credentials;

    if (!credentials || credentials->cookies->len == 0)
        return true;

    /* One at a time, since a cookie that the browser dislikes fails its whole command. */
    for (guint i = 0; i < credentials->cookies->len; i++) {
        const ScCookie *cookie = credentials->cookies->pdata[i];
        g_autoptr(ScJson) json = sc_cookie_to_json(cookie);

        /* Exports often have SameSite=None without Secure, which a browser no longer accepts. */
        if (!cookie->secure && sc_text_equal(cookie->same_site, "None"))
            sc_json_remove(json, "sameSite");
        if (sc_cookie_is_live(cookie, sc_clock_now()))
            sc_devtools_post(tab->devtools, NULL, "Storage.setCookies",
                             "{'browserContextId':%s,'cookies':[%p]}", tab->context_id,
                             (void *)json);
    }

    g_autoptr(GPtrArray) stored = get_cookies(tab, error);

    for (guint i = 0; stored && i < credentials->cookies->len; i++) {
        const ScCookie *cookie = credentials->cookies->pdata[i];

        if (!sc_jar_holds(stored, cookie))
            sc_jar_put(tab->declined, cookie);
    }
    return stored != NULL;
}

/* Adds the items to an origin's storage, and returns all that it holds. Storage can be reached
 * only from a page of its origin. The tab is sealed, so that page is blank and nothing is sent. */
static ScJson *use_storage(ScTab *tab, const char *origin, const ScJson *items, GError **error)
{
    return sc_tab_load(tab, origin, error) ? sc_tab_call(tab, sc_script_storage, items, error)
                                           : NULL;
}

/* Returns the web storage as {origin: {area: [[name, value]]}}. */
static ScJson *storage_by_origin(const ScCredentials *credentials)
{
    ScJson *origins = sc_json_new_object();

    for (guint i = 0; credentials && i < credentials->secrets->len; i++) {
        const ScSecret *secret = credentials->secrets->pdata[i];

        if (!sc_secret_is_web_storage(secret))
            continue;

        const char *area = areas[secret->kind == SC_SECRET_SESSION_STORAGE].name;
        ScJson *items = sc_json_get(origins, secret->origin);

        if (!items)
            items = sc_json_set_object(origins, secret->origin);

        ScJson *list = sc_json_get(items, area);
        ScJson *pair = sc_json_append_array(list ? list : sc_json_set_array(items, area));

        sc_json_append_string(pair, secret->name);
        sc_json_append_string(pair, secret->value);
    }
    return origins;
}

bool sc_state_seed(ScTab *tab, GError **error)
{
    g_autoptr(ScJson) origins = storage_by_origin(tab->options.credentials);

    if (!sc_state_seed_cookies(tab, error))
        return false;
    for (size_t i = 0; i < sc_json_length(origins); i++) {
        g_autoptr(ScJson) held =
            use_storage(tab, sc_json_key_at(origins, i), sc_json_at(origins, i), error);

        if (!held)
            return false;
    }

    /* Leave the blank page: from there, a trigger that differs only by a fragment would not
     * load. */
    if (sc_json_length(origins) > 0 &&
        !sc_devtools_do(tab->devtools, tab->session, sc_tab_deadline(tab), error, "Page.navigate",
                        "{'url':'about:blank'}"))
        return false;
    tab->sealed = false;
    return true;
}

/* Replaces the storage of one origin with `held`, which storage.js returned. */
static void take_storage(ScCredentials *credentials, const ScJson *held)
{
    const char *named = sc_json_get_string(held, "origin");
    g_autofree char *origin = named ? sc_url_origin(named) : NULL;

    if (!origin)
        return;
    for (guint i = credentials->secrets->len; i-- > 0;) {
        const ScSecret *secret = credentials->secrets->pdata[i];

        if (sc_secret_is_web_storage(secret) && sc_text_equal(secret->origin, origin))
            g_ptr_array_remove_index(credentials->secrets, i);
    }
    for (size_t area = 0; area < G_N_ELEMENTS(areas); area++) {
        const ScJson *items = sc_json_get(held, areas[area].name);

        for (size_t i = 0; i < MIN(sc_json_length(items), SC_MAX_CREDENTIALS); i++) {
            const char *name = sc_json_string(sc_json_at(sc_json_at(items, i), 0));
            const char *value = sc_json_string(sc_json_at(sc_json_at(items, i), 1));

            if (name && value)
                sc_credentials_put(credentials, areas[area].kind, origin, name, value);
        }
    }
}

static bool read_cookies(ScTab *tab, ScCredentials *credentials, GError **error)
{
    g_autoptr(GPtrArray) held = get_cookies(tab, error);

    if (!held)
        return false;
    g_ptr_array_unref(credentials->cookies);
    credentials->cookies = sc_jar_copy(tab->declined);
    for (guint i = 0; i < held->len; i++)
        sc_jar_put(credentials->cookies, held->pdata[i]);
    return true;
}

bool sc_state_read(ScTab *tab, ScCredentials *credentials, GError **error)
{
    if (!read_cookies(tab, credentials, error))
        return false;

    g_autoptr(ScJson) held = sc_tab_call(tab, sc_script_storage, NULL, error);

    take_storage(credentials, held);
    return held != NULL;
}

bool sc_state_read_all(ScTab *tab, ScCredentials *credentials, GError **error)
{
    const GPtrArray *shown = tab->capture->page_urls;
    g_autoptr(GHashTable) done = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    char *showing = tab->url ? sc_url_origin(tab->url) : NULL;

    if (showing)
        g_hash_table_add(done, showing);
    if (!sc_state_read(tab, credentials, error))
        return false;
    tab->sealed = true;
    for (guint i = 0; i < shown->len && !tab->gone; i++) {
        g_autofree char *origin = sc_url_origin(shown->pdata[i]);

        if (!g_hash_table_add(done, g_strdup(origin)))
            continue;

        g_autoptr(ScJson) held = use_storage(tab, origin, NULL, error);

        if (!held)
            return false;
        take_storage(credentials, held);
    }
    return true;
}
