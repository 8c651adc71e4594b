/* Reads a page's main text, by the cheapest means that gives it. */
#pragma once

#include "transport/runtime.h"
#include "json/json.h"

/* Returns {url, method: "http"|"browser", reason, title, text}. A browser is used for a page that
 * its scripts fill or that refuses plain HTTP, and that is remembered for addresses of the same
 * shape. Text that is not a page comes back as it is. robots.txt is obeyed. */
ScJson *sc_read_page(ScRuntime *runtime, const char *url, bool as_markdown, GError **error);
