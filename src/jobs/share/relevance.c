#include "share/relevance.h"

#include <string.h>

#include "base/names.h"
#include "base/regex.h"
#include "base/text.h"
#include "base/url.h"
#include "share/record.h"
#include "spec/params.h"

#define MAX_WORDS 16

/* What a matching word is worth, by where it is found. Matching one more of the query's words
 * outweighs all the other points. */
#define SITE_NAME_POINTS 4
#define OPERATION_NAME_POINTS 3
#define TEXT_POINTS 1
#define SAME_OPERATION_POINTS 2
#define COVERED_WORD_POINTS 1000

#define SAME_DOMAIN_POINTS 1
#define SAME_HOST_POINTS 2

static const char *const filler_words[] = {
    "a",  "an", "and", "are", "at", "by",  "for",  "from", "how", "i",    "in",   "is", "it",
    "me", "my", "of",  "on",  "or", "the", "this", "that", "to",  "what", "with", NULL,
};

static void add_query_word(const char *word, const char *stem, void *user_data)
{
    ScSearch *search = user_data;

    if (search->words->len >= MAX_WORDS || sc_text_listed(word, filler_words) ||
        sc_names_contain(search->stems, stem))
        return;
    g_ptr_array_add(search->words, g_utf8_strdown(word, -1));
    g_ptr_array_add(search->stems, g_strdup(stem));
}

/* Returns the text as a URL if it is one, or a domain or host:port with perhaps a path. Otherwise
 * returns NULL. */
static ScUrl *as_address(const char *text)
{
    if (strstr(text, "://"))
        return sc_url_parse(text, NULL);

    g_autofree char *url = g_strconcat("https://", text, NULL);

    return sc_regex_occurs("^([^\\s./]+(\\.[^\\s./]+)+|[^\\s./]+:\\d+)(/\\S*)?$", text, -1)
               ? sc_url_parse(url, NULL)
               : NULL;
}

/* The rest of an address may be private, and is no word to search for. */
static char *cut_addresses_to_hosts(const char *query)
{
    g_auto(GStrv) terms = g_strsplit_set(query, " \t\r\n", -1);

    for (char **term = terms; *term; term++) {
        g_autoptr(ScUrl) url = strpbrk(*term, "/?#") ? as_address(*term) : NULL;

        if (url || strstr(*term, "://")) {
            g_free(*term);
            *term = g_strdup(url ? url->host : "");
        }
    }
    return g_strjoinv(" ", terms);
}

ScSearch *sc_search_new(ScStemmer *stemmer, const char *query, GError **error)
{
    g_autoptr(ScSearch) search = g_new0(ScSearch, 1);
    g_autofree char *valid = g_strstrip(g_utf8_make_valid(query, -1));
    g_autoptr(ScUrl) url = strpbrk(valid, " \t\r\n") ? NULL : as_address(valid);

    search->stemmer = stemmer;
    search->words = g_ptr_array_new_with_free_func(g_free);
    search->stems = g_ptr_array_new_with_free_func(g_free);
    if (url) {
        search->host = g_strdup(url->host);
        search->port = sc_regex_occurs(":\\d+$", url->origin, -1) ? url->port : 0;
        search->domain = sc_host_registrable_domain(url->host);
        search->text = g_strconcat("https://", url->host, NULL);
        return g_steal_pointer(&search);
    }
    search->text = cut_addresses_to_hosts(valid);
    if (g_utf8_strlen(search->text, -1) > SC_MAX_QUERY_CHARACTERS) {
        sc_fail(error, SC_ERROR_INPUT, "the query is longer than %d characters",
                SC_MAX_QUERY_CHARACTERS);
    } else {
        sc_stemmer_each(stemmer, search->text, add_query_word, search);
        if (search->words->len > 0)
            return g_steal_pointer(&search);
        sc_fail(error, SC_ERROR_INPUT, "the query has no word to search for");
    }
    sc_advise(error, "give a few words that say what you need, a domain or a URL");
    return NULL;
}

void sc_search_free(ScSearch *search)
{
    if (!search)
        return;
    g_free(search->domain);
    g_free(search->host);
    g_free(search->text);
    g_ptr_array_unref(search->words);
    g_ptr_array_unref(search->stems);
    g_free(search);
}

