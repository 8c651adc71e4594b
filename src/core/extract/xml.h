/* XML as JSON. The root is {NAME: value}. An element with only text is that text, trimmed. Any
 * other is an object of its attributes as @NAME, its children by their written names, and its text
 * as #text. A name that repeats holds an array. */
#pragma once

#include "json/json.h"

/* Reads UTF-8, whatever the declaration says. No external entity is fetched. XML that is cut short
 * is SC_ERROR_SERVER, past a limit SC_ERROR_LIMIT, and otherwise bad SC_ERROR_DRIFT. So is XHTML,
 * which is a page. */
ScJson *sc_xml_read(GBytes *text, GError **error);

/* Whether the bytes start with an XML declaration. */
bool sc_xml_is_declared(GBytes *bytes);

/* The encoding that the declaration names, or NULL. */
char *sc_xml_charset(GBytes *bytes);
