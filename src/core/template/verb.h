/* Tells one write from another where a single address takes several kinds of change. */
#pragma once

#include "spec/spec.h"

/* Returns whether a request that the page made is the same action as the stored write. It has to
 * fit the match and the stored path, and to agree in each constant such as action=save or
 * _method=DELETE. */
bool sc_request_is_same_write(const ScRequest *request, const ScOperation *write);

/* Returns whether a field of this name says what a request does, as `action` and `_method` do. */
bool sc_name_is_verb(const char *name);
