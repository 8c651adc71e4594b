#include "store/results.h"

#include <string.h>

#include "base/text.h"
#include "store/private.h"
#include "store/seal.h"
#include "store/sql.h"

bool sc_results_prune(ScStore *store, gint64 now, GError **error)
{
    const ScSqlValue *time = SQL_VALUES(SQL_INTEGER(now));
    gint64 expired = 0;

    return sc_sql_integer(store, "SELECT 1 FROM results WHERE until <= ?", time, &expired, error) &&
           (!expired || sc_sql_run(store, "DELETE FROM results WHERE until <= ?", time, error));
}

static bool make_room(ScStore *store, size_t size, GError **error)
{
    return sc_sql_run(
        store,
        "DELETE FROM results WHERE rowid IN (SELECT number FROM"
        " (SELECT rowid AS number, count(*) OVER newer AS many, sum(size) OVER newer"
        " AS bytes FROM results WINDOW newer AS (ORDER BY rowid DESC))"
        " WHERE many >= ? OR bytes > ?)",
        SQL_VALUES(SQL_INTEGER(SC_MAX_KEPT_RESULTS), SQL_INTEGER(SC_MAX_KEPT_RESULT_BYTES - size)),
        error);
}

char *sc_results_keep(ScStore *store, const char *site, const ScJson *data, gint64 now,
                      GError **error)
{
    g_autofree char *text = sc_json_to_string(data);
    size_t size = strlen(text);

    if (size > SC_MAX_KEPT_RESULT_BYTES) {
        sc_fail(error, SC_ERROR_LIMIT, "the answer is larger than the %zu MiB that can be kept",
                SC_MAX_KEPT_RESULT_BYTES / SC_MIB);
        return NULL;
    }
    if (!sc_seal_prepare(store, error))
        return NULL;

    g_autoptr(ScTransaction) transaction = sc_transaction_begin(store, SC_SURVIVES_KILL, error);
    g_autofree char *id = sc_store_new_id('r');
    const ScSqlValue *row =
        SQL_VALUES(SQL_TEXT(id), SQL_TEXT(site), SQL_INTEGER(now + SC_RESULT_LIFETIME_MS),
                   SQL_INTEGER(size), SQL_TEXT(text));

    if (!transaction || !sc_results_prune(store, now, error) || !make_room(store, size, error) ||
        !sc_sql_run(store, "INSERT INTO results VALUES(?, ?, ?, ?, seal(?1, ?5))", row, error) ||
        !sc_transaction_commit(transaction, error))
        return NULL;
    return g_steal_pointer(&id);
}

ScJson *sc_results_get(ScStore *store, const char *id, gint64 now, GError **error)
{
    if (!sc_results_prune(store, now, error))
        return NULL;

    g_auto(ScQuery) query = sc_query(
        store, "SELECT unseal(id, data), site FROM results WHERE id = ?", SQL_VALUES(SQL_TEXT(id)));
    bool found = sc_query_next(&query) && sc_store_shows_site(store, sc_query_text(&query, 1));
    ScJson *data = found ? sc_query_json(&query, 0) : NULL;

    if (sc_query_finish(&query, error) && !data) {
        g_autofree char *shown = sc_text_shorten(id, -1, SC_MAX_QUOTE_CHARACTERS);

        sc_fail(error, SC_ERROR_INPUT, "the result \"%s\" is unknown or has expired", shown);
        sc_advise(error, "results are kept for %d minutes; make the call again",
                  (int)(SC_RESULT_LIFETIME_MS / SC_MINUTE_MS));
    }
    return data;
}
