/* The home: spec files, captures and one SQLite file, shared by any number of processes.
 *
 * Throughout this folder, site names may come in any case, times are Unix milliseconds, and a home
 * that cannot be read or written is SC_ERROR_STORE with the way out. */
#pragma once

#include "base/context.h"

typedef struct ScStore ScStore;

/* Opens the home in that folder or, for NULL, in $SITECALL_HOME or else $XDG_DATA_HOME/sitecall.
 * Folders and files are made when they are first needed. */
ScStore *sc_store_open(const char *home, GError **error);
void sc_store_free(ScStore *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScStore, sc_store_free)

typedef struct ScStateLayout {
    const char *file;
    int version;
    const char *tables; /* the SQL that makes them */
    const char *loss;   /* what it costs to start again without the file */
    /* Runs when the file has been opened, or is NULL. If it fails, the file is used as it is. */
    bool (*upgrade)(ScStore *store, GError **error);
} ScStateLayout;

/* Opens a store whose state file has another layout than a home's. */
ScStore *sc_store_open_as(const char *folder, const ScStateLayout *layout);

/* Lets the context's cancel flag end the store's waits for other processes. Only the address of the
 * flag is kept, and it must outlive the store. Either argument may be NULL. */
void sc_store_heed_cancel(ScStore *store, const ScContext *context);

/* While `*names` is not NULL, the specs, calls and kept answers of all other sites seem absent.
 * Only the address is kept, and it must outlive the store. `store` may be NULL. */
void sc_store_limit_sites(ScStore *store, char **const *names);
bool sc_store_shows_site(const ScStore *store, const char *name);

/* Returns the home's absolute path. */
const char *sc_store_home(const ScStore *store);

/* Returns the path of a folder in the home, or of the home itself for NULL. Makes the folder,
 * private to the user, if it is absent. */
char *sc_store_folder(ScStore *store, const char *name, GError **error);

/* Fails unless the home can be written and its state file is undamaged. */
bool sc_store_check(ScStore *store, GError **error);

/* Returns where the key is, making one if the home needs none yet. Fails unless the key fits the
 * home and is kept apart from it, and every secret in the home is encrypted. */
char *sc_store_check_key(ScStore *store, GError **error);

/* Ends a piece of work. If that changed a session, the ledger or another lasting record, all is
 * moved from SQLite's log into the state file, so that a copy of that file is whole. `store` may be
 * NULL. */
void sc_store_rest(ScStore *store);

/* Returns the hex HMAC-SHA-256 of the text under this home's own random key. */
char *sc_store_digest(ScStore *store, const char *text, GError **error);

/* Reads a whole file of at most `max_bytes`, or standard input for "-". Any fault is SC_ERROR_INPUT
 * and names the file. */
GBytes *sc_file_read(const char *path, size_t max_bytes, GError **error);

/* Writes a file with mode 0600, in such a way that a crash leaves the old file or the new one. */
bool sc_file_replace(const char *path, const char *data, size_t length, GError **error);
