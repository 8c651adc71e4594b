/* Names, reads and refreshes the values that `session:NAME` references stand for. */
#pragma once

#include "spec/spec.h"
#include "traffic/capture.h"

#define SC_COOKIE_PREFIX "cookie:"
#define SC_SESSION_PREFIX "session:"

/* Returns the name of a reference to web storage: localStorage.KEY or sessionStorage.KEY,
 * followed by #POINTER for a string inside JSON. `pointer` may be NULL. */
char *sc_session_storage_name(ScSecretKind kind, const char *key, const char *pointer);

/* Returns the reference's value for a request to `origin`, or NULL if there is none. A name that
 * points into web storage is looked for there first. */
char *sc_session_value(const ScCredentials *credentials, const char *name, const char *origin);

/* Stores in `credentials` what a fresh run of the trigger sent at each `session:` place of the
 * operation and its lookups. Returns whether a value changed. */
bool sc_session_refresh(const ScOperation *operation, const ScCapture *capture,
                        ScCredentials *credentials);

/* Returns whether a value is a token and not an id, going by the name of its place. */
bool sc_secret_is_token(char *const *at, const char *value);
