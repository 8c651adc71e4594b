/* Traits say what a field's values are like, in a form that still holds when the values have all
 * changed. */
#pragma once

#include "json/json.h"

/* Returns {count, cover, distinct, length, kinds: {KIND: share}, samples: [text]} for `texts`,
 * which has one for each row, and NULL where a row has none. */
ScJson *sc_traits_measure(const GPtrArray *texts);

/* Returns the traits of both sets of values together, with the samples of the first. */
ScJson *sc_traits_merge(const ScJson *one, const ScJson *other);

/* Returns, from 0 to 1, how alike two sets of values are in kind, length and variety. */
double sc_traits_likeness(const ScJson *one, const ScJson *other);

/* Whether the learned values were all of one kind, and the texts are all of kinds that cannot stand
 * for it. It stops at the first text that fits, so every call can afford it. */
bool sc_traits_contradict(const ScJson *learned, const GPtrArray *texts);

/* Returns the kind that nearly all the values have, such as "number", "link" or "text"; or NULL. */
const char *sc_traits_kind(const ScJson *traits);

/* Returns the share of the recorded samples that are among the texts, ignoring case and white
 * space. It is 0 for samples that could recur by chance, such as flags and small numbers. */
double sc_traits_recurrence(const ScJson *traits, const GPtrArray *texts);
