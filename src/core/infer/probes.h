/* Plans the calls that put a freshly learned read to the test, after its replay has worked. */
#pragma once

#include "infer/infer.h"

/* A text and a number that no site has anything for. */
#define SC_NONSENSE "zqxjvkwq"
#define SC_NONSENSE_NUMBER "987654321"

typedef enum {
    /* The first example with only `param` changed. If the first run's rows come back, the server
     * ignores the param. */
    SC_PROBE_ALONE,
    /* A value of `param` that nothing matches, which shows how the site says "no results". */
    SC_PROBE_NONSENSE,
    /* A number that names no record. It is for an answer of one row only, since in a list the
     * number may be how many rows to send. */
    SC_PROBE_NO_RECORD,
    /* The first example with each letter of `param` percent-encoded. If this gives the first
     * run's rows and `control` does not, the server decodes the value twice, and the caller
     * should call sc_learn_encode_twice(). */
    SC_PROBE_ENCODED,
} ScProbeKind;

typedef struct {
    ScProbeKind kind;
    ScJson *arguments;
    char *param;
    ScJson *control; /* for SC_PROBE_ENCODED: the arguments with nonsense, encoded likewise */
} ScProbe;

/* Whether the param takes any text, as far as its example and its rules show. */
bool sc_param_is_free_text(const ScOperation *operation, const ScParam *param);

/* Returns a list of ScProbe, in the order to send them. It is empty for a write. */
GPtrArray *sc_learn_probes(const ScLesson *lesson, const ScLearned *learned);

/* Makes the operation percent-encode the param once more than its places do. */
void sc_learn_encode_twice(ScOperation *operation, const char *param);
