/* Finds the element by which a page says that nothing was found. */
#pragma once

#include "html/document.h"

/* Returns a selector for the notice in `without_rows`, the answer to the `nonsense` value, or NULL
 * if it has none. The selector includes the notice's words, since the same element may tell of an
 * outage tomorrow. It finds nothing in `with_rows`, the page in which `items` finds the rows. */
char *sc_nothing_marker(const ScDocument *with_rows, const ScDocument *without_rows,
                        const char *items, const char *nonsense);
