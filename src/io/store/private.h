/* What the files of this folder share with each other alone. */
#pragma once

#include <sqlite3.h>

#include "base/clock.h"
#include "base/context.h"
#include "store/cipher.h"

#define SC_PRIVATE_FILE 0600
#define SC_PRIVATE_FOLDER 0700
#define SC_BRIEF_WAIT_MS SC_SECOND_MS
/* How long to wait for another process to release a spec or the state file. */
#define SC_HOLD_WAIT_MS (30 * SC_SECOND_MS)

typedef struct ScStore ScStore;
typedef struct ScStateLayout ScStateLayout;

struct ScStore {
    char **const *only_sites;
    char *home;
    const ScStateLayout *layout;
    ScContext context;      /* holds only the cancel flag */
    sqlite3 *database;      /* NULL until it is first needed */
    GHashTable *statements; /* prepared statements, by the address of their constant SQL */
    GHashTable *held_sites; /* ScHeldSite by name; NULL until one is held */
    gint64 busy_since;      /* when the present wait for the state file began, in monotonic time */
    bool waited_in_vain;    /* a wait has run out, and no transaction has begun since */
    gint64 version;         /* of the open state file */
    bool log_matters;       /* the write-ahead log holds what a copy of the home must not lack */
    ScCipher *cipher;       /* NULL until the key is first needed */
    GError *unseal_fault;   /* why the running statement could not open a value */
    struct ScCallRecord *held_call; /* not NULL while a command is being recorded */
};

/* `serial` tells apart the records of one millisecond. */
#define SC_HISTORY_TABLE                                                                        \
    "CREATE TABLE history(until INTEGER, serial INTEGER, at INTEGER, site TEXT COLLATE NOCASE," \
    " operation TEXT, class TEXT, tier INTEGER, ms INTEGER, healed INTEGER, write TEXT,"        \
    " command TEXT, PRIMARY KEY(until, serial)) WITHOUT ROWID"

/* Each site and scope that has a session, and whether that is a login. */
#define SC_SESSION_ROWS                                                       \
    "(SELECT site, scope, 1 AS login FROM logins UNION SELECT site, scope, 0" \
    " FROM cookies UNION SELECT site, scope, 0 FROM secrets)"

extern const ScStateLayout sc_home_layout;

/* Returns a short id that starts with `prefix` and sorts by the time it was made. */
char *sc_store_new_id(char prefix);

/* Whether there is no state file yet. */
bool sc_database_is_absent(const ScStore *store);
void sc_database_close(ScStore *store);

/* Sets the store's `version`. Fails for one that this program does not know. */
bool sc_database_read_version(ScStore *store, GError **error);

/* Moves all of the write-ahead log into the state file, and empties it. Deleted rows would
 * otherwise linger there, and new ones would be missing from a copy of the file. */
bool sc_database_empty_log(ScStore *store, gint64 wait_ms, GError **error);

/* Brings an open home of an earlier version to this one, or finishes doing so. */
bool sc_home_upgrade(ScStore *store, GError **error);

/* Seals the captures that are plain. */
bool sc_captures_seal_all(ScStore *store, GError **error);

/* Gives the open state file seal(label, text), seal_alike(label, text) and unseal(label, value).
 * A sealed value is a blob, and unseal() returns any other as it is. Returns SQLite's status. */
int sc_seal_define_functions(ScStore *store);

/* Reads the key, or makes one if there is none. Fails if the home belongs to another. */
bool sc_seal_take_key(ScStore *store, GError **error);

/* Each fails with what went wrong with the state file, and says what to do about it. */
bool sc_database_fail(ScStore *store, int status, GError **error);
bool sc_database_fail_damaged(ScStore *store, const char *cause, GError **error);

/* Deletes a file. One that is absent is no error. */
bool sc_file_remove(const char *path, GError **error);

/* Returns the names in a folder, sorted. An absent folder has none. */
GPtrArray *sc_folder_names(const char *path, GError **error);

/* Fails with SC_ERROR_STORE, as "cannot ACTION PATH: cause". `number` is an errno. */
bool sc_file_fail(const char *action, const char *path, int number, GError **error);

/* Each adds advice to the error and returns false: for a folder that cannot be written, and for a
 * file that another process does not release. */
bool sc_advise_on_folder(GError **error);
bool sc_advise_on_holder(const char *path, GError **error);

/* Returns the path that a site's notes have, or would have. */
char *sc_sites_notes_path(const ScStore *store, const char *name);

/* Replaces one of the files in sites/, making that folder if it is new. */
bool sc_sites_write_file(ScStore *store, const char *path, const char *text, GError **error);

/* Fails with SC_ERROR_UNKNOWN, suggesting the nearest name of a site. */
bool sc_sites_fail_unknown(ScStore *store, const char *name, GError **error);
