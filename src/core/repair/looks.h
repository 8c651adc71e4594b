/* What a column's values look like, in a form that still holds when the values have all changed.
 *
 * Looks are JSON that holds no value. Words are kept as sets of digests. */
#pragma once

#include "contract/digest.h"
#include "contract/kind.h"

/* Returns {kind, otherKind?, form?, length, isFractional?, isRelative?, isVaried?, isRepetitive?,
 * opens?, closes?} for a text from each row, which is NULL where a row has none. Returns NULL if no
 * row has one. */
ScJson *sc_looks_measure(const GPtrArray *texts);

/* Whether a column of the second looks may stand for one of the first: its values are of the same
 * kind, and they are neither a part of such a value nor more than one. */
bool sc_looks_agree(const ScJson *learned, const ScJson *found);

/* Whether they agree in kind. New content alone does not change that. */
bool sc_looks_have_one_kind(const ScJson *learned, const ScJson *found);

/* Whether the values are written alike in every way that is measured. */
bool sc_looks_match(const ScJson *learned, const ScJson *found);

/* Whether both have this member, and the same. */
bool sc_looks_share(const ScJson *one, const ScJson *other, const char *key);

/* Whether that is the commonest kind. */
bool sc_looks_are(const ScJson *looks, ScKind kind);

/* Whether the values are numbers, with or without a currency. */
bool sc_looks_numeric(const ScJson *looks);

/* Returns the digest of a text, whatever its case and spacing. A `length` of -1 means a C string.
 */
char *sc_digest_of(const char *text, gssize length);

/* Adds to the member `key` some digests, that of the text, or that of each word in a text or a
 * name. */
void sc_looks_add_digests(ScJson *looks, const char *key, const char *digests);
void sc_looks_add(ScJson *looks, const char *key, const char *text);
void sc_looks_add_words(ScJson *looks, const char *key, const char *text, gssize length);

/* Whether two sets of digests, which may be NULL, have one in common. */
bool sc_digests_meet(const char *one, const char *other);

/* Takes those out of the member `key` that stand in at least `uses` of the sets (char *). */
void sc_looks_drop_common(ScJson *looks, const char *key, const GPtrArray *sets, guint uses);

/* Takes those out of it that the same member of `other` lacks. */
void sc_looks_keep_shared(ScJson *looks, const char *key, const ScJson *other);
