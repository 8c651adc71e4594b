#include <glib/gstdio.h>
#include <string.h>
#include <utime.h>

#include "base/bytes.h"
#include "base/text.h"
#include "store/captures.h"
#include "store/facts.h"
#include "store/history.h"
#include "store/ledger.h"
#include "store/lock.h"
#include "store/pace.h"
#include "store/private.h"
#include "store/results.h"
#include "store/sessions.h"
#include "store/sites.h"
#include "store/sql.h"
#include "support.h"

#define SHOP "https://www.shop.example"
#define CANARY "canary-4f9d27c1b8"
#define NOON ((gint64)1800000000000)

static ScStore *open_store(void)
{
    g_autofree char *home = g_build_filename(test_folder(), "home", NULL);

    return sc_store_open(home, NULL);
}

static void put_cookie(ScStoredSession *session, const char *name, const char *value)
{
    g_autoptr(ScCookie) cookie = sc_cookie_new(name, value, ".shop.example");

    sc_jar_put(session->credentials->cookies, cookie);
}

static void assert_cookies(ScStore *store, const char *base_url, const char *expected)
{
    g_autoptr(ScStoredSession) session = sc_sessions_load(store, "Shop", base_url, NULL);
    g_autoptr(ScUrl) url = sc_url_parse(SHOP, NULL);
    g_autofree char *header = sc_jar_header(session->credentials->cookies, url, sc_clock_now());

    g_assert_cmpstr(header, ==, expected);
}

static void test_sessions_merge(void)
{
    g_autoptr(ScStore) store = open_store();
    g_autoptr(ScStoredSession) one = sc_sessions_load(store, "shop", SHOP, NULL);

    put_cookie(one, "a", "1");
    put_cookie(one, "b", "1");
    g_assert_true(sc_sessions_save(store, one, NULL));

    g_autoptr(ScStoredSession) other = sc_sessions_load(store, "shop", SHOP, NULL);

    put_cookie(one, "a", "2");
    g_ptr_array_remove_index(other->credentials->cookies, 1);
    put_cookie(other, "c", "\xff");
    g_assert_true(sc_sessions_save(store, one, NULL));
    g_assert_true(sc_sessions_save(store, other, NULL));
    assert_cookies(store, "https://login.shop.example/", "a=2; c=\xff");
    assert_cookies(store, "https://other.example", NULL);
    assert_cookies(store, SHOP ":8443", NULL);
}

static void assert_private_and_without(const char *path, const char *text)
{
    GStatBuf status;

    g_assert_cmpint(g_stat(path, &status), ==, 0);
    g_assert_cmpint(status.st_mode & 077, ==, 0);
    if (!S_ISDIR(status.st_mode)) {
        g_autoptr(GBytes) bytes = test_read_file(path);
        size_t length = 0;
        const char *data = sc_bytes_data(bytes, &length);

        g_assert_null(sc_text_find(data, (gssize)length, text));
        return;
    }

    g_autoptr(GPtrArray) names = sc_folder_names(path, NULL);

    for (guint i = 0; i < names->len; i++) {
        g_autofree char *child = g_build_filename(path, names->pdata[i], NULL);

        assert_private_and_without(child, text);
    }
}

static void test_logout_is_final(void)
{
    g_autoptr(ScStore) store = open_store();
    g_autoptr(ScStore) other_process = open_store();
    g_autoptr(ScStoredSession) running = sc_sessions_load(other_process, "shop", SHOP, NULL);
    g_autoptr(ScJson) secret = sc_json_new_string(CANARY);
    g_autoptr(ScCapture) capture = sc_capture_new(SC_CAPTURE_BROWSER, "https://a.example/", NOON);
    g_autoptr(ScCapture) unrelated = sc_capture_new(SC_CAPTURE_BROWSER, "https://a.example/", NOON);
    bool held = false;

    put_cookie(running, "sid", CANARY);
    sc_credentials_put(running->credentials, SC_SECRET_VALUE, SHOP, "t", CANARY);
    g_assert_true(sc_sessions_sign_in(other_process, running, secret, false, NULL));
    sc_credentials_merge(capture->credentials, running->credentials);
    g_free(sc_captures_save(store, capture, NULL));
    g_free(sc_results_keep(store, "shop", secret, NOON, NULL));
    sc_facts_set(store, SC_FACT_HANDSHAKE, "shop", "x", secret, SC_FACT_FOREVER, NULL);

    g_autofree char *kept_id = sc_captures_save(store, unrelated, NULL);

    g_assert_true(sc_sessions_log_out(store, "SHOP", &held, NULL));
    g_assert_true(held);
    put_cookie(running, "sid", CANARY "2");
    g_assert_true(sc_sessions_save(other_process, running, NULL));
    g_assert_true(sc_sessions_sign_in(other_process, running, secret, true, NULL));
    assert_cookies(store, SHOP, NULL);
    assert_private_and_without(sc_store_home(store), CANARY);

    g_autoptr(ScCapture) kept = sc_captures_load(store, kept_id, NULL);

    g_assert_nonnull(kept);
}

