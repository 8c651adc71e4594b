#include "health/verify.h"

#include "base/text.h"
#include "health/cases.h"
#include "health/tally.h"
#include "session/session.h"
#include "spec/params.h"
#include "store/facts.h"
#include "store/ledger.h"
#include "store/sites.h"
#include "template/fill.h"
#include "transport/client.h"

#define NEEDS_LOGIN "needs login"

enum {
    EXIT_PASSED,
    EXIT_FAILED,
    EXIT_INCONCLUSIVE
};

typedef struct {
    ScRuntime *runtime;
    const ScVerifyOptions *options;
    ScStore *store;
    ScJson *results;
    ScJson *newly_failing, *recovered, *failing_since;
} Run;

static bool has_outcome(const ScJson *entry, const char *outcome)
{
    return sc_text_equal(sc_json_get_string(entry, "outcome"), outcome);
}

static const ScJson *worst_case(const ScJson *cases)
{
    const ScJson *worst = sc_json_at(cases, 0);

    for (size_t i = 1; i < sc_json_length(cases) && !has_outcome(worst, "fail"); i++) {
        if (has_outcome(sc_json_at(cases, i), "fail") || has_outcome(worst, "pass"))
            worst = sc_json_at(cases, i);
    }
    return worst;
}

/* Returns the key under which a case is remembered. A check's arguments are hashed, so that the
 * record holds none. Other cases go by their names, since a cursor differs from run to run. */
static char *case_id(const ScJson *entry)
{
    const char *name = sc_json_get_string(entry, "case");
    g_autofree char *arguments = sc_json_to_canonical(sc_json_get(entry, "args"));

    return sc_text_equal(name, "check")
               ? g_compute_checksum_for_string(G_CHECKSUM_SHA1, arguments, -1)
               : g_strdup(name);
}

/* Records each case's outcome, and gives the case the time `since` which it has had that
 * outcome. */
static void date_cases(ScJson *record, const ScJson *earlier, const ScJson *cases, gint64 now)
{
    ScJson *kept = sc_json_set_object(record, "cases");

    for (size_t i = 0; i < sc_json_length(cases); i++) {
        ScJson *entry = sc_json_at(cases, i);
        g_autofree char *id = case_id(entry);
        const ScJson *before = sc_json_get(sc_json_get(earlier, "cases"), id);
        const char *outcome = sc_json_get_string(entry, "outcome");
        gint64 since =
            has_outcome(before, outcome) ? sc_json_get_integer(before, "since", now) : now;
        ScJson *after = sc_json_set_object(kept, id);

        sc_json_set_string(after, "outcome", outcome);
        sc_json_set_integer(after, "since", since);
        sc_set_time(entry, "since", since);
    }
}

/* Notes when an operation starts or stops failing. An inconclusive run does neither. */
static void follow_failure(const Run *run, ScJson *record, const ScJson *earlier, const char *name,
                           gint64 now)
{
    gint64 since = sc_json_get_integer(earlier, "failingSince", 0);

    if (has_outcome(record, "pass")) {
        if (since)
            sc_json_append_string(run->recovered, name);
        return;
    }
    if (!since && has_outcome(record, "fail")) {
        sc_json_append_string(run->newly_failing, name);
        since = now;
    }
    if (since) {
        sc_json_set_integer(record, "failingSince", since);
        sc_set_time(run->failing_since, name, since);
    }
}

/* Removes the `unproven` mark if `proven`, and returns the operation's hash. The spec is loaded
 * again for that, because a case may have healed it. */
static char *settle_operation(const Run *run, const char *site_name, const char *op_name,
                              bool proven, GError **error)
{
    g_autoptr(ScSite) site = sc_sites_load(run->store, site_name, error);
    ScOperation *op = site ? sc_site_find_operation(site, op_name, error) : NULL;
    g_autofree char *hash = op ? sc_operation_hash(site_name, op) : NULL;

    if (!op || !proven)
        return g_steal_pointer(&hash);
    g_clear_pointer(&op->unproven_params, g_strfreev);
    g_clear_pointer(&op->unproven_reason, g_free);
    return sc_sites_replace_operation(run->store, site_name, hash, op, error)
               ? sc_operation_hash(site_name, op)
               : NULL;
}

