#include "base/clock.h"

#include <curl/curl.h>

#define LAST_MOMENT_MS ((gint64)253402300799999) /* the end of the year 9999 */

gint64 sc_clock_now(void)
{
    return g_get_real_time() / G_TIME_SPAN_MILLISECOND;
}

char *sc_clock_to_iso(gint64 time)
{
    gint64 moment = CLAMP(time, 0, LAST_MOMENT_MS);
    g_autoptr(GDateTime) date = g_date_time_new_from_unix_utc(moment / SC_SECOND_MS);
    g_autofree char *seconds = g_date_time_format(date, "%Y-%m-%dT%H:%M:%S");

    return g_strdup_printf("%s.%03dZ", seconds, (int)(moment % SC_SECOND_MS));
}

bool sc_clock_from_iso(const char *text, gint64 *time)
{
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GDateTime) date = text ? g_date_time_new_from_iso8601(text, utc) : NULL;

    if (!date)
        return false;
    /* GLib reads the fraction as a double, which may fall a microsecond short. */
    *time = g_date_time_to_unix(date) * SC_SECOND_MS +
            (g_date_time_get_microsecond(date) + 1) / G_TIME_SPAN_MILLISECOND;
    return true;
}

bool sc_clock_from_http(const char *text, gint64 *time)
{
    time_t seconds = text ? curl_getdate(text, NULL) : -1;

    if (seconds == -1)
        return false;
    *time = seconds * SC_SECOND_MS;
    return true;
}
