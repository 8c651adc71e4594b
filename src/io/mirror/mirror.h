/* A user's SQLite file, in which `sync` keeps a table for each operation. */
#pragma once

#include "store/spool.h"

typedef struct ScMirror ScMirror;

/* Opens the file, making it if it is absent or empty. Any other file that is not one of ours, or
 * whose table of that name is not this operation's, is SC_ERROR_INPUT and is left as it is. */
ScMirror *sc_mirror_open(const char *path, const char *site, const char *operation, GError **error);
void sc_mirror_close(ScMirror *mirror);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScMirror, sc_mirror_close)

/* Returns the key that the table was made with, borrowed, or NULL if it has none yet. */
const ScJson *sc_mirror_key(const ScMirror *mirror);

/* One reading of an operation. */
typedef struct {
    const char *arguments; /* rows that were read with other arguments are left alone */
    const ScJson *key;     /* NULL for an answer that is one record */
    bool key_is_binding;   /* a row that lacks the key, or shares it, fails the whole */
    ScSpool *rows;         /* of {row, plain: the row before typing, digest, unread: [members]} */
    bool is_whole;         /* so the rows that it lacks are removed */
    gint64 time;
} ScMirrorUpdate;

/* Applies it in one transaction, which also notes the changes. */
bool sc_mirror_update(ScMirror *mirror, const ScMirrorUpdate *update, GError **error);

/* Returns the changes that nobody has been told of, also those of an earlier run. */
ScSpool *sc_mirror_changes(ScMirror *mirror, GError **error);

/* Forgets the changes that were last returned. */
bool sc_mirror_settle_changes(ScMirror *mirror, GError **error);
