/* Keeps count of a run through a list: which rows and pages have come, and whether that is all. */
#pragma once

#include "paging/cursor.h"

typedef struct ScListProgress ScListProgress;

/* `before` is the number of rows before the run's first page, or -1 if that is not known. */
ScListProgress *sc_list_progress_new(gint64 before);
void sc_list_progress_free(ScListProgress *progress);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScListProgress, sc_list_progress_free)

/* Returns whether a page with these rows has been added. */
bool sc_list_progress_has_page(const ScListProgress *progress, const ScRecipe *recipe,
                               ScAnswer *answer, const ScJson *rows);

/* Returns whether each of these rows has been added, in whatever order. */
bool sc_list_progress_has_rows(const ScListProgress *progress, const ScRecipe *recipe,
                               ScAnswer *answer, const ScJson *rows);

/* Adds a page, and returns those of its rows that no earlier page had. Rows with no key are dropped
 * only from the page's start, where a list that has moved repeats them. */
ScJson *sc_list_progress_add(ScListProgress *progress, const ScRecipe *recipe, ScAnswer *answer,
                             const ScExtraction *extraction);

/* Compares two reads of one page. If a row has been deleted in between, from this page or an
 * earlier one, the rest have moved up. Returns how many have come in at the page's end, or -1 if
 * the two have no row in common. Rows are known by their field `key`, or whole if that is NULL. */
gssize sc_rows_count_slipped(const ScJson *before, const ScJson *again, const char *key);

/* Adds a page that was read again, and returns those of its last `count` rows that no earlier page
 * had, and that the `following` one, which is yet to be added, does not have. */
ScJson *sc_list_progress_add_slipped(ScListProgress *progress, const ScRecipe *recipe,
                                     ScAnswer *answer, const ScJson *rows, size_t count,
                                     const ScJson *following);

/* Notes the total that a page gives, or -1. Returns by how many rows it has fallen since the last.
 */
gint64 sc_list_progress_note_total(ScListProgress *progress, gint64 total);

/* The site's latest total, or -1. */
gint64 sc_list_progress_total(const ScListProgress *progress);

/* How many rows the total says are still to come. It is 0 where there is nothing to compare. */
gint64 sc_list_progress_missing(const ScListProgress *progress);

/* Whether exactly as many rows have come as a total says that never changed. */
bool sc_list_progress_reached_total(const ScListProgress *progress);
