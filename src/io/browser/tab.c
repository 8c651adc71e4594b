#include "browser/tab.h"

#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/limits.h"
#include "base/names.h"
#include "base/text.h"
#include "browser/download.h"
#include "browser/events.h"
#include "browser/intercept.h"
#include "browser/proxy.h"
#include "browser/scripts.h"
#include "browser/wire.h"

#define BLANK_URL "about:blank"
#define CLOSE_MS 5000
#define LEAST_CLOSING_MS 10000
#define HUNG_SCRIPT_MS 3000
#define NEEDLESS_SCRIPT_MS \
    1500 /* the same, when learning from a page that shows its rows already */
#define HUNG_PAGE_MS 500

ScDeadline sc_tab_deadline(const ScTab *tab)
{
    if (tab->is_hung)
        return sc_deadline_after(HUNG_PAGE_MS);
    if (tab->closing.microseconds && !tab->sealed)
        return tab->closing;
    /* A short --timeout is meant for the site, and not for the browser's own preparations. */
    return sc_deadline_after(tab->sealed ? SC_DEFAULT_TIMEOUT_MS : tab->options.timeout_ms);
}

void sc_tab_begin_closing(ScTab *tab)
{
    tab->closing = sc_deadline_after(MAX(tab->options.timeout_ms, LEAST_CLOSING_MS));
}

static bool create_context(ScTab *tab, GError **error)
{
    g_autoptr(ScJson) parameters = sc_json_new_object();

    if (tab->options.refuses_sockets) {
        tab->block_socket = sc_proxy_block_websockets(parameters, error);
        if (tab->block_socket < 0)
            return false;
    }

    g_autoptr(ScJson) context =
        sc_devtools_call(tab->devtools, NULL, sc_tab_deadline(tab), error,
                         "Target.createBrowserContext", "%p", (void *)parameters);

    tab->context_id = g_strdup(sc_json_get_string(context, "browserContextId"));
    return tab->context_id != NULL;
}

static bool create_page(ScTab *tab, GError **error)
{
    ScDeadline deadline = sc_tab_deadline(tab);

    sc_downloads_enable(tab);
    sc_devtools_post(tab->devtools, NULL, "Target.setAutoAttach",
                     "{'autoAttach':true,'waitForDebuggerOnStart':true,'flatten':true}");

    if (!sc_devtools_do(tab->devtools, NULL, deadline, error, "Target.createTarget",
                        "{'url':%s,'browserContextId':%s}", BLANK_URL, tab->context_id))
        return false;
    if (!tab->session)
        return sc_fail(error, SC_ERROR_BROWSER, "the browser opened no page");

    /* Commands are answered in order, so this one shows that the page is prepared. */
    return sc_devtools_do(tab->devtools, tab->session, deadline, error, "Page.enable", "{}");
}

static ScTab *tab_new(ScBrowser *browser, const ScTabOptions *options, const char *url)
{
    ScTab *tab = g_new0(ScTab, 1);

    tab->browser = browser;
    tab->devtools = browser->devtools;
    tab->options = *options;
    /* Nobody could check the address to which a socket connects. */
    tab->options.refuses_sockets |= options->veto.allows_address != NULL;
    if (options->timeout_ms <= 0)
        tab->options.timeout_ms = SC_DEFAULT_TIMEOUT_MS;
    tab->capture = sc_capture_new(SC_CAPTURE_BROWSER, url, sc_clock_now());
    tab->recorder = sc_recorder_new(tab->devtools, tab->capture);
    if (!options->habits)
        tab->options.habits = tab->own_habits = sc_habits_new();
    tab->patience = sc_patience_new(tab->recorder, tab->options.habits, tab->capture->url);
    tab->step = -1;
    tab->sealed = true;
    tab->members = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    tab->proxy_answered = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    tab->frame_sessions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    tab->downloads = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    tab->held = sc_intercept_list_new();
    tab->declined = sc_jar_new();
    tab->block_socket = -1;
    return tab;
}

/* These options are built into a context or a page when it is made. */
static bool can_use_spare(const ScTab *tab)
{
    return !tab->options.refuses_sockets && !tab->options.user_agent && !tab->options.has_user;
}

static bool take_spare(ScTab *tab)
{
    if (!can_use_spare(tab) || !tab->browser->spare)
        return false;

    g_autoptr(ScTab) spare = g_steal_pointer(&tab->browser->spare);

    tab->context_id = g_steal_pointer(&spare->context_id);
    tab->session = g_steal_pointer(&spare->session);
    tab->frame_id = g_steal_pointer(&spare->frame_id);
    g_hash_table_add(tab->members, g_strdup(tab->frame_id));
    return true;
}

