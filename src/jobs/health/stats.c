/* The totals of this machine's calls. */
#include "health/summaries.h"

#include "health/tally.h"
#include "store/facts.h"

#define TOP_SITES 5
#define ASSUMPTION                                                                         \
    "An estimate: each ok call counts as the browser run measured when its operation was " \
    "learned, less the call's own time. An operation with no measured run counts for nothing."

typedef struct {
    char *name;
    gint64 calls, ok;
} SiteTotal;

typedef struct {
    char *site, *name;
    GArray *times; /* the milliseconds of each ok call that sent a request */
} OperationTotal;

typedef struct {
    ScTally tally;
    gint64 first_call;
    GHashTable *sites;      /* name -> SiteTotal */
    GHashTable *operations; /* site/name -> OperationTotal */
} Totals;

static void operation_total_free(void *pointer)
{
    OperationTotal *total = pointer;

    g_free(total->site);
    g_free(total->name);
    g_array_unref(total->times);
    g_free(total);
}

static void add_call(const ScCallRecord *record, void *user_data)
{
    Totals *totals = user_data;
    g_autofree char *key = g_strconcat(record->site, "/", record->operation, NULL);
    SiteTotal *site = g_hash_table_lookup(totals->sites, record->site);
    OperationTotal *operation = g_hash_table_lookup(totals->operations, key);

    if (!site) {
        site = g_new0(SiteTotal, 1);
        site->name = g_strdup(record->site);
        g_hash_table_insert(totals->sites, site->name, site);
    }
    if (!operation) {
        operation = g_new(OperationTotal, 1);
        *operation = (OperationTotal){g_strdup(record->site), g_strdup(record->operation),
                                      g_array_new(FALSE, FALSE, sizeof(gint64))};
        g_hash_table_insert(totals->operations, g_steal_pointer(&key), operation);
    }
    if (totals->tally.calls == 0 || record->at < totals->first_call)
        totals->first_call = record->at;
    sc_tally_add(&totals->tally, record);
    site->calls++;
    site->ok += record->class == SC_CLASS_OK;
    if (record->class == SC_CLASS_OK && record->tier > 0)
        g_array_append_val(operation->times, record->ms);
}

static int most_called_first(const void *one, const void *other)
{
    const SiteTotal *first = one, *second = other;

    if (first->calls != second->calls)
        return first->calls > second->calls ? -1 : 1;
    return g_strcmp0(first->name, second->name);
}

static void set_top_sites(ScJson *stats, GHashTable *sites)
{
    g_autoptr(GList) ranked = g_list_sort(g_hash_table_get_values(sites), most_called_first);
    ScJson *top = sc_json_set_array(stats, "topSites");

    for (const GList *link = ranked; link && sc_json_length(top) < TOP_SITES; link = link->next) {
        const SiteTotal *site = link->data;
        ScJson *entry = sc_json_append_object(top);

        sc_json_set_string(entry, "site", site->name);
        sc_json_set_integer(entry, "calls", site->calls);
        sc_set_share(entry, "okRate", site->ok, site->calls);
    }
}

static bool set_saved(ScJson *stats, ScStore *store, GHashTable *operations, GError **error)
{
    g_autoptr(GList) all = g_hash_table_get_values(operations);
    gint64 saved_ms = 0, counted = 0;

    for (const GList *link = all; link; link = link->next) {
        const OperationTotal *operation = link->data;
        g_autoptr(ScJson) learning =
            sc_facts_get(store, SC_FACT_LEARNING, operation->site, operation->name, error);
        gint64 browser_ms = sc_json_get_integer(learning, "browserMs", 0);

        if (!learning)
            return false;
        for (guint i = 0; browser_ms > 0 && i < operation->times->len; i++, counted++)
            saved_ms += MAX(0, browser_ms - g_array_index(operation->times, gint64, i));
    }

    ScJson *saved = sc_json_set_object(stats, "saved");

    sc_json_set_integer(saved, "ms", saved_ms);
    sc_json_set_integer(saved, "calls", counted);
    sc_json_set_boolean(saved, "estimate", true);
    sc_json_set_string(saved, "assumption", ASSUMPTION);
    return true;
}

