#include "call/patience.h"

#include "base/clock.h"

#define MAX_TRIES 5
#define MAX_TRIES_AFTER_TIMEOUT 3
#define FIRST_PAUSE_MS 50
#define PAUSE_GROWTH 4
#define MAX_WAIT_MS SC_HOUR_MS
#define MAX_AGENT_WAIT_MS SC_MINUTE_MS /* it has a user who is waiting */

/* Returns -1 for a failure that waiting does not mend. */
static gint64 pause_after(const ScCall *call, const ScReply *reply, int tries)
{
    ScErrorCode code = sc_error_code(reply->verdict->error);
    gint64 asked_ms = MAX(call->failure.retry_after_ms, reply->verdict->retry_after_ms);
    gint64 pause_ms = FIRST_PAUSE_MS;

    for (int i = 1; i < tries; i++)
        pause_ms *= PAUSE_GROWTH;
    if (tries >= (code == SC_ERROR_TIMEOUT ? MAX_TRIES_AFTER_TIMEOUT : MAX_TRIES))
        return -1;
    if (code == SC_ERROR_RATE || code == SC_ERROR_SERVER || code == SC_ERROR_NETWORK ||
        code == SC_ERROR_TIMEOUT || call->failure.cooling)
        return MAX(asked_ms, pause_ms);
    return -1;
}

bool sc_patience_wait(ScCall *call, ScReply *reply, int tries)
{
    const ScContext *context = call->runtime->context;
    gint64 pause_ms = reply->verdict->error ? pause_after(call, reply, tries) : -1;
    GError *error = NULL;

    if (pause_ms < 0 || pause_ms > (call->runtime->for_agent ? MAX_AGENT_WAIT_MS : MAX_WAIT_MS))
        return false;
    if (pause_ms >= SC_SECOND_MS)
        sc_context_progress(context, "waiting %" G_GINT64_FORMAT " s for %s",
                            pause_ms / SC_SECOND_MS, call->site->name);
    call->failure = (ScFailure){0};
    call->client->held_back = false;
    call->client->retry_after_ms = 0;
    if (!sc_context_sleep(context, pause_ms, &error))
        sc_reply_fail(reply, error);
    return !error;
}
