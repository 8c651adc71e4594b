/* A search has two stages: a full-text index picks a few candidate sites, and share/relevance.c
 * ranks them. The time therefore hardly grows with the catalog. */
#include "registry/served.h"

#include "base/clock.h"
#include "base/text.h"
#include "share/record.h"
#include "share/relevance.h"
#include "share/rules.h"
#include "store/sql.h"

#define INDEX_PAGE_SITES 100

/* Only so many sites are ranked, whatever the catalog's size. The narrower queries come first, so
 * the sites left out are the poorer matches. */
#define MIN_CANDIDATES 20
#define WHOLE_QUERIES 2 /* the first ones, which want all the words */

static bool set_health(ScStore *store, ScJson *entry, const char *hash, const char *uploader,
                       GError **error)
{
    g_auto(ScQuery) query =
        sc_query(store,
                 "SELECT count(*), total(outcome = 'ok'), total(outcome = 'ok' AND install != ?),"
                 " max(ok_at) FROM reports WHERE hash = ?",
                 SQL_VALUES(SQL_TEXT(uploader), SQL_TEXT(hash)));

    if (sc_query_next(&query)) {
        gint64 reports = sc_query_integer(&query, 0);
        gint64 last_ok = sc_query_integer(&query, 3);
        g_autofree char *when = last_ok ? sc_clock_to_iso(last_ok) : NULL;

        sc_json_set_integer(entry, "confirmations", sc_query_integer(&query, 2));
        if (reports > 0)
            sc_json_set_double(entry, "successRate",
                               (double)sc_query_integer(&query, 1) / (double)reports);
        sc_json_set_string(entry, "lastOkAt", when);
    }
    return sc_query_finish(&query, error);
}

static bool append_versions(ScStore *store, const char *name, const char *viewer, ScJson *entries,
                            GError **error)
{
    g_auto(ScQuery) query = sc_query(
        store,
        "SELECT hash, status, uploader, operation FROM (SELECT *, row_number() OVER"
        " (PARTITION BY name ORDER BY status != 'live', status != 'candidate',"
        " status != 'degraded', live_at, created_at DESC) AS place FROM versions WHERE site = ?"
        " AND (status IN ('live', 'candidate', 'degraded') OR (status = 'review'"
        " AND uploader = ?)))"
        " WHERE place = 1 ORDER BY name LIMIT ?",
        SQL_VALUES(SQL_TEXT(name), SQL_TEXT(viewer), SQL_INTEGER(SC_MAX_SHARED_OPERATIONS)));

    while (sc_query_next(&query)) {
        ScJson *entry = sc_json_append_object(entries);
        g_autoptr(ScJson) operation = sc_query_json(&query, 3);

        sc_json_set_string(entry, "hash", sc_query_text(&query, 0));
        sc_json_set_string(entry, "status", sc_query_text(&query, 1));
        if (!set_health(store, entry, sc_query_text(&query, 0), sc_query_text(&query, 2), error))
            return false;
        sc_json_set(entry, "operation", operation);
    }
    return sc_query_finish(&query, error);
}

/* Returns the site's record, which has no operations if there is no such site. */
static ScJson *read_site(ScStore *store, const char *name, const char *viewer, GError **error)
{
    g_auto(ScQuery) query =
        sc_query(store, "SELECT record FROM sites WHERE name = ?", SQL_VALUES(SQL_TEXT(name)));
    g_autoptr(ScJson) stored = sc_query_next(&query) ? sc_query_json(&query, 0) : NULL;
    g_autoptr(ScJson) record = sc_json_new_object();

    sc_json_merge(record, stored);
    if (!sc_query_finish(&query, error) ||
        !append_versions(store, name, viewer, sc_json_set_array(record, "operations"), error))
        return NULL;
    return g_steal_pointer(&record);
}

ScJson *sc_served_site(ScRegistry *registry, const char *name, const char *viewer, GError **error)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    g_autoptr(ScJson) record = read_site(registry->store, lower, viewer, error);

    if (!record || sc_json_length(sc_json_get(record, "operations")) > 0)
        return g_steal_pointer(&record);

    g_autofree char *shown = sc_text_shorten(name, -1, SC_MAX_QUOTE_CHARACTERS);

    sc_fail(error, SC_ERROR_UNKNOWN, "there is no site \"%s\"", shown);
    return NULL;
}

static ScJson *summarise(const ScJson *record, bool *has_live, GError **error)
{
    const ScJson *entries = sc_json_get(record, "operations");
    g_autoptr(ScSite) site = sc_record_to_site(record, error);
    ScJson *summary = site ? sc_summary_of_site(site) : NULL;

    for (size_t i = 0; summary && i < sc_json_length(entries); i++) {
        ScJson *operation = sc_json_at(sc_json_get(summary, "operations"), i);

        sc_json_merge(operation, sc_json_at(entries, i));
        sc_json_remove(operation, "operation");
        *has_live |= sc_text_equal(sc_json_get_string(operation, "status"), "live");
    }
    return summary;
}

/* A term's first letter says where its word stands. If FTS5's columns did that job, looking for a
 * common word among names would read through every text that has it. */
typedef enum {
    IN_NAME = 'n',
    IN_TEXT = 't',
    IN_DOMAIN = 'd',
} Place;

/* Writes the word in hex, so that FTS5 neither splits it again nor reads it as query syntax. */
static void append_term(GString *terms, Place place, const char *word)
{
    g_string_append_c(terms, (char)place);
    for (const char *at = word; *at; at++)
        g_string_append_printf(terms, "%02x", (guchar)*at);
    g_string_append_c(terms, ' ');
}

