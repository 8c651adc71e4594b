/* What a field's values are like, in a form that still holds when the values have all changed.
 * Private to this folder. */
#pragma once

#include "json/json.h"

/* {count, cover, distinct, length, kinds: {KIND: share}, samples: [text]} of one text for
 * each row, NULL where a row has none. */
ScJson *sc_traits_measure(const GPtrArray *texts);

/* The traits of both sets of values together. */
ScJson *sc_traits_merge(const ScJson *one, const ScJson *other);

/* From 0 to 1: how alike two sets of values are in kind, length and variety. */
double sc_traits_likeness(const ScJson *one, const ScJson *other);

/* Whether the learned values were all of one kind, and the texts are all of kinds that cannot stand
 * for it. It stops at the first text that fits, so every call can afford it. */
bool sc_traits_contradict(const ScJson *learned, const GPtrArray *texts);

/* The kind that nearly all the values have: "number", "date", "link", "text" and so on; or NULL. */
const char *sc_traits_kind(const ScJson *traits);

/* The share of the recorded samples that are among the texts, ignoring case and white space. It is
 * 0 for samples that could recur by chance, such as flags and small numbers. */
double sc_traits_recurrence(const ScJson *traits, const GPtrArray *texts);
