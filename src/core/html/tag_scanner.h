/* Private to this folder: tags in markup that has not been parsed yet. */
#pragma once

#include "html/node.h"

#define SC_TAG_NAME_ENDS SC_HTML_SPACES "/>"

typedef struct {
    const char *name, *value; /* as written, and not NUL-terminated */
    size_t name_length, value_length;
} ScWrittenAttribute;

static inline bool sc_is_html_space(char character)
{
    return character == ' ' || character == '\n' || character == '\t' || character == '\r' ||
           character == '\f';
}

/* Returns the end of the tag name that starts at `at`. */
const char *sc_scan_name_end(const char *at);

/* Reads the attribute at the cursor and moves past it. At the end of the tag it returns false,
 * with the cursor on the ">" or on the end of the text. */
bool sc_scan_attribute(const char **cursor, ScWrittenAttribute *attribute);

/* Moves the cursor from a tag's name to its ">", or to the end of the text. Returns whether the tag
 * closes itself, with a slash that is not part of a value. */
bool sc_scan_tag(const char **cursor);

/* Returns whether the tag name that starts at `at` is in `list`, which has spaces between its
 * names. Case is ignored. */
bool sc_scan_name_in(const char *at, const char *list);
