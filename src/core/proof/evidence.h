/* What a proof works from: the answers that one source gave for several sets of arguments. */
#pragma once

#include "table/table.h"

typedef struct {
    const ScJson *arguments; /* an object */
    /* The source's ScAnswer, the likeliest first. There are several if the page asked repeatedly,
     * and none if it never did. */
    const GPtrArray *answers;
    const GPtrArray *fetched; /* the ScAnswer of every request that the page's scripts made */
} ScVisit;

/* Everything is borrowed. */
typedef struct {
    const ScVisit *visits;
    guint count;
    guint examples;      /* the first visits are the user's examples, and the rest are held out */
    ScAnswer *nonsense;  /* the answer for a value that nothing matches, or NULL */
    const ScJson *wants; /* field name -> a value in one row of the first visit; or NULL */
    bool one_record;     /* the page is known to be about one thing */
} ScEvidence;

/* Returns a visit's likeliest answer, or NULL. */
static inline ScAnswer *sc_visit_answer(const ScVisit *visit)
{
    return visit->answers->len ? visit->answers->pdata[0] : NULL;
}

static inline bool sc_evidence_has_wants(const ScEvidence *evidence)
{
    return sc_json_length(evidence->wants) > 0;
}

/* The evidence of one answer, for no arguments. */
typedef struct {
    ScEvidence evidence;
    GPtrArray *answers;
} ScLoneVisit;

ScLoneVisit sc_lone_visit(ScAnswer *answer, const ScJson *wants);
void sc_lone_visit_clear(ScLoneVisit *lone);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ScLoneVisit, sc_lone_visit_clear)

/* Reads a table in the likeliest answer of every visit. */
void sc_evidence_read(const ScEvidence *evidence, ScTable *table);
