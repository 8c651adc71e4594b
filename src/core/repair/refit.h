/* Takes a call's page for one more example, and writes a recipe's selectors again.
 *
 * The site has not changed: the examples were all files, say, and this page has folders too. The
 * list is accounted for and its columns are followed just as they are at learning. */
#pragma once

#include "extract/answer.h"
#include "spec/spec.h"

/* Gives the operation, whose recipe is for HTML, selectors that read both pages, which may be the
 * same one. Those that already do are kept. Its contract forgets where the fields that were checked
 * here stand. Returns false, and changes nothing, if the rows or a field suit no selector. */
bool sc_refit(ScOperation *op, ScAnswer *example, ScAnswer *other);
