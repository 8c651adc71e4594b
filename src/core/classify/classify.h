/* Decides what an answer means: ok, drift, auth, rate, blocked, input or error. */
#pragma once

#include "classify/verdict.h"

/* Classifies the answer to a read or a write (by `op->read_only`) and extracts its data. `now` is
 * for Retry-After dates. Never NULL: a bad recipe or a limit is a verdict with that error. A
 * server's failure has the code SC_ERROR_SERVER.
 *
 * For a write, give the first answer when `sc_success_judges_first_hop()` says so or the redirect
 * must not be followed, and otherwise the last, with `redirected` set. */
ScVerdict *sc_classify(const ScOperation *op, ScAnswer *answer, const ScJson *arguments,
                       gint64 now);

/* Does the same, given the ScAnswer of each lookup that came before a write. An alert that one of
 * those pages showed already is not about the write. */
ScVerdict *sc_classify_after(const GPtrArray *earlier, const ScOperation *op, ScAnswer *answer,
                             const ScJson *arguments, gint64 now);

/* Classifies an answer with no operation to go by, such as a page, a lookup or a script. It is ok
 * unless it is a wall, a limit, a sign-in or a server's failure. Other statuses, 404 among them,
 * are left to the caller. `requested_url` is where the request was first sent. */
ScVerdict *sc_classify_access(ScAnswer *answer, const char *requested_url, gint64 now);
