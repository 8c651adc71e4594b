/* Prepares a captured request for storing, and finds the values that only repeat the page's
 * address. Private to this folder. */
#pragma once

#include "template/layers.h"
#include "traffic/capture.h"

/* Returns a copy with its body decompressed, and without the headers that belong to one
 * connection, one cache or one trace. */
ScRequest *sc_request_storable(const ScRequest *request);

/* Returns whether the value only repeats the address of the page, as a Referer or a tracker's
 * does. */
bool sc_value_echoes_page(const ScCapture *capture, char *const *at, const char *text);
