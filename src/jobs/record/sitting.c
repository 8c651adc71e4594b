#include "record/sitting.h"

#include "base/clock.h"
#include "base/text.h"
#include "browser/overlay.h"
#include "browser/state.h"
#include "recording/actions.h"
#include "template/match.h"
#include "template/rpc.h"
#include "json/rows.h"

#define LOOK_QUIET_MS 400
#define LOOK_LATEST_MS 3000 /* for a page that is never quiet */

typedef struct {
    ScSitting *sitting;
    ScTab *tab;
    ScOverlay *overlay;
    const ScMatch *given_match;
    const ScExchange *last_held;
    gint64 changed_at; /* when the rows may have changed, or 0 if they were looked at since */
    guint exchanges;   /* how many the page had made at the last look */
    bool is_saved;
} Window;

static void window_clear(Window *window)
{
    sc_overlay_free(window->overlay);
    sc_tab_free(window->tab);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Window, window_clear)

void sc_sitting_free(ScSitting *sitting)
{
    if (!sitting)
        return;
    sc_hold_free(sitting->hold);
    sc_picks_free(sitting->picks);
    g_ptr_array_unref(sitting->actions);
    sc_match_free(sitting->match);
    sc_credentials_free(sitting->credentials);
    g_free(sitting->url);
    g_free(sitting);
}

bool sc_sitting_can_save(const ScSitting *sitting)
{
    const ScHold *hold = sitting->hold;

    if (hold->is_paused || hold->is_loading)
        return false;
    if (sitting->writes)
        return hold->held && sitting->actions->len;
    return !(hold->held && hold->held->kind == SC_RESOURCE_DOCUMENT) && !sitting->picks->problem;
}

static ScJson *last_action(const ScSitting *sitting)
{
    return sitting->actions->len ? sitting->actions->pdata[sitting->actions->len - 1] : NULL;
}

/* The trace holds no value, since nothing here is redacted. */
static void show(Window *window)
{
    const ScSitting *sitting = window->sitting;
    g_autoptr(ScJson) view = sc_sitting_view(sitting);

    sc_overlay_show(window->overlay, view);
    sc_context_trace(window->tab->browser->context, "window: %s, steps %zu, picks %zu, rows %zu%s",
                     sc_json_get_string(view, "phase"), sc_json_length(sc_json_get(view, "steps")),
                     sc_json_length(sitting->picks->list), sc_rows_count(sitting->picks->rows),
                     sitting->hold->held ? ", held" : "");
}

static void on_restart(Window *window, G_GNUC_UNUSED const ScJson *message)
{
    ScSitting *sitting = window->sitting;

    g_ptr_array_set_size(sitting->actions, 0);
    sc_picks_clear(sitting->picks);
    sc_hold_note_action(sitting->hold, sc_clock_now());
    sitting->is_picking = sitting->typed_secret = false;
    g_clear_pointer(&sitting->match, sc_match_free);
    sitting->hold->match = window->given_match;
}

/* All that led to a password belongs to the sign-in. */
static void on_secret(Window *window, const ScJson *message)
{
    on_restart(window, message);
    window->sitting->typed_secret = window->sitting->may_have_signed_in = true;
}

static void on_action(Window *window, const ScJson *message)
{
    ScSitting *sitting = window->sitting;
    const ScJson *last = last_action(sitting);
    gint64 at = sc_json_get_integer(message, "at", 0);

    if (last && last != sc_actions_last_fill(sitting->actions) &&
        sc_hold_undid_action(sitting->hold) && sitting->hold->held->sent_at < at)
        g_ptr_array_remove_index(sitting->actions, sitting->actions->len - 1);
    sc_actions_add(sitting->actions, message);
    sc_hold_note_action(sitting->hold, at);
    sitting->typed_secret = false;

    /* The picks are of the first page, whichever is showing. */
    if (!sc_actions_end_on_later_page(sitting->actions))
        sc_picks_clear(sitting->picks);
}

