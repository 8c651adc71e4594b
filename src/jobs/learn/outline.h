/* Sketches a page in a few lines, for someone about to write a recipe or steps for it. */
#pragma once

#include "extract/answer.h"

/* Returns {title, headings, lists: [{items, count, sample, fields: {name: spec}}], forms: [{method,
 * action, inputs}], next}. The answer must have a document. */
ScJson *sc_outline_page(ScAnswer *page);
