/* A page in under 2 KB, for someone who must decide what to do on it next. */
#pragma once

#include "extract/answer.h"

#define SC_MAX_OVERVIEW_BYTES 1750 /* which leaves room for the result's other members */

/* Returns {url, title, forms: [{method, fields: {label: kind or options}, submit}], links: {label:
 * address}, lists: [{count, columns, sample}], nextPage}. `controls` are the page's, as
 * controls/control.h describes them; for NULL they are read from the markup. With `has_selectors`,
 * the lists are `candidates`, as in survey.h, and the following page is `next`.
 *
 * Where that is too long, the links that most repeat others go first. The answer must have a
 * document. */
ScJson *sc_overview(ScAnswer *page, const ScJson *controls, bool has_selectors);

/* Returns an overview's title, forms and links as text for a terminal. */
char *sc_overview_describe(const ScJson *overview);
