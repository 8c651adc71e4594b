#include "store/pace.h"

#include "base/clock.h"
#include "store/sql.h"

/* Processes read the clock before they queue for the file, so their times arrive a little out of
 * order. A time further ahead than this means that the clock was set back. */
#define MAX_CLOCK_DISORDER_MS SC_MINUTE_MS

/* Sets `*room_at` to when the hourly budget next allows a request. A time at or before `now` means
 * that it does already. */
static bool find_room(ScStore *store, const char *key, gint64 per_hour, gint64 now, gint64 *room_at,
                      GError **error)
{
    return sc_sql_run(store, "DELETE FROM turns WHERE at <= ?",
                      SQL_VALUES(SQL_INTEGER(now - SC_HOUR_MS)), error) &&
           sc_sql_integer(
               store, "SELECT at + ? FROM turns WHERE site = ? ORDER BY at DESC LIMIT 1 OFFSET ?",
               SQL_VALUES(SQL_INTEGER(SC_HOUR_MS), SQL_TEXT(key), SQL_INTEGER(per_hour - 1)),
               room_at, error);
}

bool sc_pace_take_turn(ScStore *store, const char *key, gint64 interval_ms, gint64 per_hour,
                       gint64 max_wait_ms, gint64 now, ScTurn *turn, GError **error)
{
    g_autoptr(ScTransaction) transaction = sc_transaction_begin(store, SC_SURVIVES_KILL, error);
    gint64 room_at = 0;
    gint64 next_at = 0;

    if (!transaction || (per_hour > 0 && !find_room(store, key, per_hour, now, &room_at, error)))
        return false;
    if (room_at > now) {
        *turn = (ScTurn){false, room_at - now};
        return true;
    }
    if (!sc_sql_integer(store, "SELECT next_at FROM pace WHERE site = ? AND asked_at <= ?",
                        SQL_VALUES(SQL_TEXT(key), SQL_INTEGER(now + MAX_CLOCK_DISORDER_MS)),
                        &next_at, error))
        return false;

    gint64 start = MAX(now, next_at);

    *turn = (ScTurn){start - now <= max_wait_ms, start - now};
    if (!turn->granted)
        return true;
    return sc_sql_run(store, "REPLACE INTO pace VALUES(?, ?, ?)",
                      SQL_VALUES(SQL_TEXT(key), SQL_INTEGER(now), SQL_INTEGER(start + interval_ms)),
                      error) &&
           (per_hour == 0 || sc_sql_run(store, "INSERT INTO turns VALUES(?, ?)",
                                        SQL_VALUES(SQL_TEXT(key), SQL_INTEGER(start)), error)) &&
           sc_transaction_commit(transaction, error);
}
