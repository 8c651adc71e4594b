/* What JSON keys mean, however they are spelled. */
#pragma once

#include <stdbool.h>

/* Patterns for the keys under which a record has its name, and its id or address. */
#define SC_NAME_KEY "(?i)^(title|name|subject|headline|label|(full|display)_?name)$"
#define SC_ID_KEY "(?i)^(url|link|href|permalink|html_?url|_?id|slug|key)$"

/* Whether the last keys of two paths mean the same, as fullName and full_title do. With `loosely`,
 * one may have further words in front, though these can change the meaning, as in old_price. */
bool sc_keys_agree(const char *old_path, const char *new_path, bool loosely);
