/* A client of one site, for one piece of work: the credentials that its requests carry and the
 * rules that they keep. Everything that talks to a site does so through one. */
#pragma once

#include "browser/habits.h"
#include "classify/classify.h"
#include "extract/answer.h"
#include "http/sink.h"
#include "policy/access.h"
#include "policy/redact.h"
#include "store/sessions.h"
#include "transport/runtime.h"

/* What the client has cost so far. */
typedef struct {
    int requests;
    int browser_launches;
    int page_loads;
    gint64 bytes;
    gint64 waited_ms; /* for the site's pace */
} ScCost;

/* The files of one call. */
typedef struct {
    ScSink *sink;       /* takes the answer of an operation that gives a file; or NULL */
    GPtrArray *uploads; /* of ScUpload; or NULL */
} ScFiles;

typedef struct {
    ScRuntime *runtime;          /* borrowed */
    ScStore *store;              /* the runtime's */
    const ScSite *site;          /* borrowed; NULL for a page that belongs to no site */
    ScStoredSession *session;    /* NULL when the stored session is not in use */
    ScCredentials *credentials;  /* never NULL; the session's if there is one */
    ScCredentials *at_start;     /* the first credentials, which must stay redacted */
    ScAccess *access;            /* NULL when any address will do */
    bool obeys_robots;           /* robots.txt on every hop, with its Crawl-delay */
    bool names_itself;           /* sends our own user agent in place of a browser's */
    bool basic_refused;          /* the last request with the session's Basic password got a 401 */
    bool login_checked;          /* the site has shown, before a write, that the login is alive */
    const ScFiles *files;        /* borrowed; may be NULL */
    const char *revalidates_for; /* the operation whose GETs are conditional; may be NULL */
    ScCost cost;
    ScHabits *habits; /* of the pages that it has loaded; NULL before the first */

    /* These describe the last SC_ERROR_RATE that came as an error, and not as an answer. */
    gint64 retry_after_ms;
    bool held_back; /* our own pace refused the request, not the site */

    /* Private to this folder. */
    char *page_user_agent;    /* the operation's user agent, for its site's pages */
    ScCredentials *as_guest;  /* the cookies set by other ports of the site's host */
    ScCredentials *at_write;  /* those with which a write last left; or NULL */
    GHashTable *secrets_sent; /* a set of char * */
    GHashTable *handshakes;   /* the latest value for each origin and header */
    GHashTable *robots;       /* the ScRobots of each origin */
    char *turned_key;         /* names the page that a pager's control last led to; or NULL */
    ScResponse *turned_page;
    bool passed_wall;
} ScClient;

/* Makes a client with the site's stored session, where the rules allow one. The rules depend on
 * whether `op` was pulled, made by an agent or made with `save`. With no `op`, the addresses count
 * as the caller's own input, which over MCP is an agent's. Neither `site` nor `op` needs to be
 * saved. Fails only if the home cannot be read. */
ScClient *sc_client_new(ScRuntime *runtime, const ScSite *site, const ScOperation *op,
                        GError **error);
void sc_client_free(ScClient *client);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScClient, sc_client_free)

/* Sends a copy of these credentials from now on, or none for NULL, and leaves the stored session
 * alone. It serves to prove an operation with a capture's credentials, or to ask as a signed-out
 * visitor. */
void sc_client_use_credentials(ScClient *client, const ScCredentials *credentials);

/* Replaces the present credentials by a copy of these, as a change that will be saved to the
 * session. */
void sc_client_update_credentials(ScClient *client, const ScCredentials *credentials);

/* Takes over a session that was read later, in place of the one that it holds. */
void sc_client_take_session(ScClient *client, ScStoredSession *session);

/* Adds a value that is no stored credential, such as a password, to those that are redacted. */
void sc_client_note_secret(ScClient *client, const char *secret);

/* Writes the cookies and secrets that have changed to the stored session, unless the user has
 * logged out meanwhile. */
bool sc_client_save(ScClient *client, GError **error);

/* Fails if the answer to a request for `url` is a wall, a limit, a sign-in or an outage. For a
 * limit, it keeps the wait that the site asked for in `retry_after_ms`. */
bool sc_client_check_answer(ScClient *client, ScAnswer *answer, const char *url, GError **error);

/* Returns a redactor for every credential that the client holds, began with, or has looked up and
 * sent. */
ScRedactor *sc_client_redactor(const ScClient *client);

/* Rids a write's data and reason of the credentials that were sent, and of the tokens that its
 * answer may have issued. Many sites answer with a page or a form, which holds the next one. */
void sc_client_redact_write(const ScClient *client, const ScJson *arguments, ScVerdict *verdict);

/* Redacts the message and the advice of the error in *error, if there is one. */
void sc_client_redact_error(const ScClient *client, GError **error);
