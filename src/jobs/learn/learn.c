/* Runs the stages of teaching.h in their order, and saves what they made. */
#include "learn/learn.h"

#include "base/text.h"
#include "learn/address.h"
#include "learn/choices.h"
#include "learn/naming.h"
#include "learn/observe.h"
#include "learn/secrets.h"
#include "learn/teaching.h"
#include "paging/more.h"
#include "session/session.h"
#include "store/captures.h"
#include "store/facts.h"
#include "store/sites.h"
#include "template/trigger.h"
#include "json/rows.h"

static void teaching_clear(ScTeaching *teaching)
{
    sc_reading_free(teaching->reading);
    for (guint i = 0; i < SC_MAX_RUNS; i++)
        sc_capture_free(teaching->captures[i]);
    sc_capture_free(teaching->turned);
    sc_client_free(teaching->client);
    sc_site_free(teaching->site);
    g_free(teaching->why_drawn);
    g_free(teaching->nonsense_capture);
    g_clear_pointer(&teaching->trials, g_ptr_array_unref);
    sc_json_unref(teaching->memory);
    sc_json_unref(teaching->profile);
    sc_json_unref(teaching->choices);
    sc_json_unref(teaching->held_out);
    sc_json_unref(teaching->first_page);
    sc_json_unref(teaching->alternatives);
    sc_json_unref(teaching->guesses);
    sc_json_unref(teaching->warnings);
    sc_json_unref(teaching->sent);
    sc_json_unref(teaching->test);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ScTeaching, teaching_clear)

static bool load_installed_site(ScTeaching *teaching, GError **error)
{
    const ScPlan *plan = teaching->plan;

    if (!sc_sites_installed(teaching->store, plan->site))
        return true;

    teaching->site = sc_sites_load(teaching->store, plan->site, error);
    if (!teaching->site)
        return false;

    sc_site_move_sharing_to_operations(teaching->site);
    if (!teaching->draft)
        teaching->previous = sc_site_find_operation(teaching->site, plan->name, NULL);
    if (teaching->previous && teaching->runtime->for_agent && !teaching->previous->made_by_agent) {
        sc_fail(error, SC_ERROR_FORBIDDEN,
                "%s/%s is the user's own operation, which an agent's never replaces", plan->site,
                plan->name);
        return sc_advise(error, "call that operation, or learn this one under another name");
    }
    return true;
}

static char *first_address(const ScTeaching *teaching, GError **error)
{
    const ScPlan *plan = teaching->plan;

    if (teaching->captures[0])
        return g_strdup(teaching->captures[0]->url);

    g_autoptr(ScTrigger) filled =
        sc_template_fill_trigger(plan->trigger, NULL, plan->runs[0].examples, error);

    return filled ? g_strdup(filled->url) : NULL;
}

/* A draft starts no session: its cookies are dropped with it. */
static void keep_no_new_session(ScClient *client)
{
    if (sc_credentials_is_empty(client->credentials))
        sc_client_use_credentials(client, NULL);
}

static bool open_client(ScTeaching *teaching, GError **error)
{
    if (!teaching->site) {
        g_autofree char *url = first_address(teaching, error);

        teaching->site =
            url ? sc_site_for_learning(teaching->store, teaching->plan->site, url, error) : NULL;
        if (!teaching->site)
            return false;
    }
    teaching->client = sc_client_new(teaching->runtime, teaching->site, NULL, error);
    if (!teaching->client)
        return false;

    if (teaching->draft)
        keep_no_new_session(teaching->client);
    teaching->client->names_itself = teaching->plan->page_recipe;
    return true;
}

/* Gives the client the credentials that were learned, since an import brings its login with it. A
 * capture that we kept may be older than the stored session, so there the session's values win. */
static void take_credentials(ScTeaching *teaching, bool runs_were_kept)
{
    if (runs_were_kept && !sc_capture_is_import(teaching->captures[0]))
        sc_teaching_offer_credentials(teaching, teaching->reading);
    else
        sc_credentials_merge(teaching->client->credentials,
                             teaching->reading->learned->credentials);
}

