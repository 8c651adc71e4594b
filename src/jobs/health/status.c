/* Each operation's health, and its problems. */
#include "health/summaries.h"

#include "base/shell.h"
#include "base/text.h"
#include "health/tally.h"
#include "store/facts.h"
#include "store/heals.h"
#include "store/ledger.h"
#include "store/sites.h"

#define WEEK_MS (7 * SC_DAY_MS)
#define MIN_CALLS_TO_COMPARE 3
#define DEGRADED_POINTS 20

typedef struct {
    ScTally day, week, before; /* `before` is the week without its last day */
    gint64 last_at;
    ScClass last_class;
} Calls;

typedef struct {
    ScStore *store;
    gint64 now;
    GHashTable *calls; /* site/operation -> Calls */
    ScJson *problems;
    const ScSite *site;
    const ScOperation *op; /* NULL while the site itself is reported */
} Report;

static void calls_free(void *pointer)
{
    Calls *calls = pointer;

    sc_tally_clear(&calls->day);
    sc_tally_clear(&calls->week);
    sc_tally_clear(&calls->before);
    g_free(calls);
}

static char *calls_key(const char *site, const char *operation)
{
    g_autofree char *name = g_ascii_strdown(site, -1);

    return g_strconcat(name, "/", operation, NULL);
}

static void add_call(const ScCallRecord *record, void *user_data)
{
    Report *report = user_data;
    g_autofree char *key = calls_key(record->site, record->operation);
    Calls *calls = g_hash_table_lookup(report->calls, key);

    if (!calls)
        g_hash_table_insert(report->calls, g_steal_pointer(&key), calls = g_new0(Calls, 1));
    sc_tally_add(&calls->week, record);
    sc_tally_add(record->at >= report->now - SC_DAY_MS ? &calls->day : &calls->before, record);
    if (record->at < calls->last_at)
        return;
    calls->last_at = record->at;
    calls->last_class = record->class;
}

/* Adds a problem, and frees `detail`. In `next`, {site} stands for the site's name, and {op} for
 * the site's and the operation's. */
static void add_problem(const Report *report, const char *problem, char *detail, const char *next)
{
    ScJson *entry = sc_json_append_object(report->problems);
    g_autofree char *name = g_strconcat(report->site->name, report->op ? " " : NULL,
                                        report->op ? report->op->name : NULL, NULL);
    g_autofree char *with_op = sc_text_replace(next, "{op}", name);
    g_autofree char *step = sc_text_replace(with_op, "{site}", report->site->name);

    sc_json_set_string(entry, "site", report->site->name);
    sc_json_set_string(entry, "op", report->op ? report->op->name : NULL);
    sc_json_set_string(entry, "problem", problem);
    sc_json_set_string(entry, "detail", detail);
    sc_json_set_string(entry, "next", step);
    g_free(detail);
}

static ScJson *read_fact(const Report *report, ScFactKind kind, GError **error)
{
    return sc_facts_get(report->store, kind, report->site->name,
                        report->op ? report->op->name : NULL, error);
}

/* Reports a cool-down or a stale mark. Both last until a time, and have a reason. */
static bool report_mark(const Report *report, ScJson *entry, ScFactKind kind, const char *name,
                        const char *next, GError **error)
{
    g_autoptr(ScJson) fact = read_fact(report, kind, error);

    if (!sc_json_is_container(fact))
        return fact != NULL;

    ScJson *mark = sc_json_set_object(entry, name);

    sc_json_set(mark, "class", sc_json_get(fact, "class"));
    sc_set_time(mark, "until", sc_json_get_integer(fact, "until", 0));
    sc_json_set(mark, "reason", sc_json_get(fact, "reason"));
    add_problem(report, name,
                g_strdup_printf("until %s: %s", sc_json_get_string(mark, "until"),
                                sc_json_get_string(mark, "reason")),
                next);
    return true;
}

static char *call_at_own_tier(const ScOperation *op)
{
    g_autoptr(ScJson) examples = sc_operation_examples(op);
    GString *next = g_string_new("run `sitecall call {op}");

    for (size_t i = 0; i < sc_json_length(examples); i++) {
        g_autofree char *value = sc_json_to_text(sc_json_at(examples, i));
        g_autofree char *word = sc_shell_word(value);

        g_string_append_printf(next, " %s=%s", sc_json_key_at(examples, i), word);
    }
    g_string_append_printf(next, " --max-tier %d`; an answer there ends the escalation",
                           op->min_tier);
    return g_string_free(next, FALSE);
}

