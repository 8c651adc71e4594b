/* JSON in the wrappings that sites put around it. */
#pragma once

#include "json/json.h"

/* The value of UTF-8 text that may stand behind a guard prefix (`prefix`, or a well-known one) or
 * inside a JSONP call. Several values, after length lines, repeated prefixes or line ends, become
 * an array; with `is_sequence`, so does a single one. Fails as sc_json_parse() does. */
ScJson *sc_decode_json(GBytes *text, const char *prefix, bool is_sequence, GError **error);

/* An event stream as [{event, id?, data}], with data that is an object or array parsed. */
ScJson *sc_decode_events(GBytes *text);
