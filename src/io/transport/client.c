#include "transport/client.h"

#include <string.h>

#include "base/text.h"
#include "policy/names.h"
#include "policy/robots.h"
#include "policy/tokens.h"
#include "template/trigger.h"

static bool may_use_session(const ScRuntime *runtime, const ScSite *site, const ScOperation *op)
{
    const char *const *allowed = (const char *const *)runtime->allow_sessions;

    if (!site)
        return false;
    if (op)
        return sc_access_allows_session(site, op, allowed);
    return !runtime->for_agent || (allowed && sc_text_listed(site->name, allowed));
}

/* An agent may call the user's operation at its own origin, even a private one. But where an
 * argument chooses the origin, the rules for an agent's addresses apply. */
static ScAccess *access_for_agents_arguments(const ScRuntime *runtime, const ScOperation *op)
{
    ScAccess *access = op->trigger && sc_trigger_has_open_origin(op->trigger)
                           ? sc_access_for_agent(runtime->allow_private)
                           : NULL;

    if (access)
        access->trusted_origins = sc_trusted_origins(op->request ? op->request->url : NULL);
    return access;
}

static void take_rules(ScClient *client, const ScOperation *op)
{
    const ScRuntime *runtime = client->runtime;

    if (!op) {
        client->access = runtime->for_agent ? sc_access_for_agent(runtime->allow_private) : NULL;
        return;
    }
    client->access = sc_access_for_operation(client->site, op, runtime->allow_private);
    if (!client->access && runtime->for_agent)
        client->access = access_for_agents_arguments(runtime, op);
    client->obeys_robots = op->obeys_robots;
    client->names_itself = op->obeys_robots;
    if (op->request)
        client->page_user_agent = g_strdup(sc_headers_get(op->request->headers, "user-agent"));
}

ScClient *sc_client_new(ScRuntime *runtime, const ScSite *site, const ScOperation *op,
                        GError **error)
{
    ScStore *store = sc_runtime_store(runtime, error);
    ScStoredSession *session = NULL;

    if (!store)
        return NULL;
    if (may_use_session(runtime, site, op) &&
        !(session = sc_sessions_load(store, site->name, site->base_url, error)))
        return NULL;

    ScClient *client = g_new(ScClient, 1);

    *client = (ScClient){
        .runtime = runtime,
        .store = store,
        .site = site,
        .session = session,
        .credentials = session ? session->credentials : sc_credentials_new(),
        .as_guest = sc_credentials_new(),
        .secrets_sent = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .handshakes =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)sc_json_unref),
        .robots =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)sc_robots_free),
    };
    client->at_start = sc_credentials_copy(client->credentials);
    take_rules(client, op);
    return client;
}

static void drop_credentials(ScClient *client)
{
    if (client->session)
        g_clear_pointer(&client->session, sc_stored_session_free);
    else
        sc_credentials_free(client->credentials);
}

void sc_client_free(ScClient *client)
{
    if (!client)
        return;
    drop_credentials(client);
    sc_access_free(client->access);
    g_free(client->page_user_agent);
    sc_credentials_free(client->at_start);
    sc_credentials_free(client->as_guest);
    g_clear_pointer(&client->at_write, sc_credentials_free);
    g_hash_table_unref(client->secrets_sent);
    g_hash_table_unref(client->handshakes);
    g_hash_table_unref(client->robots);
    g_free(client->turned_key);
    sc_response_free(client->turned_page);
    sc_habits_free(client->habits);
    g_free(client);
}

void sc_client_use_credentials(ScClient *client, const ScCredentials *credentials)
{
    ScCredentials *copy = credentials ? sc_credentials_copy(credentials) : sc_credentials_new();

    drop_credentials(client);
    client->credentials = copy;
    sc_credentials_merge(client->at_start, copy);
    g_hash_table_remove_all(client->handshakes);
}

void sc_client_update_credentials(ScClient *client, const ScCredentials *credentials)
{
    g_autoptr(ScCredentials) copy = sc_credentials_copy(credentials);
    ScCredentials earlier = *client->credentials;

    /* Swapped in place, because the session points at the same struct. */
    *client->credentials = *copy;
    *copy = earlier;
}

