/* The one history of what calls and commands did. A record is of a call, of a command, or of a
 * command together with its call. Adding one costs the same however many there are. */
#pragma once

#include "base/clock.h"
#include "store/store.h"
#include "json/json.h"

#define SC_CALL_HISTORY_MS (30 * SC_DAY_MS)
#define SC_COMMAND_HISTORY_MS (365 * SC_DAY_MS)

/* A finished call. It holds no arguments, data or reasons. */
typedef struct ScCallRecord {
    gint64 at;
    const char *site;
    const char *operation;
    ScClass class;
    int tier; /* 0 if nothing was sent */
    gint64 ms;
    bool healed;
    const char *write; /* the result's `write`, a constant; or NULL for a read */
} ScCallRecord;

bool sc_history_add(ScStore *store, const ScCallRecord *record, GError **error);

/* Between these two, the first call is held back, to be written in the command's own record.
 * `command` is an object that the caller has redacted. */
void sc_history_begin_command(ScStore *store);
bool sc_history_end_command(ScStore *store, const ScJson *command, GError **error);

/* Visits the calls since that time, in no order, of one site or (for NULL) of all. A record's texts
 * last only for its visit. */
typedef void (*ScCallVisitor)(const ScCallRecord *record, void *user_data);
bool sc_history_each(ScStore *store, const char *site, gint64 since, ScCallVisitor visit,
                     void *user_data, GError **error);

/* Returns an array of the commands since that time, oldest first. */
ScJson *sc_history_commands(ScStore *store, gint64 since, GError **error);

/* Deletes the calls of one operation or, if `operation` is NULL, of the whole site. */
bool sc_history_forget(ScStore *store, const char *site, const char *operation, GError **error);
