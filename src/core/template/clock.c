#include "template/clock.h"

#include <string.h>

#include "base/clock.h"
#include "base/regex.h"
#include "base/text.h"

#define DATE_PATTERN "^[^%]*(%([YmdHMSLGVNB]|-[md]|~B)[^%]*)+$"

gint64 sc_clock_zone_offset(gint64 time)
{
    g_autoptr(GDateTime) date = g_date_time_new_from_unix_local(time / SC_SECOND_MS);

    return date ? g_date_time_get_utc_offset(date) / G_TIME_SPAN_MILLISECOND : 0;
}

/* Days are counted on the wall clock, so that midnight stays midnight over a change of season. */
static gint64 time_to_write(const ScClock *clock, gint64 now)
{
    gint64 ahead = clock->local ? sc_clock_zone_offset(now) : 0;
    gint64 wall = now + ahead;
    bool is_absolute = !strchr(clock->format, '%') || g_str_has_suffix(clock->format, "Z");

    wall += clock->offset_ms - (clock->step_ms ? wall % clock->step_ms : 0);
    return clock->local && is_absolute ? wall - sc_clock_zone_offset(wall - ahead) : wall;
}

/* RFC 9110, 5.6.7. The names are English in any locale. */
static char *http_date(GDateTime *date)
{
    static const char *const days[] = {"Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"};
    static const char *const months[] = {"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                                         "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};
    g_autofree char *pattern = g_strdup_printf("%s, %%d %s %%Y %%H:%%M:%%S GMT",
                                               days[g_date_time_get_day_of_week(date) - 1],
                                               months[g_date_time_get_month(date) - 1]);

    return g_date_time_format(date, pattern);
}

/* Fills in what GLib has no conversion for, or would write in the user's language. */
static char *fill_own_conversions(const char *format, GDateTime *date, const char *fraction)
{
    static const char *const months[] = {"January",   "February", "March",    "April",
                                         "May",       "June",     "July",     "August",
                                         "September", "October",  "November", "December"};
    int month = g_date_time_get_month(date);
    g_autofree char *lower = g_ascii_strdown(months[month - 1], -1);
    g_autofree char *last_day = g_strdup_printf(
        "%d", g_date_get_days_in_month((GDateMonth)month, (GDateYear)g_date_time_get_year(date)));
    GString *pattern = g_string_new(format);

    g_string_replace(pattern, "%L", fraction, 0);
    g_string_replace(pattern, "%B", months[month - 1], 0);
    g_string_replace(pattern, "%~B", lower, 0);
    g_string_replace(pattern, "%N", last_day, 0);
    return g_string_free(pattern, FALSE);
}

char *sc_clock_render(const ScClock *clock, gint64 now, GError **error)
{
    gint64 time = time_to_write(clock, now);
    gint64 seconds = time / SC_SECOND_MS;
    g_autofree char *fraction = g_strdup_printf("%03d", (int)(time % SC_SECOND_MS));

    if (sc_text_equal(clock->format, SC_CLOCK_MILLISECONDS))
        return g_strdup_printf("%" G_GINT64_FORMAT, time);
    if (sc_text_equal(clock->format, SC_CLOCK_SECONDS))
        return g_strdup_printf("%" G_GINT64_FORMAT, seconds);
    if (sc_text_equal(clock->format, SC_CLOCK_FRACTIONAL_SECONDS))
        return g_strdup_printf("%" G_GINT64_FORMAT ".%s", seconds, fraction);

    g_autoptr(GDateTime) date = g_date_time_new_from_unix_utc(seconds);

    if (date && sc_text_equal(clock->format, SC_CLOCK_HTTP_DATE))
        return http_date(date);
    if (!date || !sc_regex_occurs(DATE_PATTERN, clock->format, -1)) {
        sc_fail(error, SC_ERROR_INPUT,
                "the clock \"%s\" is not seconds, milliseconds, fractional-seconds, http-date or a "
                "date pattern such as %%Y-%%m-%%d, within the years 1 to 9999",
                clock->format);
        return NULL;
    }

    g_autofree char *pattern = fill_own_conversions(clock->format, date, fraction);

    return g_date_time_format(date, pattern);
}
