#include "reply/reply.h"

#include "transport/attempt.h"
#include "json/rows.h"

ScReply *sc_reply_new_blank(void)
{
    ScReply *reply = g_new0(ScReply, 1);

    reply->verdict = g_new0(ScVerdict, 1);
    return reply;
}

ScReply *sc_reply_new_failure(GError *error)
{
    ScReply *reply = sc_reply_new_blank();

    reply->verdict->error = error;
    return reply;
}

void sc_reply_free(ScReply *reply)
{
    if (!reply)
        return;
    sc_verdict_free(reply->verdict);
    sc_answer_free(reply->answer);
    sc_answer_free(reply->example);
    g_free(reply);
}

ScClass sc_reply_class(const ScReply *reply)
{
    return sc_verdict_class(reply->verdict);
}

const ScJson *sc_reply_data(const ScReply *reply)
{
    const ScVerdict *verdict = reply->verdict;

    return !verdict->error && verdict->extraction ? verdict->extraction->data : NULL;
}

bool sc_reply_has_rows(const ScReply *reply)
{
    return sc_rows_count(sc_reply_data(reply)) > 0;
}

bool sc_reply_is_empty(const ScReply *reply)
{
    return sc_reply_data(reply) && reply->verdict->extraction->rows_answered == 0;
}

void sc_reply_fail(ScReply *reply, GError *error)
{
    g_clear_error(&reply->verdict->error);
    reply->verdict->error = error;
    reply->verdict->doubt = SC_DOUBT_NONE;
}

bool sc_reply_reject(ScReply *reply, ScErrorCode code, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    sc_reply_fail(reply, g_error_new_valist(SC_ERROR, code, format, arguments));
    va_end(arguments);
    return false;
}

void sc_reply_explain(ScReply *reply, const char *format, ...)
{
    ScVerdict *verdict = reply->verdict;
    char **reason = verdict->error ? &verdict->error->message : &verdict->note;
    g_autofree char *earlier = *reason;
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    *reason = earlier ? g_strconcat(earlier, "; ", text, NULL) : g_steal_pointer(&text);
}

void sc_reply_replace(ScReply **reply, ScReply *replacement)
{
    sc_reply_free(*reply);
    *reply = replacement;
}

bool sc_reply_allows_resend(const ScReply *reply, const ScOperation *op)
{
    return op->read_only || !reply->sent ||
           (reply->verdict->challenged && reply->route.tier < SC_TIER_TRIGGER);
}

bool sc_reply_invites_repair(const ScReply *reply, const ScOperation *op)
{
    return sc_reply_allows_resend(reply, op) ||
           (reply->verdict->turned_away && reply->route.tier < SC_TIER_TRIGGER);
}
