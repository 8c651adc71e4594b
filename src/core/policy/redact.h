/* Finding live secrets in text, however they are encoded, and taking them out. */
#pragma once

#include "traffic/credentials.h"
#include "json/json.h"

#define SC_REDACTED "[redacted]"

/* A set of secrets. Functions that only search take NULL as the empty set. */
typedef struct ScRedactor ScRedactor;

/* Returns a set of the cookies and secrets in `credentials`, which may be NULL, and of the tokens
 * inside those that hold JSON or key=value pairs. Values that are too short or too plain to be
 * secrets are left out. */
ScRedactor *sc_redactor_new(const ScCredentials *credentials);
void sc_redactor_free(ScRedactor *redactor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScRedactor, sc_redactor_free)

void sc_redactor_add_credentials(ScRedactor *redactor, const ScCredentials *credentials);

/* Adds a value known to be secret, such as a password. `label` names it, as cookie:NAME does. */
void sc_redactor_add(ScRedactor *redactor, const char *label, const char *value);

/* Returns the text with SC_REDACTED in place of each secret, and of what is left of one that a
 * quote cut short. Secrets are also found under percent, JSON, HTML and base64 encoding. A NULL
 * text gives NULL. */
char *sc_redact(const ScRedactor *redactor, const char *text);

/* Like sc_redact(), but puts each secret's label in its place, as in [cookie:auth]. */
char *sc_redact_to_labels(const ScRedactor *redactor, const char *text);

/* Each returns a copy of the JSON with every value and key redacted. */
ScJson *sc_redact_json(const ScRedactor *redactor, const ScJson *json);
ScJson *sc_redact_json_to_labels(const ScRedactor *redactor, const ScJson *json);

/* Redacts the message and the advice of the error in *error, if there is one. */
void sc_redact_error(const ScRedactor *redactor, GError **error);

/* Returns the URL without its user and password, and without the values of query keys that are
 * named like credentials. A NULL URL gives NULL. */
char *sc_redact_url_by_names(const char *url);

/* Returns a URL that is fit for a log: also redacted, and without whatever could be a token. */
char *sc_redact_url(const ScRedactor *redactor, const char *url);

/* Returns the text with SC_REDACTED in place of whatever has the shape of a token. */
char *sc_redact_tokens(const char *text);

/* Returns a copy of a write's answer without the tokens that it may have issued. Those stay that
 * occur in the text `known`, or that the answer gives as a record's id or revision. */
ScJson *sc_redact_issued(const ScJson *answer, const char *known);

/* Returns the borrowed label of a secret that the text holds in full, or NULL if it holds none. A
 * `length` of -1 means a C string. */
const char *sc_redactor_find(const ScRedactor *redactor, const char *text, gssize length);

/* Fails with SC_ERROR_FORBIDDEN, naming the secret's label and its place, if the JSON holds one. */
bool sc_redactor_check(const ScRedactor *redactor, const ScJson *json, GError **error);
