/* Specs: the user's, in sites/NAME.json, and those that ship inside the program. */
#pragma once

#include "spec/site.h"
#include "store/store.h"

/* Returns the user's site of that name, or else the bundled one. An unknown name is
 * SC_ERROR_UNKNOWN, with a suggestion. A bad file is SC_ERROR_INPUT, with its path. */
ScSite *sc_sites_load(ScStore *store, const char *name, GError **error);

/* A parsed site that the store also keeps, for a process that calls it many times. */
typedef struct {
    const ScSite *site;
    GBytes *text;
} ScHeldSite;

/* Like sc_sites_load(), but parses the file again only if its text has changed. */
ScHeldSite *sc_sites_hold(ScStore *store, const char *name, GError **error);
void sc_held_site_release(ScHeldSite *held);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScHeldSite, sc_held_site_release)

/* Returns the site that a new operation at `base_url` would join under that name: the user's, or
 * the bundled one if it is for the same site, or else an empty one. With no `base_url` it is
 * sc_sites_load(). */
ScSite *sc_sites_load_at(ScStore *store, const char *name, const char *base_url, GError **error);

/* Whether the home holds a spec of that name. */
bool sc_sites_installed(ScStore *store, const char *name);

/* Returns the names of the specs in the home, sorted. */
char **sc_sites_names(ScStore *store, GError **error);

/* Returns those names together with the bundled public sites', sorted. */
char **sc_sites_known_names(ScStore *store, GError **error);

/* Returns the path that the spec of that name has, or would have. */
char *sc_sites_path(const ScStore *store, const char *name);

/* Returns the notes for callers, which are NAME.md up to "## Maintainer notes", or NULL. */
char *sc_sites_notes(ScStore *store, const char *name);

/* Stores the notes that came with a spec, or removes earlier ones if `notes` is NULL. A file that
 * the user wrote or edited is left as it is. */
bool sc_sites_offer_notes(ScStore *store, const char *name, const char *notes, GError **error);

/* Changes a site under its lock: `change` gets it as it now is on disk, and if it returns true
 * the result is checked and saved atomically. Where there is no such site, it gets an empty one
 * at `base_url`; a NULL `base_url` makes that SC_ERROR_UNKNOWN. */
typedef bool (*ScSiteChange)(ScSite *site, void *user_data, GError **error);
bool sc_sites_change(ScStore *store, const char *name, const char *base_url, ScSiteChange change,
                     void *user_data, GError **error);

/* Adds or replaces an operation that was just learned, and forgets the facts about the one it
 * replaces. `base_url` is used only for a new site. An operation that an agent made never
 * replaces one that is not an agent's, or hides a bundled site (SC_ERROR_FORBIDDEN). */
bool sc_sites_put_operation(ScStore *store, const char *name, const char *base_url,
                            const ScOperation *operation, GError **error);

/* Replaces an operation after a heal or a revert, provided that it still has `expected_hash`;
 * otherwise fails with SC_ERROR_FAILED. Its facts and its restrictions stay. */
bool sc_sites_replace_operation(ScStore *store, const char *name, const char *expected_hash,
                                const ScOperation *operation, GError **error);

/* Installs a whole spec. If the home has that site already, the spec's operations are added to it,
 * replacing those of the same names. If the name belongs to a site at another address, fails with
 * SC_ERROR_INPUT. */
bool sc_sites_install(ScStore *store, const ScSite *site, GError **error);

/* Removes one operation or, if `operation` is NULL, the site with its notes, session and
 * records. */
bool sc_sites_remove(ScStore *store, const char *name, const char *operation, GError **error);
