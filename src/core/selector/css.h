/* Writes pieces of selectors and field specs, with their names and texts escaped. */
#pragma once

#include "html/node.h"

/* Returns the element's tag. */
char *sc_css_tag(const ScNode *node);

/* Returns the element's tag with its place, as in `td:nth-child(2)`, unless it is an only child. */
char *sc_css_placed_tag(const ScNode *node);

/* Returns a test such as `[title="Next"]`. `sign` is "=", "^=" or the like. */
char *sc_css_attribute_test(const char *attribute, const char *sign, const char *value);

/* Returns a test such as `:contains("Next")`, where `name` is ":contains". */
char *sc_css_text_test(const char *name, const char *text, size_t length);

/* Returns the `:text-is()` test that the element's whole text passes. */
char *sc_css_text_is(const ScNode *node);

/* Returns the test that an <a> passes with its like, which differ only in the last part of their
 * addresses; or NULL. */
char *sc_css_link_test(const ScNode *node);

/* Returns the field spec `css@attribute`, or just `css` if the attribute is NULL. */
char *sc_css_field_spec(const char *css, const char *attribute);
