/* Private to this folder: sums over finished calls, and their spelling as JSON. */
#pragma once

#include "store/history.h"

#define SC_TIER_COUNT 3

/* A tally that is all zeros is empty. */
typedef struct {
    gint64 calls, ok, heals, writes;
    gint64 sent;
    gint64 by_tier[SC_TIER_COUNT + 1];
    GArray *times; /* the milliseconds of each call that was sent */
} ScTally;

void sc_tally_add(ScTally *tally, const ScCallRecord *record);
void sc_tally_clear(ScTally *tally);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ScTally, sc_tally_clear)

/* Sets `tiers` and, if any call was sent, `medianMs`. */
void sc_tally_describe(ScTally *tally, ScJson *object);

/* Returns the tier at which the most calls were sent, or 0 if none was sent. */
int sc_tally_usual_tier(const ScTally *tally);

/* Sets a share from 0 to 1, rounded to three places but never up to 1. It is null if `whole` is
 * 0. */
void sc_set_share(ScJson *object, const char *key, gint64 part, gint64 whole);

/* Sets a time as ISO 8601 text. */
void sc_set_time(ScJson *object, const char *key, gint64 time);
