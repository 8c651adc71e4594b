/* Follows a list through the pages of every visit. What stays the same while the arguments change
 * is the frame, however it is worded, and what varies is the result. */
#pragma once

#include "proof/pages.h"
#include "table/groups.h"

typedef struct {
    GPtrArray *groups; /* for each visit its ScGroup, accounted for; NULL where it has no rows */
    char *items;       /* finds just those rows on every page */
    int cost;          /* of that selector: see sc_locate() */
    bool is_steady;    /* every contrasted page has these very rows */
    bool is_alike;     /* or these rows with other numbers in them */
    bool echoes;       /* each row that varies shows a word of its arguments */
} ScShownList;

/* Starts from an accounted group on the page of `visit`. `anchor` is a node that stays in a row, or
 * NULL. Returns NULL if no one selector finds the rows on all pages. */
ScShownList *sc_list_follow(const ScPages *pages, guint visit, const ScGroup *group,
                            const ScNode *anchor, bool joins_tables);
void sc_shown_list_free(ScShownList *list);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScShownList, sc_shown_list_free)

static inline const ScGroup *sc_list_group(const ScShownList *list, guint visit)
{
    return list->groups->pdata[visit];
}

/* Returns the group with the most rows. */
const ScGroup *sc_list_fullest(const ScShownList *list);

/* Returns up to `most` rows from each page. The first is the one at `first` on that visit's page.
 */
ScRowSample sc_list_sample(const ScShownList *list, const ScPages *pages, guint visit, guint first,
                           guint most);

typedef enum {
    SC_NOT_CAPTIONED,
    SC_CAPTIONED_SERIES, /* several values of one form, as for the days of a week */
    SC_CAPTIONED_RECORD,
} ScCaptioned;

/* Whether most of what varies in the rows has a caption that no other row has, and each example. */
ScCaptioned sc_rows_captioned(const ScPages *pages, const ScGroup *group);
