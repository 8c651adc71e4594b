/* The stale mark, which keeps calls from trying again and again to heal an operation. A mark is the
 * object {until, reason, next, pageDrifted}. */
#pragma once

#include "heal/fix.h"

/* Marks the call's operation as stale, and returns the mark, redacted. `fix` is the search that
 * failed, or NULL if none was made. */
ScJson *sc_stale_mark(ScCall *call, const char *why, const ScFix *fix);

/* Returns the mark that forbids a heal now, or NULL. An operation whose last heal was made only
 * minutes ago is marked by this call. */
ScJson *sc_stale_find(ScCall *call);

/* Adds the mark's reason and advice to a failed reply. */
void sc_stale_report(ScReply *reply, const ScJson *mark);

/* Returns advice with the `add` command that learns the operation again, with the `candidate`
 * recipe unless that is NULL. */
char *sc_stale_advice(const ScCall *call, const ScRecipe *candidate);
