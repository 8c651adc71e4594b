#include "reply/second_look.h"

#include "base/limits.h"
#include "contract/column.h"
#include "contract/contract.h"
#include "contract/digest.h"
#include "contract/gaps.h"
#include "contract/heeding.h"
#include "contract/memory.h"
#include "contract/misreading.h"
#include "contract/strays.h"
#include "contract/variants.h"
#include "repair/repair.h"
#include "reply/look.h"
#include "reply/send.h"
#include "transport/attempt.h"
#include "json/rows.h"

#define MAX_RECORDED_BYTES (4 * SC_MIB)

static bool is_own(const ScLook *look)
{
    return look->op == look->call->op;
}

/* Takes the contract. */
static void set_contract(ScOperation *op, ScJson *contract)
{
    sc_json_unref(op->contract);
    op->contract = contract;
}

/* A spec that somebody wrote, or that came from elsewhere, is not rewritten by a call. What its
 * contract gains is remembered in the store. */
static bool keeps_contract_in_spec(const ScCall *call)
{
    return call->op->learned_at && !sc_operation_sharing(call->site, call->op);
}

static void recall_contract(ScLook *look)
{
    ScOperation *op = look->call->op;

    if (!is_own(look) || (op->contract && keeps_contract_in_spec(look->call)))
        return;

    const ScJson *remembered = sc_json_get(sc_look_memory(look), "contract");

    if (sc_contract_describes(remembered, op->recipe))
        set_contract(op, sc_json_copy(remembered));
}

/* The refitted selectors read the example as the old ones did, so a repair can go by its values. */
static void carry_profile_over(ScCall *call)
{
    if (!call->profile)
        return;
    sc_profile_restamp(call->profile, call->op->recipe);
    sc_call_remember(call, SC_FACT_PROFILE, call->profile, SC_FACT_FOREVER);
}

/* Takes the contract. Another process may have replaced the operation, and then has the say. */
static void keep_contract(ScLook *look, ScJson *contract)
{
    ScCall *call = look->call;
    ScOperation stored = *call->op;

    stored.recipe = look->unfitted ? look->unfitted : stored.recipe;

    g_autofree char *hash = sc_operation_hash(call->site->name, &stored);

    set_contract(call->op, contract);

    bool is_refitted = sc_look_is_refitted(look);

    if (call->options->draft || call->runtime->no_log || (is_refitted && call->options->no_heal))
        return;
    if (keeps_contract_in_spec(call) && sc_sites_installed(call->store, call->site->name)) {
        if (sc_sites_replace_operation(call->store, call->site->name, hash, call->op, NULL) &&
            is_refitted)
            carry_profile_over(call);
    } else if (!is_refitted) {
        sc_json_set(sc_look_memory(look), "contract", contract);
        look->has_new_memory = true;
    }
}

static bool is_whole(const ScOperation *op, ScAnswer *answer, GError **error)
{
    return sc_gaps_check_stream(op->contract, answer, error) &&
           sc_gaps_check_errors(op->contract, op->recipe, answer, error);
}

static bool may_record(const ScLook *look, const ScReply *reply)
{
    if (!is_own(look) || !sc_reply_has_rows(reply) || !is_whole(look->op, reply->answer, NULL) ||
        g_bytes_get_size(sc_answer_response(reply->answer)->body) > MAX_RECORDED_BYTES)
        return false;

    g_autoptr(ScRedactor) redactor = sc_client_redactor(look->call->client);

    return sc_redactor_check(redactor, sc_reply_data(reply), NULL);
}

/* A repair works from the example's values, which no contract holds. Returns their profile. */
static ScJson *gain_profile(const ScLook *look, const ScReply *example)
{
    ScCall *call = look->call;

    if (sc_json_get(sc_call_profile(call), "looks"))
        return sc_json_ref(sc_call_profile(call));

    ScJson *profile = sc_profile_record(call->op->recipe, example->answer);

    if (profile && !call->runtime->no_log)
        sc_call_remember(call, SC_FACT_PROFILE, profile, SC_FACT_FOREVER);
    return profile;
}

/* Only the answer to the example is one that the operation's author has seen to be right. An
 * operation that was learned here before there were contracts asks for it. */
