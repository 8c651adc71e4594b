/* Recognises a suggested recipe that reads something, but not what the page is about. */
#pragma once

#include "learn/teaching.h"

/* Returns whether a search's answer is only an envelope around its results' HTML. A record that is
 * looked up by its address may well hold HTML with a list, and is not one. */
bool sc_reading_is_envelope(const ScTeaching *teaching, const ScProposal *proposal,
                            const ScReading *reading);

/* Sets the error that explains such an envelope, and how to get at what it holds. */
void sc_refuse_envelope(const ScTeaching *teaching, const ScProposal *proposal, GError **error);

/* Returns whether two pages that show different things are read as the very same record. */
bool sc_reading_misses_what_differs(const ScReading *reading);

/* Fails with SC_ERROR_INPUT if the adopted reading is such a record, or is a search's results as
 * one long text. */
bool sc_teaching_check_reading(const ScTeaching *teaching, GError **error);