static void test_captures_expire(void)
{
    g_autoptr(ScStore) store = open_store();
    g_autoptr(ScCapture) capture = sc_capture_new(SC_CAPTURE_HAR, SHOP, NOON);
    g_autofree char *folder = sc_store_folder(store, "captures", NULL);
    g_autofree char *old = sc_captures_save(store, capture, NULL);
    g_autofree char *old_path = g_build_filename(folder, old, NULL);
    g_autoptr(GError) error = NULL;

    g_assert_cmpint(g_utime(old_path, &(struct utimbuf){1, 1}), ==, 0);
    g_assert_null(sc_captures_load(store, old, &error));
    g_assert_error(error, SC_ERROR, SC_ERROR_INPUT);
    g_assert_null(sc_captures_load(store, "../state.db", NULL));
    for (int i = 0; i <= SC_MAX_KEPT_CAPTURES; i++)
        g_free(sc_captures_save(store, capture, NULL));

    g_autoptr(GPtrArray) names = sc_folder_names(folder, NULL);

    g_assert_cmpuint(names->len, ==, SC_MAX_KEPT_CAPTURES);
}

static void assert_turn(ScStore *store, gint64 now, bool granted, gint64 wait_ms)
{
    ScTurn turn;

    g_assert_true(sc_pace_take_turn(store, "shop", 1000, 3, 1500, now, &turn, NULL));
    g_assert_cmpint(turn.granted, ==, granted);
    g_assert_cmpint(turn.wait_ms, ==, wait_ms);
}

static void test_pace(void)
{
    g_autoptr(ScStore) store = open_store();

    assert_turn(store, NOON, true, 0);
    assert_turn(store, NOON, true, 1000);
    assert_turn(store, NOON, false, 2000);
    assert_turn(store, NOON + 1900, true, 100);
    assert_turn(store, NOON + 5000, false, SC_HOUR_MS - 5000);
    assert_turn(store, NOON + SC_HOUR_MS, true, 0);
}

static ScLedgerEntry begin(ScStore *store, const char *arguments, const char *key, gint64 now,
                           GError **error)
{
    g_autoptr(ScJson) json = test_json(arguments);
    ScLedgerEntry entry = {0};

    sc_ledger_begin(store, &(ScWriteIntent){"shop", "add", json, key}, now, &entry, error);
    return entry;
}

static void test_ledger(void)
{
    g_autoptr(ScStore) store = open_store();
    g_autoptr(GError) error = NULL;
    ScLedgerEntry first = begin(store, "{'a':'" CANARY "','b':2}", NULL, NOON, NULL);
    const char *same = "{'b':2,'a':'" CANARY "'}";
    ScLedgerCounts counts;

    g_assert_cmpint(first.verdict, ==, SC_LEDGER_SEND);
    g_assert_cmpint(begin(store, same, "k", NOON, NULL).verdict, ==, SC_LEDGER_DUPLICATE);
    sc_ledger_settle(store, first.id, SC_WRITE_NOT_APPLIED, NULL);
    sc_ledger_settle(store, begin(store, same, CANARY, NOON, NULL).id, SC_WRITE_ACCEPTED, NULL);

    ScLedgerEntry repeat = begin(store, same, CANARY, NOON + SC_HOUR_MS, NULL);

    g_assert_cmpint(repeat.verdict, ==, SC_LEDGER_REPEAT);
    g_assert_cmpint(repeat.outcome, ==, SC_WRITE_ACCEPTED);
    begin(store, "{}", CANARY, NOON, &error);
    g_assert_error(error, SC_ERROR, SC_ERROR_INPUT);
    g_assert_cmpint(begin(store, same, NULL, NOON + SC_HOUR_MS, NULL).verdict, ==, SC_LEDGER_SEND);
    g_assert_true(sc_ledger_count(store, "shop", "add", NOON + SC_HOUR_MS, &counts, NULL));
    g_assert_cmpint(counts.by_outcome[SC_WRITE_MAY_HAVE_APPLIED], ==, 1);
    assert_private_and_without(sc_store_home(store), CANARY);
}

