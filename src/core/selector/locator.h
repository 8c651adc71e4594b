/* Writes short, durable selectors for given elements. */
#pragma once

#include "selector/caption.h"

typedef struct {
    const GPtrArray *nodes; /* to find: with one tag, page by page, each page in order */
    /* The rest is optional. */
    bool first_is_enough;         /* later matches do no harm, as for a field */
    bool without_positions;       /* the elements stand elsewhere on other pages */
    bool is_lone_row;             /* other pages have more like it, which it must find too */
    const char *const *own_tests; /* further tests that they pass; ends with NULL */
    int own_test_cost;            /* of the first; each next one costs 1 more */
    bool is_on_every_page;        /* it must find something on each page joined to the layout */
    ScCaption caption;            /* it must rest on this, whose holder is the one element */
    const GPtrArray *frame;       /* wrong elements that may be told by their fixed text */
    const ScNode *other_page;     /* the root of a tree in which it must find nothing */
    /* Whether finding this other element too does no harm. */
    bool (*is_harmless)(const ScNode *node, const void *data);
    const void *data;
} ScTarget;

/* Returns a selector that finds the target's elements from the root and no others, or NULL if none
 * does. Unless `cost` is NULL, it is set low for a selector that rests on names, and high for one
 * that rests on positions. */
char *sc_locate(const ScLayout *layout, const ScTarget *target, int *cost);

/* Does the same for one element. The `nodes` of `options` are ignored. */
char *sc_locate_one(const ScLayout *layout, const ScNode *node, ScTarget options, int *cost);
