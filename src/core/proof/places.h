/* Finds where on a page some wanted values stand close together. */
#pragma once

#include "selector/layout.h"
#include "selector/text_index.h"
#include "json/json.h"

typedef struct {
    GArray *hits;      /* one ScHit for each wanted value */
    GPtrArray *all;    /* for each wanted value, a GArray of every ScHit on the page */
    const ScNode *top; /* the smallest element around them all */
    double quality;    /* 1 for whole texts in the page's content */
} ScPlace;

/* Returns an ScHit for each text and attribute that holds the value. */
GArray *sc_hits_find(const ScLayout *layout, const ScTextIndex *index, const char *value);

/* Returns the few likeliest ScPlace. Fails with SC_ERROR_INPUT if a value is not on the page,
 * naming the nearest texts. */
GArray *sc_places_find(const ScLayout *layout, const ScJson *wants, GError **error);

static inline const ScHit *sc_hit_at(const GArray *hits, guint index)
{
    return &g_array_index(hits, ScHit, index);
}
