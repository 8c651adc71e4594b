/* Tells whether the answer to a write shows that the site took it. Private to this folder. */
#pragma once

#include "extract/answer.h"
#include "spec/spec.h"

/* Returns whether the answer, which reports no failure, differs from what a site gives when it
 * drops a write in silence. `earlier` has the ScAnswer of each lookup, and may be NULL. */
bool sc_answer_shows_write(ScAnswer *answer, const GPtrArray *earlier, const ScOperation *write,
                           const ScJson *arguments);
