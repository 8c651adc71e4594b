/* Pick entries, [name=]path[~regex]: which fields of a value to keep, and under what names.
 * The path may be alternatives, `a.b || c`, of which the first with a value counts.
 * An entry name=link:/items/{path} makes an absolute address from the item's values, and
 * name=text:${price:1,234.00} a text, in which a hole may have a number format. */
#pragma once

#include "json/json.h"

#define SC_PICK_LINK "link:"
#define SC_PICK_TEXT "text:"

typedef struct ScPick ScPick;

/* Splits a command line's list into entries, or joins them into one. Commas separate entries,
 * except inside (), [] or {} and after a backslash. */
char **sc_pick_split(const char *list);
char *sc_pick_join(const char *const *entries);

/* The key that an entry gives its field: its name, else its path as written. */
char *sc_pick_entry_name(const char *entry);

/* An entry's path as written, without name or regex. */
char *sc_pick_entry_path(const char *entry);

/* Each path that an entry reads: its alternatives, or those in the holes of its template. */
char **sc_pick_entry_paths(const char *entry);

/* Whether the entry has neither alternatives nor a template. */
bool sc_pick_entry_has_one_path(const char *entry);

/* An entry's regex, borrowed from it, or NULL. */
const char *sc_pick_entry_regex(const char *entry);

/* The length of the path that `text` starts with. It stops at the first of the characters in `ends`
 * that is outside a quoted key. */
size_t sc_pick_path_length(const char *text, const char *ends);

/* Compiles the NULL-terminated entries. A bad or repeated one is SC_ERROR_INPUT. */
ScPick *sc_pick_new(const char *const *entries, GError **error);
void sc_pick_free(ScPick *pick);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScPick, sc_pick_free)

/* Sets the address that links are resolved against. Without one they stay relative. */
void sc_pick_set_base(ScPick *pick, const char *url);

/* What becomes of a list's item that has none of the fields. */
typedef enum {
    SC_PICK_DROP_EMPTY,
    SC_PICK_KEEP_EMPTY,
} ScPickEmpty;

/* An object of the fields that `value` has. A list is picked item by item, and scalars pass
 * through. Big integers are quoted. Fails only past a limit. */
ScJson *sc_pick_apply(ScPick *pick, const ScJson *value, ScPickEmpty empty, GError **error);

/* How many of the items picked so far gave that field something other than null or "". */
size_t sc_pick_count_filled(const ScPick *pick, const char *name);

/* Reads one `[path][~regex]` in `root`. *value is owned, or NULL when nothing is found. */
bool sc_pick_value(const char *expression, const ScJson *root, ScJson **value, GError **error);
