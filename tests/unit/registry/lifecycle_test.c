/* The public registry's statuses, which need more installs, networks and days than one machine has.
 */
#include "base/bytes.h"
#include "base/clock.h"
#include "registry/registry.h"
#include "share/identity.h"
#include "support.h"

#define UPLOADER 0

typedef struct {
    ScRegistry *registry;
    gint64 now;
} World;

static void set_up(World *world, G_GNUC_UNUSED const void *unused)
{
    ScRegistryOptions options = {.writes_per_minute = 1000};

    world->registry = sc_registry_open(test_folder(), &options, NULL);
    world->now = 1800000000000;
}

static void tear_down(World *world, G_GNUC_UNUSED const void *unused)
{
    sc_registry_free(world->registry);
}

static ScJson *send_request(World *world, const ScRequest *request, int network)
{
    g_autofree char *address = g_strdup_printf("198.18.%d.7", network);
    g_autoptr(ScResponse) response =
        sc_registry_answer(world->registry, request, address, world->now++);

    return sc_json_parse_bytes(response->body, NULL);
}

static ScJson *get(World *world, const char *target)
{
    g_autoptr(ScRequest) request = sc_request_new("GET", target);

    return send_request(world, request, 0);
}

static ScJson *post(World *world, int install, int network, const char *target, const char *body)
{
    g_autofree char *home = g_strdup_printf("%s/install%d", test_folder(), install);
    g_autoptr(ScStore) store = sc_store_open(home, NULL);
    g_autoptr(ScIdentity) identity = sc_identity_load(store, NULL);
    g_autoptr(ScRequest) request = sc_request_new("POST", target);
    g_autofree char *text = g_strdelimit(g_strdup(body), "'", '"');

    request->body = sc_bytes_from_text(text);
    g_assert_true(sc_identity_sign(identity, request, target, world->now, NULL));
    return send_request(world, request, network);
}

/* Returns the hash. `keys` replace the operation's own. */
static char *upload(World *world, int install, const char *keys, const char *parent,
                    const char *status)
{
    g_autofree char *body = g_strdup_printf(
        "{'site':{'name':'shop-test','baseUrl':'https://shop.test'},'parent':'%s','operation':"
        "{'name':'findLamps','readOnly':true,'trigger':{'url':'https://shop.test/'},'match':"
        "{'path':'/a'},'request':{'method':'GET','url':'https://shop.test/a'}%s}}",
        parent ? parent : "", keys);
    g_autoptr(ScJson) answer = post(world, install, install, "/v1/versions", body);

    g_assert_cmpstr(sc_json_get_string(answer, "error"), ==, NULL);
    g_assert_cmpstr(sc_json_get_string(answer, "status"), ==, status);
    return g_strdup(sc_json_get_string(answer, "hash"));
}

static void report(World *world, int install, int network, const char *hash, const char *outcome)
{
    g_autofree char *body =
        g_strdup_printf("{'reports':[{'hash':'%s','outcome':'%s'}]}", hash, outcome);
    g_autoptr(ScJson) answer = post(world, install, network, "/v1/reports", body);

    assert_json(answer, "{'accepted':1}");
}

static void assert_served(World *world, const char *hash, const char *status)
{
    g_autoptr(ScJson) site = get(world, "/v1/sites/shop-test");
    const ScJson *entry = sc_json_at(sc_json_get(site, "operations"), 0);

    g_assert_cmpstr(sc_json_get_string(entry, "hash"), ==, hash);
    g_assert_cmpstr(sc_json_get_string(entry, "status"), ==, status);
}

static size_t count_matches(World *world, const char *query)
{
    g_autofree char *target = g_strconcat("/v1/search?q=", query, NULL);
    g_autoptr(ScJson) answer = get(world, target);

    g_assert_true(sc_json_is(sc_json_get(answer, "matches"), SC_JSON_ARRAY));
    return sc_json_length(sc_json_get(answer, "matches"));
}

static char *upload_live(World *world)
{
    char *hash = upload(world, UPLOADER, "", NULL, "candidate");

    report(world, 1, 1, hash, "ok");
    g_free(upload(world, 2, "", NULL, "live"));
    return hash;
}

