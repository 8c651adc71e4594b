#include "browser/wait.h"

#include "base/bytes.h"
#include "base/regex.h"
#include "browser/scripts.h"

/* The least quiet time. It lets work that no timer shows, such as IndexedDB, get going. */
#define STILL_MS 120
#define DRAWN_MS 50        /* the same, after the text has changed */
#define QUESTION_MS 60     /* between two questions to the page */
#define RESTLESS_CHANGES 4 /* a slow page may take this many to draw itself */
#define CHANGING_MS 2500
#define RECENT_MARGIN_MS 50
#define HIDDEN_WORK_MS 800 /* for frames and workers, whose timers cannot be seen */
#define STREAM_MS 300      /* for an open stream, and for a `load` event that a picture holds up */
#define MAX_INERT_BYTES (256 * SC_KIB)

/* Markup that can run code, or that hides from a search of its bytes. */
#define ACTIVE_MARKUP "(?i)<([\\w-]+:)?script|[\\s\"'/]on[a-z]+\\s*=|[\\x00\\x1b]"

/* What timers.js said of the page. */
typedef struct {
    bool answered; /* false if the document went away meanwhile */
    bool due;
    bool scheduled; /* any timer or animation at all, whether it matters or not */
    bool leaving;
    bool loaded;
    ScLook look;
} Report;

typedef struct {
    int count;
    gint64 since; /* monotonic */
} Streak;

static gint64 age_ms(gint64 monotonic)
{
    return (g_get_monotonic_time() - monotonic) / G_TIME_SPAN_MILLISECOND;
}

/* Returns how long neither a request nor the text has stirred. */
static gint64 calm_ms(const ScTab *tab)
{
    return MIN(sc_recorder_quiet_ms(tab->recorder), age_ms(tab->changed_at));
}

static ScJson *question_for(const ScTab *tab, const ScWait *wait, bool is_hasty)
{
    ScJson *question = sc_tab_new_question(wait->before_step ? NULL : tab->options.arguments);
    const ScResponse *page = tab->page ? tab->page->response : NULL;
    gint64 quiet_ms = sc_recorder_quiet_ms(tab->recorder);
    gint64 recent_ms = wait->follows_up ? sc_patience_argument_age(tab->patience) : 0;

    sc_json_set_integer(question, "quiet", quiet_ms);
    sc_json_set_integer(question, "horizon", wait->quiet_ms);
    sc_json_set_integer(question, "recent", recent_ms ? recent_ms + RECENT_MARGIN_MS : -1);
    sc_json_set_boolean(question, "strict", wait->expects);
    sc_json_set_boolean(question, "waits", is_hasty || quiet_ms >= STILL_MS);
    sc_json_set_string(question, "refresh", page ? sc_headers_get(page->headers, "refresh") : NULL);
    return question;
}

static void note_changes(ScTab *tab, const ScJson *answer)
{
    gint64 changes = sc_json_get_integer(answer, "changes", tab->changes);

    if (changes == tab->changes)
        return;
    tab->changes = changes;
    tab->changed_at = g_get_monotonic_time() -
                      sc_json_get_integer(answer, "changedAgo", 0) * G_TIME_SPAN_MILLISECOND;
    sc_patience_note_change(tab->patience);
}

/* Getting any answer also shows that the page's thread has caught up, and was not just too busy to
 * send a request. */
static bool ask_page(ScTab *tab, const ScWait *wait, bool is_hasty, Report *report, GError **error)
{
    g_autoptr(ScJson) question = question_for(tab, wait, is_hasty);
    g_autoptr(ScJson) answer = sc_tab_call(tab, sc_script_still, question, error);

    *report = (Report){
        .answered = sc_json_type(answer) == SC_JSON_OBJECT,
        .due = sc_json_get_boolean(answer, "due"),
        .scheduled = !sc_json_get_boolean(answer, "unscheduled"),
        .leaving = sc_json_get_boolean(answer, "leaving"),
        .loaded = sc_json_get_boolean(answer, "loaded"),
        .look = {.sparse = sc_json_get_boolean(answer, "sparse"),
                 .busy = sc_json_get_boolean(answer, "busy"),
                 .echoes = sc_json_get_boolean(answer, "echoes"),
                 .has_answer = wait->has_answer,
                 .before_step = wait->before_step},
    };
    note_changes(tab, answer);
    sc_patience_review(tab->patience, &report->look);
    return answer != NULL;
}

