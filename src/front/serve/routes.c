#include "serve/routes.h"

#include <string.h>

#include "base/text.h"
#include "base/url.h"
#include "serve/page.h"
#include "serve/tools.h"

const ScWebRoute sc_routes[] = {
    {"POST", "/v1/call/{site}/{op}", SC_WEB_REST, &sc_rest_read, &sc_tool_call_operation},
    {"POST", "/v1/write/{site}/{op}", SC_WEB_REST, &sc_rest_write, &sc_tool_call_write_operation},
    {"POST", "/v1/batch", SC_WEB_REST, &sc_rest_batch},
    {"POST", "/v1/learn", SC_WEB_REST, &sc_tool_learn_site},
    {"GET", "/v1/sites", SC_WEB_REST, &sc_tool_list_sites},
    {"GET", "/v1/sites/{site}", SC_WEB_REST, &sc_tool_list_operations},
    {"GET", "/v1/find", SC_WEB_REST, &sc_tool_find_sites, .q_names = "query"},
    {"GET", "/v1/jobs/{job}", SC_WEB_REST, &sc_tool_get_job},
    {"GET", "/v1/results/{resultId}", SC_WEB_REST, &sc_tool_get_result},
    {"GET", "/v1/status", SC_WEB_REST, &sc_tool_site_status},
    {"GET", "/v1/activity/{site}", SC_WEB_REST, &sc_rest_activity},
    {"POST", "/mcp", SC_WEB_MCP},
    {"GET", "/openapi.json", SC_WEB_OPENAPI},
    {"GET", "/metrics", SC_WEB_METRICS},
    {"GET", "/v1/health", SC_WEB_HEALTH, .is_open = true},
    {"GET", "/", SC_WEB_FILE, .type = "text/html", .text = sc_page_index, .is_open = true},
    {"GET", "/script.js", SC_WEB_FILE, .type = "text/javascript", .text = sc_page_script,
     .is_open = true},
    {"GET", "/style.css", SC_WEB_FILE, .type = "text/css", .text = sc_page_style, .is_open = true},
    {0},
};

/* Returns the arguments that the path gives, or NULL if it does not fit the pattern. */
static ScJson *match_path(const char *pattern, const char *path)
{
    g_autoptr(ScJson) arguments = sc_json_new_object();

    while (*pattern) {
        if (*pattern != '{') {
            if (*pattern++ != *path++)
                return NULL;
            continue;
        }

        size_t length = strcspn(path, "/");

        if (length == 0)
            return NULL;

        g_autofree char *name = g_strndup(pattern + 1, strcspn(pattern + 1, "}"));
        g_autofree char *value = g_strndup(path, length);

        sc_json_set_string(arguments, name, value);
        pattern += strlen(name) + strlen("{}");
        path += length;
    }
    return *path ? NULL : g_steal_pointer(&arguments);
}

const char *sc_routes_match(ScCaller *caller)
{
    const char *method = caller->request->method;

    for (const ScWebRoute *route = sc_routes; route->path; route++) {
        caller->arguments = match_path(route->path, caller->request->path);
        if (!caller->arguments)
            continue;
        /* What the server was not started with is not there for anyone. */
        if (route->tool && !sc_grant_has_tool(&caller->service->options->grant, route->tool))
            return NULL;
        if (sc_text_equal(sc_text_equal(method, "HEAD") ? "GET" : method, route->method))
            caller->route = route;
        return route->method;
    }
    return NULL;
}

bool sc_route_has_segment(const ScWebRoute *route, const char *name)
{
    g_autofree char *segment = g_strconcat("{", name, "}", NULL);

    return strstr(route->path, segment) != NULL;
}

static ScJson *request_for(const ScWebRoute *route, const ScJson *arguments)
{
    g_autoptr(GString) path = g_string_new(route->path);
    g_autoptr(GString) query = g_string_new(NULL);
    g_autoptr(ScJson) body = sc_text_equal(route->method, "POST") ? sc_json_new_object() : NULL;
    ScJson *request = sc_json_new_object();

    for (size_t i = 0; i < sc_json_length(arguments); i++) {
        const char *name = sc_json_key_at(arguments, i);
        g_autofree char *text = sc_json_to_text(sc_json_at(arguments, i));
        g_autofree char *encoded = sc_percent_encode(text, -1);
        g_autofree char *segment = g_strconcat("{", name, "}", NULL);

        if (g_string_replace(path, segment, encoded, 1))
            continue;
        if (body)
            sc_json_set(body, name, sc_json_at(arguments, i));
        else
            g_string_append_printf(query, "%c%s=%s", query->len ? '&' : '?',
                                   sc_text_equal(name, route->q_names) ? "q" : name, encoded);
    }
    sc_json_set_string(request, "method", route->method);
    sc_json_set_printf(request, "path", "%s%s", path->str, query->str);
    sc_json_set(request, "body", body);
    return request;
}

ScJson *sc_routes_request_for(const ScGrant *grant, const char *tool, const ScJson *arguments)
{
    for (const ScWebRoute *route = sc_routes; route->path; route++) {
        const ScTool *named = route->same_as ? route->same_as : route->tool;

        if (named && sc_text_equal(named->action.name, tool) &&
            sc_grant_has_tool(grant, route->tool))
            return request_for(route, arguments);
    }
    return NULL;
}
