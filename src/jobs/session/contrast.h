/* Asks a site the same thing with a login and without, and says how the answers differ. */
#pragma once

#include "extract/answer.h"
#include "transport/client.h"

/* One answer to a question, reduced to what is compared. */
typedef struct {
    ScAnswer *answer; /* NULL if a lookup failed first */
    int status;       /* 0 without an answer */
    bool refused;     /* the site asked for a sign-in */
    ScJson *data;     /* the rows, or NULL if none could be extracted */
} ScSample;

/* What to ask the site; everything is borrowed. With a `path`, the question is a GET of it on the
 * operation's origin, with the operation's credentials. Without one, it is the operation itself,
 * which must be a read, with `arguments`. */
typedef struct {
    const ScOperation *op;
    const char *path;
    const ScJson *arguments;
    int tier;
} ScQuestion;

/* Makes a sample from a response that is already here. `op` is NULL for a page that belongs to
 * no operation. Fails if the response is a wall, a rate limit or an outage, since those say
 * nothing about the login. */
ScSample *sc_sample_new(const ScResponse *response, const char *requested_url,
                        const ScOperation *op, const ScJson *arguments, GError **error);
void sc_sample_free(ScSample *sample);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScSample, sc_sample_free)

/* Sends the question with the client's credentials. Fails as sc_sample_new() does, or if the
 * site cannot be reached. */
ScSample *sc_sample_ask(ScClient *client, const ScQuestion *question, GError **error);

/* The same with no credentials at all. */
ScSample *sc_sample_ask_signed_out(ScClient *client, const ScQuestion *question, GError **error);

/* Whether the status is 2xx and the answer is not a sign-in page. */
bool sc_sample_is_good(const ScSample *sample);

/* The ways in which the two answers can differ, from the cheapest to test in a call to the
 * costliest. */
typedef enum {
    SC_CONTRAST_NONE,
    SC_CONTRAST_REFUSAL,  /* signed out, the site asks for a sign-in */
    SC_CONTRAST_SIGN_OUT, /* only the signed-in page offers to sign out */
    SC_CONTRAST_STATUS,   /* signed out, the site answers with an error */
    SC_CONTRAST_SIGN_IN,  /* only the signed-out page offers to sign in */
    SC_CONTRAST_ROWS,     /* signed out, there are fewer rows */
    SC_CONTRAST_DATA,     /* the data differs, which means something only if it holds still */
} ScContrast;

/* Returns the cheapest difference between the two. For SC_CONTRAST_SIGN_OUT and
 * SC_CONTRAST_SIGN_IN, `marker`, unless NULL, gets a selector that matches only the signed-in
 * page. */
ScContrast sc_contrast(const ScSample *signed_in, const ScSample *signed_out, char **marker);

/* Convert to and from the names in a spec's `signedIn.by`. An unknown name is SC_CONTRAST_NONE. */
const char *sc_contrast_name(ScContrast contrast);
ScContrast sc_contrast_from_name(const char *name);
