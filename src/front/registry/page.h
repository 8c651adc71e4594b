/* The pages for browsing the catalog. Every text from a spec is escaped, and none is a link. */
#pragma once

#include "json/json.h"

#define SC_PAGE_POLICY "default-src 'none'; style-src 'unsafe-inline'; form-action 'self'"

/* Returns the HTML for a listing: {query?, sites: [summaries], next?}. */
char *sc_page_of_sites(const ScJson *listing);

/* Returns the HTML for a site's record. */
char *sc_page_of_site(const ScJson *record);

/* Returns the HTML for a refusal: {error}. */
char *sc_page_of_error(const ScJson *failure);
