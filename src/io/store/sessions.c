/* Each site has a generation, which every login and logout increases. A copy of a session is saved
 * only while the generation is the one that it was loaded under, so a call that ends after a logout
 * cannot bring the session back. */
#include "store/sessions.h"

#include "base/clock.h"
#include "base/text.h"
#include "policy/redact.h"
#include "store/captures.h"
#include "store/facts.h"
#include "store/kept.h"
#include "store/private.h"
#include "store/seal.h"
#include "store/sites.h"
#include "store/sql.h"

#define HTTP_PORT 80
#define HTTPS_PORT 443

/* A value is sealed under the place that it may be sent to, so it cannot be moved to another. A
 * cookie's path and a storage item's name are sealed too, because sites put tokens in them. */
#define COOKIE_COLUMNS                                                                        \
    "name, unseal(domain, value), domain, unseal(domain, path), expires, secure, http_only, " \
    "same_site"
/* The column same_site says in whose pages a cookie is sent: its SameSite, then any partition. */
#define PARTITION_SEPARATOR " "
#define SECRET_COLUMNS "kind, origin, unseal(origin, name), unseal(origin, value)"

void sc_stored_session_free(ScStoredSession *session)
{
    if (!session)
        return;
    g_free(session->site);
    g_free(session->scope);
    g_clear_pointer(&session->credentials, sc_credentials_free);
    g_clear_pointer(&session->saved, sc_credentials_free);
    g_clear_pointer(&session->sign_in, sc_json_unref);
    g_free(session);
}

char *sc_session_account(const ScStoredSession *session)
{
    return g_strconcat(session->scope, session->sign_in ? " login " : " guest",
                       sc_json_get_string(session->sign_in, "account"), NULL);
}

/* Returns a URL's scope: its registrable domain, with the port unless that is the scheme's own.
 * Returns NULL if the text is not an http or https URL. */
static char *session_scope(const char *url)
{
    g_autoptr(ScUrl) parsed = sc_url_parse(url, NULL);

    if (!parsed)
        return NULL;

    g_autofree char *domain = sc_host_registrable_domain(parsed->host);

    if (parsed->port == (sc_text_equal(parsed->scheme, "https") ? HTTPS_PORT : HTTP_PORT))
        return g_steal_pointer(&domain);
    return g_strdup_printf("%s:%d", domain, parsed->port);
}

bool sc_session_same_scope(const char *one, const char *other)
{
    g_autofree char *one_scope = session_scope(one);
    g_autofree char *other_scope = session_scope(other);

    return sc_text_equal(one_scope, other_scope);
}

/* Adds to the lists directly: rows are unique within a session, and a search for secrets must not
 * lose one site's cookie to another's of the same name. */
static bool read_cookies(ScStore *store, const char *sql, const ScSqlValue *values, ScJar *jar,
                         GError **error)
{
    g_auto(ScQuery) query = sc_query(store, sql, values);

    while (sc_query_next(&query)) {
        const char *context = sc_query_text(&query, 7);
        g_auto(GStrv) parts = g_strsplit(context ? context : "", PARTITION_SEPARATOR, 2);
        ScCookie cookie = {
            .name = (char *)sc_query_text(&query, 0),
            .value = (char *)sc_query_text(&query, 1),
            .domain = (char *)sc_query_text(&query, 2),
            .path = (char *)sc_query_text(&query, 3),
            .expires = sc_query_integer(&query, 4),
            .secure = sc_query_integer(&query, 5),
            .http_only = sc_query_integer(&query, 6),
            .same_site = parts[0] && *parts[0] ? parts[0] : NULL,
            .partition = parts[0] ? parts[1] : NULL,
        };

        g_ptr_array_add(jar, sc_cookie_copy(&cookie));
    }
    return sc_query_finish(&query, error);
}

static bool read_secrets(ScStore *store, const char *sql, const ScSqlValue *values,
                         GPtrArray *secrets, GError **error)
{
    g_auto(ScQuery) query = sc_query(store, sql, values);

    while (sc_query_next(&query)) {
        ScSecret *secret = g_new0(ScSecret, 1);

        secret->kind = (ScSecretKind)sc_query_integer(&query, 0);
        secret->origin = g_strdup(sc_query_text(&query, 1));
        secret->name = g_strdup(sc_query_text(&query, 2));
        secret->value = g_strdup(sc_query_text(&query, 3));
        g_ptr_array_add(secrets, secret);
    }
    return sc_query_finish(&query, error);
}

static bool read_generation(ScStore *store, const char *site, gint64 *generation, GError **error)
{
    return sc_sql_integer(store, "SELECT generation FROM generations WHERE site = ?",
                          SQL_VALUES(SQL_TEXT(site)), generation, error);
}

