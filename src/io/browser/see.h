/* What a person sees of the page, as the HTML that html/drawn.h describes. */
#pragma once

#include "browser/tab.h"

/* Sets the capture's `charset`, and its `rendered_html` if the page showing is a site's HTML. */
bool sc_see(ScTab *tab, GError **error);
