/* Finds the request from which a page's script gets the rows that it draws, so that an operation
 * whose rows have left the server's HTML can stay at tier 1. */
#pragma once

#include "infer/heal.h"

/* `rows` are those that the drawn page showed in `capture`, which was run with `arguments`. Returns
 * the operation learned again from the request whose data gives exactly those rows under the same
 * field names, or NULL if there is no such request. The result has not been tried: replay it
 * first. */
ScLearned *sc_data_source_learn(const ScOperation *op, const ScCapture *capture,
                                const ScJson *arguments, const ScJson *rows);
