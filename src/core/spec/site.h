/* Questions about sites and operations, and changes that keep a site consistent. */
#pragma once

#include "spec/spec.h"

/* Each fails with SC_ERROR_INPUT unless the name is safe as a file name, an MCP tool name and a
 * shell word. */
bool sc_site_name_check(const char *name, GError **error);
bool sc_operation_name_check(const char *name, GError **error);

/* Reads the bytes of a spec file. A fault is SC_ERROR_INPUT and names its line or key. */
ScSite *sc_site_parse(GBytes *bytes, GError **error);

/* Returns the text of the site's spec file. */
char *sc_site_to_text(const ScSite *site);

/* Returns the operation, borrowed. An unknown name is SC_ERROR_UNKNOWN, with a suggestion. */
ScOperation *sc_site_find_operation(const ScSite *site, const char *name, GError **error);

/* Adds a copy of the operation, replacing any of the same name. The copy counts as a stranger's
 * only if its own `shared` is set. If that differs from the site's `shared`, the site's mark moves
 * onto its other operations, so that they remain a stranger's. */
void sc_site_put_operation(ScSite *site, const ScOperation *operation);

/* The same for an operation of another site, `source`. If it is a stranger's there, it stays one.
 */
void sc_site_adopt_operation(ScSite *site, const ScSite *source, const ScOperation *operation);

/* Marks each operation with the site's `shared` instead, so that a new one is not taken for a
 * stranger's. */
void sc_site_move_sharing_to_operations(ScSite *site);

/* Removes an operation, and the links and readbacks that lead to it. Fails if there is none of that
 * name. */
bool sc_site_remove_operation(ScSite *site, const char *name, GError **error);

/* Returns NULL for the user's own operation. For a stranger's, returns its `shared` or else its
 * site's: {from, sha256, by?, base?, name?}. `by` is "agent" if one pulled it, `base` is what the
 * user gave with --base, and `name` is the registry's name for a site that was renamed here. */
const ScJson *sc_operation_sharing(const ScSite *site, const ScOperation *operation);

/* Returns the names in a list of operations, params or fields, as a NULL-terminated array of
 * borrowed texts. */
const char **sc_names_of(const GPtrArray *list);

/* Returns the param of that name, borrowed, or NULL. */
ScParam *sc_operation_find_param(const ScOperation *operation, const char *name);

/* Gives the operation the same marks as `model`, an operation of `site`: whether it is a
 * stranger's, an agent's and `publicOnly`. */
void sc_operation_keep_restrictions(ScOperation *operation, const ScSite *site,
                                    const ScOperation *model);

/* If the operation has no links, gives it those of the one that it replaces. */
void sc_operation_keep_links(ScOperation *operation, const ScOperation *earlier);

/* Returns the read that is written out inside a write's readback, or NULL. */
ScOperation *sc_operation_inline_read(const ScOperation *operation);

/* Returns where the trigger keeps each address that it loads: its URL, `softFrom` and the targets
 * of its goto steps. The items are `char **`, so that a caller can also replace an address. */
GPtrArray *sc_trigger_addresses(ScTrigger *trigger);

/* Returns the params' examples as an object of arguments. */
ScJson *sc_operation_examples(const ScOperation *operation);

/* Returns a hex SHA-256 that changes whenever the operation does, except in `learnedAt`, `version`,
 * `shared` and `contract`. */
char *sc_operation_hash(const char *site_name, const ScOperation *operation);

/* Returns that hash for an operation's JSON exactly as it was received, with no defaults added and
 * with its contract. A registry knows a version by this. */
char *sc_operation_json_hash(const char *site_name, const ScJson *operation);

/* Calls `visit` for the operation's request with its slots, and then for each lookup's. Returns
 * false as soon as `visit` does. */
typedef bool (*ScRequestVisitor)(ScRequest *request, GPtrArray *slots, void *user_data);
bool sc_operation_each_request(const ScOperation *operation, ScRequestVisitor visit,
                               void *user_data);
