/* Private to this folder. Scripts and styles are much of a page, and gumbo reads them one character
 * at a time only to copy them. So they are cut out before the parse, and put back after it. */
#pragma once

#include <glib.h>

/* Returns `html` without the long bodies of its scripts and styles. `bodies` gains each, owned,
 * under its offset in the result. This only guesses at what is a start tag: the parse is right
 * only if an HTML script or style is found to start at each of those offsets. */
GString *sc_raw_text_cut(const GString *html, GHashTable *bodies);
