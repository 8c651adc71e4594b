#include "share/audit.h"

#include <string.h>

#include "base/bytes.h"
#include "base/limits.h"
#include "base/regex.h"
#include "base/text.h"
#include "spec/site.h"
#include "template/holes.h"
#include "template/layers.h"
#include "template/rpc.h"

#define MAX_REGEX_CHARACTERS 200

void sc_audit_object(const ScAudit *audit, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    const char *name = audit->operation ? audit->operation->name : "the site";
    g_autofree char *line = g_strdup_printf("%s: %s", name, cause);
    g_autofree char *shown = sc_text_shorten(line, -1, 2 * SC_MAX_QUOTE_CHARACTERS);

    sc_json_append_string(audit->reasons, shown);
}

const ScParam *sc_audit_slot_param(const ScOperation *operation, const ScSlot *slot)
{
    bool pages = operation->paging && sc_text_equal(operation->paging->param, slot->name);

    return slot->source == SC_SLOT_PARAM && !pages ? sc_operation_find_param(operation, slot->name)
                                                   : NULL;
}

static bool is_only_holes(const char *template)
{
    g_auto(GStrv) parts = sc_holes_split(template ? template : "", SC_HOLES_TEMPLATE);

    for (guint i = 0, count = g_strv_length(parts); i < count; i += 2) {
        if (*g_strstrip(parts[i]))
            return false;
    }
    return true;
}

/* Whether the slot's value would decide what the request does, and so could make a read write. */
static bool chooses_the_action(const ScRequest *request, const ScSlot *slot)
{
    static const char *const action_names[] = {"method", "_method", NULL};
    g_autofree char *name = sc_place_name(slot->at);
    bool in_body = sc_place_starts_in(slot->at, SC_LAYER_BODY);
    size_t length = 0;
    const char *body = sc_bytes_data(request->body, &length);

    if (in_body && (!slot->at[1] || sc_text_equal(slot->at[1], "json:")))
        return is_only_holes(slot->template);
    if (sc_text_equal(name, "query"))
        return is_only_holes(slot->template) &&
               (sc_regex_occurs("(?i)graphql|/gql", request->url, -1) ||
                sc_text_find(body, (gssize)length, "\"variables\""));
    return request->body && sc_text_listed(name, action_names);
}

static bool overrides_method(const ScRequest *request)
{
    g_autoptr(GPtrArray) leaves = sc_layers_leaves(request);

    for (guint i = 0; i < leaves->len; i++) {
        const ScLeaf *leaf = leaves->pdata[i];
        g_autofree char *name = sc_place_name(leaf->at);

        if (sc_regex_occurs("(?i)^(_method|x-(http-)?method(-override)?)$", name, -1) &&
            !sc_method_is_safe(leaf->text))
            return true;
    }
    return false;
}

static void check_is_read(const ScAudit *audit, const ScRequest *request, const GPtrArray *slots)
{
    static const char *const methods[] = {"GET", "HEAD", "POST", NULL};

    if (!sc_text_listed(request->method, methods))
        sc_audit_object(audit, "a read cannot be a %s", request->method);
    else if (sc_request_intent(request) == SC_INTENT_WRITE || overrides_method(request))
        sc_audit_object(audit, "a read cannot ask for a change");
    for (guint i = 0; i < slots->len; i++) {
        if (chooses_the_action(request, slots->pdata[i]))
            sc_audit_object(audit,
                            "a slot cannot be a read's whole body, GraphQL document or method");
    }
}

/* These would send a request, and its cookies, somewhere other than its URL says. */
static bool is_routing_header(const char *name)
{
    return sc_text_listed(name, (const char *const[]){"host", "content-length", "transfer-encoding",
                                                      "x-forwarded-host", NULL});
}

static bool check_request_conduct(ScRequest *request, GPtrArray *slots, void *user_data)
{
    const ScAudit *audit = user_data;

    if (audit->operation->read_only || request != audit->operation->request)
        check_is_read(audit, request, slots);
    for (guint i = 0; i < request->headers->len; i++) {
        const ScHeader *header = request->headers->pdata[i];

        if (is_routing_header(header->name))
            sc_audit_object(audit, "a request cannot set the header %s", header->name);
    }
    for (guint i = 0; i < slots->len; i++) {
        const ScSlot *slot = slots->pdata[i];
        g_autofree char *name = sc_place_name(slot->at);

        if (sc_place_starts_in(slot->at, SC_LAYER_HEADER) &&
            (is_routing_header(name) || sc_text_find_ascii_case(name, -1, "method")))
            sc_audit_object(audit, "a slot cannot fill the header %s", name);
    }
    return true;
}

