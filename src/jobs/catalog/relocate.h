/* `--base`: moving a spec to the user's own installation of a program, and trying whether its
 * reads answer there. */
#pragma once

#include "spec/spec.h"
#include "transport/runtime.h"

/* Moves the site to `given`, a base as sc_base_url_parse() returns it. If the spec has `basePaths`
 * and its first read does not answer at `given`, the site goes to the first of those paths where it
 * does. If it answers nowhere, a line is added to the array `warnings`. Fails if an operation's
 * request is not on the site's base, and so would not move. */
bool sc_relocate(ScRuntime *runtime, ScSite *site, const char *given, ScJson *warnings,
                 GError **error);

/* These move the site to an address as the user gave it, and send nothing. The second fails if an
 * operation would stay behind. */
bool sc_site_move(ScSite *site, const char *base_url, GError **error);
bool sc_site_move_whole(ScSite *site, const char *base_url, GError **error);

/* Whether it is a tier-1 read whose examples are enough to call it. */
bool sc_anonymous_call_is_possible(const ScOperation *operation);

/* Calls the read with its examples, with no cookies, no healing and no record, and fails if it
 * gives no data. Neither the site nor the operation needs to be saved. */
bool sc_anonymous_call(ScRuntime *runtime, const ScSite *site, const ScOperation *operation,
                       GError **error);

/* Returns the site's first read that a guest can make over plain HTTP, or NULL. */
const ScOperation *sc_site_first_triable(const ScSite *site);

/* Whether that read, which the site must have, answers under `base`. */
bool sc_site_answers_at(ScRuntime *runtime, const ScSite *original, const char *base,
                        GError **error);
