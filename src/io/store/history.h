/* What calls and commands did. Adding a record costs the same however many there are. */
#pragma once

#include "base/clock.h"
#include "store/store.h"
#include "json/json.h"

#define SC_CALL_HISTORY_MS (30 * SC_DAY_MS)
#define SC_COMMAND_LOG_MS (365 * SC_DAY_MS)

/* A finished call. It holds no arguments, data or reasons. */
typedef struct {
    gint64 at;
    const char *site;
    const char *operation;
    ScClass class;
    int tier; /* 0 if nothing was sent */
    gint64 ms;
    bool healed;
    const char *write; /* the result's `write`, or NULL for a read */
} ScCallRecord;

bool sc_history_add(ScStore *store, const ScCallRecord *record, GError **error);

/* Visits the calls since that time, oldest first, of one site or (for NULL) of all. A record's
 * texts last only for its visit. */
typedef void (*ScCallVisitor)(const ScCallRecord *record, void *user_data);
bool sc_history_each(ScStore *store, const char *site, gint64 since, ScCallVisitor visit,
                     void *user_data, GError **error);

/* Deletes the calls of one operation or, if `operation` is NULL, of the whole site. */
bool sc_history_forget(ScStore *store, const char *site, const char *operation, GError **error);

/* Adds an entry to the log that `logs` sums up. It is an object that the caller has redacted. */
bool sc_command_log_add(ScStore *store, gint64 at, const ScJson *entry, GError **error);

/* Returns an array of the entries since that time, oldest first. */
ScJson *sc_command_log_read(ScStore *store, gint64 since, GError **error);
