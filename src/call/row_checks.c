#include "call/row_checks.h"

#include "base/clock.h"
#include "base/limits.h"
#include "base/text.h"
#include "call/judge.h"
#include "learn/probes.h"
#include "spec/params.h"
#include "spec/site.h"
#include "store/facts.h"
#include "suggest/echo.h"
#include "suggest/repair.h"
#include "teach/one_result.h"
#include "template/role.h"
#include "template/trigger.h"
#include "transport/attempt.h"
#include "json/rows.h"

#define NONSENSE_NUMBER "987654321"
#define NEARLY_SAME 0.7 /* two reads of one live list */
#define MAX_ENVELOPE_DEPTH 3
#define PAGE_RECHECK_MS SC_DAY_MS
#define MAX_PROFILED_BYTES (4 * SC_MIB)

typedef struct {
    ScCall *call;
    const ScOperation *op;
    const ScJson *arguments;
    const ScJson *profile;
    ScReply *reply;
} Check;

static bool fits_profile(const Check *check, const ScReply *reply, GError **error)
{
    return sc_profile_check(check->profile, check->op->recipe, reply->answer,
                            reply->verdict->extraction, error);
}

/* A selector may still match, and select something else. */
static void check_traits(const Check *check)
{
    g_autoptr(GError) misfit = NULL;

    if (fits_profile(check, check->reply, &misfit))
        return;

    g_autoptr(ScReply) example =
        sc_call_try_example(check->call, check->op, check->arguments, check->reply);

    if (example && sc_reply_has_rows(example) && fits_profile(check, example, NULL))
        sc_reply_explain(check->reply, "these rows are unlike the example's: %s", misfit->message);
    else
        sc_reply_fail(check->reply, g_steal_pointer(&misfit));
}

/* NULL if the param takes no such value. */
static ScJson *nonsense_for(const ScParam *param)
{
    const char *example = sc_json_scalar_text(param->example);
    bool is_number = example && !example[strspn(example, G_CSET_DIGITS)];
    g_autoptr(ScJson) text = sc_json_new_string(is_number ? NONSENSE_NUMBER : SC_NONSENSE);

    return sc_param_coerce(param, text, NULL);
}

/* Changes only that argument. NULL if it has that value already. */
static ScReply *ask_with(const Check *check, const ScParam *param, const ScJson *value)
{
    g_autoptr(ScJson) others = sc_json_copy(check->arguments);

    sc_json_set(others, param->name, value);
    return sc_json_equal(others, check->arguments)
               ? NULL
               : sc_call_send(check->call, check->op, others, check->reply->route);
}

/* NULL for none. */
static ScJson *rows_for(const Check *check, const ScParam *param, const ScJson *value)
{
    g_autoptr(ScReply) other = ask_with(check, param, value);
    const ScReply *reply = other ? other : check->reply;

    return sc_reply_has_rows(reply) ? sc_json_ref(sc_reply_data(reply)) : NULL;
}

static bool are_our_rows(const Check *check, const ScJson *rows)
{
    return sc_rows_same(rows, sc_reply_data(check->reply));
}

static void fail_as_ignored(const Check *check, const ScParam *param)
{
    GError *error = NULL;

    sc_fail(&error, SC_ERROR_DRIFT, "the site now returns the same rows whatever %s is",
            param->name);
    sc_reply_fail(check->reply, error);
}

/* A filter's values may well all give the same rows. But its example's rows showed the example. */
static void check_filter(const Check *check, const ScParam *param)
{
    g_autoptr(ScJson) example_rows = rows_for(check, param, param->example);

    if (!example_rows || sc_echo_shows(example_rows, param->example) ||
        sc_rows_likeness(example_rows, sc_reply_data(check->reply)) < NEARLY_SAME)
        return;

    g_autoptr(ScJson) nonsense = nonsense_for(param);
    bool is_example = sc_json_equal(sc_json_get(check->arguments, param->name), param->example);
    g_autoptr(ScJson) nonsense_rows =
        is_example && nonsense ? rows_for(check, param, nonsense) : NULL;

    if (!is_example || are_our_rows(check, nonsense_rows))
        fail_as_ignored(check, param);
}

static bool holds_empty_list(const ScJson *value, int depth)
{
    for (size_t i = 0; depth > 0 && i < sc_json_length(value); i++) {
        if (holds_empty_list(sc_json_at(value, i), depth - 1))
            return true;
    }
    return sc_json_is(value, SC_JSON_ARRAY) && sc_json_length(value) == 0;
}