ScTab *sc_tab_open(ScBrowser *browser, const ScTabOptions *options, const char *url, GError **error)
{
    g_autoptr(ScTab) tab = tab_new(browser, options, url);
    bool is_open = take_spare(tab);

    sc_devtools_listen(tab->devtools, sc_events_handle, tab);
    if (!is_open && (!create_context(tab, error) || !create_page(tab, error)))
        return NULL;
    return g_steal_pointer(&tab);
}

/* The spare is prepared by whichever tab is listening; see on_attached() in events.c. */
static bool open_spare(ScTab *spare, GError **error)
{
    spare->browser->spare = spare;
    if (create_context(spare, error) && create_page(spare, error))
        return true;
    g_clear_pointer(&spare->browser->spare, sc_tab_free);
    return false;
}

bool sc_tab_prepare_next(ScTab *tab, GError **error)
{
    return !can_use_spare(tab) || tab->browser->spare ||
           open_spare(tab_new(tab->browser, &(ScTabOptions){0}, BLANK_URL), error);
}

void sc_tab_prepare_spare(ScBrowser *browser)
{
    ScTab *spare = tab_new(browser, &(ScTabOptions){0}, BLANK_URL);

    sc_devtools_listen(browser->devtools, sc_events_handle, spare);
    open_spare(spare, NULL);
    sc_devtools_listen(browser->devtools, NULL, NULL);
}

static void dispose_context(ScTab *tab)
{
    GHashTableIter each;
    const char *member;

    /* A page that cannot be closed must not live on without its guard. */
    if (!sc_devtools_do(tab->devtools, NULL, sc_deadline_after(CLOSE_MS), NULL,
                        "Target.disposeBrowserContext", "{'browserContextId':%s}", tab->context_id))
        sc_browser_kill(tab->browser);
    g_hash_table_iter_init(&each, tab->members);
    while (g_hash_table_iter_next(&each, (void **)&member, NULL))
        g_hash_table_add(tab->browser->retired, g_strdup(member));
}

ScCapture *sc_tab_close(ScTab *tab)
{
    tab->sealed = true;
    sc_devtools_listen(tab->devtools, sc_events_handle, tab);
    sc_intercept_review(tab);
    if (tab->context_id && tab->browser->process > 0)
        dispose_context(tab);
    sc_devtools_listen(tab->devtools, NULL, NULL);
    return g_steal_pointer(&tab->capture);
}

void sc_tab_free(ScTab *tab)
{
    if (!tab)
        return;
    if (tab->capture)
        sc_capture_free(sc_tab_close(tab));
    if (tab->block_socket >= 0)
        close(tab->block_socket);
    sc_patience_free(tab->patience);
    sc_habits_free(tab->own_habits);
    sc_recorder_free(tab->recorder);
    g_hash_table_unref(tab->members);
    g_hash_table_unref(tab->proxy_answered);
    g_hash_table_unref(tab->frame_sessions);
    g_hash_table_unref(tab->downloads);
    g_ptr_array_unref(tab->held);
    g_ptr_array_unref(tab->declined);
    g_free(tab->context_id);
    g_free(tab->frame_id);
    g_free(tab->session);
    g_free(tab->url);
    g_free(tab);
}

bool sc_tab_pump(ScTab *tab, GError **error)
{
    if (!sc_devtools_pump(tab->devtools, error))
        return false;
    sc_intercept_review(tab);
    return true;
}

static bool fail_slow_load(const ScUrl *url, const ScTab *tab, GError **error)
{
    sc_fail(error, SC_ERROR_TIMEOUT, "the page on %s did not load within %g s", url->origin,
            (double)tab->options.timeout_ms / SC_SECOND_MS);
    return sc_advise(error, "check that the site is up, or allow more time with --timeout");
}

/* The browser also reports an error for a download, a 204, and an error status with no body. */
static bool was_answered(const char *net_error)
{
    return strstr(net_error, "ERR_ABORTED") || strstr(net_error, "RESPONSE_CODE_FAILURE") ||
           strstr(net_error, "AUTH_CREDENTIALS");
}

static void block_hung_scripts(ScTab *tab)
{
    const GPtrArray *scripts = tab->options.habits->hung_scripts;
    g_autoptr(ScJson) urls = sc_json_new_array();

    if (!tab->options.skips_hung_scripts || scripts->len == 0)
        return;
    for (guint i = 0; i < scripts->len; i++)
        sc_json_append_printf(urls, "%s*", (const char *)scripts->pdata[i]);
    sc_devtools_post(tab->devtools, tab->session, "Network.setBlockedURLs", "{'urls':%p}",
                     (void *)urls);
}

ScJson *sc_tab_new_question(const ScJson *arguments)
{
    ScJson *question = sc_json_new_object();
    ScJson *values = sc_json_set_array(question, "values");

    for (size_t i = 0; i < sc_json_length(arguments); i++) {
        const char *value = sc_json_scalar_text(sc_json_at(arguments, i));

        /* A number is found on any page. */
        if (value && value[strspn(value, "0123456789.")])
            sc_json_append_string(values, value);
    }
    return question;
}