static bool remember(const Run *run, const ScJson *row, bool proven, GError **error)
{
    const char *site = sc_json_get_string(row, "site"), *op = sc_json_get_string(row, "op");
    g_autofree char *name = g_strconcat(site, "/", op, NULL);
    g_autofree char *hash = settle_operation(run, site, op, proven, error);
    g_autoptr(ScJson) earlier =
        hash ? sc_facts_get(run->store, SC_FACT_VERIFY, site, op, error) : NULL;
    g_autoptr(ScJson) record = sc_json_new_object();
    gint64 now = sc_clock_now();

    if (!earlier)
        return false;
    sc_json_set_integer(record, "at", now);
    sc_json_set(record, "outcome", sc_json_get(row, "outcome"));
    sc_json_set_string(record, "hash", hash);
    date_cases(record, earlier, sc_json_get(row, "cases"), now);
    follow_failure(run, record, earlier, name, now);
    return sc_facts_set(run->store, SC_FACT_VERIFY, site, op, record, SC_FACT_FOREVER, error);
}

static ScJson *add_row(const Run *run, const char *site, const char *op)
{
    ScJson *row = sc_json_append_object(run->results);

    sc_json_set_string(row, "site", site);
    sc_json_set_string(row, "op", op);
    return row;
}

static bool skip(ScJson *row, const char *reason)
{
    sc_json_set_string(row, "outcome", "skipped");
    sc_json_set_string(row, "skipped", reason);
    return true;
}

static void report_fault(ScJson *row, const char *outcome, const GError *fault)
{
    sc_json_set_boolean(row, "ok", false);
    sc_json_set_string(row, "outcome", outcome);
    sc_json_set_string(row, "reason", fault->message);
    sc_json_set_string(row, "next", sc_error_advice(fault));
}

static bool asks_the_site(const ScJson *cases)
{
    for (size_t i = 0; i < sc_json_length(cases); i++) {
        if (sc_json_get_integer(sc_json_at(cases, i), "tier", 0))
            return true;
    }
    return false;
}

static bool verify_read(const Run *run, const ScSite *site, const ScOperation *op, GError **error)
{
    g_autoptr(ScClient) client = sc_client_new(run->runtime, site, op, error);
    bool proven;

    if (!client)
        return false;

    ScJson *row = add_row(run, site->name, op->name);

    /* A login that has lapsed is still on record, and the call may renew it. */
    if (!run->options->replay && op->learned_logged_in && !sc_session_has_login(client) &&
        !(client->session && client->session->sign_in))
        return skip(row, NEEDS_LOGIN);
    sc_context_progress(run->runtime->context, "verifying %s %s", site->name, op->name);

    g_autoptr(GError) fault = NULL;
    g_autoptr(ScJson) cases = sc_cases_run(run->runtime, site, op, run->options, &proven, &fault);
    const ScJson *worst = worst_case(cases);

    if (fault) {
        report_fault(row, sc_error_code(fault) == SC_ERROR_UNKNOWN ? "inconclusive" : "fail",
                     fault);
        return true;
    }
    if (!worst)
        return skip(row, "no example and no check");
    if (has_outcome(worst, "pass") && !asks_the_site(cases))
        return skip(row, "no example, and no check that reaches the site");
    sc_json_set_boolean(row, "ok", has_outcome(worst, "pass"));
    sc_json_merge_keys(row, worst, (const char *const[]){"outcome", "reason", "next", NULL});
    sc_json_set(row, "cases", cases);
    /* A replay says nothing of the site as it is today. */
    return sc_context_check(run->runtime->context, error) &&
           (run->options->replay || remember(run, row, proven, error));
}

/* Returns why the request cannot be built, or NULL if it can. A missing cookie is no obstacle,
 * because the answer to a lookup may still set it. */
static char *explain_unbuilt(const ScClient *client, const ScOperation *op)
{
    g_autoptr(ScJson) example = sc_cases_example(op);

    if (!example)
        return g_strdup("it has no example to fill the request from");

    g_autoptr(GError) error = NULL;
    g_autoptr(ScJson) arguments = sc_params_bind(op->params, example, NULL);
    const ScValues values = {.arguments = arguments,
                             .credentials = client->credentials,
                             .now = sc_clock_now(),
                             .seed = "preflight"};
    g_autoptr(ScFilled) filled = sc_template_fill(op, &values, &error);

    sc_client_redact_error(client, &error);
    if (!filled)
        return g_strdup(error->message);
    for (guint i = 0; i < filled->missing->len; i++) {
        if (g_str_has_prefix(filled->missing->pdata[i], "session:"))
            return g_strdup_printf("needs a trigger run: %s has no value",
                                   (char *)filled->missing->pdata[i]);
    }
    return NULL;
}