static void gain_contract(ScLook *look)
{
    const ScOperation *op = look->op;
    bool is_example = sc_json_equal(look->examples, look->arguments);
    bool asks = !is_example && !op->contract && keeps_contract_in_spec(look->call) &&
                sc_call_profile(look->call) && !sc_look_is_vouched(look, "no", "contract");
    const ScReply *example = is_example || asks ? sc_look_ask(look, look->examples) : NULL;

    if (!example || !may_record(look, example) || example->verdict->extraction->has_gaps) {
        if (asks)
            sc_look_vouch(look, "no", "contract");
        return;
    }

    ScSample sample = sc_look_sample(example, look->examples);
    ScJson *contract = op->contract ? sc_contract_renew(op->contract, op->recipe, &sample)
                                    : sc_contract_record(op, &sample, 1);
    g_autoptr(ScJson) profile = gain_profile(look, example);

    if (!op->contract && op->learned_at)
        sc_heeding_assume(contract, op);
    sc_profile_share(profile, look->examples, contract);
    sc_memory_add(sc_look_memory(look), contract, &sample);
    look->has_new_memory = true;
    keep_contract(look, contract);
}

/* In markup that is new, only the rows that a repair remembers can show that two fields of one kind
 * have changed places. */
static bool check_own_reading(ScLook *look, const ScReply *reply, GError **error)
{
    const ScOperation *op = look->op;

    if (!op->recipe->html)
        return !reply->verdict->extraction->has_gaps ||
               sc_gaps_check_keys(op->recipe, reply->answer, error);
    return !sc_contract_describes(op->contract, op->recipe) ||
           !sc_misreading_is_possible(op->contract, op->recipe, reply->answer) ||
           sc_repair_is_needless(sc_call_profile(look->call), op->recipe, reply->answer, error);
}

/* No contract widens by what this finds, so a confirmation is remembered instead. */
static bool reads_as_learned(ScLook *look, const ScReply *reply, GError **error)
{
    g_autoptr(GError) misfit = NULL;

    if (check_own_reading(look, reply, &misfit) ||
        (!sc_json_equal(look->examples, look->arguments) && reply == look->reply &&
         sc_look_is_vouched(look, "unusual", sc_digest(misfit->message, -1).text)))
        return true;
    g_propagate_error(error, g_steal_pointer(&misfit));
    return false;
}

static bool comes_from_another_request(const ScLook *look, const ScReply *reply)
{
    const ScPaging *paging = look->op->paging;

    return reply == look->reply && sc_look_is_at_later_page(look) &&
           (paging->later || paging->within || paging->around);
}

/* A mended recipe has other markup, and a later page may be only a piece of one. Their fields still
 * have to hold what they did. */
static ScFit judge_rows(ScLook *look, const ScReply *reply, const ScJson *arguments, GError **error)
{
    const ScOperation *op = look->op;
    ScSample sample = sc_look_sample(reply, arguments);

    if (sc_contract_describes(op->contract, op->recipe) ? comes_from_another_request(look, reply)
                                                        : !is_own(look))
        return sc_columns_check(op->contract, op->recipe, sample.rows, error) ? SC_FIT_WHOLE
                                                                              : SC_FIT_UNUSUAL;

    ScFit fit = sc_contract_judge(op->contract, op->recipe, &sample, error);

    return fit != SC_FIT_WHOLE || reads_as_learned(look, reply, error) ? fit : SC_FIT_UNUSUAL;
}

static void widen_contract(ScLook *look)
{
    ScSample own = sc_look_sample(look->reply, look->arguments);

    if (!comes_from_another_request(look, look->reply) && may_record(look, look->reply))
        keep_contract(look, sc_contract_widen(look->op->contract, look->op->recipe, &own));
}

static bool fits_whole(ScLook *look, const ScReply *example)
{
    return example && sc_reply_has_rows(example) &&
           judge_rows(look, example, look->examples, NULL) == SC_FIT_WHOLE;
}

