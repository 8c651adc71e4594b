#include "catalog/anonymous_call.h"

#include "learn/trial.h"
#include "spec/params.h"
#include "spec/site.h"

bool sc_anonymous_call_is_possible(const ScOperation *operation)
{
    g_autoptr(ScJson) examples = sc_operation_examples(operation);
    g_autoptr(ScJson) arguments = sc_params_bind(operation->params, examples, NULL);

    return arguments && operation->read_only && operation->min_tier == SC_TIER_HTTP;
}

bool sc_anonymous_call(ScRuntime *runtime, const ScSite *site, const ScOperation *operation,
                       GError **error)
{
    g_autoptr(ScJson) examples = sc_operation_examples(operation);
    g_autoptr(ScClient) client = sc_client_new(runtime, site, operation, error);

    if (!client)
        return false;
    sc_client_use_credentials(client, NULL);

    g_autoptr(ScTrial) trial = sc_trial_run(client, operation, SC_TIER_HTTP, examples, error);

    return sc_trial_data(trial, error);
}
