#include "session/sign_in.h"

#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/limits.h"
#include "base/names.h"
#include "base/text.h"
#include "session/cookie_file.h"
#include "session/evidence.h"
#include "transport/page.h"

#define MAX_COOKIE_FILE_BYTES (16 * SC_MIB)
#define WINDOW_MS (10 * SC_MINUTE_MS)
#define MAX_DOMAINS_NAMED 3

const ScJson *sc_sign_in_record(const ScClient *client)
{
    return client->session ? client->session->sign_in : NULL;
}

bool sc_sign_in_is_by(const ScJson *record, const char *way)
{
    return sc_text_equal(sc_json_get_string(record, "by"), way);
}

ScSignIn *sc_sign_in_new(ScRuntime *runtime, const ScSite *site, const ScCredentials *earlier,
                         const ScJson *record, GError **error)
{
    ScClient *client = sc_client_new(runtime, site, NULL, error);

    if (!client)
        return NULL;

    ScSignIn *sign_in = g_new0(ScSignIn, 1);

    /* The addresses of a sign-in are the user's, or have been checked by whoever asks for it. */
    g_clear_pointer(&client->access, sc_access_free);
    sc_client_use_credentials(client, NULL);
    sign_in->site = site;
    sign_in->earlier = earlier;
    sign_in->record = sc_json_copy(record);
    sign_in->warnings = sc_json_new_array();
    sign_in->client = client;
    sign_in->url = sc_json_get_string(sign_in->record, "url");
    if (!sign_in->url)
        sign_in->url = site->base_url;
    return sign_in;
}

void sc_sign_in_free(ScSignIn *sign_in)
{
    if (!sign_in)
        return;
    sc_json_unref(sign_in->record);
    sc_credentials_free(sign_in->credentials);
    sc_json_unref(sign_in->candidates);
    sc_json_unref(sign_in->warnings);
    sc_client_free(sign_in->client);
    sc_sample_free(sign_in->guest_page);
    sc_json_unref(sign_in->secrets);
    g_free(sign_in);
}

ScJson *sc_sign_in_read_secrets(const ScJson *record, GError **error)
{
    const ScJson *variables = sc_json_get(record, "secrets");
    g_autoptr(ScJson) secrets = sc_json_new_object();

    for (size_t i = 0; i < sc_json_length(variables); i++) {
        const char *hole = sc_json_key_at(variables, i);
        const char *variable = sc_json_string(sc_json_at(variables, i));
        const char *value = variable ? g_getenv(variable) : NULL;

        /* The name is not quoted unless it looks like one: it may be the password by mistake. */
        if (!value || !*value) {
            bool is_name = variable && !variable[strspn(variable, G_CSET_A_2_Z G_CSET_DIGITS "_")];

            sc_fail(error, SC_ERROR_INPUT, "the environment variable %s%sfor {%s} is not set",
                    is_name ? variable : "", is_name ? " " : "", hole);
            sc_advise(error, "--secret %s=NAME takes the name of a variable: export it first",
                      hole);
            return NULL;
        }
        sc_json_set_string(secrets, hole, value);
    }
    return g_steal_pointer(&secrets);
}

ScCredentials *sc_sign_in_evidence(const ScSignIn *sign_in, const ScCredentials *credentials)
{
    return sc_evidence_of_login(credentials, sign_in->site,
                                sc_json_get(sign_in->record, "guestCookies"), sc_clock_now());
}

/* Fetches the sign-in page with these credentials. The cookies that it sets stay in the client. */
static ScSample *fetch_page(ScSignIn *sign_in, const ScCredentials *credentials, GError **error)
{
    sc_client_use_credentials(sign_in->client, credentials);

    g_autoptr(ScResponse) page = sc_page_fetch(sign_in->client, sign_in->url, error);

    return page ? sc_sample_new(page, sign_in->url, NULL, NULL, error) : NULL;
}

/* Records the cookies that a guest gets, since many sites give everyone one that is named like a
 * login. */
