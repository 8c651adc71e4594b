/* Gets a lost login back during a call. */
#include "base/clock.h"
#include "base/text.h"
#include "session/evidence.h"
#include "session/session.h"
#include "session/sign_in.h"
#include "spec/site.h"
#include "store/lock.h"
#include "template/session.h"
#include "transport/attempt.h"
#include "transport/page.h"

#define LOCK_WAIT_MS (3 * SC_MINUTE_MS)

/* A refused password is remembered by a digest this short. That is enough to tell that the
 * variable has changed, and too little to find the password by. */
#define FINGERPRINT_DIGITS 4

static void add_cause(GError **auth_error, const char *cause)
{
    g_autofree char *earlier = (*auth_error)->message;

    (*auth_error)->message = g_strdup_printf("%s; %s", earlier, cause);
}

/* Returns false. */
static bool add_failure(GError **auth_error, const GError *failure)
{
    g_autofree char *cause = g_strconcat("signing in again failed: ", failure->message, NULL);

    add_cause(auth_error, cause);
    return false;
}

static char *fingerprint(ScStore *store, const ScJson *secrets)
{
    g_autofree char *text = sc_json_to_canonical(secrets);
    g_autofree char *digest = sc_store_digest(store, text, NULL);

    return g_strndup(digest ? digest : "", FINGERPRINT_DIGITS);
}

/* Takes the stored session in place of the client's if another process has signed in, or tried
 * to, since the client read it. Returns true if that process did sign in. */
static bool reload_session(ScClient *client)
{
    g_autoptr(ScStoredSession) stored =
        sc_sessions_load(client->store, client->site->name, client->site->base_url, NULL);

    if (!stored || sc_json_equal(stored->sign_in, client->session->sign_in))
        return false;

    bool renewed = sc_json_get_integer(stored->sign_in, "at", 0) >
                   sc_json_get_integer(client->session->sign_in, "at", 0);

    sc_client_take_session(client, g_steal_pointer(&stored));
    return renewed;
}

static const ScSecret *held_basic(const ScClient *client, const ScJson *record)
{
    g_autofree char *origin = sc_url_origin(sc_json_get_string(record, "url"));

    return sc_credentials_find(client->credentials, SC_SECRET_BASIC, origin, NULL);
}

/* An account can be locked by a few wrong tries, so a refused password is never sent again. */
static bool may_send_password(ScClient *client, const ScJson *record, char **print,
                              GError **auth_error)
{
    g_autoptr(GError) failure = NULL;
    g_autoptr(ScJson) secrets = sc_sign_in_read_secrets(record, &failure);

    if (!secrets)
        return add_failure(auth_error, failure);
    *print = fingerprint(client->store, secrets);

    const ScSecret *basic = held_basic(client, record);

    if (!sc_text_equal(*print, sc_json_get_string(record, "refused")) &&
        !(basic && sc_text_equal(basic->value, sc_json_get_string(secrets, "password"))))
        return true;
    add_cause(auth_error,
              "the site has refused the remembered password, so it was not tried again");
    return sc_advise(auth_error,
                     "put the right password in its variable, or run `sitecall login %s`",
                     client->site->name);
}

static void remember_refusal(ScClient *client, const char *print)
{
    g_autoptr(ScJson) record = sc_json_copy(client->session->sign_in);

    sc_json_set_string(record, "refused", print);
    sc_sessions_sign_in(client->store, client->session, record, true, NULL);
}

/* Sends the user to their browser, since `login` would only import the same cookies again. */
static void advise_browser(const ScClient *client, const ScJson *record, GError **auth_error)
{
    g_autoptr(ScUrl) url = sc_url_parse(client->site->base_url, NULL);
    const char *name = sc_json_get_string(record, "profileName");
    g_autofree char *label = name ? g_strdup_printf(" (\"%s\")", name) : g_strdup("");

    add_cause(auth_error, "the browser holds no newer login");
    sc_advise(auth_error, "sign in to %s in the browser profile %s%s, then try again", url->host,
              sc_json_get_string(record, "profile"), label);
}

/* A Basic password goes with every request, so any of them can be the one that is refused. */
static void remember_refused_basic(ScClient *client)
{
    const ScSecret *basic = held_basic(client, client->session->sign_in);
    g_autoptr(ScJson) secrets = sc_json_new_object();

    if (!basic || !client->basic_refused)
        return;
    sc_json_set_string(secrets, "password", basic->value);

    g_autofree char *print = fingerprint(client->store, secrets);

    remember_refusal(client, print);
}

static bool repeat_sign_in(ScClient *client, const char *print, GError **auth_error)
{
    const ScJson *record = client->session->sign_in;
    g_autoptr(GError) failure = NULL;
    g_autoptr(ScSignIn) sign_in =
        sc_sign_in_new(client->runtime, client->site, client->at_start, record, &failure);

    if (!sign_in)
        return add_failure(auth_error, failure);

    bool signed_in = sc_sign_in_run(sign_in, &failure);
    bool nothing_new = signed_in ? !sc_sign_in_is_new(sign_in) : sign_in->nothing_to_take;

    if (sc_sign_in_is_by(record, "profile") && nothing_new) {
        advise_browser(client, record, auth_error);
        return false;
    }
    if (!signed_in) {
        add_failure(auth_error, failure);
        if (sign_in->refused)
            remember_refusal(client, print);
        return false;
    }
    sc_client_update_credentials(client, sign_in->credentials);

    /* If this fails, the call still has the login, and the next one gets it again. */
    sc_sessions_sign_in(client->store, client->session, sign_in->record, true, NULL);
    return true;
}

