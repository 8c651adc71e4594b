/* Finds the dates and times that a text holds. Private to this folder. */
#pragma once

#include <glib.h>

typedef struct {
    size_t start, end;
    const char *format; /* as in a clock slot */
    gint64 resolution_ms;
    gint64 time; /* a date with no zone is read as UTC */
} ScTimestamp;

/* Returns an array of ScTimestamp in the order of the text, without those that are years away
 * from `now`. Where day and month could be swapped, the reading nearer to `now` is taken. */
GArray *sc_timestamps_find(const char *text, gint64 now);
