/* Encrypting a home's secrets under the user's key (see key.h).
 *
 * A home belongs to a key for as long as it holds a session that was sealed with it. Under any
 * other key nothing is opened and nothing is sealed. Each such fault is SC_ERROR_AUTH, with the way
 * out. Work that meets no secret never looks for the key. */
#pragma once

#include "store/store.h"

/* Gets ready to seal, making a key if there is none and the home belongs to none. Call it outside
 * a transaction, and before a statement that seals. */
bool sc_seal_prepare(ScStore *store, GError **error);

/* The bytes open only under the same `label`. Those that are not sealed, as version 1 left them,
 * open as they are. */
GBytes *sc_seal(ScStore *store, const char *label, GBytes *plain, GError **error);
GBytes *sc_unseal(ScStore *store, const char *label, GBytes *sealed, GError **error);
