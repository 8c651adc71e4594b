/* The values that the user has clicked, and the rows that they are part of. */
#pragma once

#include "browser/tab.h"

typedef struct {
    ScJson *list;  /* [{name, value}] */
    ScJson *rows;  /* those on the page at the last look, or NULL */
    char *problem; /* why the picks cannot be learned, or NULL */
} ScPicks;

ScPicks *sc_picks_new(void);
void sc_picks_free(ScPicks *picks);

/* Adds a value, named after its column in the rows that the page shows. */
void sc_picks_add(ScPicks *picks, ScTab *tab, const char *value);
void sc_picks_rename(ScPicks *picks, size_t index, const char *name);
void sc_picks_remove(ScPicks *picks, size_t index);
void sc_picks_clear(ScPicks *picks);

/* Returns the picks as a plan's `wants`, or NULL if there are none. */
ScJson *sc_picks_wants(const ScPicks *picks);

/* Sets `rows` and `problem` from the page as it now stands. */
void sc_picks_look(ScPicks *picks, ScTab *tab);
