/* Reports what this machine knows of each operation's health. Nothing is sent. */
#pragma once

#include "store/store.h"
#include "json/json.h"

/* Returns {sites: [{site, cooling?, ops}], problems: [{site, op, problem, detail, next}]}. For one
 * site it lists every operation. For NULL it lists, across all sites, those that have something on
 * record. */
ScJson *sc_status(ScStore *store, const char *site_name, gint64 now, GError **error);
