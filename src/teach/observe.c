#include "teach/observe.h"

#include "base/clock.h"
#include "classify/classify.h"
#include "learn/candidates.h"
#include "store/sessions.h"
#include "store/sites.h"
#include "template/trigger.h"
#include "transport/attempt.h"

static ScCapture *fetch_page(ScClient *client, const ScWatch *watch, const char *url,
                             GError **error)
{
    ScCapture *capture = sc_page_capture(client, url, error);

    if (capture) {
        capture->trigger = sc_trigger_to_json(watch->trigger);
        sc_json_merge(capture->examples, watch->examples);
    }
    return capture;
}

static ScCapture *load_page(ScClient *client, const ScWatch *watch, GError **error)
{
    ScRun run = {
        .mode = watch->write ? SC_RUN_LEARN_WRITE : SC_RUN_LEARN_READ,
        .trigger = watch->trigger,
        .arguments = watch->examples,
        .operation = watch->operation,
        .match = watch->match,
    };
    g_autoptr(ScRunResult) result = sc_page_run(client, &run, error);

    if (!result)
        return NULL;

    ScJson *confirms = sc_json_set_array(result->capture->trigger, "confirms");

    for (guint i = 0; i < result->confirms->len; i++) {
        g_autoptr(ScJson) confirm = sc_confirm_to_json(result->confirms->pdata[i]);

        sc_json_append(confirms, confirm);
    }
    return g_steal_pointer(&result->capture);
}

static bool is_front_page(const char *address)
{
    g_autoptr(ScUrl) url = sc_url_parse(address, NULL);

    return url && g_str_equal(url->path, "/") && !url->query && !url->fragment;
}

/* The trigger's address is loaded for real, and its name cannot tell whether loading it acts. So a
 * write needs evidence that it is only a page: steps that act on it, a pin that names the write's
 * own request, or its being the site's front page. */
static bool check_trigger_is_a_page(const ScWatch *watch, const ScTrigger *filled, GError **error)
{
    bool is_pinned = watch->operation || (watch->match && watch->match->method);

    if (!watch->write || filled->steps->len || is_pinned || is_front_page(filled->url))
        return true;

    sc_fail(error, SC_ERROR_INPUT,
            "a write with no steps may be made by loading its address, so that was not loaded");
    return sc_advise(error,
                     "if the address itself acts, give a harmless page as the trigger and --steps "
                     "'[{\"action\":\"goto\",\"value\":\"ADDRESS\"}]'; if it is a page that posts "
                     "the write as it loads, add --steps '[{\"action\":\"wait\"}]'");
}

ScCapture *sc_observe(ScClient *client, const ScWatch *watch, GError **error)
{
    const ScRuntime *runtime = client->runtime;
    g_autoptr(ScTrigger) filled =
        sc_template_fill_trigger(watch->trigger, watch->operation, watch->examples, error);

    if (!filled || !check_trigger_is_a_page(watch, filled, error))
        return NULL;

    bool needs_browser = watch->write || filled->soft_from || filled->steps->len;
    g_autofree char *origin = sc_url_origin(filled->url);

    sc_context_progress(runtime->context, "loading a page of %s", origin);

    g_autoptr(ScCapture) capture = runtime->max_tier == SC_TIER_HTTP && !needs_browser
                                       ? fetch_page(client, watch, filled->url, error)
                                       : load_page(client, watch, error);

    if (!needs_browser && error && g_error_matches(*error, SC_ERROR, SC_ERROR_NO_BROWSER))
        sc_advise(
            error,
            "install Chrome or Chromium (on Debian: apt install chromium), or set SITECALL_BROWSER "
            "to the path of one; with --max-tier 1, what the server sends is read with no browser");
    return capture && sc_client_save(client, error) ? g_steal_pointer(&capture) : NULL;
}

ScSite *sc_site_for_learning(ScRuntime *runtime, const char *name, const char *url, GError **error)
{
    ScStore *store = sc_runtime_store(runtime, error);

    if (!store)
        return NULL;
    if (sc_sites_installed(store, name))
        return sc_sites_load(store, name, error);

    g_autoptr(ScUrl) address = sc_url_parse(url, error);

    if (!address)
        return NULL;

    ScSite *site = sc_site_new();

    site->name = g_strdup(name);
    site->base_url = g_strdup(address->origin);
    return site;
}

