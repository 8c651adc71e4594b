#include "selector/sort.h"

#include <stdlib.h>

static int compare_scores(const void *one, const void *other)
{
    double first = *(const double *)one, second = *(const double *)other;

    return (first < second) - (first > second);
}

static int compare_structs(const void *one, const void *other, void *offset)
{
    size_t bytes = *(size_t *)offset;

    return compare_scores((const char *)one + bytes, (const char *)other + bytes);
}

static int compare_pointers(const void *one, const void *other, void *offset)
{
    return compare_structs(*(void *const *)one, *(void *const *)other, offset);
}

void sc_sort_by_score(GArray *structs, size_t offset)
{
    g_array_sort_with_data(structs, compare_structs, &offset);
}

void sc_sort_pointers_by_score(GPtrArray *pointers, size_t offset)
{
    g_ptr_array_sort_with_data(pointers, compare_pointers, &offset);
}

double sc_nth_highest(double *scores, guint count, guint index)
{
    qsort(scores, count, sizeof *scores, compare_scores);
    return scores[index];
}
