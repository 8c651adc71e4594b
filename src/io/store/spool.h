/* A list of JSON values that is written once and then read in order. A long one goes to a temporary
 * file that has no name, so that memory stays flat. */
#pragma once

#include "json/json.h"

typedef struct ScSpool ScSpool;

ScSpool *sc_spool_new(void);
void sc_spool_free(ScSpool *spool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScSpool, sc_spool_free)

bool sc_spool_add(ScSpool *spool, const ScJson *value, GError **error);
size_t sc_spool_count(const ScSpool *spool);

/* Returns the next value, or NULL after the last. */
ScJson *sc_spool_next(ScSpool *spool);

/* Makes the first value the next. */
void sc_spool_rewind(ScSpool *spool);

/* Fails if a value that was added could not be read back. */
bool sc_spool_check(const ScSpool *spool, GError **error);

/* Returns a descriptor, borrowed, from which the values can be read as lines; or -1. */
int sc_spool_descriptor(ScSpool *spool, GError **error);
