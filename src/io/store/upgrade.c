/* Bringing a home of an earlier version to this one. Each step is one transaction that also changes
 * the version, so a kill leaves the old home or the new one.
 *
 * Version 2 joins the calls and the commands in one history. It comes first because it needs no
 * key.
 *
 * Version 3 seals the secrets. It also notes that plain copies remain: in files, and in the state
 * file's unused space. Whichever process next opens the home removes them, and only then clears the
 * note. */
#include "browser/scratch.h"
#include "store/history.h"
#include "store/lock.h"
#include "store/private.h"
#include "store/signing_key.h"
#include "store/sql.h"

#define VERSION_WITH_ONE_HISTORY 2
#define VERSION_WITH_SEALS 3

static const char *const joining_statements[] = {
    (SC_HISTORY_TABLE),
    "INSERT INTO history SELECT at + ?1, rowid, *, NULL FROM calls",
    ("INSERT INTO history(until, serial, at, command)"
     " SELECT at + ?2, rowid + (SELECT ifnull(max(rowid), 0) FROM calls), at, entry FROM commands"),
    "DROP TABLE calls",
    "DROP TABLE commands",
    "PRAGMA user_version = 2",
    NULL,
};

static const char *const sealing_statements[] = {
    "UPDATE cookies SET value = seal(domain, value), path = seal_alike(domain, path)",
    "UPDATE secrets SET value = seal(origin, value), name = seal_alike(origin, name)",
    "UPDATE logins SET sign_in = seal(scope, sign_in)",
    "UPDATE results SET data = seal(id, data)",
    "UPDATE facts SET value = seal(subject, value) WHERE kind = 'handshake'",
    "ALTER TABLE home ADD COLUMN has_plain_copies INTEGER NOT NULL DEFAULT 1",
    "PRAGMA user_version = 3",
    NULL,
};

/* A home with no secret needs no key. */
static bool take_key_if_needed(ScStore *store, GError **error)
{
    gint64 has_secrets = 0;

    return sc_sql_integer(store,
                          "SELECT 1 FROM cookies UNION ALL SELECT 1 FROM secrets UNION ALL"
                          " SELECT 1 FROM logins UNION ALL SELECT 1 FROM results UNION ALL"
                          " SELECT 1 FROM facts WHERE kind = 'handshake'",
                          NULL, &has_secrets, error) &&
           (!has_secrets || sc_seal_take_key(store, error));
}

static bool step_to(ScStore *store, int version, const char *const *statements, GError **error)
{
    const ScSqlValue *lifetimes =
        SQL_VALUES(SQL_INTEGER(SC_CALL_HISTORY_MS), SQL_INTEGER(SC_COMMAND_HISTORY_MS));
    g_autoptr(ScTransaction) transaction =
        sc_transaction_begin(store, SC_SURVIVES_POWER_LOSS, error);

    if (!transaction || !sc_database_read_version(store, error))
        return false;
    if (store->version >= version)
        return true;
    if (version == VERSION_WITH_SEALS && !take_key_if_needed(store, error))
        return false;
    for (; *statements; statements++) {
        if (!sc_sql_run(store, *statements, lifetimes, error))
            return false;
    }
    return sc_transaction_commit(transaction, error) && sc_database_read_version(store, error);
}

static bool has_plain_copies(ScStore *store)
{
    gint64 noted = 0;

    return sc_sql_integer(store, "SELECT has_plain_copies FROM home", NULL, &noted, NULL) && noted;
}

static bool remove_plain_copies(ScStore *store, GError **error)
{
    sc_scratch_remove_leftovers(store->home);
    if (!sc_captures_seal_all(store, error) || !sc_signing_key_seal(store, error) ||
        !sc_sql_run(store, "VACUUM", NULL, error) ||
        !sc_database_empty_log(store, SC_BRIEF_WAIT_MS, error))
        return false;
    store->log_matters = true;
    return sc_sql_run(store, "UPDATE home SET has_plain_copies = 0", NULL, error);
}

bool sc_home_upgrade(ScStore *store, GError **error)
{
    if (store->version == store->layout->version && !has_plain_copies(store))
        return true;

    g_autoptr(ScLock) lock =
        sc_lock_take(store, "upgrade", "state", SC_HOLD_WAIT_MS, &store->context, error);

    return lock && step_to(store, VERSION_WITH_ONE_HISTORY, joining_statements, error) &&
           step_to(store, VERSION_WITH_SEALS, sealing_statements, error) &&
           (!has_plain_copies(store) || remove_plain_copies(store, error));
}
