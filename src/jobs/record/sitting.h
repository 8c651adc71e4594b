/* One sitting at the window: from its opening until the user saves or closes it. */
#pragma once

#include "record/hold.h"
#include "record/picks.h"

typedef struct {
    bool writes;
    GPtrArray *actions; /* as recording/actions.h describes */
    ScPicks *picks;
    ScHold *hold;
    ScMatch *match; /* the request that the user has called a read, or NULL */
    char *url;      /* the address showing */
    bool is_picking;
    bool typed_secret; /* since the last action */

    /* These two are for the end. */
    bool may_have_signed_in;
    ScCredentials *credentials;
} ScSitting;

void sc_sitting_free(ScSitting *sitting);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScSitting, sc_sitting_free)

/* Shows `url` with the overlay, and returns when the user saves. For a write, `match` is then set
 * if the last action lets GETs out. A window that is closed first is SC_ERROR_CANCELLED. */
ScSitting *sc_sitting_hold(ScBrowser *browser, const char *url, const ScCredentials *credentials,
                           bool writes, const ScMatch *match, GError **error);

/* Whether there is enough to learn from. */
bool sc_sitting_can_save(const ScSitting *sitting);

/* Returns what the overlay shows, a View of browser/page/overlay.js. */
ScJson *sc_sitting_view(const ScSitting *sitting);
