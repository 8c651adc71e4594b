#include "serve/server.h"

#include <poll.h>
#include <string.h>

#include "base/clock.h"
#include "base/deadline.h"
#include "base/text.h"
#include "mcp/session.h"
#include "serve/gate.h"
#include "serve/mcp.h"
#include "serve/openapi.h"
#include "serve/rest.h"
#include "serve/routes.h"
#include "serve/tools.h"
#include "spec/site.h"

/* On a stop, calls have this long to finish, and then their clients this long to hear of it. */
#define FINISH_MS (10 * SC_SECOND_MS)
#define FAREWELL_MS (5 * SC_SECOND_MS)
/* What the log and the metrics give for a client that left before its answer. */
#define STATUS_GONE 499

static bool refuse_if_too_large(ScCaller *caller)
{
    if (caller->request->too_large)
        sc_caller_refuse(caller, 413, "the body is larger than the limit of 4 MiB", "send less");
    return caller->request->too_large;
}
G_STATIC_ASSERT(SC_MAX_BODY_BYTES == 4 * SC_MIB);

static bool refuse_if_full(ScCaller *caller)
{
    const ScService *service = caller->service;

    if (!service->stopping && sc_web_connections(service->web) <= SC_MAX_CONNECTIONS)
        return false;
    sc_web_add_header(caller->request, "Connection", "close");
    sc_caller_refuse(caller, service->stopping ? 503 : 429,
                     service->stopping
                         ? "the server is stopping"
                         : "the server has " G_STRINGIFY(SC_MAX_CONNECTIONS) " connections already",
                     "nothing was sent; try again in a moment");
    return true;
}

static void refuse_path(ScCaller *caller, const char *allowed_method)
{
    if (!allowed_method) {
        sc_caller_refuse(caller, 404, "this server has no such path",
                         "see /openapi.json; writes need --allow-writes, and learning is off with "
                         "--no-learn or --sites");
        return;
    }
    sc_web_add_header(caller->request, "Allow", allowed_method);
    sc_caller_refuse(caller, 405, "this path does not take that method",
                     "use the method in the Allow header");
}

static void admit(ScWebRequest *request, void *service)
{
    ScCaller *caller = request->data = g_new(ScCaller, 1);

    *caller = (ScCaller){service, request, .started_at = g_get_monotonic_time(),
                         .record = sc_json_new_object()};
    sc_web_add_header(request, "Cache-Control", "no-store");
    sc_web_add_header(request, "X-Content-Type-Options", "nosniff");

    const char *allowed_method = sc_routes_match(caller);
    bool is_open = caller->route && caller->route->is_open;

    if (refuse_if_full(caller) || !sc_gate_check_place(caller) ||
        (!is_open && !sc_gate_check_token(caller)))
        return;
    if (caller->route)
        refuse_if_too_large(caller);
    else
        refuse_path(caller, allowed_method);
}

static void serve_health(ScCaller *caller)
{
    g_autoptr(ScJson) result = sc_json_new_object();

    sc_json_set_boolean(result, "ok", true);
    sc_json_set_string(result, "version", SC_VERSION);
    sc_web_answer_json(caller->request, 200, result);
}

static void serve_metrics(ScCaller *caller)
{
    const ScService *service = caller->service;
    char **served = service->options->grant.sites;

    if (caller->grant.sites &&
        (!served || g_strv_length(caller->grant.sites) < g_strv_length(served))) {
        sc_caller_refuse(caller, 403, "the metrics tell of sites that this token may not see",
                         "use a token that is not limited to sites");
        return;
    }

    GString *text = g_string_new(NULL);

    sc_metrics_write(service->metrics, text);
    sc_metrics_write_gauge(text, "sitecall_calls_in_progress", "Calls that run or wait.",
                           sc_jobs_running(service->jobs));
    sc_metrics_write_gauge(text, "sitecall_workers", "Worker processes.",
                           sc_jobs_workers(service->jobs));
    sc_metrics_write_gauge(text, "sitecall_connections", "Open connections.",
                           sc_web_connections(service->web));
    sc_web_answer(caller->request, 200, "text/plain; version=0.0.4; charset=utf-8", text);
}

static void serve_file(ScCaller *caller)
{
    g_autofree char *type = g_strconcat(caller->route->type, "; charset=utf-8", NULL);

    sc_web_add_header(
        caller->request, "Content-Security-Policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
        "img-src data:; form-action 'none'; base-uri 'none'; frame-ancestors 'none'");
    sc_web_add_header(caller->request, "Referrer-Policy", "no-referrer");
    sc_web_answer(caller->request, 200, type, g_string_new(caller->route->text));
}

static void serve(ScWebRequest *request, void *service G_GNUC_UNUSED)
{
    static void (*const handlers[])(ScCaller * caller) = {
        [SC_WEB_REST] = sc_rest_serve,       [SC_WEB_MCP] = sc_mcp_over_http,
        [SC_WEB_OPENAPI] = sc_openapi_serve, [SC_WEB_METRICS] = serve_metrics,
        [SC_WEB_HEALTH] = serve_health,      [SC_WEB_FILE] = serve_file,
    };
    ScCaller *caller = request->data;

    if (!refuse_if_too_large(caller))
        handlers[caller->route->kind](caller);
}

