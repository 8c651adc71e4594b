/* Private to this folder: declarative shadow roots. */
#pragma once

#include "html/parser.h"

/* Returns the markup's nodes (ScParsedNode) in the order in which a browser draws them: a shadow
 * root's content in place of its host's children, and those inside the slots that they name. */
GArray *sc_shadow_flatten(const ScMarkup *markup);
