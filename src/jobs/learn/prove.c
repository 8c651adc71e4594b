/* Tests a newly learned read before it is saved. It is replayed at each tier in turn until one
 * gives the page's rows, is then sent the learner's probes, and is called once more as a user
 * would. */
#include "base/text.h"
#include "extract/where.h"
#include "learn/captured.h"
#include "learn/teaching.h"
#include "proof/hold_out.h"
#include "template/slots.h"
#include "template/trigger.h"
#include "json/rows.h"

/* Live data changes between two reads, so a replay need not equal its run. But it fails if it is
 * this much more like the other run than like its own. */
#define WRONG_RUN_MARGIN 0.2
/* Below this likeness to its run, a replay earns a warning, or fails if the page signs its
 * requests. */
#define MIN_REPLAY_LIKENESS 0.3

/* If `data` is the first example's rows, marks as unproven each param in which `arguments` differ
 * from that example. */
static void doubt_same_rows(ScTeaching *teaching, const ScJson *arguments, const ScJson *data)
{
    const ScJson *first = teaching->plan->runs[0].examples;

    if (!sc_rows_same(teaching->reading->data[0], data))
        return;

    for (size_t i = 0; i < sc_json_length(first); i++) {
        const char *param = sc_json_key_at(first, i);
        const ScJson *value = sc_json_get(arguments, param);

        if (value && !sc_json_equal(value, sc_json_at(first, i)))
            sc_teaching_mark_unproven(teaching, param);
    }
}

/* Returns the run that the learner chose, unless only the other has rows to compare a replay
 * with. */
static guint run_to_replay(const ScReading *reading)
{
    guint run = reading->learned->replay_run;

    return sc_rows_count(reading->data[run]) ? run : sc_reading_fullest_run(reading);
}

static bool check_replay(const ScReading *reading, guint run, const ScJson *data, GError **error)
{
    const ScJson *own = reading->data[run];
    const ScJson *other = reading->data[1 - run];
    double likeness = sc_rows_likeness(data, own);

    if (!sc_rows_count(own))
        return true;
    if (!sc_rows_count(data))
        return sc_fail(error, SC_ERROR_DRIFT, "it gave no rows, where the page got %zu",
                       sc_rows_count(own));
    if (other && sc_rows_likeness(data, other) > likeness + WRONG_RUN_MARGIN)
        return sc_fail(error, SC_ERROR_DRIFT, "it gave the other example's rows");
    if (reading->learned->nonces->len && likeness < MIN_REPLAY_LIKENESS)
        return sc_fail(error, SC_ERROR_DRIFT, "it gave other rows than the page got");
    return true;
}

static void warn_of_difference(ScTeaching *teaching, const ScJson *captured, const ScJson *replayed)
{
    if (!captured)
        return;
    if (sc_rows_count(captured) != sc_rows_count(replayed))
        sc_json_append_printf(teaching->warnings,
                              "the replay gave %zu rows, where the page got %zu",
                              sc_rows_count(replayed), sc_rows_count(captured));
    else if (sc_rows_likeness(captured, replayed) < MIN_REPLAY_LIKENESS)
        sc_json_append_string(teaching->warnings,
                              "the replay gave other values than the page got; "
                              "that is right only if the data changes that fast");
}

static bool replay_run(ScTeaching *teaching, guint run, int tier, GError **error)
{
    const ScReading *reading = teaching->reading;
    g_autoptr(ScTrial) trial = sc_trial_run(teaching->client, teaching->op, tier,
                                            teaching->plan->runs[run].examples, error);
    const ScJson *data = sc_trial_data(trial, error);

    if (!data || !check_replay(reading, run, data, error))
        return false;

    teaching->is_live = !sc_rows_same(reading->data[run], data);
    warn_of_difference(teaching, reading->data[run], data);
    sc_teaching_keep_trial(teaching, g_steal_pointer(&trial));
    return true;
}

static bool is_sent_in_cookie(const ScTeaching *teaching, const char *param)
{
    const ScExchange *last = teaching->reading->learned->requests[teaching->run_count - 1];
    const char *header = last ? sc_headers_get(last->request->headers, "cookie") : NULL;
    const char *value = sc_json_scalar_text(sc_json_get(teaching->plan->runs[1].examples, param));
    g_autoptr(GString) cookies = sc_form_decode(header ? header : "", -1);

    return value && sc_text_contains_folded(cookies->str, value);
}

/* Replays the operation, and makes `tier` its own if that works. Where a value may have reached the
 * site in a cookie, the last run's cookies would make any replay answer as that run did. Both runs
 * are then replayed. */
