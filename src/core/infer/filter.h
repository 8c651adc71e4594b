/* Finds the `where` filter for a page that loads a whole list and filters it itself. Private to
 * this folder. */
#pragma once

#include "infer/study.h"

typedef struct {
    char *list;             /* the path of the list, where the lesson's recipe names none */
    char *where;            /* NULL if no field holds the example */
    bool proved;            /* it leaves just the rows that the page showed, in two runs */
    ScGuessedFilter *guess; /* set if it is proved and compares by "contains" */
} ScFilter;

/* Returns the filter that best explains how the example chose among the rows of the draft's
 * answer. */
ScFilter sc_filter_find(ScStudy *study, const ScDraft *draft, const ScExample *example);
void sc_filter_clear(ScFilter *filter);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ScFilter, sc_filter_clear)

/* Returns the indexes (size_t) of the rows that the filter keeps. */
GArray *sc_filter_select(const char *filter, const ScJson *arguments, const ScJson *rows);

/* Returns the string at the path `field` of a row, or NULL. */
char *sc_filter_field_text(const ScJson *row, const char *field);

typedef struct {
    guint kept_shown;
    guint dropped_shown; /* a label that is part of a kept one does not count */
    guint hidden;
} ScLabelCounts;

/* Counts the rows by whether a page's text has their `field`. `kept` is from sc_filter_select(). */
ScLabelCounts sc_filter_count_labels(const char *shown, const ScJson *rows, const GArray *kept,
                                     const char *field);
