/* Finds where a page's running text is. */
#pragma once

#include "selector/layout.h"

/* Returns the smallest element that holds most of the page's paragraphs, or NULL if that element is
 * not mainly paragraphs. */
const ScNode *sc_find_prose(const ScLayout *layout);
