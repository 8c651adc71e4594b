/* Decides what leaves the window of a recording.
 *
 * For a write, nothing leaves that the user may have caused. The page's own requests go only while
 * it is loading, and the overlay takes no input then, so the two can never be confused. For a read,
 * only a form that posts and is no search is held. */
#pragma once

#include "browser/tab.h"

typedef struct {
    /* The owner sets these, and they are borrowed. */
    ScTab *tab;
    const GPtrArray *actions;
    bool writes;
    const ScMatch *match; /* a read's request that may leave although it is unsafe; or NULL */

    bool is_loading;
    bool is_paused;
    const ScExchange *held;   /* what is likeliest to be the last action's request; or NULL */
    const ScExchange *opener; /* a GET of that action, which the user may let out; or NULL */

    /* Private to hold.c. */
    int documents;     /* how many the tab had shown when loading began */
    gint64 loading_ms; /* when it began, or the page was last seen unparsed */
    gint64 acted_at;
    GPtrArray *own;      /* the ScExchange that the page sent by itself */
    GPtrArray *kept;     /* those that were stopped or are waiting */
    GHashTable *waiting; /* the GETs among them that may still go */
} ScHold;

/* Starts out loading, if it is for a write. */
ScHold *sc_hold_new(const GPtrArray *actions, bool writes);
void sc_hold_free(ScHold *hold);

/* The judge of ScTabOptions. Its user data is the ScHold. */
ScRuling sc_hold_judge(ScExchange *exchange, void *user_data);

/* Call this often. It ends the loading once the page is quiet, and returns whether it has now. */
bool sc_hold_end_loading(ScHold *hold);

/* Says that the user did something at that time, so earlier requests are not its doing. */
void sc_hold_note_action(ScHold *hold, gint64 at);

/* Whether `held` is a form's submission or a link's page, so that its action did nothing else. */
bool sc_hold_undid_action(const ScHold *hold);

/* Starts loading: the GETs that are waiting go out, with the reads that follow from them. */
void sc_hold_open(ScHold *hold);

/* While it is paused, all leaves but a repeat of what was stopped. */
void sc_hold_pause(ScHold *hold, bool is_paused);

/* Says that the user has typed during the pause, so that a repeat is now their own doing. */
void sc_hold_forget(ScHold *hold);
