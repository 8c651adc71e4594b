/* The values found in a group's rows, before they become fields. */
#pragma once

#include "selector/column.h"

typedef enum {
    SC_FIND_TEXT,
    SC_FIND_LIST,
    SC_FIND_LINK,
    SC_FIND_IMAGE,
    SC_FIND_MOMENT,
    SC_FIND_BOX, /* what a text box holds, or a <select> has chosen */
    SC_FIND_KIND_COUNT,
} ScFindKind;

typedef struct {
    ScColumn *column;
    const ScNode *node; /* the element at which it was first seen */
    const ScNode *row;  /* the row that holds that element */
    ScFindKind kind;
    const char *attribute; /* NULL for text */
    double variety;        /* the number of different values over the number of sampled rows */
    double bytes;          /* the mean length of its values */

    /* Set by sc_finds_judge(). */
    char *name;
    double worth; /* 0 for one that nobody would ask for */
} ScFind;

/* Names and weighs each ScFind, and sorts them with the most useful first. */
void sc_finds_judge(GPtrArray *finds, const ScRowSample *sample);
