/* key.json, which holds the key that signs what the user publishes. Its private half is sealed. */
#pragma once

#include "store/store.h"

char *sc_signing_key_path(const ScStore *store);

/* Writes the file. `private_key` is text, such as PEM. */
bool sc_signing_key_save(ScStore *store, const char *public_key, const char *private_key,
                         GError **error);

/* Returns the private key's text, which is empty if the file holds none. */
char *sc_signing_key_load(ScStore *store, GError **error);

/* Seals the private key in a file of version 1. Any other file, or none, is left alone. */
bool sc_signing_key_seal(ScStore *store, GError **error);