void sc_client_take_session(ScClient *client, ScStoredSession *session)
{
    drop_credentials(client);
    client->session = session;
    client->credentials = session->credentials;
}

void sc_client_note_secret(ScClient *client, const char *secret)
{
    g_hash_table_add(client->secrets_sent, g_strdup(secret));
}

bool sc_client_save(ScClient *client, GError **error)
{
    return !client->session || sc_sessions_save(client->store, client->session, error);
}

bool sc_client_check_answer(ScClient *client, ScAnswer *answer, const char *url, GError **error)
{
    g_autoptr(ScVerdict) verdict = sc_classify_access(answer, url, sc_clock_now());

    client->retry_after_ms = verdict->retry_after_ms;
    return sc_verdict_check(verdict, error);
}

static void add_secrets_sent(ScRedactor *redactor, const ScClient *client)
{
    GHashTableIter iterator;
    void *secret;

    g_hash_table_iter_init(&iterator, client->secrets_sent);
    while (g_hash_table_iter_next(&iterator, &secret, NULL))
        sc_redactor_add(redactor, "token", secret);
}

ScRedactor *sc_client_redactor(const ScClient *client)
{
    ScRedactor *redactor = sc_redactor_new(client->credentials);

    sc_redactor_add_credentials(redactor, client->at_start);
    add_secrets_sent(redactor, client);
    return redactor;
}

/* Cookies also hold the user's name or e-mail address, which an answer may well repeat. */
static bool is_credential(const ScCookie *cookie)
{
    g_autoptr(GString) value = sc_percent_decode(cookie->value, -1);

    return sc_name_suggests_secret(cookie->name) ||
           sc_is_login_cookie(cookie->name, cookie->value) ||
           (sc_looks_random(value->str) && !strchr(value->str, '@'));
}

/* Leaves out settings, and cookies that the answer itself set, which may name the new record. */
static ScRedactor *write_redactor(const ScClient *client)
{
    g_autoptr(ScCredentials) sent =
        client->at_write ? sc_credentials_copy(client->at_write) : sc_credentials_new();

    for (guint i = sent->cookies->len; i-- > 0;) {
        if (!is_credential(sent->cookies->pdata[i]))
            g_ptr_array_remove_index_fast(sent->cookies, i);
    }
    /* A stored value travels only through a slot, and is then among the secrets sent. */
    for (guint i = sent->secrets->len; i-- > 0;) {
        if (((const ScSecret *)sent->secrets->pdata[i])->kind != SC_SECRET_BASIC)
            g_ptr_array_remove_index_fast(sent->secrets, i);
    }

    ScRedactor *redactor = sc_redactor_new(sent);

    add_secrets_sent(redactor, client);
    return redactor;
}

static ScJson *without_tokens(const ScClient *client, const ScJson *arguments, const ScJson *answer)
{
    g_autoptr(ScRedactor) redactor = write_redactor(client);
    g_autoptr(ScJson) redacted = sc_redact_json(redactor, answer);
    g_autofree char *known = sc_json_to_string(arguments);

    return sc_redact_issued(redacted, known);
}

void sc_client_redact_write(const ScClient *client, const ScJson *arguments, ScVerdict *verdict)
{
    if (verdict->extraction && verdict->extraction->data) {
        g_autoptr(ScJson) data = verdict->extraction->data;

        verdict->extraction->data = without_tokens(client, arguments, data);
    }
    if (verdict->error) {
        g_autofree char *message = verdict->error->message;
        g_autoptr(ScJson) reason = sc_json_new_string(message);
        g_autoptr(ScJson) redacted = without_tokens(client, arguments, reason);

        verdict->error->message = g_strdup(sc_json_string(redacted));
    }
}

void sc_client_redact_error(const ScClient *client, GError **error)
{
    if (!error || !*error)
        return;

    g_autoptr(ScRedactor) redactor = sc_client_redactor(client);

    sc_redact_error(redactor, error);
}
