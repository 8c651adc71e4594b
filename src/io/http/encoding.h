/* Undoes Content-Encoding. libcurl's own decoding is not used, because it takes a cut stream for a
 * whole one. It also refuses labels that name no compression, such as "utf-8", which browsers
 * ignore. */
#pragma once

#include "traffic/message.h"

#define SC_ACCEPT_ENCODING "gzip, deflate, br, zstd"

/* Replaces the response's body with what it decodes to. A damaged stream is SC_ERROR_SERVER, as is
 * one that stops early unless `may_be_cut`; more than `max_bytes` is SC_ERROR_LIMIT. */
bool sc_response_decompress(ScResponse *response, size_t max_bytes, bool may_be_cut,
                            GError **error);

/* Fails with SC_ERROR_LIMIT, for an answer of more than `max_bytes`. */
bool sc_fail_answer_too_large(size_t max_bytes, GError **error);
