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
