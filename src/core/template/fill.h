/* Fills the slots of a stored request, giving the request that is sent. */
#pragma once

#include "spec/spec.h"
#include "traffic/credentials.h"

/* What slots are filled from. Everything is borrowed, and any pointer may be NULL. */
typedef struct {
    const ScJson *arguments; /* an object, already checked, with defaults applied */
    const ScCredentials *credentials;
    GHashTable *found; /* const ScSlot * -> ScJson *: the values of lookups and handshakes */
    GHashTable *pages; /* const ScSlot * -> const ScDocument *: the page of each slot's form */
    gint64 now;
    const char *seed; /* any unguessable text: the same seed gives the same UUIDs */
    bool dry;         /* writes [cookie:NAME], [session:NAME] and [lookup:NAME] for those values */
} ScValues;

typedef struct {
    ScRequest *request;        /* with no Cookie header */
    GPtrArray *secrets;        /* of char *: credentials and looked-up tokens now in the request */
    GPtrArray *secret_headers; /* of char *: the names of the headers that hold them */
    GPtrArray *missing;        /* of char *: references, such as "session:token", with no value */
} ScFilled;

void sc_filled_free(ScFilled *filled);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScFilled, sc_filled_free)

/* These return the filled request, or fail with SC_ERROR_INPUT when an argument does not fit its
 * slot. Bytes outside the slots stay as they were captured.
 *
 * A slot that has no value keeps the stored text, with two exceptions: an omitted cursor is
 * emptied, and a header that holds only a reference or a handshake is left out. */
ScFilled *sc_template_fill(const ScOperation *operation, const ScValues *values, GError **error);
ScFilled *sc_template_fill_lookup(const ScLookup *lookup, const ScValues *values, GError **error);

/* Returns the name of the param that takes its value from the page before, or NULL if there is
 * none. */
const char *sc_template_cursor(const ScOperation *operation);

/* Fails with SC_ERROR_INPUT if a slot of the operation or of a lookup can never be filled. */
bool sc_template_check(const ScOperation *operation, GError **error);