static bool sign_in_again(ScClient *client, GError **auth_error)
{
    g_autoptr(GError) failure = NULL;
    g_autofree char *print = NULL;

    /* Processes that lose the login together sign in once. */
    g_autoptr(ScLock) lock = sc_lock_take(client->store, "login", client->site->name, LOCK_WAIT_MS,
                                          client->runtime->context, &failure);

    if (!lock)
        return add_failure(auth_error, failure);
    if (reload_session(client))
        return true;
    if (sc_sign_in_is_by(client->session->sign_in, "basic"))
        remember_refused_basic(client);

    const ScJson *record = client->session->sign_in;
    bool has_password = sc_sign_in_is_by(record, "steps") || sc_sign_in_is_by(record, "basic");

    /* A window or a file needs the user. */
    if (!has_password && !sc_sign_in_is_by(record, "profile"))
        return false;
    if (has_password && !may_send_password(client, record, &print, auth_error))
        return false;
    sc_context_progress(client->runtime->context, "signing in to %s again", client->site->name);
    return repeat_sign_in(client, print, auth_error);
}

typedef struct {
    const ScCredentials *credentials;
    GString *text;
    bool has_references;
} Carried;

static bool list_carried(ScRequest *request, GPtrArray *slots, void *user_data)
{
    Carried *carried = user_data;
    g_autoptr(ScUrl) url = sc_url_parse(request->url, NULL);
    g_autofree char *cookies =
        url ? sc_jar_header(carried->credentials->cookies, url, sc_clock_now()) : NULL;

    g_string_append_printf(carried->text, "%s\n", cookies ? cookies : "");
    for (guint i = 0; url && i < slots->len; i++) {
        const ScSlot *slot = slots->pdata[i];

        if (slot->source != SC_SLOT_SESSION)
            continue;

        g_autofree char *value = sc_session_value(carried->credentials, slot->name, url->origin);

        carried->has_references = true;
        g_string_append_printf(carried->text, "%s\n", value ? value : "");
    }
    return true;
}

/* Returns the credentials that the operation's requests would carry, as one text to compare. */
static char *describe_carried(const ScClient *client, const ScOperation *op, bool *has_references)
{
    Carried carried = {client->credentials, g_string_new(NULL)};

    sc_operation_each_request(op, list_carried, &carried);
    *has_references = carried.has_references;
    return g_string_free(carried.text, FALSE);
}

static bool run_trigger(ScClient *client, const ScOperation *op, const ScRun *run, GError **error)
{
    g_autoptr(ScRunResult) result = sc_page_run(client, run, error);

    if (result)
        sc_session_refresh(op, result->capture, client->credentials);
    return result != NULL;
}

/* A write's own page runs behind the write guard, which would also stop a request that renews a
 * token. So the site's front page is loaded first, as a read. */
static bool load_pages(ScClient *client, const ScOperation *op, const ScJson *arguments,
                       bool has_references, GError **error)
{
    g_autoptr(ScTrigger) front = sc_trigger_new();
    ScRun run = {.mode = op->read_only ? SC_RUN_LEARN_READ : SC_RUN_LEARN_WRITE,
                 .trigger = op->trigger,
                 .arguments = arguments,
                 .operation = op,
                 .match = op->recipe->rendered ? NULL : op->match};

    if (op->read_only)
        return run_trigger(client, op, &run, error);
    front->url = g_strdup(client->site->base_url);
    if (!sc_text_equal(front->url, op->trigger->url) &&
        !run_trigger(client, op, &(ScRun){.mode = SC_RUN_READ, .trigger = front}, error))
        return false;
    return !has_references || run_trigger(client, op, &run, error);
}

static bool reload_page(ScClient *client, const ScOperation *op, const ScJson *arguments)
{
    const ScJson *record = sc_sign_in_record(client);
    bool has_references;
    g_autofree char *before = describe_carried(client, op, &has_references);

    /* A page renews a token that it put in a request, or a login's short-lived cookie. */
    bool has_login = record && !sc_credentials_is_empty(client->credentials);
    bool may_renew = !sc_sign_in_is_by(record, "basic") && (has_references || has_login);

    if (!may_renew || client->runtime->max_tier == 1 ||
        !sc_access_check_tier(client->site, op, SC_TIER_TRIGGER, NULL))
        return false;
    sc_context_progress(client->runtime->context, "reloading the page for fresh tokens");
    if (!load_pages(client, op, arguments, has_references, NULL))
        return false;

    g_autofree char *after = describe_carried(client, op, &has_references);

    return !sc_text_equal(before, after);
}

bool sc_session_recover(ScClient *client, const ScOperation *op, const ScJson *arguments,
                        ScRecovery *recovery, GError **auth_error)
{
    if (sc_sign_in_record(client) && !recovery->tried_sign_in) {
        recovery->tried_sign_in = true;
        recovery->signed_in_again = sign_in_again(client, auth_error);
        if (recovery->signed_in_again)
            return true;
    }
    if (!recovery->tried_reload) {
        recovery->tried_reload = true;
        if (reload_page(client, op, arguments))
            return true;
    }
    if (recovery->signed_in_again && sc_sign_in_is_by(sc_sign_in_record(client), "profile"))
        advise_browser(client, sc_sign_in_record(client), auth_error);
    return false;
}
