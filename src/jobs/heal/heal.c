#include "heal/heal.h"

#include "base/regex.h"
#include "base/text.h"
#include "heal/heal_log.h"
#include "heal/stale.h"
#include "reply/cool_down.h"
#include "reply/result.h"
#include "reply/send.h"
#include "reply/tiers.h"
#include "spec/params.h"
#include "spec/site.h"
#include "transport/attempt.h"

#define FORGERY_TOKEN "(?i)csrf|xsrf|authenticity"

static bool shows_drift(const ScReply *reply)
{
    return sc_reply_class(reply) == SC_CLASS_DRIFT;
}

static void adopt_fix(ScCall *call, ScFix *fix)
{
    g_autoptr(ScRedactor) redactor = sc_client_redactor(call->client);
    g_autoptr(ScJson) changes = sc_redact_json(redactor, fix->changes);
    GError *error = NULL;

    /* The session is saved before the spec, so that a process that loads the new operation finds
     * the values that it needs. */
    sc_call_save_session(call);
    if (sc_heal_log_save(call, fix, changes, &error)) {
        sc_json_unref(call->heal);
        call->heal = sc_json_new_object();
        sc_json_set_string(call->heal, "strategy", fix->strategy);
        sc_json_set(call->heal, "changes", changes);
    }
    g_prefix_error(&error, "the heal that gave this answer was not saved: ");
    sc_call_warn(call, &error);
    sc_call_set_operation(call, g_steal_pointer(&fix->op));
}

static void explain_missing_browser(const ScCall *call, const ScFix *fix, ScReply *drifted)
{
    const GError *error = fix->reply->verdict->error;
    g_autofree char *next = NULL;

    if (fix->candidate)
        next = sc_stale_advice(call, fix->candidate);
    else if (sc_error_code(error) == SC_ERROR_NO_BROWSER)
        next = g_strdup(sc_error_advice(error));
    if (fix->finding)
        sc_reply_explain(drifted, "%s", fix->finding);
    sc_reply_explain(drifted, "healing stopped: %s", error->message);
    if (next)
        sc_advise(&drifted->verdict->error, "%s", next);
}

/* A missing browser says nothing about the site, so the reply stays drift. Any other failure during
 * the heal becomes the reply. */
static void report_obstacle(const ScCall *call, ScFix *fix, ScReply **reply)
{
    ScErrorCode code = sc_error_code(fix->reply->verdict->error);

    if (code == SC_ERROR_TIER || code == SC_ERROR_NO_BROWSER) {
        explain_missing_browser(call, fix, *reply);
        return;
    }
    g_prefix_error(&fix->reply->verdict->error, "while healing: ");
    sc_reply_replace(reply, g_steal_pointer(&fix->reply));
}

static void note_healed_for_next_call(ScCall *call, ScReply *reply)
{
    call->is_mended = true;
    sc_reply_explain(reply, "the operation has been healed since");
    if (reply->verdict->error)
        sc_advise(&reply->verdict->error, "call again: a call sends its write only once");
}

/* Searches for a fix and updates *reply. If none works, it marks the operation stale and returns
 * the mark. Otherwise it returns NULL. */
static ScJson *apply_fix(ScCall *call, const ScJson *arguments, ScReply **reply)
{
    sc_context_progress(call->runtime->context, "healing %s %s", call->site->name, call->op->name);

    bool is_for_next_call = call->write_has_left;
    g_autoptr(ScFix) fix = sc_fix_find(call, arguments, *reply);

    if (fix->op && is_for_next_call) {
        adopt_fix(call, fix);
        note_healed_for_next_call(call, *reply);
    } else if (fix->op) {
        adopt_fix(call, fix);
        sc_reply_replace(reply, g_steal_pointer(&fix->reply));
    } else if (fix->reply) {
        report_obstacle(call, fix, reply);
    } else if (shows_drift(*reply)) {
        g_autofree char *why =
            g_strconcat("healing failed", fix->finding ? ": " : "", fix->finding, NULL);

        return sc_stale_mark(call, why, fix);
    } else {
        sc_reply_explain(*reply, "nothing was changed%s%s", fix->finding ? ": " : "",
                         fix->finding ? fix->finding : "");
    }
    return NULL;
}

