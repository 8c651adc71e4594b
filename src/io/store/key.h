/* The user's key: $SITECALL_KEY, or else a file in the configuration folder. It lies outside the
 * home, so that a copy of the home carries no usable secret. Every fault is SC_ERROR_AUTH. */
#pragma once

#include "base/error.h"

#define SC_KEY_VARIABLE "SITECALL_KEY"
#define SC_MIN_KEY_LENGTH 16

/* Returns the path that the key's file has or would have, or NULL if the variable is in use. */
char *sc_key_path(void);

/* Whether the variable is unset and there is no file. */
bool sc_key_is_absent(void);

/* Returns the key's text. */
char *sc_key_read(GError **error);

/* Makes the file if the key is absent. Processes that do so at once all end up with the same one.
 */
bool sc_key_make(GError **error);