/* A cURL command has no answer, and a HAR file may lack one. The request is then sent once, so that
 * the rows can be chosen from a real answer. */
static bool complete_import(ScTeaching *teaching, GError **error)
{
    const ScPlan *plan = teaching->plan;
    const int requests[SC_MAX_RUNS] = {plan->runs[0].request};

    if (plan->write || !sc_capture_is_import(teaching->captures[0]))
        return true;

    ScReading *reading = sc_reading_new(teaching, plan->recipe, requests, NULL);

    if (reading)
        sc_teaching_adopt(teaching, reading);
    for (guint i = 0; reading && i < teaching->run_count; i++) {
        if (reading->answers[i] || !reading->learned->requests[i])
            continue;

        take_credentials(teaching, true);
        if (!sc_teaching_supply_answer(teaching, i, error))
            return false;
    }
    return true;
}

static void take_texts(ScJson *list, const GPtrArray *texts)
{
    for (guint i = 0; i < texts->len; i++)
        sc_json_append_string(list, texts->pdata[i]);
}

static void take_confirms(ScTrigger *trigger, const ScCapture *capture)
{
    g_autoptr(ScTrigger) ran =
        capture->trigger ? sc_trigger_from_json(capture->trigger, NULL) : NULL;

    if (ran) {
        g_ptr_array_unref(trigger->confirms);
        trigger->confirms = g_ptr_array_ref(ran->confirms);
    }
}

/* Adds to the learned operation what the plan says of it, and takes over the learner's remarks. */
static void complete_operation(ScTeaching *teaching)
{
    const ScPlan *plan = teaching->plan;
    ScOperation *op = teaching->op;

    if (plan->description) {
        g_free(op->description);
        op->description = g_strdup(plan->description);
    }
    if (plan->success) {
        g_free(op->success);
        op->success = g_strdup(plan->success);
    }
    take_confirms(op->trigger, teaching->captures[0]);
    g_free(op->proof);
    op->proof = g_strdup(teaching->proof);
    op->made_by_agent = teaching->runtime->for_agent;
    op->obeys_robots =
        plan->page_recipe || (teaching->earlier_requests[0] && teaching->previous->obeys_robots);
    take_texts(teaching->guesses, teaching->reading->learned->guesses);
    take_texts(teaching->warnings, teaching->reading->learned->warnings);
}

static bool finish_read(ScTeaching *teaching, GError **error)
{
    const ScPlan *plan = teaching->plan;

    if (!sc_teaching_prove(teaching, error) || !sc_teaching_find_paging(teaching, error) ||
        (plan->page_recipe && !sc_teaching_check_inputs(teaching, error)))
        return false;

    sc_teaching_record_rows(teaching);
    return sc_teaching_check_page_heard(teaching, error) &&
           (!plan->tests || sc_teaching_test(teaching, error));
}

static ScRedactor *teaching_redactor(const ScTeaching *teaching)
{
    g_autoptr(ScJson) examples = sc_json_new_array();
    ScRedactor *redactor = sc_redactor_new(NULL);

    for (guint i = 0; i < SC_MAX_RUNS; i++)
        sc_json_append(examples, teaching->plan->runs[i].examples);
    sc_json_append(examples, teaching->plan->test_arguments);
    if (teaching->op)
        sc_json_append_string(examples, teaching->op->trigger->url);

    if (teaching->client)
        sc_secrets_add(redactor, teaching->client->credentials, examples);
    for (guint i = 0; i < SC_MAX_RUNS; i++) {
        if (teaching->captures[i])
            sc_secrets_add_capture(redactor, teaching->captures[i], examples);
    }
    return redactor;
}

