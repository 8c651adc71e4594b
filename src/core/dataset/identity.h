/* Tells which row of one reading is which of another, and what has changed between them. */
#pragma once

#include "json/json.h"

/* Returns the one field that best tells these rows apart, as an array, which is empty if none does.
 * A poor choice costs no data: a change then shows as one row removed and one new. */
ScJson *sc_key_guess(const ScJson *rows);

/* Returns the row's member of that name, or else the value at that path, or else null. */
ScJson *sc_row_field(const ScJson *row, const char *field);

/* The rows of one reading, by their names. */
typedef struct ScRoster ScRoster;

typedef enum {
    SC_ROW_FIRST,     /* of its key */
    SC_ROW_AGAIN,     /* the very same row, as when pages overlap; it has the first one's name */
    SC_ROW_SAME_KEY,  /* another row with that key; its name is numbered */
    SC_ROW_LACKS_KEY, /* it is named by its content */
} ScRowStanding;

/* `key` is an array of fields. A NULL key is for an answer that is one record. */
ScRoster *sc_roster_new(const ScJson *key);
void sc_roster_free(ScRoster *roster);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScRoster, sc_roster_free)

/* Adds the next row, and returns its name, borrowed. */
const char *sc_roster_add(ScRoster *roster, const ScJson *row, ScRowStanding *standing);
bool sc_roster_has(const ScRoster *roster, const char *name);

/* Returns a digest of the value, in which the order of keys makes no difference. */
char *sc_row_digest(const ScJson *row);

/* Returns {change, key, row, was}. `row` is NULL for a removed row, and `was` for a new one. */
ScJson *sc_change_new(const ScJson *key, const ScJson *row, const ScJson *was);

/* Returns the changes from one answer to the next. No row counts as removed unless `is_whole`. */
ScJson *sc_changes_between(const ScJson *key, const ScJson *before, const ScJson *after,
                           bool is_whole);
