/* Proposes recipes for a capture, from whichever of its sources holds the rows. */
#pragma once

#include "learn/sources.h"
#include "table/candidate.h"

typedef struct {
    const ScSource *source; /* borrowed from the sources */
    ScCandidate *candidate;
    ScRecipe *recipe;
    double score; /* only its order among the others means anything */
} ScProposal;

/* Returns an array of ScProposal, best first: the lists and records that look like what the page is
 * about. It may be empty. Data from which the page draws its main rows comes before the same rows
 * as HTML. */
GPtrArray *sc_propose_best(const ScSources *sources, bool one_record);

/* Returns an array of ScProposal, best first, for the rows that hold `wants`, an object of field
 * names and values. If no source holds them, fails with SC_ERROR_INPUT and the page's nearest
 * texts. */
GPtrArray *sc_propose_wanted(const ScSources *sources, const ScJson *wants, bool one_record,
                             GError **error);

/* Returns the number of results on a page that was asked for with these arguments, or 0 if it does
 * not plainly list any. */
guint sc_page_count_results(ScAnswer *page, const ScJson *arguments);
