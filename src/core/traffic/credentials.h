/* Everything that makes a site know its user, as plain data. */
#pragma once

#include "traffic/jar.h"

/* The most cookies and web storage items that are taken from one file, or from one storage area of
 * a page. A whole browser keeps about 3,000 cookies. Credentials are plain lists, which would be
 * slow if they were much longer. */
#define SC_MAX_CREDENTIALS 5000

typedef enum {
    SC_SECRET_LOCAL_STORAGE,
    SC_SECRET_SESSION_STORAGE,
    SC_SECRET_VALUE, /* what a `session:NAME` reference stands for */
    SC_SECRET_BASIC, /* HTTP Basic: the name is the user, the value the password */
} ScSecretKind;

/* A secret other than a cookie. It may be sent only to its origin. */
typedef struct {
    ScSecretKind kind;
    char *origin;
    char *name;
    char *value;
} ScSecret;

bool sc_secret_is_web_storage(const ScSecret *secret);

typedef struct {
    ScJar *cookies;
    GPtrArray *secrets; /* of ScSecret, at most one of each kind, origin and name */
} ScCredentials;

ScCredentials *sc_credentials_new(void);
ScCredentials *sc_credentials_copy(const ScCredentials *credentials);
void sc_credentials_free(ScCredentials *credentials);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScCredentials, sc_credentials_free)

bool sc_credentials_is_empty(const ScCredentials *credentials);

/* Whether `credentials` holds a cookie or secret that `earlier` lacks or has with another value. */
bool sc_credentials_has_more(const ScCredentials *credentials, const ScCredentials *earlier);

/* Adds a secret, or replaces the value of the one with that kind, origin and name. */
void sc_credentials_put(ScCredentials *credentials, ScSecretKind kind, const char *origin,
                        const char *name, const char *value);

/* Returns the secret, or NULL if there is none. A NULL `name` finds the first of that kind and
 * origin. */
const ScSecret *sc_credentials_find(const ScCredentials *credentials, ScSecretKind kind,
                                    const char *origin, const char *name);

/* Returns the Authorization header for the Basic credentials of `origin`, or NULL without any. */
char *sc_credentials_basic_header(const ScCredentials *credentials, const char *origin);

/* Adds every cookie and secret of `source`, replacing those with the same names. */
void sc_credentials_merge(ScCredentials *credentials, const ScCredentials *source);

/* Write and read {cookies, secrets}. Reading skips a malformed item. */
ScJson *sc_credentials_to_json(const ScCredentials *credentials);
ScCredentials *sc_credentials_from_json(const ScJson *json);