static bool read_session(ScStore *store, ScStoredSession *session, GError **error)
{
    const ScSqlValue *key = SQL_VALUES(SQL_TEXT(session->site), SQL_TEXT(session->scope));

    /* The generation comes first, so that a logout between these reads makes it stale. */
    if (!read_generation(store, session->site, &session->generation, error))
        return false;

    /* While this statement is open, the other two read the same snapshot. */
    g_auto(ScQuery) login = sc_query(
        store, "SELECT unseal(scope, sign_in) FROM logins WHERE site = ? AND scope = ?", key);

    if (sc_query_next(&login))
        session->sign_in = sc_query_json(&login, 0);
    return read_cookies(store,
                        "SELECT " COOKIE_COLUMNS " FROM cookies WHERE site = ? AND scope = ?"
                        " ORDER BY rowid",
                        key, session->credentials->cookies, error) &&
           read_secrets(store,
                        "SELECT " SECRET_COLUMNS " FROM secrets WHERE site = ? AND scope = ?"
                        " ORDER BY rowid",
                        key, session->credentials->secrets, error) &&
           sc_query_finish(&login, error);
}

ScStoredSession *sc_sessions_load(ScStore *store, const char *site, const char *base_url,
                                  GError **error)
{
    g_autoptr(ScUrl) url = sc_url_parse(base_url, error);
    g_autoptr(ScStoredSession) session = g_new0(ScStoredSession, 1);

    if (!url)
        return NULL;
    session->site = g_ascii_strdown(site, -1);
    session->scope = session_scope(base_url);
    session->credentials = sc_credentials_new();
    if (!read_session(store, session, error))
        return NULL;
    session->saved = sc_credentials_copy(session->credentials);
    return g_steal_pointer(&session);
}

static bool write_cookies(ScStore *store, const ScStoredSession *session, const ScJar *cookies,
                          GError **error)
{
    static const char put[] =
        "INSERT INTO cookies"
        " VALUES(?1, ?2, ?3, seal(?5, ?4), ?5, seal_alike(?5, ?6), ?7, ?8, ?9, ?10)"
        " ON CONFLICT(site, scope, domain, path, name) DO UPDATE"
        " SET value = excluded.value, expires = ?7, secure = ?8, http_only = ?9, same_site = ?10";
    static const char drop[] = "DELETE FROM cookies WHERE site = ?1 AND scope = ?2 AND name = ?3"
                               " AND domain = ?5 AND path = seal_alike(?5, ?6)";
    gint64 now = sc_clock_now();

    for (guint i = 0; i < cookies->len; i++) {
        const ScCookie *cookie = cookies->pdata[i];
        g_autofree char *context =
            g_strjoin(PARTITION_SEPARATOR, cookie->same_site ? cookie->same_site : "",
                      cookie->partition, NULL);
        const ScSqlValue *row =
            SQL_VALUES(SQL_TEXT(session->site), SQL_TEXT(session->scope), SQL_TEXT(cookie->name),
                       SQL_TEXT(cookie->value), SQL_TEXT(cookie->domain), SQL_TEXT(cookie->path),
                       SQL_INTEGER(cookie->expires), SQL_INTEGER(cookie->secure),
                       SQL_INTEGER(cookie->http_only), SQL_TEXT(context));

        if (!sc_sql_run(store, sc_cookie_is_live(cookie, now) ? put : drop, row, error))
            return false;
    }
    return true;
}

static const char put_secret[] =
    "REPLACE INTO secrets VALUES(?1, ?2, ?3, ?4, seal_alike(?4, ?5), seal(?4, ?6))";

/* The value is compared, so that a newer one which another process has stored stays. */
static const char drop_secret[] =
    "DELETE FROM secrets WHERE site = ?1 AND scope = ?2 AND kind = ?3 AND origin = ?4"
    " AND name = seal_alike(?4, ?5) AND unseal(?4, value) = ?6";

static bool run_for_secrets(ScStore *store, const char *sql, const ScStoredSession *session,
                            const GPtrArray *secrets, GError **error)
{
    for (guint i = 0; i < secrets->len; i++) {
        const ScSecret *secret = secrets->pdata[i];
        const ScSqlValue *row =
            SQL_VALUES(SQL_TEXT(session->site), SQL_TEXT(session->scope), SQL_INTEGER(secret->kind),
                       SQL_TEXT(secret->origin), SQL_TEXT(secret->name), SQL_TEXT(secret->value));

        if (!sc_sql_run(store, sql, row, error))
            return false;
    }
    return true;
}