/* Takes the error. The site has changed if the example's rows no longer fit either. */
static void settle_misfit(ScLook *look, ScFit fit, GError *misfit)
{
    bool may_be_drift = sc_error_code(misfit) == SC_ERROR_DRIFT;
    const ScReply *example = may_be_drift ? sc_look_ask_example(look) : NULL;
    bool example_fits = fits_whole(look, example);

    if (sc_look_is_stopped(look, example)) {
        g_error_free(misfit);
    } else if (example_fits && fit == SC_FIT_UNUSUAL) {
        sc_look_vouch(look, "unusual", sc_digest(misfit->message, -1).text);
        g_error_free(misfit);
        if (sc_contract_describes(look->op->contract, look->op->recipe) && !look->unfitted)
            widen_contract(look);
    } else if (example_fits || sc_error_code(misfit) == SC_ERROR_INPUT) {
        sc_look_refuse(look, misfit);
    } else {
        sc_reply_fail(look->reply, misfit);
    }
}

/* Takes the rows. */
static void replace_rows(ScReply *reply, ScJson *rows)
{
    sc_json_unref(reply->verdict->extraction->data);
    reply->verdict->extraction->data = rows;
}

static void leave_out_strays(ScLook *look)
{
    ScSample sample = sc_look_sample(look->reply, look->arguments);
    GError *error = NULL;
    ScJson *kept = NULL;

    if (!sc_strays_leave_out(look->op, &sample, &kept, &error)) {
        sc_look_refuse(look, error);
    } else if (kept) {
        sc_json_append_printf(look->call->warnings,
                              "left out %zu of the list's rows, which are no results",
                              sc_rows_count(sample.rows) - sc_rows_count(kept));
        replace_rows(look->reply, kept);
    }
}

static void look_into_reply(ScLook *look);

static void look_into_rows(ScLook *look)
{
    ScReply *reply = look->reply;
    const ScOperation *op = look->op;
    GError *misfit = NULL;

    if (is_own(look) && look->examples && !sc_contract_describes(op->contract, op->recipe))
        gain_contract(look);
    if (op->recipe->html && sc_contract_is_list(op->contract) &&
        sc_contract_describes(op->contract, op->recipe))
        leave_out_strays(look);

    ScFit fit =
        sc_reply_has_rows(reply) ? judge_rows(look, reply, look->arguments, &misfit) : SC_FIT_WHOLE;

    if (fit == SC_FIT_MISREAD && sc_error_code(misfit) == SC_ERROR_DRIFT &&
        sc_look_may_refit(look) && fits_whole(look, sc_look_ask_example(look)) &&
        sc_look_refit(look)) {
        g_error_free(misfit);
        look_into_reply(look);
        return;
    }
    /* Rows that stand in for none are often unlike the results, so that is asked first. */
    if (op->contract && (!misfit || sc_error_code(misfit) == SC_ERROR_DRIFT))
        sc_look_into_arguments(look);
    if (misfit && !reply->verdict->error)
        settle_misfit(look, fit, g_steal_pointer(&misfit));
    g_clear_error(&misfit);
    /* A spec that came from elsewhere has its contract, and no profile. */
    if (is_own(look) && !look->call->runtime->no_log &&
        sc_json_equal(look->examples, look->arguments) && sc_reply_has_rows(reply) &&
        !reply->verdict->extraction->has_gaps &&
        !sc_json_get(sc_call_profile(look->call), "looks") && may_record(look, reply))
        sc_json_unref(gain_profile(look, reply));
}

/* A part of a GraphQL server may fail only once. A stream has had all of the call's time. */
static void insist_on_whole(ScLook *look)
{
    ScReply *reply = look->reply;
    g_autoptr(GError) error = NULL;

    if (is_whole(look->op, reply->answer, &error))
        return;

    bool may_ask =
        reply->route.tier < SC_TIER_TRIGGER && !sc_answer_response(reply->answer)->unfinished;
    g_autoptr(ScReply) again =
        may_ask ? sc_call_send(look->call, look->op, look->arguments, reply->route) : NULL;

    if (again && sc_reply_has_rows(again) && is_whole(look->op, again->answer, NULL)) {
        ScReply partial = *reply;

        *reply = *again;
        *again = partial;
    } else {
        sc_reply_fail(reply, g_steal_pointer(&error));
    }
}

/* Returns whether it has decided the reply. Where nonsense is led to the same page, that is the
 * site's way to say "nothing found". */