static void test_results(void)
{
    g_autoptr(ScStore) store = open_store();
    g_autoptr(ScJson) data = test_json("[1.10]");
    g_autofree char *first = sc_results_keep(store, "shop", data, NOON, NULL);
    g_autofree char *second = sc_results_keep(store, "shop", data, NOON, NULL);

    for (int i = 1; i < SC_MAX_KEPT_RESULTS; i++)
        g_free(sc_results_keep(store, "shop", data, NOON, NULL));

    g_autoptr(ScJson) kept = sc_results_get(store, second, NOON, NULL);

    assert_json(kept, "[1.10]");
    g_assert_null(sc_results_get(store, first, NOON, NULL));
    g_assert_null(sc_results_get(store, second, NOON + SC_RESULT_LIFETIME_MS, NULL));
}

static void count_call(const ScCallRecord *record, void *count)
{
    *(int *)count += record->class == SC_CLASS_RATE;
}

static void test_old_records_go(void)
{
    g_autoptr(ScStore) store = open_store();
    g_autoptr(ScJson) value = test_json("{'tier':2}");
    int count = 0;

    /* A command is kept longer than a call, and must not shelter the calls that came after it. */
    sc_history_begin_command(store);
    sc_history_add(store, &(ScCallRecord){NOON, "shop", "a", SC_CLASS_OK}, NULL);
    sc_history_end_command(store, value, NULL);
    sc_history_add(store, &(ScCallRecord){NOON, "shop", "a", SC_CLASS_RATE}, NULL);
    sc_history_add(
        store, &(ScCallRecord){NOON + 2 * SC_CALL_HISTORY_MS, "shop", "a", SC_CLASS_RATE}, NULL);
    g_assert_true(sc_history_each(store, "shop", 0, count_call, &count, NULL));
    g_assert_cmpint(count, ==, 1);
    g_assert_true(sc_history_forget(store, "shop", NULL, NULL));

    g_autoptr(ScJson) commands = sc_history_commands(store, 0, NULL);

    assert_json(commands, "[{'tier':2}]");
    sc_facts_set(store, SC_FACT_TIER, "shop", "a", value, SC_FACT_FOREVER, NULL);
    sc_facts_set(store, SC_FACT_STALE, "shop", "a", value, sc_clock_now(), NULL);

    g_autoptr(ScJson) lasting = sc_facts_get(store, SC_FACT_TIER, "Shop", "a", NULL);
    g_autoptr(ScJson) expired = sc_facts_get(store, SC_FACT_STALE, "shop", "a", NULL);

    assert_json(lasting, "{'tier':2}");
    g_assert_true(sc_json_is(expired, SC_JSON_NULL));
}

static void assert_refused(const char *cause, const char *advice)
{
    g_autoptr(ScStore) store = open_store();
    g_autofree char *path = g_build_filename(sc_store_home(store), sc_home_layout.file, NULL);
    g_autoptr(GBytes) before = test_read_file(path);
    g_autoptr(GError) error = NULL;

    g_assert_null(sc_sessions_load(store, "shop", SHOP, &error));
    g_assert_error(error, SC_ERROR, SC_ERROR_STORE);
    assert_contains(error->message, cause);
    assert_contains(sc_error_advice(error), advice);

    g_autoptr(GBytes) after = test_read_file(path);

    g_assert_true(g_bytes_equal(before, after));
}

static void test_bad_state_is_never_replaced(void)
{
    g_autoptr(ScStore) store = open_store();
    g_autofree char *path = g_build_filename(sc_store_home(store), sc_home_layout.file, NULL);

    g_assert_true(sc_sql_run(store, "PRAGMA user_version = 4", NULL, NULL));
    g_assert_true(sc_database_empty_log(store, 0, NULL));
    g_clear_pointer(&store, sc_store_free);
    assert_refused("newer", "upgrade");
    g_assert_true(g_file_set_contents(path, "This is a shopping list, not a database.", -1, NULL));
    assert_refused("damaged", "mv ");
    g_assert_true(g_file_set_contents(path, "", -1, NULL));
    assert_refused("empty", "mv ");
    g_unlink(path);
    store = open_store();
    g_assert_true(sc_store_check(store, NULL));
}