/* Returns the secrets of `one`, borrowed, that `other` lacks or holds with another value. */
static GPtrArray *secrets_only_in(const ScCredentials *one, const ScCredentials *other)
{
    GPtrArray *only = g_ptr_array_new();

    for (guint i = 0; i < one->secrets->len; i++) {
        ScSecret *secret = one->secrets->pdata[i];
        const ScSecret *twin =
            sc_credentials_find(other, secret->kind, secret->origin, secret->name);

        if (!twin || !sc_text_equal(twin->value, secret->value))
            g_ptr_array_add(only, secret);
    }
    return only;
}

static bool commit_as_saved(ScTransaction *transaction, ScStoredSession *session, GError **error)
{
    if (!sc_transaction_commit(transaction, error))
        return false;
    sc_credentials_free(session->saved);
    session->saved = sc_credentials_copy(session->credentials);
    return true;
}

bool sc_sessions_save(ScStore *store, ScStoredSession *session, GError **error)
{
    g_autoptr(GPtrArray) cookies =
        sc_jar_changes(session->saved->cookies, session->credentials->cookies);
    g_autoptr(GPtrArray) added = secrets_only_in(session->credentials, session->saved);
    g_autoptr(GPtrArray) removed = secrets_only_in(session->saved, session->credentials);
    gint64 generation = 0;

    if (cookies->len + added->len + removed->len == 0)
        return true;
    if (!sc_seal_prepare(store, error))
        return false;

    g_autoptr(ScTransaction) transaction = sc_transaction_begin(store, SC_SURVIVES_KILL, error);

    if (!transaction || !read_generation(store, session->site, &generation, error))
        return false;
    if (generation != session->generation)
        return true;
    store->log_matters = true;
    return write_cookies(store, session, cookies, error) &&
           run_for_secrets(store, drop_secret, session, removed, error) &&
           run_for_secrets(store, put_secret, session, added, error) &&
           commit_as_saved(transaction, session, error);
}

/* Ends the site's session in one scope or, for NULL, in all, and makes every copy of it stale. */
static bool end_session(ScStore *store, const char *site, const char *scope, GError **error)
{
    static const char *const statements[] = {
        "DELETE FROM cookies WHERE site = ?1 AND scope = coalesce(?2, scope)",
        "DELETE FROM secrets WHERE site = ?1 AND scope = coalesce(?2, scope)",
        "DELETE FROM logins WHERE site = ?1 AND scope = coalesce(?2, scope)",
        ("INSERT INTO generations VALUES(?1, 1) "
         "ON CONFLICT(site) DO UPDATE SET generation = generation + 1"),
    };

    for (size_t i = 0; i < G_N_ELEMENTS(statements); i++) {
        if (!sc_sql_run(store, statements[i], SQL_VALUES(SQL_TEXT(site), SQL_TEXT(scope)), error))
            return false;
    }
    return true;
}

/* A kept result that names no site, such as a page that was read, may be of this session too. */
static bool forget_results(ScStore *store, const char *site, GError **error)
{
    return sc_sql_run(store, "DELETE FROM results WHERE site IN (?, '')",
                      SQL_VALUES(SQL_TEXT(site)), error);
}

bool sc_sessions_sign_in(ScStore *store, ScStoredSession *session, const ScJson *sign_in,
                         bool renewal, GError **error)
{
    if (!sc_seal_prepare(store, error))
        return false;

    g_autoptr(ScTransaction) transaction =
        sc_transaction_begin(store, SC_SURVIVES_POWER_LOSS, error);
    g_autoptr(ScJson) record = sc_json_copy(sign_in);
    g_autofree char *text = sc_json_to_string(record);
    const ScSqlValue *login =
        SQL_VALUES(SQL_TEXT(session->site), SQL_TEXT(session->scope), SQL_TEXT(text));
    bool is_same_account =
        sc_json_equal(sc_json_get(session->sign_in, "account"), sc_json_get(sign_in, "account"));
    gint64 generation = 0;

    if (!transaction || !read_generation(store, session->site, &generation, error))
        return false;
    if (renewal && generation != session->generation)
        return true;
    if (!end_session(store, session->site, session->scope, error) ||
        (!is_same_account && !forget_results(store, session->site, error)) ||
        !write_cookies(store, session, session->credentials->cookies, error) ||
        !run_for_secrets(store, put_secret, session, session->credentials->secrets, error) ||
        !sc_sql_run(store, "INSERT INTO logins VALUES(?1, ?2, seal(?2, ?3))", login, error) ||
        !commit_as_saved(transaction, session, error))
        return false;
    session->generation = generation + 1;
    g_clear_pointer(&session->sign_in, sc_json_unref);
    session->sign_in = g_steal_pointer(&record);
    return true;
}

