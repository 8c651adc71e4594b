/* Proposes new templates for an operation whose site has changed. Nothing here shows that one
 * works, so save it only after a replay. */
#pragma once

#include "extract/answer.h"
#include "infer/infer.h"

/* Returns the addresses of the scripts that a page or a script names, including chunks that it
 * loads on demand. */
char **sc_rescan_scripts(const ScResponse *source);

/* Returns a copy of the operation with each volatile id that `sources` now give beside its
 * anchor. `sources` is a list of ScResponse: the page and its scripts. Returns NULL if they give
 * no new id for certain. */
ScOperation *sc_rescan(const ScOperation *operation, const GPtrArray *sources);

/* For a search whose answer is a page with a form for that same search, returns a copy of the
 * operation that sends its words under the name that the form now gives them. Returns NULL if
 * the name is not new. */
ScOperation *sc_rescan_form(const ScOperation *operation, ScAnswer *answer);

/* Learns the operation again from one fresh run of its trigger, made with `arguments`. The result
 * keeps every param, lookup, clock, gen, reference, filter and paging rule, and holds none of the
 * arguments; if it cannot, this fails with SC_ERROR_DRIFT. */
ScLearned *sc_relearn(const ScOperation *operation, const ScCapture *capture,
                      const ScJson *arguments, GError **error);

/* Returns one line for each difference between the two requests, with holes and references in
 * place of values. There are none if the template is the same. */
char **sc_learn_changes(const ScOperation *before, const ScOperation *after);
