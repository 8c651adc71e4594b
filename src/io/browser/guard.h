/* The rules for what may leave the browser during a run. They need no browser to be tested. */
#pragma once

#include "browser/run.h"

/* Where a run stands when a request is made. */
typedef struct {
    const ScRun *run;
    bool acting; /* a step that could change something has started */
    bool going;  /* on the way to the form, by a `goto` that is not last or a step that `opens` */
    bool redirected; /* the request is a later hop of another */
    bool challenged; /* the page showing is a bot wall's challenge, and no step has touched it */
} ScGuard;

/* Whether the run's mode is one in which a write must not leave the browser. */
bool sc_run_guards_writes(const ScRun *run);

/* Whether the request is the one that the run is about. */
bool sc_run_targets(const ScRun *run, const ScRequest *request, ScResourceKind kind);

/* Whether the request's path, query or body holds one of the values of `arguments`, an object. */
bool sc_request_holds_argument(const ScRequest *request, const ScJson *arguments);

/* Whether the request may be sent. docs/browser.md has the rules as a table. */
bool sc_guard_allows(const ScGuard *guard, const ScRequest *request, ScResourceKind kind);

/* Returns a digest that identifies a confirm() without holding its text. It covers the page's
 * origin, the step, and the question with the arguments taken out. */
char *sc_confirm_digest(const char *url, int step, const char *question, const ScJson *arguments);
