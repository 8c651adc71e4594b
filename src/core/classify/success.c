#include "classify/success.h"

#include <string.h>

#include "base/regex.h"
#include "base/text.h"
#include "classify/signs.h"
#include "extract/pick.h"
#include "html/document.h"
#include "html/selector.h"
#include "template/slots.h"
#include "json/path.h"

#define CREATED 201
#define MIN_SHOWN_LENGTH 4 /* a shorter text is on most pages by chance */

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

static int count_in(const ScNode *node, const char *text)
{
    const char *at = sc_node_text_data(node), *end = at + node->text_length;
    int count = 0;

    for (; (at = sc_text_find(at, end - at, text)); at += strlen(text))
        count++;
    return count;
}

/* A form that hands a text back has not stored it. */
static int times_shown(ScAnswer *answer, const char *text)
{
    const ScNode *root = sc_page_root(answer);
    g_autoptr(GPtrArray) controls = root ? sc_select_all(root, "textarea, select") : NULL;
    int count = root ? count_in(root, text) : 0;

    for (guint i = 0; controls && i < controls->len; i++)
        count -= count_in(controls->pdata[i], text);
    return count;
}

static bool json_holds(const ScJson *json, const char *text)
{
    for (size_t i = 0; i < sc_json_length(json); i++) {
        if (json_holds(sc_json_at(json, i), text))
            return true;
    }
    return sc_json_string(json) && strstr(sc_json_string(json), text);
}

static bool shows_value(ScAnswer *answer, const GPtrArray *earlier, const char *value)
{
    g_autofree char *text = sc_text_collapse(value, -1);
    int before = 0;

    if (strlen(text) < MIN_SHOWN_LENGTH)
        return false;
    if (sc_answer_kind(answer) == SC_ANSWER_JSON)
        return json_holds(sc_answer_json(answer, NULL), value);
    for (guint i = 0; earlier && i < earlier->len; i++)
        before = MAX(before, times_shown(earlier->pdata[i], text));
    return times_shown(answer, text) > before;
}

static bool is_in_address(const ScOperation *write, const char *param)
{
    g_autofree char *hole = g_strdup_printf("{%s}", param);

    return strstr(write->trigger->url, hole);
}

/* A server that is given a token which it does not take must answer 401 (RFC 9110, 11.6.2). */
static bool sends_authorization(const ScOperation *write)
{
    char step[] = "header:authorization";

    return sc_slots_find_at(write->slots, (char *[]){step, NULL});
}

bool sc_answer_shows_write(ScAnswer *answer, const GPtrArray *earlier, const ScOperation *write,
                           const ScJson *arguments)
{
    bool is_json = sc_answer_kind(answer) == SC_ANSWER_JSON;

    if (sc_answer_response(answer)->status == CREATED || sends_authorization(write) ||
        (is_json && sc_json_scalar_text(sc_json_get(sc_answer_json(answer, NULL), "id")) &&
         !sc_json_get(sc_answer_json(answer, NULL), "jsonrpc")))
        return true;
    for (size_t i = 0; i < sc_json_length(arguments); i++) {
        const char *value = sc_json_string(sc_json_at(arguments, i));

        if (value && !is_in_address(write, sc_json_key_at(arguments, i)) &&
            shows_value(answer, earlier, value))
            return true;
    }
    return false;
}
