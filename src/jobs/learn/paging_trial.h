/* Tries one way of paging on the site, and learns from it how the list ends. */
#pragma once

#include "learn/trial.h"
#include "paging/ways.h"

#define SC_MAX_PAGING_REQUESTS 24

/* What the trials of one list share. Everything but `first_rows` is borrowed. */
typedef struct {
    ScClient *client;
    ScListPage page;      /* as it was captured */
    ScAnswer *served;     /* the HTML page that the browser was given; or NULL */
    ScAnswer *other;      /* the other example's answer; or NULL */
    ScAnswer *must_reach; /* a page that has to be among the later ones; or NULL */
    int requests_left;
    ScJson *first_rows; /* of the way that was proved, if they are not the captured ones */
} ScPagingTrial;

typedef enum {
    SC_PAGES_BROKEN,
    SC_PAGES_UNTESTED, /* the list has no second page to ask for */
    SC_PAGES_FOLLOW,
} ScPagesFinding;

/* With SC_PAGES_FOLLOW, the way's paging gains the page's size, the total, the sign of more and the
 * end, as far as they showed. */
ScPagesFinding sc_paging_trial_run(ScPagingTrial *trial, ScWay *way);