static bool add_texts(ScStore *store, const char *sql, const char *value, GStrvBuilder *texts,
                      GError **error)
{
    g_auto(ScQuery) query = sc_query(store, sql, SQL_VALUES(SQL_TEXT(value)));

    while (sc_query_next(&query))
        g_strv_builder_add(texts, sc_query_text(&query, 0));
    return sc_query_finish(&query, error);
}

char **sc_sessions_sites(ScStore *store, const char *url, GError **error)
{
    g_autofree char *scope = url ? session_scope(url) : NULL;
    g_autoptr(GStrvBuilder) sites = g_strv_builder_new();

    if ((scope || !url) &&
        !add_texts(store,
                   "SELECT site FROM " SC_SESSION_ROWS " WHERE scope = coalesce(?, scope)"
                   " GROUP BY site ORDER BY max(login) DESC, site",
                   scope, sites, error))
        return NULL;
    return g_strv_builder_end(sites);
}

/* Returns the credentials of one site in all its scopes or, if `site` is NULL, of all sites. */
static ScCredentials *read_every_scope(ScStore *store, const char *site, GError **error)
{
    g_autoptr(ScCredentials) credentials = sc_credentials_new();
    const ScSqlValue *key = SQL_VALUES(SQL_TEXT(site));

    if (!read_cookies(store,
                      "SELECT " COOKIE_COLUMNS " FROM cookies WHERE site = coalesce(?, site)", key,
                      credentials->cookies, error) ||
        !read_secrets(store,
                      "SELECT " SECRET_COLUMNS " FROM secrets WHERE site = coalesce(?, site)", key,
                      credentials->secrets, error))
        return NULL;
    return g_steal_pointer(&credentials);
}

ScCredentials *sc_sessions_everything(ScStore *store, GError **error)
{
    return read_every_scope(store, NULL, error);
}

/* How a capture of a session is recognised. */
typedef struct {
    const char *const *scopes;
    const ScRedactor *secrets;
} Traces;

static bool may_hold_secrets(const ScCapture *capture, void *user_data)
{
    const Traces *traces = user_data;
    g_autofree char *scope = capture->url ? session_scope(capture->url) : NULL;
    g_autoptr(ScJson) credentials = sc_credentials_to_json(capture->credentials);

    return (scope && g_strv_contains(traces->scopes, scope)) ||
           !sc_redactor_check(traces->secrets, credentials, NULL);
}

static bool forget_captures(ScStore *store, const char *name, const ScCredentials *credentials,
                            GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autoptr(ScSite) site = sc_sites_load(store, name, NULL);
    g_autofree char *base_scope = site ? session_scope(site->base_url) : NULL;
    g_autoptr(ScRedactor) secrets = sc_redactor_new(credentials);

    if (base_scope)
        g_strv_builder_add(builder, base_scope);
    if (!add_texts(store, "SELECT scope FROM " SC_SESSION_ROWS " WHERE site = ?", name, builder,
                   error))
        return false;

    g_auto(GStrv) scopes = g_strv_builder_end(builder);

    return sc_captures_forget(store, may_hold_secrets,
                              &(Traces){(const char *const *)scopes, secrets}, error);
}

static bool delete_rows(ScStore *store, const char *site, GError **error)
{
    g_autoptr(ScTransaction) transaction =
        sc_transaction_begin(store, SC_SURVIVES_POWER_LOSS, error);

    return transaction && end_session(store, site, NULL, error) &&
           forget_results(store, site, error) &&
           sc_facts_clear_kind(store, SC_FACT_HANDSHAKE, site, error) &&
           sc_transaction_commit(transaction, error);
}

bool sc_sessions_log_out(ScStore *store, const char *site, bool *held, GError **error)
{
    /* This is also the way out when the key is lost, so it goes on if the session cannot be read.
     */
    g_autoptr(ScCredentials) credentials = read_every_scope(store, site, NULL);
    gint64 has_rows = 0;

    if (!sc_sql_integer(store, "SELECT 1 FROM " SC_SESSION_ROWS " WHERE site = ? AND NOT login",
                        SQL_VALUES(SQL_TEXT(site)), &has_rows, error))
        return false;
    if (held)
        *held = has_rows;
    /* The captures go first, because the session's rows are needed to recognise them. */
    return forget_captures(store, site, credentials, error) && delete_rows(store, site, error) &&
           sc_kept_forget(store, site, NULL, error) &&
           sc_database_empty_log(store, SC_HOLD_WAIT_MS, error);
}
