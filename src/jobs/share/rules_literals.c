/* The rule that nothing which could be a token leaves this machine, unless `public` lists it. It
 * binds whoever exports or publishes. A spec that arrives has no secret of ours to give away. */
#include <string.h>

#include "base/names.h"
#include "base/text.h"
#include "base/url.h"
#include "policy/redact.h"
#include "policy/tokens.h"
#include "share/audit.h"
#include "share/rules.h"
#include "spec/site.h"
#include "template/layers.h"
#include "template/slots.h"

typedef struct {
    ScAudit audit;
    GPtrArray *settled; /* the tokens that are listed, or have been objected to */
} Search;

static bool is_listed(const Search *search, const char *entry)
{
    const char *const *listed = (const char *const *)search->audit.operation->public_names;

    return listed && entry && *entry && sc_text_listed(entry, listed);
}

/* `name` and `own_place` are what `public` may list besides the value, or are NULL. A token that is
 * allowed in one place is allowed in those that are searched later. */
static void check_text(Search *search, const char *where, const char *name, const char *own_place,
                       const char *text)
{
    const char *handle = name && *name && !sc_text_has_token(name) ? name : own_place;
    g_autofree char *entry = handle ? g_strdup_printf("\"%s\"", handle) : g_strdup("the value");
    g_autofree char *shown = sc_redact_tokens(where);

    for (ScTokenSpan span = {0}; text && sc_token_next(text, &span);) {
        g_autofree char *token = g_strndup(text + span.start, span.end - span.start);

        if (!sc_names_contain(search->settled, token) && !is_listed(search, name) &&
            !is_listed(search, own_place) && !is_listed(search, token) && !is_listed(search, text))
            sc_audit_object(&search->audit,
                            "%s holds a random-looking literal; if it is no secret, list %s in "
                            "\"public\"",
                            shown, entry);
        sc_names_add(search->settled, token);
    }
}

static void check_address(Search *search, const char *where, const char *url)
{
    g_auto(GStrv) parts = g_strsplit_set(url ? sc_url_after_host(url) : "", "?#&", -1);

    for (char **part = parts; *part; part++) {
        const char *equals = part > parts ? strchr(*part, '=') : NULL;
        g_autoptr(GString) name = sc_form_decode(*part, equals ? equals - *part : 0);
        g_autoptr(GString) value = sc_percent_decode(equals ? equals + 1 : *part, -1);
        g_auto(GStrv) segments = g_strsplit(value->str, "/", equals ? 1 : -1);

        check_text(search, where, NULL, NULL, name->str);
        for (char **segment = segments; *segment; segment++)
            check_text(search, where, name->str, NULL, *segment);
    }
}

static void check_place(Search *search, const ScRequest *request, char *const *at, const char *text)
{
    bool is_own = request == search->audit.operation->request;
    g_autofree char *name = sc_place_name(at);
    g_autofree char *place = sc_place_describe(at);
    g_autofree char *where = g_strconcat(is_own ? "" : "a lookup's ", place, NULL);

    if (text && sc_place_is_echo(at) && !is_listed(search, name))
        check_address(search, where, text);
    else if (!sc_place_is_browser_made(at))
        check_text(search, where, name, is_own ? place : NULL, text);
    check_text(search, where, NULL, NULL, name);
}

/* What stands in a slot's place is filler, unless a call without the argument sends it. */
static void check_slot(Search *search, const ScRequest *request, const ScSlot *slot)
{
    const ScParam *param = sc_audit_slot_param(search->audit.operation, slot);
    g_autofree char *stored = sc_layers_read_text(request, slot->at);

    check_place(search, request, slot->at, slot->template);
    if (param && param->default_value)
        check_place(search, request, slot->at, sc_json_string(param->default_value));
    else if (param && !param->required)
        check_place(search, request, slot->at, stored);
}

static bool check_request(ScRequest *request, GPtrArray *slots, void *user_data)
{
    g_autoptr(GPtrArray) leaves = sc_layers_leaves(request);

    for (guint i = 0; i < leaves->len; i++) {
        const ScLeaf *leaf = leaves->pdata[i];

        if (leaf->type == SC_JSON_STRING && !leaf->encloses &&
            !sc_slots_find_around(slots, leaf->at) && !sc_slots_fill_place(slots, leaf->at))
            check_place(user_data, request, leaf->at, leaf->text);
    }
    for (guint i = 0; i < slots->len; i++) {
        const ScSlot *slot = slots->pdata[i];

        check_slot(user_data, request, slot);
        if (slot->source == SC_SLOT_LOOKUP && slot->read.kind == SC_READ_REGEX)
            check_text(user_data, "a lookup's regex", NULL, NULL, slot->read.expression);
    }
    return true;
}

void sc_rules_check_literals(const ScOperation *operation, ScJson *reasons)
{
    g_autoptr(GPtrArray) settled = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) addresses = sc_trigger_addresses(operation->trigger);
    g_autoptr(ScJson) json = sc_operation_to_json(operation);
    const GPtrArray *steps = operation->trigger->steps;
    Search search = {{operation, NULL, reasons}, settled};

    sc_operation_each_request(operation, check_request, &search);
    for (guint i = 0; i < addresses->len; i++)
        check_address(&search, "the trigger's address", *(char **)addresses->pdata[i]);
    for (guint i = 0; i < steps->len; i++)
        check_text(&search, "a step", NULL, NULL, ((const ScStep *)steps->pdata[i])->value);
    check_address(&search, "its match", operation->match->path);
    check_address(&search, "\"signedIn\"",
                  sc_json_get_string(sc_json_get(json, "signedIn"), "path"));
    if (sc_operation_inline_read(operation))
        sc_rules_check_literals(sc_operation_inline_read(operation), reasons);
}
