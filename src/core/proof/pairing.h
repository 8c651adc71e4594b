/* Pairs the rows of a source with those that the page shows, by one column. Private to this folder.
 *
 * A source may have more rows than are shown only if that is explained: one field's test removes
 * them, or the page draws a window of them. It may have fewer only if later requests brought the
 * rest. */
#pragma once

#include "proof/evidence.h"

typedef struct {
    GPtrArray *rows;    /* for each visit, an array of the source's rows, in the shown order */
    GPtrArray *answers; /* the ScAnswer that each was found in, borrowed; or NULL */
    char *where;        /* the filter that removed other rows, or NULL */
    bool is_window;
} ScPairing;

/* `rows` is a recipe that gives the source's rows whole. `key` is the pick entry, without a name,
 * that should give in them what `shown` has in its column `name`. Returns NULL unless it does so in
 * every visit. */
ScPairing *sc_pair(const ScTable *shown, const char *name, const ScEvidence *source,
                   const ScRecipe *rows, const char *key);
void sc_pairing_free(ScPairing *pairing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScPairing, sc_pairing_free)

/* Returns the first paired row for which the pick entry gives another text than the shown column
 * has, or NULL if there is none. Sets `*text` to the shown one. */
const ScJson *sc_pairing_find_misfit(const ScPairing *pairing, const ScTable *shown,
                                     const char *name, const char *spec, char **text);
