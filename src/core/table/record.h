/* Reads a page as one record, whose fields are selected from <body>. */
#pragma once

#include "selector/record_spec.h"
#include "table/table.h"

/* Adds columns for the page's heading, labelled values and main text, and for whatever else differs
 * from the contrasted pages. `is_contrasted` says whether there are such pages. */
void sc_record_discover_columns(ScTable *record, const ScLayout *layout, bool is_contrasted);
