/* Projects and cuts data to size for a reader, such as an agent, who pays for every character. */
#pragma once

#include "json/json.h"

#define SC_DEFAULT_VIEW_CHARACTERS 20000
#define SC_MIN_VIEW_CHARACTERS 256
#define SC_MAX_VIEW_CHARACTERS 200000

/* Checks fields of the form [name=]path; NULL passes. A regex or a bad path is SC_ERROR_INPUT. */
bool sc_view_validate_fields(const char *const *fields, GError **error);

/* Keeps those fields of each item; an item with none stays as {}, so that indexes do not shift. */
ScJson *sc_view_project(const ScJson *data, const char *const *fields, GError **error);

typedef struct {
    ScJson *data;
    char *truncated;    /* says what was left out; NULL when nothing was */
    size_t next_offset; /* where the rest starts, when `truncated` */
    bool as_fragments;  /* the rest needs sc_view_fragment(), and `data` is only a preview */
} ScCut;

/* The items from `offset` whose JSON fits `max_characters`. When not even one fits, or the data is
 * no list, a shortened preview. An offset past the end is SC_ERROR_INPUT. */
ScCut *sc_view_cut(const ScJson *data, size_t offset, size_t max_characters, GError **error);

/* As a string, the piece of the data's JSON text that starts at character `offset` and, written as
 * JSON itself, fits `max_characters`. */
ScCut *sc_view_fragment(const ScJson *data, size_t offset, size_t max_characters, GError **error);

void sc_cut_free(ScCut *cut);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScCut, sc_cut_free)

/* A list of records as {columns, rows} when that is shorter, with null for a missing field;
 * otherwise the data itself. */
ScJson *sc_view_compact(const ScJson *data);
