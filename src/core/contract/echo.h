/* Finds signs that a site has begun to ignore an argument, which no status or shape would show.
 *
 * Learning records in the operation's profile how its rows depended on its arguments. A call holds
 * its own rows against that record. A sign proves nothing: it is a reason to ask the site again. */
#pragma once

#include "spec/spec.h"

/* Records which examples the `rows` for the operation's examples show, and the rows themselves
 * where a search's do not. It also does what sc_echo_record_page() does. */
void sc_echo_record(ScJson *profile, const ScOperation *op, const ScJson *rows);

/* Records the first of the examples' rows, if the operation has paging. */
void sc_echo_record_page(ScJson *profile, const ScOperation *op, const ScJson *rows);

/* Records the rows of both examples, if they differ in one param that is no search, whose values
 * the rows do not show, and if they have no row in common. Call it after sc_echo_record(). */
void sc_echo_record_contrast(ScJson *profile, const ScOperation *op, const ScJson *rows,
                             const ScJson *second_arguments, const ScJson *second_rows);

/* Records that the search answers nonsense with rows. */
void sc_echo_record_stand_ins(ScJson *profile);

/* Copies all of those records from another profile. */
void sc_echo_copy(ScJson *profile, const ScJson *from);

/* Returns whether most of the rows hold the value, or a word of it. */
bool sc_echo_shows(const ScJson *rows, const ScJson *value);

/* Each of the next three returns the name of a param that the rows cast doubt on, borrowed, or
 * NULL. Here, its example was in nearly every row, and most of these rows lack its value. */
const char *sc_echo_missing(const ScJson *profile, const ScJson *arguments, const ScJson *rows);

/* Here it is a search whose value is not the example, and most of the example's rows are among
 * these. */
const char *sc_echo_repeated(const ScJson *profile, const ScOperation *op, const ScJson *arguments,
                             const ScJson *rows);

/* Here it is a search that answers nonsense with rows, and most of these lack one of its words. */
const char *sc_echo_stood_in(const ScJson *profile, const ScOperation *op, const ScJson *arguments,
                             const ScJson *rows);

/* A param for whose two examples the site gave quite different rows. Its members are borrowed. */
typedef struct {
    const char *param;
    const ScJson *second_example;
} ScEchoContrast;

/* Returns whether the rows include those of an example that was not asked for, as an unfiltered
 * list would. If so, it fills in `contrast`. */
bool sc_echo_mixed(const ScJson *profile, const ScOperation *op, const ScJson *arguments,
                   const ScJson *rows, ScEchoContrast *contrast);

/* Returns whether most rows of the examples' page are among these, though another page was asked
 * for. A row that is pinned to every page is not enough. */
bool sc_echo_page_repeated(const ScJson *profile, const ScOperation *op, const ScJson *arguments,
                           const ScJson *rows);
