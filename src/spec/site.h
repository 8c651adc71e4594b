/* Questions about sites and operations, and changes that keep a site consistent. */
#pragma once

#include "spec/spec.h"

/* SC_ERROR_INPUT unless the name can be a file's, a tool's and a shell word. */
bool sc_site_name_check(const char *name, GError **error);
bool sc_operation_name_check(const char *name, GError **error);

/* A spec file's bytes. Faults name the line or the key. */
ScSite *sc_site_parse(GBytes *bytes, GError **error);

/* The text of a spec file. */
char *sc_site_to_text(const ScSite *site);

/* Borrowed. An unknown name is SC_ERROR_UNKNOWN, with the nearest one. */
ScOperation *sc_site_find_operation(const ScSite *site, const char *name, GError **error);

/* Stores a copy, in the place of the operation of that name if there is one. The site's other
 * operations stay a stranger's where they were; this one is only if its own `shared` says so. */
void sc_site_put_operation(ScSite *site, const ScOperation *operation);

/* The same for an operation of another site, `source`. If it is a stranger's there, it stays one.
 */
void sc_site_adopt_operation(ScSite *site, const ScSite *source, const ScOperation *operation);

/* Also drops the links and readbacks that lead to it. */
bool sc_site_remove_operation(ScSite *site, const char *name, GError **error);

/* NULL for the user's own operation. For a stranger's, its `shared` or else its site's:
 * {from, sha256, by?: "agent", base?: what the user gave with --base, name?: the registry's name
 * for the site}. */
const ScJson *sc_operation_sharing(const ScSite *site, const ScOperation *operation);

/* The names in a list of operations, params or fields, as a NULL-terminated array of borrowed
 * texts. */
const char **sc_names_of(const GPtrArray *list);

/* Borrowed, or NULL. */
ScParam *sc_operation_find_param(const ScOperation *operation, const char *name);

/* Makes the operation a stranger's, an agent's or `publicOnly` exactly as `model` of that site is.
 */
void sc_operation_keep_restrictions(ScOperation *operation, const ScSite *site,
                                    const ScOperation *model);

/* Gives an operation that has no links those of the one it replaces. */
void sc_operation_keep_links(ScOperation *operation, const ScOperation *earlier);

/* Returns the read that is written out inside a write's readback, or NULL. */
ScOperation *sc_operation_inline_read(const ScOperation *operation);

/* Returns where the trigger keeps each address that it loads: its URL, `softFrom` and the targets
 * of its goto steps. The items are `char **`, so that a caller can also replace an address. */
GPtrArray *sc_trigger_addresses(ScTrigger *trigger);

/* The params' examples, as an object of arguments. */
ScJson *sc_operation_examples(const ScOperation *operation);

/* search(q: string, page?: number) */
char *sc_operation_signature(const ScOperation *operation);

/* Hex SHA-256 that changes when the operation does. `learnedAt`, `version` and `shared` do not
 * count. */
char *sc_operation_hash(const char *site_name, const ScOperation *operation);

/* The same for an operation as someone else wrote it. */
char *sc_operation_json_hash(const char *site_name, const ScJson *operation);

/* Calls `visit` for the operation's request with its slots, then for each lookup's. Stops at, and
 * returns, the first false. */
typedef bool (*ScRequestVisitor)(ScRequest *request, GPtrArray *slots, void *user_data);
bool sc_operation_each_request(const ScOperation *operation, ScRequestVisitor visit,
                               void *user_data);
