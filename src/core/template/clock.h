/* Writes the value of a clock slot. */
#pragma once

#include "spec/spec.h"

#define SC_CLOCK_SECONDS "seconds"
#define SC_CLOCK_MILLISECONDS "milliseconds"
#define SC_CLOCK_FRACTIONAL_SECONDS "fractional-seconds"
#define SC_CLOCK_HTTP_DATE "http-date"

/* Returns how many milliseconds the user's time zone is ahead of UTC at that time. */
gint64 sc_clock_zone_offset(gint64 time);

/* Returns the clock's text at the time `now`. Its format is one of the names above, or a pattern
 * of %Y, %m, %d, %H, %M, %S, %L (milliseconds), %-m and %-d (with no leading zero), %G and %V (the
 * ISO week's year and number), %N (the month's last day), and %B and %~B (its English name, and
 * that in lower case). A pattern that ends in Z is written in UTC even for a local clock. Any other
 * format is SC_ERROR_INPUT. */
char *sc_clock_render(const ScClock *clock, gint64 now, GError **error);
