/* What a capture shows: its page, its answers, and whether the site really gave them. */
#pragma once

#include "extract/answer.h"
#include "traffic/capture.h"

/* The first hop of the page that was showing at the end, or NULL. */
const ScExchange *sc_capture_page(const ScCapture *capture);

/* The answer at the end of the exchange's redirects, or NULL if none came or it was not kept. */
ScAnswer *sc_capture_answer(const ScCapture *capture, const ScExchange *exchange);

/* The page as the browser drew it, or NULL if no browser did. */
ScAnswer *sc_capture_drawn_page(const ScCapture *capture);

/* False, with the error of that class, if the exchange ended in a wall, a sign-in, a limit or a
 * server's failure. NULL passes. */
bool sc_capture_check_access(const ScCapture *capture, const ScExchange *exchange, GError **error);

/* The same, and any other error status is SC_ERROR_NO_PAGE. */
bool sc_capture_check_answered(const ScCapture *capture, const ScExchange *exchange,
                               GError **error);

/* The first request to the page's own site that the steps sent and the guard stopped, or NULL. */
const ScExchange *sc_capture_stopped_action(const ScCapture *capture);

/* "GET https://host/path", without the query. */
char *sc_request_line(const ScRequest *request);
