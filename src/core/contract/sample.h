/* What a contract is recorded from, and held against. */
#pragma once

#include "extract/answer.h"
#include "spec/spec.h"

/* One answer to a read. Its members are borrowed. */
typedef struct {
    const ScJson *arguments;
    ScAnswer *answer;
    const ScJson *rows; /* what the recipe read; NULL if it read nothing, or the site refused */
} ScSample;

typedef enum {
    SC_FIT_WHOLE,
    SC_FIT_UNUSUAL, /* the rows are right if the example's still fit, and else the site changed */
    SC_FIT_MISREAD, /* the recipe does not read this answer rightly, whatever the example's shows */
} ScFit;
