/* Tries a mended operation on the site before it is saved. */
#pragma once

#include "reply/state.h"

typedef struct {
    bool proved;
    ScReply *reply;  /* the reply to the call's arguments; unless proved, a failure */
    ScJson *profile; /* the profile of the rows that it read, or NULL */
    /* Arguments for which it found no rows, or NULL. That may be right, but it is also what happens
     * when the examples' signature has been frozen into the request. */
    ScJson *rowless_arguments;
} ScProof;

/* Never returns NULL. A write is proved by being accepted. A read must answer `arguments` and one
 * other set, return rows for at least one, and not return the same rows for everything. */
ScProof *sc_proof_run(ScCall *call, const ScOperation *candidate, const ScJson *arguments);
void sc_proof_free(ScProof *proof);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScProof, sc_proof_free)
