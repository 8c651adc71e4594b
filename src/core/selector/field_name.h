/* Finds the name that a person would give to a value on a page. */
#pragma once

#include "selector/layout.h"

/* Returns a name from the header of the node's table column, from its label, or from a well-known
 * class of the node or a wrapper below `limit`. Returns NULL if none of them gives one. */
char *sc_name_from_markup(const ScLayout *layout, const ScNode *node, const ScNode *limit);

/* Returns a name that most of the values suggest, such as "price", "date", or "points" for "212
 * points"; or NULL. Some of `nodes` may be NULL. */
char *sc_name_from_values(const ScNode *const *nodes, guint count);

/* Returns the last telling word of a class of the node or a wrapper below `limit`, or NULL. */
char *sc_name_from_any_class(const ScLayout *layout, const ScNode *node, const ScNode *limit);

/* Returns the text's first words in lower case, joined by _, or NULL if it has none. */
char *sc_name_from_text(const char *text, size_t length);
