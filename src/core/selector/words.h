/* What the words of a class or an id say about it. A vocabulary is a constant string of words with
 * one space between them. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Words in the classes that mark a search's words inside a text. */
#define SC_HIGHLIGHT_WORDS "highlight highlighted hit hl keyword match searchmatch searchword"

/* From the most durable to the least. */
typedef enum {
    SC_NAME_MEANINGFUL, /* issue-title */
    SC_NAME_STEMMED,    /* Card_title__x8Yq1, post_4711: only its start will last */
    SC_NAME_STYLING,    /* mt-2, col-md-4 */
    SC_NAME_VARYING,    /* odd, is-active, tag-news: it differs between rows or visits */
    SC_NAME_GENERATED,  /* css-1x2y3z */
} ScNameKind;

/* Returns the name's kind. For SC_NAME_STEMMED, sets `stem_length` to that of the lasting part. */
ScNameKind sc_name_kind(const char *name, size_t *stem_length);

/* Returns the words of a name in lower case: "topNav_item2" has top, nav, item and 2. */
char **sc_name_words(const char *name);

bool sc_vocabulary_has(const char *vocabulary, const char *word);

/* Whether a word is run together from one of `heads` and any number of `tails`, like "pricebox". */
bool sc_word_is_made_of(const char *word, const char *heads, const char *tails);

/* Whether a vocabulary has any word of the name, which may be NULL. */
bool sc_vocabulary_meets(const char *vocabulary, const char *name);
