#include "view/failure.h"

#include "base/clock.h"

#define MAX_RETRY_AFTER_MS SC_DAY_MS
#define BROWSER_TIER 3

/* In `next`, {site}, {op} and {page} are filled in. */
typedef struct {
    const char *action;
    const char *retry;
    const char *next;
    const char *mode;
} Remedy;

static const Remedy remedies[] = {
    [SC_ERROR_INPUT] = {"fix_args", "after_fix", "correct the input and try again"},
    [SC_ERROR_UNKNOWN] = {"list_sites", "after_fix", "run `sitecall sites` to see what is here"},
    [SC_ERROR_NO_PAGE] = {"fix_args", "after_fix",
                          "check the address and the values in it; some sites answer so to a "
                          "visitor who is not signed in, which `sitecall login` mends"},
    [SC_ERROR_SAME_PAGE] =
        {"fix_args", "after_fix",
         "stop at the page before; if the list does have this page, learn the operation again"},
    [SC_ERROR_DRIFT] = {"heal", "after_fix",
                        "run `sitecall heal {site} {op}`; if that fails, learn it again"},
    [SC_ERROR_AUTH] = {"login", "after_fix", "run `sitecall login {site}`, then try again"},
    [SC_ERROR_RATE] = {"retry", "after_wait", "wait for the site's limit to pass, then try again"},
    [SC_ERROR_BLOCKED] = {"login", "after_fix",
                          "run `sitecall login {site} --window` and clear the challenge by hand",
                          "window"},
    [SC_ERROR_REFUSED] = {"allow_writes", "after_fix",
                          "if this write is intended, repeat the call with --allow-writes"},
    [SC_ERROR_FORBIDDEN] = {"report", "no", "use an address that is allowed"},
    [SC_ERROR_ROBOTS] = {"report", "no", "choose a page that the site's robots.txt allows"},
    [SC_ERROR_DUPLICATE] = {"check_site", "no",
                            "check {page}; to send it a second time on purpose, add --again"},
    [SC_ERROR_SERVER] = {"retry", "safe", "the fault is the server's; try again later"},
    [SC_ERROR_NETWORK] = {"retry", "safe",
                          "check that the server is running and reachable, then try again"},
    [SC_ERROR_TLS] = {"retry", "after_fix",
                      "check the site's certificate; to trust a private authority, name its file "
                      "in SSL_CERT_FILE"},
    [SC_ERROR_TIMEOUT] = {"retry", "safe", "try again, with a longer --timeout if it is slow"},
    [SC_ERROR_LIMIT] = {"fix_args", "after_fix", "ask the site for less at a time"},
    [SC_ERROR_NO_BROWSER] = {"install_browser", "after_fix",
                             "install Chromium or Chrome, or name one in SITECALL_BROWSER"},
    [SC_ERROR_TIER] = {"raise_tier", "after_fix", "try again without --max-tier"},
    [SC_ERROR_BROWSER] = {"retry", "safe", "try again; if it persists, run `sitecall doctor`"},
    [SC_ERROR_STORE] = {"retry", "after_fix", "run `sitecall doctor` to check the home folder"},
    [SC_ERROR_CANCELLED] = {"retry", "safe", "run it again when you want it"},
    [SC_ERROR_FAILED] = {"retry", "safe", "try again; if it persists, run `sitecall doctor`"},
};
G_STATIC_ASSERT(G_N_ELEMENTS(remedies) == SC_ERROR_FAILED + 1);

static const Remedy check_site = {
    "check_site", "no", "the write may have gone through: check {page} before sending it again"};
static const Remedy give_up = {"report", "no", "the site will not serve this; do not try again"};
static const Remedy relearn = {"relearn", "after_fix",
                               "learn the write again with `sitecall add {site} {op} --write`"};
static const Remedy sign_in_browser = {
    "sign_in_browser", "after_fix", "sign in to the site in that browser profile, then try again"};
static const Remedy see_arguments = {
    "fix_args", "after_fix", "correct the arguments; `sitecall ops {site} {op}` describes them"};

