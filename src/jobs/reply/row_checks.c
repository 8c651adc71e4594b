#include "reply/row_checks.h"

#include "base/limits.h"
#include "base/text.h"
#include "contract/echo.h"
#include "infer/probes.h"
#include "learn/one_result.h"
#include "repair/repair.h"
#include "reply/inquiry.h"
#include "reply/judge.h"
#include "spec/params.h"

#define MAX_PROFILED_BYTES (4 * SC_MIB)

ScReply *sc_inquiry_ask_with(const ScInquiry *inquiry, const ScParam *param, const ScJson *value)
{
    g_autoptr(ScJson) others = sc_json_copy(inquiry->arguments);

    sc_json_set(others, param->name, value);
    return sc_json_equal(others, inquiry->arguments)
               ? NULL
               : sc_call_send(inquiry->call, inquiry->op, others, inquiry->reply->route);
}

static void check_all_results_read(const ScInquiry *inquiry)
{
    GError *error = NULL;

    if (!sc_one_result_check(inquiry->profile, inquiry->op->recipe, inquiry->reply->answer, &error))
        sc_reply_fail(inquiry->reply, error);
}

static bool fits_profile(const ScInquiry *inquiry, const ScReply *reply, GError **error)
{
    return sc_profile_check(inquiry->profile, inquiry->op->recipe, reply->answer,
                            reply->verdict->extraction, error);
}

/* A selector may still match, and select something else. Rows that look unusual are drift only if
 * the example's rows have changed too. */
static void check_traits(const ScInquiry *inquiry)
{
    ScReply *reply = inquiry->reply;
    g_autoptr(GError) misfit = NULL;

    if (fits_profile(inquiry, reply, &misfit))
        return;

    g_autoptr(ScReply) example =
        sc_call_try_example(inquiry->call, inquiry->op, inquiry->arguments, reply);

    if (example && sc_verdict_is_obstacle(example->verdict))
        sc_verdict_take_obstacle(reply->verdict, example->verdict);
    else if (example && sc_reply_has_rows(example) && fits_profile(inquiry, example, NULL))
        sc_reply_explain(reply, "these rows are unlike the example's: %s", misfit->message);
    else
        sc_reply_fail(reply, g_steal_pointer(&misfit));
}

/* Only the answer to the example is one that the operation's author has seen to be right. */
static void record_profile(ScCall *call, const ScJson *arguments, const ScReply *reply)
{
    if (!sc_reply_has_rows(reply) || reply->verdict->note || call->runtime->no_log ||
        g_bytes_get_size(sc_answer_response(reply->answer)->body) > MAX_PROFILED_BYTES)
        return;

    g_autoptr(ScJson) examples = sc_call_examples(call->op);

    if (!examples || !sc_json_equal(examples, arguments))
        return;

    g_autoptr(ScRedactor) redactor = sc_client_redactor(call->client);
    g_autoptr(ScJson) profile = sc_redactor_check(redactor, sc_reply_data(reply), NULL)
                                    ? sc_profile_record(call->op->recipe, reply->answer)
                                    : NULL;

    if (!profile)
        return;
    sc_echo_record_page(profile, call->op, sc_reply_data(reply));
    sc_call_remember(call, SC_FACT_PROFILE, profile, SC_FACT_FOREVER);
}

void sc_row_checks_apply(ScCall *call, const ScOperation *op, const ScJson *arguments,
                         ScReply *reply)
{
    static void (*const checks_of_rows[])(const ScInquiry *) = {
        check_all_results_read, check_traits, sc_inquire_into_arguments, sc_inquire_into_existence};

    if (!sc_reply_data(reply))
        return;

    const ScJson *profile = sc_call_profile(call);
    const ScInquiry inquiry = {call, op, arguments, profile, reply};

    if (!profile) {
        if (op == call->op)
            record_profile(call, arguments, reply);
        return;
    }
    if (sc_reply_is_empty(reply))
        sc_inquire_into_emptiness(&inquiry);
    for (size_t i = 0; i < G_N_ELEMENTS(checks_of_rows) && sc_reply_has_rows(reply); i++)
        checks_of_rows[i](&inquiry);
}
