/* The failure envelope: the one mapping from an error to `class`, `reason`, `retry`, `next` and
 * `nextCall`.
 *
 * Next steps are written for the command line, with each command in backticks:
 * "run `sitecall login gitea`". The MCP server turns such commands into its own tools. */
#pragma once

#include "json/json.h"

/* What is known beyond the error. Every member may be left zero. */
typedef struct {
    const char *site;
    const char *operation;
    bool write;            /* the operation is a write */
    bool may_have_run;     /* and the site may have acted on it: never advise sending it again */
    const char *page;      /* where to look whether it did */
    bool final;            /* nothing that the user can do will help, as with status 451 */
    bool needs_person;     /* the user must finish a page in a browser, and then sign in again */
    bool cooling;          /* the site is cooling down, and nothing was sent */
    gint64 retry_after_ms; /* the wait that the site asked for */
    int tier;              /* the tier that the work needs, where --max-tier forbade it */
    const char *profile;   /* for SC_ERROR_AUTH: the browser profile to sign in with again */
} ScFailure;

/* Sets `ok: false` and the rest of the envelope in `result`. The error's advice, if it has any, is
 * the next step. Its texts must be redacted already. `details` may be NULL. */
void sc_failure_fill(ScJson *result, const GError *error, const ScFailure *details);

/* The same in a new object. */
ScJson *sc_failure_new(const GError *error, const ScFailure *details);

/* Adds `error: {code, message}`, the form in which the recipe commands (fetch, save, read) fail:
 * NOT_TAUGHT, INVALID_INPUT, ROBOTS_DISALLOWED, UNVERIFIED_RESULT or EXECUTION_FAILED. */
void sc_failure_add_code(ScJson *result, const GError *error);