static void test_two_installs_on_two_networks(World *world, G_GNUC_UNUSED const void *unused)
{
    g_autofree char *hash = upload(world, UPLOADER, "", NULL, "candidate");

    report(world, UPLOADER, 9, hash, "ok");
    report(world, 1, 1, hash, "ok");
    report(world, 1, 2, hash, "ok");
    report(world, 2, 2, hash, "ok");
    report(world, 3, 3, hash, "auth");
    assert_served(world, hash, "candidate");
    g_assert_cmpuint(count_matches(world, "lamp"), ==, 0);
    g_assert_cmpuint(count_matches(world, "www.shop.test"), ==, 1);
    report(world, 3, 3, hash, "ok");
    assert_served(world, hash, "live");
    g_assert_cmpuint(count_matches(world, "cheap+%22lamp%22+OR+hacker-news"), ==, 1);
}

static void test_wrong_cancels_two(World *world, G_GNUC_UNUSED const void *unused)
{
    g_autofree char *hash = upload(world, UPLOADER, "", NULL, "candidate");

    report(world, 8, 9, hash, "wrong");
    report(world, 9, 9, hash, "wrong");
    for (int install = 1; install <= 4; install++) {
        assert_served(world, hash, "candidate");
        report(world, install, install, hash, "ok");
    }
    assert_served(world, hash, "live");
}

#define MOVED ",'request':{'method':'GET','url':'https://shop.test/b'}"

static void test_degraded_and_replaced(World *world, G_GNUC_UNUSED const void *unused)
{
    g_autofree char *old = upload_live(world);

    for (int install = 3; install <= 5; install++)
        report(world, install, 3, old, "fail");
    assert_served(world, old, "live");

    g_autofree char *healed = upload(world, 3, MOVED, old, "candidate");

    assert_served(world, old, "live");
    report(world, 4, 4, old, "fail");
    report(world, 5, 5, old, "fail");
    assert_served(world, healed, "candidate");
    report(world, 1, 1, healed, "ok");
    report(world, 2, 2, healed, "ok");
    for (int install = 3; install <= 5; install++)
        report(world, install, install, old, "ok");
    assert_served(world, healed, "live");
}

static void test_review(World *world, G_GNUC_UNUSED const void *unused)
{
    static const char *const risky[] = {
        ",'readOnly':false",
        ",'learnedLoggedIn':true",
        ",'request':{'method':'POST','url':'https://shop.test/a','body':'a=1'}",
        ",'slots':[{'ref':'cookie:a','at':['header:x-a']}]",
        (",'slots':[{'at':['query:a'],'path':'a','from':{'request':"
         "{'method':'GET','url':'https://shop.test/'}}}]"),
        ",'public':['key']",
        ",'request':{'method':'GET','url':'https://other.test/a'}",
    };

    for (size_t i = 0; i < G_N_ELEMENTS(risky); i++)
        g_free(upload(world, UPLOADER, risky[i], NULL, "review"));
    assert_served(world, NULL, NULL);

    g_autofree char *live = upload_live(world);

    g_free(upload(world, 3, ",'name':'other'", NULL, "review"));
    g_free(upload(world, 3, MOVED, live, "review"));
    g_free(upload(world, 3, ",'description':'Better'", NULL, "candidate"));
    assert_served(world, live, "live");
}

static void test_archived_after_a_month(World *world, G_GNUC_UNUSED const void *unused)
{
    g_autofree char *hash = upload(world, UPLOADER, "", NULL, "candidate");

    world->now += 20 * SC_DAY_MS;
    report(world, 1, 1, hash, "ok");
    world->now += 20 * SC_DAY_MS;
    assert_served(world, hash, "candidate");
    world->now += 20 * SC_DAY_MS;
    assert_served(world, NULL, NULL);
    g_assert_cmpuint(count_matches(world, "shop.test"), ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add("/registry/two-installs", World, NULL, set_up, test_two_installs_on_two_networks,
               tear_down);
    g_test_add("/registry/wrong-cancels-two", World, NULL, set_up, test_wrong_cancels_two,
               tear_down);
    g_test_add("/registry/degraded-and-replaced", World, NULL, set_up, test_degraded_and_replaced,
               tear_down);
    g_test_add("/registry/review", World, NULL, set_up, test_review, tear_down);
    g_test_add("/registry/archived", World, NULL, set_up, test_archived_after_a_month, tear_down);
    return g_test_run();
}
