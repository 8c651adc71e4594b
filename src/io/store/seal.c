#include "store/seal.h"

#include "base/bytes.h"
#include "store/key.h"
#include "store/private.h"
#include "store/sql.h"

#define MAX_SITES_NAMED 10
#define SEALED_SESSIONS                                                                \
    "SELECT value FROM (SELECT value FROM cookies UNION ALL SELECT value FROM secrets" \
    " UNION ALL SELECT sign_in FROM logins) WHERE typeof(value) = 'blob'"

static char *name_holders(ScStore *store)
{
    g_auto(ScQuery) sites = sc_query(
        store, "SELECT site FROM " SC_SESSION_ROWS " GROUP BY site ORDER BY max(login) DESC, site",
        NULL);
    GString *names = g_string_new(NULL);

    for (int i = 0; i <= MAX_SITES_NAMED && sc_query_next(&sites); i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "",
                               i < MAX_SITES_NAMED ? sc_query_text(&sites, 0) : "and others");
    return g_string_free(names, FALSE);
}

static bool fail_for_want_of_key(ScStore *store, GError **error)
{
    g_autofree char *path = sc_key_path();
    g_autofree char *holders = name_holders(store);
    g_autofree char *restore =
        path
            ? g_strdup_printf("put the key that encrypted them in %s, or in " SC_KEY_VARIABLE, path)
            : g_strdup("set " SC_KEY_VARIABLE " to the key that encrypted them, or unset it if "
                       "that was the key file");

    if (sc_key_is_absent())
        sc_fail(error, SC_ERROR_AUTH, "the home's secrets are encrypted, and the key %s is missing",
                path);
    else
        sc_fail(error, SC_ERROR_AUTH,
                "the home's secrets were encrypted with another key than the one in %s",
                path ? path : SC_KEY_VARIABLE);
    if (!*holders)
        return sc_advise(error, "%s; if it is lost, so is what it encrypted", restore);
    return sc_advise(error,
                     "%s; if it is lost, run `sitecall logout SITE` for %s, and sign in again",
                     restore, holders);
}

/* Reads the key afresh, because a server outlives a change of it. An absent key leaves no cipher.
 */
static bool load_cipher(ScStore *store, GError **error)
{
    g_clear_pointer(&store->cipher, sc_cipher_free);
    if (sc_key_is_absent())
        return true;

    g_autofree char *key = sc_key_read(error);

    if (key)
        store->cipher = sc_cipher_new(key);
    return key;
}

static bool key_fits(const ScStore *store, GBytes *sealed)
{
    return store->cipher && sc_cipher_fits(store->cipher, sealed);
}

/* The key is read after the row, so that one which another process has just made is found. */
static bool check_key(ScStore *store, GError **error)
{
    g_auto(ScQuery) query = sc_query(store, SEALED_SESSIONS, NULL);
    bool has_sessions = sc_query_next(&query);

    if (!load_cipher(store, error))
        return false;
    for (bool has_row = has_sessions; has_row; has_row = sc_query_next(&query)) {
        g_autoptr(GBytes) sealed = g_bytes_new_static(sqlite3_column_blob(query.statement, 0),
                                                      sqlite3_column_bytes(query.statement, 0));

        if (key_fits(store, sealed))
            return true;
    }
    return sc_query_finish(&query, error) && (!has_sessions || fail_for_want_of_key(store, error));
}

bool sc_seal_take_key(ScStore *store, GError **error)
{
    if (!check_key(store, error) ||
        (!store->cipher && !(sc_key_make(error) && load_cipher(store, error))))
        return false;
    return store->cipher || fail_for_want_of_key(store, error);
}

bool sc_seal_prepare(ScStore *store, GError **error)
{
    /* A program that knows only an earlier version would send sealed bytes as cookies. */
    return sc_database_open(store, error) &&
           (store->version == store->layout->version || sc_home_upgrade(store, error)) &&
           sc_seal_take_key(store, error);
}

GBytes *sc_seal(ScStore *store, const char *label, GBytes *plain, GError **error)
{
    return sc_seal_prepare(store, error)
               ? sc_cipher_seal(store->cipher, label, plain, SC_SEAL_FRESH)
               : NULL;
}