/* Returns {ok, builds, learnedLoggedIn, loggedIn, readback?, unconfirmed, reason?}.
 * `readback_outcome` is the outcome of the write's readback in this run, or NULL if it was not
 * run. */
static ScJson *check_readiness(ScClient *client, const ScOperation *op,
                               const char *readback_outcome, GError **error)
{
    ScLedgerCounts counts;

    if (!sc_ledger_count(client->store, client->site->name, op->name, sc_clock_now(), &counts,
                         error))
        return NULL;

    ScJson *preflight = sc_json_new_object();
    g_autofree char *unbuilt = explain_unbuilt(client, op);
    bool has_login = sc_session_has_login(client);
    const char *reason = unbuilt;

    if (op->learned_logged_in && !has_login)
        reason = "needs login";
    else if (!reason && sc_text_equal(readback_outcome, "fail"))
        reason = "its readback fails";
    sc_json_set_boolean(preflight, "ok", !reason);
    sc_json_set_boolean(preflight, "builds", !unbuilt);
    sc_json_set_boolean(preflight, "learnedLoggedIn", op->learned_logged_in);
    sc_json_set_boolean(preflight, "loggedIn", has_login);
    if (op->readback)
        sc_json_set_string(preflight, "readback", readback_outcome ? readback_outcome : "not run");
    sc_json_set_integer(preflight, "unconfirmed",
                        counts.by_outcome[SC_WRITE_ACCEPTED] +
                            counts.by_outcome[SC_WRITE_MAY_HAVE_APPLIED]);
    sc_json_set_string(preflight, "reason", reason);
    return preflight;
}

static const char *outcome_of_read(const Run *run, const char *site, const char *op)
{
    for (size_t i = sc_json_length(run->results); op && i-- > 0;) {
        const ScJson *row = sc_json_at(run->results, i);

        if (sc_text_equal(sc_json_get_string(row, "site"), site) &&
            sc_text_equal(sc_json_get_string(row, "op"), op))
            return sc_json_get_string(row, "outcome");
    }
    return NULL;
}

static bool verify_write(const Run *run, const ScSite *site, const ScOperation *op, GError **error)
{
    if (run->options->replay)
        return skip(add_row(run, site->name, op->name), "a write is not replayed");

    const char *readback =
        outcome_of_read(run, site->name, op->readback ? op->readback->operation : NULL);
    g_autoptr(ScClient) client = sc_client_new(run->runtime, site, op, error);
    g_autoptr(ScJson) preflight = client ? check_readiness(client, op, readback, error) : NULL;

    if (!preflight)
        return false;

    ScJson *row = add_row(run, site->name, op->name);

    sc_json_set_string(row, "outcome",
                       sc_json_get_boolean(preflight, "ok") ? "ready" : "not ready");
    sc_json_set(row, "reason", sc_json_get(preflight, "reason"));
    sc_json_set(row, "preflight", preflight);
    return true;
}

/* The reads go first, because a write's preflight reports on its readback. */
static bool verify_operation(const Run *run, const char *site_name, const char *name,
                             GError **error)
{
    g_autoptr(ScSite) site = sc_sites_load(run->store, site_name, error);
    const ScOperation *op = site ? sc_site_find_operation(site, name, error) : NULL;

    return op &&
           (op->read_only ? verify_read(run, site, op, error) : verify_write(run, site, op, error));
}

static bool verify_site(const Run *run, const char *name, GError **error)
{
    g_autoptr(ScSite) site = sc_sites_load(run->store, name, error);

    for (guint i = 0; site && i < site->operations->len; i++) {
        const ScOperation *op = site->operations->pdata[i];

        if (op->read_only && !verify_read(run, site, op, error))
            return false;
    }
    for (guint i = 0; site && i < site->operations->len; i++) {
        const ScOperation *op = site->operations->pdata[i];

        if (!op->read_only && !verify_write(run, site, op, error))
            return false;
    }
    return site != NULL;
}

