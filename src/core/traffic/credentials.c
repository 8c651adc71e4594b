#include "traffic/credentials.h"

#include "base/text.h"

static const char *const kind_names[] = {
    [SC_SECRET_LOCAL_STORAGE] = "localStorage",
    [SC_SECRET_SESSION_STORAGE] = "sessionStorage",
    [SC_SECRET_VALUE] = "value",
    [SC_SECRET_BASIC] = "basic",
};

static void secret_free(void *pointer)
{
    ScSecret *secret = pointer;

    g_free(secret->origin);
    g_free(secret->name);
    g_free(secret->value);
    g_free(secret);
}

bool sc_secret_is_web_storage(const ScSecret *secret)
{
    return secret->kind == SC_SECRET_LOCAL_STORAGE || secret->kind == SC_SECRET_SESSION_STORAGE;
}

ScCredentials *sc_credentials_new(void)
{
    ScCredentials *credentials = g_new(ScCredentials, 1);

    credentials->cookies = sc_jar_new();
    credentials->secrets = g_ptr_array_new_with_free_func(secret_free);
    return credentials;
}

ScCredentials *sc_credentials_copy(const ScCredentials *credentials)
{
    ScCredentials *copy = sc_credentials_new();

    sc_credentials_merge(copy, credentials);
    return copy;
}

void sc_credentials_free(ScCredentials *credentials)
{
    if (!credentials)
        return;
    g_ptr_array_unref(credentials->cookies);
    g_ptr_array_unref(credentials->secrets);
    g_free(credentials);
}

bool sc_credentials_is_empty(const ScCredentials *credentials)
{
    return credentials->cookies->len == 0 && credentials->secrets->len == 0;
}

static ScSecret *find_secret(const ScCredentials *credentials, ScSecretKind kind,
                             const char *origin, const char *name)
{
    for (guint i = 0; i < credentials->secrets->len; i++) {
        ScSecret *secret = credentials->secrets->pdata[i];

        if (secret->kind == kind && (!name || sc_text_equal(secret->name, name)) &&
            sc_text_equal(secret->origin, origin))
            return secret;
    }
    return NULL;
}

void sc_credentials_put(ScCredentials *credentials, ScSecretKind kind, const char *origin,
                        const char *name, const char *value)
{
    ScSecret *secret = find_secret(credentials, kind, origin, name);

    if (!secret) {
        secret = g_new(ScSecret, 1);
        *secret = (ScSecret){.kind = kind, .origin = g_strdup(origin), .name = g_strdup(name)};
        g_ptr_array_add(credentials->secrets, secret);
    }

    g_autofree char *earlier = secret->value;

    secret->value = g_strdup(value);
}

const ScSecret *sc_credentials_find(const ScCredentials *credentials, ScSecretKind kind,
                                    const char *origin, const char *name)
{
    return find_secret(credentials, kind, origin, name);
}

char *sc_credentials_basic_header(const ScCredentials *credentials, const char *origin)
{
    const ScSecret *basic = find_secret(credentials, SC_SECRET_BASIC, origin, NULL);

    if (!basic)
        return NULL;

    g_autofree char *pair = g_strconcat(basic->name, ":", basic->value, NULL);

    return sc_basic_authorization(pair);
}

bool sc_credentials_has_more(const ScCredentials *credentials, const ScCredentials *earlier)
{
    for (guint i = 0; i < credentials->cookies->len; i++) {
        if (!sc_jar_holds(earlier->cookies, credentials->cookies->pdata[i]))
            return true;
    }
    for (guint i = 0; i < credentials->secrets->len; i++) {
        const ScSecret *secret = credentials->secrets->pdata[i];
        const ScSecret *twin = find_secret(earlier, secret->kind, secret->origin, secret->name);

        if (!twin || !sc_text_equal(twin->value, secret->value))
            return true;
    }
    return false;
}

void sc_credentials_merge(ScCredentials *credentials, const ScCredentials *source)
{
    for (guint i = 0; i < source->cookies->len; i++)
        sc_jar_put(credentials->cookies, source->cookies->pdata[i]);
    for (guint i = 0; i < source->secrets->len; i++) {
        const ScSecret *secret = source->secrets->pdata[i];

        sc_credentials_put(credentials, secret->kind, secret->origin, secret->name, secret->value);
    }
}

ScJson *sc_credentials_to_json(const ScCredentials *credentials)
{
    ScJson *json = sc_json_new_object();
    ScJson *cookies = sc_json_set_array(json, "cookies");
    ScJson *secrets = sc_json_set_array(json, "secrets");

    for (guint i = 0; i < credentials->cookies->len; i++) {
        g_autoptr(ScJson) cookie = sc_cookie_to_json(credentials->cookies->pdata[i]);

        sc_json_append(cookies, cookie);
    }
    for (guint i = 0; i < credentials->secrets->len; i++) {
        const ScSecret *secret = credentials->secrets->pdata[i];
        ScJson *entry = sc_json_append_object(secrets);

        sc_json_set_string(entry, "kind", kind_names[secret->kind]);
        sc_json_set_string(entry, "origin", secret->origin);
        sc_json_set_string(entry, "name", secret->name);
        sc_json_set_string(entry, "value", secret->value);
    }
    return json;
}

static void read_secret(ScCredentials *credentials, const ScJson *entry)
{
    const char *origin = sc_json_get_string(entry, "origin");
    const char *name = sc_json_get_string(entry, "name");
    const char *value = sc_json_get_string(entry, "value");

    for (size_t kind = 0; kind < G_N_ELEMENTS(kind_names); kind++) {
        if (origin && name && value &&
            sc_text_equal(sc_json_get_string(entry, "kind"), kind_names[kind]))
            sc_credentials_put(credentials, (ScSecretKind)kind, origin, name, value);
    }
}

ScCredentials *sc_credentials_from_json(const ScJson *json)
{
    ScCredentials *credentials = sc_credentials_new();
    const ScJson *secrets = sc_json_get(json, "secrets");

    sc_jar_put_json(credentials->cookies, sc_json_get(json, "cookies"));
    for (size_t i = 0; i < sc_json_length(secrets); i++)
        read_secret(credentials, sc_json_at(secrets, i));
    return credentials;
}
