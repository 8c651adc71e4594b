/* Answers that were cut for output, kept briefly so that the rest can be read. */
#pragma once

#include "base/clock.h"
#include "base/limits.h"
#include "store/store.h"
#include "json/json.h"

#define SC_MAX_KEPT_RESULTS 20
#define SC_MAX_KEPT_RESULT_BYTES (16 * SC_MIB) /* all of them together */
#define SC_RESULT_LIFETIME_MS (15 * SC_MINUTE_MS)

/* Keeps an answer and returns its new id, dropping the oldest answers to make room. One that is too
 * large by itself is SC_ERROR_LIMIT. */
char *sc_results_keep(ScStore *store, const char *site, const ScJson *data, gint64 now,
                      GError **error);

/* Returns a kept answer. An unknown, expired or dropped id is SC_ERROR_INPUT. */
ScJson *sc_results_get(ScStore *store, const char *id, gint64 now, GError **error);

/* Deletes the expired answers. It writes nothing when there are none. */
bool sc_results_prune(ScStore *store, gint64 now, GError **error);