static bool report_tier(const Report *report, ScJson *entry, GError **error)
{
    g_autoptr(ScJson) fact = read_fact(report, SC_FACT_TIER, error);
    int remembered = (int)sc_json_get_integer(fact, "tier", 0), own = report->op->min_tier;

    if (remembered <= own)
        return fact != NULL;

    ScJson *tier = sc_json_set_object(entry, "tier");
    g_autofree char *next = call_at_own_tier(report->op);

    sc_json_set_integer(tier, "remembered", remembered);
    sc_json_set_integer(tier, "minTier", own);
    if (report->op->read_only)
        add_problem(report, "escalated",
                    g_strdup_printf("learned at tier %d, now called at tier %d", own, remembered),
                    next);
    return true;
}

static bool report_heal(const Report *report, ScJson *entry, GError **error)
{
    g_autoptr(GPtrArray) heals =
        sc_heals_list(report->store, report->site->name, report->op->name, 1, error);

    if (!heals || heals->len == 0)
        return heals != NULL;

    const ScHealRecord *heal = heals->pdata[0];
    ScJson *last = sc_json_set_object(entry, "lastHeal");

    sc_set_time(last, "at", heal->at);
    sc_json_set_string(last, "strategy", heal->strategy);
    if (heal->reverted)
        sc_json_set_boolean(last, "reverted", true);
    return true;
}

static bool report_verify(const Report *report, ScJson *entry, GError **error)
{
    g_autoptr(ScJson) fact = read_fact(report, SC_FACT_VERIFY, error);
    const char *outcome = sc_json_get_string(fact, "outcome");

    if (!outcome)
        return fact != NULL;

    g_autofree char *hash = sc_operation_hash(report->site->name, report->op);
    bool is_current = sc_text_equal(hash, sc_json_get_string(fact, "hash"));
    ScJson *last = sc_json_set_object(entry, "lastVerify");

    sc_set_time(last, "at", sc_json_get_integer(fact, "at", 0));
    sc_json_set_string(last, "outcome", outcome);
    sc_json_set_boolean(last, "current", is_current);
    if (is_current && sc_text_equal(outcome, "fail"))
        add_problem(report, "verify", g_strdup("the last verify failed"),
                    "run `sitecall verify {site}` to see which case fails");
    return true;
}

static bool report_writes(const Report *report, ScJson *entry, GError **error)
{
    static const char *const names[] = {
        [SC_WRITE_NOT_SENT] = "notSent",
        [SC_WRITE_NOT_APPLIED] = "notApplied",
        [SC_WRITE_MAY_HAVE_APPLIED] = "mayHaveApplied",
        [SC_WRITE_ACCEPTED] = "accepted",
        [SC_WRITE_APPLIED] = "applied",
    };
    g_autoptr(ScJson) writes = sc_json_new_object();
    ScLedgerCounts counts;
    gint64 total = 0;

    if (!sc_ledger_count(report->store, report->site->name, report->op->name, report->now, &counts,
                         error))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        sc_json_set_integer(writes, names[i], counts.by_outcome[i]);
        total += counts.by_outcome[i];
    }
    if (total)
        sc_json_set(entry, "writes", writes);
    if (counts.by_outcome[SC_WRITE_MAY_HAVE_APPLIED])
        add_problem(report, "write",
                    g_strdup_printf("%" G_GINT64_FORMAT
                                    " of the last day's writes may have gone through",
                                    counts.by_outcome[SC_WRITE_MAY_HAVE_APPLIED]),
                    "check the site before sending any of them again");
    return true;
}

static void set_window(ScJson *calls, const char *name, ScTally *tally)
{
    ScJson *window = sc_json_set_object(calls, name);

    sc_json_set_integer(window, "count", tally->calls);
    sc_set_share(window, "ok", tally->ok, tally->calls);
    sc_json_set_integer(window, "heals", tally->heals);
    sc_tally_describe(tally, window);
}

static char *explain_degradation(const ScTally *day, const ScTally *before)
{
    if (MIN(day->calls, before->calls) < MIN_CALLS_TO_COMPARE)
        return NULL;

    int tier = sc_tally_usual_tier(day), earlier_tier = sc_tally_usual_tier(before);
    int points = (int)(100 * day->ok / day->calls);
    int earlier_points = (int)(100 * before->ok / before->calls);

    if (earlier_tier && tier > earlier_tier)
        return g_strdup_printf("mostly at tier %d in the last day, and at tier %d before", tier,
                               earlier_tier);
    if (earlier_points - points >= DEGRADED_POINTS)
        return g_strdup_printf("%d%% ok in the last day, and %d%% before", points, earlier_points);
    return NULL;
}

/* Returns the next step after a call of that class, or NULL if it was ok or the caller's own
 * mistake. */
