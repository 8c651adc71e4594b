/* The pages that a list's rows link to, as something to learn. */
#pragma once

#include "transport/runtime.h"

/* Calls the list with its examples, and returns {url, examples}: the template of the addresses in
 * its rows, and the arguments of each row's page, without repeats. `field` may be NULL, for the
 * first that links each row to a page of its own on the list's site. A failed call's result is
 * returned as it is. */
ScJson *sc_links_survey(ScRuntime *runtime, const char *site, const char *operation,
                        const char *field, GError **error);
