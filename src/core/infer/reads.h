/* Finds the ways in which a value could be read out of an answer. Private to this folder. */
#pragma once

#include "extract/answer.h"
#include "spec/spec.h"

/* From the least dependable to the most. */
typedef enum {
    SC_WAY_POSITION, /* an item of a list, by its index */
    SC_WAY_TEXT,     /* what follows some words in a script or a page */
    SC_WAY_ATTRIBUTE,
    SC_WAY_COOKIE,
    SC_WAY_HEADER,
    SC_WAY_JSON,
    SC_WAY_ROW, /* the item of a list in which a field equals an argument */
    SC_WAY_FIELD,
} ScWay;

typedef struct {
    ScRead read;
    ScTransform transform;
    ScWay way;
    char *key;   /* what the answer calls the value */
    char *param; /* for SC_WAY_ROW */
} ScFoundRead;

/* Returns a list of ScFoundRead. Each is only a proposal: try it on the answer before relying on
 * it. `examples` is a list of ScExample. */
GPtrArray *sc_reads_find(ScAnswer *answer, const char *value, const GPtrArray *examples);

/* Returns such a list with a copy of the one read. */
GPtrArray *sc_reads_of(const ScRead *read);

void sc_read_copy(ScRead *copy, const ScRead *read);
