#include "classify/signs.h"

#include <string.h>

#include "base/bytes.h"
#include "base/clock.h"
#include "base/regex.h"
#include "base/text.h"
#include "base/url.h"
#include "classify/complaint.h"
#include "html/document.h"
#include "html/selector.h"

#define MAX_SEARCHED_BYTES 200000
#define MAX_SUSPECT_PAGE_BYTES 64000
/* A wall says a few lines; a page that says more has content of its own. */
#define MAX_WALL_TEXT 1500
#define MAX_BARE_FORM_TEXT 400

#define WALL_TITLE                                                         \
    "(?i)just a moment|attention required|human verification|robot check|" \
    "are you an? (human|robot)|verify (that )?you are (a )?human"
#define OUTAGE                                                                                 \
    "(?i)(down|closed|offline) for ([a-z]+ )?maintenance|under(going)? ([a-z]+ )?maintenance|" \
    "(service|site|search|server) (is )?(temporarily |currently )?unavailable|"                \
    "internal server error|be (right )?back (soon|shortly)"
#define CAPTCHA "(?i)g-recaptcha|google\\.com/recaptcha|hcaptcha\\.com"
#define SIGNED_IN_KEY "(?i)^(is_?)?(logged_?in|signed_?in|authenticated)$"
#define SIGN_IN_WORD "(log|sign)[ _-]?(in|on)"
#define SIGN_IN_PATH                                                                   \
    "(?i)[/:](user|wp-|account|service)?(" SIGN_IN_WORD "|sso|authwall|sessions?/new|" \
    "oauth2?/(v\\d/)?auth(orize)?|openid-connect/auth)(\\.\\w{2,6})?(/|$)"

/* How much it means to find a marker. */
typedef enum {
    STRONG,         /* a wall, unless it is in the page's text, which only talks about one */
    STRONG_AS_TEXT, /* a wall wherever it is: these are the wall's words to people */
    WEAK,           /* on ordinary pages too, so it counts only with a wall's status */
} Strength;

static const struct {
    const char *vendor;
    Strength strength;
    const char *pattern;
} markers[] = {
    {"Cloudflare", STRONG, "(?i)cf-chl-|_cf_chl_opt"},
    {"Cloudflare", WEAK, "(?i)challenges\\.cloudflare\\.com"},
    {"Akamai", STRONG, "(?i)bm-verify|/_sec/cp_challenge"},
    {"Akamai", STRONG_AS_TEXT, "(?i)errors(\\.|&#46;)edgesuite(\\.|&#46;)net"},
    {"DataDome", STRONG, "(?i)captcha-delivery\\.com"},
    {"DataDome", WEAK, "(?i)datadome"},
    {"PerimeterX", STRONG, "(?i)px-captcha"},
    {"PerimeterX", STRONG_AS_TEXT, "(?i)Press &(amp;)? Hold"},
    {"PerimeterX", WEAK, "(?i)_pxAppId|perimeterx"},
    {"AWS WAF", STRONG, "(?i)awsWafCookieDomainList|gokuProps"},
    {"AWS WAF", WEAK, "(?i)AwsWafIntegration|\\.awswaf\\.com"},
    {"Amazon", STRONG, "(?i)/errors/validateCaptcha"},
    {"Amazon", STRONG_AS_TEXT, "(?i)automated access to Amazon data"},
    {"Imperva", STRONG_AS_TEXT, "(?i)Incapsula incident"},
    {"Imperva", WEAK, "(?i)_Incapsula_Resource"},
    {"Anubis", STRONG, "(?i)id=\"anubis-main\""},
    {"Kasada", WEAK, "(?i)/[0-9a-f-]{36}/[0-9a-f-]{36}/ips\\.js"},
    {"Reddit", STRONG, "(?i)name=[\"']?js_challenge|[?&]js_challenge="},
    {"Reddit", STRONG_AS_TEXT, "(?i)Prove your humanity"},
};

static const struct {
    const char *vendor;
    Strength strength;
    const char *name_prefix;
    const char *value; /* NULL for any */
} header_markers[] = {
    {"Cloudflare", STRONG, "cf-mitigated", "challenge"},
    {"Kasada", WEAK, "x-kpsdk", NULL},
};

