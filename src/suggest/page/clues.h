/* The pieces from which a selector for some elements can be put together. */
#pragma once

#include "html/selector.h"
#include "suggest/page/layout.h"

typedef enum {
    SC_CLUE_OWN,      /* written after the element's tag */
    SC_CLUE_PATH,     /* written just before it, ending in a combinator; a selector has one */
    SC_CLUE_ANCESTOR, /* written further before */
} ScClueKind;

typedef struct {
    ScClueKind kind;
    char *css;
    int cost;
    guint height;       /* of the highest ancestor that it speaks of */
    bool is_telling;    /* it rests on a name, so it may still be right on the site's other pages */
    bool is_own_mark;   /* it is a mark of the element itself, and one that should last */
    bool fits_only_one; /* a like element that followed this one would fail it */
    GArray *steps;      /* private */
    guint64 excludes;   /* for the search that combines clues */
} ScClue;

/* An array that owns the ScClue that are true of the element. */
GPtrArray *sc_clues_for(const ScLayout *layout, const ScNode *node);

/* Adds the clue that names every tag from <body> down to the element. */
void sc_clues_add_body_path(GPtrArray *clues, const ScLayout *layout, const ScNode *node);

/* Adds clues that rest on the element's position among its siblings. */
void sc_clues_add_positions(GPtrArray *clues, const ScLayout *layout, const ScNode *node);

/* Adds clues that are false of `wrong`, an element of the layout that must not be selected. */
void sc_clues_add_against(GPtrArray *clues, const ScLayout *layout, const ScNode *wrong);

/* Adds a telling test of the element itself, such as :text-is("Next"). */
void sc_clues_add_own(GPtrArray *clues, const char *css, int cost);

/* The node may be of any tree. The work does not depend on the size of the page. */
bool sc_clue_holds(const ScClue *clue, const ScNode *node);
