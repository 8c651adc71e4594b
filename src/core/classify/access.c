/* Judges answers in which something stands between the caller and the data: a wall, a limit, a
 * sign-in, a page for a person to finish, or a server's failure. */
#include <string.h>

#include "base/regex.h"
#include "base/text.h"
#include "base/url.h"
#include "classify/judge.h"
#include "classify/signs.h"
#include "classify/waits.h"
#include "classify/walls.h"

#define CONSENT_PLACE "(?i)(^|[./_-])(consent|cookie-?(wall|settings|consent)|gdpr)([./_-]|$)"
#define VERIFICATION_PLACE                                                                 \
    "(?i)[/_-](checkpoint|verify|verification|challenge|two[_-]?factor|2fa|mfa|terms|tos)" \
    "([./_-]|$)"

static ScWording answer_wording(const ScJudging *judging)
{
    g_autofree char *words = sc_answer_words(judging->answer);

    return sc_wording_of(words, judging->arguments);
}

static bool judge_wall(ScJudging *judging)
{
    const char *wall = judging->found_data ? sc_wall_name_despite_data(judging->answer)
                                           : sc_wall_name(judging->answer, judging->json_due);

    judging->verdict->legally_blocked = judging->status == 451;
    if (judging->verdict->legally_blocked)
        return sc_judging_fail_quoting(judging, SC_ERROR_BLOCKED, "unavailable for legal reasons");
    return wall && sc_judging_fail(judging, SC_ERROR_BLOCKED, "HTTP %d, a bot challenge (%s)",
                                   judging->status, wall);
}

static bool judge_limit(ScJudging *judging)
{
    if (judging->status < 400)
        return false;
    return (judging->status == 429 ||
            sc_response_is_limited(sc_answer_response(judging->answer), judging->now) ||
            answer_wording(judging) == SC_WORDING_LIMIT) &&
           sc_judging_fail_as(judging, SC_WORDING_LIMIT);
}

/* A server may answer a script with {type: "redirect", location}, for the script to follow. Returns
 * that address, or NULL. */
static char *redirect_in_json(ScAnswer *answer)
{
    const ScJson *root =
        sc_answer_kind(answer) == SC_ANSWER_JSON ? sc_answer_json(answer, NULL) : NULL;
    const char *location = sc_json_get_string(root, "location");

    if (!location || !sc_text_equal(sc_json_get_string(root, "type"), "redirect"))
        return NULL;
    return sc_url_resolve(sc_answer_response(answer)->url, location);
}

/* Returns where a redirect led or leads, or NULL. The query is left out, since it may hold a
 * ticket. */
static char *redirect_place(const ScJudging *judging)
{
    g_autofree char *url = sc_redirect_destination(sc_answer_response(judging->answer));

    if (!url)
        url = redirect_in_json(judging->answer);
    return url ? g_strndup(url, strcspn(url, "?#")) : NULL;
}

static bool judge_sign_in_status(ScJudging *judging)
{
    int status = judging->status;
    bool may_mean_it = status == 400 || status == 403 || status == 422;

    return (status == 401 || status == 419 ||
            (may_mean_it && answer_wording(judging) == SC_WORDING_SIGN_IN)) &&
           sc_judging_fail_as(judging, SC_WORDING_SIGN_IN);
}

static bool judge_sign_in_redirect(ScJudging *judging)
{
    g_autofree char *place = redirect_place(judging);

    if (!place || sc_is_sign_in_url(judging->requested_url))
        return false;

    g_autofree char *own_place = sc_without_arguments(place, judging->arguments);

    return (sc_is_sign_in_url(own_place) || sc_is_sign_in_page(judging->answer)) &&
           sc_judging_fail(judging, SC_ERROR_AUTH, "the site redirected to its sign-in page, %s",
                           place);
}

static bool judge_sign_in_form(ScJudging *judging)
{
    int status = judging->status;

    if (judging->found_data || status == 404 || status == 410)
        return false;

    /* Where no page at all was due, a form in any corner of one is enough. */
    bool shows_form = judging->json_due || status == 403 ? sc_has_sign_in_form(judging->answer)
                                                         : sc_is_sign_in_page(judging->answer);

    return shows_form && !sc_is_sign_in_url(judging->requested_url) &&
           sc_judging_fail(judging, SC_ERROR_AUTH, "HTTP %d, a sign-in form in place of the data",
                           status);
}

static bool judge_sign_in(ScJudging *judging)
{
    return judging->status < 500 &&
           (judge_sign_in_status(judging) || judge_sign_in_redirect(judging) ||
            judge_sign_in_form(judging));
}

static bool names_place(const char *pattern, const char *place, const char *requested_url)
{
    return sc_regex_occurs(pattern, place, -1) &&
           !(requested_url && sc_regex_occurs(pattern, requested_url, -1));
}

static bool judge_detour(ScJudging *judging)
{
    g_autofree char *place = judging->found_data ? NULL : redirect_place(judging);
    g_autofree char *own_place = place ? sc_without_arguments(place, judging->arguments) : NULL;
    ScVerdict *verdict = judging->verdict;

    if (!place)
        return false;
    verdict->consent = names_place(CONSENT_PLACE, own_place, judging->requested_url);

    bool wants_verification = judging->op && judging->op->learned_logged_in &&
                              names_place(VERIFICATION_PLACE, own_place, judging->requested_url);

    verdict->needs_person = verdict->consent || wants_verification;
    if (!verdict->needs_person)
        return false;
    sc_judging_fail(judging, SC_ERROR_FAILED, "the site redirected to a %s page, %s",
                    verdict->consent ? "consent" : "verification", place);
    sc_advise(&verdict->error, "finish %s in your browser, then run `sitecall login` for the site",
              place);
    return true;
}

static bool judge_server(ScJudging *judging)
{
    return (judging->status >= 500 || judging->status == 408) &&
           sc_judging_fail_as(judging, SC_WORDING_SERVER);
}

bool sc_judge_access(ScJudging *judging)
{
    return judge_wall(judging) || judge_limit(judging) || judge_sign_in(judging) ||
           judge_detour(judging) || judge_server(judging);
}
