/* Reads one text as a number, money, a percentage, a boolean or a date. */
#pragma once

#include "value/locale.h"
#include "json/json.h"

typedef enum {
    SC_VALUE_TEXT,
    SC_VALUE_NUMBER,
    SC_VALUE_MONEY,
    SC_VALUE_PERCENT,
    SC_VALUE_BOOLEAN,
    SC_VALUE_DATE,
    SC_VALUE_MARKDOWN,
    SC_VALUE_COUNT,
} ScValueKind;

/* What the texts of one column have shown of how they are written. Each member is a set of bits. */
typedef struct {
    unsigned decimal_marks; /* SC_MARK_POINT, SC_MARK_COMMA */
    unsigned date_orders;   /* 1 << ScDateOrder */
} ScHabit;

enum {
    SC_MARK_POINT = 1,
    SC_MARK_COMMA = 2
};

typedef struct {
    ScValueKind kind; /* by its form; SC_VALUE_TEXT if it has none */
    ScJson *value;    /* owned; NULL for text, and for what could be read two ways */
    ScHabit shows;    /* what this text proves by itself */
} ScValueReading;

/* How to read. The column's habit settles a doubt before the locale does. */
typedef struct {
    ScLocale *locale;
    ScHabit habit;
    bool among_words; /* the user has named the kind, so other words may stand around the value */
} ScValueRules;

/* The text must be in NFKC, with ASCII digits and single spaces. */
ScValueReading sc_read_number(const char *text, const ScValueRules *rules);
ScValueReading sc_read_date(const char *text, const ScValueRules *rules);
