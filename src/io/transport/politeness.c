/* The half of send.h that keeps the pace, and obeys robots.txt, which is itself had by sending. */
#include "base/bytes.h"
#include "policy/robots.h"
#include "store/facts.h"
#include "store/pace.h"
#include "transport/send.h"

#define PERSON_MIN_MS 700
#define PERSON_MAX_MS 1300
#define MAX_WAIT_MS (5 * SC_MINUTE_MS)
#define WAIT_WORTH_TELLING_MS (2 * SC_SECOND_MS)

/* It is fetched with no credentials, so that every site's operations can share the stored copy. */
static ScJson *download_robots(ScClient *client, const char *origin, GError **error)
{
    g_autofree char *url = g_strconcat(origin, "/robots.txt", NULL);
    g_autoptr(ScRequest) request = sc_request_new("GET", url);
    ScSend send = {.pace = SC_PACE_NONE, .anonymous = true};
    g_autoptr(ScResponse) response = sc_send(client, request, &send, error);

    if (!response)
        return NULL;
    if (response->status == 429 || response->status >= 500) {
        sc_fail(error, SC_ERROR_ROBOTS, "%s answered %d, which allows nothing for now", url,
                response->status);
        sc_advise(error, "try again later");
        return NULL;
    }

    size_t length;
    const char *text = sc_bytes_data(response->body, &length);
    /* One byte more shows whether the last line ends at the limit or is cut by it. */
    g_autoptr(ScJson) kept =
        sc_json_new_string_with_length(text, MIN(length, SC_MAX_ROBOTS_BYTES + 1));
    g_autoptr(ScJson) fact = sc_json_new_object();

    sc_json_set_integer(fact, "status", response->status);
    sc_json_set(fact, "text", kept);
    if (!sc_facts_set(client->store, SC_FACT_ROBOTS, NULL, origin, fact,
                      sc_clock_now() + SC_ROBOTS_LIFETIME_MS, error))
        return NULL;
    return g_steal_pointer(&fact);
}

static const ScRobots *robots_of(ScClient *client, const char *origin, GError **error)
{
    ScRobots *robots = g_hash_table_lookup(client->robots, origin);

    if (robots)
        return robots;

    g_autoptr(ScJson) kept = sc_facts_get(client->store, SC_FACT_ROBOTS, NULL, origin, error);
    g_autoptr(ScJson) downloaded =
        sc_json_is(kept, SC_JSON_NULL) ? download_robots(client, origin, error) : NULL;
    const ScJson *fact = downloaded ? downloaded : kept;

    if (!sc_json_is(fact, SC_JSON_OBJECT))
        return NULL;

    size_t length = 0;
    const char *text = sc_json_string_with_length(sc_json_get(fact, "text"), &length);

    robots = sc_robots_new((int)sc_json_get_integer(fact, "status", 0), text ? text : "", length,
                           SC_ROBOTS_AGENT);
    g_hash_table_insert(client->robots, g_strdup(origin), robots);
    return robots;
}

bool sc_politeness_check_robots(ScClient *client, const char *url, GError **error)
{
    if (!client->obeys_robots)
        return true;

    g_autoptr(ScUrl) parsed = sc_url_parse(url, error);
    const ScRobots *robots = parsed ? robots_of(client, parsed->origin, error) : NULL;

    if (!robots)
        return false;
    return sc_robots_allow(robots, url) ||
           sc_fail(error, SC_ERROR_ROBOTS, "%s/robots.txt disallows %s, which was not requested",
                   parsed->origin, parsed->path);
}

static bool take_turn(ScClient *client, const char *key, gint64 interval_ms, gint64 per_hour,
                      GError **error)
{
    ScTurn turn;

    if (interval_ms == 0 && per_hour == 0)
        return true;
    if (!sc_pace_take_turn(client->store, key, interval_ms, per_hour, MAX_WAIT_MS, sc_clock_now(),
                           &turn, error))
        return false;
    if (!turn.granted) {
        client->held_back = true;
        client->retry_after_ms = turn.wait_ms;
        return sc_fail(error, SC_ERROR_RATE,
                       "the pace set for %s allows no request for another %" G_GINT64_FORMAT " s",
                       key, turn.wait_ms / SC_SECOND_MS + 1);
    }
    if (turn.wait_ms >= WAIT_WORTH_TELLING_MS)
        sc_context_progress(client->runtime->context, "waiting %" G_GINT64_FORMAT " s for %s",
                            turn.wait_ms / SC_SECOND_MS, key);
    client->cost.waited_ms += turn.wait_ms;
    return sc_context_sleep(client->runtime->context, turn.wait_ms, error);
}

static bool wait_for_crawl_delay(ScClient *client, const char *origin, GError **error)
{
    const ScRobots *robots = robots_of(client, origin, error);

    return robots && take_turn(client, origin, sc_robots_delay_ms(robots), 0, error);
}

bool sc_politeness_wait(ScClient *client, const char *url, ScPace pace, GError **error)
{
    if (pace == SC_PACE_NONE)
        return true;

    const ScSite *site = client->site;
    g_autoptr(ScUrl) parsed = sc_url_parse(url, error);
    gint64 interval_ms = site ? site->min_interval_ms : 0;

    if (!parsed)
        return false;
    if (pace == SC_PACE_PERSON) {
        if (client->obeys_robots && !wait_for_crawl_delay(client, parsed->origin, error))
            return false;
        if (interval_ms == 0 && !sc_host_is_loopback(parsed->host))
            interval_ms = g_random_int_range(PERSON_MIN_MS, PERSON_MAX_MS + 1);
    }
    return take_turn(client, site ? site->name : parsed->host, interval_ms,
                     site ? site->per_hour : 0, error);
}