/* What a site gives for nonsense is no answer to a search, nor the record that was named. */
static void check_selector(const Check *check, const ScParam *param, const ScJson *nonsense)
{
    g_autoptr(ScJson) nonsense_rows = rows_for(check, param, nonsense);
    GError *error = NULL;

    if (!are_our_rows(check, nonsense_rows)) {
        /* A live list is never quite the same twice. */
        if (nonsense_rows &&
            sc_echo_missing(check->profile, check->arguments, sc_reply_data(check->reply)))
            check_filter(check, param);
        return;
    }

    g_autoptr(ScJson) example_rows = rows_for(check, param, param->example);

    if (are_our_rows(check, example_rows)) {
        fail_as_ignored(check, param);
        return;
    }
    /* A recipe may return the envelope around the results, which then says so itself. */
    if (holds_empty_list(sc_rows_at(nonsense_rows, 0), MAX_ENVELOPE_DEPTH))
        return;
    sc_fail(&error, SC_ERROR_INPUT,
            "the site has nothing for that %s: it shows the same rows for nonsense", param->name);
    sc_reply_fail(check->reply, error);
}

/* A site that renames a param may go on answering 200, with the list unfiltered. */
static void check_arguments_matter(const Check *check)
{
    const ScJson *rows = sc_reply_data(check->reply);
    const char *name = sc_echo_missing(check->profile, check->arguments, rows);

    if (!name)
        name = sc_echo_repeated(check->profile, check->op, check->arguments, rows);
    if (!name)
        name = sc_echo_stood_in(check->profile, check->op, check->arguments, rows);

    const ScParam *param = name ? sc_operation_find_param(check->op, name) : NULL;

    if (!param || !param->example)
        return;

    g_autoptr(ScJson) nonsense = nonsense_for(param);
    bool selects = sc_param_role(check->op, param) == SC_ROLE_SEARCH ||
                   (sc_rows_count(rows) == 1 && sc_param_is_in_path(check->op, param->name));

    if (selects && nonsense && !sc_json_equal(sc_json_get(check->arguments, name), nonsense))
        check_selector(check, param, nonsense);
    else
        check_filter(check, param);
}

/* When the page has none either, that is remembered, for the example may have run dry for good. */
static bool page_finds_rows(ScCall *call, const ScOperation *op, const ScJson *examples)
{
    const char *site = call->site->name;
    g_autoptr(ScJson) agreed = sc_facts_get(call->store, SC_FACT_NO_REPAIR, site, op->name, NULL);

    if (sc_json_is_true(agreed) && !call->options->heal_stale)
        return false;

    g_autoptr(ScRecapture) recapture = sc_call_recapture(call, op, examples, NULL);
    const ScExchange *exchange = recapture ? recapture->learned->answers[0] : NULL;

    if (!exchange || !exchange->response)
        return false;

    g_autoptr(ScAnswer) answer = sc_answer_new(exchange->response);
    g_autoptr(ScJson) rows = sc_extract_data(op->recipe, answer, NULL, NULL);
    g_autoptr(ScJson) yes = sc_json_new_boolean(true);
    GError *error = NULL;

    if (sc_rows_count(rows) > 0)
        return true;
    sc_facts_set(call->store, SC_FACT_NO_REPAIR, site, op->name, yes,
                 sc_clock_now() + PAGE_RECHECK_MS, &error);
    sc_call_warn(call, &error);
    return false;
}

static const ScParam *search_param(const ScOperation *op)
{
    for (guint i = 0; i < op->params->len; i++) {
        if (sc_param_role(op, op->params->pdata[i]) == SC_ROLE_SEARCH)
            return op->params->pdata[i];
    }
    return NULL;
}

/* A site may leave the old list behind empty, or a redesign match the "no results" marker. A list
 * like it that is full for nonsense too would only be the site's suggestions. */
static bool rows_have_moved(const Check *check, ScAnswer *example)
{
    const ScParam *param = search_param(check->op);
    g_autoptr(ScJson) nonsense = param ? nonsense_for(param) : NULL;
    g_autoptr(ScRepair) repair =
        nonsense ? sc_repair(check->profile, check->op->recipe, example) : NULL;

    if (!repair || !repair->recipe)
        return false;

    g_autoptr(ScReply) other = ask_with(check, param, nonsense);
    bool is_answered = other && sc_reply_data(other);
    g_autoptr(ScJson) rows =
        is_answered ? sc_extract_data(repair->recipe, other->answer, NULL, NULL) : NULL;

    return is_answered && sc_rows_count(rows) == 0;
}

