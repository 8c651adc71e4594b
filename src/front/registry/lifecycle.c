#include "registry/lifecycle.h"

#include "base/clock.h"
#include "base/text.h"
#include "registry/served.h"
#include "store/sql.h"

#define MAX_REPORTS 50
#define MAX_QUEUE_SHOWN 200

#define CONFIRMING_INSTALLS 2
#define CONFIRMING_NETWORKS 2
#define OKS_CANCELLED_BY_WRONG 2
#define RECENT_INSTALLS 10
#define FAILING_NETWORKS 3
#define RECENT_OK_MS (7 * SC_DAY_MS)
#define ARCHIVE_AFTER_MS (30 * SC_DAY_MS)

typedef struct {
    char *site;
    char *status;
    char *uploader;
    bool has_been_live;
} Version;

static void clear_version(Version *version)
{
    g_free(version->site);
    g_free(version->status);
    g_free(version->uploader);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Version, clear_version)

/* Leaves `site` NULL if there is no such version. */
static bool read_version(ScStore *store, const char *hash, Version *version, GError **error)
{
    g_auto(ScQuery) query =
        sc_query(store, "SELECT site, status, uploader, live_at FROM versions WHERE hash = ?",
                 SQL_VALUES(SQL_TEXT(hash)));

    if (sc_query_next(&query))
        *version = (Version){g_strdup(sc_query_text(&query, 0)), g_strdup(sc_query_text(&query, 1)),
                             g_strdup(sc_query_text(&query, 2)), sc_query_integer(&query, 3) > 0};
    return sc_query_finish(&query, error);
}

static bool retire_others(const ScRegistry *registry, const char *hash, GError **error)
{
    return sc_sql_run(registry->store,
                      "UPDATE versions SET status = 'archived' WHERE hash != ?1"
                      " AND (site, name) = (SELECT site, name FROM versions WHERE hash = ?1)"
                      " AND (status = 'degraded' OR (?2 AND status IN ('live', 'candidate')))",
                      SQL_VALUES(SQL_TEXT(hash), SQL_INTEGER(registry->options.team)), error);
}

bool sc_lifecycle_set(ScRegistry *registry, const char *hash, const char *status, gint64 now,
                      GError **error)
{
    g_auto(Version) version = {0};

    if (!read_version(registry->store, hash, &version, error))
        return false;
    if (!version.site)
        return sc_fail(error, SC_ERROR_UNKNOWN, "there is no version with that hash");
    return sc_sql_run(registry->store,
                      "UPDATE versions SET status = ?1, live_at = iif(?1 = 'live',"
                      " coalesce(live_at, ?2), live_at) WHERE hash = ?3",
                      SQL_VALUES(SQL_TEXT(status), SQL_INTEGER(now), SQL_TEXT(hash)), error) &&
           (!sc_text_equal(status, "live") || retire_others(registry, hash, error)) &&
           sc_served_refresh(registry, version.site, error);
}

/* Sets `*confirmed` if enough installs other than the uploader's, on enough networks, report ok. */
static bool is_confirmed(ScStore *store, const char *hash, const char *uploader, gint64 *confirmed,
                         GError **error)
{
    return sc_sql_integer(
        store,
        "SELECT count(*) FILTER (WHERE outcome = 'ok')"
        " - ?3 * count(DISTINCT network) FILTER (WHERE outcome = 'wrong') >= ?4"
        " AND count(DISTINCT network) FILTER (WHERE outcome = 'ok') >= ?5"
        " FROM reports WHERE hash = ?1 AND (install != ?2 OR outcome = 'wrong')",
        SQL_VALUES(SQL_TEXT(hash), SQL_TEXT(uploader), SQL_INTEGER(OKS_CANCELLED_BY_WRONG),
                   SQL_INTEGER(CONFIRMING_INSTALLS), SQL_INTEGER(CONFIRMING_NETWORKS)),
        confirmed, error);
}

/* Sets `*failing` if most recent installs report failure, on enough networks, and on more networks
 * than reported ok lately. */
