#include "transport/attempt.h"

#include "extract/pending.h"
#include "transport/page.h"
#include "transport/replay.h"
#include "transport/tape.h"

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

/* Passes the response on, unless it has only a part of the rows. */
static ScResponse *refuse_unfinished(ScResponse *response, const ScOperation *op,
                                     const ScAttempt *attempt, GError **error)
{
    if (!response || !op->read_only ||
        !sc_pending_is_unfinished(op->recipe, response, attempt->arguments))
        return response;
    sc_response_free(response);
    sc_fail(error, SC_ERROR_TIMEOUT, "the site had not finished (%s) when the time ran out",
            op->recipe->until);
    sc_advise(error, "try again, with a longer --timeout");
    return NULL;
}

static ScResponse *run_live(ScClient *client, const ScOperation *op, ScAttempt *attempt,
                            GError **error)
{
    if (attempt->tier > client->runtime->max_tier) {
        sc_fail(error, SC_ERROR_TIER, "%s needs tier %d, a browser, and --max-tier is %d", op->name,
                attempt->tier, client->runtime->max_tier);
        return NULL;
    }
    if (client->site && !sc_access_check_tier(client->site, op, attempt->tier, error))
        return NULL;
    if (op->paging && (op->paging->later || op->paging->kind >= SC_PAGING_CONTROL))
        return sc_replay_page(client, op, attempt, error);
    if (attempt->tier == SC_TIER_TRIGGER)
        return refuse_unfinished(sc_replay_trigger(client, op, attempt, error), op, attempt, error);
    if (attempt->tier == SC_TIER_FETCH && !pass_wall(client, op, attempt, error))
        return NULL;
    return refuse_unfinished(sc_replay_template(client, op, attempt, error), op, attempt, error);
}

ScResponse *sc_attempt_run(ScClient *client, const ScOperation *op, ScAttempt *attempt,
                           GError **error)
{
    const ScTape *tape = client->runtime->tape;
    bool is_played = tape && tape->is_playing;
    ScResponse *response = is_played ? sc_tape_play(client, op, attempt->arguments, error)
                                     : run_live(client, op, attempt, error);

    attempt->sent |= is_played && response;
    client->cost.requests += is_played && response;
    if (tape && !is_played && response)
        sc_tape_record(client, op, attempt->arguments, response);
    return response;
}
