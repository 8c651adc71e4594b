/* Words and their stems, by SQLite's Porter stemmer. */
#pragma once

#include "base/error.h"

typedef struct ScStemmer ScStemmer;

ScStemmer *sc_stemmer_new(GError **error);
void sc_stemmer_free(ScStemmer *stemmer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScStemmer, sc_stemmer_free)

/* Visits each word of the text, which may be NULL. The texts last only for the visit. */
typedef void (*ScWordVisitor)(const char *word, const char *stem, void *user_data);
void sc_stemmer_each(ScStemmer *stemmer, const char *text, ScWordVisitor visit, void *user_data);
