/* Chooses and names the values that rows offer. */
#pragma once

#include "table/groups.h"
#include "table/table.h"

/* Finds the values that the sample's rows hold, and adds the most useful as columns: at least one.
 */
void sc_table_discover_columns(ScTable *table, const ScRowSample *sample);
