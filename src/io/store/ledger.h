/* The record of writes, on disk before each is sent. It holds keyed digests, never arguments. */
#pragma once

#include "base/clock.h"
#include "store/store.h"
#include "json/json.h"

#define SC_DUPLICATE_WINDOW_MS (10 * SC_MINUTE_MS)
#define SC_LEDGER_LIFETIME_MS SC_DAY_MS

/* A result's `write`. Where a call makes several attempts, it reports the greatest value. */
typedef enum {
    SC_WRITE_NOT_SENT,
    SC_WRITE_NOT_APPLIED,
    SC_WRITE_MAY_HAVE_APPLIED,
    SC_WRITE_ACCEPTED,
    SC_WRITE_APPLIED,
} ScWriteOutcome;

const char *sc_write_outcome_name(ScWriteOutcome outcome);

typedef struct {
    const char *site;
    const char *operation;
    const ScJson *arguments;     /* as bound to the params */
    const char *idempotency_key; /* or NULL */
    bool again;                  /* send it even if it is a duplicate */
} ScWriteIntent;

typedef enum {
    SC_LEDGER_SEND,      /* recorded as may_have_applied: send it, then settle it */
    SC_LEDGER_DUPLICATE, /* the same write may have gone through within the window */
    SC_LEDGER_REPEAT,    /* a write with this idempotency key may have gone through */
} ScLedgerVerdict;

/* The new record if the verdict is SC_LEDGER_SEND, and otherwise the earlier write's. */
typedef struct {
    ScLedgerVerdict verdict;
    gint64 id;
    gint64 at;
    ScWriteOutcome outcome;
} ScLedgerEntry;

/* Decides whether the write may be sent and, if so, records it. Both happen in one transaction that
 * is synced to disk, so only one of many processes may send. An idempotency key that was used with
 * other arguments is SC_ERROR_INPUT. */
bool sc_ledger_begin(ScStore *store, const ScWriteIntent *intent, gint64 now, ScLedgerEntry *entry,
                     GError **error);

/* Records what became of the write. A process that dies first leaves may_have_applied. */
bool sc_ledger_settle(ScStore *store, gint64 id, ScWriteOutcome outcome, GError **error);

typedef struct {
    gint64 by_outcome[SC_WRITE_APPLIED + 1];
} ScLedgerCounts;

/* Counts one operation's writes of the last day by their outcomes. */
bool sc_ledger_count(ScStore *store, const char *site, const char *operation, gint64 now,
                     ScLedgerCounts *counts, GError **error);
