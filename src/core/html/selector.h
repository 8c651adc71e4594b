/* CSS selectors, Level 4 as far as a page without a browser can answer them, and three tests of an
 * element's text: :contains("x"), :has-text("x"), which ignores case, and :text-is("x"). Matching
 * takes time linear in the page.
 *
 * A selector is read relative to a scope, which is a tree's root or an element. It finds elements
 * below the scope. Its first compound may match the scope itself, but nothing above it. It may
 * start with a combinator or with :scope, as in `> td`, `+ tr .score` and `:scope > a`. */
#pragma once

#include "base/error.h"
#include "html/node.h"

typedef struct ScSelector ScSelector;

/* Parses a selector. A bad one is SC_ERROR_INPUT, with a message that quotes it and gives the
 * position. */
ScSelector *sc_selector_parse(const char *text, GError **error);
void sc_selector_free(ScSelector *selector);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScSelector, sc_selector_free)

/* Returns the matches in document order, as an array of borrowed ScNode that is never NULL. */
GPtrArray *sc_selector_all(const ScSelector *selector, const ScNode *scope);

/* Returns the first match, or NULL. */
const ScNode *sc_selector_first(const ScSelector *selector, const ScNode *scope);

/* Returns whether a search from the root would find this element. */
bool sc_selector_matches(const ScSelector *selector, const ScNode *node);

/* Reads the selector as `container item`. Returns whether the page has such containers, and none of
 * them holds an element with the item's tag (or any element, if the item names no tag). Returns
 * false for a selector with no container. */
bool sc_selector_finds_empty_container(const ScSelector *selector, const ScNode *root);

/* These parse and search in one step, for selectors that are known to be valid. A bad one finds
 * nothing. */
GPtrArray *sc_select_all(const ScNode *scope, const char *selector);
const ScNode *sc_select_first(const ScNode *scope, const char *selector);

/* These help to write a selector. The first appends a tag, class or id with the escapes that it
 * needs, and the second a value in double quotes. */
void sc_selector_append_name(GString *selector, const char *name);
void sc_selector_append_string(GString *selector, const char *value);
