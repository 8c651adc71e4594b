#include "classify/walls.h"

#include "base/bytes.h"
#include "base/regex.h"
#include "base/text.h"
#include "base/url.h"
#include "classify/signs.h"
#include "html/document.h"
#include "html/selector.h"

#define MAX_SEARCHED_BYTES 200000
#define MAX_SUSPECT_PAGE_BYTES 64000
/* A wall says a few lines; a page that says more has content of its own. */
#define MAX_WALL_TEXT 1500
#define MAX_BARE_CAPTCHA_TEXT 400
#define REQUEST_DENIED 999 /* no status of HTTP's: some sites answer programs with it */

#define WALL_TITLE                                                         \
    "(?i)just a moment|attention required|human verification|robot check|" \
    "are you an? (human|robot)|verify (that )?you are (a )?human"
#define CAPTCHA_SCRIPT "(?i)g-recaptcha|(google\\.com|recaptcha\\.net)/recaptcha|hcaptcha\\.com"
#define CAPTCHA_BOX "div:is(.g-recaptcha, .h-captcha, .cf-turnstile):not([data-size=invisible])"
#define FIELD_TO_FILL \
    "textarea:not([name*=captcha]), select, input:not([type=hidden i], [type=submit i])"

/* How much it means to find a marker. */
typedef enum {
    STRONG,         /* a wall, unless it is in the page's text, which only talks about one */
    STRONG_AS_TEXT, /* a wall wherever it is: these are the wall's words to people */
    WEAK,           /* on ordinary pages too, so it counts only with a wall's status */
    WEAK_OR_ALONE,  /* the same, but it also counts on a page that has nothing else */
} Strength;

static const struct {
    const char *vendor;
    Strength strength;
    const char *pattern;
} markers[] = {
    {"Cloudflare", STRONG, "(?i)cf-chl-|_cf_chl_opt"},
    {"Cloudflare", WEAK, "(?i)challenges\\.cloudflare\\.com"},
    {"Akamai", STRONG, "(?i)bm-verify"},
    {"Akamai", STRONG_AS_TEXT, "(?i)errors(\\.|&#46;)edgesuite(\\.|&#46;)net"},
    {"Akamai", WEAK, "(?i)/_sec/cp_challenge"},
    {"DataDome", WEAK, "(?i)captcha-delivery\\.com|datadome"},
    {"PerimeterX", STRONG, "(?i)px-captcha"},
    {"PerimeterX", STRONG_AS_TEXT, "(?i)Press &(amp;)? Hold"},
    {"PerimeterX", WEAK, "(?i)_pxAppId|perimeterx"},
    {"AWS WAF", STRONG, "(?i)gokuProps"},
    {"AWS WAF", WEAK, "(?i)awsWafCookieDomainList|AwsWafIntegration|\\.awswaf\\.com"},
    {"Amazon", STRONG, "(?i)/errors/validateCaptcha"},
    {"Amazon", STRONG_AS_TEXT, "(?i)automated access to Amazon data"},
    {"Imperva", STRONG_AS_TEXT, "(?i)Incapsula incident"},
    {"Imperva", WEAK_OR_ALONE, "(?i)_Incapsula_Resource"},
    {"Anubis", STRONG, "(?i)id=[\"']?anubis(_challenge|-main)\\b"},
    /* challenge.js is what a site embeds in its own pages. */
    {"Fastly", STRONG, "/_fs-ch-(?![\\w-]*/challenge\\.js)"},
    {"Kasada", WEAK, "(?i)/[0-9a-f-]{36}/[0-9a-f-]{36}/ips\\.js"},
    {"Reddit", STRONG, "(?i)name=[\"']?js_challenge|[?&]js_challenge="},
    {"Reddit", STRONG_AS_TEXT, "(?i)Prove your humanity"},
    {"eBay", STRONG, "id=[\"']?_chlghost\\b"},
    {"Sina", STRONG, "/js/visitor/mini(_original)?\\.js"},
};

static const struct {
    const char *vendor;
    Strength strength;
    const char *name_prefix;
    const char *value; /* NULL for any */
} header_markers[] = {
    {"Cloudflare", STRONG, "cf-mitigated", "challenge"},
    {"Vercel", STRONG, "x-vercel-mitigated", "challenge"},
    {"Vercel", STRONG, "x-vercel-mitigated", "deny"},
    {"AWS WAF", STRONG, "x-amzn-waf-action", NULL},
    {"Kasada", WEAK, "x-kpsdk", NULL},
};

