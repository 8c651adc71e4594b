/* Finds the `where` filter for a page that loads a whole list and filters it itself. Private to
 * this folder. */
#pragma once

#include "infer/study.h"

typedef struct {
    char *list;  /* the path of the list, where the lesson's recipe names none */
    char *where; /* NULL if no field holds the example */
    bool proved; /* it leaves just the rows that the page showed, in two runs */
} ScFilter;

/* Returns the filter that best explains how the example chose among the rows of the draft's
 * answer. */
ScFilter sc_filter_find(ScStudy *study, const ScDraft *draft, const ScExample *example);
void sc_filter_clear(ScFilter *filter);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ScFilter, sc_filter_clear)
