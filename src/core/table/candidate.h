/* A proposed way to read rows from an answer, with the evidence that a person needs to judge it. */
#pragma once

#include "spec/spec.h"

/* A value that the user sees in one row, and what to call its field. Both are borrowed. */
typedef struct {
    const char *name;
    const char *value;
} ScWant;

typedef struct {
    char *name;
    char *spec;      /* an HTML field spec, or a path from the row */
    double cover;    /* the share of rows that have a value */
    double distinct; /* the number of different values over the number of rows */
    char *sample;
} ScCandidateField;

typedef struct {
    ScFormat format;
    char *source; /* for SC_FORMAT_EMBEDDED: the name of the data's format */
    char *items;  /* a selector, or a path */
    guint count;
    char *sample;      /* the first row's text, shortened */
    GPtrArray *fields; /* of ScCandidateField, the most useful first */
    double score;      /* from 0 to 1: how much the rows look like what the answer is about */
    bool is_record;    /* the one record of a detail page, not a list */
    bool is_inexact;   /* a wanted value is only a part of what its field reads */
} ScCandidate;

ScCandidate *sc_candidate_new(ScFormat format, const char *items);
void sc_candidate_free(ScCandidate *candidate);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScCandidate, sc_candidate_free)

/* Returns an empty array that owns the candidates put in it. */
GPtrArray *sc_candidates_new(void);

/* Adds a field and measures it from `values`: one string for each row, NULL or "" where the row
 * has none. A name that is taken gets a number. Returns the field, borrowed. */
ScCandidateField *sc_candidate_add_field(ScCandidate *candidate, const char *name, const char *spec,
                                         const GPtrArray *values);

/* Returns {items, count, sample, fields: [{name, spec, cover, distinct, sample}]}. */
ScJson *sc_candidate_to_json(const ScCandidate *candidate);

/* Returns the recipe that reads these rows and fields. */
ScRecipe *sc_candidate_to_recipe(const ScCandidate *candidate);
