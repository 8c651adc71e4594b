/* A REST request: its route's tool runs in a worker, and the result or its rows go back. */
#pragma once

#include "serve/caller.h"

#define SC_JSON_LINES_TYPE "application/x-ndjson"
#define SC_CSV_TYPE "text/csv"

void sc_rest_serve(ScCaller *caller);

/* The `answer` of an asker whose data is an ScCaller. */
void sc_rest_answer(const ScOutcome *outcome, void *caller);
