#include "registry/review.h"

#include <string.h>

#include "base/text.h"
#include "base/url.h"
#include "share/record.h"
#include "spec/site.h"
#include "template/rpc.h"

static bool uses_reference(const ScSlot *slot)
{
    return slot->source == SC_SLOT_COOKIE || slot->source == SC_SLOT_SESSION ||
           (slot->template &&
            (strstr(slot->template, "{cookie:") || strstr(slot->template, "{session:")));
}

static bool has_lookup(const ScSlot *slot)
{
    return slot->lookup;
}

static bool any_slot(const ScOperation *operation, bool (*test)(const ScSlot *))
{
    for (guint i = 0; i < operation->slots->len; i++) {
        if (test(operation->slots->pdata[i]))
            return true;
    }
    return false;
}

static bool leaves_site(const ScSite *site, const ScOperation *operation)
{
    g_autoptr(GPtrArray) addresses = sc_trigger_addresses(operation->trigger);

    for (guint i = 0; i < addresses->len; i++) {
        if (!sc_url_same_site(site->base_url, *(char **)addresses->pdata[i]))
            return true;
    }
    return !sc_url_same_site(site->base_url, operation->request->url);
}

void sc_review_operation(const ScSite *site, const ScOperation *operation, const ScJson *evidence,
                         ScJson *reasons)
{
    const ScRequest *request = operation->request;
    const struct {
        bool applies;
        const char *reason;
    } rules[] = {
        {!operation->read_only, "it is a write"},
        {operation->learned_logged_in || sc_json_get_boolean(evidence, "learnedLoggedIn"),
         "it was learned signed in"},
        {sc_text_equal(sc_json_get_string(evidence, "cleanReplay"), "failed"),
         "it failed when replayed without cookies"},
        {operation->read_only && !sc_method_is_safe(request->method) &&
             sc_request_intent(request) != SC_INTENT_QUERY,
         "it reads by POST, and is no plain GraphQL query"},
        {any_slot(operation, uses_reference), "it sends a cookie or a session value by reference"},
        {any_slot(operation, has_lookup), "it has a lookup"},
        {operation->public_names && operation->public_names[0], "it declares a credential public"},
        {leaves_site(site, operation), "it reaches a host off the site"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++) {
        if (rules[i].applies)
            sc_json_append_string(reasons, rules[i].reason);
    }
}

static bool has_live_operation(const ScJson *served)
{
    const ScJson *entries = sc_json_get(served, "operations");

    for (size_t i = 0; i < sc_json_length(entries); i++) {
        if (sc_text_equal(sc_json_get_string(sc_json_at(entries, i), "status"), "live"))
            return true;
    }
    return false;
}

void sc_review_change(const ScJson *served, const ScOperation *operation, bool is_heal,
                      ScJson *reasons)
{
    static const char *const keys[] = {"match", "request", "slots", "trigger"};
    const ScJson *entry = sc_record_find(served, operation->name);

    if (!has_live_operation(served) || is_heal)
        return;
    if (!entry) {
        sc_json_append_string(reasons, "it is a new operation on an established site");
        return;
    }

    g_autoptr(ScOperation) earlier = sc_operation_from_json(sc_json_get(entry, "operation"), NULL);
    g_autoptr(ScJson) before = earlier ? sc_operation_to_json(earlier) : NULL;
    g_autoptr(ScJson) after = sc_operation_to_json(operation);

    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        if (!sc_json_equal(sc_json_get(before, keys[i]), sc_json_get(after, keys[i])))
            sc_json_append_printf(reasons, "it changes the %s on an established site", keys[i]);
    }
}
