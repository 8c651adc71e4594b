#include "classify/waits.h"

#include "base/clock.h"
#include "base/regex.h"

#define NUMBER "^\\s*\\d+(\\.\\d+)?\\s*$"
/* A number is seconds to wait, unless it is large enough to be a Unix time in one of these units.
 */
#define MIN_UNIX_SECONDS 1e9
#define MIN_UNIX_MILLISECONDS 1e12

/* Each is followed by "remaining" and "reset". */
static const char *const quota_prefixes[] = {"x-ratelimit-", "x-rate-limit-", "ratelimit-"};

typedef struct {
    const char *remaining, *reset; /* either may be NULL */
} Quota;

static Quota find_quota(const ScHeaders *headers)
{
    Quota quota = {0};

    for (size_t i = 0; i < G_N_ELEMENTS(quota_prefixes) && !quota.reset; i++) {
        g_autofree char *remaining = g_strconcat(quota_prefixes[i], "remaining", NULL);
        g_autofree char *reset = g_strconcat(quota_prefixes[i], "reset", NULL);

        quota = (Quota){sc_headers_get(headers, remaining), sc_headers_get(headers, reset)};
    }
    return quota;
}

static bool is_spent(Quota quota)
{
    return quota.remaining && sc_regex_occurs("^0(\\.0*)?$", quota.remaining, -1);
}

/* A moment is on the server's clock, which may differ from ours. */
static gint64 wait_until(gint64 moment, const ScResponse *response, gint64 now)
{
    const char *date = sc_headers_get(response->headers, "date");
    gint64 server_now;

    if (!date || !sc_clock_from_http(date, &server_now))
        server_now = now;
    return CLAMP(moment - server_now, 0, SC_DAY_MS);
}

static gint64 from_seconds(double seconds)
{
    return (gint64)CLAMP(seconds * SC_SECOND_MS, 0, SC_DAY_MS);
}

static gint64 wait_until_date(const char *text, const ScResponse *response, gint64 now)
{
    g_autoptr(GDateTime) iso = g_date_time_new_from_iso8601(text, NULL);
    gint64 moment = iso ? g_date_time_to_unix(iso) * SC_SECOND_MS : 0;

    return iso || sc_clock_from_http(text, &moment) ? wait_until(moment, response, now) : 0;
}

static gint64 stated_wait(const ScResponse *response, gint64 now)
{
    const char *text = sc_headers_get(response->headers, "retry-after");

    if (!text)
        return 0;
    return sc_regex_occurs(NUMBER, text, -1) ? from_seconds(g_ascii_strtod(text, NULL))
                                             : wait_until_date(text, response, now);
}

static gint64 wait_for_reset(const char *text, const ScResponse *response, gint64 now)
{
    if (!sc_regex_occurs(NUMBER, text, -1))
        return wait_until_date(text, response, now);

    double number = MIN(g_ascii_strtod(text, NULL), (double)(G_MAXINT64 / 2));

    if (number < MIN_UNIX_SECONDS)
        return from_seconds(number);
    return wait_until((gint64)(number < MIN_UNIX_MILLISECONDS ? number * SC_SECOND_MS : number),
                      response, now);
}

bool sc_response_is_limited(const ScResponse *response, gint64 now)
{
    return response->status == 429 || stated_wait(response, now) > 0 ||
           (response->status == 403 && is_spent(find_quota(response->headers)));
}

gint64 sc_retry_after_ms(const ScResponse *response, gint64 now)
{
    gint64 stated = stated_wait(response, now);
    Quota quota = find_quota(response->headers);

    /* A quota that has room left is not the limit that was met. */
    if (stated > 0 || !quota.reset || (quota.remaining && !is_spent(quota)))
        return stated;
    return wait_for_reset(quota.reset, response, now);
}

gint64 sc_backoff_ms(ScAnswer *answer)
{
    const ScJson *root =
        sc_answer_kind(answer) == SC_ANSWER_JSON ? sc_answer_json(answer, NULL) : NULL;

    /* With no quota beside it, the word may be a field of the data. */
    return sc_json_get(root, "quota_remaining")
               ? from_seconds(sc_json_double(sc_json_get(root, "backoff"), 0))
               : 0;
}
