#include "browser/gather.h"

#include "base/text.h"
#include "base/url.h"
#include "browser/scripts.h"
#include "browser/wait.h"

#define MAX_ROWS 2000
#define LONGEST_MS 20000
#define TURN_QUIET_MS 500
#define TURN_LONGEST_MS 5000
#define TURN_RESTLESS_MS 1000

static ScJson *new_news(const ScRun *run)
{
    const ScHtmlRecipe *html = run->operation ? run->operation->recipe->html : NULL;
    ScJson *news = sc_json_new_object();

    if (html && run->mode == SC_RUN_READ)
        sc_json_set_string(news, "items", html->items);
    sc_json_set_integer(news, "maxRows", MAX_ROWS);
    /* Learning looks for one answer that has the rows shown, and leaves the next ones to paging. */
    sc_json_set_boolean(news, "mayFetch", run->mode == SC_RUN_READ);
    return news;
}

/* Returns whether the page has asked for data since exchange number `from`. */
static bool note_requests(ScJson *news, const ScTab *tab, guint from)
{
    bool fetched = false;

    for (guint i = from; i < tab->capture->exchanges->len; i++) {
        const ScExchange *exchange = tab->capture->exchanges->pdata[i];

        if (exchange->kind != SC_RESOURCE_FETCH || exchange->background)
            continue;
        fetched |= !exchange->stopped;
        if (exchange->stopped && sc_url_same_site(exchange->request->url, tab->url))
            sc_json_set_boolean(news, "refused", true);
    }
    sc_json_set_boolean(news, "fetched", fetched);
    return fetched;
}

static bool settle(ScTab *tab, GError **error)
{
    ScWait wait = {TURN_QUIET_MS, TURN_LONGEST_MS, .restless_ms = TURN_RESTLESS_MS};

    sc_recorder_restart_quiet_time(tab->recorder);
    return sc_wait(tab, &wait, error) != SC_WAIT_FAILED;
}

/* A page may take scrolling for a sign that its rows have been read, and tell its site so. */
static void close_guard(ScJudge *judge)
{
    sc_judge_begin_step(judge, &(ScStep){.action = SC_STEP_PRESS});
    sc_judge_end_step(judge);
}

bool sc_gather_rows(ScFrame *frame, ScJudge *judge, bool *found, GError **error)
{
    ScTab *tab = judge->tab;
    ScDeadline deadline = sc_deadline_after(MIN(LONGEST_MS, tab->options.timeout_ms));
    g_autoptr(ScJson) news = new_news(judge->run);

    for (*found = false;; *found = true) {
        guint from = tab->capture->exchanges->len;
        g_autoptr(ScJson) turn = sc_frame_call(frame, sc_script_gather, news, NULL);

        if (*found && !turn)
            return sc_fail(error, SC_ERROR_SERVER, "the page's list broke off as it was scrolled");
        if (!sc_json_string(turn))
            return true;
        if (!*found)
            close_guard(judge);
        if ((note_requests(news, tab, from) || sc_text_equal(sc_json_string(turn), "settle")) &&
            !settle(tab, error))
            return false;
        /* Each turn's requests are first ones, however alike they look. */
        sc_patience_forget(tab->patience, false);
        note_requests(news, tab, from);
        sc_json_set_boolean(news, "isLate", sc_deadline_passed(deadline));
    }
}
