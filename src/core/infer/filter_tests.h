/* Tests a guessed "contains" filter against the page's own search.
 *
 * One-word examples cannot tell such a filter from a search that takes words in any order, matches
 * whole words only, or looks in further fields. Each test is a value on which they would differ. */
#pragma once

#include "traffic/capture.h"

/* A filter FIELD~{PARAM} that explained the rows of both runs. */
typedef struct {
    char *where;
    char *param;
    char *field;
    char *label;      /* the field by which a row is recognised on the page */
    ScJson *rows;     /* the whole list, as the first run got it */
    ScJson *examples; /* the first run's */
} ScGuessedFilter;

void sc_guessed_filter_free(ScGuessedFilter *filter);

/* Returns the label of the first row that the first example found. */
char *sc_filter_first_label(const ScGuessedFilter *filter);

/* Returns the values (char *) of the filter's param with which the page should be loaded. */
GPtrArray *sc_filter_test_values(const ScGuessedFilter *filter);

/* Returns whether the page, loaded with `arguments`, shows the rows that the filter keeps and no
 * others. Of a long list it need show only as many as the first example found. */
bool sc_filter_test_passes(const ScGuessedFilter *filter, const ScJson *arguments,
                           const ScCapture *capture);
