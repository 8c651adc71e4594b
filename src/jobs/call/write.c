#include "call/write.h"

#include "call/ask.h"
#include "call/readback.h"

/* One key gives one set of UUIDs, so that the site can recognise a repeat too. */
static bool choose_uuid_seed(ScCall *call, GError **error)
{
    const char *key = call->options->idempotency_key;
    g_autofree char *text =
        key ? g_strjoin("\n", "uuid", call->site->name, call->op->name, key, NULL) : NULL;

    call->uuid_seed = key ? sc_store_digest(call->store, text, error) : g_uuid_string_random();
    return call->uuid_seed;
}

static bool enter_in_ledger(ScCall *call, const ScJson *arguments, ScLedgerEntry *entry,
                            GError **error)
{
    const ScWriteIntent intent = {.site = call->site->name,
                                  .operation = call->op->name,
                                  .arguments = arguments,
                                  .idempotency_key = call->options->idempotency_key,
                                  .again = call->options->again};

    if (!call->options->allow_writes)
        return sc_fail(error, SC_ERROR_REFUSED, "%s is a write, and writes were not allowed",
                       call->op->name);
    return sc_access_check_tier(call->site, call->op, call->op->min_tier, error) &&
           choose_uuid_seed(call, error) &&
           sc_ledger_begin(call->store, &intent, sc_clock_now(), entry, error);
}

static ScReply *recall_earlier_write(ScCall *call, const ScLedgerEntry *earlier)
{
    g_autofree char *time = sc_clock_to_iso(earlier->at);
    const char *outcome = sc_write_outcome_name(earlier->outcome);
    bool has_same_key = earlier->verdict == SC_LEDGER_REPEAT;
    g_autofree char *reason = g_strdup_printf(
        "%s was made at %s (%s), so nothing was sent",
        has_same_key ? "a write with this idempotency key" : "the same write", time, outcome);
    ScReply *reply = sc_reply_new_blank();

    /* Never `not_sent`, which would invite a second send of a write that may have arrived. */
    call->write = earlier->outcome;
    if (has_same_key && earlier->outcome >= SC_WRITE_ACCEPTED)
        sc_reply_explain(reply, "%s", reason);
    else
        sc_fail(&reply->verdict->error, SC_ERROR_DUPLICATE, "%s", reason);
    return reply;
}

/* Returns whether the readback shows that the write is not there. */
static bool read_back(ScCall *call, const ScJson *arguments, const ScSnapshot *before,
                      ScReply *reply)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(ScSnapshot) after = sc_readback_take_snapshot(call, arguments, &error);

    if (!after) {
        sc_reply_explain(reply, "the readback failed: %s", error->message);
        return false;
    }
    if (!sc_readback_shows_change(call->op->readback, before, after)) {
        sc_reply_explain(reply, after->matches ? "the readback shows only what was there before"
                                               : "the readback does not show it yet");
        return true;
    }

    g_autoptr(GError) doubt = g_steal_pointer(&reply->verdict->error);

    call->write = SC_WRITE_APPLIED;
    if (doubt)
        sc_reply_explain(reply, "%s; but the readback shows the write", doubt->message);
    return false;
}

/* The readback has a client of its own, and may have renewed the session. */
static ScReply *reconnect_and_ask(ScCall *call, const ScJson *arguments)
{
    GError *error = NULL;

    return sc_call_connect(call, call->op, &error) ? sc_call_ask(call, arguments)
                                                   : sc_reply_new_failure(error);
}

/* The read runs first too, since an item that is there already proves nothing. */
static ScReply *send_and_read_back(ScCall *call, const ScJson *arguments)
{
    g_autoptr(GError) blindness = NULL;
    g_autoptr(ScSnapshot) before = sc_readback_take_snapshot(call, arguments, &blindness);
    ScReply *reply = reconnect_and_ask(call, arguments);

    /* The site turned it away, the cause is mended, and the write is not there. */
    if (before && call->is_mended && call->op->readback) {
        if (!read_back(call, arguments, before, reply))
            return reply;
        call->write_has_left = call->is_mended = false;
        call->write = SC_WRITE_NOT_APPLIED;
        sc_reply_replace(&reply, reconnect_and_ask(call, arguments));
    }
    if (call->write < SC_WRITE_MAY_HAVE_APPLIED || !call->op->readback)
        return reply;
    if (before)
        read_back(call, arguments, before, reply);
    else
        sc_reply_explain(reply, "the readback failed before the write, so it can prove nothing: %s",
                         blindness->message);
    return reply;
}

ScReply *sc_write_send(ScCall *call, const ScJson *arguments)
{
    ScLedgerEntry entry = {0};
    GError *error = NULL;

    if (!enter_in_ledger(call, arguments, &entry, &error))
        return sc_reply_new_failure(error);
    if (entry.verdict != SC_LEDGER_SEND)
        return recall_earlier_write(call, &entry);

    ScReply *reply =
        call->op->readback ? send_and_read_back(call, arguments) : sc_call_ask(call, arguments);

    sc_ledger_settle(call->store, entry.id, call->write, &error);
    sc_call_warn(call, &error);
    return reply;
}