static void visit_as_guest(ScSignIn *sign_in)
{
    g_autoptr(GError) failure = NULL;

    sc_sample_free(sign_in->guest_page);
    sign_in->guest_page = fetch_page(sign_in, NULL, &failure);
    sign_in->guest_was_blocked = failure && sc_error_class(failure) == SC_CLASS_BLOCKED;

    g_autoptr(ScJson) names = sc_evidence_cookie_names(sign_in->client->credentials->cookies);

    if (!failure || sc_json_length(names) > 0)
        sc_json_set(sign_in->record, "guestCookies", names);
}

static bool site_shows_login(ScSignIn *sign_in)
{
    g_autoptr(ScSample) page =
        sign_in->guest_page ? fetch_page(sign_in, sign_in->credentials, NULL) : NULL;
    ScContrast contrast = page ? sc_contrast(page, sign_in->guest_page, NULL) : SC_CONTRAST_NONE;

    if (contrast == SC_CONTRAST_NONE || contrast == SC_CONTRAST_DATA)
        return false;

    /* The site may have exchanged a cookie for a newer one. */
    sc_credentials_merge(sign_in->credentials, sign_in->client->credentials);
    return true;
}

/* Sets the record's `loggedIn` and `byName`, and returns the first. `proved` says that the site
 * has already accepted the sign-in. */
static bool judge_login(ScSignIn *sign_in, bool proved)
{
    g_autoptr(ScCredentials) evidence = sc_sign_in_evidence(sign_in, sign_in->credentials);
    bool by_name = !sc_credentials_is_empty(evidence);
    bool logged_in =
        by_name || (!sc_evidence_is_pinned(sign_in->site) && (proved || site_shows_login(sign_in)));

    sc_json_set_boolean(sign_in->record, "loggedIn", logged_in);
    sc_json_set_boolean(sign_in->record, "byName", by_name);
    return logged_in;
}

static bool fail_foreign_file(const ScSignIn *sign_in, const ScCredentials *all, const ScUrl *url,
                              GError **error)
{
    g_autoptr(GPtrArray) domains = g_ptr_array_new();

    for (guint i = 0; i < all->cookies->len; i++) {
        const ScCookie *cookie = all->cookies->pdata[i];

        if (sc_evidence_site_has_domain(cookie->domain, sign_in->site, sign_in->url))
            return sc_fail(error, SC_ERROR_INPUT, "its cookies for %s have all expired", url->host);
        if (domains->len < MAX_DOMAINS_NAMED && !sc_names_contain(domains, cookie->domain))
            g_ptr_array_add(domains, cookie->domain);
    }
    if (domains->len == 0)
        return sc_fail(error, SC_ERROR_INPUT, "it holds no cookies");
    g_ptr_array_add(domains, NULL);

    g_autofree char *list = g_strjoinv(", ", (char **)domains->pdata);

    return sc_fail(error, SC_ERROR_INPUT, "it holds no cookies for %s, only for others such as %s",
                   url->host, list);
}

static bool take_cookie_file(ScSignIn *sign_in, GBytes *bytes, const ScUrl *url, GError **error)
{
    g_autoptr(ScCredentials) all = sc_cookie_file_parse(bytes, url->host, error);

    if (!all)
        return false;
    sign_in->credentials = sc_evidence_of_site(all, sign_in->site, sign_in->url, sc_clock_now());
    if (!sc_credentials_is_empty(sign_in->credentials))
        return true;
    fail_foreign_file(sign_in, all, url, error);
    return sc_advise(error, "sign in to %s in your browser, and export its cookies again",
                     url->host);
}

static bool by_file(ScSignIn *sign_in, GError **error)
{
    g_autoptr(ScUrl) url = sc_url_parse(sign_in->site->base_url, error);
    g_autoptr(GBytes) bytes =
        url ? sc_file_read(sign_in->cookie_file, MAX_COOKIE_FILE_BYTES, error) : NULL;

    if (!bytes)
        return sc_advise(error, "give --cookies the path of a cookies.txt or JSON export");
    if (!take_cookie_file(sign_in, bytes, url, error)) {
        g_prefix_error(error, "%s: ", sign_in->cookie_file);
        return false;
    }
    visit_as_guest(sign_in);
    judge_login(sign_in, false);
    return true;
}

