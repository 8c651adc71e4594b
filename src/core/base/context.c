#include "base/context.h"

#include "base/deadline.h"

#define CANCEL_POLL_MS 20

bool sc_context_cancelled(const ScContext *context)
{
    return context && context->cancel && *context->cancel;
}

bool sc_context_check(const ScContext *context, GError **error)
{
    return !sc_context_cancelled(context) || sc_fail(error, SC_ERROR_CANCELLED, "cancelled");
}

bool sc_context_sleep(const ScContext *context, gint64 milliseconds, GError **error)
{
    ScDeadline end = sc_deadline_after(milliseconds);

    while (!sc_deadline_passed(end) && !sc_context_cancelled(context)) {
        int left = sc_deadline_remaining_ms(end);

        g_usleep(MIN(left, CANCEL_POLL_MS) * G_TIME_SPAN_MILLISECOND);
    }
    return sc_context_check(context, error);
}

void sc_context_progress(const ScContext *context, const char *format, ...)
{
    va_list arguments;

    if (!context || !context->progress)
        return;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    context->progress(text, context->user_data);
}

void sc_context_trace(const ScContext *context, const char *format, ...)
{
    va_list arguments;

    if (!context || !context->trace)
        return;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    context->trace(text, context->user_data);
}
