/* Reads and writes cURL commands. */
#pragma once

#include "traffic/capture.h"

/* Whether some line of the text starts a curl command. */
bool sc_curl_recognise(const char *text);

/* Reads one or more commands, in bash's or cmd's quoting, into a capture whose requests have no
 * answers. No shell runs and no file is read: a command that needs either is SC_ERROR_INPUT, and
 * the message names its line. */
ScCapture *sc_curl_read(const char *text, gint64 now, GError **error);

/* Returns a bash command that sends the request. Each [cookie:NAME], [session:NAME] or
 * [lookup:NAME] in it becomes a variable such as $COOKIE_NAME. */
char *sc_curl_write(const ScRequest *request);
