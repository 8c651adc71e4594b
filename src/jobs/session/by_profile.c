/* Signs in with the cookies that the user's everyday browser holds. */
#include "session/evidence.h"
#include "session/profile_cookies.h"
#include "session/sign_in.h"

/* What one profile holds for the site. */
typedef struct {
    const ScBrowserProfile *profile;
    ScCredentials *credentials;
    int unreadable;
    bool shows_login;
} Holding;

static void holding_clear(void *holding)
{
    sc_credentials_free(((Holding *)holding)->credentials);
}

static bool add_holding(GArray *holdings, const ScSignIn *sign_in, const ScBrowserProfile *profile,
                        ScKeyring *keyring, GError **error)
{
    ScCookieSearch search = {sign_in->site, sign_in->url, keyring,
                             sc_store_home(sign_in->client->store)};
    Holding holding = {.profile = profile};
    g_autoptr(GPtrArray) cookies =
        sc_profile_read_cookies(profile, &search, &holding.unreadable, error);

    if (!cookies || cookies->len + (guint)holding.unreadable == 0)
        return cookies != NULL;
    holding.credentials = sc_credentials_new();
    g_ptr_array_extend_and_steal(holding.credentials->cookies, g_steal_pointer(&cookies));

    g_autoptr(ScCredentials) evidence = sc_sign_in_evidence(sign_in, holding.credentials);

    holding.shows_login = !sc_credentials_is_empty(evidence);
    g_array_append_val(holdings, holding);
    return true;
}

static bool find_holdings(GArray *holdings, ScSignIn *sign_in, const GPtrArray *profiles,
                          ScKeyring *keyring, GError **error)
{
    const char *wanted = sc_json_get_string(sign_in->record, "profile");

    if (wanted) {
        const ScBrowserProfile *profile = sc_profiles_choose(profiles, wanted, error);

        return profile && add_holding(holdings, sign_in, profile, keyring, error);
    }
    for (guint i = 0; i < profiles->len; i++) {
        g_autoptr(GError) failure = NULL;

        if (!add_holding(holdings, sign_in, profiles->pdata[i], keyring, &failure))
            sc_json_append_string(sign_in->warnings, failure->message);
    }
    return true;
}

/* Keeps the profiles that show a login, if any does. One with unreadable cookies may be signed
 * in too, so it is kept as well. */
static void drop_guests_if_any_is_signed_in(GArray *holdings)
{
    bool any = false;

    for (guint i = 0; i < holdings->len; i++)
        any = any || g_array_index(holdings, Holding, i).shows_login;
    for (guint i = holdings->len; any && i-- > 0;) {
        const Holding *holding = &g_array_index(holdings, Holding, i);

        if (!holding->shows_login && holding->unreadable == 0)
            g_array_remove_index(holdings, i);
    }
}

static bool fail_with_candidates(ScSignIn *sign_in, const GArray *holdings, GError **error)
{
    sign_in->candidates = sc_json_new_array();
    for (guint i = 0; i < holdings->len; i++) {
        const ScBrowserProfile *profile = g_array_index(holdings, Holding, i).profile;
        ScJson *candidate = sc_json_append_object(sign_in->candidates);

        sc_json_set_string(candidate, "profile", profile->id);
        sc_json_set_string(candidate, "name", profile->name);
        sc_json_set_string(candidate, "email", profile->email);
    }
    sc_fail(error, SC_ERROR_INPUT, "%u browser profiles may be signed in to %s", holdings->len,
            sign_in->site->name);
    return sc_advise(error,
                     "choose one of the candidates, as in `sitecall login %s --profile \"%s\"`",
                     sign_in->site->name, g_array_index(holdings, Holding, 0).profile->id);
}

static bool fail_with_nothing(ScSignIn *sign_in, GError **error)
{
    const char *wanted = sc_json_get_string(sign_in->record, "profile");
    g_autoptr(ScUrl) url = sc_url_parse(sign_in->site->base_url, NULL);

    sign_in->nothing_to_take = true;
    sc_fail(error, SC_ERROR_AUTH, "%s holds no cookies for %s",
            wanted ? wanted : "this user's browser", url->host);
    return sc_advise(
        error,
        "sign in to %s in your browser and try again in half a minute, when it has saved "
        "them; or use --window, --cookies FILE, --steps or --basic",
        url->host);
}

static bool take(ScSignIn *sign_in, const Holding *holding, const ScKeyring *keyring,
                 GError **error)
{
    const ScBrowserProfile *profile = holding->profile;

    if (holding->unreadable > 0 && !holding->shows_login) {
        sc_keyring_explain(keyring, error);
        g_prefix_error(error, "%d cookies of %s cannot be read: ", holding->unreadable,
                       profile->id);
        return false;
    }
    if (holding->unreadable > 0)
        sc_json_append_printf(sign_in->warnings,
                              "%d cookies could not be decrypted and were left out",
                              holding->unreadable);
    sign_in->credentials = sc_credentials_copy(holding->credentials);
    sc_json_set_string(sign_in->record, "profile", profile->id);
    sc_json_set_string(sign_in->record, "profileName", profile->name);
    sc_json_set_string(sign_in->record, "email", profile->email);
    return true;
}

bool sc_sign_in_by_profile(ScSignIn *sign_in, GError **error)
{
    g_autoptr(GPtrArray) profiles = sc_profiles_find();
    g_autoptr(ScKeyring) keyring = sc_keyring_new(sign_in->client->runtime->context);
    g_autoptr(GArray) holdings = g_array_new(FALSE, FALSE, sizeof(Holding));

    g_array_set_clear_func(holdings, holding_clear);
    if (!find_holdings(holdings, sign_in, profiles, keyring, error))
        return false;
    drop_guests_if_any_is_signed_in(holdings);
    if (holdings->len == 0)
        return fail_with_nothing(sign_in, error);
    if (holdings->len > 1)
        return fail_with_candidates(sign_in, holdings, error);
    return take(sign_in, &g_array_index(holdings, Holding, 0), keyring, error);
}
