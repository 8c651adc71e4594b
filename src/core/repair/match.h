/* Finds, in one reading, the column that stands for each learned field. Private to this folder.
 *
 * A column must pass the checks: the same kind, the same extent, and in rows that are known again
 * no other value. Of those that do, one must be ahead by what speaks for it: the same values, the
 * same heading, or more of the lesser signs. With no sign at all, a column stands for a field only
 * if it is the one that is left. */
#pragma once

#include "repair/reading.h"

typedef struct {
    const ScRowReading *reading;
    GPtrArray *offers;   /* the ScOffer for each field, borrowed */
    guint paired;        /* the remembered rows that are there word for word */
    guint reworded;      /* and those that are nearly so */
    guint signed_fields; /* how many fields have something that speaks for their column */
    const ScOffer *key;  /* the column by which rows were paired, or NULL */
    bool is_close;       /* for some field, another column does as well */
} ScMatchedFields;

/* `rows` are the remembered ones, or NULL. Returns NULL if a field has no column. */
ScMatchedFields *sc_fields_match(const ScJson *looks, const ScJson *rows, const ScRecipe *recipe,
                                 const ScRowReading *reading);
void sc_matched_fields_free(ScMatchedFields *matched);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScMatchedFields, sc_matched_fields_free)

/* Returns a text as it is remembered, which is only its start if it is long. */
char *sc_remembered_text(const char *text);

/* Returns the index of the row in which the column has a remembered text, or -1. */
int sc_offer_find_text(const ScOffer *offer, const char *text);

/* Whether the first column has each value of the second, in the same row. */
bool sc_offer_covers(const ScOffer *one, const ScOffer *other);

/* Returns the number of rows in which the column has a value. */
guint sc_offer_count_values(const ScOffer *offer);
