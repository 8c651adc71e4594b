/* What a caller may ask of one call. */
#pragma once

#include "learn/draft.h"
#include "transport/client.h"

/* The options of one call. All zeros means a plain call of a read. The tier limit and the timeout
 * belong to the runtime. */
typedef struct {
    bool force;      /* send even while the site is cooling down */
    bool no_heal;    /* drift is reported, and nothing is repaired */
    bool heal_stale; /* heal even an operation that is marked stale, as `verify` does */

    /* If not NULL, it is called in place of an installed operation, and nothing is kept of it. */
    const ScDraftRead *draft;

    bool names_columns; /* tell the context the rows' field names before the rows */

    bool allow_writes;
    bool again;                  /* send a write that the ledger calls a duplicate */
    const char *idempotency_key; /* a repeat with this key reports the first call's write */

    bool all;         /* follow the pages, giving each one's rows to the context if it takes rows */
    gint64 max_pages; /* with `all`; 0 for the default */
    gint64 limit;     /* with `all`, in rows; 0 for none */
    const char *resume_flags; /* with `all`: what the command that resumes ends in; or NULL */

    bool patient;     /* try again after a failure that passes, and wait out a cool-down */
    bool revalidates; /* make conditional requests */
    const char *out;  /* the file or folder to which the answer, a file, is saved */

    /* Is shown each ok answer of a read, with its data, before that is handed on. May be NULL. */
    void (*observe)(const ScOperation *op, ScAnswer *answer, const ScJson *data, void *observer);
    void *observer;

    /* Filled in when not NULL, for front ends that report more than the envelope holds. */
    ScCost *cost;
    ScErrorCode *failure; /* set only when the call fails */
} ScCallOptions;
