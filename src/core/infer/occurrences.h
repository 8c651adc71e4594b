/* Finds the examples inside a text, however the page escaped them. Private to this folder. */
#pragma once

#include "spec/spec.h"

/* A shorter value turns up anywhere by chance, so one run cannot place it. */
#define SC_MIN_EXAMPLE_CHARACTERS 3

/* One param's value in the base run and in the other. With one run, the two are the same. */
typedef struct {
    char *name;
    char *texts[2];
    bool changed;
    bool distinctive; /* long enough to be evidence alone, and no boolean or null */
} ScExample;

/* Returns a list of ScExample, longest first, from the two runs' arguments. `other` may be NULL,
 * or lack a member. */
GPtrArray *sc_examples_new(const ScJson *base, const ScJson *other);

/* Returns a list of just this example, as the transform spells it. The list is empty if that
 * changes nothing. */
GPtrArray *sc_example_respelled(const ScExample *example, ScTransform transform);

/* A part of a text that a hole stands for. */
typedef struct {
    size_t start, end;
    char *hole;
    char *other; /* what stood there in the other run */
    bool is_param;
    bool is_secret; /* must not be stored */
} ScPiece;

void sc_piece_clear(ScPiece *piece);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ScPiece, sc_piece_clear)

/* Moves the piece out, leaving nothing to clear. */
ScPiece sc_piece_steal(ScPiece *piece);

/* Returns an array of ScPiece. Adding a piece hands it over, and keeps the order of the text. */
GArray *sc_pieces_new(void);
void sc_pieces_add(GArray *pieces, ScPiece piece);

/* Returns a piece for each example in `text`. Given the `other` run's text, an example counts
 * only where that run has its own. Sets `escape` to the one that a spelling shows, if any. */
GArray *sc_pieces_find(const char *text, const char *other, const GPtrArray *examples,
                       ScEscape *escape);

/* Returns whether the text holds the value, plain or escaped, and not as part of a longer word
 * or number. */
bool sc_text_holds(const char *text, const char *value);

/* Returns whether the text is the value, allowing for a form's CRLF line breaks. */
bool sc_text_is_value(const char *text, const char *value);

/* Returns the letters and digits alone, folded, for comparing texts whose case and separators may
 * differ. */
char *sc_letters_and_digits(const char *text);
