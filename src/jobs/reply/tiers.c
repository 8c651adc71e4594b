#include "reply/tiers.h"

#include "base/clock.h"
#include "reply/judge.h"
#include "transport/attempt.h"

#define CHEAPER_TIER_RETRY_MS SC_HOUR_MS

int sc_tiers_top(const ScOperation *op)
{
    return MAX(op->min_tier, op->read_only ? SC_TIER_TRIGGER : SC_TIER_FETCH);
}

/* Some walls refuse only a program that claims to be a browser, so tier 1 is tried both ways. */
static ScRoute next_route(const ScCall *call, const ScOperation *op, ScRoute route)
{
    bool claims = !call->client->names_itself && sc_headers_get(op->request->headers, "user-agent");

    if (route.tier == SC_TIER_HTTP && !route.plain && claims)
        return (ScRoute){.tier = SC_TIER_HTTP, .plain = true};
    return (ScRoute){.tier = route.tier + 1};
}

static bool is_out_of_reach(const ScReply *reply)
{
    const GError *error = reply->verdict->error;

    return error && !reply->sent &&
           (sc_error_code(error) == SC_ERROR_NO_BROWSER || sc_error_code(error) == SC_ERROR_TIER);
}

/* The higher tier could not be tried. The wall stays the cause, and the advice says how to get past
 * it. */
static void explain_reach(ScCall *call, ScReply *wall, const ScReply *higher)
{
    const GError *error = higher->verdict->error;

    sc_reply_explain(wall, "%s", error->message);
    if (sc_error_code(error) == SC_ERROR_TIER) {
        call->failure.tier = higher->route.tier;
        sc_advise(&wall->verdict->error, "a browser may get through: try again without --max-tier");
    } else if (sc_error_advice(error)) {
        sc_advise(&wall->verdict->error, "%s", sc_error_advice(error));
    }
}

/* This and recover_login() return whether they replaced *reply by one that needs looking at. */
static bool climb_past_wall(ScCall *call, const ScOperation *op, const ScJson *arguments,
                            int top_tier, ScReply **reply)
{
    ScRoute route = next_route(call, op, (*reply)->route);

    if ((*reply)->verdict->legally_blocked || route.tier > top_tier)
        return false;

    g_autoptr(ScReply) higher = sc_call_judge(call, op, arguments, route);

    if (is_out_of_reach(higher)) {
        explain_reach(call, *reply, higher);
        return false;
    }
    sc_reply_replace(reply, g_steal_pointer(&higher));
    return true;
}

/* Some sites ask a visitor who has not been through their page to sign in. */
static void try_as_browser(ScCall *call, const ScOperation *op, const ScJson *arguments,
                           ScReply **reply)
{
    if (!op->read_only || op->learned_logged_in || (*reply)->route.tier != SC_TIER_HTTP ||
        sc_session_has_login(call->client))
        return;

    g_autoptr(ScReply) higher = sc_call_judge(call, op, arguments, (ScRoute){SC_TIER_FETCH});

    if (sc_reply_class(higher) == SC_CLASS_OK)
        sc_reply_replace(reply, g_steal_pointer(&higher));
}

static bool recover_login(ScCall *call, const ScOperation *op, const ScJson *arguments,
                          ScReply **reply)
{
    if (!sc_session_recover(call->client, op, arguments, &call->recovery,
                            &(*reply)->verdict->error)) {
        try_as_browser(call, op, arguments, reply);
        return false;
    }
    sc_reply_replace(reply, sc_call_judge(call, op, arguments, (*reply)->route));
    return true;
}

static void record_route(ScCall *call, gint64 since, ScRoute route, gint64 tried_at)
{
    g_autoptr(ScJson) fact = sc_json_new_object();

    sc_json_set_integer(fact, "tier", route.tier);
    sc_json_set_boolean(fact, "plain", route.plain);
    sc_json_set_integer(fact, "since", since);
    sc_json_set_integer(fact, "triedAt", tried_at);
    sc_call_remember(call, SC_FACT_TIER, fact, SC_FACT_FOREVER);
}

