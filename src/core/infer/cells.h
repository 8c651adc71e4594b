/* Lines up the values of two runs of a request. Private to this folder. */
#pragma once

#include "infer/lesson.h"
#include "infer/occurrences.h"
#include "template/layers.h"

/* One value of the request. In `texts`, index 0 is the base run and index 1 the other. */
typedef struct {
    char **at;
    char *place;              /* `at` as messages and flags write it */
    char *name;               /* the innermost key, or "" */
    char *texts[SC_MAX_RUNS]; /* the second is NULL where that run lacks the place */
    ScJsonType type;
    guint index;       /* its position among the draft's cells */
    guint inner_count; /* how many of the cells after it lie inside its value */
    bool repeated;     /* its JSON key occurs twice */
    bool echoes;       /* it only repeats the page's address */
    bool closed;       /* it is explained as a whole, or may not become a slot */
    bool fixed;        /* it was a constant in the template that is being healed */
    bool in_trigger;   /* the user wrote it in the trigger, so the site did not hand it out */
    GArray *pieces;    /* of ScPiece: the claims on it */
    ScEscape escape;
    char *charset;
    ScSlot *slot; /* the source of the first piece that is no plain argument, or NULL */
} ScCell;

/* Returns a list of ScCell, each before those inside it. `other` may be NULL. Path segments that
 * one example spans, in either run, make a single cell. */
GPtrArray *sc_cells_new(const ScRequest *base, const ScRequest *other, const GPtrArray *examples);

/* Returns a table from each place of the request, as sc_place_describe() writes it, to its text.
 * It is empty for a NULL request. */
GHashTable *sc_texts_by_place(const ScRequest *request);

/* Adds a cell of text at the end, and returns it borrowed. Takes over `at` and the texts. */
ScCell *sc_cells_add(GPtrArray *cells, char **at, char *text, char *other);

/* Returns whether the runs differ in the cell by more than its pieces explain. */
bool sc_cell_differs(const ScCell *cell);

/* Returns whether no claim overlaps that range of the cell's text. */
bool sc_cell_is_free(const ScCell *cell, size_t start, size_t end);

/* Returns the whole cell as a piece that has no hole yet. */
ScPiece sc_cell_whole(const ScCell *cell);

/* Sets `piece` to the part of the cell that most likely came from one source: the whole words in
 * which the runs differ, or else all but a scheme such as "Bearer ". With `wide`, the words take in
 * punctuation. Returns false if that part is empty or overlaps a claim. */
bool sc_cell_core(const ScCell *cell, bool wide, ScPiece *piece);

char *sc_cell_piece_text(const ScCell *cell, const ScPiece *piece);

/* Returns whether the value only repeats the address of the page, as a Referer or a tracker's
 * does. */
bool sc_value_echoes_page(const ScCapture *capture, char *const *at, const char *text);
