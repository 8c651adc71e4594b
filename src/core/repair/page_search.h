/* Finds the lists of a redesigned page, each with the evidence that it is the one that was
 * learned. */
#pragma once

#include "repair/page.h"

#define SC_SAME_ROWS 0.6      /* the share of the recorded values that recur */
#define SC_MIN_UNKNOWN_ROWS 3 /* of a list whose values are new */

typedef struct {
    const ScJson *profile, *page;
    const ScHtmlRecipe *recipe;
    const ScLayout *layout;
    GPtrArray *values;     /* the squashed samples of the field that best tells the rows apart */
    bool value_is_row;     /* that field is a row's whole text */
    gint16 *nearest;       /* by node: which of `values` its text is, or -1 */
    float *closeness;      /* by node: how like that value it is; 0 until it is compared */
    GHashTable *elsewhere; /* the digests of the texts that stood outside the list */
    ScGroup *main;         /* the page's main list now, if ours was that at learning */
} ScListSearch;

typedef struct {
    ScGroup *group;
    double recall;    /* the share of the recorded values that are in it */
    double precision; /* the share of its rows that hold one, weighted by closeness */
    double likeness;  /* how like the recorded values its own are */
    double signs;     /* how many agree: names, headings, place, wording, and several fields */
    bool is_foreign;  /* it is another list of the page as learned, or one beside the content */
    bool is_main;
    double score;
    ScFieldMatch fields;
} ScList;

/* The search borrows its arguments. */
ScListSearch *sc_list_search_new(const ScJson *profile, const ScHtmlRecipe *recipe,
                                 const ScLayout *layout);
void sc_list_search_free(ScListSearch *search);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScListSearch, sc_list_search_free)

/* Returns the few likeliest ScList, the best first. */
GPtrArray *sc_list_search_run(const ScListSearch *search);

/* Returns the element of a row that is closest to a recorded value, or NULL if none is close. */
const ScNode *sc_list_search_value(const ScListSearch *search, const ScNode *row);
