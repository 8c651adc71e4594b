/* An answer without rows is right only if the site has nothing. One that has renamed a param or
 * moved its list answers so for everything, and a selector may fail on one page alone. */
#include "base/text.h"
#include "contract/column.h"
#include "contract/digest.h"
#include "contract/heeding.h"
#include "contract/vacancy.h"
#include "infer/heal.h"
#include "paging/rows.h"
#include "repair/repair.h"
#include "reply/look.h"
#include "reply/send.h"
#include "template/slots.h"
#include "template/trigger.h"
#include "transport/attempt.h"
#include "json/rows.h"

#define PAGE_RECHECK_MS SC_DAY_MS

/* Returns the param for which nonsense was answered just as this call is, or NULL. */
static const ScParam *find_known_nothing(const ScLook *look)
{
    ScSample sample = sc_look_sample(look->reply, look->arguments);

    for (guint i = 0; i < look->op->params->len; i++) {
        const ScParam *param = look->op->params->pdata[i];

        if (sc_look_changes(look, param) &&
            sc_heeding_is_nothing(look->op->contract, param->name, &sample))
            return param;
    }
    return NULL;
}

/* Whether the answer repeats each value that it should, and so shows that the site read them. */
static bool repeats_arguments(const ScLook *look)
{
    guint repeated = 0;

    for (guint i = 0; i < look->op->params->len; i++) {
        const char *name = ((const ScParam *)look->op->params->pdata[i])->name;

        if (!sc_contract_heeding(look->op->contract, name).is_repeated)
            continue;
        if (!sc_answer_repeats(look->reply->answer, sc_json_get(look->arguments, name)))
            return false;
        repeated++;
    }
    return repeated > 0;
}

static void accept_as_empty(ScLook *look)
{
    ScVerdict *verdict = look->reply->verdict;

    g_clear_error(&verdict->error);
    verdict->doubt = SC_DOUBT_NONE;
    if (!verdict->extraction->data)
        verdict->extraction->data = sc_json_new_array();
}

/* A site may leave its old list behind empty, or a redesign may match the "no results" marker. A
 * new list that has rows for nonsense too is only the site's suggestions, and does not count. */
static bool rows_have_moved(ScLook *look, ScAnswer *example)
{
    const ScParam *param = sc_contract_search(look->op);
    const ScJson *profile = param ? sc_call_profile(look->call) : NULL;
    g_autoptr(ScJson) nonsense = profile ? sc_param_nonsense(param) : NULL;
    g_autoptr(ScRepair) repair = nonsense ? sc_repair(profile, look->op->recipe, example) : NULL;

    if (!repair || !repair->recipe)
        return false;

    const ScReply *other = sc_look_ask_with(look, look->arguments, param, nonsense);
    g_autoptr(ScJson) rows =
        sc_reply_data(other) ? sc_extract_data(repair->recipe, other->answer, NULL, NULL) : NULL;

    return sc_reply_data(other) && sc_rows_count(rows) == 0;
}

/* The page's own form may now send the words under another name. */
static bool form_finds_rows(const ScLook *look, const ScJson *arguments)
{
    g_autoptr(ScOperation) renamed = sc_rescan_form(look->op, look->reply->answer);
    g_autoptr(ScReply) reply =
        renamed ? sc_call_send(look->call, renamed, arguments, look->reply->route) : NULL;

    return reply && sc_reply_has_rows(reply);
}

typedef enum {
    PAGE_NOT_SEEN,
    PAGE_HAS_NONE,
    PAGE_HAS_ROWS,
} PageFinding;

