/* Tells which bundled software runs at an address. */
#pragma once

#include "transport/runtime.h"
#include "json/json.h"

/* Whether the text names one server: it has a scheme, or is a host with a port. */
bool sc_names_a_server(const char *text);

/* Returns {name, base} if the page at that address names a bundled program, and that program's
 * first read answers there. Nothing is sent with a session. Fails with SC_ERROR_UNKNOWN if it is
 * none of them, and otherwise as the page's request did. */
ScJson *sc_recognise(ScRuntime *runtime, const char *address, GError **error);

/* Does the same for a page that is already here, and returns NULL if it is none of them. */
ScJson *sc_recognise_page(ScRuntime *runtime, const char *url, GBytes *page);
