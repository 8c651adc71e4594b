/* Proposes tables, and returns those that pass the checks, in the scorer's order. Each has been
 * read in every visit. */
#pragma once

#include "proof/pages.h"

/* Returns the tables in which one row holds all the `wants`, with a column for each. Fails with
 * SC_ERROR_INPUT and the true cause if there is none. */
GPtrArray *sc_propose_wanted(const ScPages *pages, const ScJson *wants, GError **error);

/* Returns at most `limit` of the pages' lists, and their record. If any of these varies with the
 * arguments, those that do not are left out. */
GPtrArray *sc_propose_unaided(const ScPages *pages, guint limit);

/* Returns at most `limit` lists of one page, with selectors for all of its markup. */
GPtrArray *sc_propose_lists(ScAnswer *page, guint limit);

/* Returns the table of the rows that the user's selector finds on the first page, with columns
 * suggested for it. Fails with SC_ERROR_INPUT if the selector is bad or finds nothing. */
ScTable *sc_propose_columns(const ScPages *pages, const char *items, GError **error);

/* Does what the first two do, for answers that are data or have data embedded in them. */
GPtrArray *sc_propose_data(const ScEvidence *evidence, guint limit, GError **error);