static bool is_failing(ScStore *store, const char *hash, gint64 now, gint64 *failing,
                       GError **error)
{
    return sc_sql_integer(
        store,
        "SELECT 2 * failures > installs AND networks >= ?3 AND networks >"
        " (SELECT count(DISTINCT network) FROM reports WHERE hash = ?1 AND outcome = 'ok'"
        " AND at > ?4) FROM (SELECT count(*) AS installs, total(outcome != 'ok') AS failures,"
        " count(DISTINCT network) FILTER (WHERE outcome != 'ok') AS networks"
        " FROM (SELECT * FROM reports WHERE hash = ?1 ORDER BY at DESC LIMIT ?2))",
        SQL_VALUES(SQL_TEXT(hash), SQL_INTEGER(RECENT_INSTALLS), SQL_INTEGER(FAILING_NETWORKS),
                   SQL_INTEGER(now - RECENT_OK_MS)),
        failing, error);
}

static bool judge(const ScVisit *visit, const char *hash, const Version *version, GError **error)
{
    ScStore *store = visit->registry->store;
    gint64 confirmed = 0;
    gint64 failing = 0;

    if (!sc_text_listed(version->status, (const char *[]){"candidate", "live", "degraded", NULL}))
        return true;
    if (!is_confirmed(store, hash, version->uploader, &confirmed, error) ||
        !is_failing(store, hash, visit->now, &failing, error))
        return false;

    const char *working = confirmed || version->has_been_live ? "live" : "candidate";

    return sc_lifecycle_set(visit->registry, hash, failing ? "degraded" : working, visit->now,
                            error);
}

bool sc_lifecycle_report(const ScVisit *visit, const char *hash, const char *outcome,
                         GError **error)
{
    ScStore *store = visit->registry->store;
    g_auto(Version) version = {0};

    if (!read_version(store, hash, &version, error))
        return false;
    return !version.site ||
           (sc_sql_run(store,
                       "INSERT INTO reports VALUES(?1, ?2, ?3, ?4, ?5, iif(?4 = 'ok', ?5, NULL))"
                       " ON CONFLICT(hash, install) DO UPDATE SET network = ?3, outcome = ?4,"
                       " at = ?5, ok_at = iif(?4 = 'ok', ?5, ok_at)",
                       SQL_VALUES(SQL_TEXT(hash), SQL_TEXT(visit->key), SQL_TEXT(visit->network),
                                  SQL_TEXT(outcome), SQL_INTEGER(visit->now)),
                       error) &&
            judge(visit, hash, &version, error));
}

/* Only the first list counts. The other outcomes are about the site or the caller, not the
 * version. */
static const char *const telling_outcomes[] = {"ok", "fail", "wrong", NULL};
static const char *const other_outcomes[] = {"auth", "blocked", "rate", "input", "error", NULL};

static bool check_reports(const ScJson *reports, GError **error)
{
    if (!sc_json_is(reports, SC_JSON_ARRAY) || sc_json_length(reports) > MAX_REPORTS)
        return sc_fail(error, SC_ERROR_INPUT, "\"reports\" must be a list of at most %d",
                       MAX_REPORTS);
    for (size_t i = 0; i < sc_json_length(reports); i++) {
        const char *outcome = sc_json_get_string(sc_json_at(reports, i), "outcome");

        if (!sc_json_get_string(sc_json_at(reports, i), "hash") || !outcome ||
            (!g_strv_contains(telling_outcomes, outcome) &&
             !g_strv_contains(other_outcomes, outcome)))
            return sc_fail(error, SC_ERROR_INPUT, "reports[%zu] needs a hash and a known outcome",
                           i);
    }
    return true;
}

