#include "classify/form.h"

#include <string.h>

#include "base/limits.h"
#include "base/names.h"
#include "base/regex.h"
#include "base/text.h"
#include "classify/wording.h"
#include "html/control.h"
#include "html/selector.h"
#include "template/layers.h"
#include "template/slots.h"
#include "template/submit.h"

#define MAX_MESSAGE_BYTES 1000

#define NOT_A_MESSAGE \
    ":not(a, button, html, body, form, label, script, [class*=success i], [class*=positive i])"
#define ALERTS                                                                    \
    ":is([class*=err i], [id*=error i], [class*=danger i], [class*=conflict i], " \
    "[class*=negative i], [role=alert])" NOT_A_MESSAGE
#define FORM_ALERTS \
    ALERTS ":is(form *, [class*=form-err i], [class*=field i], [class*=validation i])"
#define FLASHES                                                                         \
    ALERTS ":is([role=alert], [class*=alert i], [class*=flash i], [class*=message i], " \
           "[class*=messages i] *, [class*=flash i] *, div.error, p.error):not(td *, tr, td)"
#define NOTICES \
    ":is([class*=warn i], [class*=notice i], [class*=flash i], [class*=alert i])" NOT_A_MESSAGE
#define ERROR_PAGE "body:is([id*=error i], [class*=error i])"
#define ERROR_TAG "^(\\w+:)?(error|fault)$"
#define ERROR_PART_TAG "(code|message|msg|reason)$"
#define NO_ERROR "(?i)^(0+|20[01]|false|no|none|null|ok|success|no error)?$"
#define TEXT_FIELDS ":is(textarea, input:not([type]), input[type=text i])[name]"
#define INVALID_FIELDS ":is(input, textarea, select):is([aria-invalid=true], .is-invalid)"
#define ERROR_NAME \
    "(?i)(^|[\\s_-])(err|errors?|error(list|box|message|msg)|alert-danger)($|[\\s_-])|conflict"
#define ERROR_WORDS                                                                             \
    "(?i)\\b(error|invalid|failed|required|incorrect|denied|sorry|could not|cannot|can't|must|" \
    "try again|not (be )?(saved|valid|allowed)|already|too (long|short))\\b"
/* A denial only raises a doubt, since it may be about a part of the write or about the next page.
 */
#define DENIAL_WORDS "not authori[sz]ed|(access|permission) (is |was )?denied"
/* Forms carry standing notices with words such as "must" and "cannot". A notice therefore counts
 * only if it says, in the past tense, that the submission was not taken, and has no "but", as in
 * "Posted, but the picture could not be saved". */
#define WITHOUT_BUT "^(?!.*\\bbut\\b).*\\b"
#define REFUSAL_WORDS                                                               \
    "(?i)" WITHOUT_BUT "(((could not|couldn't|(was|were) unable to) (be )?|"        \
    "(was|were) not |(has|have) not been )(save|process|submit|post|accept|store)|" \
    "(session|token|form) (has |had )?expired)"
#define DOUBTFUL_WORDS REFUSAL_WORDS "|" WITHOUT_BUT "(" DENIAL_WORDS ")"
#define CONFIRMATIONS                                                                          \
    ":is([class*=success i], [class*=positive i], [role=status], " NOTICES "):not(a, button, " \
    "form)"
#define SUCCESS_WORDS                                                                     \
    "(?i)^(?!.*(\\b(not|no|never|cannot|unable|failed|error|already|be)\\b|n['’]t\\b))" \
    ".*\\b(saved|updated|created|added|posted|success(ful(ly)?)?)\\b"
#define INVALID_FIELD_MESSAGE "a field is marked as invalid"
/* Messages kept ready for a script to show are hidden by a style sheet, which we do not read. */
#define HIDING_CLASS "(?i)(^|[\\s-])(hidden|hide|d-none|modal|template|invalid-feedback)($|\\s)"

static char **submitted_fields(const ScRequest *request)
{
    g_autoptr(GPtrArray) leaves = sc_layers_leaves(request);
    GPtrArray *names = g_ptr_array_new();

    for (guint i = 0; i < leaves->len; i++) {
        const ScLeaf *leaf = leaves->pdata[i];

        if (!leaf->at[1] && (sc_place_starts_in(leaf->at, SC_LAYER_FORM) ||
                             sc_place_starts_in(leaf->at, SC_LAYER_PART)))
            g_ptr_array_add(names, sc_place_name(leaf->at));
    }
    g_ptr_array_add(names, NULL);
    return (char **)g_ptr_array_free(names, FALSE);
}

