/* Whether a request that an answer offers is built as one for the list's next page is. A trial goes
 * out with the user's session, and a GET may sign out or delete, so nothing else is tried. */
#pragma once

#include "paging/rows.h"

/* An address as data gives one, unlike a text that merely has a slash. */
#define SC_ADDRESS_PATTERN "^(https?://|[/?].*=)"
#define SC_MIN_CURSOR_BYTES 6 /* a shorter value is a mode or a sort, unless its link is marked */

/* What the link or the button shows. */
typedef enum {
    SC_CUE_NONE,
    SC_CUE_ARROW,
    SC_CUE_LABEL, /* its words and its markup are a pager's */
} ScCue;

/* With a label, the request only has to stay on the list. With an arrow, one of the values that it
 * changes has to be a position: a count, the last row, a time, or a cursor that goes with these
 * rows. With no cue, that has to be all that it changes. */
bool sc_request_leads_on(const ScListPage *page, const ScRequest *next, ScCue cue);

/* Whether it goes to the list's own path, or to that with a number added, or takes the whole of the
 * list's query along. */
bool sc_request_stays_on_list(const ScListPage *page, const ScRequest *next, ScCue cue);

/* Whether all that it changes is the place of an argument, so that it asks for another record. */
bool sc_request_changes_an_input(const ScListPage *page, const ScRequest *next);

/* Whether its query has a plain word that the page's own lacks, which may be a command. */
bool sc_request_adds_a_word(const ScListPage *page, const ScRequest *next);

/* Whether the two go to the same place, but for numbers in the path. */
bool sc_requests_are_siblings(const ScRequest *one, const ScRequest *other);

/* The rest is for this folder. */

/* Returns those of a request's ScLeaf that may turn pages, and differ from the page's request. */
GPtrArray *sc_page_changed_leaves(const ScListPage *page, const GPtrArray *leaves);

/* Whether the address, which may be NULL, has that text at that place. */
bool sc_address_has(const char *base, const char *address, char *const *at, const char *text);

/* Whether a button's name, which may be NULL, has the next page's offset, as first[20] does. Such a
 * button has to be worked, since its name is another on each page. */
bool sc_name_holds_offset(const ScListPage *page, const char *name);

bool sc_is_plain_word(const char *text);

/* Returns the digits as a number that could count pages or rows, or -1. A `length` of -1 means a C
 * string. */
gint64 sc_page_count_in(const char *digits, gssize length);

/* Finds the number in `text` that is all in which it differs from `earlier`, and sets *from to the
 * earlier one. Failing that, it finds the last number, and sets *from to -1. */
void sc_locate_number(const char *earlier, const char *text, size_t *start, size_t *length,
                      gint64 *from);
