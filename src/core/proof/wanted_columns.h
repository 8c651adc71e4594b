/* Private to this folder: finds the column of each wanted value in one reading of its rows. */
#pragma once

#include "proof/contrast.h"
#include "proof/places.h"

#define SC_WANTED_SAMPLE_ROWS 60 /* of each page */
#define SC_DOUBTFUL_FACTOR 0.5

typedef struct {
    const ScPages *pages;
    const ScLayout *layout; /* of the first page */
    const ScJson *wants;
    const ScPlace *place;
    GPtrArray *tables;
    GPtrArray *lists; /* the ScShownList of each of those tables that is a list */
    bool straddles;   /* the place's values are in different rows and columns of one list */
    GError *inexact;  /* the first value that stood in a row, but could not be cut out */
} ScWanting;

static inline const ScHit *sc_wanting_hit(const ScWanting *wanting, guint want)
{
    return sc_hit_at(wanting->place->hits, want);
}

/* A heading or a spanning cell comes before its rows, so the last value is surely in the row. */
const ScNode *sc_place_anchor(const ScPlace *place);

/* Returns the spec that reads just that value in the column, or NULL and sets `inexact`. */
char *sc_wanting_exact_spec(ScWanting *wanting, guint want, const ScRowSample *sample,
                            const char *css);

/* Adds a column for each wanted value, and returns the share of the other rows that have them, or 0
 * if the list fails a check. */
double sc_wanting_add_columns(ScWanting *wanting, ScTable *table, const ScGroup *group,
                              const ScRowSample *sample);
