/* What a capture shows: its page, its answers, and whether the site really gave them. */
#pragma once

#include "extract/answer.h"
#include "traffic/capture.h"

/* Returns the request for the page that was showing at the end, before any redirect. Returns NULL
 * if no page answered. */
const ScExchange *sc_capture_page(const ScCapture *capture);

/* Returns the answer at the end of the exchange's redirects, or NULL if none came or its body was
 * not kept. `exchange` may be NULL. */
ScAnswer *sc_capture_answer(const ScCapture *capture, const ScExchange *exchange);

/* Returns the request for a page whose refresh led to the one that was showing at the end, or NULL.
 */
const ScExchange *sc_capture_refreshing_page(const ScCapture *capture);

/* Returns the encoding in which the browser read `page`, its answer, if that declares none and is
 * not UTF-8. Otherwise returns NULL. */
const char *sc_capture_guessed_charset(const ScCapture *capture, const ScAnswer *page);

/* Returns the page as the browser drew it, or NULL if no browser ran. */
ScAnswer *sc_capture_drawn_page(const ScCapture *capture);

/* Fails, with the error of that class, if the exchange ended in a wall, a sign-in, a rate limit or
 * a server's failure. A NULL exchange passes. */
bool sc_capture_check_access(const ScCapture *capture, const ScExchange *exchange, GError **error);

/* Fails as sc_capture_check_access() does, and also for JSON that is cut short. Any other error
 * status is SC_ERROR_NO_PAGE. */
bool sc_capture_check_answered(const ScCapture *capture, const ScExchange *exchange,
                               GError **error);

/* Returns the likeliest action among the requests to the page's own site that the steps sent and
 * the guard stopped, or NULL if there is none. A background request is never one. */
const ScExchange *sc_capture_stopped_action(const ScCapture *capture);

/* Returns "GET https://host/path", without the query. */
char *sc_request_line(const ScRequest *request);

/* Returns an unsafe request to the site, of that step or a later one, that was never sent and that
 * the page may be waiting for; or NULL. */
const ScExchange *sc_capture_unsent(const ScCapture *capture, int step);

/* Names such a request in the error's advice, with the way round it. Returns false. */
bool sc_advise_on_unsent(const ScExchange *unsent, GError **error);
