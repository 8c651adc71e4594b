#include "transport/attempt.h"

#include "transport/page.h"
#include "transport/replay.h"

/* Lets the site's page solve whatever challenge it sets a browser, for the cookies that earns. */
static bool pass_wall(ScClient *client, const ScOperation *op, const ScAttempt *attempt,
                      GError **error)
{
    if (client->passed_wall)
        return true;

    const ScRun run = {.mode = SC_RUN_PASS_WALL,
                       .trigger = op->trigger,
                       .arguments = attempt->arguments,
                       .operation = op,
                       .match = op->read_only ? NULL : op->match};
    g_autoptr(ScRunResult) result = sc_page_run(client, &run, error);

    client->passed_wall = result;
    return result;
}

ScResponse *sc_attempt_run(ScClient *client, const ScOperation *op, ScAttempt *attempt,
                           GError **error)
{
    if (attempt->tier > client->runtime->max_tier) {
        sc_fail(error, SC_ERROR_TIER, "%s needs tier %d, a browser, and --max-tier is %d", op->name,
                attempt->tier, client->runtime->max_tier);
        return NULL;
    }
    if (client->site && !sc_access_check_tier(client->site, op, attempt->tier, error))
        return NULL;
    if (attempt->tier == SC_TIER_TRIGGER)
        return sc_replay_trigger(client, op, attempt, error);
    if (attempt->tier == SC_TIER_FETCH && !pass_wall(client, op, attempt, error))
        return NULL;
    return sc_replay_template(client, op, attempt, error);
}
