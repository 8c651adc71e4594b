/* Calendar time, as milliseconds since the Unix epoch. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define SC_SECOND_MS ((gint64)1000)
#define SC_MINUTE_MS (60 * SC_SECOND_MS)
#define SC_HOUR_MS (60 * SC_MINUTE_MS)
#define SC_DAY_MS (24 * SC_HOUR_MS)

/* The present time. Pure folders take the time as an argument and never call this. */
gint64 sc_clock_now(void);

/* The time in the form 2026-01-31T09:30:00.000Z. */
char *sc_clock_to_iso(gint64 time);

/* Reads an ISO 8601 date and time, in UTC where no zone is given. Returns false for other text. */
bool sc_clock_from_iso(const char *text, gint64 *time);

/* Reads a date in a cookie or an HTTP header, in any of the spellings that servers use. */
bool sc_clock_from_http(const char *text, gint64 *time);