static GBytes *open_sealed(ScStore *store, const char *label, GBytes *sealed, GError **error)
{
    if (!key_fits(store, sealed) && !load_cipher(store, error))
        return NULL;
    if (sc_bytes_are_sealed(sealed) && !key_fits(store, sealed)) {
        fail_for_want_of_key(store, error);
        return NULL;
    }

    GBytes *plain = store->cipher ? sc_cipher_open(store->cipher, label, sealed) : NULL;

    if (!plain) {
        sc_fail(error, SC_ERROR_AUTH, "an encrypted record in the home has been altered");
        sc_advise(error,
                  "restore the home from a backup, or run `sitecall logout SITE` and sign in "
                  "again");
    }
    return plain;
}

GBytes *sc_unseal(ScStore *store, const char *label, GBytes *sealed, GError **error)
{
    return sc_bytes_are_sealed(sealed) ? open_sealed(store, label, sealed, error)
                                       : g_bytes_ref(sealed);
}

static const char *label_in(sqlite3_value *value)
{
    const char *label = (const char *)sqlite3_value_text(value);

    return label ? label : "";
}

static GBytes *bytes_in(sqlite3_value *value)
{
    const void *data = sqlite3_value_blob(value);

    return g_bytes_new_static(data, sqlite3_value_bytes(value));
}

static void seal_in_sql(sqlite3_context *context, sqlite3_value **values, ScSealing sealing)
{
    const ScStore *store = sqlite3_user_data(context);

    if (sqlite3_value_type(values[1]) != SQLITE_TEXT) {
        sqlite3_result_value(context, values[1]);
        return;
    }
    if (!store->cipher) {
        sqlite3_result_error_code(context, SQLITE_MISUSE);
        return;
    }

    g_autoptr(GBytes) plain = bytes_in(values[1]);
    gsize length = 0;
    void *sealed = g_bytes_unref_to_data(
        sc_cipher_seal(store->cipher, label_in(values[0]), plain, sealing), &length);

    sqlite3_result_blob64(context, sealed, length, g_free);
}

static void sql_seal(sqlite3_context *context, int count G_GNUC_UNUSED, sqlite3_value **values)
{
    seal_in_sql(context, values, SC_SEAL_FRESH);
}

static void sql_seal_alike(sqlite3_context *context, int count G_GNUC_UNUSED,
                           sqlite3_value **values)
{
    seal_in_sql(context, values, SC_SEAL_ALIKE);
}

static void sql_unseal(sqlite3_context *context, int count G_GNUC_UNUSED, sqlite3_value **values)
{
    ScStore *store = sqlite3_user_data(context);
    GError *fault = NULL;

    if (sqlite3_value_type(values[1]) != SQLITE_BLOB) {
        sqlite3_result_value(context, values[1]);
        return;
    }

    g_autoptr(GBytes) sealed = bytes_in(values[1]);
    g_autoptr(GBytes) plain = open_sealed(store, label_in(values[0]), sealed, &fault);
    size_t length = 0;

    if (plain) {
        const char *text = sc_bytes_data(plain, &length);

        sqlite3_result_text64(context, text, length, SQLITE_TRANSIENT, SQLITE_UTF8);
    } else {
        g_propagate_error(&store->unseal_fault, fault);
        sqlite3_result_error_code(context, SQLITE_AUTH);
    }
}

int sc_seal_define_functions(ScStore *store)
{
    static const struct {
        const char *name;
        void (*run)(sqlite3_context *, int, sqlite3_value **);
    } functions[] = {{"seal", sql_seal}, {"seal_alike", sql_seal_alike}, {"unseal", sql_unseal}};
    int status = SQLITE_OK;

    for (size_t i = 0; status == SQLITE_OK && i < G_N_ELEMENTS(functions); i++)
        status = sqlite3_create_function(store->database, functions[i].name, 2,
                                         SQLITE_UTF8 | SQLITE_DIRECTONLY, store, functions[i].run,
                                         NULL, NULL);
    return status;
}
