/* Compares the rows of two answers, though a live list is never quite the same twice. */
#pragma once

#include "json/json.h"

/* Returns the set of digests (see digest.h) of the first rows, in their order. A row is known by
 * its field `key`, or whole if that is NULL. */
char *sc_likeness_keys(const ScJson *rows, const char *key);

/* The number of rows that two such sets share. */
size_t sc_likeness_shared(const char *one, const char *other);

/* Whether the two share most of their rows. */
bool sc_likeness_is_near(const char *one, const char *other);

/* Whether the rows that they share stand in the same order. */
bool sc_likeness_keeps_order(const char *one, const char *other);

/* Whether a second read has most of the rows that set ours apart from those for nonsense. Results
 * come back so, and stand-ins that a site shuffles or draws from a pool do not. */
bool sc_likeness_comes_back(const char *ours, const char *again, const char *for_nonsense);
