/* What can be told from a page's address alone: its template, and names for what it does. */
#pragma once

#include "spec/spec.h"

/* Returns a trigger that loads exactly that address. Braces in it are escaped, so that they are not
 * taken for holes. */
ScTrigger *sc_trigger_for_address(const char *url);

/* Returns the address with a {name} hole in place of each input's value. Holes that it has already
 * stay. Fails with SC_ERROR_INPUT unless each value stands in one place of the path, query or
 * fragment. */
char *sc_address_template(const char *url, const ScJson *inputs, GError **error);

/* Makes a hole for each example that the trigger has none for, if the example's value is one whole
 * segment or query value of the address. */
void sc_trigger_add_holes(ScTrigger *trigger, const ScJson *examples);

/* Returns a name for the site: "example" for https://www.example.com, "news.example" for a
 * subdomain, and "localhost-3000" for a port on this machine. Returns NULL if the template is not
 * an address. */
char *sc_address_site_name(const char *template);

/* Returns a name from the last word of the path: "issues" for /alice/notes/issues?q={q}, or "issue"
 * where a hole follows that word. With no such word it is "search" if the address has a hole, and
 * otherwise "list". */
char *sc_address_operation_name(const char *template);
