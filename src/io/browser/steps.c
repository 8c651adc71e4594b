#include "browser/steps.h"

#include "base/text.h"
#include "browser/consent.h"
#include "browser/guard.h"
#include "browser/keys.h"
#include "browser/scripts.h"
#include "browser/wait.h"

#define DEFAULT_WAIT_MS 1000
#define RETRY_MS 40
#define GIVE_UP_QUIET_MS 5000 /* an element that a page this quiet lacks will not come */
#define ROUTE_QUIET_MS 500
#define ROUTE_LONGEST_MS 3000

typedef struct {
    const char *selector;
    const char *purpose; /* see element.js */
    const char *value;
    bool allows_secrets;
    bool is_for_action; /* a wait that gives up as an action does */
} Search;

static const char *destination(const ScStep *step)
{
    return step->value ? step->value : step->selector;
}

static bool check_last_action(const GPtrArray *steps, const ScMatch *match, GError **error)
{
    int last = sc_steps_last_action(steps);

    if (last < 0 || !((const ScStep *)steps->pdata[last])->opens ||
        (match && match->method && !sc_method_is_safe(match->method)))
        return true;
    sc_fail(error, SC_ERROR_INPUT,
            "step %d: the last action may be the write itself, so it cannot have \"opens\"",
            last + 1);
    return sc_advise(error, "if the write is no GET, say so, as with --match method=POST");
}

bool sc_steps_check(const GPtrArray *steps, const ScMatch *match, GError **error)
{
    for (guint i = 0; i < steps->len; i++) {
        const ScStep *step = steps->pdata[i];
        bool is_goto = step->action == SC_STEP_GOTO;
        g_autofree char *absolute =
            is_goto ? sc_url_resolve("http://relative.invalid/", destination(step)) : NULL;
        g_autoptr(ScUrl) url = is_goto ? sc_url_parse(absolute ? absolute : "", error) : NULL;
        ScKeystroke key;

        if ((is_goto && !url) ||
            (step->action == SC_STEP_PRESS && !sc_key_parse(step->value, &key, error))) {
            g_prefix_error(error, "step %u: ", i + 1);
            return false;
        }
    }
    return check_last_action(steps, match, error);
}

static ScJson *ask(ScTab *tab, const Search *search, GError **error)
{
    g_autoptr(ScJson) question = sc_json_new_object();

    sc_json_set_string(question, "selector", search->selector);
    sc_json_set_string(question, "purpose", search->purpose);
    sc_json_set_string(question, "value", search->value ? search->value : "");
    sc_json_set_boolean(question, "allowSecrets", search->allows_secrets);
    return sc_tab_call(tab, sc_script_element, question, error);
}

static void fail_search(const Search *search, const ScJson *answer, GError **error)
{
    const char *refusal = sc_json_get_string(answer, "refused");
    const char *problem = refusal ? refusal : sc_json_get_string(answer, "waiting");

    sc_fail(error, refusal ? SC_ERROR_INPUT : SC_ERROR_DRIFT, "%s %s",
            search->selector ? search->selector : "the focused element",
            problem ? problem : "could not be looked for");
    if (sc_json_get_boolean(answer, "secret"))
        sc_advise(error,
                  "steps are stored, so they never hold a password: sign in with `sitecall login`, "
                  "whose steps take one as {password} from --secret password=VARIABLE");
    else
        sc_advise(error, "check the step against the page: a selector is CSS, which may use "
                         ":has-text(\"WORDS\"), or text=WORDS, xpath=PATH or role=ROLE; a banner "
                         "that shows only on a first visit is closed by a click with "
                         "\"optional\":true");
}

/* Asks element.js until the element is ready, and returns its answer. For a click, the point
 * must be the same twice running, or the click would miss an element that is still moving. */
static ScJson *find_ready(ScTab *tab, const Search *search, GError **error)
{
    gint64 patience_ms = MIN(tab->options.patience_ms, tab->options.timeout_ms);
    ScDeadline deadline = patience_ms ? sc_deadline_after(patience_ms) : sc_tab_deadline(tab);
    bool is_wait = sc_text_equal(search->purpose, "wait") && !search->is_for_action;
    g_autoptr(ScJson) earlier = NULL;

    for (;;) {
        g_autoptr(ScJson) answer = ask(tab, search, error);
        bool hopeless = sc_deadline_passed(deadline) ||
                        (!is_wait && sc_recorder_quiet_ms(tab->recorder) > GIVE_UP_QUIET_MS);

        if (!answer)
            return NULL;
        if (sc_json_get_boolean(answer, "ready") &&
            (!sc_json_get(answer, "x") || hopeless || sc_json_equal(answer, earlier)))
            return g_steal_pointer(&answer);
        if (hopeless || sc_json_get(answer, "refused")) {
            fail_search(search, answer, error);
            return NULL;
        }
        if (sc_json_get_boolean(answer, "covered") && !sc_json_equal(answer, earlier))
            sc_consent_hide(tab);
        sc_json_unref(earlier);
        earlier = g_steal_pointer(&answer);
        if (!sc_wait_fixed(tab, RETRY_MS, error))
            return NULL;
    }
}

