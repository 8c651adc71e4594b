/* Ranking sites for a search. The program and the registry share this code, and so rank alike. */
#pragma once

#include "share/stemmer.h"
#include "spec/spec.h"

#define SC_MAX_QUERY_CHARACTERS 200
#define SC_DEFAULT_MATCHES 5
#define SC_MAX_MATCHES 50

typedef struct {
    ScStemmer *stemmer; /* borrowed */
    char *domain;       /* set only if the query is a domain or a URL, and has no words */
    char *host;
    int port;         /* if the query states one, or else 0 */
    char *text;       /* what a registry is asked: the query, with each address cut to its host */
    GPtrArray *words; /* the query's words in lower case, without those such as "the" */
    GPtrArray *stems; /* the stem of each word */
} ScSearch;

/* Parses a query. One that is too long or holds no word is SC_ERROR_INPUT. */
ScSearch *sc_search_new(ScStemmer *stemmer, const char *query, GError **error);
void sc_search_free(ScSearch *search);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScSearch, sc_search_free)

/* Returns what a search shows of a site: {name, domain, baseUrl, displayName?, description?,
 * aliases?, operations: [{name, signature, description?, readOnly, params}]}. */
ScJson *sc_summary_of_site(const ScSite *site);

/* For the registry's index: the first returns the stems of a summary's names, and the second those
 * of all its text. */
char **sc_summary_name_stems(ScStemmer *stemmer, const ScJson *summary);
char **sc_summary_text_stems(ScStemmer *stemmer, const ScJson *summary);

/* Returns the registrable domains of the site and of its aliases, its own first. */
char **sc_summary_domains(const ScJson *summary);

/* Returns an array of the best `limit` summaries that match the search at all. Each, and each of
 * its operations, gets the lists `matched` and `unmatched`. Equally good ones keep their order. */
ScJson *sc_search_rank(const ScSearch *search, const ScJson *summaries, size_t limit);