ScJson *sc_summary_of_site(const ScSite *site)
{
    ScJson *summary = sc_record_from_site(site, NULL);
    ScJson *entries = sc_json_set_array(summary, "operations");

    sc_json_remove(summary, "loginCookies");
    sc_json_remove(summary, "pace");
    for (guint i = 0; i < site->operations->len; i++) {
        const ScOperation *operation = site->operations->pdata[i];
        g_autoptr(ScJson) spec = sc_operation_to_json(operation);
        g_autofree char *signature = sc_operation_signature(operation);
        ScJson *entry = sc_json_append_object(entries);

        sc_json_set_string(entry, "name", operation->name);
        sc_json_set_string(entry, "signature", signature);
        sc_json_set_string(entry, "description", operation->description);
        sc_json_set_boolean(entry, "readOnly", operation->read_only);
        sc_json_set(entry, "params", sc_json_get(spec, "params"));
    }
    return summary;
}

char **sc_summary_domains(const ScJson *summary)
{
    g_auto(GStrv) aliases = sc_json_to_strv(sc_json_get(summary, "aliases"));
    g_autoptr(GStrvBuilder) domains = g_strv_builder_new();

    if (sc_json_get_string(summary, "domain"))
        g_strv_builder_add(domains, sc_json_get_string(summary, "domain"));
    for (char **alias = aliases; *alias; alias++) {
        g_autoptr(ScUrl) url = as_address(*alias);
        g_autofree char *domain = url ? sc_host_registrable_domain(url->host) : NULL;

        if (domain)
            g_strv_builder_add(domains, domain);
    }
    return g_strv_builder_end(domains);
}

/* The functions from here on gather the text to search, with spaces between its parts. This one
 * adds a name twice: whole, and split where camelCase starts a new word. */
static void append_name(GString *text, const char *name)
{
    if (!name)
        return;
    g_string_append_printf(text, " %s ", name);
    for (const char *at = name; *at; at++) {
        if (at > name && g_ascii_islower(at[-1]) && g_ascii_isupper(*at))
            g_string_append_c(text, ' ');
        g_string_append_c(text, *at);
    }
}

static void append_description(GString *text, const ScJson *object)
{
    const char *description = sc_json_get_string(object, "description");

    g_string_append_printf(text, " %s", description ? description : "");
}

static void append_site_names(GString *text, const ScJson *summary)
{
    g_auto(GStrv) domains = sc_summary_domains(summary);

    append_name(text, sc_json_get_string(summary, "name"));
    append_name(text, sc_json_get_string(summary, "displayName"));
    for (char **domain = domains; *domain; domain++)
        g_string_append_printf(text, " %.*s", (int)strcspn(*domain, "."), *domain);
}

static void append_operation_name(GString *text, const ScJson *operation)
{
    append_name(text, sc_json_get_string(operation, "name"));
}

static void append_operation_text(GString *text, const ScJson *operation)
{
    const ScJson *params = sc_json_get(operation, "params");

    append_operation_name(text, operation);
    append_description(text, operation);
    for (size_t i = 0; i < sc_json_length(params); i++) {
        append_name(text, sc_json_get_string(sc_json_at(params, i), "name"));
        append_description(text, sc_json_at(params, i));
    }
}

typedef void (*Gatherer)(GString *text, const ScJson *json);

static void append_stem(G_GNUC_UNUSED const char *word, const char *stem, void *stems)
{
    g_strv_builder_add(stems, stem);
}

static char **stems_with_operations(ScStemmer *stemmer, GString *text, const ScJson *summary,
                                    Gatherer gather)
{
    const ScJson *operations = sc_json_get(summary, "operations");
    g_autoptr(GStrvBuilder) stems = g_strv_builder_new();

    append_site_names(text, summary);
    for (size_t i = 0; i < sc_json_length(operations); i++)
        gather(text, sc_json_at(operations, i));
    sc_stemmer_each(stemmer, text->str, append_stem, stems);
    return g_strv_builder_end(stems);
}

char **sc_summary_name_stems(ScStemmer *stemmer, const ScJson *summary)
{
    g_autoptr(GString) text = g_string_new(NULL);

    return stems_with_operations(stemmer, text, summary, append_operation_name);
}

char **sc_summary_text_stems(ScStemmer *stemmer, const ScJson *summary)
{
    g_autoptr(GString) text = g_string_new(NULL);

    append_description(text, summary);
    return stems_with_operations(stemmer, text, summary, append_operation_text);
}

/* Some of the search's words, one bit for each. */
typedef guint32 WordSet;

typedef struct {
    const ScSearch *search;
    WordSet found;
} Finding;

static void mark_word(G_GNUC_UNUSED const char *word, const char *stem, void *user_data)
{
    Finding *finding = user_data;
    guint index = 0;

    if (g_ptr_array_find_with_equal_func(finding->search->stems, stem, g_str_equal, &index))
        finding->found |= 1U << index;
}

