#include "reply/state.h"

#include "base/shell.h"
#include "base/text.h"
#include "extract/validate.h"
#include "repair/repair.h"
#include "share/rules.h"
#include "spec/params.h"
#include "transport/attempt.h"

ScCall *sc_call_new(ScRuntime *runtime, const ScCallOptions *options)
{
    ScCall *call = g_new0(ScCall, 1);

    call->runtime = runtime;
    call->options = options;
    call->warnings = sc_json_new_array();
    return call;
}

void sc_call_free(ScCall *call)
{
    if (!call)
        return;
    sc_client_free(call->client);
    sc_operation_free(call->op);
    sc_json_unref(call->profile);
    sc_held_site_release(call->held);
    sc_sink_free(call->files.sink);
    g_clear_pointer(&call->files.uploads, g_ptr_array_unref);
    g_free(call->uuid_seed);
    sc_json_unref(call->heal);
    sc_json_unref(call->warnings);
    g_free(call);
}

static bool connect_as(ScCall *call, const ScSite *site, const ScOperation *op, GError **error)
{
    sc_call_save_session(call);

    ScClient *client = sc_client_new(call->runtime, site, op, error);

    if (!client)
        return false;
    client->obeys_robots |= call->options->all;
    if (call->options->draft && call->options->draft->credentials)
        sc_client_use_credentials(client, call->options->draft->credentials);
    client->files = &call->files;
    client->revalidates_for = call->options->revalidates ? g_intern_string(op->name) : NULL;
    if (call->client)
        client->cost = call->client->cost;
    sc_client_free(call->client);
    call->client = client;
    return true;
}

bool sc_call_connect(ScCall *call, const ScOperation *op, GError **error)
{
    return connect_as(call, call->site, op, error);
}

void sc_call_set_operation(ScCall *call, ScOperation *op)
{
    sc_operation_free(call->op);
    call->op = op;
    g_clear_pointer(&call->profile, sc_json_unref);
}

bool sc_call_load(ScCall *call, const char *site_name, const char *op_name, GError **error)
{
    call->store = sc_runtime_store(call->runtime, error);

    const ScDraftRead *draft = call->options->draft;
    g_autoptr(ScHeldSite) held =
        call->store && !draft ? sc_sites_hold(call->store, site_name, error) : NULL;
    const ScSite *site = draft ? draft->site : held ? held->site : NULL;
    const ScOperation *op = site ? sc_site_find_operation(site, op_name, error) : NULL;

    if (!op || !sc_rules_check_conduct(site, op, error) ||
        !sc_operation_validate_recipes(op, error) || !connect_as(call, site, op, error))
        return false;
    sc_call_set_operation(call, sc_operation_copy(op));
    sc_held_site_release(call->held);
    call->held = g_steal_pointer(&held);
    call->site = site;
    return true;
}

void sc_call_save_session(ScCall *call)
{
    GError *error = NULL;

    if (call->client && !sc_client_save(call->client, &error))
        sc_call_warn(call, &error);
}

void sc_call_warn(ScCall *call, GError **error)
{
    if (!*error)
        return;

    size_t count = sc_json_length(call->warnings);
    const char *last = count ? sc_json_string(sc_json_at(call->warnings, count - 1)) : NULL;

    if (!sc_text_equal(last, (*error)->message))
        sc_json_append_string(call->warnings, (*error)->message);
    g_clear_error(error);
}

ScJson *sc_call_recall(const ScCall *call, ScFactKind kind)
{
    if (call->options->draft)
        return kind == SC_FACT_PROFILE ? sc_json_copy(call->options->draft->profile) : NULL;

    g_autoptr(ScJson) fact =
        sc_facts_get(call->store, kind, call->site->name, call->op->name, NULL);

    return sc_json_type(fact) == SC_JSON_NULL ? NULL : g_steal_pointer(&fact);
}

void sc_call_remember(ScCall *call, ScFactKind kind, const ScJson *value, gint64 until)
{
    GError *error = NULL;

    if (!call->options->draft)
        sc_facts_set(call->store, kind, call->site->name, call->op->name, value, until, &error);
    sc_call_warn(call, &error);
}

void sc_call_forget(ScCall *call, ScFactKind kind)
{
    GError *error = NULL;

    if (!call->options->draft)
        sc_facts_clear(call->store, kind, call->site->name, call->op->name, &error);
    sc_call_warn(call, &error);
}

const ScJson *sc_call_profile(ScCall *call)
{
    if (call->profile || !call->op->read_only)
        return call->profile;

    g_autoptr(ScJson) profile = sc_call_recall(call, SC_FACT_PROFILE);

    if (profile && sc_profile_describes(profile, call->op->recipe))
        call->profile = g_steal_pointer(&profile);
    return call->profile;
}

ScJson *sc_call_examples(const ScOperation *op)
{
    g_autoptr(ScJson) examples = sc_operation_examples(op);

    return sc_params_bind(op->params, examples, NULL);
}

ScRecapture *sc_call_recapture(const ScCall *call, const ScOperation *op, const ScJson *arguments,
                               GError **error)
{
    if (call->runtime->max_tier == SC_TIER_HTTP) {
        sc_fail(error, SC_ERROR_TIER, "a recapture needs a browser, and --max-tier 1 forbids one");
        return NULL;
    }
    return sc_access_check_tier(call->site, op, SC_TIER_TRIGGER, error)
               ? sc_recapture(call->client, op, arguments, error)
               : NULL;
}

void sc_call_append_arguments(GString *command, const char *flag, const ScJson *arguments)
{
    for (size_t i = 0; i < sc_json_length(arguments); i++) {
        g_autofree char *value = sc_json_to_text(sc_json_at(arguments, i));
        g_autofree char *pair = g_strconcat(sc_json_key_at(arguments, i), "=", value, NULL);

        sc_shell_append(command, flag, pair);
    }
}
