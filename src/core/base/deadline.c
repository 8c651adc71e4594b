#include "base/deadline.h"

ScDeadline sc_deadline_after(gint64 milliseconds)
{
    return (ScDeadline){g_get_monotonic_time() + milliseconds * G_TIME_SPAN_MILLISECOND};
}

ScDeadline sc_deadline_earlier(ScDeadline one, ScDeadline other)
{
    return one.microseconds < other.microseconds ? one : other;
}

bool sc_deadline_passed(ScDeadline deadline)
{
    return g_get_monotonic_time() >= deadline.microseconds;
}

int sc_deadline_remaining_ms(ScDeadline deadline)
{
    gint64 left = deadline.microseconds - g_get_monotonic_time();
    gint64 milliseconds = (left + G_TIME_SPAN_MILLISECOND - 1) / G_TIME_SPAN_MILLISECOND;

    return (int)CLAMP(milliseconds, 0, G_MAXINT);
}
