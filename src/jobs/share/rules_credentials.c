/* The rule that a spec leaves this machine with no credential written into it. Credentials are
 * known here by their names and looks; catalog/export.c also searches for the stored ones. */
#include <string.h>

#include "base/regex.h"
#include "base/text.h"
#include "base/url.h"
#include "policy/names.h"
#include "share/audit.h"
#include "share/rules.h"
#include "spec/site.h"
#include "template/layers.h"
#include "template/slots.h"

static void check_value(const ScAudit *audit, const char *place, const char *name, const char *text,
                        bool is_header)
{
    char **public_names = audit->operation ? audit->operation->public_names : NULL;

    if (public_names && sc_text_listed(name, (const char *const *)public_names))
        return;
    if ((is_header && *text && sc_is_credential_header(name)) ||
        sc_is_credential_field(name, text) ||
        (sc_name_suggests_secret(name) && sc_looks_random(text)))
        sc_audit_object(audit,
                        "%s holds a literal credential; if every visitor gets the same one, "
                        "list its name in \"public\"",
                        place);
}

static void check_no_password(const ScAudit *audit, const char *owner, const char *url)
{
    if (sc_regex_occurs("^\\w+://[^/?#]*@", url, -1))
        sc_audit_object(audit, "%s holds a user or a password", owner);
}

/* Checks an address that stands outside a request's URL, such as a trigger's or a Referer. */
static void check_address(const ScAudit *audit, const char *owner, const char *url)
{
    g_auto(GStrv) pairs = g_strsplit_set(url + strcspn(url, "?#"), "?#&", -1);

    check_no_password(audit, owner, url);
    for (char **pair = pairs; *pair; pair++) {
        const char *equals = strchr(*pair, '=');

        if (!equals || strchr(equals, '{'))
            continue;

        g_autoptr(GString) name = sc_form_decode(*pair, equals - *pair);
        g_autoptr(GString) value = sc_percent_decode(equals + 1, -1);
        g_autofree char *place = g_strdup_printf("\"%s\" in %s", name->str, owner);

        check_value(audit, place, name->str, value->str, false);
    }
}

/* Checks a text that is sent at a place of a request. */
static void check_sent_text(const ScAudit *audit, char *const *at, const char *text)
{
    g_autofree char *name = sc_place_name(at);
    g_autofree char *place = sc_place_describe(at);

    check_value(audit, place, name, text, sc_place_starts_in(at, SC_LAYER_HEADER) && !at[1]);
    if (g_str_has_prefix(text, "https://") || g_str_has_prefix(text, "http://"))
        check_address(audit, place, text);
}

/* Whether a call can send the leaf as it is stored. In a slot's place that happens when the text is
 * part of the slot's template, or when the slot's argument may be left out. */
static bool is_literal(const ScOperation *operation, const GPtrArray *slots, const ScLeaf *leaf)
{
    const ScSlot *slot = sc_slots_find_around(slots, leaf->at);

    if (!slot)
        return !sc_slots_fill_place(slots, leaf->at);

    const ScParam *param = sc_audit_slot_param(operation, slot);
    bool may_be_left_out = param && !param->required && !param->default_value;
    bool is_in_template = slot->template && strstr(slot->template, leaf->text);
    const char *space = strrchr(leaf->text, ' ');
    const char *last_word = space ? space + 1 : leaf->text;

    /* What else stands in a slot's place is filler. */
    return (may_be_left_out || is_in_template) && !strchr(last_word, '{') &&
           sc_looks_random(last_word);
}

static bool check_request(ScRequest *request, GPtrArray *slots, void *user_data)
{
    const ScAudit *audit = user_data;
    g_autoptr(GPtrArray) leaves = sc_layers_leaves(request);

    for (guint i = 0; i < leaves->len; i++) {
        const ScLeaf *leaf = leaves->pdata[i];
        const char *key_kind = sc_known_key_kind(leaf->text);
        g_autofree char *place = sc_place_describe(leaf->at);

        if (key_kind)
            sc_audit_object(audit, "%s holds %s", place, key_kind);
        else if (leaf->type == SC_JSON_STRING && is_literal(audit->operation, slots, leaf))
            check_sent_text(audit, leaf->at, leaf->text);
    }
    for (guint i = 0; i < slots->len; i++) {
        const ScSlot *slot = slots->pdata[i];
        const ScParam *param = sc_audit_slot_param(audit->operation, slot);

        if (param && sc_json_string(param->default_value))
            check_sent_text(audit, slot->at, sc_json_string(param->default_value));
    }
    check_no_password(audit, "a request's address", request->url);
    if (sc_headers_get(request->headers, "cookie"))
        sc_audit_object(audit, "a request has a Cookie header");
    return true;
}

void sc_rules_check_credentials(const ScOperation *operation, ScJson *reasons)
{
    ScAudit audit = {operation, NULL, reasons};
    g_autoptr(GPtrArray) addresses = sc_trigger_addresses(operation->trigger);
    g_autoptr(ScJson) json = sc_operation_to_json(operation);
    g_autofree char *text = sc_json_to_string(json);
    size_t earlier_count = sc_json_length(reasons);

    sc_operation_each_request(operation, check_request, &audit);
    for (guint i = 0; i < addresses->len; i++)
        check_address(&audit, "the trigger's address", *(char **)addresses->pdata[i]);
    /* A well-known kind of key is refused under any of the operation's keys. */
    if (sc_json_length(reasons) == earlier_count && sc_known_key_kind(text))
        sc_audit_object(&audit, "it holds %s", sc_known_key_kind(text));
    sc_audit_steps(&audit);
    if (sc_operation_inline_read(operation))
        sc_rules_check_credentials(sc_operation_inline_read(operation), reasons);
}

void sc_rules_check_site_credentials(const ScSite *site, const char *notes, ScJson *reasons)
{
    const ScAudit audit = {.reasons = reasons};
    const char *const texts[] = {site->display_name, site->description, notes};

    check_address(&audit, "its baseUrl", site->base_url);
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        if (texts[i] && sc_known_key_kind(texts[i]))
            sc_audit_object(&audit, "its text holds %s", sc_known_key_kind(texts[i]));
    }
}
