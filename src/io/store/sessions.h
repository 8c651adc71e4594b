/* Stored cookies and secrets. They belong to a site's name together with the scope of its base
 * URL, so another spec that takes the name gets none of them. They are sealed: see seal.h. */
#pragma once

#include "store/store.h"
#include "traffic/credentials.h"

/* A copy of a stored session, as one call or command holds it. */
typedef struct {
    char *site;
    char *scope;
    ScCredentials *credentials; /* change these in place, then call sc_sessions_save() */
    ScJson *sign_in;            /* what sc_sessions_sign_in() recorded; NULL with no login */

    ScCredentials *saved; /* private: what is stored, to find the changes */
    gint64 generation;    /* private: the count of logins and logouts when it was loaded */
} ScStoredSession;

void sc_stored_session_free(ScStoredSession *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScStoredSession, sc_stored_session_free)

/* Returns a text that differs for each account, and for nobody. What is kept of a site's answers is
 * named by it, so that no login meets another's rows. */
char *sc_session_account(const ScStoredSession *session);

/* Whether one session serves both URLs. */
bool sc_session_same_scope(const char *one, const char *other);

/* Reads the session afresh; it is empty if none is stored. `base_url` is the site's or, before
 * the site has a spec, any address on it. */
ScStoredSession *sc_sessions_load(ScStore *store, const char *site, const char *base_url,
                                  GError **error);

/* Stores only what changed since it was loaded or last saved, cookie by cookie, so that calls
 * running side by side lose nothing. Stores nothing if the user has logged in or out meanwhile. */
bool sc_sessions_save(ScStore *store, ScStoredSession *session, GError **error);

/* Records a login: replaces all that is stored with session->credentials, and keeps `sign_in`, an
 * object that says how the login was made. A `renewal` is a login made to recover a call, and
 * stores nothing if the user has logged in or out meanwhile. The cut answers of another account go.
 */
bool sc_sessions_sign_in(ScStore *store, ScStoredSession *session, const ScJson *sign_in,
                         bool renewal, GError **error);

/* Removes the site's secrets from every file of the home: its session in every scope, its captures,
 * kept results and handshake values. Sets `*held`, unless `held` is NULL, to whether there were any
 * cookies or secrets. */
bool sc_sessions_log_out(ScStore *store, const char *site, bool *held, GError **error);

/* Returns the sites that hold a session in the scope of `url`, those with a login first. A NULL
 * `url` gives every site that holds one. */
char **sc_sessions_sites(ScStore *store, const char *url, GError **error);

/* Returns the cookies and secrets of every site. They are for redacting, and must never be sent. */
ScCredentials *sc_sessions_everything(ScStore *store, GError **error);
