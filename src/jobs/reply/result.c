#include "reply/result.h"

#include <string.h>

#include "template/trigger.h"
#include "json/rows.h"

#define MAX_UNVERIFIED_ROWS 5
#define MAX_UNVERIFIED_BYTES 2000

/* Returns the page on which a person can see whether a write went through, or NULL for a read. */
static char *page_to_check(const ScCall *call, const ScJson *arguments)
{
    if (!call->op || call->op->read_only || !arguments)
        return NULL;

    g_autoptr(ScTrigger) trigger =
        sc_template_fill_trigger(call->op->trigger, call->op, arguments, NULL);

    return g_strdup(trigger ? trigger->url : call->site->base_url);
}

/* Returns the browser profile in which the user has to sign in again, or NULL. Login recovery
 * leaves advice on the error when it has found that profile signed out. */
static const char *signed_out_profile(const ScClient *client, const GError *error)
{
    const ScJson *sign_in = client && client->session ? client->session->sign_in : NULL;

    return sc_error_advice(error) ? sc_json_get_string(sign_in, "profile") : NULL;
}

static void set_failure(ScJson *result, const ScCall *call, const ScJson *arguments,
                        const ScVerdict *verdict, const char *then)
{
    g_autofree char *page = page_to_check(call, arguments);
    ScFailure failure = call->failure;

    if (call->op) {
        failure.site = call->site->name;
        failure.operation = call->op->name;
        failure.write = !call->op->read_only;
    }
    if (call->op && sc_error_code(verdict->error) == SC_ERROR_TIER && call->op->min_tier > 1)
        failure.tier = call->op->min_tier;
    failure.page = page;
    failure.profile = signed_out_profile(call->client, verdict->error);
    failure.may_have_run = call->write >= SC_WRITE_MAY_HAVE_APPLIED;
    failure.final = verdict->legally_blocked;
    failure.needs_person = verdict->needs_person;
    failure.retry_after_ms = MAX(failure.retry_after_ms, verdict->retry_after_ms);
    sc_failure_fill(result, verdict->error, &failure);
    if (verdict->consent)
        sc_json_set_string(result, "wall", "consent");
    if (then)
        sc_json_set_printf(result, "next", "%s; then %s", sc_json_get_string(result, "next"), then);
}

/* A few are enough to judge by, and a failure is not cut to its reader's size. */
static void set_unverified(ScJson *result, const ScReply *reply)
{
    const ScExtraction *extraction = reply->verdict->extraction;
    g_autoptr(ScJson) rows =
        sc_rows_head(extraction ? extraction->data : NULL, MAX_UNVERIFIED_ROWS);
    g_autofree char *text = sc_json_to_string(rows);

    if (sc_json_length(rows) && strlen(text) <= MAX_UNVERIFIED_BYTES)
        sc_json_set(result, "unverified", rows);
}

static void redact_prose(ScJson *result, const ScClient *client)
{
    static const char *const prose[] = {"reason", "next", "warnings", "unverified"};
    g_autoptr(ScRedactor) redactor = NULL;

    for (size_t i = 0; i < G_N_ELEMENTS(prose); i++) {
        const ScJson *text = sc_json_get(result, prose[i]);

        if (!text)
            continue;
        if (!redactor)
            redactor = sc_client_redactor(client);

        g_autoptr(ScJson) redacted = sc_redact_json(redactor, text);

        sc_json_set(result, prose[i], redacted);
    }
}

ScJson *sc_call_result(const ScCall *call, const ScJson *arguments, const ScReply *reply,
                       const ScJson *details, gint64 ms)
{
    const ScVerdict *verdict = reply->verdict;
    ScJson *result = sc_json_new_object();

    sc_json_set_boolean(result, "ok", !verdict->error);
    sc_json_set_string(result, "class", sc_class_name(sc_reply_class(reply)));
    if (call->tier)
        sc_json_set_integer(result, "tier", reply->answer ? reply->route.tier : call->tier);
    if (call->op && !call->op->read_only)
        sc_json_set_string(result, "write", sc_write_outcome_name(call->write));
    sc_json_merge(result, details);
    if (call->heal) {
        sc_json_set_boolean(result, "healed", true);
        sc_json_set(result, "heal", call->heal);
    }
    if (verdict->error)
        set_failure(result, call, arguments, verdict, sc_json_get_string(details, "next"));
    else
        sc_json_set_string(result, "reason", verdict->note);
    if (verdict->error && reply->is_unverified)
        set_unverified(result, reply);
    if (sc_json_length(call->warnings) > 0)
        sc_json_set(result, "warnings", call->warnings);
    if (call->client)
        redact_prose(result, call->client);
    sc_json_set_integer(result, "ms", ms);
    return result;
}
