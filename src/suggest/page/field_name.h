/* The name that a person would give to a value on a page. */
#pragma once

#include "suggest/page/layout.h"

/* From the header of its table column, its label, or what it or a wrapper up to `limit` is called.
 * NULL if none of them says. */
char *sc_name_from_markup(const ScLayout *layout, const ScNode *node, const ScNode *limit);

/* From how its values read: "price", "date", or "points" for "212 points". NULL if they say
 * nothing. `nodes` may hold NULL. */
char *sc_name_from_values(const ScNode *const *nodes, guint count);

/* The last telling word of its best class; NULL if it has none. */
char *sc_name_from_any_class(const ScLayout *layout, const ScNode *node, const ScNode *limit);

/* Words in lower case joined by _, or NULL if the text has none. */
char *sc_name_from_text(const char *text, size_t length);
