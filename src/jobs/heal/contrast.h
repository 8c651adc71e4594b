/* The answers that a repair is proved on. As at learning, a page for other words shows which rows
 * are results, and which are adverts or offers that stay whatever is asked. */
#pragma once

#include "proof/evidence.h"
#include "reply/state.h"

#define SC_CONTRAST_VISITS 2

typedef struct {
    ScEvidence evidence;
    ScVisit visits[SC_CONTRAST_VISITS];
    ScReply *nonsense;
} ScRepairEvidence;

/* Starts with one answer, which it borrows. */
ScRepairEvidence *sc_repair_evidence_new(const ScJson *arguments, ScAnswer *answer);
void sc_repair_evidence_free(ScRepairEvidence *contrast);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScRepairEvidence, sc_repair_evidence_free)

/* If a param of `op` selects its rows, adds the answer for another value of it. That is `drifted`,
 * the reply to `arguments`, where it will do, and otherwise costs one request for nonsense. */
void sc_repair_evidence_widen(ScRepairEvidence *contrast, ScCall *call, const ScOperation *op,
                              const ScJson *arguments, const ScReply *drifted);
