/* Reads cookies in the forms in which people export them. */
#pragma once

#include "traffic/credentials.h"

/* Reads a Netscape cookies.txt, a JSON export (a list of cookies, or an object that holds one, as
 * Playwright's storage state does with web storage too), or one Cookie header, whose cookies are
 * taken to be `host`'s. A fault is SC_ERROR_INPUT; it names its place and quotes no value. */
ScCredentials *sc_cookie_file_parse(GBytes *bytes, const char *host, GError **error);
