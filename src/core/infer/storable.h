/* Prepares a captured request for storing. Private to this folder. */
#pragma once

#include "traffic/message.h"

/* Returns a copy with its body decompressed, and without the headers that belong to one
 * connection, one cache or one trace. */
ScRequest *sc_request_storable(const ScRequest *request);
