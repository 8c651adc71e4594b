/* The kind of a value, by its characters alone, so that it holds in any language. */
#pragma once

#include <stdbool.h>

typedef enum {
    SC_KIND_LINK,
    SC_KIND_DATE,   /* in digits */
    SC_KIND_NUMBER, /* with any separators, a sign, or a suffix such as % */
    SC_KIND_PRICE,  /* a number and a currency's sign */
    SC_KIND_AMOUNT, /* a number and then words, as in "3 days ago" */
    SC_KIND_TEXT,
    SC_KIND_COUNT,
} ScKind;

ScKind sc_kind_of(const char *text);
const char *sc_kind_name(ScKind kind);

/* Whether a field may hold now one and now the other, as its content changes. */
bool sc_kinds_are_kindred(ScKind one, ScKind other);

/* Reads the first number in the text. A last separator that is followed by other than three digits,
 * or is a lone point, starts its fraction. Returns false if there is no number. */
bool sc_kind_read_number(const char *text, double *number);
