/* A site that renames a param or moves its list may answer every search with no rows. The example
 * is asked first. If it finds nothing either, it may simply have run dry, so the stored request is
 * blamed only when the rows turn up some other way. */
#include "base/text.h"
#include "repair/repair.h"
#include "reply/inquiry.h"
#include "reply/judge.h"
#include "template/role.h"
#include "template/trigger.h"
#include "transport/attempt.h"
#include "json/rows.h"

#define PAGE_RECHECK_MS SC_DAY_MS

static const ScParam *search_param(const ScOperation *op)
{
    for (guint i = 0; i < op->params->len; i++) {
        if (sc_param_role(op, op->params->pdata[i]) == SC_ROLE_SEARCH)
            return op->params->pdata[i];
    }
    return NULL;
}

/* A site may leave its old list behind empty, or a redesign may match the "no results" marker. A
 * new list that has rows for nonsense too is only the site's suggestions, and does not count. */
static bool rows_have_moved(const ScInquiry *inquiry, ScAnswer *example)
{
    const ScParam *param = search_param(inquiry->op);
    g_autoptr(ScJson) nonsense = param ? sc_param_nonsense(param) : NULL;
    g_autoptr(ScRepair) repair =
        nonsense ? sc_repair(inquiry->profile, inquiry->op->recipe, example) : NULL;

    if (!repair || !repair->recipe)
        return false;

    g_autoptr(ScReply) other = sc_inquiry_ask_with(inquiry, param, nonsense);

    if (!other || !sc_reply_data(other))
        return false;

    g_autoptr(ScJson) rows = sc_extract_data(repair->recipe, other->answer, NULL, NULL);

    return sc_rows_count(rows) == 0;
}

/* The page's own form may now send the words under another name. */
static bool form_finds_rows(const ScInquiry *inquiry, const ScJson *examples)
{
    g_autoptr(ScOperation) renamed = sc_rescan_form(inquiry->op, inquiry->reply->answer);
    g_autoptr(ScReply) reply =
        renamed ? sc_call_send(inquiry->call, renamed, examples, inquiry->reply->route) : NULL;

    return reply && sc_reply_has_rows(reply);
}

/* This takes a browser, so a page that finds nothing either is not asked again for a day. */
static bool page_finds_rows(ScCall *call, const ScOperation *op, const ScJson *examples)
{
    g_autoptr(ScJson) found_none_lately = sc_call_recall(call, SC_FACT_NO_REPAIR);

    if (found_none_lately && !call->options->heal_stale)
        return false;

    g_autoptr(ScRecapture) recapture = sc_call_recapture(call, op, examples, NULL);
    const ScExchange *exchange = recapture ? recapture->learned->answers[0] : NULL;

    if (!exchange || !exchange->response)
        return false;

    g_autoptr(ScAnswer) answer = sc_answer_new(exchange->response);
    g_autoptr(ScJson) rows = sc_extract_data(op->recipe, answer, NULL, NULL);
    g_autoptr(ScJson) yes = sc_json_new_boolean(true);

    if (sc_rows_count(rows) > 0)
        return true;
    sc_call_remember(call, SC_FACT_NO_REPAIR, yes, sc_clock_now() + PAGE_RECHECK_MS);
    return false;
}

/* An operation that was written by hand may have no page that works. */
static bool has_page_to_compare(const ScOperation *op)
{
    g_auto(GStrv) holes = sc_trigger_hole_names(op->trigger);

    return op->learned_at && holes[0];
}

static bool asks_for_other_page(const ScInquiry *inquiry, const ScJson *examples)
{
    const char *param = inquiry->op->paging ? inquiry->op->paging->param : NULL;

    return param && !sc_text_equal(sc_json_scalar_text(sc_json_get(inquiry->arguments, param)),
                                   sc_json_scalar_text(sc_json_get(examples, param)));
}

void sc_inquire_into_emptiness(const ScInquiry *inquiry)
{
    ScCall *call = inquiry->call;
    ScReply *reply = inquiry->reply;
    g_autoptr(ScJson) examples = sc_call_examples(inquiry->op);

    /* The example has vouched for this answer already, or the page itself has given it. */
    if (reply->example || reply->route.tier == SC_TIER_TRIGGER)
        return;
    if (!examples || !has_page_to_compare(inquiry->op) || asks_for_other_page(inquiry, examples))
        return;

    g_autoptr(ScReply) example = sc_call_try_example(call, inquiry->op, inquiry->arguments, reply);

    if (example && !sc_reply_is_empty(example))
        return;
    if (rows_have_moved(inquiry, example ? example->answer : reply->answer))
        sc_reply_reject(reply, SC_ERROR_DRIFT, "the list is empty, and its rows stand in another");
    else if (form_finds_rows(inquiry, examples) || page_finds_rows(call, inquiry->op, examples))
        sc_reply_reject(
            reply, SC_ERROR_DRIFT,
            "the stored request finds nothing for the example, and the site's page finds rows");
    else
        sc_reply_explain(reply, "the example, which once had rows, finds none either");
}
