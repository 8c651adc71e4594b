#include "registry/visit.h"

#include "base/clock.h"
#include "base/url.h"
#include "registry/limiter.h"
#include "share/identity.h"
#include "store/sql.h"

#define MAX_CLOCK_SKEW_MS (5 * SC_MINUTE_MS)

static bool is_listed(char **keys, const char *key)
{
    return keys && key && g_strv_contains((const char *const *)keys, key);
}

bool sc_visit_is_by_maintainer(const ScVisit *visit)
{
    return is_listed(visit->registry->options.maintainers, visit->key);
}

bool sc_visit_limit(ScVisit *visit, const char *kind, const char *sender, int factor,
                    GError **error)
{
    int per_minute = visit->registry->options.writes_per_minute * factor;

    visit->retry_after_ms =
        sc_limiter_take(visit->registry->limiter, kind, sender, per_minute, visit->now);
    return visit->retry_after_ms == 0 ||
           sc_fail(error, SC_ERROR_RATE, "too many requests: the limit is %d %s a minute",
                   per_minute, kind);
}

char *sc_visit_parameter(const ScVisit *visit, const char *name)
{
    g_autofree char *value = visit->query ? sc_form_value(visit->query, -1, name) : NULL;

    return value ? g_utf8_make_valid(value, -1) : NULL;
}

/* Refuses a replay. A request is recognised by what was signed, because a signature can be spelled
 * in more than one way. Those too old to be accepted anyway are forgotten. */
static bool check_is_new(const ScVisit *visit, gint64 signed_at, GError **error)
{
    ScStore *store = visit->registry->store;
    g_autofree char *text = sc_signed_text(visit->request, visit->request->url);
    g_autofree char *whole = g_strconcat(visit->key, "\n", text, NULL);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, whole, -1);
    const ScSqlValue *row = SQL_VALUES(SQL_INTEGER(signed_at), SQL_TEXT(digest));
    gint64 seen = 0;

    if (!sc_sql_run(store, "DELETE FROM signatures WHERE at < ?",
                    SQL_VALUES(SQL_INTEGER(visit->now - MAX_CLOCK_SKEW_MS)), error) ||
        !sc_sql_integer(store, "SELECT 1 FROM signatures WHERE at = ? AND digest = ?", row, &seen,
                        error))
        return false;
    if (seen)
        return sc_fail(error, SC_ERROR_AUTH, "the request is a replay of one already received");
    return sc_sql_run(store, "INSERT INTO signatures VALUES(?, ?)", row, error);
}

bool sc_visit_authenticate(ScVisit *visit, GError **error)
{
    const ScHeaders *headers = visit->request->headers;
    const char *time = sc_headers_get(headers, SC_TIME_HEADER);
    char **members = visit->registry->options.members;
    gint64 signed_at = 0;

    if (!time || !sc_headers_get(headers, SC_KEY_HEADER) ||
        !sc_headers_get(headers, SC_SIGNATURE_HEADER))
        return sc_fail(error, SC_ERROR_AUTH,
                       "the request needs a signature, in the headers " SC_KEY_HEADER
                       ", " SC_TIME_HEADER " and " SC_SIGNATURE_HEADER);
    if (!g_ascii_string_to_signed(time, 10, visit->now - MAX_CLOCK_SKEW_MS,
                                  visit->now + MAX_CLOCK_SKEW_MS, &signed_at, NULL))
        return sc_fail(error, SC_ERROR_AUTH,
                       "the signature's time is more than %d minutes from the registry's clock",
                       (int)(MAX_CLOCK_SKEW_MS / SC_MINUTE_MS));
    if (!sc_signature_holds(visit->request, visit->request->url))
        return sc_fail(error, SC_ERROR_AUTH,
                       "the signature does not match the request and its key");
    visit->key = sc_public_key_normalise(sc_headers_get(headers, SC_KEY_HEADER));
    if (members && !is_listed(members, visit->key) && !sc_visit_is_by_maintainer(visit))
        return sc_fail(error, SC_ERROR_REFUSED, "the key %s is not a member's", visit->key);
    return sc_method_is_safe(visit->request->method) ||
           (sc_visit_limit(visit, "writes from one key", visit->key, 1, error) &&
            check_is_new(visit, signed_at, error));
}
