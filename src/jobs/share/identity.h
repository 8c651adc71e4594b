/* The Ed25519 key by which a registry knows an install, and the signing of its requests. */
#pragma once

#include "store/store.h"
#include "traffic/message.h"

#define SC_KEY_HEADER "x-aa-key"
#define SC_TIME_HEADER "x-aa-ts"
#define SC_SIGNATURE_HEADER "x-aa-sig"

typedef struct ScIdentity ScIdentity;

/* Reads the key from key.json in the home, creating that file on first use. */
ScIdentity *sc_identity_load(ScStore *store, GError **error);
void sc_identity_free(ScIdentity *identity);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScIdentity, sc_identity_free)

/* Returns the public key in base64url. */
const char *sc_identity_public_key(const ScIdentity *identity);

/* Adds the key, time and signature headers. `target` is the path from /v1, with its query. */
bool sc_identity_sign(const ScIdentity *identity, ScRequest *request, const char *target,
                      gint64 now, GError **error);

/* Returns the text that a request's signature covers. */
char *sc_signed_text(const ScRequest *request, const char *target);

/* Returns the key in unpadded base64url, or NULL if the text is not a public key. */
char *sc_public_key_normalise(const char *key);

/* Whether the request was signed with the key that it names. Its time is not checked. */
bool sc_signature_holds(const ScRequest *request, const char *target);
