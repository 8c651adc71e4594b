/* The bearer tokens of `serve`. The main one is kept beside the home's key. Of each further one the
 * home has only a digest, so a copy of the home opens no server. */
#pragma once

#include "store/store.h"
#include "json/json.h"

#define SC_TOKEN_VARIABLE "SITECALL_TOKEN"

char *sc_server_token_new(void);

/* Returns $SITECALL_TOKEN or else the text of the token file, which is made if it is absent.
 * `*path` gets that file's path, or NULL. */
char *sc_server_token_main(char **path, GError **error);

/* Makes a further token and returns its text, which cannot be had again. `sites` may be NULL. */
char *sc_server_tokens_add(ScStore *store, const char *name, char **sites, bool read_only,
                           GError **error);

/* Returns an array of {name, sites?, readOnly, createdAt}. */
ScJson *sc_server_tokens_list(ScStore *store, GError **error);

/* Returns that record for the token with this SHA-256 in hex, or NULL. It reads the home each time,
 * so a revocation holds at once. */
ScJson *sc_server_tokens_find(ScStore *store, const char *digest);

bool sc_server_tokens_revoke(ScStore *store, const char *name, GError **error);