/* Loads the operation again, since another process may have healed it while this one waited for the
 * lock. Fails if it no longer takes these arguments, or has turned from a read into a write or
 * back. */
static bool reload(ScCall *call, const ScJson *arguments, bool *changed, GError **error)
{
    g_autofree char *site = g_strdup(call->site->name);
    g_autofree char *name = g_strdup(call->op->name);
    g_autofree char *before = sc_operation_hash(site, call->op);
    bool was_read = call->op->read_only;

    if (!sc_call_load(call, site, name, error))
        return false;

    g_autofree char *after = sc_operation_hash(site, call->op);
    g_autoptr(ScJson) bound = sc_params_bind(call->op->params, arguments, NULL);

    *changed = !sc_text_equal(before, after);
    return (call->op->read_only == was_read && bound && sc_json_equal(bound, arguments)) ||
           sc_fail(error, SC_ERROR_FAILED, "%s was replaced during the call", name);
}

static ScReply *ask_from_own_tier(ScCall *call, const ScJson *arguments)
{
    return sc_tiers_climb(call, call->op, arguments, (ScRoute){call->op->min_tier},
                          sc_tiers_top(call->op));
}

/* Heals under the site's lock, unless another process just has. Returns the stale mark of an
 * operation that is left unhealed, and otherwise NULL. */
static ScJson *heal_once(ScCall *call, const ScJson *arguments, ScReply **reply)
{
    GError *error = NULL;
    g_autoptr(ScLock) lock = sc_heal_log_lock(call->runtime, call->site->name, &error);
    bool changed = false;

    sc_client_redact_error(call->client, &(*reply)->verdict->error);
    if (!lock || !reload(call, arguments, &changed, &error)) {
        sc_reply_fail(*reply, error);
        return NULL;
    }
    if (changed && call->write_has_left) {
        note_healed_for_next_call(call, *reply);
        return NULL;
    }
    if (changed) {
        g_clear_pointer(&lock, sc_lock_release);
        sc_reply_replace(reply, ask_from_own_tier(call, arguments));
        return NULL;
    }

    ScJson *mark = sc_stale_find(call);

    return mark ? mark : apply_fix(call, arguments, reply);
}

/* The site's own page may still get the data, as it does when requests are signed. */
static void fall_back_on_page(ScCall *call, const ScJson *arguments, ScReply **reply)
{
    g_autoptr(ScReply) page =
        sc_tiers_climb(call, call->op, arguments, (ScRoute){SC_TIER_TRIGGER}, SC_TIER_TRIGGER);
    ScClass class = sc_reply_class(page);

    if (class == SC_CLASS_OK)
        sc_reply_explain(page,
                         "the stored request no longer works, so this is the page's own "
                         "answer: %s",
                         (*reply)->verdict->error->message);
    if (class == SC_CLASS_OK || class == SC_CLASS_BLOCKED || class == SC_CLASS_AUTH ||
        class == SC_CLASS_RATE)
        sc_reply_replace(reply, g_steal_pointer(&page));
}

void sc_heal_if_drifted(ScCall *call, const ScJson *arguments, ScReply **reply)
{
    if (!shows_drift(*reply) || call->options->no_heal ||
        !sc_reply_invites_repair(*reply, call->op))
        return;

    g_autoptr(ScJson) mark = heal_once(call, arguments, reply);

    if (!mark)
        return;
    sc_stale_report(*reply, mark);
    if (call->op->read_only && (*reply)->route.tier < SC_TIER_TRIGGER &&
        call->runtime->max_tier >= SC_TIER_TRIGGER && !sc_json_get_boolean(mark, "pageDrifted"))
        fall_back_on_page(call, arguments, reply);
}

void sc_heal_escalation(ScCall *call, const ScJson *arguments, ScReply **reply)
{
    /* A heal is proved by sending, and a write that got this answer has been made already. */
    if (call->options->no_heal || !call->op->read_only)
        return;

    g_autoptr(ScReply) cheaper = sc_reply_new_blank();
    g_autoptr(ScJson) mark = heal_once(call, arguments, &cheaper);

    if (!mark && sc_reply_data(cheaper))
        sc_reply_replace(reply, g_steal_pointer(&cheaper));
}