static void test_a_cancel_ends_the_wait_for_another_process(void)
{
    g_autoptr(ScStore) holder = open_store();
    g_autoptr(ScTransaction) held = sc_transaction_begin(holder, SC_SURVIVES_KILL, NULL);
    g_autoptr(ScLock) lock = sc_lock_take(holder, "change", "shop", 0, NULL, NULL);
    g_autoptr(ScStore) store = open_store();
    const sig_atomic_t cancelled = true;
    g_autoptr(GError) error = NULL;

    g_assert_null(sc_lock_take(store, "change", "shop", 0, NULL, &error));
    assert_contains(sc_error_advice(error), "locks/shop.change");
    g_clear_error(&error);
    sc_store_heed_cancel(store, &(ScContext){.cancel = &cancelled});
    g_assert_false(sc_sites_change(store, "shop", NULL, NULL, NULL, &error));
    g_assert_error(error, SC_ERROR, SC_ERROR_CANCELLED);
    g_clear_error(&error);
    g_assert_false(sc_history_forget(store, "shop", NULL, &error));
    g_assert_error(error, SC_ERROR, SC_ERROR_CANCELLED);
}

static void test_a_held_state_file_is_reported_with_the_way_out(void)
{
    g_autoptr(ScStore) holder = open_store();
    g_autoptr(ScTransaction) held = sc_transaction_begin(holder, SC_SURVIVES_KILL, NULL);
    g_autoptr(ScStore) store = open_store();
    g_autoptr(GError) error = NULL;

    store->waited_in_vain = true;
    g_assert_null(sc_transaction_begin(store, SC_SURVIVES_KILL, &error));
    g_assert_error(error, SC_ERROR, SC_ERROR_STORE);
    assert_contains(error->message, "another process still holds");
    assert_contains(sc_error_advice(error), "lsof ");
    g_clear_pointer(&held, sc_transaction_end);
    g_assert_true(sc_store_check(store, NULL));
    g_assert_false(store->waited_in_vain);
}

static void test_replacing_operations(void)
{
    g_autoptr(ScStore) store = open_store();
    g_autoptr(ScJson) json =
        test_json("{'name':'a','readOnly':true,'request':{'method':'GET','url':'" SHOP "'},"
                  "'trigger':{'url':'" SHOP "'},'shared':{'from':'x'}}");
    g_autoptr(ScOperation) operation = sc_operation_from_json(json, NULL);
    g_autofree char *hash = sc_operation_hash("shop", operation);

    g_assert_true(sc_sites_put_operation(store, "Shop", SHOP, operation, NULL));
    g_clear_pointer(&operation->shared, sc_json_unref);
    operation->min_tier = 2;
    g_assert_true(sc_sites_replace_operation(store, "shop", hash, operation, NULL));
    g_assert_false(sc_sites_replace_operation(store, "shop", hash, operation, NULL));
    operation->made_by_agent = true;
    g_assert_false(sc_sites_put_operation(store, "shop", SHOP, operation, NULL));
    operation->made_by_agent = false;
    operation->min_tier = 9;
    g_assert_false(sc_sites_put_operation(store, "shop", SHOP, operation, NULL));

    g_autoptr(ScSite) site = sc_sites_load(store, "shop", NULL);
    const ScOperation *stored = site->operations->pdata[0];

    g_assert_cmpint(stored->min_tier, ==, 2);
    assert_json(sc_operation_sharing(site, stored), "{'from':'x'}");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/store/sessions-merge", test_sessions_merge);
    g_test_add_func("/store/logout-is-final", test_logout_is_final);
    g_test_add_func("/store/captures-expire", test_captures_expire);
    g_test_add_func("/store/pace", test_pace);
    g_test_add_func("/store/ledger", test_ledger);
    g_test_add_func("/store/results", test_results);
    g_test_add_func("/store/old-records-go", test_old_records_go);
    g_test_add_func("/store/bad-state-is-never-replaced", test_bad_state_is_never_replaced);
    g_test_add_func("/store/cancel-ends-a-wait", test_a_cancel_ends_the_wait_for_another_process);
    g_test_add_func("/store/held-state-file", test_a_held_state_file_is_reported_with_the_way_out);
    g_test_add_func("/store/replacing-operations", test_replacing_operations);
    return g_test_run();
}
