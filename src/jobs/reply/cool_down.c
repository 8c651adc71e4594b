#include "reply/cool_down.h"

#include "base/clock.h"
#include "base/text.h"
#include "reply/tiers.h"
#include "store/facts.h"
#include "store/pace.h"

#define AFTER_LIMIT_MS (3 * SC_MINUTE_MS) /* when the site names no wait */
#define AFTER_BLOCK_MS (10 * SC_MINUTE_MS)
#define MAX_COOL_DOWN_MS SC_HOUR_MS

bool sc_cool_down_check(ScCall *call, GError **error)
{
    if (call->options->force)
        return true;

    g_autoptr(ScJson) fact =
        sc_facts_get(call->store, SC_FACT_COOL_DOWN, call->site->name, NULL, error);
    gint64 left_ms = sc_json_get_integer(fact, "until", 0) - sc_clock_now();

    if (left_ms <= 0)
        return fact;

    bool limited = sc_text_equal(sc_json_get_string(fact, "class"), sc_class_name(SC_CLASS_RATE));
    const char *reason = sc_json_get_string(fact, "reason");

    call->failure.cooling = true;
    call->failure.retry_after_ms = left_ms;
    sc_fail(error, limited ? SC_ERROR_RATE : SC_ERROR_BLOCKED,
            "%s is cooling down, so nothing was sent: %s", call->site->name, reason ? reason : "");
    return sc_advise(error,
                     "wait %" G_GINT64_FORMAT " s, or add --force to a call to send it anyway",
                     (left_ms + SC_SECOND_MS - 1) / SC_SECOND_MS);
}

/* Returns how long to leave the site alone after this reply, or 0. A wall counts only once the
 * highest tier has met it, and a limit only if it is the site's and not our own pace. */
static gint64 wait_after(ScCall *call, const ScReply *reply)
{
    const ScVerdict *verdict = reply->verdict;
    ScClass class = sc_reply_class(reply);

    if (class == SC_CLASS_BLOCKED)
        return verdict->legally_blocked || reply->route.tier >= sc_tiers_top(call->op)
                   ? AFTER_BLOCK_MS
                   : 0;
    if (class != SC_CLASS_RATE)
        return 0;

    gint64 asked = MAX(verdict->retry_after_ms, call->client->retry_after_ms);

    call->failure.retry_after_ms = asked > 0 ? asked : AFTER_LIMIT_MS;
    return call->client->held_back ? 0 : MIN(call->failure.retry_after_ms, MAX_COOL_DOWN_MS);
}

static bool begin(ScCall *call, const GError *cause, gint64 until, GError **error)
{
    g_autoptr(ScRedactor) redactor = sc_client_redactor(call->client);
    g_autofree char *reason = sc_redact(redactor, cause->message);
    g_autoptr(ScJson) fact = sc_json_new_object();

    sc_json_set_string(fact, "class", sc_class_name(sc_error_class(cause)));
    sc_json_set_integer(fact, "until", until);
    sc_json_set_string(fact, "reason", reason);
    return sc_facts_set(call->store, SC_FACT_COOL_DOWN, call->site->name, NULL, fact, until, error);
}

/* A site may answer and yet ask for a pause. It is taken as a turn, so the next request waits. */
static void keep_pause(ScCall *call, gint64 pause_ms)
{
    GError *error = NULL;
    ScTurn turn;

    sc_pace_take_turn(call->store, call->site->name, MIN(pause_ms, MAX_COOL_DOWN_MS), 0,
                      MAX_COOL_DOWN_MS, sc_clock_now(), &turn, &error);
    sc_call_warn(call, &error);
}

void sc_cool_down_update(ScCall *call, const ScReply *reply)
{
    gint64 wait_ms = wait_after(call, reply);
    GError *error = NULL;

    if (sc_reply_class(reply) == SC_CLASS_OK && reply->verdict->retry_after_ms > 0)
        keep_pause(call, reply->verdict->retry_after_ms);
    if (wait_ms > 0)
        begin(call, reply->verdict->error, sc_clock_now() + wait_ms, &error);
    else if (call->options->force && sc_reply_class(reply) == SC_CLASS_OK)
        sc_facts_clear(call->store, SC_FACT_COOL_DOWN, call->site->name, NULL, &error);
    sc_call_warn(call, &error);
}
