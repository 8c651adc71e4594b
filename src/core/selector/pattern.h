/* The outward form of a text, and regexes that cut a value out of a longer one. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Returns a hash that is equal for texts of one form, as "$4.50" and "$1,299.00" are, and any two
 * names. It knows digits, letters and signs, and no words. */
guint sc_text_form(const char *text, size_t length);

/* Returns regexes (char *) whose first group is `part` in `whole`, those that are likeliest to suit
 * other rows first. With `is_alone`, no other row can show which words around the part are the
 * template's, so only signs, numbers and labels may bound it. */
GPtrArray *sc_part_patterns(const char *whole, const char *part, bool is_alone);

/* Returns the first group of `pattern` in the text, or NULL. */
char *sc_part_cut(const char *pattern, const char *text);
