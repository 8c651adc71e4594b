/* Sorts scored things, the highest score first. Equal scores keep their order. */
#pragma once

#include <glib.h>

/* Sorts an array of structs by the double at `offset` in each, as offsetof() gives it. */
void sc_sort_by_score(GArray *structs, size_t offset);

/* Does the same for an array of pointers to structs. */
void sc_sort_pointers_by_score(GPtrArray *pointers, size_t offset);

/* Sorts the scores, and returns the one at `index`. */
double sc_nth_highest(double *scores, guint count, guint index);