/* The line has the route's pattern and never the path, which is the caller's text. */
static void account_for(const ScCaller *caller)
{
    ScService *service = caller->service;
    int status = caller->request->status ? caller->request->status : STATUS_GONE;
    gint64 microseconds = g_get_monotonic_time() - caller->started_at;
    const char *route = caller->route ? caller->route->path : "";

    sc_metrics_count_request(service->metrics, route, status,
                             (double)microseconds / G_USEC_PER_SEC);
    if (!service->options->log)
        return;

    g_autoptr(ScJson) line = sc_json_new_object();
    g_autofree char *now = sc_clock_to_iso(sc_clock_now());

    sc_json_set_string(line, "at", now);
    sc_json_set_string(line, "method", caller->route ? caller->route->method : NULL);
    sc_json_set_string(line, "route", caller->route ? route : NULL);
    sc_json_set_integer(line, "status", status);
    sc_json_merge(line, caller->record);
    sc_json_set_integer(line, "ms", microseconds / G_TIME_SPAN_MILLISECOND);
    sc_json_write(service->log, line);
    g_string_append_c(service->log, '\n');
}

static bool is_caller(const ScAsker *asker, const void *caller)
{
    return asker->data == caller;
}

static void end(ScWebRequest *request, void *data)
{
    const ScService *service = data;
    g_autofree ScCaller *caller = request->data;

    account_for(caller);
    /* A write or a learning that has begun is finished, whether or not anyone hears of it. */
    sc_jobs_drop(service->jobs, is_caller, caller, SC_TOOL_READS);
    if (caller->peer.owed)
        sc_mcp_abandon(service->jobs, &caller->peer);
    g_clear_pointer(&caller->writer, sc_row_writer_free);
    sc_grant_clear(&caller->grant);
    sc_json_unref(caller->arguments);
    sc_json_unref(caller->record);
    g_free(caller->client);
}

/* Names that the caller made up must not each become a series. Those of a call that went to a site
 * or was held back for its sake are an operation's. */
static void count_call(ScMetrics *metrics, const ScJson *names, const ScJson *result)
{
    const char *site = sc_json_get_string(names, "site");
    const char *operation = sc_json_get_string(names, "op");
    bool is_known = (sc_json_get(result, "tier") || sc_json_get_boolean(result, "ok") ||
                     sc_json_get_boolean(result, "cooling")) &&
                    sc_site_name_check(site, NULL) && sc_operation_name_check(operation, NULL);

    sc_metrics_count_call(metrics, is_known ? site : NULL, is_known ? operation : NULL, result);
}

static void observe(const ScOutcome *outcome, void *metrics)
{
    const ScTool *tool = outcome->tool;
    const ScJson *results = sc_json_get(outcome->result, "results");

    if (tool == &sc_rest_read || tool == &sc_rest_write || tool == &sc_tool_call_operation ||
        tool == &sc_tool_call_write_operation)
        count_call(metrics, outcome->arguments, outcome->result);
    for (size_t i = 0; i < sc_json_length(results); i++)
        count_call(metrics, sc_json_at(results, i), sc_json_at(results, i));
}

static void flush_log(ScService *service)
{
    if (service->log->len > 0)
        service->options->log(service->log->str, service->options->user_data);
    g_string_truncate(service->log, 0);
}

static void turn(ScService *service)
{
    sc_jobs_wait(service->jobs, sc_web_descriptor(service->web), sc_web_wait_ms(service->web));
    sc_web_run(service->web);
    flush_log(service);
}

static bool is_told_to_stop(const ScService *service)
{
    struct pollfd lifeline = {.fd = service->options->lifeline, .events = POLLIN};

    return sc_context_cancelled(service->runtime->context) ||
           (lifeline.fd >= 0 && poll(&lifeline, 1, 0) > 0);
}

static void finish_work(ScService *service, gint64 most_ms)
{
    ScDeadline deadline = sc_deadline_after(most_ms);

    while ((sc_jobs_running(service->jobs) || sc_web_requests(service->web)) &&
           !sc_deadline_passed(deadline))
        turn(service);
}

static void announce(const ScService *service)
{
    const ScServeOptions *options = service->options;
    bool bracketed = strchr(options->host, ':') != NULL;
    g_autofree char *url = g_strdup_printf("http://%s%s%s:%d", bracketed ? "[" : "", options->host,
                                           bracketed ? "]" : "", sc_web_port(service->web));

    options->listening(url, options->user_data);
}

bool sc_serve(ScRuntime *runtime, const ScServeOptions *options, GError **error)
{
    static const ScWebHandlers handlers = {admit, serve, end};
    ScService service = {runtime, options};

    service.web = sc_web_listen(options->host, options->port, &handlers, &service, error);
    if (!service.web)
        return false;
    sc_rest_tools_prepare();
    service.metrics = sc_metrics_new();
    service.log = g_string_new(NULL);
    service.jobs =
        sc_jobs_new(runtime, &(ScJobOptions){options->job_after_ms, options->max_concurrent,
                                             observe, service.metrics});
    announce(&service);
    while (!is_told_to_stop(&service))
        turn(&service);

    service.stopping = true;
    sc_web_stop_listening(service.web);
    finish_work(&service, FINISH_MS);
    sc_jobs_cancel_all(service.jobs);
    finish_work(&service, FAREWELL_MS);
    sc_web_free(service.web);
    flush_log(&service);
    sc_jobs_free(service.jobs);
    sc_metrics_free(service.metrics);
    g_string_free(service.log, true);
    return true;
}

const ScAction *sc_serve_find_action(const char *name)
{
    sc_rest_tools_prepare();
    for (const ScWebRoute *route = sc_routes; route->path; route++) {
        if (route->tool && sc_text_equal(route->tool->action.name, name))
            return &route->tool->action;
    }
    return sc_text_equal(name, sc_openapi_tool.action.name) ? &sc_openapi_tool.action : NULL;
}