static void set_totals(ScJson *stats, Totals *totals)
{
    const ScTally *tally = &totals->tally;

    sc_json_set_integer(stats, "calls", tally->calls);
    sc_set_share(stats, "okRate", tally->ok, tally->calls);
    sc_json_set_integer(stats, "sent", tally->sent);
    sc_tally_describe(&totals->tally, stats);
    sc_set_share(stats, "plainHttp", tally->by_tier[1], tally->sent);
    sc_json_set_integer(stats, "sites", g_hash_table_size(totals->sites));
    sc_json_set_integer(stats, "ops", g_hash_table_size(totals->operations));
    set_top_sites(stats, totals->sites);
    sc_json_set_integer(stats, "heals", tally->heals);
    sc_json_set_integer(stats, "writes", tally->writes);
}

ScJson *sc_stats(ScStore *store, int days, gint64 now, GError **error)
{
    g_autoptr(GHashTable) sites = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) operations =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, operation_total_free);
    g_autoptr(ScJson) stats = sc_json_new_object();
    Totals totals = {.sites = sites, .operations = operations};
    gint64 since = now - days * SC_DAY_MS;
    bool read = sc_history_each(store, NULL, since, add_call, &totals, error);

    set_totals(stats, &totals);
    sc_tally_clear(&totals.tally);
    if (!read || !set_saved(stats, store, operations, error))
        return NULL;

    ScJson *window = sc_json_set_object(stats, "window");

    sc_json_set_integer(window, "days", days);
    sc_set_time(window, "since", since);
    sc_set_time(window, "until", now);
    if (totals.tally.calls)
        sc_set_time(window, "firstCall", totals.first_call);
    return g_steal_pointer(&stats);
}

/* Appends a count with commas between its thousands, and the noun in the singular or plural. */
static void append_count(GString *card, gint64 count, const char *noun)
{
    size_t start = card->len;

    g_string_append_printf(card, "%" G_GINT64_FORMAT, count);
    for (size_t at = card->len; at > start + 3; at -= 3)
        g_string_insert_c(card, at - 3, ',');
    g_string_append_printf(card, " %s%s", noun, count == 1 ? "" : "s");
}

/* Rounds down, so that 100% means all. */
static int percent(const ScJson *stats, const char *key)
{
    return (int)(sc_json_double(sc_json_get(stats, key), 0) * 100 + 1e-9);
}

static void append_saved(GString *card, gint64 saved_ms)
{
    bool in_minutes = saved_ms >= 2 * SC_MINUTE_MS;

    if (saved_ms > 0)
        g_string_append_printf(
            card,
            "about %.*f %s of browser time saved (estimate: each operation's "
            "learning run, less the call's own time)\n",
            !in_minutes, (double)saved_ms / (double)(in_minutes ? SC_MINUTE_MS : SC_SECOND_MS),
            in_minutes ? "min" : "s");
}

char *sc_stats_card(const ScJson *stats)
{
    GString *card = g_string_new("sitecall, last ");
    const ScJson *top = sc_json_get(stats, "topSites");

    append_count(card, sc_json_get_integer(sc_json_get(stats, "window"), "days", 0), "day");
    if (sc_json_get_integer(stats, "calls", 0) == 0)
        return g_string_free(g_string_append(card, "\nno calls yet\n"), FALSE);
    append_count(g_string_append_c(card, '\n'), sc_json_get_integer(stats, "calls", 0), "call");
    append_count(g_string_append(card, " to "), sc_json_get_integer(stats, "sites", 0), "site");
    g_string_append_printf(card, ", %d%% ok, %d%% over plain HTTP with no browser\n",
                           percent(stats, "okRate"), percent(stats, "plainHttp"));
    g_string_append_printf(card, "median call %" G_GINT64_FORMAT " ms, ",
                           sc_json_get_integer(stats, "medianMs", 0));
    append_count(card, sc_json_get_integer(stats, "heals", 0), "call");
    g_string_append(card, " repaired after the site changed\n");
    append_saved(card, sc_json_get_integer(sc_json_get(stats, "saved"), "ms", 0));
    for (size_t i = 0; i < sc_json_length(top); i++)
        g_string_append_printf(card, "%s%s %" G_GINT64_FORMAT,
                               i ? ", " : "top: ", sc_json_get_string(sc_json_at(top, i), "site"),
                               sc_json_get_integer(sc_json_at(top, i), "calls", 0));
    return g_string_free(g_string_append_c(card, '\n'), FALSE);
}
