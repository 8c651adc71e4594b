/* Rebuilds the link that a page shows for a row from its JSON, which often keeps only a path or an
 * id. */
#pragma once

#include "table/data_tree.h"

/* Whether `url` is an address, and `text` is all that follows its host or one whole piece of
 * that. */
bool sc_link_holds(const char *url, const char *text);

/* Returns the `link:` part of a pick entry that makes `url` from the values of that row. Returns
 * NULL if the address has an id or a slug that no value supplies, since other rows would get it
 * too. */
char *sc_link_entry(const char *url, const char *answer_url, const ScBranch *rows, guint row);
