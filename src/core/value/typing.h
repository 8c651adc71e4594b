/* Gives rows typed values. A kind belongs to a whole column, so that a book called 1984 stays text
 * among other titles, and one 1.127,37 settles every 1.050 beside it. A value that does not fit its
 * column's kind, or could be read two ways, stays as it is.
 *
 * A field inside another, or inside a list of records, is named with dots: comments.posted. */
#pragma once

#include "spec/spec.h"
#include "value/reading.h"

typedef struct ScTyping ScTyping;

/* Any other name is SC_ERROR_INPUT. */
bool sc_value_kind_parse(const char *name, ScValueKind *kind, GError **error);
const char *sc_value_kind_name(ScValueKind kind);

/* With `guesses` false, only the fields that are given a kind change. */
ScTyping *sc_typing_new(bool guesses);
void sc_typing_free(ScTyping *typing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScTyping, sc_typing_free)

/* Sets a field's kind by the user's word, which lets other words stand around the value, as in
 * "869 points". */
void sc_typing_set_kind(ScTyping *typing, const char *field, ScValueKind kind);

/* Takes what an operation's contract knows of its fields as evidence, which one record alone cannot
 * give. `prefix` is what the typing calls its rows: "" or a name and a dot. */
void sc_typing_recall(ScTyping *typing, const ScOperation *op, const char *prefix);

/* Returns the kind that all of a field's values had at learning, or SC_VALUE_TEXT. */
ScValueKind sc_value_kind_learned(const ScOperation *op, const char *field);

/* Returns the kind that the field was given, or else the one that its values show so far. */
ScValueKind sc_typing_kind(const ScTyping *typing, const char *field);

/* Whether the field may become a date: it was given that kind, or none while kinds are guessed. */
bool sc_typing_takes_dates(const ScTyping *typing, const char *field);

/* Whether any row that was studied has the field. */
bool sc_typing_has_seen(const ScTyping *typing, const char *field);

/* Sets the locale by its language tag. The first call with a tag counts. */
void sc_typing_set_locale(ScTyping *typing, const char *tag);

/* Takes rows as evidence. Study all that are at hand before converting any. */
void sc_typing_study(ScTyping *typing, const ScJson *rows);

/* Returns the rows with typed values. Fails only if the locale data cannot be loaded. */
ScJson *sc_typing_convert(ScTyping *typing, const ScJson *rows, GError **error);
