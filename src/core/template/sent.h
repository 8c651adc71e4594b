/* Judges a request that a page sent, once it fits an operation's match: does it hold the arguments,
 * and is it the same kind of change, where one address takes several? */
#pragma once

#include "spec/spec.h"

/* Returns whether a request that the page made holds these arguments at each of the operation's
 * places for them. Headers that only repeat the page's address do not count. */
bool sc_request_carries(const ScRequest *request, const ScOperation *operation,
                        const ScJson *arguments);

/* Returns whether a request that the page made is the same action as the stored write. It has to
 * fit the match and the stored path, and to agree in each constant such as action=save or
 * _method=DELETE. */
bool sc_request_is_same_write(const ScRequest *request, const ScOperation *write);

/* Returns whether a field of this name says what a request does, as `action` and `_method` do. */
bool sc_name_is_verb(const char *name);
