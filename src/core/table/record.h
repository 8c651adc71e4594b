/* Reads a page as one record, whose fields are selected from <body>. */
#pragma once

#include "selector/layout.h"
#include "table/candidate.h"

/* Returns the candidate for the page's record, with no fields yet. */
ScCandidate *sc_record_new(const ScLayout *layout);

/* Returns the field spec for an element's attribute or, if that is NULL, for its text. The spec may
 * read a wrapper with the same text. Returns NULL if no selector finds it. `cost` may be NULL. */
char *sc_record_spec(const ScLayout *layout, const ScNode *node, const char *attribute, int *cost);

void sc_record_add_field(ScCandidate *record, const ScLayout *layout, const char *name,
                         const char *spec);