static bool replay_at(ScTeaching *teaching, int tier, GError **error)
{
    const ScOperation *op = teaching->op;
    guint run = run_to_replay(teaching->reading);
    bool needs_both = false;

    for (guint i = 0; i < op->params->len && teaching->run_count > 1; i++) {
        const char *param = ((const ScParam *)op->params->pdata[i])->name;

        needs_both =
            needs_both || !sc_operation_sends(op, param) || is_sent_in_cookie(teaching, param);
    }
    if (!replay_run(teaching, run, tier, error) ||
        (needs_both && !replay_run(teaching, 1 - run, tier, error)))
        return false;

    teaching->op->min_tier = tier;
    return true;
}

static bool lacks_credentials(const ScTeaching *teaching)
{
    const ScHeaders *headers = teaching->reading->learned->requests[0]->request->headers;

    return !sc_headers_get(headers, "cookie") && !sc_headers_get(headers, "authorization");
}

static bool refuse_replay(const ScTeaching *teaching, const GError *failure, GError **error)
{
    ScCaptureSource source = teaching->captures[0]->source;
    ScClass class = sc_error_class(failure);
    bool is_refusal =
        class == SC_CLASS_AUTH || class == SC_CLASS_BLOCKED || class == SC_CLASS_INPUT;

    g_propagate_prefixed_error(error, g_error_copy(failure),
                               "nothing was saved, because the replay over HTTP failed: ");
    if (is_refusal && source == SC_CAPTURE_HAR && lacks_credentials(teaching))
        return sc_advise(error,
                         "the likely cause is that the HAR file was exported without its "
                         "cookies and Authorization headers; export it with sensitive data, or "
                         "run `sitecall login %s` first",
                         teaching->plan->site);
    if (class == SC_CLASS_DRIFT)
        return sc_advise(error, "learn it with --trigger and two examples, with no --max-tier, so "
                                "that a browser can show what changes between runs");
    return false;
}

/* At tier 3, a param that is not in the trigger never reaches the page, and every value would give
 * the same rows. The paging param is let off, because the first page can be had without it. */
static bool check_trigger_takes_params(const ScOperation *op, const char *why, GError **error)
{
    g_auto(GStrv) holes = sc_trigger_hole_names(op->trigger);
    g_auto(GStrv) filtered = sc_where_params((const char *const *)op->recipe->where);

    for (guint i = 0; i < op->params->len; i++) {
        const char *name = ((const ScParam *)op->params->pdata[i])->name;

        if (g_strv_contains((const char *const *)holes, name) ||
            g_strv_contains((const char *const *)filtered, name) ||
            (op->paging && sc_text_equal(op->paging->param, name)))
            continue;

        sc_fail(error, SC_ERROR_INPUT,
                "nothing was saved: \"%s\" has no place in the page's address or steps, and every "
                "call has to load the page, because %s",
                name, why);
        return sc_advise(error,
                         "write {%s} into the address or into a step that types it, or leave it "
                         "out of the examples",
                         name);
    }
    return true;
}

static bool needs_trigger(ScTeaching *teaching, const char *why, GError **error)
{
    if (teaching->runtime->max_tier < SC_TIER_TRIGGER)
        return sc_fail(error, SC_ERROR_TIER, "the operation needs a browser for every call: %s",
                       why);
    if (!check_trigger_takes_params(teaching->op, why, error))
        return false;

    teaching->op->min_tier = SC_TIER_TRIGGER;
    sc_json_append_printf(teaching->warnings,
                          "every call will load the page in a browser (tier 3): %s", why);
    return true;
}

static char *explain_failed_replay(const ScLearned *learned, const GError *failure)
{
    if (!learned->nonces->len)
        return g_strdup_printf("the replay over HTTP failed: %s", failure->message);
    return g_strdup_printf("the page makes a new value at %s for each request, and the replay "
                           "without one failed: %s",
                           (const char *)learned->nonces->pdata[0], failure->message);
}

/* A site that is down gives no reason to try a higher tier. A server error after a stale nonce
 * does. */
static bool is_outage(const ScTeaching *teaching, const GError *failure)
{
    return sc_error_class(failure) == SC_CLASS_ERROR && !teaching->reading->learned->nonces->len;
}

