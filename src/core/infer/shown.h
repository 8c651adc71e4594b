/* Reads the text that a person saw on a page. Private to this folder. */
#pragma once

#include "extract/answer.h"
#include "traffic/capture.h"

/* Returns the visible text of an HTML answer, on one line. It is "" for NULL or another kind of
 * answer. */
char *sc_shown_text(ScAnswer *answer);

/* Returns the same for the page as the browser had drawn it at the end of the run. */
char *sc_shown_at_end(const ScCapture *capture);

/* Returns the same for the run's documents as the server sent them. */
char *sc_shown_as_served(const ScCapture *capture);

/* Returns whether such a text shows the value, and not as part of a longer word or number. */
bool sc_shown_holds(const char *shown, const char *value);