/* Whether a group that holds an unbounded repeat is itself repeated, as in (a+)*. */
static bool nests_quantifiers(const char *regex)
{
    bool repeats[MAX_REGEX_CHARACTERS + 2] = {false};
    bool in_class = false;
    size_t depth = 0;

    for (const char *at = regex; *at; at++) {
        if (*at == '\\' && at[1]) {
            at++;
        } else if (in_class || *at == '[') {
            in_class = *at != ']';
        } else if (*at == '(') {
            repeats[++depth] = false;
        } else if (*at == ')' && depth > 0) {
            if (repeats[depth] && at[1] && strchr("*+{", at[1]))
                return true;
            depth--;
            repeats[depth] |= repeats[depth + 1];
        } else if (*at == '*' || *at == '+' || g_str_has_prefix(at, ",}")) {
            repeats[depth] = true;
        }
    }
    return false;
}

static void check_regex(const ScAudit *audit, const char *regex)
{
    if (regex && g_utf8_strlen(regex, -1) > MAX_REGEX_CHARACTERS)
        sc_audit_object(audit, "a regex is longer than %d characters", MAX_REGEX_CHARACTERS);
    else if (regex && nests_quantifiers(regex))
        sc_audit_object(audit, "the regex %s has nested quantifiers", regex);
}

/* Checks the regex of an expression that is written [path]~regex, if it has one. */
static void check_regex_after_tilde(const ScAudit *audit, const char *expression)
{
    const char *tilde = expression ? strchr(expression, '~') : NULL;

    check_regex(audit, tilde ? tilde + 1 : NULL);
}

static bool check_lookup_regexes(G_GNUC_UNUSED ScRequest *request, GPtrArray *slots, void *audit)
{
    for (guint i = 0; i < slots->len; i++) {
        const ScRead *read = &((ScSlot *)slots->pdata[i])->read;

        if (read->kind == SC_READ_REGEX)
            check_regex(audit, read->expression);
        else if (read->kind == SC_READ_JSON)
            check_regex_after_tilde(audit, read->expression);
    }
    return true;
}

static void check_regexes(ScAudit *audit)
{
    const ScOperation *operation = audit->operation;
    const ScRecipe *recipe = operation->recipe;

    for (guint i = 0; i < operation->params->len; i++)
        check_regex(audit, ((ScParam *)operation->params->pdata[i])->pattern);
    for (guint i = 0; i < operation->links->len; i++)
        check_regex_after_tilde(audit, ((ScLink *)operation->links->pdata[i])->transform);
    for (char **entry = recipe->pick; entry && *entry; entry++)
        check_regex_after_tilde(audit, *entry);
    check_regex(audit, recipe->embedded ? recipe->embedded->regex : NULL);
    if (operation->paging && operation->paging->kind == SC_PAGING_PATH)
        check_regex_after_tilde(audit, operation->paging->next);
    if (operation->success && g_str_has_prefix(operation->success, "redirect~"))
        check_regex_after_tilde(audit, operation->success);
    sc_operation_each_request(operation, check_lookup_regexes, audit);
}

void sc_audit_conduct(ScAudit *audit)
{
    sc_operation_each_request(audit->operation, check_request_conduct, audit);
    check_regexes(audit);
    /* What a control sends is not in the spec, so nobody can review it. */
    if (audit->operation->paging && audit->operation->paging->kind == SC_PAGING_CONTROL)
        sc_audit_object(audit, "its paging works a control of the page, which could be any");
}

void sc_audit_steps(const ScAudit *audit)
{
    const GPtrArray *steps = audit->operation->trigger->steps;

    for (guint i = 0; i < steps->len; i++) {
        const ScStep *step = steps->pdata[i];

        if ((step->action == SC_STEP_FILL || step->action == SC_STEP_PRESS) && step->selector &&
            sc_regex_occurs("(?i)passw|passcode|one-time-code|\\b(pwd|pass|t?otp)\\b",
                            step->selector, -1))
            sc_audit_object(audit, "step %u types into a password or one-time-code field", i);
    }
}