static bool by_profile(ScSignIn *sign_in, GError **error)
{
    visit_as_guest(sign_in);
    if (!sc_sign_in_by_profile(sign_in, error))
        return false;
    judge_login(sign_in, false);
    return true;
}

static bool by_steps(ScSignIn *sign_in, GError **error)
{
    if (!sc_sign_in_by_steps(sign_in, error))
        return false;
    if (judge_login(sign_in, true))
        return true;
    sc_fail(error, SC_ERROR_AUTH, "the steps ran, but left none of the spec's loginCookies");
    return sc_advise(error, "check the steps, and the names in loginCookies");
}

static bool by_basic(ScSignIn *sign_in, GError **error)
{
    const char *user = sc_json_get_string(sign_in->record, "user");
    g_autofree char *origin = sc_url_origin(sign_in->url);

    sign_in->credentials = sc_credentials_new();
    sc_credentials_put(sign_in->credentials, SC_SECRET_BASIC, origin, user,
                       sc_json_get_string(sign_in->secrets, "password"));
    visit_as_guest(sign_in);

    g_autoptr(ScSample) page = fetch_page(sign_in, sign_in->credentials, error);

    if (!page)
        return false;
    sign_in->refused = page->status == 401 || page->status == 403;
    if (sign_in->refused) {
        sc_fail(error, SC_ERROR_AUTH, "%s refused the user %s or the password (HTTP %d)", origin,
                user, page->status);
        return sc_advise(error, "check both, and that the site uses HTTP Basic authentication");
    }
    if (page->refused) {
        sc_fail(error, SC_ERROR_AUTH, "%s asks for a sign-in through a form, not by HTTP Basic",
                origin);
        return sc_advise(error, "sign in with --steps or --window instead");
    }
    if (sign_in->guest_page && sign_in->guest_page->status == page->status)
        sc_json_append_string(sign_in->warnings,
                              "that page answers alike without a password, so it was not checked");
    judge_login(sign_in, true);
    return true;
}

static bool asks_for_basic(const ScSample *page)
{
    const char *challenge =
        page && page->answer && page->status == 401
            ? sc_headers_get(sc_answer_response(page->answer)->headers, "www-authenticate")
            : NULL;

    return challenge && sc_text_has_word(challenge, "basic");
}

static bool by_user(ScSignIn *sign_in, GError **error)
{
    g_autoptr(ScSample) page = fetch_page(sign_in, NULL, NULL);
    bool is_basic = asks_for_basic(page);

    if (is_basic ? !by_basic(sign_in, error)
                 : !sc_sign_in_find_form(sign_in, error) || !by_steps(sign_in, error))
        return false;
    if (!sign_in->typed_password)
        sc_json_set_string(sign_in->record, "by", is_basic ? "basic" : "steps");
    return true;
}

static ScCredentials *show_window(ScSignIn *sign_in, GError **error)
{
    ScRuntime *runtime = sign_in->client->runtime;
    bool has_terminal = !runtime->for_agent && isatty(STDIN_FILENO);
    g_autoptr(ScBrowser) browser = sc_runtime_launch_window(runtime, error);

    if (!browser)
        return NULL;
    sc_context_progress(runtime->context, "finish signing in, then close the window%s",
                        has_terminal ? " or press Enter" : "");
    return sc_browser_show(browser, sign_in->url, sign_in->earlier,
                           has_terminal ? STDIN_FILENO : -1, WINDOW_MS, error);
}