static bool verify_or_report(const Run *run, const char *name, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_auto(GStrv) parts = g_strsplit(name, "/", 2);

    if (g_strv_length(parts) == 2 ? verify_operation(run, parts[0], parts[1], &cause)
                                  : verify_site(run, name, &cause))
        return true;
    if (sc_error_code(cause) == SC_ERROR_CANCELLED || sc_error_code(cause) == SC_ERROR_STORE) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }

    report_fault(add_row(run, name, NULL), "fail", cause);
    return true;
}

/* Returns the first row with that outcome, or NULL, and sets `*count` to the number of such
 * rows. */
static const ScJson *first_with(const ScJson *results, const char *outcome, gint64 *count)
{
    const ScJson *first = NULL;

    *count = 0;
    for (size_t i = sc_json_length(results); i-- > 0;) {
        if (has_outcome(sc_json_at(results, i), outcome)) {
            first = sc_json_at(results, i);
            ++*count;
        }
    }
    return first;
}

static void explain_exit(ScJson *report, const ScJson *row)
{
    const char *op = sc_json_get_string(row, "op");

    sc_json_set_printf(report, "reason", "%s%s%s (%s): %s", sc_json_get_string(row, "site"),
                       op ? "/" : "", op ? op : "", sc_json_get_string(row, "outcome"),
                       sc_json_get_string(row, "reason"));
    sc_json_set(report, "next", sc_json_get(row, "next"));
}

static void explain_no_test(ScJson *report, const ScJson *results)
{
    gint64 count;
    const char *skipped = sc_json_get_string(first_with(results, "skipped", &count), "skipped");

    sc_json_set_printf(report, "reason", "nothing was tested: %s",
                       skipped ? skipped : "there is no read");
    sc_json_set_string(
        report, "next",
        sc_text_equal(skipped, NEEDS_LOGIN) ? "sign in with `sitecall login`"
        : skipped
            ? "give a read a case with `sitecall check`, or export its spec with --keep-examples"
            : "name a site that has a read, or learn one with `sitecall learn`");
}

static void conclude(ScJson *report, const ScJson *results, bool strict)
{
    /* The first of these outcomes that some row has, and that does not pass, sets the exit code. */
    const struct {
        const char *outcome, *key;
        int exit_code;
    } outcomes[] = {
        {"fail", "fail", EXIT_FAILED},
        {"inconclusive", "inconclusive", strict ? EXIT_FAILED : EXIT_INCONCLUSIVE},
        {"not ready", "notReady", strict ? EXIT_FAILED : EXIT_PASSED},
        {"pass", "pass", EXIT_PASSED},
        {"skipped", "skipped", EXIT_PASSED},
    };
    ScJson *counts = sc_json_set_object(report, "counts");
    int exit_code = EXIT_PASSED;

    for (size_t i = 0; i < G_N_ELEMENTS(outcomes); i++) {
        gint64 count;
        const ScJson *first = first_with(results, outcomes[i].outcome, &count);

        sc_json_set_integer(counts, outcomes[i].key, count);
        if (first && exit_code == EXIT_PASSED && outcomes[i].exit_code != EXIT_PASSED) {
            exit_code = outcomes[i].exit_code;
            explain_exit(report, first);
        }
    }
    if (exit_code == EXIT_PASSED && !sc_json_get_integer(counts, "pass", 0)) {
        exit_code = strict ? EXIT_FAILED : EXIT_INCONCLUSIVE;
        explain_no_test(report, results);
    }
    sc_json_set_boolean(report, "ok", exit_code == EXIT_PASSED);
    sc_json_set_integer(report, "exitCode", exit_code);
}

ScJson *sc_verify(ScRuntime *runtime, const char *const *site_names, const ScVerifyOptions *options,
                  GError **error)
{
    g_autoptr(ScJson) report = sc_json_new_object();
    Run run = {.runtime = runtime, .options = options, .store = sc_runtime_store(runtime, error)};

    if (!run.store)
        return NULL;
    sc_json_set_boolean(report, "ok", true);
    run.results = sc_json_set_array(report, "results");
    run.newly_failing = sc_json_set_array(report, "newlyFailing");
    run.recovered = sc_json_set_array(report, "recovered");
    run.failing_since = sc_json_set_object(report, "failingSince");
    for (; *site_names; site_names++) {
        if (!verify_or_report(&run, *site_names, error))
            return NULL;
    }
    conclude(report, run.results, options->strict);
    return g_steal_pointer(&report);
}