static bool has_control(const ScNode *form, const char *name)
{
    for (const ScNode *node = form + 1; node < sc_node_end(form); node++) {
        if (sc_node_is_element(node) && sc_text_equal(sc_node_attribute(node, "name"), name))
            return true;
    }
    return false;
}

/* Scripts add fields of their own, so a form that has most of the fields counts. */
bool sc_form_is_shown(const ScNode *root, const ScOperation *op)
{
    const ScSlot *slot = sc_slots_find_form(op->slots);
    g_auto(GStrv) needed = sc_json_to_strv(slot ? sc_json_get(slot->form, "needs") : NULL);
    g_auto(GStrv) fields = submitted_fields(op->request);
    g_autoptr(GPtrArray) forms = sc_select_all(root, "form");

    for (char **name = needed; *name; name++)
        sc_strv_add(&fields, *name);
    for (guint i = 0; i < forms->len; i++) {
        guint present = 0;

        for (char **field = fields; *field; field++)
            present += has_control(forms->pdata[i], *field);
        if (present * 2 > g_strv_length(fields))
            return true;
    }
    return false;
}

static bool attribute_matches(const ScNode *node, const char *name, const char *pattern)
{
    const char *value = sc_node_attribute(node, name);

    return value && sc_regex_occurs(pattern, value, -1);
}

static bool is_kept_hidden(const ScNode *node)
{
    for (; node; node = node->parent) {
        if (attribute_matches(node, "class", HIDING_CLASS) ||
            (sc_node_is(node, "dialog") && !sc_node_attribute(node, "open")))
            return true;
    }
    return false;
}

/* A text that starts with an asterisk is the form's legend, as in "* required field". */
static bool is_shown_message(const ScNode *node)
{
    return node->text_length > 0 && node->text_length <= MAX_MESSAGE_BYTES &&
           *sc_node_text_data(node) != '*' && !is_kept_hidden(node);
}

static bool is_named_error(const ScNode *node)
{
    return attribute_matches(node, "class", ERROR_NAME) ||
           attribute_matches(node, "id", ERROR_NAME);
}

/* One way to recognise an error message. */
typedef struct {
    const char *selector;
    const char *wording;  /* what the element must say */
    bool name_suffices;   /* an element whose class or id says "error" may say anything */
    const ScNode *before; /* a page whose messages do not count; or NULL */
} MessageRule;

/* Numbers are left out, because a standing message may hold a time or a count. */
static char *text_without_digits(const ScNode *node)
{
    char *text = sc_node_text(node), *end = text;

    for (const char *at = text; *at; at++) {
        if (!g_ascii_isdigit(*at))
            *end++ = *at;
    }
    *end = '\0';
    return text;
}

/* Returns the set of the texts that the rule's elements showed on the page before. */
static GHashTable *standing_messages(const MessageRule *rule)
{
    GHashTable *texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) nodes = rule->before ? sc_select_all(rule->before, rule->selector) : NULL;

    for (guint i = 0; nodes && i < nodes->len; i++) {
        if (is_shown_message(nodes->pdata[i]))
            g_hash_table_add(texts, text_without_digits(nodes->pdata[i]));
    }
    return texts;
}

static char *find_message(const ScNode *root, const MessageRule *rule, const ScJson *arguments)
{
    g_autoptr(GPtrArray) nodes = sc_select_all(root, rule->selector);
    g_autoptr(GHashTable) standing = standing_messages(rule);

    for (guint i = 0; i < nodes->len; i++) {
        const ScNode *node = nodes->pdata[i];

        if (!is_shown_message(node))
            continue;

        g_autofree char *text = sc_node_text(node);
        g_autofree char *own_words = sc_without_arguments(text, arguments);
        g_autofree char *gist = text_without_digits(node);

        if (g_hash_table_contains(standing, gist))
            continue;
        if ((rule->name_suffices && is_named_error(node)) ||
            sc_regex_occurs(rule->wording, own_words, -1))
            return sc_text_shorten(text, -1, SC_MAX_QUOTE_CHARACTERS);
    }
    return NULL;
}

static char *find_doubtful_notice(const ScNode *root, const ScJson *arguments)
{
    return find_message(root, &(MessageRule){NOTICES, DOUBTFUL_WORDS, false}, arguments);
}

/* Returns the code that an XML element has as an attribute or as its first part, or NULL. */
static char *error_code(const ScNode *node)
{
    const ScNode *part = sc_node_first_child(node);

    return part && g_str_has_suffix(part->name, "code") ? sc_node_text(part)
                                                        : g_strdup(sc_node_attribute(node, "code"));
}