static bool look_into_redirect(ScLook *look)
{
    ScReply *reply = look->reply;
    ScSample sample = sc_look_sample(reply, look->arguments);

    if (!reply->verdict->extraction || sc_verdict_is_obstacle(reply->verdict) ||
        sc_reply_is_empty(reply) || !sc_strays_left_the_list(look->op, &sample))
        return false;

    const ScParam *search = sc_contract_search(look->op);
    g_autoptr(ScJson) nonsense = sc_param_nonsense(search);
    const ScReply *other =
        nonsense ? sc_look_ask_with(look, look->arguments, search, nonsense) : NULL;

    if (!other || !other->answer || sc_answer_response(other->answer)->redirected)
        return false;

    ScJson *hit = sc_strays_read_only_hit(look->op, &sample);

    if (!hit) {
        sc_look_refuse(look, g_error_new(SC_ERROR, SC_ERROR_DRIFT,
                                         "the search led to %s, which is not its list of results",
                                         sc_answer_response(reply->answer)->url));
        return true;
    }
    replace_rows(reply, hit);
    g_clear_error(&reply->verdict->error);
    reply->verdict->doubt = SC_DOUBT_NONE;
    reply->verdict->extraction->finding = SC_FOUND_DATA;
    reply->verdict->extraction->rows_answered = 1;
    return true;
}

/* The contract knows better than the recipe which fields every row has to have. */
static void settle_lost_field(ScLook *look)
{
    ScVerdict *verdict = look->reply->verdict;

    if (verdict->extraction->has_gaps &&
        sc_contract_describes(look->op->contract, look->op->recipe)) {
        g_clear_error(&verdict->error);
        verdict->doubt = SC_DOUBT_NONE;
        return;
    }

    const ScReply *example = sc_look_ask_example(look);

    sc_verdict_settle(verdict, example ? example->verdict : NULL);
}

static void settle_doubt(ScLook *look)
{
    ScVerdict *verdict = look->reply->verdict;

    if (verdict->doubt == SC_DOUBT_EMPTY || sc_reply_is_empty(look->reply)) {
        sc_look_into_empty_list(look);
    } else if (verdict->doubt == SC_DOUBT_MISSING) {
        sc_look_into_missing_rows(look);
    } else if (verdict->doubt == SC_DOUBT_LOST_FIELD) {
        settle_lost_field(look);
    } else if (verdict->doubt != SC_DOUBT_NONE) {
        const ScReply *example = sc_look_ask_example(look);

        sc_verdict_settle(verdict, example ? example->verdict : NULL);
    }
}

static void look_into_reply(ScLook *look)
{
    settle_doubt(look);
    if (sc_reply_has_rows(look->reply))
        look_into_rows(look);
}

/* The recipe may find no rows at all, if all are of a new kind. */
static void look_into_variants(ScLook *look)
{
    ScReply *reply = look->reply;
    bool has_rows = sc_rows_count(sc_look_sample(reply, NULL).rows);

    if (!sc_look_may_refit(look) || comes_from_another_request(look, reply) ||
        !(has_rows ? sc_variants_are_shown(look->op->contract, look->op->recipe, reply->answer)
                   : sc_look_lacks_rows_alone(look)))
        return;
    if (!sc_look_refit(look) && has_rows)
        settle_misfit(
            look, SC_FIT_MISREAD,
            g_error_new(SC_ERROR, SC_ERROR_DRIFT,
                        "the page has rows or parts of a kind that was not learned, and no "
                        "selector reads both kinds"));
}

void sc_second_look(ScCall *call, const ScOperation *op, const ScJson *arguments, ScReply *reply)
{
    ScLook look;

    if (!reply->answer || (reply->verdict->error && reply->verdict->doubt == SC_DOUBT_NONE))
        return;
    sc_look_init(&look, call, op, arguments, reply);
    recall_contract(&look);
    if (!look_into_redirect(&look)) {
        if (sc_rows_count(sc_look_sample(reply, NULL).rows))
            insist_on_whole(&look);
        look_into_variants(&look);
        look_into_reply(&look);
    }
    /* A heal starts from the stored operation, and takes any other for the work of another heal. */
    if (look.unfitted && sc_reply_has_rows(reply))
        widen_contract(&look);
    else if (look.unfitted)
        sc_look_undo_refit(&look);
    reply->is_unverified = reply->verdict->error && sc_reply_class(reply) != SC_CLASS_INPUT;
    sc_look_finish(&look);
}
