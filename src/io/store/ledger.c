#include "store/ledger.h"

#include "base/text.h"
#include "store/private.h"
#include "store/sql.h"

const char *sc_write_outcome_name(ScWriteOutcome outcome)
{
    static const char *const names[] = {
        [SC_WRITE_NOT_SENT] = "not_sent",
        [SC_WRITE_NOT_APPLIED] = "not_applied",
        [SC_WRITE_MAY_HAVE_APPLIED] = "may_have_applied",
        [SC_WRITE_ACCEPTED] = "accepted",
        [SC_WRITE_APPLIED] = "applied",
    };

    return names[outcome];
}

static char *digest_of(ScStore *store, const ScWriteIntent *intent, const char *text,
                       GError **error)
{
    g_autofree char *site = g_ascii_strdown(intent->site, -1);
    g_autofree char *whole = g_strjoin("\n", site, intent->operation, text, NULL);

    return sc_store_digest(store, whole, error);
}

/* A number that is out of range counts as may_have_applied, which blocks a repeat. */
static ScWriteOutcome outcome_in(const ScQuery *query, int column)
{
    gint64 number = sc_query_integer(query, column);

    return number >= SC_WRITE_NOT_SENT && number <= SC_WRITE_APPLIED ? (ScWriteOutcome)number
                                                                     : SC_WRITE_MAY_HAVE_APPLIED;
}

static ScLedgerEntry entry_in(const ScQuery *query, ScLedgerVerdict verdict)
{
    return (ScLedgerEntry){verdict, sc_query_integer(query, 0), sc_query_integer(query, 1),
                           outcome_in(query, 2)};
}

/* Sets `entry` if a write with this idempotency key may have gone through. */
static bool find_repeat(ScStore *store, const char *key_digest, const char *digest,
                        ScLedgerEntry *entry, GError **error)
{
    g_auto(ScQuery) query =
        sc_query(store,
                 "SELECT id, at, outcome, digest FROM writes WHERE key_digest = ? AND outcome != ?"
                 " ORDER BY outcome DESC",
                 SQL_VALUES(SQL_TEXT(key_digest), SQL_INTEGER(SC_WRITE_NOT_SENT)));

    if (!sc_query_next(&query))
        return sc_query_finish(&query, error);
    if (!sc_text_equal(sc_query_text(&query, 3), digest)) {
        sc_fail(error, SC_ERROR_INPUT, "this idempotency key was used with other arguments");
        return sc_advise(error, "give each different write a key of its own");
    }
    if (outcome_in(&query, 2) >= SC_WRITE_MAY_HAVE_APPLIED)
        *entry = entry_in(&query, SC_LEDGER_REPEAT);
    return true;
}

/* Sets `entry` if the same write may have gone through within the duplicate window. */
static bool find_duplicate(ScStore *store, const char *digest, gint64 now, ScLedgerEntry *entry,
                           GError **error)
{
    g_auto(ScQuery) query =
        sc_query(store,
                 "SELECT id, at, outcome FROM writes WHERE digest = ? AND outcome >= ? AND at > ?"
                 " ORDER BY id DESC",
                 SQL_VALUES(SQL_TEXT(digest), SQL_INTEGER(SC_WRITE_MAY_HAVE_APPLIED),
                            SQL_INTEGER(now - SC_DUPLICATE_WINDOW_MS)));

    if (sc_query_next(&query))
        *entry = entry_in(&query, SC_LEDGER_DUPLICATE);
    return sc_query_finish(&query, error);
}

static bool decide(ScStore *store, const ScWriteIntent *intent, const char *digest,
                   const char *key_digest, gint64 now, ScLedgerEntry *entry, GError **error)
{
    *entry = (ScLedgerEntry){SC_LEDGER_SEND, 0, now, SC_WRITE_MAY_HAVE_APPLIED};
    if (key_digest && !find_repeat(store, key_digest, digest, entry, error))
        return false;
    return entry->verdict != SC_LEDGER_SEND || intent->again ||
           find_duplicate(store, digest, now, entry, error);
}

bool sc_ledger_begin(ScStore *store, const ScWriteIntent *intent, gint64 now, ScLedgerEntry *entry,
                     GError **error)
{
    g_autofree char *arguments = sc_json_to_canonical(intent->arguments);
    g_autofree char *digest = digest_of(store, intent, arguments, error);
    g_autofree char *key_digest = NULL;

    if (!digest || (intent->idempotency_key &&
                    !(key_digest = digest_of(store, intent, intent->idempotency_key, error))))
        return false;

    g_autoptr(ScTransaction) transaction =
        sc_transaction_begin(store, SC_SURVIVES_POWER_LOSS, error);
    const ScSqlValue *row =
        SQL_VALUES(SQL_INTEGER(now), SQL_TEXT(intent->site), SQL_TEXT(intent->operation),
                   SQL_TEXT(digest), SQL_TEXT(key_digest), SQL_INTEGER(SC_WRITE_MAY_HAVE_APPLIED));

    if (!transaction ||
        !sc_sql_run(store, "DELETE FROM writes WHERE at < ?",
                    SQL_VALUES(SQL_INTEGER(now - SC_LEDGER_LIFETIME_MS)), error) ||
        !decide(store, intent, digest, key_digest, now, entry, error))
        return false;
    if (entry->verdict != SC_LEDGER_SEND)
        return true;
    if (!sc_sql_run(store, "INSERT INTO writes VALUES(NULL, ?, ?, ?, ?, ?, ?)", row, error))
        return false;
    entry->id = sqlite3_last_insert_rowid(store->database);
    if (!sc_transaction_commit(transaction, error))
        return false;
    /* The process may be killed while it waits for the site. */
    sc_store_rest(store);
    return true;
}

bool sc_ledger_settle(ScStore *store, gint64 id, ScWriteOutcome outcome, GError **error)
{
    store->log_matters = true;
    return sc_sql_run(store, "UPDATE writes SET outcome = ? WHERE id = ?",
                      SQL_VALUES(SQL_INTEGER(outcome), SQL_INTEGER(id)), error);
}

bool sc_ledger_count(ScStore *store, const char *site, const char *operation, gint64 now,
                     ScLedgerCounts *counts, GError **error)
{
    g_auto(ScQuery) query = sc_query(
        store,
        "SELECT outcome, count(*) FROM writes WHERE site = ? AND operation = ? AND at >= ?"
        " GROUP BY outcome",
        SQL_VALUES(SQL_TEXT(site), SQL_TEXT(operation), SQL_INTEGER(now - SC_LEDGER_LIFETIME_MS)));

    *counts = (ScLedgerCounts){0};
    while (sc_query_next(&query))
        counts->by_outcome[outcome_in(&query, 0)] += sc_query_integer(&query, 1);
    return sc_query_finish(&query, error);
}
