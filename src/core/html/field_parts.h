/* Private to this folder: a field as it is parsed. */
#pragma once

#include "base/regex.h"
#include "html/selector.h"

typedef struct ScFieldStart ScFieldStart;

typedef enum {
    SC_PART_WHOLE,
    SC_PART_OWN,
    SC_PART_WITHOUT,
    SC_PART_LINE,
    SC_PART_LINK,
} ScFieldPart;

typedef struct {
    char *place;          /* the start and the selector as written */
    ScFieldStart *start;  /* NULL for the item */
    ScSelector *selector; /* NULL for the start itself */
    char *attribute;
    ScFieldPart part;
    ScSelector *without;
    int line;
    ScRegex *match;
} ScAlternative;

struct ScHtmlField {
    bool is_list;
    GPtrArray *alternatives; /* never empty */
    GError *fault;           /* of a regex that ran out of time */
};

/* Each takes what it is given. `number` counts from 1. */
ScFieldStart *sc_field_start_under(char **headings);
ScFieldStart *sc_field_start_at_column(guint number);
ScFieldStart *sc_field_start_above(ScSelector *selector);
void sc_field_start_free(ScFieldStart *start);

/* Returns the element that the start leads to from the item, or NULL. It remembers what the items
 * of one page or table have in common. */
const ScNode *sc_field_start_find(ScFieldStart *start, const ScNode *item);
