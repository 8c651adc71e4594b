#include "browser/habits.h"

#include "base/bytes.h"

static ScRequest *post(const char *body)
{
    ScRequest *request = sc_request_new("POST", "https://a.test/api");

    request->body = sc_bytes_from_text(body);
    return request;
}

static ScCapture *capture_of(const char *const *bodies)
{
    ScCapture *capture = sc_capture_new(SC_CAPTURE_BROWSER, "https://a.test/", 0);

    for (; *bodies; bodies++) {
        g_autoptr(ScRequest) request = post(*bodies);

        sc_capture_add(capture, SC_RESOURCE_FETCH, request, 0)->response =
            sc_response_new(200, request->url);
    }
    return capture;
}

static void test_routines(void)
{
    static const struct {
        const char *sent[3], *body;
        bool is_own;
    } cases[] = {
        {{"do=ping&n=1", "do=ping&n=2"}, "do=ping&n=3", true},
        {{"do=ping&n=1", "do=ping&n=2"}, "do=drop&n=3", false},
        {{"page=1", "page=1"}, "page=1", true},
        {{"page=1", "page=1"}, "page=2", false},
        {{"page=1"}, "page=1", false},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScHabits) habits = sc_habits_new();
        g_autoptr(ScCapture) capture = capture_of(cases[i].sent);
        g_autoptr(ScRequest) request = post(cases[i].body);

        sc_habits_watch(habits, capture);
        g_assert_cmpint(sc_habits_explain(habits, request), ==, cases[i].is_own);
    }
}

static void test_stepless_load(void)
{
    g_autoptr(ScHabits) habits = sc_habits_new();
    g_autoptr(ScCapture) stepped = capture_of((const char *[]){"do=list", NULL});
    g_autoptr(ScCapture) stepless = capture_of((const char *[]){"do=list", "at=1700000001", NULL});
    g_autoptr(ScRequest) list = post("do=list");
    g_autoptr(ScRequest) late = post("at=1700000009");

    sc_habits_compare(habits, stepless, stepped);
    g_assert_false(sc_habits_explain(habits, list));
    g_assert_true(sc_habits_explain(habits, late));
}

static void test_resumed(void)
{
    g_autoptr(ScHabits) habits = sc_habits_new();
    g_autoptr(ScCapture) capture = capture_of((const char *[]){"{\"watch\":[\"a\"]}", NULL});
    g_autoptr(ScRequest) again = post("{\"watch\":[\"b\"],\"index\":4}");
    g_autoptr(ScRequest) onward = post("{\"watch\":[\"a\"],\"index\":\"4\"}");
    g_autoptr(ScRequest) other = post("{\"remove\":[\"b\"]}");

    sc_habits_watch(habits, capture);
    g_assert_true(sc_habits_resumed(habits, again, true));
    g_assert_false(sc_habits_resumed(habits, again, false));
    g_assert_false(sc_habits_resumed(habits, other, true));
    g_assert_true(sc_habits_resumed(habits, onward, true));
    g_assert_true(sc_habits_continued(habits, onward));
    g_assert_false(sc_habits_continued(habits, again));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/habits/routines", test_routines);
    g_test_add_func("/habits/stepless-load", test_stepless_load);
    g_test_add_func("/habits/resumed", test_resumed);
    return g_test_run();
}