/* Returns whether the site turned the request away although a lost login is an unlikely cause. A
 * refused Basic password is one that a browser must not send again. */
static bool may_lack_a_token(const ScCall *call, const ScReply *reply)
{
    if (!reply->answer || sc_answer_response(reply->answer)->status < SC_FIRST_ERROR_STATUS ||
        call->client->basic_refused)
        return false;
    return !call->op->learned_logged_in || (call->recovery.signed_in_again && !call->is_mended) ||
           sc_regex_occurs(FORGERY_TOKEN, reply->verdict->error->message, -1);
}

/* If the example still gets in, only these arguments are refused, as a private record is. */
static bool example_gets_in(ScCall *call, const ScJson *arguments, ScRoute route)
{
    g_autoptr(ScJson) examples = call->op->read_only ? sc_call_examples(call->op) : NULL;
    g_autoptr(ScReply) example = examples && !sc_json_equal(examples, arguments)
                                     ? sc_call_send(call, call->op, examples, route)
                                     : NULL;

    return example && sc_reply_class(example) == SC_CLASS_OK;
}

void sc_heal_refusal(ScCall *call, const ScJson *arguments, ScReply **reply)
{
    if (call->options->no_heal || call->runtime->max_tier == SC_TIER_HTTP ||
        !may_lack_a_token(call, *reply) || !sc_reply_invites_repair(*reply, call->op) ||
        example_gets_in(call, arguments, (*reply)->route))
        return;

    bool is_for_next_call = call->write_has_left;
    g_autoptr(ScReply) healed = sc_reply_new_blank();
    g_autoptr(ScJson) mark = heal_once(call, arguments, &healed);

    if (is_for_next_call && call->heal)
        note_healed_for_next_call(call, *reply);
    else if (!mark && healed->sent &&
             (call->write_has_left || sc_reply_class(healed) != SC_CLASS_AUTH))
        sc_reply_replace(reply, g_steal_pointer(&healed));
}

static ScJson *arguments_to_heal_with(ScCall *call, const ScJson *given, GError **error)
{
    g_autoptr(ScJson) arguments = sc_operation_examples(call->op);

    if (!call->op->read_only) {
        g_autofree char *next = sc_stale_advice(call, NULL);

        sc_fail(error, SC_ERROR_INPUT,
                "%s is a write, and a heal could be proved only by sending it", call->op->name);
        sc_advise(error, "%s", next);
        return NULL;
    }
    sc_json_merge(arguments, given);
    return sc_cool_down_check(call, error) ? sc_params_bind(call->op->params, arguments, error)
                                           : NULL;
}

static ScReply *force_heal(ScCall *call, const ScJson *arguments)
{
    ScReply *reply = sc_tiers_try_stored_request(call, call->op, arguments);
    ScClass class = sc_reply_class(reply);
    bool is_worth_it = shows_drift(reply) || class == SC_CLASS_OK ||
                       (class == SC_CLASS_BLOCKED && !reply->verdict->legally_blocked);
    g_autoptr(ScJson) mark = is_worth_it ? heal_once(call, arguments, &reply) : NULL;

    if (mark)
        sc_stale_report(reply, mark);
    else if (sc_reply_class(reply) == SC_CLASS_OK)
        sc_call_forget(call, SC_FACT_STALE);
    sc_cool_down_update(call, reply);
    sc_call_save_session(call);
    return reply;
}

ScJson *sc_heal(ScRuntime *runtime, const char *site_name, const char *op_name,
                const ScJson *arguments)
{
    const ScCallOptions options = {.heal_stale = true};
    gint64 started_at = sc_clock_now();
    g_autoptr(ScCall) call = sc_call_new(runtime, &options);
    g_autoptr(ScJson) details = sc_json_new_object();
    GError *error = NULL;
    g_autoptr(ScJson) bound = sc_call_load(call, site_name, op_name, &error)
                                  ? arguments_to_heal_with(call, arguments, &error)
                                  : NULL;
    g_autoptr(ScReply) reply = bound ? force_heal(call, bound) : sc_reply_new_failure(error);

    sc_json_set_boolean(details, "healed", false);
    return sc_call_result(call, bound, reply, details, sc_clock_now() - started_at);
}
