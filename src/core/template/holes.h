/* Text with {name} holes, as in a slot's `template` or a trigger's address. */
#pragma once

#include "spec/spec.h"

/* The name of the hole for the value of a lookup, clock or handshake slot. */
#define SC_OWN_HOLE "@"

typedef enum {
    /* Anything between braces is a name, and {{ and }} are literal braces. */
    SC_HOLES_TEMPLATE,
    /* Only what could be a param's name is one, because the selectors and typed text of a trigger
     * have braces of their own, which nobody doubles. */
    SC_HOLES_TRIGGER,
} ScHoleSyntax;

/* Splits the text into its parts: literal text at the even indexes, which may be empty, and the
 * name of a hole at each odd one. The first part and the last are always literal. Once each name
 * has been replaced by a value, g_strjoinv() gives the filled text. */
char **sc_holes_split(const char *text, ScHoleSyntax syntax);

/* Replaces the name at that odd index by `value`, which it takes over. A NULL value leaves the hole
 * as it was written. */
void sc_holes_put(char **parts, size_t index, char *value);

/* Returns the offset in `text` at which each part starts, and then the text's length. Returns NULL
 * if the text does not hold the literal parts in their order. Each hole takes as little as it can.
 */
size_t *sc_holes_locate(char *const *parts, const char *text);

/* Returns the names of a template's holes, in order. A NULL template has none. */
char **sc_holes_names(const char *template);

/* Fills a template that is plain data, such as a readback's `equals`: each {name} becomes that
 * member of the object, with no escaping. A hole that has no member stays. */
char *sc_holes_fill_plain(const char *template, const ScJson *arguments);

/* Returns what stands in `text` for the template's hole `name`, with the escape undone. Returns
 * NULL if the text does not fit the template. */
char *sc_holes_extract(const char *template, ScEscape escape, const char *name, const char *text);

/* Adds text to a template being written, with its braces doubled. */
void sc_holes_append_literal(GString *template, const char *text, size_t length);

/* These return the text with that escape applied, or undone. */
char *sc_escape_apply(const char *text, ScEscape escape);
char *sc_escape_undo(const char *text, ScEscape escape);
