/* What a captured request's headers and addresses are worth. Private to this folder. */
#pragma once

#include "template/layers.h"
#include "traffic/capture.h"

/* A copy without the headers that belong to one connection, one cache or one trace, and with its
 * body decompressed. */
ScRequest *sc_request_storable(const ScRequest *request);

/* Whether the value only repeats the address of the page, as a Referer or a tracker's does. */
bool sc_value_echoes_page(const ScCapture *capture, char *const *at, const char *text);