static bool by_window(ScSignIn *sign_in, GError **error)
{
    visit_as_guest(sign_in);

    g_autoptr(ScCredentials) all = sign_in->from_window ? sc_credentials_copy(sign_in->from_window)
                                                        : show_window(sign_in, error);

    if (!all)
        return false;
    sign_in->credentials = sc_evidence_of_site(all, sign_in->site, sign_in->url, sc_clock_now());

    bool changed = sc_credentials_has_more(sign_in->credentials, sign_in->earlier);
    bool logged_in = changed && judge_login(sign_in, false);

    /* A challenge that was cleared by hand is worth keeping too. */
    if (changed && (sign_in->guest_was_blocked || (logged_in && sc_sign_in_is_new(sign_in))))
        return true;
    sc_fail(error, SC_ERROR_AUTH,
            "the window was closed before a login cookie or token appeared or changed");
    return sc_advise(error,
                     "run `sitecall login %s --window` and finish signing in before you close it; "
                     "if the login cookie has an unusual name, list it in the spec's loginCookies",
                     sign_in->site->name);
}

static void redact(const ScSignIn *sign_in, GError **error)
{
    ScCredentials *known = sign_in->client->at_start;

    sc_credentials_merge(known, sign_in->earlier);
    if (sign_in->credentials)
        sc_credentials_merge(known, sign_in->credentials);
    sc_client_redact_error(sign_in->client, error);
}

/* Sites do not say whose session it is. The same user, or the same steps with the same secrets, are
 * taken for the same account; of cookies from elsewhere, only the very same ones are. */
static bool name_account(ScSignIn *sign_in, GError **error)
{
    const ScJson *record = sign_in->record;
    const ScCredentials *taken = sign_in->credentials;
    g_autoptr(ScJson) signs = sc_json_new_array();

    sc_json_append_string(signs, sign_in->url);
    if (sc_json_get(record, "user")) {
        sc_json_append(signs, sc_json_get(record, "user"));
    } else if (sc_json_get(record, "steps")) {
        sc_json_append(signs, sc_json_get(record, "steps"));
        sc_json_append(signs, sign_in->secrets);
    } else {
        for (guint i = 0; i < taken->cookies->len; i++)
            sc_json_append_string(signs, ((ScCookie *)taken->cookies->pdata[i])->value);
        for (guint i = 0; i < taken->secrets->len; i++)
            sc_json_append_string(signs, ((ScSecret *)taken->secrets->pdata[i])->value);
    }

    g_autofree char *text = sc_json_to_canonical(signs);
    g_autofree char *digest = sc_store_digest(sign_in->client->store, text, error);

    sc_json_set_string(sign_in->record, "account", digest);
    return digest != NULL;
}

bool sc_sign_in_run(ScSignIn *sign_in, GError **error)
{
    static const struct {
        const char *name;
        bool (*run)(ScSignIn *sign_in, GError **error);
    } ways[] = {
        {"profile", by_profile}, {"file", by_file},   {"window", by_window},
        {"steps", by_steps},     {"basic", by_basic}, {"user", by_user},
    };

    sc_json_unref(sign_in->secrets);
    sign_in->secrets = sc_sign_in_read_secrets(sign_in->record, error);
    if (!sign_in->secrets)
        return false;
    sc_json_set_string(sign_in->secrets, "password", sign_in->typed_password);
    for (size_t i = 0; i < sc_json_length(sign_in->secrets); i++)
        sc_client_note_secret(sign_in->client, sc_json_string(sc_json_at(sign_in->secrets, i)));
    sc_json_set_integer(sign_in->record, "at", sc_clock_now());
    sc_json_remove(sign_in->record, "refused");

    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
        if (!sc_sign_in_is_by(sign_in->record, ways[i].name))
            continue;
        if (ways[i].run(sign_in, error))
            return sc_context_check(sign_in->client->runtime->context, error) &&
                   name_account(sign_in, error);
        redact(sign_in, error);
        return false;
    }
    return sc_fail(error, SC_ERROR_AUTH, "the remembered way of signing in is not known");
}

bool sc_sign_in_is_new(const ScSignIn *sign_in)
{
    g_autoptr(ScCredentials) evidence = sc_sign_in_evidence(sign_in, sign_in->credentials);

    return sc_credentials_has_more(
        sc_credentials_is_empty(evidence) ? sign_in->credentials : evidence, sign_in->earlier);
}
