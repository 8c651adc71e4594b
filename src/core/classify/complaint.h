/* Finds the errors that an answer reports in its body, whatever its status. Private to this
 * folder. */
#pragma once

#include "extract/answer.h"

typedef struct {
    char *text;          /* the site's own words */
    int status;          /* the HTTP status that it stands for, or 0 */
    bool beside_payload; /* the answer also holds something that looks like a result */
} ScComplaint;

/* Returns the error that a JSON answer reports, or NULL. That is an error field with content, `ok`
 * or `success` set to false, an error word or status at the root, or a gRPC status. */
ScComplaint *sc_complaint_in_json(ScAnswer *answer);

/* Does the same, but passes over a field that holds what the object `sent` has under that name. A
 * saved record comes back with what it was given, which may be `"status": "rejected"`. */
ScComplaint *sc_complaint_about_write(ScAnswer *answer, const ScJson *sent);

void sc_complaint_free(ScComplaint *complaint);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScComplaint, sc_complaint_free)

/* Returns whether `root` is a GraphQL answer, or a batch of them, in which a mutation shows no sign
 * of having run although no error is listed: its result holds nothing but nulls, says `ok: false`,
 * or is of an error type. */
bool sc_graphql_result_is_unclear(const ScJson *root);
