/* What a page stores because of an example, such as a remembered filter, would change the page that
 * the next example sees. */
#pragma once

#include "traffic/credentials.h"

/* Undoes in `credentials` the changes since `before` that hold one of the `examples`, and drops the
 * new settings of web storage. Tokens and a login's rotated cookies stay. */
void sc_leftovers_undo(ScCredentials *credentials, const ScCredentials *before,
                       const ScJson *examples);
