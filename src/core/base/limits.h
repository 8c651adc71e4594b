/* The limits that several folders share. One that a single folder enforces is named there. */
#pragma once

#include <stddef.h>

#define SC_KIB ((size_t)1024)
#define SC_MIB (1024 * SC_KIB)

#define SC_MAX_ANSWER_BYTES (64 * SC_MIB) /* after decompression */
#define SC_MAX_PAGE_BYTES (16 * SC_MIB)   /* an answer that is parsed as HTML */
#define SC_MAX_CAPTURE_BYTES (512 * SC_MIB)
#define SC_MAX_SPEC_BYTES (8 * SC_MIB)
#define SC_MAX_ARGUMENTS_BYTES (4 * SC_MIB)
#define SC_MAX_JSON_DEPTH 512
#define SC_MAX_LOOKUP_DEPTH 4
#define SC_MAX_QUOTE_CHARACTERS 160 /* of an answer, inside a message */
#define SC_MAX_REGEX_MS 2000        /* for one search */

#define SC_DEFAULT_TIMEOUT_MS 30000
