#include "browser/wait.h"

#include "browser/scripts.h"

/* The least quiet time. It lets work that no timer shows, such as IndexedDB, get going. */
#define STILL_MS 120

/* Asks whether the page has nothing scheduled. Getting any answer also shows that the page's
 * thread has caught up, and was not just too busy to send a request. */
static bool ask_if_idle(ScTab *tab, gint64 horizon_ms, bool *still, GError **error)
{
    g_autoptr(ScJson) question = sc_json_new_object();

    sc_json_set_integer(question, "horizon", horizon_ms);

    g_autoptr(ScJson) answer = sc_tab_call(tab, sc_script_still, question, error);

    *still = sc_json_is_true(answer);
    return answer != NULL;
}

/* Whether timers.js sees all that could still send a request. */
static bool is_transparent(const ScTab *tab)
{
    return !tab->has_other_targets && sc_recorder_is_idle(tab->recorder);
}

ScWaitEnd sc_wait(ScTab *tab, const ScWait *wait, GError **error)
{
    ScDeadline deadline = sc_deadline_after(MIN(wait->longest_ms, tab->options.timeout_ms));
    ScDeadline next_question = {0};

    while (!wait->is_done || !wait->is_done(wait->user_data)) {
        gint64 quiet_ms = sc_recorder_quiet_ms(tab->recorder);
        bool long_enough = quiet_ms >= wait->quiet_ms;
        bool still = false;

        if (sc_deadline_passed(deadline))
            return SC_WAIT_TIME_UP;
        if (tab->gone)
            return SC_WAIT_QUIET;

        bool may_be_still =
            quiet_ms >= STILL_MS && is_transparent(tab) && sc_deadline_passed(next_question);

        if (long_enough || may_be_still) {
            if (!ask_if_idle(tab, wait->quiet_ms - quiet_ms, &still, error))
                return SC_WAIT_FAILED;

            bool stayed_quiet = sc_recorder_quiet_ms(tab->recorder) >= quiet_ms;

            if (stayed_quiet && (long_enough || (still && is_transparent(tab))))
                return SC_WAIT_QUIET;
            next_question = sc_deadline_after(STILL_MS);
        }
        if (!sc_tab_pump(tab, error))
            return SC_WAIT_FAILED;
    }
    return SC_WAIT_DONE;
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