static bool mouse(ScTab *tab, const char *type, const char *button, const ScJson *point,
                  GError **error)
{
    return sc_devtools_do(tab->devtools, tab->session, sc_tab_deadline(tab), error,
                          "Input.dispatchMouseEvent",
                          "{'type':%s,'button':%s,'x':%f,'y':%f,'clickCount':%d}", type,
                          button ? button : "none", sc_json_double(sc_json_get(point, "x"), 0),
                          sc_json_double(sc_json_get(point, "y"), 0), button ? 1 : 0);
}

static bool click(ScTab *tab, const ScStep *step, const ScJson *point, GError **error)
{
    const char *button = step->button ? step->button : "left";

    return mouse(tab, "mouseMoved", NULL, point, error) &&
           mouse(tab, "mousePressed", button, point, error) &&
           mouse(tab, "mouseReleased", button, point, error);
}

static bool press(ScTab *tab, const ScStep *step, bool allows_secrets, GError **error)
{
    ScKeystroke key;

    if (!sc_key_parse(step->value, &key, error))
        return false;

    Search search = {step->selector, "press", g_ascii_iscntrl(key.text[0]) ? "" : key.text,
                     allows_secrets};
    g_autoptr(ScJson) ready = find_ready(tab, &search, error);

    return ready && sc_key_press(tab, &key, error);
}

static bool go_to(ScTab *tab, const ScStep *step, GError **error)
{
    const GPtrArray *shown = tab->capture->page_urls;
    const char *base = shown->len ? tab->url : tab->capture->url;
    g_autofree char *url = sc_url_resolve(base, destination(step));

    return sc_tab_load(tab, url ? url : destination(step), error);
}

/* A selector that is not valid is not absent, so even an optional step fails on it. */
static bool is_absent(ScTab *tab, const char *selector)
{
    g_autoptr(ScJson) answer = ask(tab, &(Search){selector, "wait"}, NULL);

    return !sc_json_get(answer, "ready") && !sc_json_get(answer, "refused");
}

bool sc_step_run(ScTab *tab, const ScStep *step, bool allows_secrets, GError **error)
{
    if (step->action == SC_STEP_GOTO)
        return go_to(tab, step, error);
    if (step->optional && step->selector && is_absent(tab, step->selector))
        return true;
    if (step->action == SC_STEP_PRESS)
        return press(tab, step, allows_secrets, error);
    if (step->action == SC_STEP_WAIT && !step->selector)
        return sc_wait_fixed(
            tab, MIN(step->ms < 0 ? DEFAULT_WAIT_MS : step->ms, tab->options.timeout_ms), error);

    Search search = {step->selector, sc_step_action_name(step->action), step->value,
                     allows_secrets};
    g_autoptr(ScJson) ready = find_ready(tab, &search, error);

    if (!ready)
        return false;
    if (step->action == SC_STEP_CLICK)
        return click(tab, step, ready, error);
    return !sc_json_get_boolean(ready, "type") ||
           sc_keys_type(tab, step->value ? step->value : "", error);
}

bool sc_step_await_element(ScTab *tab, const ScStep *step, GError **error)
{
    /* A list may be hidden behind a widget, and an optional element may never come. */
    if (!step->selector || step->optional || step->action == SC_STEP_SELECT ||
        step->action == SC_STEP_WAIT || step->action == SC_STEP_GOTO)
        return true;

    Search search = {step->selector, step->action == SC_STEP_CLICK ? "click" : "wait",
                     .is_for_action = true};
    g_autoptr(ScJson) ready = find_ready(tab, &search, error);

    return ready;
}

bool sc_step_sees(ScTab *tab, const char *selector)
{
    g_autoptr(ScJson) answer = ask(tab, &(Search){selector, "wait"}, NULL);

    return sc_json_get_boolean(answer, "ready");
}

bool sc_step_can_click(ScTab *tab, const char *selector)
{
    g_autoptr(ScJson) answer = ask(tab, &(Search){selector, "click"}, NULL);

    return sc_json_get_boolean(answer, "ready");
}

/* Tries one way of route.js. It has worked if the page then asks the server for something. */
static bool try_route(ScTab *tab, const char *url, const char *way, bool *routed, GError **error)
{
    g_autoptr(ScJson) question = sc_json_new_object();
    const GPtrArray *exchanges = tab->capture->exchanges;
    guint earlier = exchanges->len;
    ScWait wait = {.quiet_ms = ROUTE_QUIET_MS, .longest_ms = ROUTE_LONGEST_MS};

    sc_json_set_string(question, "url", url);
    sc_json_set_string(question, "by", way);
    sc_recorder_restart_quiet_time(tab->recorder);

    g_autoptr(ScJson) tried = sc_tab_call(tab, sc_script_route, question, error);

    if (!tried)
        return false;
    if (!sc_json_is_true(tried))
        return true;
    if (sc_wait(tab, &wait, error) == SC_WAIT_FAILED)
        return false;
    for (guint i = earlier; i < exchanges->len; i++) {
        ScResourceKind kind = ((const ScExchange *)exchanges->pdata[i])->kind;

        *routed = *routed || kind == SC_RESOURCE_FETCH || kind == SC_RESOURCE_DOCUMENT;
    }
    return true;
}

bool sc_step_route(ScTab *tab, const char *url, GError **error)
{
    bool routed = false;

    if (!try_route(tab, url, "link", &routed, error))
        return false;
    if (!routed && !try_route(tab, url, "history", &routed, error))
        return false;
    return routed || sc_tab_load(tab, url, error);
}
