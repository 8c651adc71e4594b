/* Keeps a lost login from passing for a smaller answer, and gets the login back.
 *
 * Learning:  sc_session_learn_check(), once the operation is proved and before it is saved.
 * Calling:   sc_session_require(), send, sc_session_confirm(); and on any `auth`, from these or
 *            from the site, start again for as long as sc_session_recover() returns true. */
#pragma once

#include "extract/answer.h"
#include "traffic/capture.h"
#include "transport/client.h"

/* Whether the client carries a login, as far as can be told without asking the site. */
bool sc_session_has_login(ScClient *client);

/* Sets `learned_logged_in` and `signed_in` of a new operation, whose params have their examples,
 * by asking the site with and without the client's credentials. It never sends a write, and sends
 * nothing at all for a client that has no login. When it finds no way to tell a lost login, it says
 * so in `warnings`, an array. Fails only when cancelled. */
bool sc_session_learn_check(ScClient *client, ScOperation *op, const ScCapture *capture,
                            ScJson *warnings, GError **error);

/* Call this before sending. Fails with SC_ERROR_AUTH if the operation was learned signed in and
 * the client has no login. For a write it also asks the site whether the login is alive, if a
 * check was learned. */
bool sc_session_require(ScClient *client, const ScOperation *op, GError **error);

/* Whether the write's own lookups fail for a guest, so that it cannot leave as one. */
bool sc_session_is_shown_by_lookups(const ScOperation *write);

/* Call this after a read was answered at `tier`, before the answer is classed as ok, input,
 * drift or a bare 403. Fails with SC_ERROR_AUTH if the login is dead, and with another error if
 * the site could not be asked. It sends nothing for an operation with no `signed_in`, or when
 * the answer itself shows the login. `answer` is NULL if a lookup or a step failed first. */
bool sc_session_confirm(ScClient *client, const ScOperation *op, const ScJson *arguments,
                        ScAnswer *answer, int tier, GError **error);

/* What one call has tried. Start with all zeros. */
typedef struct {
    bool tried_sign_in;
    bool signed_in_again;
    bool tried_reload;
} ScRecovery;

/* Tries the ways that are left, each once: importing again from the remembered profile or
 * running the remembered sign-in, and then reloading the operation's page for fresh tokens.
 * Returns true when the client's credentials changed, so that the call is worth another try.
 * Otherwise it adds the causes and the next step to `*auth_error`, which holds the failure so
 * far. */
bool sc_session_recover(ScClient *client, const ScOperation *op, const ScJson *arguments,
                        ScRecovery *recovery, GError **auth_error);
