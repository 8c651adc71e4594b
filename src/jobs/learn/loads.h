/* The loads of a page from which a read is proved, and the sources in them. */
#pragma once

#include "infer/candidates.h"
#include "proof/evidence.h"

typedef struct ScLoad ScLoad;

typedef struct {
    GPtrArray *list; /* of ScLoad: the examples', and then those of held-out values */
    guint examples;
    ScLoad *nonsense;    /* or NULL */
    const ScJson *wants; /* borrowed; or NULL */
    bool one_record;
} ScLoads;

/* A load borrows its capture, unless it is given to sc_load_take(). */
ScLoad *sc_load_new(const ScCapture *capture, const ScJson *arguments);
ScLoad *sc_load_take(ScCapture *capture, const ScJson *arguments);

ScLoads *sc_loads_new(const ScJson *wants, bool one_record);
void sc_loads_free(ScLoads *loads);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScLoads, sc_loads_free)

/* Takes the load. Examples come first. */
void sc_loads_add(ScLoads *loads, ScLoad *load, bool is_example);

const ScCapture *sc_loads_capture(const ScLoads *loads, guint index);
const ScJson *sc_loads_arguments(const ScLoads *loads, guint index);

/* Returns whether a browser drew the first load's page. */
bool sc_loads_were_drawn(const ScLoads *loads);

/* Returns whether the table was read in the page as it was drawn. */
bool sc_loads_drew(const ScLoads *loads, const ScTable *table);

/* Returns the request in whose answer a visit's rows of the table were read, or NULL. For the drawn
 * page that is the page's own. */
const ScExchange *sc_loads_request(const ScLoads *loads, const ScTable *table, guint index);

/* Returns the ScAnswer, borrowed, to that very request when it was sent earlier in the load. */
GPtrArray *sc_loads_earlier_answers(const ScLoads *loads, const ScTable *table, guint index);

/* One request, as it was answered in each load. It borrows from the loads. */
typedef struct {
    ScEvidence evidence;
    const ScExchange *exchange; /* in the first load */
    bool carries;               /* no other request holds more of the example values */
    GPtrArray *answers;         /* owns the visits' arrays */
} ScSource;

void sc_source_free(ScSource *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScSource, sc_source_free)

/* Returns what a person saw: the drawn page, else the server's. NULL if the answer is no page. */
ScSource *sc_loads_page(const ScLoads *loads);

/* Returns an ScSource for each request with a good answer that fits `match`, which may be NULL.
 * Those that carry the values come first, and data before pages. If `request` is not 0, only the
 * request with that id is used. */
GPtrArray *sc_loads_sources(const ScLoads *loads, const ScMatch *match, int request);
