/* Turns what a browser did not show into a selector, so that a recipe reads the same without one.
 */
#pragma once

#include "proof/evidence.h"

/* Returns the `hidden` selector for the visits' drawn pages: what was unseen or superseded, unless
 * a wanted value stands only there. Never NULL. */
char *sc_hidden_when_drawn(const ScEvidence *drawn);

/* Returns the `hidden` selector that says the same in the server's own markup, as far as it matters
 * in the rows of `shown`, a table of the drawn pages. NULL if nothing does. */
char *sc_hidden_when_served(const ScEvidence *drawn, const ScTable *shown);

/* Returns the `hidden` selector for pages that no browser drew, or NULL. Only the markup's own
 * striking out is known there. */
char *sc_hidden_by_markup(const ScEvidence *served);
