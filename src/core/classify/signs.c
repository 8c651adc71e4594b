#include "classify/signs.h"

#include <string.h>

#include "base/regex.h"
#include "base/text.h"
#include "base/url.h"
#include "classify/wording.h"
#include "html/document.h"
#include "html/selector.h"

#define MAX_BARE_FORM_TEXT 400

#define OUTAGE                                                                                 \
    "(?i)(down|closed|offline) for ([a-z]+ )?maintenance|under(going)? ([a-z]+ )?maintenance|" \
    "(service|site|search|server) (is )?(temporarily |currently )?unavailable|"                \
    "internal server error|be (right )?back (soon|shortly)"
#define SIGNED_IN_KEY "(?i)^(is_?)?(logged_?in|signed_?in|authenticated)$"
#define SIGN_IN_WORD "(log|sign)[ _-]?(in|on)"
#define SIGN_IN_PATH                                                                   \
    "(?i)[/:](user|wp-|account|service)?(" SIGN_IN_WORD "|sso|authwall|sessions?/new|" \
    "oauth2?/(v\\d/)?auth(orize)?|openid-connect/auth)(\\.\\w{2,6})?(/|$)"

const ScNode *sc_page_root(ScAnswer *answer)
{
    const ScDocument *document = sc_answer_if_page(answer);

    return document ? sc_document_visible(document) : NULL;
}

static bool says(const ScNode *node, const char *pattern)
{
    return node && sc_regex_occurs(pattern, sc_node_text_data(node), node->text_length);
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