static bool find_tier(ScTeaching *teaching, GError **error)
{
    bool browser_ran = teaching->captures[0]->source == SC_CAPTURE_BROWSER;
    g_autoptr(GError) failure = NULL;

    if (teaching->op->recipe->rendered)
        return needs_trigger(teaching,
                             teaching->why_drawn ? teaching->why_drawn
                                                 : "the rows exist only in the page as it is drawn",
                             error);
    if (replay_at(teaching, SC_TIER_HTTP, &failure))
        return true;
    if (sc_trial_was_prevented(failure))
        return refuse_replay(teaching, failure, error);

    bool turned_away = sc_error_class(failure) == SC_CLASS_BLOCKED ||
                       (browser_ran && sc_error_class(failure) != SC_CLASS_INPUT);

    if (turned_away && replay_at(teaching, SC_TIER_FETCH, NULL)) {
        sc_json_append_printf(teaching->warnings,
                              "every call will be sent from a browser (tier 2), "
                              "because plain HTTP failed: %s",
                              failure->message);
        return true;
    }
    if (!browser_ran || is_outage(teaching, failure))
        return refuse_replay(teaching, failure, error);

    g_autofree char *why = explain_failed_replay(teaching->reading->learned, failure);

    return needs_trigger(teaching, why, error);
}

/* The site may have had nothing for a held-out value, and have shown other rows. */
static bool are_results(const ScTeaching *teaching, const ScJson *arguments, const ScJson *rows)
{
    const char *param;

    for (size_t i = 0; (param = sc_json_key_at(arguments, i)); i++) {
        if (sc_reading_echoes(teaching->reading, param) &&
            !sc_rows_echo(rows, sc_json_get_string(arguments, param)))
            return false;
    }
    return true;
}

/* The page's requests for the held-out values were the template's. Its rows have to be the replay's
 * too, unless they change from one moment to the next. */
static bool check_held_out_rows(ScTeaching *teaching, GError **error)
{
    for (size_t i = 0; i < sc_json_length(teaching->held_out) && !teaching->is_live &&
                       teaching->op->min_tier < SC_TIER_TRIGGER;
         i++) {
        const ScJson *arguments = sc_json_get(sc_json_at(teaching->held_out, i), "arguments");
        const ScJson *rows = sc_json_get(sc_json_at(teaching->held_out, i), "rows");
        g_autoptr(ScTrial) trial =
            sc_rows_count(rows) ? sc_teaching_try(teaching, arguments, NULL) : NULL;
        const ScJson *replayed = sc_trial_data(trial, NULL);

        if (!trial || sc_verdict_is_obstacle(trial->verdict))
            continue;
        if (sc_rows_likeness(rows, replayed) >= MIN_REPLAY_LIKENESS) {
            if (are_results(teaching, arguments, replayed))
                sc_teaching_keep_trial(teaching, g_steal_pointer(&trial));
            continue;
        }

        g_autofree char *values = sc_json_to_string(arguments);
        g_autofree char *why =
            g_strdup_printf("for %s, the replay gave other rows than the page got", values);

        return needs_trigger(teaching, why, error);
    }
    return true;
}

static bool gives_first_rows(const ScTeaching *teaching, const ScTrial *trial)
{
    return sc_rows_same(teaching->reading->data[0], sc_trial_data(trial, NULL));
}

/* The encoded example gave the example's rows. That means little if encoded nonsense does too. */
static void settle_encoding(ScTeaching *teaching, const ScProbe *probe)
{
    g_autoptr(ScTrial) control = sc_teaching_try(teaching, probe->control, NULL);

    if (!control || gives_first_rows(teaching, control))
        return;
    sc_learn_encode_twice(teaching->op, probe->param);
    sc_json_append_printf(teaching->guesses,
                          "\"%s\" is percent-encoded twice, because the site decodes it twice",
                          probe->param);
}

static bool is_worth_sending(const ScTeaching *teaching, const ScProbe *probe)
{
    const ScOperation *op = teaching->op;

    if (op->min_tier == SC_TIER_TRIGGER)
        return probe->kind == SC_PROBE_NONSENSE && !teaching->nonsense_found_nothing &&
               sc_trigger_takes_any_text(op->trigger, probe->param);
    return probe->kind != SC_PROBE_NO_RECORD || MAX(sc_rows_count(teaching->reading->data[0]),
                                                    sc_rows_count(teaching->reading->data[1])) == 1;
}

