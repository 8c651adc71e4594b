#include "session/login.h"

#include <string.h>

#include "base/platform.h"
#include "base/text.h"
#include "http/host.h"
#include "session/evidence.h"
#include "session/sign_in.h"
#include "store/facts.h"
#include "store/seal.h"
#include "view/failure.h"

#define NO_LOGIN_WARNING                                                                         \
    "these cookies show no sign-in; if the site's login cookie has an unusual name, list it in " \
    "the spec's loginCookies"

static bool check_secrets_are_used(const ScLogin *login, GError **error)
{
    g_autofree char *steps = sc_json_to_string(login->steps);

    for (size_t i = 0; i < sc_json_length(login->secrets); i++) {
        const char *name = sc_json_key_at(login->secrets, i);
        g_autofree char *hole = g_strconcat("{", name, "}", NULL);

        if (login->basic_user || login->user ? !sc_text_equal(name, "password")
                                             : !strstr(steps, hole))
            return sc_fail(error, SC_ERROR_INPUT, "--secret %s fills nothing: no step holds %s",
                           name, hole);
    }
    return true;
}

static bool check_login(const ScLogin *login, GError **error)
{
    int ways = !!login->profile + login->window + !!login->cookie_file + !!login->steps +
               !!login->basic_user + !!login->user;
    g_autoptr(ScUrl) url = login->url ? sc_url_parse(login->url, error) : NULL;

    if (login->url && !url)
        return false;
    if (url && url->userinfo)
        return sc_fail(error, SC_ERROR_INPUT, "--url may not hold a user or password: use --basic");
    if (ways > 1)
        return sc_fail(
            error, SC_ERROR_INPUT,
            "give only one of --user, --profile, --window, --cookies, --steps and --basic");
    if (login->basic_user && strchr(login->basic_user, ':'))
        return sc_fail(
            error, SC_ERROR_INPUT,
            "--basic takes the user alone; give the password as --secret password=VARIABLE");
    if (login->basic_user && !sc_json_get(login->secrets, "password"))
        return sc_fail(error, SC_ERROR_INPUT, "--basic needs --secret password=VARIABLE");
    if (login->user && !*login->user)
        return sc_fail(error, SC_ERROR_INPUT, "--user needs a name");
    if (login->user && !login->password && !sc_json_get(login->secrets, "password"))
        return sc_fail(
            error, SC_ERROR_INPUT,
            "--user needs a password: type it at a terminal, or give --secret password=VARIABLE");
    return check_secrets_are_used(login, error);
}

static const char *chosen_way(const ScLogin *login)
{
    if (login->window)
        return "window";
    if (login->cookie_file)
        return "file";
    if (login->steps)
        return "steps";
    if (login->basic_user)
        return "basic";
    if (login->user)
        return "user";
    return login->profile ? "profile" : NULL;
}

static ScJson *new_record(const ScSite *site, const ScLogin *login, const char *way)
{
    ScJson *record = sc_json_new_object();

    sc_json_set_string(record, "by", way);
    sc_json_set_string(record, "url", login->url ? login->url : site->base_url);
    sc_json_set_string(record, "profile", login->profile);
    sc_json_set(record, "steps", login->steps);
    sc_json_set_string(record, "user", login->user ? login->user : login->basic_user);
    sc_json_set(record, "secrets", login->secrets);
    return record;
}

static bool has_users_operation(const ScSite *site)
{
    for (guint i = 0; i < site->operations->len; i++) {
        if (sc_evidence_trusts(site, site->operations->pdata[i]))
            return true;
    }
    return false;
}

/* An agent may repeat what the user chose, or show a window in which the user acts. */
static bool check_agent(const ScRuntime *runtime, const ScSite *site, const ScLogin *login,
                        bool can_repeat, GError **error)
{
    g_autoptr(ScAccess) access = sc_access_for_agent(runtime->allow_private);
    const char *url = login->url ? login->url : site->base_url;

    if (login->window)
        return (has_users_operation(site) && sc_url_same_origin(url, site->base_url)) ||
               sc_http_check_host(access, url, error);
    if (can_repeat && !chosen_way(login))
        return true;
    sc_fail(error, SC_ERROR_AUTH, "the user has chosen no browser profile or sign-in for %s",
            site->name);
    return sc_advise(error, "run `sitecall login %s --window` so that the user can sign in by hand",
                     site->name);
}

static ScJson *choose_record(const ScRuntime *runtime, const ScSite *site, const ScLogin *login,
                             const ScJson *remembered, GError **error)
{
    static const char *const repeatable[] = {"profile", "steps", "basic", NULL};
    const char *last_way = sc_json_get_string(remembered, "by");
    bool can_repeat = last_way && sc_text_listed(last_way, repeatable);
    const char *way = chosen_way(login);

    if (runtime->for_agent && !check_agent(runtime, site, login, can_repeat, error))
        return NULL;
    if (!way && can_repeat)
        return sc_json_copy(remembered);
    return new_record(site, login, way ? way : "profile");
}

static bool has_screen(const ScRuntime *runtime)
{
    const char *x11 = g_getenv("DISPLAY"), *wayland = g_getenv("WAYLAND_DISPLAY");

    return runtime->max_tier > 1 &&
           (sc_platform_is_macos() || (x11 && *x11) || (wayland && *wayland));
}