static bool check_no_secret(const ScTeaching *teaching, GError **error)
{
    g_autoptr(ScRedactor) redactor = teaching_redactor(teaching);
    g_autoptr(ScJson) operation = sc_operation_to_json(teaching->op);

    if (sc_redactor_check(redactor, operation, error))
        return true;

    g_prefix_error(error, "nothing was saved, because a spec must not hold a credential: ");
    return sc_advise(error,
                     "keep it out of the address, the steps and the examples, or make its place "
                     "a reference with --slot PLACE=session");
}

static bool save(ScTeaching *teaching, GError **error)
{
    const ScPlan *plan = teaching->plan;
    ScStore *store = teaching->store;
    g_autoptr(ScJson) record = sc_teaching_record(teaching);
    const ScJson *profile = teaching->profile;

    return sc_context_check(teaching->runtime->context, error) &&
           check_no_secret(teaching, error) && sc_client_save(teaching->client, error) &&
           sc_sites_put_operation(store, plan->site, teaching->site->base_url, teaching->op,
                                  error) &&
           sc_facts_set(store, SC_FACT_LEARNING, plan->site, plan->name, record, SC_FACT_FOREVER,
                        error) &&
           (!teaching->memory || sc_facts_set(store, SC_FACT_MEMORY, plan->site, plan->name,
                                              teaching->memory, SC_FACT_FOREVER, error)) &&
           (!profile || sc_facts_set(store, SC_FACT_PROFILE, plan->site, plan->name, profile,
                                     SC_FACT_FOREVER, error));
}

static bool fill_draft(ScTeaching *teaching, GError **error)
{
    ScDraftRead *draft = teaching->draft;
    const ScReading *reading = teaching->reading;
    const ScClient *client = teaching->client;
    size_t rows = sc_rows_count(reading->data[0]);

    draft->site = sc_site_new();
    draft->site->name = g_strdup(teaching->site->name);
    draft->site->base_url = g_strdup(teaching->site->base_url);
    sc_site_put_operation(draft->site, teaching->op);
    draft->profile = sc_json_ref(teaching->profile);
    draft->credentials = client->session ? NULL : sc_credentials_copy(client->credentials);
    draft->is_cut_short = !teaching->op->paging && rows > 1 &&
                          sc_answer_has_more(teaching->op, reading->answers[0], rows);
    return sc_client_save(teaching->client, error);
}

/* A draft has no later calls, so what matters of its login is whether it is alive now. */
static bool learn_login_check(ScTeaching *teaching, GError **error)
{
    g_autoptr(ScJson) doubts = teaching->draft ? sc_json_new_array() : NULL;
    bool is_done = sc_session_learn_check(teaching->client, teaching->op,
                                          teaching->captures[teaching->run_count - 1],
                                          doubts ? doubts : teaching->warnings, error);

    if (sc_json_length(doubts))
        sc_json_append_printf(
            teaching->warnings,
            "the site answers as it does to a guest, so the login to %s may have ended",
            teaching->site->name);
    return is_done;
}

static bool check_page_may_be_written(const ScTeaching *teaching, GError **error)
{
    if (!teaching->plan->write || !teaching->runtime->for_agent)
        return true;

    g_autofree char *url = first_address(teaching, error);

    return url && sc_check_may_teach_write(teaching->runtime, teaching->plan->site, url, error);
}