const ScNode *sc_page_root(ScAnswer *answer)
{
    bool is_page = sc_answer_kind(answer) == SC_ANSWER_HTML;
    const ScDocument *document = is_page ? sc_answer_document(answer, NULL) : NULL;

    return document ? sc_document_visible(document) : NULL;
}

static bool says(const ScNode *node, const char *pattern)
{
    return node && sc_regex_occurs(pattern, sc_node_text_data(node), node->text_length);
}

static bool body_has(ScAnswer *answer, const char *pattern)
{
    size_t length;
    const char *text = sc_bytes_data(sc_answer_text(answer), &length);

    return sc_regex_occurs(pattern, text, MIN(length, MAX_SEARCHED_BYTES));
}

static bool weak_markers_count(ScAnswer *answer)
{
    int status = sc_answer_response(answer)->status;

    return (status == 202 || status == 403 || status == 405 || status == 429 || status == 503) &&
           !sc_has_sign_in_form(answer);
}

static const char *vendor_in_headers(ScAnswer *answer)
{
    const ScHeaders *headers = sc_answer_response(answer)->headers;

    for (guint i = 0; i < headers->len; i++) {
        const ScHeader *header = headers->pdata[i];

        for (size_t row = 0; row < G_N_ELEMENTS(header_markers); row++) {
            const char *value = header_markers[row].value;

            if (g_str_has_prefix(header->name, header_markers[row].name_prefix) &&
                (!value || sc_text_equal_ascii_case(header->value, value)) &&
                (header_markers[row].strength != WEAK || weak_markers_count(answer)))
                return header_markers[row].vendor;
        }
    }
    return NULL;
}

static const char *vendor_in_body(ScAnswer *answer, bool found_data)
{
    for (size_t i = 0; i < G_N_ELEMENTS(markers); i++) {
        Strength strength = markers[i].strength;

        if ((found_data && strength != STRONG) || !body_has(answer, markers[i].pattern))
            continue;
        if (strength == STRONG_AS_TEXT || (strength == WEAK && weak_markers_count(answer)) ||
            (strength == STRONG && !says(sc_page_root(answer), markers[i].pattern)))
            return markers[i].vendor;
    }
    return NULL;
}

const char *sc_wall_name(ScAnswer *answer, bool json_due)
{
    const ScNode *root = sc_page_root(answer);
    bool failed = sc_answer_response(answer)->status >= 400;
    bool is_small = g_bytes_get_size(sc_answer_text(answer)) < MAX_SUSPECT_PAGE_BYTES;
    bool is_suspect = failed || (root && (json_due || is_small));
    const char *vendor = vendor_in_headers(answer);

    if (vendor || (is_suspect && (vendor = vendor_in_body(answer, false))))
        return vendor;
    if (!root)
        return NULL;
    if (is_suspect && root->text_length < (failed ? MAX_WALL_TEXT : MAX_BARE_FORM_TEXT) &&
        body_has(answer, CAPTCHA) && !sc_has_sign_in_form(answer))
        return "CAPTCHA";

    g_autofree char *title = sc_document_title(sc_answer_document(answer, NULL));
    g_autoptr(GString) url = sc_form_decode(sc_answer_response(answer)->url, -1);

    /* A search for those very words has them in its title too. */
    return sc_regex_occurs(WALL_TITLE, title, -1) &&
                   !sc_regex_occurs(WALL_TITLE, url->str, url->len)
               ? "human check"
               : NULL;
}

const char *sc_wall_name_despite_data(ScAnswer *answer)
{
    const char *vendor = vendor_in_headers(answer);
    const ScNode *root = vendor ? NULL : sc_page_root(answer);

    return root && root->text_length < MAX_WALL_TEXT ? vendor_in_body(answer, true) : vendor;
}

bool sc_is_certain_challenge(ScAnswer *answer)
{
    const ScNode *root = sc_page_root(answer);
    const char *mitigation = sc_headers_get(sc_answer_response(answer)->headers, "cf-mitigated");

    return sc_text_equal_ascii_case(mitigation, "challenge") ||
           (root && root->text_length < MAX_WALL_TEXT && vendor_in_body(answer, true));
}

