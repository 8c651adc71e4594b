/* A moment on the monotonic clock by which some work must end. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    gint64 microseconds;
} ScDeadline;

ScDeadline sc_deadline_after(gint64 milliseconds);
ScDeadline sc_deadline_earlier(ScDeadline one, ScDeadline other);
bool sc_deadline_passed(ScDeadline deadline);

/* The time left, rounded up. It is never negative, and is small enough for poll(). */
int sc_deadline_remaining_ms(ScDeadline deadline);