static bool teach(ScTeaching *teaching, GError **error)
{
    ScPlan *plan = teaching->plan;
    bool runs_were_kept = plan->runs[0].capture != NULL;

    if (!sc_plan_check(plan, error))
        return false;
    if (plan->trigger && !runs_were_kept)
        sc_trigger_add_holes(plan->trigger, plan->runs[0].examples);
    teaching->ran_page = !runs_were_kept;
    teaching->store = sc_runtime_store(teaching->runtime, error);
    if (teaching->store && plan->choice && !runs_were_kept)
        runs_were_kept = sc_choices_recall(teaching->runtime, plan, &teaching->nonsense_capture);
    if (!teaching->store || !load_installed_site(teaching, error) ||
        !sc_teaching_recall(teaching, error) || !check_page_may_be_written(teaching, error) ||
        !open_client(teaching, error) || !sc_teaching_run(teaching, error) ||
        !complete_import(teaching, error) || !sc_teaching_choose_on_first_page(teaching, error))
        return false;

    if (!plan->write)
        sc_teaching_page(teaching);
    else if (!sc_check_may_teach_write(teaching->runtime, plan->site, teaching->op->request->url,
                                       error) ||
             !sc_teaching_prove_write(teaching, error))
        return false;
    take_credentials(teaching, runs_were_kept);
    complete_operation(teaching);

    return sc_plan_constrain(plan, teaching->op, error) &&
           (plan->write || finish_read(teaching, error)) &&
           sc_teaching_add_boxes(teaching, error) && learn_login_check(teaching, error) &&
           (teaching->draft ? fill_draft(teaching, error) : save(teaching, error));
}

/* The usual advice for a sign-in names only the site. A site with no spec yet needs its address
 * too. */
static void advise_sign_in(const ScTeaching *teaching, GError **error)
{
    if (!error || !teaching->client || sc_error_advice(*error) || teaching->site->operations->len)
        return;

    ScClass class = sc_error_class(*error);

    if (class == SC_CLASS_AUTH || class == SC_CLASS_BLOCKED)
        sc_advise(error, "run `sitecall login %s --url %s%s`, then try again", teaching->site->name,
                  teaching->site->base_url, class == SC_CLASS_BLOCKED ? " --window" : "");
}

/* Only a draft that failed keeps them, since --choose finishes from them. */
static void forget_captures(const ScTeaching *teaching)
{
    for (guint i = 0; i < teaching->run_count; i++)
        sc_captures_remove(teaching->store, teaching->plan->runs[i].capture);
    sc_captures_remove(teaching->store, teaching->nonsense_capture);
}

static ScJson *teach_and_report(ScRuntime *runtime, ScPlan *plan, ScDraftRead *draft,
                                GError **error)
{
    g_auto(ScTeaching) teaching = {
        .runtime = runtime,
        .plan = plan,
        .draft = draft,
        .alternatives = sc_json_new_array(),
        .guesses = sc_json_new_array(),
        .warnings = sc_json_new_array(),
    };
    bool taught = teach(&teaching, error);
    g_autoptr(ScRedactor) redactor = teaching_redactor(&teaching);

    for (guint i = 0; i < SC_MAX_RUNS && teaching.captures[i]; i++)
        sc_secrets_add_tokens(redactor, teaching.captures[i], plan->runs[i].examples);
    if (!taught) {
        g_autoptr(ScJson) choices =
            teaching.choices ? sc_redact_json_to_labels(redactor, teaching.choices) : NULL;
        g_autofree char *text = choices ? sc_json_to_string(choices) : NULL;

        sc_error_offer_choices(error, text);
        advise_sign_in(&teaching, error);
        if (plan->write)
            sc_teaching_explain_write_failure(&teaching, error);
        sc_redact_error(redactor, error);
        if (teaching.client)
            sc_client_redact_error(teaching.client, error);
        return NULL;
    }
    if (draft)
        forget_captures(&teaching);
    return sc_teaching_report(&teaching, redactor);
}

ScJson *sc_teach(ScRuntime *runtime, ScPlan *plan, GError **error)
{
    return teach_and_report(runtime, plan, NULL, error);
}

ScDraftRead *sc_teach_draft(ScRuntime *runtime, ScPlan *plan, GError **error)
{
    g_autoptr(ScDraftRead) draft = g_new0(ScDraftRead, 1);

    draft->report = teach_and_report(runtime, plan, draft, error);
    return draft->report ? g_steal_pointer(&draft) : NULL;
}

void sc_draft_read_free(ScDraftRead *draft)
{
    if (!draft)
        return;
    sc_site_free(draft->site);
    sc_json_unref(draft->profile);
    sc_credentials_free(draft->credentials);
    sc_json_unref(draft->report);
    g_free(draft);
}
