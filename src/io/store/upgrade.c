/* Bringing a home of version 1, whose secrets are plain, to version 2.
 *
 * One transaction seals the rows and changes the version, so a kill leaves the old home or the new
 * one. It also notes that plain copies remain: in files, and in the state file's unused space.
 * Whichever process next opens the home removes them, and only then clears the note. */
#include "browser/scratch.h"
#include "store/private.h"
#include "store/signing_key.h"

static const char *const sealing_statements[] = {
    "UPDATE cookies SET value = seal(domain, value), path = seal_alike(domain, path)",
    "UPDATE secrets SET value = seal(origin, value), name = seal_alike(origin, name)",
    "UPDATE logins SET sign_in = seal(scope, sign_in)",
    "UPDATE results SET data = seal(id, data)",
    "UPDATE facts SET value = seal(subject, value) WHERE kind = 'handshake'",
    "ALTER TABLE home ADD COLUMN has_plain_copies INTEGER NOT NULL DEFAULT 1",
    "PRAGMA user_version = 2",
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

static bool seal_rows(ScStore *store, GError **error)
{
    g_autoptr(ScTransaction) transaction =
        sc_transaction_begin(store, SC_SURVIVES_POWER_LOSS, error);

    if (!transaction || !sc_database_read_version(store, error))
        return false;
    if (store->version > 1)
        return true;
    if (!take_key_if_needed(store, error))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(sealing_statements); i++) {
        if (!sc_sql_run(store, sealing_statements[i], NULL, error))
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
    if (store->version > 1 && !has_plain_copies(store))
        return true;

    g_autoptr(ScLock) lock =
        sc_lock_take(store, "upgrade", "state", SC_HOLD_WAIT_MS, &store->context, error);

    return lock && seal_rows(store, error) &&
           (!has_plain_copies(store) || remove_plain_copies(store, error));
}