static bool is_sign_in_field(const ScNode *password)
{
    const ScNode *form = sc_node_closest(password, "form");
    const char *action = sc_node_attribute(form, "action");

    return sc_node_has_word(password, "autocomplete", "current-password") ||
           (action && sc_regex_occurs("(?i)" SIGN_IN_WORD "|session|auth", action, -1)) ||
           sc_select_first(form ? form : sc_node_root(password),
                           "input:is([type=email i], [autocomplete~=username i], [name*=user i], "
                           "[name*=email i], [name*=login i], [name$=name i])"
                           ":not([type=hidden i], [type=password i])");
}

bool sc_has_sign_in_form(ScAnswer *answer)
{
    const ScNode *root = sc_page_root(answer);
    const ScNode *password = root ? sc_select_first(root, "input[type=password i]") : NULL;

    return password && is_sign_in_field(password);
}

bool sc_is_sign_in_page(ScAnswer *answer)
{
    if (!sc_has_sign_in_form(answer))
        return false;

    const ScNode *root = sc_page_root(answer);
    const char *heading = "(?i)\\b" SIGN_IN_WORD "\\b";
    g_autofree char *title = sc_document_title(sc_answer_document(answer, NULL));

    return root->text_length < MAX_BARE_FORM_TEXT || sc_regex_occurs(heading, title, -1) ||
           says(sc_node_find(root, "h1"), heading);
}

bool sc_is_outage_notice(const char *text, const ScJson *arguments)
{
    bool is_short = text && strlen(text) < MAX_BARE_FORM_TEXT;
    g_autofree char *own_words = is_short ? sc_without_arguments(text, arguments) : NULL;

    return own_words && sc_regex_occurs(OUTAGE, own_words, -1);
}

bool sc_is_sign_in_url(const char *url)
{
    g_autoptr(ScUrl) parts = url ? sc_url_parse(url, NULL) : NULL;
    g_autoptr(GString) path = parts ? sc_percent_decode(parts->path, -1) : NULL;

    return path && sc_regex_occurs(SIGN_IN_PATH, path->str, path->len);
}

static bool member_addresses_a_guest(ScAnswer *answer, const char *key, const ScJson *value,
                                     const ScJson *arguments)
{
    const char *text = sc_json_string(value);

    if (sc_json_is(value, SC_JSON_BOOLEAN))
        return !sc_json_is_true(value) && sc_regex_occurs(SIGNED_IN_KEY, key, -1);
    if (!text)
        return false;

    g_autofree char *own_words = sc_without_arguments(text, arguments);
    g_autofree char *url =
        strchr(own_words, '/') ? sc_url_resolve(sc_answer_response(answer)->url, own_words) : NULL;

    return sc_asks_to_sign_in(text, arguments) || sc_is_sign_in_url(url);
}

bool sc_addresses_a_guest(ScAnswer *answer, const ScJson *arguments)
{
    if (sc_answer_kind(answer) != SC_ANSWER_JSON) {
        g_autofree char *words = sc_answer_words(answer);

        return sc_has_sign_in_form(answer) || sc_asks_to_sign_in(words, arguments);
    }

    const ScJson *root = sc_answer_json(answer, NULL);

    for (size_t i = 0; sc_json_key_at(root, i); i++) {
        if (member_addresses_a_guest(answer, sc_json_key_at(root, i), sc_json_at(root, i),
                                     arguments))
            return true;
    }
    return false;
}

char *sc_redirect_destination(const ScResponse *response)
{
    char *target = sc_response_redirect_target(response);

    return !target && response->redirected ? g_strdup(response->url) : target;
}

gint64 sc_retry_after_ms(const ScResponse *response, gint64 now)
{
    const char *value = sc_headers_get(response->headers, "retry-after");
    gint64 until;

    if (value && sc_regex_occurs("^\\s*\\d+(\\.\\d+)?\\s*$", value, -1))
        return (gint64)MIN(g_ascii_strtod(value, NULL) * SC_SECOND_MS, SC_DAY_MS);
    if (!value || !sc_clock_from_http(value, &until))
        return 0;

    /* A date is on the server's clock, which may differ from ours. */
    const char *date = sc_headers_get(response->headers, "date");
    gint64 server_now;

    if (!date || !sc_clock_from_http(date, &server_now))
        server_now = now;
    return CLAMP(until - server_now, 0, SC_DAY_MS);
}
