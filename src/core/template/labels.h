/* Shows references such as [cookie:sid] in a dry run, in place of their values. Private to this
 * folder.
 *
 * A label that was filled in like a value would be percent-encoded past reading. So a marker of
 * letters and digits is filled in, and is swapped for the label once the request is complete. */
#pragma once

#include "traffic/message.h"

/* Adds the label [PREFIXNAME] to the list, which owns it, and returns its marker. */
char *sc_labels_add(GPtrArray *labels, const char *prefix, const char *name);

/* Replaces each marker in the request by its label. */
void sc_labels_show(const GPtrArray *labels, ScRequest *request);
