#include "infer/timestamps.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/regex.h"
#include "base/text.h"
#include "template/clock.h"

#define MAX_DISTANCE_MS (5 * 366 * SC_DAY_MS)
#define MAX_MOMENTS 16

#define DATE "\\d{4}-\\d\\d-\\d\\d"
#define TIME "\\d\\d:\\d\\d:\\d\\d"
#define ALONE(pattern) "(?<![\\w.])" pattern "(?!\\w|\\.\\d)"

/* Of two notations that overlap, the earlier row wins. In 00:00:00 or 23:59:59 only the date is
 * matched, and in microseconds and nanoseconds only the milliseconds, so the rest stays as
 * constant text. */
static const struct {
    const char *pattern;
    const char *format;
    gint64 resolution_ms;
} notations[] = {
    {"[A-Z][a-z]{2}, \\d\\d [A-Z][a-z]{2} \\d{4} " TIME " GMT", SC_CLOCK_HTTP_DATE, SC_SECOND_MS},
    {DATE "T" TIME "\\.\\d{3}Z", "%Y-%m-%dT%H:%M:%S.%LZ", 1},
    {DATE "T" TIME "Z", "%Y-%m-%dT%H:%M:%SZ", SC_SECOND_MS},
    {DATE "(?=[T ](00:00:00|23:59:59))", "%Y-%m-%d", SC_DAY_MS},
    {DATE "T" TIME "\\.\\d{3}", "%Y-%m-%dT%H:%M:%S.%L", 1},
    {DATE "T" TIME, "%Y-%m-%dT%H:%M:%S", SC_SECOND_MS},
    {DATE " " TIME, "%Y-%m-%d %H:%M:%S", SC_SECOND_MS},
    {DATE "T\\d\\d:\\d\\d", "%Y-%m-%dT%H:%M", SC_MINUTE_MS},
    {"(?<!\\d)" DATE "(?!\\d)", "%Y-%m-%d", SC_DAY_MS},
    {ALONE("\\d{4}/\\d\\d/\\d\\d"), "%Y/%m/%d", SC_DAY_MS},
    {ALONE("\\d\\d/\\d\\d/\\d{4}"), "%m/%d/%Y", SC_DAY_MS},
    {ALONE("\\d\\d/\\d\\d/\\d{4}"), "%d/%m/%Y", SC_DAY_MS},
    {ALONE("\\d\\d\\.\\d\\d\\.\\d{4}"), "%d.%m.%Y", SC_DAY_MS},
    {ALONE("\\d\\d-\\d\\d-\\d{4}"), "%d-%m-%Y", SC_DAY_MS},
    {ALONE("\\d{8}"), "%Y%m%d", SC_DAY_MS},
    {"(?<![\\w.])\\d{13}(?=(000){0,2}(?![\\w.]))", SC_CLOCK_MILLISECONDS, 1},
    {ALONE("\\d{10}\\.\\d+"), SC_CLOCK_FRACTIONAL_SECONDS, 1},
    {ALONE("\\d{10}"), SC_CLOCK_SECONDS, SC_SECOND_MS},
};

/* Copies each field of the text to its place in a full ISO time. */
static bool parse_date(const char *text, const char *format, gint64 *time)
{
    static const char layout[] = "YYYY-mm-ddTHH:MM:SS.LLL";
    char iso[] = "0000-00-00T00:00:00.000";

    for (; *format; format++) {
        if (*format != '%') {
            text++;
            continue;
        }
        format++;
        for (const char *at = strchr(layout, *format); *at == *format; at++)
            iso[at - layout] = *text++;
    }
    return sc_clock_from_iso(iso, time);
}

static bool parse_time(const char *text, ScTimestamp *timestamp)
{
    if (*timestamp->format == '%')
        return parse_date(text + timestamp->start, timestamp->format, &timestamp->time);

    g_autofree char *written =
        g_strndup(text + timestamp->start, timestamp->end - timestamp->start);

    if (sc_text_equal(timestamp->format, SC_CLOCK_HTTP_DATE))
        return sc_clock_from_http(written, &timestamp->time);

    double scale = sc_text_equal(timestamp->format, SC_CLOCK_MILLISECONDS) ? 1 : SC_SECOND_MS;

    timestamp->time = (gint64)(g_ascii_strtod(written, NULL) * scale);
    return true;
}

/* Adds the timestamp unless it overlaps one that was found before. Of two readings of the same
 * text, the one nearer to `now` stays. */
static void add_moment(GArray *timestamps, ScTimestamp timestamp, gint64 now)
{
    guint index = 0;

    while (index < timestamps->len &&
           g_array_index(timestamps, ScTimestamp, index).end <= timestamp.start)
        index++;

    ScTimestamp *next =
        index < timestamps->len ? &g_array_index(timestamps, ScTimestamp, index) : NULL;

    if (!next || next->start >= timestamp.end)
        g_array_insert_val(timestamps, index, timestamp);
    else if (next->start == timestamp.start && next->end == timestamp.end &&
             llabs(timestamp.time - now) < llabs(next->time - now))
        *next = timestamp;
}

GArray *sc_timestamps_find(const char *text, gint64 now)
{
    GArray *timestamps = g_array_new(FALSE, FALSE, sizeof(ScTimestamp));
    size_t length = strlen(text);

    if (!sc_regex_occurs("\\d{4}[-/]\\d\\d|\\d[-/.]\\d{4}|\\d{8}|\\d GMT", text, -1))
        return timestamps;

    for (size_t i = 0; i < G_N_ELEMENTS(notations); i++) {
        g_autoptr(ScRegex) regex = sc_regex_new(notations[i].pattern, NULL);
        ScRegexMatch match = {0};

        while (timestamps->len < MAX_MOMENTS &&
               sc_regex_search(regex, text, length, match.end, &match, NULL) && match.found) {
            ScTimestamp timestamp = {match.start, match.end, notations[i].format,
                                     notations[i].resolution_ms};

            if (parse_time(text, &timestamp) && llabs(timestamp.time - now) <= MAX_DISTANCE_MS)
                add_moment(timestamps, timestamp, now);
        }
    }
    return timestamps;
}
