/* Lead or ask: whether one of the tables that passed the checks is clearly ahead. */
#pragma once

#include "table/table.h"

#define SC_MAX_CHOICES 5

/* Whether two tables have the same things in the first visit, whatever their columns. */
bool sc_tables_agree(const ScTable *one, const ScTable *other);

/* `tables` are in the scorer's order. Returns, borrowed, the first and those that give other rows
 * and are not clearly behind it. With `is_aided`, the user has named values of a row. */
GPtrArray *sc_lead_choices(const GPtrArray *tables, bool is_aided);

/* Returns [{choice, count, columns, rows}], with the first rows of each table, shortened. */
ScJson *sc_choices_to_json(const GPtrArray *choices);

/* Returns the value with long texts and lists cut, for a preview. */
ScJson *sc_preview_of(const ScJson *value);