static bool is_error_element(const ScNode *node)
{
    if (!sc_node_is_element(node))
        return false;

    const ScNode *part = sc_node_first_child(node);
    bool is_plain = sc_regex_occurs(ERROR_TAG, node->name, -1);

    /* With no code, a name such as <last_error> is a field of the record. */
    if (sc_node_attribute(node, "code"))
        return is_plain || g_str_has_suffix(node->name, "_error");
    /* Parsed as HTML, an empty <error/> takes in the elements that follow it. */
    return is_plain && (!part || sc_regex_occurs(ERROR_PART_TAG, part->name, -1));
}

/* Returns what an XML element such as <error> or <soap:Fault> says, or else its code, or NULL. */
static char *find_error_element(const ScNode *root)
{
    for (const ScNode *node = root; node < sc_node_end(root); node++) {
        if (!is_error_element(node))
            continue;

        g_autofree char *code = error_code(node);
        g_autofree char *text = sc_node_text(node);

        if (!sc_regex_occurs(NO_ERROR, code ? code : text, -1))
            return sc_text_shorten(*text ? text : code, -1, SC_MAX_QUOTE_CHARACTERS);
    }
    return NULL;
}

char *sc_page_error(const ScNode *root, const ScNode *before, const ScJson *arguments)
{
    char *message =
        find_message(root, &(MessageRule){ALERTS ", " ERROR_PAGE, ERROR_WORDS, false}, arguments);

    if (!message)
        message = find_message(root, &(MessageRule){FLASHES, ERROR_WORDS, true, before}, arguments);
    if (!message)
        message = find_error_element(root);
    return message ? message : find_doubtful_notice(root, arguments);
}

static bool holds_text(const ScNode *field, const char *text)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);

    sc_control_add_values(field, values);

    g_autofree char *held = sc_text_collapse(values->len ? values->pdata[0] : "", -1);
    g_autofree char *wanted = sc_text_collapse(text, -1);

    return strstr(held, wanted) != NULL;
}

/* A site hands back text that it did not take, and clears the form of text that it took. */
static bool hands_back_text(const ScNode *root, const ScJson *sent)
{
    g_autoptr(GPtrArray) fields = sc_select_all(root, TEXT_FIELDS);
    guint filled = 0;

    for (guint i = 0; i < fields->len; i++) {
        const char *name = sc_node_attribute(fields->pdata[i], "name");
        const char *text = sc_json_scalar_text(sc_json_get(sent, name));

        if (!text || !*text)
            continue;
        if (!holds_text(fields->pdata[i], text))
            return false;
        filled++;
    }
    return filled > 0;
}

char *sc_form_error(const ScNode *root, const ScJson *arguments, const ScJson *sent)
{
    char *message = find_message(root, &(MessageRule){ALERTS, ERROR_WORDS, true}, arguments);

    /* A notice alone may be about something else, such as an attachment or another entry. */
    if (!message && hands_back_text(root, sent))
        message = find_doubtful_notice(root, arguments);
    if (!message && sc_select_first(root, INVALID_FIELDS))
        message = g_strdup(INVALID_FIELD_MESSAGE);
    return message;
}

static char *find_alert_about_write(const ScNode *root, const ScNode *before,
                                    const ScJson *arguments)
{
    if (before)
        return find_message(root, &(MessageRule){ALERTS, ERROR_WORDS, true, before}, arguments);

    char *message = find_message(root, &(MessageRule){FORM_ALERTS, ERROR_WORDS, true}, arguments);

    return message ? message
                   : find_message(root, &(MessageRule){ALERTS, REFUSAL_WORDS, false}, arguments);
}

char *sc_form_refusal(const ScNode *root, const ScNode *before, const ScJson *arguments,
                      const ScJson *sent)
{
    g_autofree char *confirmation =
        find_message(root, &(MessageRule){CONFIRMATIONS, SUCCESS_WORDS, false, before}, arguments);

    if (confirmation)
        return NULL;

    char *message = find_alert_about_write(root, before, arguments);
    bool was_invalid = before && sc_select_first(before, INVALID_FIELDS);

    if (!message && hands_back_text(root, sent))
        message =
            find_message(root, &(MessageRule){NOTICES, REFUSAL_WORDS, false, before}, arguments);
    if (!message && !was_invalid && sc_select_first(root, INVALID_FIELDS))
        message = g_strdup(INVALID_FIELD_MESSAGE);
    return message;
}
