#include "classify/success.h"

#include <string.h>

#include "base/regex.h"
#include "base/text.h"
#include "classify/signs.h"
#include "extract/pick.h"
#include "html/document.h"
#include "html/selector.h"
#include "json/path.h"

/* Each check first parses its operand. Given no answer it stops there, which validates the
 * condition. */

static bool check_status(const char *operand, ScAnswer *answer, GError **error)
{
    guint64 wanted;

    if (!g_ascii_string_to_unsigned(operand, 10, 200, 599, &wanted, NULL))
        return sc_fail(error, SC_ERROR_INPUT, "\"%s\" is no HTTP status", operand);
    if (!answer || sc_answer_response(answer)->status == (int)wanted)
        return true;
    return sc_fail(error, SC_ERROR_DRIFT, "the status is %d", sc_answer_response(answer)->status);
}

static bool check_redirect(const char *operand, ScAnswer *answer, GError **error)
{
    g_autoptr(ScRegex) regex = sc_regex_new(operand, error);

    if (!regex || !answer)
        return regex != NULL;

    const ScResponse *response = sc_answer_response(answer);
    g_autofree char *destination = sc_redirect_destination(response);
    /* The pattern may be for the absolute address, or for the header as the site wrote it. */
    const char *forms[] = {destination, sc_headers_get(response->headers, "location")};
    ScRegexMatch match = {0};

    if (!destination)
        return sc_fail(error, SC_ERROR_DRIFT, "the answer is no redirect");
    for (size_t i = 0; !match.found && i < G_N_ELEMENTS(forms) && forms[i]; i++) {
        if (!sc_regex_search(regex, forms[i], strlen(forms[i]), 0, &match, error))
            return false;
    }
    return match.found || sc_fail(error, SC_ERROR_DRIFT, "the redirect leads to %s", destination);
}

static bool check_json(const char *operand, ScAnswer *answer, GError **error)
{
    const char *sign = operand + sc_pick_path_length(operand, "=");
    g_autofree char *text = g_strndup(operand, sign - operand);

    if (!*sign)
        return sc_fail(error, SC_ERROR_INPUT, "=VALUE is missing after the path");

    g_autoptr(ScPath) path = sc_path_parse(text, error);

    if (!path || !answer)
        return path != NULL;

    g_autoptr(ScJson) value = sc_path_get(path, sc_answer_json(answer, NULL));
    g_autoptr(ScJson) wanted = sc_json_parse(sign + 1, -1, NULL);
    g_autofree char *found = value ? sc_json_to_text(value) : NULL;

    if (!found)
        return sc_fail(error, SC_ERROR_DRIFT, "the answer has no %s", text);
    if (sc_text_equal(found, sign + 1) || (wanted && sc_json_equal(value, wanted)))
        return true;
    return sc_fail(error, SC_ERROR_FAILED, "%s has another value", text);
}

static bool check_css(const char *operand, ScAnswer *answer, GError **error)
{
    g_autoptr(ScSelector) selector = sc_selector_parse(operand, error);

    if (!selector || !answer)
        return selector != NULL;

    const ScDocument *document = sc_answer_document(answer, error);

    return document && (sc_selector_first(selector, sc_document_visible(document)) ||
                        sc_fail(error, SC_ERROR_DRIFT, "the page shows no such element"));
}

static const struct {
    const char *prefix;
    bool (*check)(const char *operand, ScAnswer *answer, GError **error);
    bool judges_first_hop;
} conditions[] = {
    {"status=", check_status, true},
    {"redirect~", check_redirect, true},
    {"json:", check_json, false},
    {"css:", check_css, false},
};

static bool check(const char *condition, ScAnswer *answer, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(conditions); i++) {
        if (g_str_has_prefix(condition, conditions[i].prefix))
            return conditions[i].check(condition + strlen(conditions[i].prefix), answer, error);
    }
    sc_fail(error, SC_ERROR_INPUT, "it is of no known kind");
    return sc_advise(error, "write status=302, redirect~REGEX, json:PATH=VALUE or css:SELECTOR");
}

bool sc_success_validate(const char *condition, GError **error)
{
    if (check(condition, NULL, error))
        return true;
    g_prefix_error(error, "success condition \"%s\": ", condition);
    return false;
}

bool sc_success_judges_first_hop(const char *condition)
{
    for (size_t i = 0; condition && i < G_N_ELEMENTS(conditions); i++) {
        if (g_str_has_prefix(condition, conditions[i].prefix))
            return conditions[i].judges_first_hop;
    }
    return false;
}

bool sc_success_met(const char *condition, ScAnswer *answer, GError **error)
{
    if (check(condition, answer, error))
        return true;
    g_prefix_error(error, "the success condition \"%s\" is not met: ", condition);
    return false;
}

char *sc_success_of_selector(const char *selector)
{
    if (!selector || sc_regex_occurs("\\{\\w+\\}|^text=/", selector, -1))
        return NULL;

    g_autoptr(GString) condition = g_string_new("css:");
    const char *words = g_str_has_prefix(selector, "text=") ? selector + strlen("text=") : NULL;

    if (!words) {
        g_string_append(condition, selector);
        g_string_replace(condition, ":visible", "", 0);
    } else if (*words == '"' || *words == '\'') {
        g_string_append_printf(condition, "body :text-is(%s)", words);
    } else {
        g_string_append(condition, "body:has-text(");
        sc_selector_append_string(condition, words);
        g_string_append_c(condition, ')');
    }
    return sc_success_validate(condition->str, NULL) ? g_strdup(condition->str) : NULL;
}
