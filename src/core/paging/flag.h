/* The value of --paging. */
#pragma once

#include "spec/spec.h"

/* Parses NAME, NAME:page, NAME:offset, NAME:link, NAME=CSS@ATTRIBUTE or NAME=PATH[~REGEX]. A bare
 * NAME gives numbered pages, and learning tries offsets too. Anything else is SC_ERROR_INPUT. */
ScPaging *sc_paging_parse(const char *text, GError **error);

/* Returns the text that gives the paging's rule, or NULL if none does. */
char *sc_paging_flag(const ScPaging *paging);