/* Falls back to a window when no browser has anything to import. */
static bool sign_in_or_open_window(ScSignIn *sign_in, GError **error)
{
    const ScRuntime *runtime = sign_in->client->runtime;
    bool may_fall_back = !sc_json_get(sign_in->record, "profile") && has_screen(runtime);

    if (sc_sign_in_run(sign_in, error))
        return true;
    if (!sign_in->nothing_to_take || !may_fall_back)
        return false;
    g_clear_error(error);
    sc_json_set_string(sign_in->record, "by", "window");
    return sc_sign_in_run(sign_in, error);
}

/* A guest's cookies must not take the place of a login that may still work. */
static bool check_keeps_login(const ScSignIn *sign_in, const ScJson *remembered, GError **error)
{
    if (sc_json_get_boolean(sign_in->record, "loggedIn") || sign_in->guest_was_blocked ||
        !sc_json_get_boolean(remembered, "loggedIn"))
        return true;
    sc_fail(error, SC_ERROR_AUTH,
            "these cookies show no sign-in, so the login held before was kept");
    return sc_advise(error,
                     "sign in to the site in your browser first; to store them all the same, run "
                     "`sitecall logout %s` and try again",
                     sign_in->site->name);
}

static ScJson *storage_names(const ScCredentials *credentials)
{
    ScJson *names = sc_json_new_array();

    for (guint i = 0; i < credentials->secrets->len; i++) {
        const ScSecret *secret = credentials->secrets->pdata[i];

        if (sc_secret_is_web_storage(secret))
            sc_json_append_string(names, secret->name);
    }
    return names;
}

static void add_warnings(ScJson *result, ScSignIn *sign_in, bool renewed)
{
    bool imported =
        sc_sign_in_is_by(sign_in->record, "profile") || sc_sign_in_is_by(sign_in->record, "file");

    if (!sc_json_get_boolean(sign_in->record, "loggedIn"))
        sc_json_append_string(sign_in->warnings, NO_LOGIN_WARNING);
    else if (!renewed && imported)
        sc_json_append_string(sign_in->warnings,
                              "these are the login cookies that the session already had");
    if (sc_json_length(sign_in->warnings) == 0)
        return;
    sc_json_set(result, "warning",
                sc_json_at(sign_in->warnings, sc_json_length(sign_in->warnings) - 1));
    sc_json_set(result, "warnings", sign_in->warnings);
}

static ScJson *describe(ScSignIn *sign_in)
{
    static const char *const copied[] = {"profile", "profileName", "email", "user", "loggedIn"};
    g_autoptr(ScJson) cookies = sc_evidence_cookie_names(sign_in->credentials->cookies);
    g_autoptr(ScJson) storage = storage_names(sign_in->credentials);
    g_autoptr(ScRedactor) redactor = sc_redactor_new(sign_in->credentials);
    g_autoptr(ScJson) storage_shown = sc_redact_json(redactor, storage);
    bool renewed = sc_json_get_boolean(sign_in->record, "loggedIn") && sc_sign_in_is_new(sign_in);
    ScJson *result = sc_json_new_object();

    sc_json_set_boolean(result, "ok", true);
    sc_json_set_string(result, "site", sign_in->site->name);
    sc_json_set(result, "source", sc_json_get(sign_in->record, "by"));
    for (size_t i = 0; i < G_N_ELEMENTS(copied); i++)
        sc_json_set(result, copied[i], sc_json_get(sign_in->record, copied[i]));
    sc_json_set_boolean(result, "renewed", renewed);
    sc_json_set(result, "cookies", cookies);
    if (sc_json_length(storage) > 0)
        sc_json_set(result, "storage", storage_shown);
    add_warnings(result, sign_in, renewed);
    return result;
}

static ScJson *describe_failure(const ScSignIn *sign_in, const GError *failure)
{
    ScJson *result = sc_failure_new(failure, &(ScFailure){.site = sign_in->site->name});

    sc_json_set(result, "candidates", sign_in->candidates);
    if (sc_json_length(sign_in->warnings) > 0)
        sc_json_set(result, "warnings", sign_in->warnings);
    return result;
}

ScJson *sc_login(ScRuntime *runtime, const ScSite *site, const ScLogin *login, GError **error)
{
    ScStore *store = check_login(login, error) ? sc_runtime_store(runtime, error) : NULL;
    g_autoptr(ScStoredSession) session =
        store ? sc_sessions_load(store, site->name, site->base_url, error) : NULL;

    /* Nobody should go through a sign-in that cannot be kept. */
    if (!session || !sc_seal_prepare(store, error))
        return NULL;

    g_autoptr(ScCredentials) earlier = sc_credentials_copy(session->credentials);
    g_autoptr(ScJson) record = choose_record(runtime, site, login, session->sign_in, error);
    g_autoptr(ScSignIn) sign_in =
        record ? sc_sign_in_new(runtime, site, earlier, record, error) : NULL;
    g_autoptr(GError) failure = NULL;

    if (!sign_in)
        return NULL;
    sign_in->cookie_file = login->cookie_file;
    sign_in->from_window = login->from_window;
    sign_in->typed_password = login->password;
    if (!sign_in_or_open_window(sign_in, &failure) ||
        !check_keeps_login(sign_in, session->sign_in, &failure))
        return describe_failure(sign_in, failure);

    sc_credentials_free(session->credentials);
    session->credentials = sc_credentials_copy(sign_in->credentials);
    if (!sc_sessions_sign_in(store, session, sign_in->record, false, error) ||
        !sc_facts_clear(store, SC_FACT_COOL_DOWN, site->name, NULL, error))
        return NULL;
    return describe(sign_in);
}
