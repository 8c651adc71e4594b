#include "learn/trial.h"

#include "base/clock.h"
#include "spec/params.h"

void sc_trial_free(ScTrial *trial)
{
    if (!trial)
        return;

    sc_verdict_free(trial->verdict);
    sc_answer_free(trial->answer);
    sc_json_unref(trial->arguments);
    g_free(trial);
}

ScTrial *sc_trial_run(ScClient *client, const ScOperation *op, int tier, const ScJson *arguments,
                      GError **error)
{
    g_autoptr(ScTrial) trial = g_new0(ScTrial, 1);

    trial->arguments = sc_params_bind(op->params, arguments, error);
    if (!trial->arguments)
        return NULL;

    ScAttempt attempt = {.tier = tier, .arguments = trial->arguments};
    g_autoptr(ScResponse) response = sc_attempt_run(client, op, &attempt, error);

    if (!response)
        return NULL;

    trial->answer = sc_answer_new(response);
    trial->verdict = sc_classify(op, trial->answer, trial->arguments, sc_clock_now());
    return g_steal_pointer(&trial);
}

static bool sends_session_value(const ScOperation *op)
{
    for (guint i = 0; i < op->slots->len; i++) {
        if (((const ScSlot *)op->slots->pdata[i])->source == SC_SLOT_SESSION)
            return true;
    }
    return false;
}

ScTrial *sc_trial_run_renewing(ScClient *client, const ScOperation *op, const ScJson *arguments,
                               const ScJson *examples, GError **error)
{
    g_autoptr(ScTrial) trial = sc_trial_run(client, op, op->min_tier, arguments, error);

    if (!trial || sc_verdict_class(trial->verdict) != SC_CLASS_AUTH ||
        op->min_tier == SC_TIER_TRIGGER || !sends_session_value(op))
        return g_steal_pointer(&trial);

    g_autoptr(ScTrial) by_page = sc_trial_run(client, op, SC_TIER_TRIGGER, examples, NULL);

    return sc_trial_data(by_page, NULL) ? sc_trial_run(client, op, op->min_tier, arguments, error)
                                        : g_steal_pointer(&trial);
}

const ScJson *sc_trial_data(const ScTrial *trial, GError **error)
{
    if (!trial ||
        (trial->verdict->doubt != SC_DOUBT_EMPTY && !sc_verdict_check(trial->verdict, error)))
        return NULL;
    return trial->verdict->extraction->data;
}

bool sc_trial_was_prevented(const GError *error)
{
    ScErrorCode code = sc_error_code(error);

    return code == SC_ERROR_RATE || code == SC_ERROR_CANCELLED || code == SC_ERROR_STORE ||
           code == SC_ERROR_TLS || code == SC_ERROR_FORBIDDEN || code == SC_ERROR_LIMIT;
}
