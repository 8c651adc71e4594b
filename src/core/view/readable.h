/* Text for a person at a terminal. */
#pragma once

#include "view/terminal.h"
#include "json/json.h"

/* Any value as indented `key: value` lines, with lists of records as tables fitted to `width`
 * cells (0 for no limit). Ends with a newline. */
char *sc_readable(const ScJson *value, int width);
