/* Waiting for a page to go quiet. */
#pragma once

#include "browser/tab.h"

typedef enum {
    SC_WAIT_FAILED, /* with an error */
    SC_WAIT_DONE,
    SC_WAIT_QUIET,
    SC_WAIT_TIME_UP,
} ScWaitEnd;

typedef struct {
    gint64 quiet_ms;                  /* how long without requests makes the page quiet */
    gint64 longest_ms;                /* cut to the tab's timeout */
    bool (*is_done)(void *user_data); /* ends the wait early; may be NULL */
    void *user_data;
} ScWait;

/* Waits until `is_done` says so, the page is quiet, or the time is up. A page counts as quiet
 * before `quiet_ms` if it can be seen to have nothing scheduled. */
ScWaitEnd sc_wait(ScTab *tab, const ScWait *wait, GError **error);

/* Lets the page run for this long. */
bool sc_wait_fixed(ScTab *tab, gint64 milliseconds, GError **error);