static const Remedy *choose_remedy(ScErrorCode code, const ScFailure *details)
{
    if (details->may_have_run)
        return code == SC_ERROR_DUPLICATE ? &remedies[code] : &check_site;
    if (details->final)
        return &give_up;
    if (details->cooling)
        return &remedies[SC_ERROR_RATE];
    if (details->needs_person)
        return &remedies[SC_ERROR_AUTH];
    if (details->tier)
        return &remedies[SC_ERROR_TIER];
    if (code == SC_ERROR_DRIFT && details->write)
        return &relearn;
    if (code == SC_ERROR_AUTH && details->profile)
        return &sign_in_browser;
    if (code == SC_ERROR_INPUT && details->site && details->operation)
        return &see_arguments;
    return &remedies[code];
}

static char *phrase_next(const Remedy *remedy, const GError *error, const ScFailure *details)
{
    const char *advice = sc_error_advice(error);

    /* The error's own advice may say "try again", which is wrong for a write that may have run. */
    if (advice && remedy != &check_site)
        return g_strdup(advice);

    g_autoptr(GString) next = g_string_new(remedy->next);

    g_string_replace(next, "{site}", details->site ? details->site : "SITE", 0);
    g_string_replace(next, "{op}", details->operation ? details->operation : "OP", 0);
    g_string_replace(next, "{page}", details->page ? details->page : "the site", 0);
    return g_string_free(g_steal_pointer(&next), false);
}

static void set_next_call(ScJson *result, const Remedy *remedy, const ScFailure *details)
{
    ScJson *call = sc_json_set_object(result, "nextCall");

    sc_json_set_string(call, "action", remedy->action);
    sc_json_set_string(call, "site", details->site);
    sc_json_set_string(call, "op", details->operation);
    sc_json_set_string(call, "mode", remedy->mode);
    if (remedy == &sign_in_browser)
        sc_json_set_string(call, "profile", details->profile);
    if (remedy == &remedies[SC_ERROR_TIER])
        sc_json_set_integer(call, "tier", details->tier ? details->tier : BROWSER_TIER);
}

void sc_failure_fill(ScJson *result, const GError *error, const ScFailure *details)
{
    static const ScFailure nothing_known;

    if (!details)
        details = &nothing_known;

    ScErrorCode code = sc_error_code(error);
    const Remedy *remedy = choose_remedy(code, details);
    g_autofree char *next = phrase_next(remedy, error, details);
    g_autoptr(ScJson) choices =
        sc_error_choices(error) ? sc_json_parse(sc_error_choices(error), -1, NULL) : NULL;

    sc_json_set_boolean(result, "ok", false);
    sc_json_set_string(result, "class", sc_class_name(sc_error_class(error)));
    sc_json_set_string(result, "reason", error->message);
    sc_json_set_string(result, "retry", remedy->retry);
    if (details->retry_after_ms > 0)
        sc_json_set_integer(result, "retryAfterMs",
                            MIN(details->retry_after_ms, MAX_RETRY_AFTER_MS));
    if (code == SC_ERROR_SERVER || code == SC_ERROR_NETWORK)
        sc_json_set_boolean(result, "server", true);
    if (details->cooling)
        sc_json_set_boolean(result, "cooling", true);
    sc_json_set(result, "choices", choices);
    sc_json_set_string(result, "next", next);
    set_next_call(result, remedy, details);
}

ScJson *sc_failure_new(const GError *error, const ScFailure *details)
{
    ScJson *result = sc_json_new_object();

    sc_failure_fill(result, error, details);
    return result;
}

static const char *code_name(ScErrorCode code)
{
    switch (code) {
    case SC_ERROR_UNKNOWN:
        return "NOT_TAUGHT";
    case SC_ERROR_INPUT:
        return "INVALID_INPUT";
    case SC_ERROR_ROBOTS:
        return "ROBOTS_DISALLOWED";
    case SC_ERROR_DRIFT:
        return "UNVERIFIED_RESULT";
    default:
        return "EXECUTION_FAILED";
    }
}

void sc_failure_add_code(ScJson *result, const GError *error)
{
    ScJson *coded = sc_json_set_object(result, "error");

    sc_json_set_string(coded, "code", code_name(sc_error_code(error)));
    sc_json_set_string(coded, "message", error->message);
}
