/* Reads the result of a GraphQL mutation. Private to this folder. */
#pragma once

#include "json/json.h"

/* Returns whether `root` is a GraphQL answer, or a batch of them, in which a mutation shows no sign
 * of having run although no error is listed: its result holds nothing but nulls, says `ok: false`,
 * or is of an error type. */
bool sc_graphql_result_is_unclear(const ScJson *root);
