/* Sums up this machine's call history. Nothing is sent. */
#pragma once

#include "store/history.h"

#define SC_MAX_STATS_DAYS (SC_CALL_HISTORY_MS / SC_DAY_MS)

/* Returns the totals of the last `days` days. docs/health.md lists the fields. */
ScJson *sc_stats(ScStore *store, int days, gint64 now, GError **error);

/* Returns those totals as a few plain lines of text. */
char *sc_stats_card(const ScJson *stats);
