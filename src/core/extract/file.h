/* An answer that is a file. Its data only describes it: {name, type, bytes, sha256}. */
#pragma once

#include "traffic/message.h"
#include "json/json.h"

/* Whether the body is no text, so that reading it as text would damage it. */
bool sc_file_is_binary(const ScResponse *response);

/* Whether the site asks that the answer be saved, and not shown. */
bool sc_file_is_attachment(const ScResponse *response);

/* Returns why the answer cannot be a file of the type that was learned (which may be NULL), as a
 * sign-in page or an error cannot; or NULL if it can. */
const char *sc_file_objection(const ScResponse *response, const char *learned_type);

ScJson *sc_file_describe(const ScResponse *response);
