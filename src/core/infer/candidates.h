/* Ranks the requests of a capture by how likely each is to be the one to learn. */
#pragma once

#include "spec/spec.h"
#include "traffic/capture.h"

typedef struct {
    const ScExchange *exchange; /* the request to store: the first hop of a redirect */
    const ScExchange *answer;   /* the last hop; its response is NULL if none came */
    char **carries;             /* the params whose example it holds; never NULL */
    bool recipe_resolves;
    int score;
} ScChoice;

/* What is looked for. Any pointer may be NULL. */
typedef struct {
    const ScJson *examples;
    const ScMatch *match;
    const ScRecipe *recipe;
    bool write; /* prefer what the guard stopped, or an unsafe request of an import */
} ScWanted;

/* Returns a list of ScChoice, best first. Preflights, assets and analytics are left out. */
GPtrArray *sc_learn_candidates(const ScCapture *capture, const ScWanted *wanted);
