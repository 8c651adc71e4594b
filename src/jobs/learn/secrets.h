/* Tells a redactor of the secrets that learning comes across.
 *
 * Sites keep a visitor's searches in cookies and web storage. A value that holds one of the
 * `examples` (any JSON, or NULL) is therefore not a secret, unless it is named like a
 * credential. */
#pragma once

#include "policy/redact.h"
#include "traffic/capture.h"

/* Adds a session's cookies and stored secrets. */
void sc_secrets_add(ScRedactor *redactor, const ScCredentials *credentials, const ScJson *examples);

/* Adds the capture's cookies and storage, and the credentials in the headers of its requests. */
void sc_secrets_add_capture(ScRedactor *redactor, const ScCapture *capture, const ScJson *examples);

/* Adds what the requests' queries and bodies hold under a credential's name. This is needed before
 * requests are shown, because in an imported file nothing else marks such a value as secret. */
void sc_secrets_add_fields(ScRedactor *redactor, const ScCapture *capture, const ScJson *examples);

/* Adds whatever in the requests could be a token and is not shown to be public, under any name and
 * in paths too. Some of these are ids, so the set is for hiding and not for refusing a spec. */
void sc_secrets_add_tokens(ScRedactor *redactor, const ScCapture *capture, const ScJson *examples);
