/* Searches for a mended version of an operation that has drifted. heal.h decides when to search,
 * and saves what is found. */
#pragma once

#include "reply/state.h"

typedef struct {
    /* These are set when a way worked. */
    const char *strategy;
    ScOperation *op;
    ScJson *changes; /* an array of text, not yet redacted */
    ScJson *profile; /* the profile of the rows that it reads, or NULL */

    /* With an `op`, this is its reply to the call's arguments. Without one, it is the obstacle that
     * stopped the search, such as a wall or an outage, or NULL if every way was tried. */
    ScReply *reply;

    /* These explain why no way worked. */
    char *finding;       /* why the last way that was tried failed */
    ScRecipe *candidate; /* a recipe that came near, to suggest; or NULL */
    bool page_drifted;   /* the page's own answer no longer fits the recipe either */
} ScFix;

/* Tries the ways to mend the call's operation, cheapest first, and never returns NULL. `drifted` is
 * the stored operation's reply to `arguments`. A mended read counts only once it has answered those
 * arguments and others. A write can be proved only by sending it, so the search ends at the first
 * try that the site may have acted on. */
ScFix *sc_fix_find(ScCall *call, const ScJson *arguments, const ScReply *drifted);
void sc_fix_free(ScFix *fix);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScFix, sc_fix_free)
