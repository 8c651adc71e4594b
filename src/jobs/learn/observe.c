#include "learn/observe.h"

#include "learn/captured.h"
#include "learn/leftovers.h"
#include "store/sessions.h"
#include "store/sites.h"
#include "template/rpc.h"
#include "template/trigger.h"
#include "transport/attempt.h"

#define WATCH_MARGIN_MS 300
#define LONGEST_WATCH_MS 6000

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

static ScRunResult *run_page(ScClient *client, const ScRun *run, GError **error)
{
    g_autoptr(ScCredentials) before = sc_credentials_copy(client->credentials);
    ScRunResult *result = sc_page_run(client, run, error);

    if (result && sc_json_length(run->arguments))
        sc_leftovers_undo(client->credentials, before, run->arguments);
    return result;
}

static bool is_unexplained(const ScExchange *exchange)
{
    return exchange->stopped && exchange->step >= 0 && !exchange->background &&
           exchange->kind == SC_RESOURCE_FETCH;
}

/* Returns the last stopped request that may be the page's own and yet would be taken for a step's
 * doing, or NULL. A write's only stopped request is no riddle. */
static const ScExchange *doubtful_request(const ScWatch *watch, const ScCapture *capture)
{
    const ScExchange *last = NULL;
    int count = 0;

    if (watch->match || (!watch->write && !sc_capture_stopped_action(capture)))
        return NULL;
    for (guint i = 0; i < capture->exchanges->len; i++) {
        const ScExchange *exchange = capture->exchanges->pdata[i];

        if (is_unexplained(exchange) && !sc_request_is_read(exchange->request)) {
            last = exchange;
            count++;
        }
    }
    return count > (watch->write ? 1 : 0) ? last : NULL;
}

/* Watches the page without its steps for as long as it took to send the doubtful request, and marks
 * in the capture what it sends by itself. Returns whether that explained anything. */
static bool explain_by_stepless_load(ScClient *client, const ScRun *stepped, ScCapture *capture,
                                     const ScExchange *doubtful)
{
    g_autoptr(GPtrArray) no_steps = g_ptr_array_new();
    ScTrigger trigger = *stepped->trigger;
    ScRun run = *stepped;
    bool explained = false;

    trigger.steps = no_steps;
    run.trigger = &trigger;
    run.watch_ms = MIN(doubtful->sent_at - sc_capture_find(capture, 1)->sent_at + WATCH_MARGIN_MS,
                       LONGEST_WATCH_MS);

    g_autoptr(ScRunResult) stepless = run_page(client, &run, NULL);

    if (!stepless)
        return false;
    sc_habits_compare(client->habits, stepless->capture, capture);
    for (guint i = 0; i < capture->exchanges->len; i++) {
        ScExchange *exchange = capture->exchanges->pdata[i];

        if (is_unexplained(exchange) && sc_habits_explain(client->habits, exchange->request))
            exchange->background = explained = true;
    }
    return explained;
}

static ScRunResult *run_and_explain(ScClient *client, const ScWatch *watch, GError **error)
{
    ScRun run = {
        .mode = watch->write ? SC_RUN_LEARN_WRITE : SC_RUN_LEARN_READ,
        .trigger = watch->trigger,
        .arguments = watch->examples,
        .operation = watch->operation,
        .match = watch->match,
        .patience_ms = watch->patience_ms,
        .has_sequel = watch->has_sequel,
        .lists_controls = watch->controls != NULL,
    };
    g_autoptr(ScRunResult) result = run_page(client, &run, error);
    const ScExchange *doubtful =
        result && !client->habits->seen_stepless ? doubtful_request(watch, result->capture) : NULL;

    /* A read's page may have given up when its own request failed. Now that one will be parked. */
    if (doubtful && explain_by_stepless_load(client, &run, result->capture, doubtful) &&
        !watch->write && !sc_capture_stopped_action(result->capture))
        return run_page(client, &run, error);
    return g_steal_pointer(&result);
}

static ScCapture *load_page(ScClient *client, const ScWatch *watch, GError **error)
{
    g_autoptr(ScRunResult) result = run_and_explain(client, watch, error);

    if (!result)
        return NULL;

    if (watch->controls && sc_json_is(result->controls, SC_JSON_OBJECT))
        *watch->controls = g_steal_pointer(&result->controls);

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

ScSite *sc_site_for_learning(ScStore *store, const char *name, const char *url, GError **error)
{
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

    if (holder && !(*site = sc_site_for_learning(store, holder, url, error)))
        return NULL;
    return sc_client_new(runtime, *site, NULL, error);
}

ScClient *sc_plan_client(const ScPlan *plan, ScRuntime *runtime, ScSite **site, GError **error)
{
    g_autoptr(ScTrigger) filled =
        sc_template_fill_trigger(plan->trigger, NULL, plan->runs[0].examples, error);

    return filled ? sc_observer_new(runtime, plan->site, filled->url, site, error) : NULL;
}