/* This takes a browser, so a page that finds nothing either is not asked again for a day. */
static PageFinding ask_page(const ScLook *look, const ScJson *arguments)
{
    ScCall *call = look->call;
    g_autoptr(ScJson) found_none_lately = sc_call_recall(call, SC_FACT_NO_REPAIR);

    if (found_none_lately && !call->options->heal_stale)
        return PAGE_HAS_NONE;

    g_autoptr(ScRecapture) recapture = sc_call_recapture(call, look->op, arguments, NULL);
    const ScExchange *exchange = recapture ? recapture->learned->answers[0] : NULL;

    if (!exchange || !exchange->response)
        return PAGE_NOT_SEEN;

    g_autoptr(ScAnswer) answer = sc_answer_new(exchange->response);
    g_autoptr(ScJson) rows = sc_extract_data(look->op->recipe, answer, NULL, NULL);
    g_autoptr(ScJson) yes = sc_json_new_boolean(true);

    if (sc_rows_count(rows) > 0)
        return PAGE_HAS_ROWS;
    sc_call_remember(call, SC_FACT_NO_REPAIR, yes, sc_clock_now() + PAGE_RECHECK_MS);
    return PAGE_HAS_NONE;
}

/* An operation that was written by hand may have no page that works. */
static bool has_page_to_compare(const ScOperation *op)
{
    g_auto(GStrv) holes = sc_trigger_hole_names(op->trigger);

    return (op->learned_at || op->proof) && holes[0];
}

/* No example has rows to show. It may simply have run dry, so the rows are sought some other way.
 */
static void look_for_rows_elsewhere(ScLook *look, ScAnswer *example)
{
    ScReply *reply = look->reply;
    const ScJson *arguments = look->examples ? look->examples : look->arguments;

    if (rows_have_moved(look, example)) {
        sc_reply_reject(reply, SC_ERROR_DRIFT, "the list is empty, and its rows stand in another");
        return;
    }

    PageFinding page = form_finds_rows(look, arguments) ? PAGE_HAS_ROWS : ask_page(look, arguments);
    ScSample sample = sc_look_sample(reply, look->arguments);
    const ScParam *search = sc_contract_search(look->op);
    bool is_known = search && sc_heeding_is_nothing(look->op->contract, search->name, &sample);
    bool is_credible = is_known && (!look->examples || repeats_arguments(look));

    if (page == PAGE_HAS_ROWS)
        sc_reply_reject(reply, SC_ERROR_DRIFT,
                        "the stored request finds nothing, and the site's page finds rows");
    else if (page == PAGE_NOT_SEEN && !is_credible)
        sc_reply_reject(reply, SC_ERROR_DRIFT,
                        "the list is empty%s, and the site's page could not be asked whether that "
                        "is right",
                        look->examples ? ", also for the example, which once had rows" : "");
}

void sc_look_into_empty_list(ScLook *look)
{
    ScReply *reply = look->reply;
    bool is_doubted = reply->verdict->doubt != SC_DOUBT_NONE;

    if (!is_doubted && (reply->route.tier == SC_TIER_TRIGGER || !has_page_to_compare(look->op) ||
                        sc_look_is_at_later_page(look)))
        return;

    ScDigest gist = sc_digest_gist(reply->answer, look->arguments);
    bool is_example = look->examples && sc_json_equal(look->examples, look->arguments);
    bool is_known = find_known_nothing(look);

    if (is_known && (repeats_arguments(look) || !look->examples)) {
        accept_as_empty(look);
        if (repeats_arguments(look))
            return;
    } else if (!is_example && sc_look_is_vouched(look, "empty", gist.text)) {
        accept_as_empty(look);
        return;
    }

    const ScReply *example = sc_look_ask_example(look);

    sc_verdict_settle(reply->verdict, example ? example->verdict : NULL);
    if (reply->verdict->error || sc_look_is_stopped(look, example))
        return;
    if (example && sc_look_sample(example, NULL).rows && !sc_reply_is_empty(example))
        sc_look_vouch(look, "empty", gist.text);
    else if (has_page_to_compare(look->op))
        look_for_rows_elsewhere(look, example && example->answer ? example->answer : reply->answer);
}

/* A search has no record to be empty, so there a notice that is new may as well be an outage,
 * unless it stands in the list as its only row. Where the rows do not show the value, it may be a
 * query in a language in which nonsense is an error, and no measure of "nothing found". */