/* The page's own form may now send the words under another name. */
static bool form_finds_rows(const Check *check, const ScJson *examples)
{
    g_autoptr(ScOperation) renamed = sc_rescan_form(check->op, check->reply->answer);
    g_autoptr(ScReply) reply =
        renamed ? sc_call_send(check->call, renamed, examples, check->reply->route) : NULL;

    return reply && sc_reply_has_rows(reply);
}

static bool is_empty(const ScReply *reply)
{
    return sc_reply_data(reply) && reply->verdict->extraction->rows_answered == 0;
}

static bool asks_for_later_page(const Check *check, const ScJson *examples)
{
    const char *param = check->op->paging ? check->op->paging->param : NULL;

    return param && !sc_text_equal(sc_json_scalar_text(sc_json_get(check->arguments, param)),
                                   sc_json_scalar_text(sc_json_get(examples, param)));
}

/* A site that renames a param may also answer every search with an empty list. The example may have
 * run dry honestly, so only the site's own page can show that the stored request is at fault.
 * An operation that was never learned may have no page that works. */
static void check_emptiness(const Check *check)
{
    ScReply *reply = check->reply;
    g_auto(GStrv) holes = sc_trigger_hole_names(check->op->trigger);
    g_autoptr(ScJson) examples = sc_call_examples(check->op);

    if (reply->example || reply->route.tier == SC_TIER_TRIGGER || !check->op->learned_at ||
        !holes[0] || !examples || asks_for_later_page(check, examples))
        return;

    g_autoptr(ScReply) example =
        sc_call_try_example(check->call, check->op, check->arguments, reply);
    GError *error = NULL;

    if (example && !is_empty(example))
        return;
    if (rows_have_moved(check, example ? example->answer : reply->answer))
        sc_fail(&error, SC_ERROR_DRIFT, "the list is empty, and its rows stand in another");
    else if (form_finds_rows(check, examples) || page_finds_rows(check->call, check->op, examples))
        sc_fail(&error, SC_ERROR_DRIFT,
                "the stored request finds nothing for the example, and the site's page finds rows");
    if (error)
        sc_reply_fail(reply, error);
    else
        sc_reply_explain(reply, "the example, which once had rows, finds none either");
}

static void check_all_results_read(const Check *check)
{
    GError *error = NULL;

    if (!sc_one_result_check(check->profile, check->op->recipe, check->reply->answer,
                             check->arguments, &error))
        sc_reply_fail(check->reply, error);
}

void sc_row_checks_apply(ScCall *call, const ScOperation *op, const ScJson *arguments,
                         ScReply *reply)
{
    g_autoptr(ScJson) profile = sc_reply_data(reply) ? sc_call_profile(call) : NULL;
    const Check check = {call, op, arguments, profile, reply};

    if (profile && is_empty(reply))
        check_emptiness(&check);
    if (profile && sc_reply_has_rows(reply))
        check_all_results_read(&check);
    if (profile && sc_reply_has_rows(reply))
        check_traits(&check);
    if (profile && sc_reply_has_rows(reply))
        check_arguments_matter(&check);
}

/* Only the example is known to be an answer that the operation's author saw, and saw to be right.
 */
void sc_row_checks_learn(ScCall *call, const ScJson *arguments, const ScReply *reply)
{
    g_autoptr(ScJson) examples = sc_call_examples(call->op);

    if (!sc_reply_has_rows(reply) || reply->verdict->note || call->runtime->no_log || !examples ||
        !sc_json_equal(examples, arguments) ||
        g_bytes_get_size(sc_answer_response(reply->answer)->body) > MAX_PROFILED_BYTES)
        return;

    g_autoptr(ScJson) known = sc_call_profile(call);

    if (known)
        return;

    g_autoptr(ScRedactor) redactor = sc_client_redactor(call->client);
    g_autoptr(ScJson) profile = sc_redactor_check(redactor, sc_reply_data(reply), NULL)
                                    ? sc_profile_record(call->op->recipe, reply->answer)
                                    : NULL;
    GError *error = NULL;

    if (profile)
        sc_facts_set(call->store, SC_FACT_PROFILE, call->site->name, call->op->name, profile,
                     SC_FACT_FOREVER, &error);
    sc_call_warn(call, &error);
}
