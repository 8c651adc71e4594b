/* The ids that change with each release of a site. One is found in the site's scripts by its shape,
 * near an anchor: a stable string such as the operation's name. Private to this folder. */
#pragma once

#include "infer/study.h"

/* Notes the cell as volatile if it holds an id that a new release of the site may change. */
void sc_note_volatile(const ScStudy *study, ScDraft *draft, const ScCell *cell);

/* Returns the id in `sources`, a list of ScResponse, that belongs most closely to the anchor, or
 * NULL if there is a draw. With `only_sole`, as for a write, being nearer does not decide. */
char *sc_volatile_find(const GPtrArray *sources, const ScVolatile *wanted, bool only_sole);