/* A write that has left is not sent again, but what would have been tried is made ready. */
static void prepare_next_call(ScCall *call, const ScOperation *op, const ScJson *arguments,
                              int top_tier, ScReply *reply)
{
    ScRoute route = next_route(call, op, reply->route);
    ScClass class = sc_reply_class(reply);

    if (class == SC_CLASS_AUTH &&
        sc_session_recover(call->client, op, arguments, &call->recovery, &reply->verdict->error)) {
        call->is_mended = true;
        sc_reply_explain(reply, "the login has been renewed since");
        sc_advise(&reply->verdict->error, "call again: a call sends its write only once");
    } else if (class == SC_CLASS_BLOCKED && !reply->verdict->legally_blocked &&
               route.tier <= MIN(top_tier, call->runtime->max_tier)) {
        call->is_mended = true;
        record_route(call, sc_clock_now(), route, sc_clock_now());
        sc_reply_explain(reply, "in case that is a wall, the next call goes another way");
    }
}

ScReply *sc_tiers_climb(ScCall *call, const ScOperation *op, const ScJson *arguments, ScRoute route,
                        int top_tier)
{
    ScReply *reply = sc_call_judge(call, op, arguments, route);
    bool is_new = true;

    while (is_new && sc_reply_allows_resend(reply, op)) {
        ScClass class = sc_reply_class(reply);

        if (class == SC_CLASS_AUTH)
            is_new = recover_login(call, op, arguments, &reply);
        else if (class == SC_CLASS_BLOCKED)
            is_new = climb_past_wall(call, op, arguments, top_tier, &reply);
        else
            is_new = false;
    }
    if (is_new && sc_reply_invites_repair(reply, op))
        prepare_next_call(call, op, arguments, top_tier, reply);
    return reply;
}

ScReply *sc_tiers_try_stored_request(ScCall *call, const ScOperation *op, const ScJson *arguments)
{
    return sc_tiers_climb(call, op, arguments, (ScRoute){op->min_tier},
                          MAX(op->min_tier, SC_TIER_FETCH));
}

ScTierMemory sc_tiers_recall(const ScCall *call)
{
    g_autoptr(ScJson) fact = sc_call_recall(call, SC_FACT_TIER);
    gint64 now = sc_clock_now();
    ScTierMemory memory = {.start = {call->op->min_tier},
                           .escalated = fact != NULL,
                           .since = sc_json_get_integer(fact, "since", now)};

    if (!memory.escalated)
        return memory;

    int tier = (int)sc_json_get_integer(fact, "tier", 0);
    bool is_usable =
        tier >= call->op->min_tier && tier <= MIN(call->runtime->max_tier, sc_tiers_top(call->op));
    bool cheaper_is_due = call->options->heal_stale ||
                          now - sc_json_get_integer(fact, "triedAt", 0) >= CHEAPER_TIER_RETRY_MS;

    if (is_usable && !cheaper_is_due)
        memory.start = (ScRoute){tier, sc_json_get_boolean(fact, "plain")};
    return memory;
}

ScReply *sc_tiers_climb_from_memory(ScCall *call, const ScJson *arguments, ScTierMemory *memory)
{
    const ScOperation *op = call->op;
    ScReply *reply = sc_tiers_climb(call, op, arguments, memory->start, sc_tiers_top(op));

    if (memory->start.tier > op->min_tier && is_out_of_reach(reply)) {
        memory->start = (ScRoute){op->min_tier};
        sc_reply_replace(&reply,
                         sc_tiers_climb(call, op, arguments, memory->start, sc_tiers_top(op)));
    }
    return reply;
}

static bool has_earned_cookies(const ScClient *client)
{
    g_autoptr(GPtrArray) earned =
        sc_jar_changes(client->at_start->cookies, client->credentials->cookies);

    return earned->len > 0;
}

void sc_tiers_remember(ScCall *call, const ScTierMemory *memory, ScRoute route)
{
    bool is_own = route.tier <= call->op->min_tier && !route.plain;
    bool has_moved = route.tier != memory->start.tier || route.plain != memory->start.plain;

    if (is_own && memory->escalated) {
        sc_call_forget(call, SC_FACT_TIER);
    } else if (!is_own && has_moved) {
        /* The cookies that a browser has just earned may be all that tier 1 lacked. */
        bool retry_at_once = !memory->escalated && !route.plain && has_earned_cookies(call->client);

        record_route(call, memory->since, route, retry_at_once ? 0 : sc_clock_now());
    }
}
