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
} ScContrast;

/* Starts with one answer, which it borrows. */
ScContrast *sc_contrast_new(const ScJson *arguments, ScAnswer *answer);
void sc_contrast_free(ScContrast *contrast);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScContrast, sc_contrast_free)

/* If a param of `op` selects its rows, adds the answer for another value of it. That is `drifted`,
 * the reply to `arguments`, where it will do, and otherwise costs one request for nonsense. */
void sc_contrast_widen(ScContrast *contrast, ScCall *call, const ScOperation *op,
                       const ScJson *arguments, const ScReply *drifted);