static bool is_record_with_no_rows(const ScLook *look, const ScParam *param,
                                   const ScReply *for_nonsense, ScAnswer *example)
{
    const ScOperation *op = look->op;
    ScAnswer *answer = look->reply->answer;
    g_autoptr(GPtrArray) rows = sc_page_row_nodes(op->recipe, answer);
    bool names_a_record =
        !sc_reply_data(for_nonsense) &&
        (sc_answer_response(for_nonsense->answer)->status != sc_answer_response(answer)->status ||
         sc_operation_sends_in_path(op, param->name) ||
         !sc_vacancy_lacks_only_rows(op->recipe, for_nonsense->answer, example));
    bool has_placeholder = rows->len == 1 && ((const ScNode *)rows->pdata[0])->child_count <= 1 &&
                           !sc_vacancy_is_like(answer, for_nonsense->answer, example);
    bool was_run = op->recipe->html && !sc_contract_heeding(op->contract, param->name).shows &&
                   repeats_arguments(look) &&
                   sc_vacancy_has_frame_of_rows(op->recipe, answer, for_nonsense->answer, example);

    return (names_a_record || has_placeholder || was_run) && sc_contract_is_list(op->contract) &&
           !sc_answer_response(answer)->redirected &&
           sc_vacancy_lacks_only_rows(op->recipe, answer, example);
}

/* The example still answers. The reply stays `input` only if the site answers nonsense alike. */
static void compare_with_nonsense(ScLook *look, ScAnswer *example)
{
    bool was_compared = false, is_empty = false;

    for (guint i = 0; i < look->op->params->len; i++) {
        const ScParam *param = look->op->params->pdata[i];
        g_autoptr(ScJson) nonsense = sc_look_changes(look, param) ? sc_param_nonsense(param) : NULL;
        const ScReply *other =
            nonsense ? sc_look_ask_with(look, look->arguments, param, nonsense) : NULL;

        if (!other || !other->answer)
            continue;
        if (!sc_reply_data(other) &&
            sc_vacancy_is_like(look->reply->answer, other->answer, example))
            return;
        was_compared = true;
        is_empty |= is_record_with_no_rows(look, param, other, example);
    }
    if (is_empty)
        accept_as_empty(look);
    else if (was_compared)
        sc_look_refuse(look, g_error_new(SC_ERROR, SC_ERROR_DRIFT,
                                         "%s, and this is not how the site answers what it has "
                                         "nothing for",
                                         look->reply->verdict->error->message));
}

bool sc_look_lacks_rows_alone(const ScLook *look)
{
    const ScReply *reply = look->reply;

    return reply->verdict->doubt == SC_DOUBT_MISSING && sc_contract_is_list(look->op->contract) &&
           sc_answer_response(reply->answer)->status < 300 && !find_known_nothing(look);
}

/* A search that finds nothing may leave its list out, and say no more. */
static bool is_empty_search(const ScLook *look, const ScParam *unknown, const ScReply *example)
{
    return unknown && unknown == sc_contract_search(look->op) && example &&
           sc_reply_has_rows(example) && sc_contract_is_list(look->op->contract) &&
           sc_answer_response(look->reply->answer)->status < 300 &&
           !sc_operation_sends_in_path(look->op, unknown->name) &&
           sc_vacancy_lacks_only_rows(look->op->recipe, look->reply->answer, example->answer);
}

void sc_look_into_missing_rows(ScLook *look)
{
    ScReply *reply = look->reply;
    const ScReply *example = sc_look_ask_example(look);
    const ScParam *unknown = find_known_nothing(look);

    sc_verdict_settle(reply->verdict, example ? example->verdict : NULL);
    if (is_empty_search(look, unknown, example))
        accept_as_empty(look);
    else if (!look->examples && unknown)
        sc_reply_reject(reply, SC_ERROR_INPUT,
                        "the site has nothing for that %s: it gives the same answer for nonsense",
                        unknown->name);
    else if (example && sc_reply_class(reply) == SC_CLASS_INPUT && !unknown && look->op->contract &&
             sc_answer_response(reply->answer)->status < 300 && !sc_look_is_at_later_page(look))
        compare_with_nonsense(look, example->answer);
}