static void on_return(Window *window, const ScJson *message)
{
    ScSitting *sitting = window->sitting;
    const char *url = sc_json_get_string(message, "url");

    if (sc_text_equal(url, sitting->url))
        return;
    if (!sc_actions_end_on_later_page(sitting->actions))
        sc_picks_clear(sitting->picks);
    sc_actions_return(sitting->actions, url);
    sc_hold_note_action(sitting->hold, sc_clock_now());
}

static void on_pause(Window *window, const ScJson *message)
{
    ScSitting *sitting = window->sitting;

    sc_hold_pause(sitting->hold, !sitting->hold->is_paused);
    on_restart(window, message);
    sitting->may_have_signed_in = true;
}

static void on_touch(Window *window, G_GNUC_UNUSED const ScJson *message)
{
    sc_hold_forget(window->sitting->hold);
}

static void on_picking(Window *window, G_GNUC_UNUSED const ScJson *message)
{
    window->sitting->is_picking = !window->sitting->is_picking;
}

static void on_pick(Window *window, const ScJson *message)
{
    sc_picks_add(window->sitting->picks, window->tab, sc_json_get_string(message, "value"));
}

static void on_name(Window *window, const ScJson *message)
{
    sc_picks_rename(window->sitting->picks, (size_t)sc_json_get_integer(message, "index", 0),
                    sc_json_get_string(message, "name"));
}

static void on_unpick(Window *window, const ScJson *message)
{
    sc_picks_remove(window->sitting->picks, (size_t)sc_json_get_integer(message, "index", 0));
}

static void on_open(Window *window, G_GNUC_UNUSED const ScJson *message)
{
    ScSitting *sitting = window->sitting;
    const ScExchange *opener = sitting->hold->opener;
    ScTab *tab = window->tab;

    if (!opener)
        return;
    if (last_action(sitting))
        sc_json_set_boolean(last_action(sitting), "opens", true);
    sc_hold_open(sitting->hold);

    /* The page must take no more input, and once it is leaving it cannot be told so. */
    show(window);
    if (opener == tab->page)
        sc_devtools_post(tab->devtools, tab->session, "Page.navigate", "{'url':%s,'referrer':%s}",
                         opener->request->url, tab->url);
}

static void pin_held(ScSitting *sitting)
{
    sc_match_free(sitting->match);
    sitting->hold->match = sitting->match =
        sc_match_from_request(sitting->hold->held->request, NULL);
}

static void on_allow(Window *window, G_GNUC_UNUSED const ScJson *message)
{
    if (window->sitting->hold->held)
        pin_held(window->sitting);
}

static void on_save(Window *window, G_GNUC_UNUSED const ScJson *message)
{
    ScSitting *sitting = window->sitting;
    ScJson *last = last_action(sitting);

    if (!sitting->writes && window->changed_at && !sc_actions_end_on_later_page(sitting->actions))
        sc_picks_look(sitting->picks, window->tab);
    window->is_saved = sc_sitting_can_save(sitting);
    if (!window->is_saved || !sitting->writes || !sc_json_get_boolean(last, "opens"))
        return;
    if (sc_request_is_read(sitting->hold->held->request))
        sc_json_remove(last, "opens");
    else
        pin_held(sitting);
}

static void handle(Window *window, const ScJson *message)
{
    static const struct {
        const char *type;
        void (*handle)(Window *window, const ScJson *message);
    } handlers[] = {
        {"click", on_action},  {"fill", on_action},   {"press", on_action},
        {"secret", on_secret}, {"return", on_return}, {"restart", on_restart},
        {"pause", on_pause},   {"touch", on_touch},   {"picking", on_picking},
        {"pick", on_pick},     {"name", on_name},     {"unpick", on_unpick},
        {"open", on_open},     {"allow", on_allow},   {"save", on_save},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(handlers); i++) {
        if (sc_text_equal(sc_json_get_string(message, "type"), handlers[i].type))
            handlers[i].handle(window, message);
    }
    window->changed_at = sc_clock_now();
}

