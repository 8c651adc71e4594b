/* The cookies and stored values that a browser could have put in a request. Private to this folder.
 */
#pragma once

#include "spec/spec.h"
#include "traffic/capture.h"

#define SC_MIN_HELD_LENGTH 8 /* a shorter value equals a request's by chance */

/* A value that the browser holds, as a request could spell it. */
typedef struct {
    ScSlotSource source;
    char *name;
    char *value;
    ScTransform transform;
    bool is_certain; /* it has been found to be a credential in this request */
    const char *key; /* what a longer text calls it, or NULL */
} ScHeld;

/* Returns an array of ScHeld for the exchange, from the credentials of its run. */
GArray *sc_held_values(const ScCredentials *credentials, const ScExchange *exchange);
