/* The rules for what may leave the browser during a run. They need no browser to be tested. */
#pragma once

#include "browser/orders.h"

/* Where a run stands when a request is made. */
typedef struct {
    const ScRun *run;
    bool acting;  /* a step that could change something has started */
    bool going;   /* the request loads the trigger's page, or that of a `goto` before the write */
    bool opening; /* the latest action was a step marked `opens` */
    bool writing; /* it was the last action */
    bool unasked; /* the page is known to send such a request with no step */
    bool redirected;   /* the request is a later hop of another */
    bool challenged;   /* the page showing is a bot wall's challenge, and no step has touched it */
    const char *typed; /* by the latest action, if the next step picks a suggestion; or NULL */
} ScGuard;

/* Whether the run is a read, at learning or at tier 3. */
bool sc_run_reads(const ScRun *run);

/* Whether the run's mode is one in which a write must not leave the browser. */
bool sc_run_guards_writes(const ScRun *run);

/* Whether the request is the one that the run is about. */
bool sc_run_targets(const ScRun *run, const ScRequest *request, ScResourceKind kind);

/* Whether the request's path, query or body holds one of the values of `arguments`, an object. */
bool sc_request_holds_argument(const ScRequest *request, const ScJson *arguments);

/* Whether one of them is a whole value of the request. Rows that a page reports back hold an
 * argument too, but only inside longer values. */
bool sc_request_sends_argument_whole(const ScRequest *request, const ScJson *arguments);

/* Whether the two are the same request but for the time, as polling sends them. */
bool sc_request_repeats(const ScRequest *request, const ScRequest *earlier);

/* Whether both are GETs of one path, and the later query asks for nothing new. An
 * editor asks so whether its file has changed, before it saves. */
bool sc_request_reads_again(const ScRequest *request, const ScRequest *earlier);

/* Returns the index of the last step that is no wait, or -1. */
int sc_steps_last_action(const GPtrArray *steps);

/* Whether the request may be sent. docs/browser.md has the rules as a table. */
bool sc_guard_allows(const ScGuard *guard, const ScRequest *request, ScResourceKind kind);

/* If the guard held a request that a step before `failed_step` may have needed, names it in the
 * error's advice, with the flag that lets it out. */
void sc_advise_on_held(const ScCapture *capture, const GPtrArray *steps, int failed_step,
                       GError **error);

/* Returns a digest that identifies a confirm() without holding its text. It covers the page's
 * origin, the step, and the question with the arguments taken out. */
char *sc_confirm_digest(const char *url, int step, const char *question, const ScJson *arguments);
