/* Says why a request cannot be learned, and what to try. Private to this folder. */
#pragma once

#include "infer/filter.h"

/* Sets the error for a capture in which no request is worth trying, and returns false. */
bool sc_refuse_no_request(const ScLesson *lesson, GError **error);

/* Sets the error for an example that has no place, with the likeliest cause, and returns false. */
bool sc_refuse_unplaced(ScStudy *study, const ScDraft *draft, const ScExample *example,
                        const ScFilter *filter, GError **error);

/* Fails if the request may change something and the lesson takes it for a read. */
bool sc_check_may_replay(const ScLesson *lesson, const ScExchange *exchange, GError **error);

/* Fails if a constant may follow the arguments, which the runs do not show: a short example that
 * stays in a write, or, with one run, an id that an argument seems to look up. */
bool sc_check_constants(ScStudy *study, const ScDraft *draft, GError **error);

/* Returns the method and the path, such as "POST /api/items". */
char *sc_exchange_label(const ScExchange *exchange);

/* Fails if the trigger has a hole in its host. No slot can change the host, so every call would
 * go to the example's. */
bool sc_check_host_is_fixed(const ScLesson *lesson, GError **error);