ScJson *sc_lifecycle_take_reports(ScVisit *visit, GError **error)
{
    const ScJson *reports = sc_json_get(visit->body, "reports");

    if (!check_reports(reports, error))
        return NULL;

    g_autoptr(ScTransaction) transaction =
        sc_transaction_begin(visit->registry->store, SC_SURVIVES_POWER_LOSS, error);

    for (size_t i = 0; transaction && i < sc_json_length(reports); i++) {
        const ScJson *report = sc_json_at(reports, i);
        const char *outcome = sc_json_get_string(report, "outcome");

        if (g_strv_contains(telling_outcomes, outcome) &&
            !sc_lifecycle_report(visit, sc_json_get_string(report, "hash"), outcome, error))
            return NULL;
    }
    if (!transaction || !sc_transaction_commit(transaction, error))
        return NULL;

    ScJson *answer = sc_json_new_object();

    sc_json_set_integer(answer, "accepted", (gint64)sc_json_length(reports));
    return answer;
}

bool sc_lifecycle_decide(ScRegistry *registry, const char *hash, const char *status, gint64 now,
                         GError **error)
{
    static const char *const statuses[] = {"live",     "candidate", "review",
                                           "archived", "blocked",   NULL};

    if (!status || !g_strv_contains(statuses, status))
        return sc_fail(error, SC_ERROR_INPUT,
                       "the status must be live, candidate, review, archived or blocked");

    g_autoptr(ScTransaction) transaction =
        sc_transaction_begin(registry->store, SC_SURVIVES_POWER_LOSS, error);

    /* The version's age and its having been live are reset, or they would undo the decision. */
    return transaction &&
           sc_sql_run(registry->store,
                      "UPDATE versions SET created_at = ?, live_at = NULL WHERE hash = ?",
                      SQL_VALUES(SQL_INTEGER(now), SQL_TEXT(hash)), error) &&
           sc_lifecycle_set(registry, hash, status, now, error) &&
           sc_transaction_commit(transaction, error);
}

bool sc_lifecycle_sweep(ScRegistry *registry, gint64 now, GError **error)
{
    g_autoptr(ScTransaction) transaction =
        sc_transaction_begin(registry->store, SC_SURVIVES_KILL, error);
    g_autoptr(GPtrArray) hashes = g_ptr_array_new_with_free_func(g_free);

    if (!transaction)
        return false;

    g_auto(ScQuery) query =
        sc_query(registry->store,
                 "SELECT hash FROM versions WHERE status IN ('candidate', 'degraded')"
                 " AND created_at < ?1 AND NOT EXISTS"
                 " (SELECT 1 FROM reports WHERE hash = versions.hash AND ok_at >= ?1)",
                 SQL_VALUES(SQL_INTEGER(now - ARCHIVE_AFTER_MS)));

    while (sc_query_next(&query))
        g_ptr_array_add(hashes, g_strdup(sc_query_text(&query, 0)));
    if (!sc_query_finish(&query, error))
        return false;
    for (guint i = 0; i < hashes->len; i++) {
        if (!sc_lifecycle_set(registry, hashes->pdata[i], "archived", now, error))
            return false;
    }
    return sc_transaction_commit(transaction, error);
}

ScJson *sc_lifecycle_queue(ScRegistry *registry, GError **error)
{
    g_autoptr(ScJson) queue = sc_json_new_array();
    g_auto(ScQuery) query = sc_query(registry->store,
                                     "SELECT hash, site, uploader, reasons, operation FROM versions"
                                     " WHERE status = 'review' ORDER BY created_at LIMIT ?",
                                     SQL_VALUES(SQL_INTEGER(MAX_QUEUE_SHOWN)));

    while (sc_query_next(&query)) {
        ScJson *entry = sc_json_append_object(queue);
        g_autoptr(ScJson) reasons = sc_query_json(&query, 3);
        g_autoptr(ScJson) operation = sc_query_json(&query, 4);

        sc_json_set_string(entry, "hash", sc_query_text(&query, 0));
        sc_json_set_string(entry, "site", sc_query_text(&query, 1));
        sc_json_set_string(entry, "uploader", sc_query_text(&query, 2));
        sc_json_set(entry, "reasons", reasons);
        sc_json_set(entry, "operation", operation);
    }
    return sc_query_finish(&query, error) ? g_steal_pointer(&queue) : NULL;
}
