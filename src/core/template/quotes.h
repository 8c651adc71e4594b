/* Keeps a value from breaking out of the quotes, markup, query language or path around it. Private
 * to this folder.
 *
 * `parts` is as sc_holes_split() gives it, and `hole` is the odd index of the value's hole. */
#pragma once

#include "spec/spec.h"

/* Returns the value as it may be written in the hole: escaped as the text around it requires, and
 * then by `escape`. Fails with SC_ERROR_INPUT if the value could break out and the text does not
 * show how the site escapes that. */
char *sc_quotes_protect(char *const *parts, size_t hole, ScEscape escape, const char *value,
                        GError **error);

/* Does the same for a hole in a Rest.li value, such as (a:b,c:List(d)), that no percent-encoding
 * protects. Any other hole's value is returned as it is. */
char *sc_quotes_protect_restli(char *const *parts, size_t hole, const char *value, GError **error);

/* Returns the value as it may be written in a hole of a CSS selector. */
char *sc_quotes_protect_selector(char *const *parts, size_t hole, const char *value);

/* Returns the text before the hole, with a placeholder for each earlier hole. */
char *sc_quotes_text_before(char *const *parts, size_t hole);

/* Fails with SC_ERROR_INPUT for a value that would lead out of its place in a path. `spans` says
 * that its slashes stay slashes. */
bool sc_path_value_check(const char *value, size_t length, bool spans, GError **error);
