/* Plays a browser's events to a recorder, and looks at what keeps the page from being quiet. */
#include "browser/patience.h"

#include "base/bytes.h"

#define PAGE_URL "https://a.test/"
#define AGE_MS 800 /* past the wait for a long poll, and far short of that for a first answer */

typedef struct {
    ScCapture *capture;
    ScRecorder *recorder;
    ScHabits *habits;
    ScPatience *patience;
} Page;

static void open_page(Page *page, G_GNUC_UNUSED const void *data)
{
    page->capture = sc_capture_new(SC_CAPTURE_BROWSER, PAGE_URL, 0);
    page->recorder = sc_recorder_new(NULL, page->capture);
    page->habits = sc_habits_new();
    page->patience = sc_patience_new(page->recorder, page->habits, PAGE_URL);
}

static void close_page(Page *page, G_GNUC_UNUSED const void *data)
{
    sc_patience_free(page->patience);
    sc_habits_free(page->habits);
    sc_recorder_free(page->recorder);
    sc_capture_free(page->capture);
}

static ScExchange *ask(Page *page, const char *path, const char *body)
{
    g_autoptr(ScJson) paused = sc_json_new_object();
    ScJson *request = sc_json_set_object(paused, "request");

    sc_json_set_printf(paused, "networkId", "%u", page->capture->exchanges->len + 1);
    sc_json_set_string(paused, "resourceType", "Fetch");
    sc_json_set_string(request, "method", body ? "POST" : "GET");
    sc_json_set_printf(request, "url", PAGE_URL "%s", path);

    ScExchange *exchange = sc_recorder_add(page->recorder, paused, -1);

    if (body)
        exchange->request->body = sc_bytes_from_text(body);
    exchange->sent_at -= AGE_MS;
    sc_patience_add(page->patience, exchange, false, false);
    return exchange;
}

static void answer(Page *page, const ScExchange *exchange)
{
    g_autoptr(ScJson) params = sc_json_new_object();

    sc_json_set_printf(params, "requestId", "%d", exchange->id);
    sc_json_set_integer(sc_json_set_object(params, "response"), "status", 204);
    sc_recorder_handle(page->recorder, &(ScEvent){"Network.responseReceived", NULL, params});
    sc_recorder_handle(page->recorder, &(ScEvent){"Network.loadingFinished", NULL, params});
}

static bool is_waiting(Page *page, ScLook look)
{
    sc_patience_review(page->patience, &look);
    g_usleep(2 * G_TIME_SPAN_MILLISECOND);
    return sc_recorder_quiet_ms(page->recorder) == 0;
}

static void test_cursor_in_body(Page *page, G_GNUC_UNUSED const void *data)
{
    answer(page, ask(page, "watch", "{\"jobs\":[\"a\"]}"));
    ask(page, "watch?index=44", "{\"jobs\":[\"a\"],\"index\":\"44\"}");
    g_assert_false(is_waiting(page, (ScLook){0}));
}

static void test_other_counter(Page *page, G_GNUC_UNUSED const void *data)
{
    answer(page, ask(page, "api", "{\"user\":1}"));
    ask(page, "api", "{\"order\":7}");
    g_assert_true(is_waiting(page, (ScLook){0}));
}

static void test_poll_outlasts_step(Page *page, G_GNUC_UNUSED const void *data)
{
    answer(page, ask(page, "jobs", NULL));

    const ScExchange *poll = ask(page, "jobs?index=44", NULL);

    sc_patience_forget(page->patience, true);
    answer(page, poll);
    ask(page, "jobs?index=45", NULL);
    g_assert_false(is_waiting(page, (ScLook){0}));
    sc_patience_forget(page->patience, true);
    ask(page, "jobs?page=2", NULL);
    g_assert_true(is_waiting(page, (ScLook){0}));
}

static void test_silent_at_learning(Page *page, G_GNUC_UNUSED const void *data)
{
    g_autoptr(ScHabits) learned = sc_habits_new();
    g_autoptr(ScRequest) request = sc_request_new("GET", PAGE_URL "events?since=3");
    g_autoptr(ScEndpoint) endpoint = sc_endpoint_new(request);

    sc_habits_set_silent(learned, endpoint, true);

    g_autoptr(ScJson) saved = sc_habits_save_silent(learned);

    sc_habits_recall_silent(page->habits, saved);
    ask(page, "events?since=9", NULL);
    g_assert_false(is_waiting(page, (ScLook){0}));
    g_assert_true(is_waiting(page, (ScLook){.sparse = true}));
}

/* This takes minutes if each request costs a look at all that are open. */
static void test_flood(Page *page, G_GNUC_UNUSED const void *data)
{
    for (int i = 0; i < SC_MAX_EXCHANGES; i++)
        ask(page, "ping", NULL);
    for (guint i = 0; i < page->capture->exchanges->len; i++)
        answer(page, page->capture->exchanges->pdata[i]);
    g_assert_false(is_waiting(page, (ScLook){0}));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add("/patience/cursor-in-body", Page, NULL, open_page, test_cursor_in_body, close_page);
    g_test_add("/patience/other-counter", Page, NULL, open_page, test_other_counter, close_page);
    g_test_add("/patience/poll-outlasts-step", Page, NULL, open_page, test_poll_outlasts_step,
               close_page);
    g_test_add("/patience/silent-at-learning", Page, NULL, open_page, test_silent_at_learning,
               close_page);
    g_test_add("/patience/flood", Page, NULL, open_page, test_flood, close_page);
    return g_test_run();
}