static const char *next_after(ScClass class, bool is_read)
{
    switch (class) {
    case SC_CLASS_DRIFT:
        return is_read ? "run `sitecall heal {op}`; if that fails, learn it again"
                       : "learn the write again with `sitecall add {op} --write`";
    case SC_CLASS_AUTH:
        return "run `sitecall login {site}`";
    case SC_CLASS_BLOCKED:
        return "run `sitecall login {site} --window` and clear the challenge by hand";
    case SC_CLASS_RATE:
        return "wait for the site's limit to pass, then call it less often";
    case SC_CLASS_ERROR:
        return "run `sitecall verify {site}` to see whether it still fails";
    default:
        return NULL;
    }
}

static void report_calls(const Report *report, ScJson *entry)
{
    g_autofree char *key = calls_key(report->site->name, report->op->name);
    Calls *calls = g_hash_table_lookup(report->calls, key);

    if (!calls)
        return;

    ScJson *windows = sc_json_set_object(entry, "calls");
    char *degradation = explain_degradation(&calls->day, &calls->before);
    const char *class = sc_class_name(calls->last_class);
    const char *next = next_after(calls->last_class, report->op->read_only);

    set_window(windows, "24h", &calls->day);
    set_window(windows, "7d", &calls->week);

    ScJson *last = sc_json_set_object(windows, "last");

    sc_set_time(last, "at", calls->last_at);
    sc_json_set_string(last, "class", class);
    if (degradation) {
        sc_json_set_string(entry, "degraded", degradation);
        add_problem(report, "degraded", degradation, "run `sitecall verify {site}`");
    }
    if (next)
        add_problem(report, "failing", g_strdup_printf("the last call answered %s", class), next);
}

static ScJson *report_operation(const Report *report, GError **error)
{
    g_autoptr(ScJson) entry = sc_json_new_object();

    sc_json_set_string(entry, "op", report->op->name);
    if (!report_mark(report, entry, SC_FACT_STALE, "stale",
                     next_after(SC_CLASS_DRIFT, report->op->read_only), error) ||
        !report_tier(report, entry, error) || !report_heal(report, entry, error) ||
        !report_verify(report, entry, error) ||
        (!report->op->read_only && !report_writes(report, entry, error)))
        return NULL;
    report_calls(report, entry);
    return g_steal_pointer(&entry);
}

/* Every entry has its `op`, and a passed verify alone is not worth listing either. */
static bool says_something(const ScJson *entry)
{
    const char *outcome = sc_json_get_string(sc_json_get(entry, "lastVerify"), "outcome");

    return sc_json_length(entry) > (sc_text_equal(outcome, "pass") ? 2 : 1);
}

static bool report_site(Report *report, const char *name, bool in_full, ScJson *sites,
                        GError **error)
{
    g_autoptr(ScSite) site = sc_sites_load(report->store, name, error);
    g_autoptr(ScJson) entry = sc_json_new_object();

    if (!site)
        return false;
    report->site = site;
    report->op = NULL;
    sc_json_set_string(entry, "site", site->name);
    if (!report_mark(report, entry, SC_FACT_COOL_DOWN, "cooling",
                     "wait until then, or add --force to one call", error))
        return false;

    ScJson *ops = sc_json_set_array(entry, "ops");

    for (guint i = 0; i < site->operations->len; i++) {
        report->op = site->operations->pdata[i];

        g_autoptr(ScJson) op = report_operation(report, error);

        if (!op)
            return false;
        if (in_full || says_something(op))
            sc_json_append(ops, op);
    }
    if (in_full || sc_json_length(ops) || sc_json_get(entry, "cooling"))
        sc_json_append(sites, entry);
    return true;
}

/* One spec that does not load must not hide the state of the others. */
static bool report_all_sites(Report *report, ScJson *status, GError **error)
{
    g_auto(GStrv) names = sc_sites_known_names(report->store, error);
    g_autoptr(ScJson) warnings = sc_json_new_array();

    for (char **name = names; name && *name; name++) {
        g_autoptr(GError) cause = NULL;

        if (report_site(report, *name, false, sc_json_get(status, "sites"), &cause))
            continue;
        if (sc_error_class(cause) != SC_CLASS_INPUT) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return false;
        }
        sc_json_append_string(warnings, cause->message);
        sc_json_set(status, "warnings", warnings);
    }
    return names != NULL;
}

ScJson *sc_status(ScStore *store, const char *site_name, gint64 now, GError **error)
{
    g_autoptr(GHashTable) calls =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, calls_free);
    g_autoptr(ScJson) status = sc_json_new_object();
    ScJson *sites = sc_json_set_array(status, "sites");
    Report report = {store, now, calls, sc_json_set_array(status, "problems")};
    bool done = sc_history_each(store, site_name, now - WEEK_MS, add_call, &report, error) &&
                (site_name ? report_site(&report, site_name, true, sites, error)
                           : report_all_sites(&report, status, error));

    return done ? g_steal_pointer(&status) : NULL;
}
