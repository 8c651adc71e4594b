/* Private to this folder: a page to its plain list of nodes. */
#pragma once

#include "base/error.h"
#include "html/markup.h"

/* Parses valid UTF-8. Fails only with SC_ERROR_LIMIT. */
ScMarkup *sc_markup_parse(const char *html, size_t length, GError **error);

/* Gives the same result slowly, by handing gumbo every character. */
ScMarkup *sc_markup_parse_whole(const char *html, size_t length, GError **error);