/* Probes only add to what is known, so one that gets no answer is passed over. */
static void send_probe(ScTeaching *teaching, const ScProbe *probe)
{
    g_autoptr(ScTrial) trial = sc_teaching_try(teaching, probe->arguments, NULL);
    bool has_stand_ins = false;

    if (!trial)
        return;
    if (probe->kind == SC_PROBE_NONSENSE)
        has_stand_ins = sc_teaching_judge_nonsense(teaching, probe, trial);
    else if (probe->kind == SC_PROBE_ENCODED && gives_first_rows(teaching, trial))
        settle_encoding(teaching, probe);
    else if (probe->kind == SC_PROBE_ALONE && gives_first_rows(teaching, trial))
        sc_teaching_mark_unproven(teaching, probe->param);
    if (probe->kind != SC_PROBE_ENCODED)
        sc_teaching_keep_trial(teaching, g_steal_pointer(&trial));

    /* Only a second answer shows whether they are drawn at random. */
    ScTrial *again = has_stand_ins ? sc_teaching_try(teaching, probe->arguments, NULL) : NULL;

    if (again)
        sc_teaching_keep_trial(teaching, again);
}

bool sc_teaching_supply_answer(ScTeaching *teaching, guint run, GError **error)
{
    const ScExchange *request = teaching->reading->learned->requests[run];
    ScCapture *capture = teaching->captures[run];
    g_autoptr(GError) failure = NULL;
    g_autoptr(ScTrial) trial = sc_trial_run(teaching->client, teaching->op, SC_TIER_HTTP,
                                            teaching->plan->runs[run].examples, &failure);
    ScExchange *last = sc_capture_find(capture, sc_capture_last_hop(capture, request)->id);

    if (trial) {
        sc_response_free(last->response);
        last->response = sc_response_copy(sc_answer_response(trial->answer));
        last->body_missing = false;
    }
    return (trial && sc_capture_check_answered(capture, request, &failure)) ||
           refuse_replay(teaching, failure, error);
}

bool sc_teaching_prove(ScTeaching *teaching, GError **error)
{
    const ScReading *reading = teaching->reading;
    g_autoptr(GPtrArray) probes = sc_learn_probes(&reading->lesson, reading->learned);

    sc_context_progress(teaching->runtime->context, "replaying the request");
    if (!find_tier(teaching, error) || !check_held_out_rows(teaching, error))
        return false;

    if (teaching->run_count > 1)
        doubt_same_rows(teaching, teaching->plan->runs[1].examples, reading->data[1]);
    for (guint i = 0; i < probes->len && !teaching->plan->skips_checks; i++) {
        if (is_worth_sending(teaching, probes->pdata[i]))
            send_probe(teaching, probes->pdata[i]);
        if (!sc_context_check(teaching->runtime->context, error))
            return false;
    }
    return true;
}

static void record_test(ScTeaching *teaching, const ScTrial *trial, const ScJson *data)
{
    const ScOperation *op = teaching->op;
    g_autoptr(ScCursor) cursor = op->paging ? sc_cursor_read(op, trial->answer, trial->arguments,
                                                             trial->verdict->extraction, NULL)
                                            : NULL;

    teaching->test = sc_json_new_object();
    sc_json_set_integer(teaching->test, "tier", op->min_tier);
    sc_json_set(teaching->test, "data", data);
    if (cursor && cursor->more == SC_MORE_YES)
        sc_json_set(teaching->test, "nextPage", cursor->next);
    if (cursor && cursor->more != SC_MORE_UNKNOWN)
        sc_json_set_boolean(teaching->test, "hasMore", cursor->more == SC_MORE_YES);
}

static void explain_failed_test(GError **error)
{
    if (!error)
        return;

    g_prefix_error(error, "nothing was saved, because the test call failed: ");
    /* Drift would tell an agent to heal an operation that does not exist. */
    if (sc_error_class(*error) == SC_CLASS_DRIFT)
        (*error)->code = SC_ERROR_INPUT;
    if (!sc_error_advice(*error) && sc_error_class(*error) != SC_CLASS_ERROR)
        sc_advise(error, "check that the site has data for the test's values, or name a value that "
                         "the first example's page shows with --want name=value");
}

bool sc_teaching_test(ScTeaching *teaching, GError **error)
{
    g_autoptr(ScJson) arguments =
        sc_plan_example_changed(teaching->plan, teaching->plan->test_arguments);
    g_autoptr(ScTrial) trial = sc_trial_run_renewing(teaching->client, teaching->op, arguments,
                                                     teaching->plan->runs[0].examples, error);
    const ScJson *data = sc_trial_data(trial, error);

    if (!data) {
        explain_failed_test(error);
        return false;
    }
    if (!sc_rows_count(data))
        sc_json_append_string(teaching->warnings,
                              "the test call found no rows, so it proves little");
    if (trial->verdict->extraction->has_gaps)
        sc_json_append_string(teaching->warnings, trial->verdict->extraction->reason);
    doubt_same_rows(teaching, arguments, data);
    record_test(teaching, trial, data);
    return true;
}
