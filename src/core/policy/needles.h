/* Searching text for many values at once, through layers of encoding. Private to this folder. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define SC_MIN_NEEDLE_LENGTH 4

typedef struct ScNeedles ScNeedles;

ScNeedles *sc_needles_new(void);
void sc_needles_free(ScNeedles *needles);

/* Adds a value to search for, under a label that its hits carry. A value shorter than
 * SC_MIN_NEEDLE_LENGTH is ignored. */
void sc_needles_add(ScNeedles *needles, const char *label, const char *value);

typedef struct {
    size_t start, end;
    const char *label;
    bool whole; /* false if the text was cut, and has only the start of the value */
} ScNeedleHit;

/* Returns an array of ScNeedleHit, sorted by start. Hits may overlap, and their offsets are into
 * the text as it was given, also where a value was found by decoding it. */
GArray *sc_needles_find(const ScNeedles *needles, const char *text, size_t length);
