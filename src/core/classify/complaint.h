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

/* Returns whether sites list their errors under this key. */
bool sc_is_error_key(const char *key);

/* Returns whether the object has `ok: false` or `success: false`. */
bool sc_denies_success(const ScJson *object);

/* What an error's words are about. */
typedef enum {
    SC_WORDING_NONE,
    SC_WORDING_STALE_REQUEST, /* an unknown query, field or parameter */
    SC_WORDING_LIMIT,
    SC_WORDING_SIGN_IN,
    SC_WORDING_NOT_FOUND,
    SC_WORDING_SERVER,
} ScWording;

/* Returns what the text is about. Sites echo what they were sent, so the values of `arguments`,
 * which may be NULL, do not count. */
ScWording sc_wording_of(const char *text, const ScJson *arguments);

/* Returns whether the text plainly tells its reader to sign in. This is narrower than
 * SC_WORDING_SIGN_IN, so that it can be asked of text that is not known to be an error. */
bool sc_asks_to_sign_in(const char *text, const ScJson *arguments);

/* Returns the text with the values of `arguments` blanked out. */
char *sc_without_arguments(const char *text, const ScJson *arguments);

/* Returns the start of what an answer says: a page's visible text, or any other body as it is. */
char *sc_answer_words(ScAnswer *answer);