static bool body_has(ScAnswer *answer, const char *pattern)
{
    size_t length;
    const char *text = sc_bytes_data(sc_answer_text(answer), &length);

    return sc_regex_occurs(pattern, text, MIN(length, MAX_SEARCHED_BYTES));
}

static bool has_status_of_a_wall(ScAnswer *answer)
{
    int status = sc_answer_response(answer)->status;

    return (status == 202 || status == 403 || status == 405 || status == 428 || status == 429 ||
            status == 503) &&
           !sc_has_sign_in_form(answer);
}

/* An application's shell has no text either, but it has an element to draw into. */
static bool is_bare(const ScNode *root)
{
    return root && !sc_select_first(root, "body :not(iframe)");
}

static bool counts(ScAnswer *answer, Strength strength, const char *pattern)
{
    const ScNode *root = sc_page_root(answer);

    if (strength == STRONG)
        return !root || !sc_regex_occurs(pattern, sc_node_text_data(root), root->text_length);
    return strength == STRONG_AS_TEXT || has_status_of_a_wall(answer) ||
           (strength == WEAK_OR_ALONE && is_bare(root));
}

static const char *vendor_in_headers(ScAnswer *answer, bool only_strong)
{
    const ScHeaders *headers = sc_answer_response(answer)->headers;

    for (guint i = 0; i < headers->len; i++) {
        const ScHeader *header = headers->pdata[i];

        for (size_t row = 0; row < G_N_ELEMENTS(header_markers); row++) {
            const char *value = header_markers[row].value;

            if (g_str_has_prefix(header->name, header_markers[row].name_prefix) &&
                (!value || sc_text_equal_ascii_case(header->value, value)) &&
                (header_markers[row].strength == STRONG ||
                 (!only_strong && has_status_of_a_wall(answer))))
                return header_markers[row].vendor;
        }
    }
    return NULL;
}

static const char *vendor_in_body(ScAnswer *answer, bool only_strong)
{
    for (size_t i = 0; i < G_N_ELEMENTS(markers); i++) {
        if ((!only_strong || markers[i].strength == STRONG) &&
            body_has(answer, markers[i].pattern) &&
            counts(answer, markers[i].strength, markers[i].pattern))
            return markers[i].vendor;
    }
    return NULL;
}

/* Ordinary pages load a CAPTCHA's script, and ordinary forms show its box beside their fields. */
static bool is_captcha(ScAnswer *answer, const ScNode *root)
{
    if (sc_answer_response(answer)->status >= 400)
        return root->text_length < MAX_WALL_TEXT && body_has(answer, CAPTCHA_SCRIPT) &&
               !sc_has_sign_in_form(answer);
    return root->text_length < MAX_BARE_CAPTCHA_TEXT && sc_select_first(root, CAPTCHA_BOX) &&
           !sc_select_first(root, FIELD_TO_FILL);
}

static bool has_title_of_a_wall(ScAnswer *answer)
{
    g_autofree char *title = sc_document_title(sc_answer_document(answer, NULL));
    g_autoptr(GString) url = sc_form_decode(sc_answer_response(answer)->url, -1);

    /* A search for those very words has them in its title too. */
    return sc_regex_occurs(WALL_TITLE, title, -1) &&
           !sc_regex_occurs(WALL_TITLE, url->str, url->len);
}

const char *sc_wall_name(ScAnswer *answer, bool json_due)
{
    const ScNode *root = sc_page_root(answer);
    int status = sc_answer_response(answer)->status;
    bool is_small = g_bytes_get_size(sc_answer_text(answer)) < MAX_SUSPECT_PAGE_BYTES;
    bool is_suspect = status >= 400 || json_due || is_small;
    const char *vendor = vendor_in_headers(answer, false);

    if (vendor || (status < 400 && (!root || root->text_length >= MAX_WALL_TEXT)))
        return vendor;
    if (is_suspect && (vendor = vendor_in_body(answer, false)))
        return vendor;
    if (status == REQUEST_DENIED)
        return "request denied";
    if (root && is_suspect && is_captcha(answer, root))
        return "CAPTCHA";
    return root && has_title_of_a_wall(answer) ? "human check" : NULL;
}

const char *sc_wall_name_despite_data(ScAnswer *answer)
{
    const char *vendor = vendor_in_headers(answer, true);
    const ScNode *root = vendor ? NULL : sc_page_root(answer);

    return root && root->text_length < MAX_WALL_TEXT ? vendor_in_body(answer, true) : vendor;
}

bool sc_is_certain_challenge(ScAnswer *answer)
{
    return sc_wall_name_despite_data(answer) != NULL;
}
