/* How well a site answers a search. The program and the registry judge alike. */
#pragma once

#include "share/stemmer.h"
#include "spec/spec.h"

#define SC_MAX_QUERY_CHARACTERS 200
#define SC_DEFAULT_MATCHES 5
#define SC_MAX_MATCHES 50

typedef struct {
    ScStemmer *stemmer; /* borrowed */
    char *domain;       /* registrable, if the query is a domain or a URL; then it has no words */
    char *host;
    char *text;       /* what a registry is asked: the query, with each address cut to its host */
    GPtrArray *words; /* of char *, in lower case, without words such as "the" */
    GPtrArray *stems; /* of char *, one for each word */
} ScSearch;

/* A query that is too long or holds no word is SC_ERROR_INPUT. */
ScSearch *sc_search_new(ScStemmer *stemmer, const char *query, GError **error);
void sc_search_free(ScSearch *search);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScSearch, sc_search_free)

/* What a search shows of a site: {name, domain, baseUrl, displayName?, description?, aliases?,
 * operations: [{name, signature, description?, readOnly, params}]}. */
ScJson *sc_summary_of_site(const ScSite *site);

/* For an index: the stems of a summary's names, or of all its text. */
char **sc_summary_name_stems(ScStemmer *stemmer, const ScJson *summary);
char **sc_summary_text_stems(ScStemmer *stemmer, const ScJson *summary);

/* The registrable domains that the site goes by, its own first. */
char **sc_summary_domains(const ScJson *summary);

/* An array of the best `limit` of the summaries that answer the search at all. They and their
 * operations get `matched` and `unmatched`. Of equally good ones, the earlier stays first. */
ScJson *sc_search_rank(const ScSearch *search, const ScJson *summaries, size_t limit);
