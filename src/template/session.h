/* What `session:NAME` references stand for. */
#pragma once

#include "spec/spec.h"
#include "traffic/capture.h"

#define SC_COOKIE_PREFIX "cookie:"
#define SC_SESSION_PREFIX "session:"

/* The name of a reference to web storage: localStorage.KEY or sessionStorage.KEY, then #POINTER
 * for a string inside JSON. `pointer` may be NULL. */
char *sc_session_storage_name(ScSecretKind kind, const char *key, const char *pointer);

/* The value for a request to `origin`: that origin's web storage where the name points into it,
 * else the value stored under the name for that origin. NULL if there is none. */
char *sc_session_value(const ScCredentials *credentials, const char *name, const char *origin);

/* Stores in `credentials` what a fresh run of the trigger sent at each `session:` place of the
 * operation and its lookups. Returns whether a value changed. */
bool sc_session_refresh(const ScOperation *operation, const ScCapture *capture,
                        ScCredentials *credentials);

/* These return whether a value is a token and not an id, going by the name of its field or place.
 */
bool sc_field_holds_token(const char *name, const char *value);
bool sc_secret_is_token(char *const *at, const char *value);
