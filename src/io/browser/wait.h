/* Waiting for a page to settle: its text has stopped changing, and nothing that could change it is
 * due. patience.c says which requests could, and page/timers.js which timers. */
#pragma once

#include "browser/tab.h"

typedef enum {
    SC_WAIT_FAILED, /* with an error */
    SC_WAIT_DONE,
    SC_WAIT_QUIET,
    SC_WAIT_TIME_UP,
    SC_WAIT_RESTLESS, /* its text would not stop changing */
} ScWaitEnd;

typedef struct {
    gint64 quiet_ms;                  /* how far ahead a timer is waited for */
    gint64 longest_ms;                /* cut to the tab's timeout */
    bool (*is_done)(void *user_data); /* ends the wait early; may be NULL */
    void *user_data;
    gint64 restless_ms; /* how long the text may go on changing; 0 for no limit of its own */
    bool expects;       /* something is known to come, so whatever might bring it is waited for */
    bool follows_up;    /* the page may poll for the rest of its rows */
    bool before_step;
    bool is_untouched; /* nothing has been done to the page since its address was loaded */
    bool has_answer;   /* the page has given what was wanted, so no slow request is needed */
} ScWait;

/* Waits until `is_done` says so, the page has settled, or the time is up. */
ScWaitEnd sc_wait(ScTab *tab, const ScWait *wait, GError **error);

/* Whether the page's text has changed in the last few seconds. */
bool sc_wait_saw_change(const ScTab *tab);

/* Lets the page run for this long. */
bool sc_wait_fixed(ScTab *tab, gint64 milliseconds, GError **error);