static WordSet words_in(const ScSearch *search, const ScJson *json, Gatherer gather)
{
    g_autoptr(GString) text = g_string_new(NULL);
    Finding finding = {search};

    gather(text, json);
    sc_stemmer_each(search->stemmer, text->str, mark_word, &finding);
    return finding.found;
}

static int count(WordSet words)
{
    return __builtin_popcount(words);
}

typedef struct {
    ScJson *json;
    int points;
} Ranked;

static void clear_ranked(void *ranked)
{
    sc_json_unref(((Ranked *)ranked)->json);
}

static GArray *new_ranking(void)
{
    GArray *ranking = g_array_new(FALSE, FALSE, sizeof(Ranked));

    g_array_set_clear_func(ranking, clear_ranked);
    return ranking;
}

/* Adds a copy of the JSON with `matched` and `unmatched`, and returns that copy borrowed. */
static ScJson *add_ranked(GArray *ranking, const ScSearch *search, const ScJson *json,
                          WordSet words, int points)
{
    Ranked ranked = {sc_json_new_object(), points};

    sc_json_merge(ranked.json, json);

    ScJson *matched = sc_json_set_array(ranked.json, "matched");
    ScJson *unmatched = sc_json_set_array(ranked.json, "unmatched");

    if (search->domain)
        sc_json_append_string(matched, search->domain);
    for (guint i = 0; i < search->words->len; i++)
        sc_json_append_string(words & 1U << i ? matched : unmatched, search->words->pdata[i]);
    g_array_append_val(ranking, ranked);
    return ranked.json;
}

static int compare_ranked(const void *one, const void *other)
{
    return ((const Ranked *)other)->points - ((const Ranked *)one)->points;
}

static ScJson *best_of(GArray *ranking, size_t limit)
{
    ScJson *best = sc_json_new_array();

    g_array_sort(ranking, compare_ranked);
    for (guint i = 0; i < MIN(ranking->len, limit); i++)
        sc_json_append(best, g_array_index(ranking, Ranked, i).json);
    return best;
}

static int points_for_address(const ScSearch *search, const ScJson *summary)
{
    g_auto(GStrv) domains = sc_summary_domains(summary);
    const char *base_url = sc_json_get_string(summary, "baseUrl");
    g_autoptr(ScUrl) base = base_url ? sc_url_parse(base_url, NULL) : NULL;

    if (!g_strv_contains((const char *const *)domains, search->domain) ||
        (base && search->port && base->port != search->port))
        return 0;
    return base && sc_text_equal(base->host, search->host) ? SAME_HOST_POINTS : SAME_DOMAIN_POINTS;
}

static void rank_site(GArray *ranking, const ScSearch *search, const ScJson *summary)
{
    const ScJson *operations = sc_json_get(summary, "operations");
    g_autoptr(GArray) ranked_operations = new_ranking();
    WordSet in_site_name = words_in(search, summary, append_site_names);
    WordSet in_names = 0;
    WordSet in_text = words_in(search, summary, append_description);
    int most_in_one = 0;

    for (size_t i = 0; i < sc_json_length(operations); i++) {
        const ScJson *operation = sc_json_at(operations, i);
        WordSet in_name = words_in(search, operation, append_operation_name);
        WordSet own = words_in(search, operation, append_operation_text);

        add_ranked(ranked_operations, search, operation, own | in_site_name,
                   count(own | in_site_name) * COVERED_WORD_POINTS + count(in_name));
        in_names |= in_name;
        in_text |= own;
        most_in_one = MAX(most_in_one, count(own));
    }

    int points = count(in_site_name | in_text) * COVERED_WORD_POINTS +
                 count(in_site_name) * SITE_NAME_POINTS + count(in_names) * OPERATION_NAME_POINTS +
                 count(in_text) * TEXT_POINTS + most_in_one * SAME_OPERATION_POINTS +
                 (search->domain ? points_for_address(search, summary) : 0);
    g_autoptr(ScJson) ordered = best_of(ranked_operations, G_MAXSIZE);

    if (points > 0)
        sc_json_set(add_ranked(ranking, search, summary, in_site_name | in_text, points),
                    "operations", ordered);
}

ScJson *sc_search_rank(const ScSearch *search, const ScJson *summaries, size_t limit)
{
    g_autoptr(GArray) ranking = new_ranking();

    for (size_t i = 0; i < sc_json_length(summaries); i++)
        rank_site(ranking, search, sc_json_at(summaries, i));
    return best_of(ranking, limit);
}