static bool has_fetched_since_look(Window *window)
{
    const GPtrArray *exchanges = window->tab->capture->exchanges;
    bool has_fetched = false;

    for (; window->exchanges < exchanges->len; window->exchanges++)
        has_fetched |=
            ((const ScExchange *)exchanges->pdata[window->exchanges])->kind <= SC_RESOURCE_FETCH;
    return has_fetched;
}

static bool look_if_due(Window *window)
{
    ScSitting *sitting = window->sitting;

    if (has_fetched_since_look(window) && !window->changed_at &&
        !sc_json_length(sitting->picks->list))
        window->changed_at = sc_clock_now();

    gint64 age = sc_clock_now() - window->changed_at;
    bool is_quiet = sc_recorder_quiet_ms(window->tab->recorder) >= LOOK_QUIET_MS;

    if (sitting->writes || sitting->hold->is_paused || !window->changed_at ||
        !window->tab->parsed || age < (is_quiet ? LOOK_QUIET_MS : LOOK_LATEST_MS) ||
        sc_actions_end_on_later_page(sitting->actions))
        return false;
    window->changed_at = 0;
    sc_picks_look(sitting->picks, window->tab);
    return true;
}

static bool take_messages(Window *window)
{
    bool took = false;

    while (!window->is_saved) {
        g_autoptr(ScJson) message = sc_overlay_next(window->overlay);

        if (!message)
            break;
        handle(window, message);
        took = true;
    }
    g_free(window->sitting->url);
    window->sitting->url = g_strdup(window->tab->url);
    return took;
}

static bool fail_closed(const Window *window, const GError *failure, GError **error)
{
    if (!sc_context_check(window->tab->browser->context, error))
        return false;
    if (failure && !window->tab->gone && sc_error_code(failure) != SC_ERROR_BROWSER) {
        g_propagate_error(error, g_error_copy(failure));
        return false;
    }
    sc_fail(error, SC_ERROR_CANCELLED, "the window was closed, so nothing was saved");
    return sc_advise(error, "run it again, and end with Save in the window's panel");
}

static bool follow_user(Window *window, const char *url, GError **error)
{
    ScHold *hold = window->sitting->hold;
    g_autoptr(GError) failure = NULL;
    bool is_open = sc_tab_load(window->tab, url, &failure);

    while (is_open && !window->tab->gone && !window->is_saved) {
        bool has_changed = take_messages(window);

        has_changed |= sc_hold_end_loading(hold);
        has_changed |= !window->is_saved && look_if_due(window);
        if (has_changed || hold->held != window->last_held)
            show(window);
        window->last_held = hold->held;
        is_open = sc_tab_pump(window->tab, &failure);
    }
    return window->is_saved || fail_closed(window, failure, error);
}

ScSitting *sc_sitting_hold(ScBrowser *browser, const char *url, const ScCredentials *credentials,
                           bool writes, const ScMatch *match, GError **error)
{
    g_autoptr(ScSitting) sitting = g_new0(ScSitting, 1);

    sitting->writes = writes;
    sitting->actions = sc_actions_new();
    sitting->picks = sc_picks_new();
    sitting->hold = sc_hold_new(sitting->actions, writes);
    sitting->hold->match = match;
    sitting->credentials = sc_credentials_copy(credentials);

    ScTabOptions options = {.credentials = credentials,
                            .has_user = true,
                            .refuses_sockets = writes,
                            .judge = sc_hold_judge,
                            .user_data = sitting->hold};
    g_auto(Window) window = {sitting, sc_tab_open(browser, &options, url, error),
                             .given_match = match};

    sitting->hold->tab = window.tab;
    if (!window.tab || !sc_state_seed(window.tab, error) ||
        !(window.overlay = sc_overlay_new(window.tab, error)) ||
        !follow_user(&window, url, error) ||
        !sc_state_read_all(window.tab, sitting->credentials, error))
        return NULL;
    return g_steal_pointer(&sitting);
}
