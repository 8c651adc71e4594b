/* Moving a spec from one installation of a program to another. */
#pragma once

#include "spec/spec.h"

/* Returns an address as a base: its origin and its path, without a final slash. A query, a fragment
 * or a password is SC_ERROR_INPUT. */
char *sc_base_url_parse(const char *text, GError **error);

/* Rewrites each address under the site's base to stand under `base_url`, which is such a base, and
 * moves path slots and matches along if the two differ in depth. Other hosts stay. */
bool sc_site_rebase(ScSite *site, const char *base_url, GError **error);
