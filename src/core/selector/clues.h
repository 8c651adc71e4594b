/* Clues are the pieces from which locator.h puts a selector together. Each is something true of an
 * element, such as a class that it has or an ancestor that it is in, and has a cost that says how
 * unlikely it is to last. */
#pragma once

#include "html/selector.h"
#include "selector/caption.h"

typedef enum {
    SC_CLUE_OWN,      /* written after the element's tag, as `.row` */
    SC_CLUE_PATH,     /* written just before the tag, as `ul > `; a selector has at most one */
    SC_CLUE_ANCESTOR, /* written before the path, as `#list ` */
} ScClueKind;

typedef struct {
    ScClueKind kind;
    char *css;
    int cost;
    guint height;       /* how far above the element its highest ancestor is */
    bool is_telling;    /* it rests on a name, so it may still be right on the site's other pages */
    bool is_own_mark;   /* it is a mark of the element itself, and one that should last */
    bool is_caption;    /* it rests on the caption that the target asks for */
    bool fits_only_one; /* a like element that followed this one would fail it */
    GArray *steps;      /* how to test it; private to clues.c */
    guint64 excludes;   /* the locator's bits for the wrong elements that it is false of */
} ScClue;

/* Returns an array that owns the ScClue that may be true of the element, apart from positions. */
GPtrArray *sc_clues_for(const ScLayout *layout, const ScNode *node);

/* Adds the clue that names every tag from <body> down to the element. */
void sc_clues_add_body_path(GPtrArray *clues, const ScLayout *layout, const ScNode *node);

/* Adds clues that rest on the element's position among its siblings. */
void sc_clues_add_positions(GPtrArray *clues, const ScLayout *layout, const ScNode *node);

/* Adds clues that are false of `wrong`, an element of the layout that must not be selected. */
void sc_clues_add_against(GPtrArray *clues, const ScLayout *layout, const ScNode *wrong);

/* Adds a clue that is false of an element whose text is the same on every page. */
void sc_clues_add_against_text(GPtrArray *clues, const ScNode *fixed);

/* Adds the clue that an element is the holder of such a caption. */
void sc_clues_add_caption(GPtrArray *clues, ScCaption caption);

/* Adds a telling test of the element itself, such as :text-is("Next"). */
void sc_clues_add_own(GPtrArray *clues, const char *css, int cost);

/* Whether the clue is true of a node, which may be of any tree. The work does not depend on the
 * size of the page. */
bool sc_clue_holds(const ScClue *clue, const ScNode *node);
