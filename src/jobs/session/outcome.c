#include "session/outcome.h"

#include "base/clock.h"
#include "base/regex.h"
#include "base/url.h"
#include "controls/sign_in_form.h"
#include "controls/words.h"
#include "session/evidence.h"
#include "transport/page.h"

static ScRunResult *load(ScSignIn *sign_in, const char *url, const ScCredentials *credentials)
{
    g_autoptr(ScTrigger) trigger = sc_trigger_new();
    ScRun run = {.mode = SC_RUN_LEARN_READ, .trigger = trigger, .lists_controls = true};

    trigger->url = g_strdup(url);
    sc_client_use_credentials(sign_in->client, credentials);
    return sc_page_run(sign_in->client, &run, NULL);
}

static bool lets_in(const ScRunResult *result)
{
    return result->page && result->page->response && result->page->response->status < 400 &&
           !sc_sign_in_password(result->controls) && !sc_sign_in_first_screen(result->controls);
}

/* Counts the links and buttons that say "sign in". A user's own menu may have those
 * words in its markup, so only a label or an address counts. */
static guint count_invitations(const ScRunResult *result)
{
    g_autoptr(GPtrArray) openers = sc_sign_in_openers(result->controls);
    guint count = 0;

    for (guint i = 0; i < openers->len; i++)
        count +=
            sc_control_is(openers->pdata[i], "link") ||
            sc_regex_occurs(SC_SIGN_IN_WORDS, sc_json_get_string(openers->pdata[i], "label"), -1);
    return count;
}

static bool changes_page(ScSignIn *sign_in, const char *url)
{
    g_autoptr(ScRunResult) member = load(sign_in, url, sign_in->credentials);
    g_autoptr(ScRunResult) guest = member && lets_in(member) ? load(sign_in, url, NULL) : NULL;

    if (member) {
        g_autoptr(ScCredentials) renewed = sc_evidence_of_site(
            member->capture->credentials, sign_in->site, sign_in->url, sc_clock_now());

        sc_credentials_merge(sign_in->credentials, renewed);
    }
    if (!guest || !lets_in(guest))
        return guest != NULL;
    /* A page's links may differ from load to load, so they count only where it invites nobody. */
    return count_invitations(member) < count_invitations(guest) ||
           (!count_invitations(member) &&
            sc_controls_offer_more(member->controls, guest->controls));
}

bool sc_sign_in_changes_pages(ScSignIn *sign_in, const ScRunResult *result)
{
    const char *landing = sc_json_get_string(result->controls, "url");
    bool can_reload = landing && result->page && sc_method_is_safe(result->page->request->method) &&
                      sc_url_same_site(landing, sign_in->site->base_url);

    return (can_reload && changes_page(sign_in, landing)) ||
           changes_page(sign_in, sign_in->site->base_url);
}

bool sc_sign_in_is_offered_again(const ScSignIn *sign_in, const ScRunResult *result)
{
    const ScJson *controls = sc_json_get(result->controls, "controls");
    g_autoptr(ScUrl) url = sc_url_parse(sign_in->url, NULL);

    for (size_t i = 0; url && !g_str_equal(url->path, "/") && i < sc_json_length(controls); i++) {
        const char *href = sc_json_get_string(sc_json_at(controls, i), "href");

        if (href && sc_url_same_document(href, sign_in->url))
            return true;
    }
    return count_invitations(result) > 0 || sc_sign_in_first_screen(result->controls);
}