/* Returns how long the page must be calm for the sake of what timers.js cannot see. */
static gint64 blind_ms(const ScTab *tab, const ScWait *wait, const Report *report)
{
    bool has_stream = sc_recorder_has_stream(tab->recorder);
    bool is_needed = wait->expects || (report->look.sparse && !report->look.echoes);

    if (wait->has_answer)
        return 0;
    if (!report->answered)
        return wait->quiet_ms;
    if (!tab->has_other_targets && !has_stream && report->loaded)
        return wait->expects && !sc_recorder_is_idle(tab->recorder) ? wait->quiet_ms : 0;
    if (is_needed || (tab->has_other_targets && tab->step >= 0))
        return wait->quiet_ms;
    return MIN(wait->quiet_ms, tab->has_other_targets || (has_stream && tab->step >= 0)
                                   ? HIDDEN_WORK_MS
                                   : STREAM_MS);
}

static bool has_settled(const ScTab *tab, const ScWait *wait, const Report *report)
{
    return !report->due && (!report->leaving || wait->has_answer) &&
           !sc_patience_expects_repeat(tab->patience) &&
           calm_ms(tab) >= MAX(blind_ms(tab, wait, report), DRAWN_MS);
}

/* Counts one more change, and returns whether the page has been changing for too long. */
static bool is_restless(Streak *streak, const ScWait *wait)
{
    if (streak->count++ == 0)
        streak->since = g_get_monotonic_time();
    return wait->restless_ms && streak->count > RESTLESS_CHANGES &&
           age_ms(streak->since) >= wait->restless_ms;
}

/* Whether the page is the first that the tab shows, and was served with no code at all. */
static bool is_inert(const ScTab *tab)
{
    const ScExchange *page = tab->page;
    const char *type =
        page && page->response ? sc_headers_get(page->response->headers, "content-type") : NULL;
    size_t length;

    if (tab->capture->page_urls->len != 1 || !type || !g_str_has_prefix(type, "text/html") ||
        page->body_missing)
        return false;

    const char *markup = sc_bytes_data(page->response->body, &length);

    return length <= MAX_INERT_BYTES && !sc_regex_occurs(ACTIVE_MARKUP, markup, (gssize)length);
}

/* The least quiet time is for what a page's code may do unseen. It is spared only a page with no
 * code: a script may not yet have read the answer on which it will ask again. */
static bool has_finished(ScTab *tab, const ScWait *wait, bool *finished, GError **error)
{
    guint requests = tab->capture->exchanges->len;
    Report report;

    if (!wait->is_untouched || !is_inert(tab))
        return true;
    if (!ask_page(tab, wait, true, &report, error))
        return false;
    *finished = report.answered && report.loaded && !report.scheduled && !report.leaving &&
                !tab->has_other_targets && sc_recorder_is_idle(tab->recorder) &&
                tab->capture->exchanges->len == requests;
    return true;
}

ScWaitEnd sc_wait(ScTab *tab, const ScWait *wait, GError **error)
{
    ScDeadline deadline = sc_deadline_after(MIN(wait->longest_ms, tab->options.timeout_ms));
    ScDeadline next_question = sc_deadline_after(STILL_MS);
    Streak streak = {0};
    gint64 asked_at_quiet_ms = 0;
    bool may_finish = true;

    while (!wait->is_done || !wait->is_done(wait->user_data)) {
        gint64 quiet_ms = sc_recorder_quiet_ms(tab->recorder);
        gint64 changed_at = tab->changed_at;
        Report report;

        if (sc_deadline_passed(deadline))
            return SC_WAIT_TIME_UP;
        if (tab->gone)
            return SC_WAIT_QUIET;
        if (may_finish && tab->parsed && sc_recorder_is_idle(tab->recorder)) {
            bool finished = may_finish = false;

            if (!has_finished(tab, wait, &finished, error))
                return SC_WAIT_FAILED;
            if (finished)
                return SC_WAIT_QUIET;
            continue;
        }
        if (sc_deadline_passed(next_question) ||
            (quiet_ms >= STILL_MS && asked_at_quiet_ms < STILL_MS)) {
            if (!ask_page(tab, wait, false, &report, error))
                return SC_WAIT_FAILED;
            if (quiet_ms >= STILL_MS && sc_recorder_quiet_ms(tab->recorder) >= quiet_ms &&
                has_settled(tab, wait, &report))
                return SC_WAIT_QUIET;
            if (tab->changed_at != changed_at && is_restless(&streak, wait))
                return SC_WAIT_RESTLESS;
            asked_at_quiet_ms = quiet_ms;
            next_question = sc_deadline_after(quiet_ms >= STILL_MS ? QUESTION_MS : STILL_MS);
        }
        if (!sc_tab_pump(tab, error))
            return SC_WAIT_FAILED;
    }
    return SC_WAIT_DONE;
}

bool sc_wait_saw_change(const ScTab *tab)
{
    return age_ms(tab->changed_at) < CHANGING_MS;
}

bool sc_wait_fixed(ScTab *tab, gint64 milliseconds, GError **error)
{
    ScDeadline deadline = sc_deadline_after(milliseconds);

    while (!sc_deadline_passed(deadline)) {
        if (!sc_tab_pump(tab, error))
            return false;
    }
    return true;
}
