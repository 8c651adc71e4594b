/* What a recipe found in an answer. */
#pragma once

#include "json/json.h"

typedef enum {
    SC_FOUND_DATA,
    /* `data` is []: an empty JSON list, the `empty` marker, evidence recorded at learning, or a
     * filter that no row passes. */
    SC_FOUND_NO_RESULTS,
    /* `data` is [], but that is true only if the example still returns rows. */
    SC_FOUND_EMPTY_CONTAINER,
    /* `data` has rows, but a field learned with a type is in none of them, or has another type. */
    SC_FOUND_LOST_FIELD,
    /* No `data`: the path, selector, regex or picks find nothing. */
    SC_FOUND_NOTHING,
    /* No `data`: the answer is not in the recipe's format. */
    SC_FOUND_WRONG_FORMAT,
} ScFinding;

typedef struct {
    ScFinding finding;
    ScJson *data;
    char *reason;         /* what is missing; with SC_FOUND_DATA, set only when `has_gaps` */
    bool has_gaps;        /* a `required` field is missing from some rows */
    size_t rows_answered; /* before `where` and `pick` dropped any */
} ScExtraction;
