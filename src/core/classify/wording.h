/* Tells what a site's words are about. Private to this folder. */
#pragma once

#include "extract/answer.h"

#define SC_MAX_WORDS_BYTES 4000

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
