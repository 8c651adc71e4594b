/* What keys mean, across the ways of spelling them. Private to this folder and to repair. */
#pragma once

#include <stdbool.h>

/* Patterns for the keys under which a record has its name, and its id or address. */
#define SC_NAME_KEY "(?i)^(title|name|subject|headline|label|(full|display)_?name)$"
#define SC_ID_KEY "(?i)^(url|link|href|permalink|html_?url|_?id|slug|key)$"

/* Whether the last keys of two paths say the same, as fullName and full_title do. `loosely` lets
 * one have further words in front, which may change the meaning: price, old_price. */
bool sc_keys_agree(const char *old_path, const char *new_path, bool loosely);
