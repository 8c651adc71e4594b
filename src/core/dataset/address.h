/* Reads an operation's arguments out of an address of its page. */
#pragma once

#include "spec/spec.h"

/* Returns the arguments with which the operation's trigger would load `url`, or NULL if there are
 * none. The page may also lie below `url`, as /issues/{n}/comments does below /issues/7. */
ScJson *sc_address_arguments(const ScOperation *op, const char *url);

/* Returns a template for the addresses in an array, with a hole for each segment and query value in
 * which they differ. Those of another form than most have are passed over. Returns NULL unless two
 * differ. `examples`, an array, gains the arguments for each address that fits. */
char *sc_address_generalize(const ScJson *urls, ScJson *examples);
