/* Frameworks store a page's data as records that refer to each other. These make a tree of it. */
#pragma once

#include "json/json.h"

/* The string that stands where a limit cut a tree. It ends in U+FDD0, which Unicode keeps out of
 * text for such uses. */
#define SC_GRAPH_CUT "cut\xef\xb7\x90"

typedef struct ScGraph ScGraph;

struct ScGraph {
    /* What the value refers to, owned; NULL if it is no reference. */
    ScJson *(*follow)(const ScJson *value, const ScGraph *graph);
    /* The name that a key has in the tree. NULL leaves keys as they are. */
    char *(*rename)(const char *key);
    const ScJson *list;   /* the records, where a reference is a position */
    GHashTable *by_id;    /* the records, where it is an id */
    size_t bytes_written; /* by all expansions so far; starts at 0 */
};

/* The value with each reference replaced by what it refers to. One that leads back into itself is
 * null. If the tree would be too large, its deepest references are SC_GRAPH_CUT instead; and once
 * the graph's budget is spent, so is the whole value. */
ScJson *sc_graph_expand(ScGraph *graph, const ScJson *value);

/* The flat array that Nuxt 3 and SvelteKit write with devalue. NULL for anything else. */
ScJson *sc_graph_from_devalue(const ScJson *values);

/* The data of a page, from the answer to SvelteKit's __data.json. NULL for anything else. */
ScJson *sc_graph_from_sveltekit(const ScJson *answer);

/* The queries of an Apollo cache, named without their arguments. NULL for anything else. */
ScJson *sc_graph_from_apollo(const ScJson *cache);
