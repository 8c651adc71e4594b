/* What a person sees of the page, as the HTML that html/drawn.h describes. */
#pragma once

#include "browser/judge.h"

/* Sets the capture's `charset`, and its `rendered_html` if the page showing is a site's HTML. With
 * a judge, its virtual lists are scrolled through for their rows. */
bool sc_see(ScTab *tab, ScJudge *judge, GError **error);
