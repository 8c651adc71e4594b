/* Telling credentials from other values by their names and their looks. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Whether the value could be a generated token: 16 or more characters with no white space or URL,
 * two of lower case, upper case and digits, and at least 3 bits of entropy a character. */
bool sc_looks_random(const char *value);

/* Whether a header of this name always carries a credential, as Authorization and X-CSRF-Token
 * do. */
bool sc_is_credential_header(const char *name);

/* Whether a query, form or JSON field has a name that is used for credentials, such as
 * access_token, and a value that is long enough to be one. */
bool sc_is_credential_field(const char *name, const char *value);

/* Whether a name holds a word such as token, secret, key, signature, password or auth. Under such
 * a name, a value that looks random is a credential. */
bool sc_name_suggests_secret(const char *name);

/* Whether a field's name and value together mark it as a credential. */
bool sc_field_holds_token(const char *name, const char *value);

/* Whether a key is named like an id, or like a revision that a write must quote. */
bool sc_name_is_identifier(const char *name);
bool sc_name_is_revision(const char *name);

/* Whether a cookie is named and valued like one that a sign-in leaves. */
bool sc_is_login_cookie(const char *name, const char *value);

/* If the text holds a key of a well-known form, returns its kind, such as "a GitHub token".
 * Otherwise returns NULL. */
const char *sc_known_key_kind(const char *text);
