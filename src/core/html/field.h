/* An HTML field spec: how one value is read from a row's element. docs/recipes.md explains it.
 *
 *     field        [all:]ALTERNATIVE[ || ALTERNATIVE]...
 *     ALTERNATIVE  [START ][css][@attribute][PART][::match("regex")]
 *     START        column("heading"...), column(N) or above(css)
 *     PART         ::own, ::without(css), ::line(N) or ::link
 *
 * The first alternative with a value that is not empty wins, and failing that the last. */
#pragma once

#include "html/selector.h"

typedef struct ScHtmlField ScHtmlField;

/* Parses a field spec; a bad one is SC_ERROR_INPUT. With no css, the field reads the item
 * itself. */
ScHtmlField *sc_html_field_parse(const char *spec, GError **error);
void sc_html_field_free(ScHtmlField *field);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScHtmlField, sc_html_field_free)

/* Returns whether the spec starts with `all:`, and so is to be read with
 * sc_html_field_read_all(). */
bool sc_html_field_is_list(const ScHtmlField *field);

/* Returns the first alternative's attribute in lower case, or NULL for a field that reads text. */
const char *sc_html_field_attribute(const ScHtmlField *field);

/* Returns the element that sc_html_field_read() reads, or NULL if nothing matches. */
const ScNode *sc_html_field_find(const ScHtmlField *field, const ScNode *item);

/* Returns every element that the winning alternative matches, in page order. */
GPtrArray *sc_html_field_find_all(const ScHtmlField *field, const ScNode *item);

/* Returns the first match's text or attribute, with href and src made absolute. Returns NULL if
 * nothing matches or the match lacks the attribute. In a document's source tree, the text of a
 * <script>, <style> or <textarea> keeps its white space. */
char *sc_html_field_read(const ScHtmlField *field, const ScNode *item);

/* Returns the non-empty values of all matches, as a vector that is never NULL. It stops once they
 * pass SC_MAX_ANSWER_BYTES, which the texts of nested matches can do. */
char **sc_html_field_read_all(const ScHtmlField *field, const ScNode *item);

/* Fails with SC_ERROR_LIMIT if a ::match() has run out of time, after which it gives no values. */
bool sc_html_field_check(const ScHtmlField *field, GError **error);
