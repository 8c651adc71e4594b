#include "transport/client.h"

#include "base/text.h"
#include "classify/classify.h"
#include "policy/robots.h"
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
    g_hash_table_unref(client->secrets_sent);
    g_hash_table_unref(client->handshakes);
    g_hash_table_unref(client->robots);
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

ScRedactor *sc_client_redactor(const ScClient *client)
{
    ScRedactor *redactor = sc_redactor_new(client->credentials);
    GHashTableIter iterator;
    void *secret;

    sc_redactor_add_credentials(redactor, client->at_start);
    g_hash_table_iter_init(&iterator, client->secrets_sent);
    while (g_hash_table_iter_next(&iterator, &secret, NULL))
        sc_redactor_add(redactor, "token", secret);
    return redactor;
}

void sc_client_redact_error(const ScClient *client, GError **error)
{
    if (!error || !*error)
        return;

    g_autoptr(ScRedactor) redactor = sc_client_redactor(client);

    sc_redact_error(redactor, error);
}
