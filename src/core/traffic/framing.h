/* Detects an answer that arrived without a network fault and yet is incomplete. */
#pragma once

#include "base/error.h"
#include "traffic/message.h"

/* Fails with SC_ERROR_SERVER if the answer names two different lengths, is a range that
 * `request` did not ask for, or is a page that breaks off where the connection closed. The last
 * cannot happen unnoticed over HTTP/2 or later, for which `is_multiplexed` is true. */
bool sc_response_check_whole(const ScResponse *response, const ScRequest *request,
                             bool is_multiplexed, GError **error);

/* For a body that a browser has decompressed, which takes a cut stream for a whole one. Fails with
 * SC_ERROR_SERVER if it is a page that breaks off. */
bool sc_response_check_decompressed(const ScResponse *response, GError **error);
