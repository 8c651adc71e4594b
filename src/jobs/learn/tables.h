/* Runs the proof's pure stages over some loads: which tables they show, and which sources have
 * those. */
#pragma once

#include "learn/loads.h"
#include "proof/pages.h"

/* Which requests may be read. Both members may be left out. */
typedef struct {
    const ScMatch *match;
    int request;
} ScPin;

/* Returns the tables that pass the checks, in order. They are those of the page that a person saw.
 * Only where that has none, or lacks the wanted values, are they those of the data itself. With
 * wanted values, it fails if there is no table. */
GPtrArray *sc_loads_tables(const ScLoads *loads, ScPin pin, GError **error);

/* Returns the tables of the sources that reproduce `shown`, a table of the page, the best first. */
GPtrArray *sc_loads_align(const ScLoads *loads, ScPin pin, const ScTable *shown);

/* Returns whether the table is of the page that a person saw. */
bool sc_loads_show(const ScLoads *loads, const ScTable *table);

/* Returns the pages of a source from sc_loads_page(), without what a person did not see. */
ScPages *sc_loads_pages(const ScLoads *loads, const ScSource *page, GError **error);
