/* Runs many reads. Different sites may run side by side, but each site's reads run in turn, and the
 * results come in the order of the input. */
#pragma once

#include "action/action.h"

#define SC_MAX_BATCH_ITEMS 200
#define SC_MAX_BATCH_CONCURRENCY 4

/* The members of an item: {id?, site, op, args?}. */
extern const ScArgument sc_batch_item_arguments[];

/* The action that makes one read of a batch. Workers look it up by its name. */
extern const ScAction sc_batch_read;

/* Calls each item of the array `items`. A malformed item gets a failure of its own, but more than
 * `max_items` items fail the batch before anything is sent. `options` may hold `concurrency`,
 * `fields`, `maxChars` and those of extras.h.
 *
 * Each result, {id, site, op, ...}, goes to the context's `rows` callback if it has one; once that
 * returns false, no more reads start. Returns {ok}, true if every read succeeded, with the
 * `results` if there is no such callback. */
ScJson *sc_batch_run(ScRuntime *runtime, const ScJson *items, size_t max_items,
                     const ScJson *options, GError **error);
