/* Holds the rows of a recipe that the user wrote against the page. */
#pragma once

#include "proof/pages.h"

/* Returns a phrase on how the rows that were `read` in the first visit and in the held-out ones
 * differ from those that their pages show, or NULL if they were not seen to. */
char *sc_compare_with_page(const ScPages *pages, const ScTable *read);

/* Fails with SC_ERROR_DRIFT if they differ, and with SC_ERROR_FAILED if the page has nothing to
 * compare them with. It may draw only the first rows of some data and, with `may_go_on`, later ones
 * too. */
bool sc_check_against_page(const ScPages *pages, const ScJson *rows, const ScRecipe *recipe,
                           bool may_go_on, GError **error);

/* Whether the rows that a recipe reads in the server's HTML stand for those that it reads in the
 * drawn page. They do if they are the same rows, of which scripts rewrote a few values. With
 * `may_go_on`, the page may have added later ones. */
bool sc_rows_stand_for(const ScJson *sent, const ScJson *drawn, bool may_go_on);