static void append_terms(GString *terms, Place place, char **taken)
{
    g_auto(GStrv) words = taken;

    for (char **word = words; *word; word++)
        append_term(terms, place, *word);
}

static bool index_words(ScRegistry *registry, const char *name, const ScJson *summary,
                        bool has_live, GError **error)
{
    g_autoptr(GString) terms = g_string_new(NULL);

    append_terms(terms, IN_DOMAIN, sc_summary_domains(summary));
    if (has_live) {
        append_terms(terms, IN_NAME, sc_summary_name_stems(registry->stemmer, summary));
        append_terms(terms, IN_TEXT, sc_summary_text_stems(registry->stemmer, summary));
    }
    return sc_sql_run(registry->store,
                      "REPLACE INTO words(rowid, terms) SELECT id, ? FROM sites WHERE name = ?",
                      SQL_VALUES(SQL_TEXT(terms->str), SQL_TEXT(name)), error);
}

bool sc_served_refresh(ScRegistry *registry, const char *name, GError **error)
{
    g_autoptr(ScJson) record = read_site(registry->store, name, NULL, error);
    bool is_served = sc_json_length(sc_json_get(record, "operations")) > 0;
    bool has_live = false;
    g_autoptr(ScJson) summary = is_served ? summarise(record, &has_live, error) : NULL;
    g_autofree char *text = summary ? sc_json_to_string(summary) : NULL;

    if (!record || (is_served && !summary))
        return false;
    return sc_sql_run(registry->store, "UPDATE sites SET summary = ? WHERE name = ?",
                      SQL_VALUES(SQL_TEXT(text), SQL_TEXT(name)), error) &&
           index_words(registry, name, summary, has_live, error);
}

/* Adds a query that matches only sites with every one of the words. */
static void add_query(GPtrArray *queries, Place place, char *const *words, guint count)
{
    GString *query = g_string_new(NULL);

    for (guint i = 0; i < count; i++)
        append_term(query, place, words[i]);
    g_ptr_array_add(queries, g_string_free(query, FALSE));
}

static void add_queries(GPtrArray *queries, char *const *stems, guint count)
{
    add_query(queries, IN_NAME, stems, count);
    add_query(queries, IN_TEXT, stems, count);
}

/* Returns queries from narrow to broad: all the words, each two neighbours, and each word alone. */
static GPtrArray *plan_queries(const ScSearch *search)
{
    GPtrArray *queries = g_ptr_array_new_with_free_func(g_free);
    char *const *stems = (char *const *)search->stems->pdata;
    guint count = search->stems->len;

    if (search->domain) {
        add_query(queries, IN_DOMAIN, &search->domain, 1);
        return queries;
    }
    add_queries(queries, stems, count);
    for (guint width = MIN(count - 1, 2); width > 0; width--) {
        for (guint i = 0; i + width <= count; i++)
            add_queries(queries, stems + i, width);
    }
    return queries;
}

static bool add_candidates(ScStore *store, const char *match, size_t limit, GHashTable *seen,
                           ScJson *summaries, GError **error)
{
    g_auto(ScQuery) query = sc_query(store,
                                     "SELECT name, summary FROM sites WHERE id IN"
                                     " (SELECT rowid FROM words WHERE words MATCH ? LIMIT ?)",
                                     SQL_VALUES(SQL_TEXT(match), SQL_INTEGER((gint64)limit)));

    while (sc_query_next(&query)) {
        bool is_new = g_hash_table_add(seen, g_strdup(sc_query_text(&query, 0)));
        g_autoptr(ScJson) summary = is_new ? sc_query_json(&query, 1) : NULL;

        if (summary)
            sc_json_append(summaries, summary);
    }
    return sc_query_finish(&query, error);
}

ScJson *sc_served_search(ScRegistry *registry, const char *text, size_t limit, GError **error)
{
    g_autoptr(ScSearch) search = sc_search_new(registry->stemmer, text, error);

    if (!search)
        return NULL;

    g_autoptr(GPtrArray) queries = plan_queries(search);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(ScJson) summaries = sc_json_new_array();
    size_t wanted = MAX(limit, MIN_CANDIDATES);

    /* Each query gets a share, so that a common word cannot crowd out a rare one. */
    for (guint i = 0; i < queries->len; i++) {
        size_t share = i < WHOLE_QUERIES ? wanted : wanted / search->stems->len;

        if (i == WHOLE_QUERIES && sc_json_length(summaries) >= limit)
            break;
        if (!add_candidates(registry->store, queries->pdata[i], share, seen, summaries, error))
            return NULL;
    }
    return sc_search_rank(search, summaries, limit);
}

ScJson *sc_served_index(ScRegistry *registry, const char *after, GError **error)
{
    g_autoptr(ScJson) page = sc_json_new_object();
    ScJson *sites = sc_json_set_array(page, "sites");
    g_auto(ScQuery) query =
        sc_query(registry->store,
                 "SELECT summary FROM sites WHERE name > ? AND summary NOT NULL ORDER BY name",
                 SQL_VALUES(SQL_TEXT(after ? after : "")));

    while (sc_query_next(&query)) {
        if (sc_json_length(sites) == INDEX_PAGE_SITES) {
            sc_json_set(page, "next", sc_json_get(sc_json_at(sites, INDEX_PAGE_SITES - 1), "name"));
            break;
        }

        g_autoptr(ScJson) summary = sc_query_json(&query, 0);

        if (summary)
            sc_json_append(sites, summary);
    }
    return sc_query_finish(&query, error) ? g_steal_pointer(&page) : NULL;
}