ScClient *sc_observer_new(ScRuntime *runtime, const char *name, const char *url, ScSite **site,
                          GError **error)
{
    ScStore *store = sc_runtime_store(runtime, error);
    g_auto(GStrv) holders = store ? sc_sessions_sites(store, url, error) : NULL;

    if (!holders || (name && !sc_site_name_check(name, error)))
        return NULL;

    const char *holder = name ? name : holders[0];

    if (holder && !(*site = sc_site_for_learning(runtime, holder, url, error)))
        return NULL;
    return sc_client_new(runtime, *site, NULL, error);
}

static bool is_page_address(const ScCapture *capture, const char *url)
{
    for (guint i = 0; i < capture->page_urls->len; i++) {
        const char *shown = capture->page_urls->pdata[i];
        size_t length = strcspn(shown, "#");

        if (strncmp(shown, url, length) == 0 && !url[length])
            return true;
    }
    return false;
}

const ScExchange *sc_capture_page(const ScCapture *capture)
{
    const ScExchange *page = NULL;

    /* A frame's document is one whose address the page never showed. */
    for (guint i = 0; i < capture->exchanges->len; i++) {
        const ScExchange *exchange = capture->exchanges->pdata[i];

        if (exchange->kind == SC_RESOURCE_DOCUMENT && exchange->response &&
            (!page || is_page_address(capture, exchange->request->url)))
            page = exchange;
    }
    return page ? sc_capture_first_hop(capture, page) : NULL;
}

ScAnswer *sc_capture_answer(const ScCapture *capture, const ScExchange *exchange)
{
    const ScExchange *last = exchange ? sc_capture_last_hop(capture, exchange) : NULL;

    return last && last->response && !last->body_missing ? sc_answer_new(last->response) : NULL;
}

ScAnswer *sc_capture_drawn_page(const ScCapture *capture)
{
    const GPtrArray *urls = capture->page_urls;

    if (!capture->rendered_html)
        return NULL;
    return sc_answer_new_page(capture->rendered_html,
                              urls->len ? urls->pdata[urls->len - 1] : capture->url);
}

bool sc_capture_check_access(const ScCapture *capture, const ScExchange *exchange, GError **error)
{
    g_autoptr(ScAnswer) answer = sc_capture_answer(capture, exchange);

    if (!answer)
        return true;

    g_autoptr(ScVerdict) verdict =
        sc_classify_access(answer, exchange->request->url, sc_clock_now());

    return sc_verdict_check(verdict, error);
}

/* JSON that is cut short or past a limit is not to pass for plain text. */
static bool check_not_broken(const ScResponse *response, GError **error)
{
    g_autoptr(ScAnswer) answer = sc_answer_new(response);
    g_autoptr(GError) fault = NULL;

    if (sc_answer_json(answer, &fault) || sc_error_code(fault) == SC_ERROR_DRIFT)
        return true;
    g_propagate_error(error, g_steal_pointer(&fault));
    return false;
}

bool sc_capture_check_answered(const ScCapture *capture, const ScExchange *exchange, GError **error)
{
    const ScResponse *response = exchange ? sc_capture_last_hop(capture, exchange)->response : NULL;

    if (!sc_capture_check_access(capture, exchange, error))
        return false;
    if (!response)
        return true;
    if (response->status < 400)
        return check_not_broken(response, error);

    g_autofree char *line = sc_request_line(exchange->request);

    return sc_fail(error, SC_ERROR_NO_PAGE, "%s answered %d", line, response->status);
}

/* An optional step clears something out of the way, such as a consent banner. */
static bool is_optional_step(const ScCapture *capture, int step)
{
    return sc_json_get_boolean(sc_json_at(sc_json_get(capture->trigger, "steps"), (size_t)step),
                               "optional");
}

const ScExchange *sc_capture_stopped_action(const ScCapture *capture)
{
    g_autoptr(GPtrArray) choices = sc_learn_candidates(capture, &(ScWanted){.write = true});

    for (guint i = 0; i < choices->len; i++) {
        const ScExchange *exchange = ((const ScChoice *)choices->pdata[i])->exchange;

        if (exchange->stopped && exchange->step >= 0 && exchange->kind != SC_RESOURCE_BEACON &&
            !is_optional_step(capture, exchange->step) &&
            sc_url_same_site(exchange->request->url, capture->url))
            return exchange;
    }
    return NULL;
}

char *sc_request_line(const ScRequest *request)
{
    return g_strdup_printf("%s %.*s", request->method, (int)strcspn(request->url, "?"),
                           request->url);
}