static bool shows_rows(ScTab *tab, bool *shows, GError **error)
{
    g_autoptr(ScJson) question = sc_tab_new_question(tab->options.arguments);
    g_autoptr(ScJson) answer = sc_tab_call(tab, sc_script_still, question, error);

    *shows = sc_json_get_boolean(answer, "echoes");
    return answer != NULL;
}

/* A script that never comes keeps the rest of its page from being parsed, and a request that has
 * left cannot be failed. So the page is loaded again without it. */
static bool reload_without_hung_scripts(ScTab *tab, gint64 hung_ms)
{
    GPtrArray *hung = tab->options.habits->hung_scripts;
    guint known = hung->len;

    if (!tab->options.skips_hung_scripts || tab->step >= 0 || !tab->page ||
        !sc_method_is_safe(tab->page->request->method))
        return false;
    for (guint i = (guint)tab->page->id; i < tab->capture->exchanges->len; i++) {
        const ScExchange *exchange = tab->capture->exchanges->pdata[i];
        g_autofree char *url = NULL;

        if (exchange->kind != SC_RESOURCE_SCRIPT || exchange->response ||
            sc_clock_now() - exchange->sent_at < hung_ms ||
            !sc_recorder_is_open(tab->recorder, exchange) ||
            sc_url_same_site(exchange->request->url, tab->page->request->url))
            continue;
        url = g_strndup(exchange->request->url, strcspn(exchange->request->url, "?"));
        sc_names_add(hung, url);
    }
    if (hung->len == known)
        return false;
    block_hung_scripts(tab);
    sc_devtools_post(tab->devtools, tab->session, "Page.reload", "{}");
    return true;
}

static bool await_parsing(ScTab *tab, const ScUrl *address, int earlier_documents,
                          ScDeadline deadline, GError **error)
{
    ScDeadline next_look = sc_deadline_after(NEEDLESS_SCRIPT_MS);
    bool has_rows = false;

    while (!tab->gone && (tab->documents == earlier_documents || !tab->parsed)) {
        if (sc_deadline_passed(deadline))
            return fail_slow_load(address, tab, error);
        if (tab->options.is_learning && !tab->sealed && sc_deadline_passed(next_look)) {
            next_look = deadline;
            if (!shows_rows(tab, &has_rows, error))
                return false;
        } else if (reload_without_hung_scripts(tab,
                                               has_rows ? NEEDLESS_SCRIPT_MS : HUNG_SCRIPT_MS)) {
            earlier_documents = tab->documents;
            has_rows = false;
        }
        if (!sc_tab_pump(tab, error))
            return false;
    }
    return true;
}

bool sc_tab_load(ScTab *tab, const char *url, GError **error)
{
    g_autoptr(ScUrl) address = sc_url_parse(url, error);
    g_autoptr(GError) failure = NULL;
    ScDeadline deadline = sc_tab_deadline(tab);
    int earlier_documents = tab->documents;

    if (!address)
        return false;
    block_hung_scripts(tab);

    g_autoptr(ScJson) result = sc_devtools_call(tab->devtools, tab->session, deadline, &failure,
                                                "Page.navigate", "{'url':%s}", url);
    const char *net_error = sc_json_get_string(result, "errorText");

    if (failure && sc_error_code(failure) == SC_ERROR_TIMEOUT)
        return fail_slow_load(address, tab, error);
    if (failure) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    if (net_error && *net_error)
        return was_answered(net_error) ||
               sc_wire_fail(net_error, tab->page ? tab->page->request->url : url, error);

    /* A navigation without a loader changed only the fragment, so no new document will come. */
    return !sc_json_get(result, "loaderId") ||
           await_parsing(tab, address, earlier_documents, deadline, error);
}

ScJson *sc_tab_call(ScTab *tab, const char *script, const ScJson *argument, GError **error)
{
    g_autofree char *written = sc_json_to_string(argument);
    g_autofree char *expression = g_strdup_printf("(%s)(%s)", script, written);
    g_autoptr(GError) failure = NULL;
    g_autoptr(ScJson) outcome = sc_devtools_call(
        tab->devtools, tab->session, sc_tab_deadline(tab), &failure, "Runtime.evaluate",
        "{'expression':%s,'returnByValue':true,'awaitPromise':true}", expression);
    const ScJson *value = sc_json_get(sc_json_get(outcome, "result"), "value");

    if (failure && sc_error_code(failure) != SC_ERROR_FAILED) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return NULL;
    }
    tab->is_hung = false;
    if (!value || sc_json_get(outcome, "exceptionDetails"))
        return sc_json_new_null();
    return sc_json_ref(value);
}
