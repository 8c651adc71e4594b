/* Turns libcurl's result codes into errors that say what to do. Private to this folder. */
#pragma once

#include <curl/curl.h>

#include "base/url.h"

/* Sets the error for a transfer to `url` that ended with `result`, and returns false. `detail` is
 * libcurl's error buffer, which may be empty. */
bool sc_http_fail(CURLcode result, const char *detail, const ScUrl *url, bool was_sent,
                  GError **error);
