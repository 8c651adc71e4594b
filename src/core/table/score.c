#include "table/score.h"

#include <math.h>

#define HALF_SURE_COUNT 1.5 /* the rows after the first at which their number halves the score */
#define LIKENESS_EXPONENT 1.5
#define UNECHOED_FACTOR 0.5

double sc_score(const ScMeasures *measures)
{
    /* Rows that all show an argument answer it, however few, short and plain they are. */
    double answering = measures->echo * measures->echo;
    double repeats = MAX(measures->count - 1.0, answering);
    double size = pow(measures->size, (2 - answering) / 4);
    double richness = MAX(measures->richness, answering * (1 + measures->richness) / 2);

    return size * repeats / (repeats + HALF_SURE_COUNT) *
           pow(measures->likeness, LIKENESS_EXPONENT) * richness * sqrt(measures->variety) *
           (UNECHOED_FACTOR + (1 - UNECHOED_FACTOR) * measures->echo);
}
