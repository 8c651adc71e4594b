/* What this machine remembers of an operation's answers, beside the contract: which rows went with
 * which arguments, and what a second look has lately confirmed. It is a JSON object for the store.
 * Of a call's arguments and rows it holds only digests. */
#pragma once

#include "contract/contract.h"

/* Returns the memory of the samples that a contract was recorded from. */
ScJson *sc_memory_new(const ScJson *contract, const ScSample *samples, size_t count);

/* Adds a sample whose rows are right for its arguments, in place of an earlier one for them. */
void sc_memory_add(ScJson *memory, const ScJson *contract, const ScSample *sample);

/* Returns a value of the param that gave other rows than its example, borrowed, or NULL. */
const ScJson *sc_memory_other_value(const ScJson *memory, const char *param);

/* How a sample's rows compare with those remembered, from the least suspicious to the most. */
typedef enum {
    SC_RECALL_KNOWN, /* these arguments gave these rows before */
    SC_RECALL_NEW,
    SC_RECALL_MOVED, /* they gave others, or other values of the param gave many of these */
    SC_RECALL_SAME,  /* another value of the param gave these very rows */
} ScRecall;

ScRecall sc_memory_recall(const ScJson *memory, const ScJson *contract, const char *param,
                          const ScSample *sample);

/* Notes that a doubt about `subject` has been resolved, which holds for a while. */
void sc_memory_vouch(ScJson *memory, const char *doubt, const char *subject, gint64 now);
bool sc_memory_vouches(const ScJson *memory, const char *doubt, const char *subject, gint64 now);
