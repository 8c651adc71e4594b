#include "serve/openapi.h"

#include <string.h>

#include "action/arguments.h"
#include "base/text.h"
#include "catalog/describe.h"
#include "mcp/schema.h"
#include "serve/rest.h"
#include "serve/routes.h"
#include "serve/tools.h"
#include "store/sites.h"

/* The parts that never change, with ' for ". */
#define FRAME                                                                                     \
    "{'openapi':'3.1.0','info':{'title':'sitecall','version':'" SC_VERSION "',"                   \
    "'description':'Websites as typed operations. A call that failed at its site has status 200 " \
    "and ok false.'},'security':[{'token':[]}],'paths':{'/v1/health':{'get':{"                    \
    "'operationId':'health','summary':'Whether the server is up','security':[],'responses':{"     \
    "'200':{'$ref':'#/components/responses/Result'}}}}},'components':{"                           \
    "'securitySchemes':{'token':{'type':'http','scheme':'bearer'}},'responses':{'Result':{"       \
    "'description':'The result, or why the request was refused','content':{'application/json':{"  \
    "'schema':{'$ref':'#/components/schemas/Result'}}}}},'schemas':{'Result':{'type':'object',"   \
    "'required':['ok'],'additionalProperties':true,'properties':{'ok':{'type':'boolean'},"        \
    "'class':{'type':'string','enum':['ok','drift','auth','rate','blocked','input','error',"      \
    "'refused','duplicate','pending']},'reason':{'type':'string'},'next':{'type':'string'},"      \
    "'retry':{'type':'string'},'retryAfterMs':{'type':'integer'},'tier':{'type':'integer'},"      \
    "'ms':{'type':'integer'},'hasMore':{'type':'boolean'},'nextPage':{},'job':{'type':'string'}," \
    "'write':{'type':'string'},'warnings':{'type':'array','items':{'type':'string'}},"            \
    "'nextRequest':{'type':'object','required':['method','path'],'properties':{"                  \
    "'method':{'type':'string'},'path':{'type':'string'},'body':{'type':'object'}}}}}}}}"

static void set_reference(ScJson *object, const char *kind, const char *name)
{
    sc_json_set_printf(object, "$ref", "#/components/%s/%s", kind, name);
}

/* A description is read as Markdown with HTML, and generators put it into comments. */
static void escape_description(ScJson *object)
{
    const char *text = sc_json_get_string(object, "description");
    g_autoptr(GString) escaped = g_string_new(NULL);

    for (const char *at = text; at && *at; at++) {
        if (strchr("\\`*_[]<>&#!|~\"\n\r", *at))
            g_string_append_printf(escaped, "&#%d;", *at);
        else
            g_string_append_c(escaped, *at);
    }
    sc_json_set_string(object, "description", text ? escaped->str : NULL);
}

static void set_content(ScJson *holder, const char *type, const ScJson *schema)
{
    ScJson *content = sc_json_get(holder, "content");

    sc_json_set(sc_json_set_object(content ? content : sc_json_set_object(holder, "content"), type),
                "schema", schema);
}

/* Returns the schema of the tool's arguments that the route's path does not give. */
static ScJson *body_schema(const ScWebRoute *route)
{
    g_autoptr(GPtrArray) declared = sc_arguments_flatten(route->tool->action.arguments);
    g_autofree ScArgument *others = g_new0(ScArgument, declared->len + 1);
    size_t count = 0;

    for (guint i = 0; i < declared->len; i++) {
        const ScArgument *argument = declared->pdata[i];

        if (!sc_route_has_segment(route, argument->name))
            others[count++] = *argument;
    }
    return sc_arguments_schema(others);
}

static void set_body(ScJson *operation, const ScJson *schema)
{
    ScJson *body = sc_json_set_object(operation, "requestBody");

    sc_json_set_boolean(body, "required", sc_json_length(sc_json_get(schema, "required")) > 0);
    set_content(body, "application/json", schema);
}

static void add_parameters(ScJson *operation, const ScWebRoute *route)
{
    g_autoptr(GPtrArray) declared = sc_arguments_flatten(route->tool->action.arguments);
    g_autoptr(ScJson) schema = sc_arguments_schema(route->tool->action.arguments);
    ScJson *parameters = sc_json_set_array(operation, "parameters");

    for (guint i = 0; i < declared->len; i++) {
        const ScArgument *argument = declared->pdata[i];
        const ScJson *type = sc_json_get(sc_json_get(schema, "properties"), argument->name);
        bool in_path = sc_route_has_segment(route, argument->name);

        if (!in_path && !sc_text_equal(route->method, "GET"))
            continue;

        ScJson *parameter = sc_json_append_object(parameters);

        sc_json_set_string(parameter, "name",
                           sc_text_equal(argument->name, route->q_names) ? "q" : argument->name);
        sc_json_set_string(parameter, "in", in_path ? "path" : "query");
        sc_json_set_boolean(parameter, "required", argument->required);
        if (argument->type == SC_ARGUMENT_PAIRS)
            set_content(parameter, "application/json", type);
        else
            sc_json_set(parameter, "schema", type);
    }
}

static ScJson *add_path(const ScJson *document, const char *path, const char *method)
{
    g_autofree char *key = g_ascii_strdown(method, -1);
    ScJson *operation =
        sc_json_set_object(sc_json_set_object(sc_json_get(document, "paths"), path), key);
    ScJson *responses = sc_json_set_object(operation, "responses");

    set_reference(sc_json_set_object(responses, "200"), "responses", "Result");
    set_reference(sc_json_set_object(responses, "default"), "responses", "Result");
    return operation;
}

/* Only the general path names the other forms, or a generated client's result would be a union. */
static void add_streams(const ScJson *operation)
{
    ScJson *answer = sc_json_set_object(sc_json_get(operation, "responses"), "200");
    g_autoptr(ScJson) result = sc_json_new_object();
    g_autoptr(ScJson) text = sc_json_new_object();

    set_reference(result, "schemas", "Result");
    sc_json_set_string(text, "type", "string");
    sc_json_set_string(answer, "description", "The result or, as Accept asks, only its rows");
    set_content(answer, "application/json", result);
    set_content(answer, SC_JSON_LINES_TYPE, text);
    set_content(answer, SC_CSV_TYPE, text);
}

static void add_route(const ScJson *document, const ScWebRoute *route)
{
    ScJson *operation = add_path(document, route->path, route->method);
    g_autoptr(ScJson) body = body_schema(route);

    sc_json_set_string(operation, "operationId", route->tool->action.name);
    sc_json_set_string(operation, "description", route->tool->action.summary);
    add_parameters(operation, route);
    if (route->tool == &sc_rest_read)
        add_streams(operation);
    if (sc_text_equal(route->method, "POST"))
        set_body(operation, body);
}

/* No field is promised in every row: a site may leave one out, and a view may drop it. */
static ScJson *row_schema(const ScJson *fields)
{
    const char *const *types = SC_TEXTS("string", "number", "boolean", "array", "object");
    ScJson *schema = sc_json_new_object();

    if (sc_json_length(fields) == 0)
        return schema;
    sc_json_set_string(schema, "type", "object");

    ScJson *properties = sc_json_set_object(schema, "properties");

    for (size_t i = 0; i < sc_json_length(fields); i++) {
        const char *type = sc_json_get_string(sc_json_at(fields, i), "type");
        ScJson *property = sc_json_set_object(properties, sc_json_key_at(fields, i));

        if (type && sc_text_listed(type, types))
            sc_json_set_strv(property, "type", SC_TEXTS(type, "null"));
    }
    return schema;
}

static void set_answer(ScJson *operation, const ScJson *output, const char *row_name)
{
    const char *cardinality = sc_json_get_string(output, "cardinality");
    ScJson *answer = sc_json_set_object(sc_json_get(operation, "responses"), "200");
    g_autoptr(ScJson) schema = sc_json_new_object();
    ScJson *parts = sc_json_set_array(schema, "allOf");

    set_reference(sc_json_append_object(parts), "schemas", "Result");

    ScJson *own = sc_json_append_object(parts);

    sc_json_set_string(own, "type", "object");

    ScJson *data = sc_json_set_object(sc_json_set_object(own, "properties"), "data");

    if (sc_text_equal(cardinality, "list")) {
        sc_json_set_string(data, "type", "array");
        set_reference(sc_json_set_object(data, "items"), "schemas", row_name);
    } else if (sc_text_equal(cardinality, "one")) {
        set_reference(data, "schemas", row_name);
    }
    sc_json_set_string(answer, "description", "The result, with the rows in data if it is ok");
    set_content(answer, "application/json", schema);
}

static void set_typed_body(ScJson *operation, const ScWebRoute *route, const ScJson *params)
{
    g_autoptr(ScJson) body = body_schema(route);
    const ScJson *properties = sc_json_get(params, "properties");

    for (size_t i = 0; i < sc_json_length(properties); i++)
        escape_description(sc_json_at(properties, i));
    sc_json_set(sc_json_get(body, "properties"), "args", params);
    if (sc_json_length(sc_json_get(params, "required")) > 0)
        sc_json_set_strv(body, "required", SC_TEXTS("args"));
    set_body(operation, body);
}

static void add_operation(const ScJson *document, const ScWebRoute *route, const ScJson *described)
{
    const char *site = sc_json_get_string(described, "site");
    const char *name = sc_json_get_string(described, "op");
    const ScJson *output = sc_json_get(described, "output");
    g_autofree char *path =
        g_strdup_printf("%.*s%s/%s", (int)strcspn(route->path, "{"), route->path, site, name);
    g_autofree char *row_name = g_strconcat(site, "__", name, "_row", NULL);
    g_autoptr(ScJson) row = row_schema(sc_json_get(output, "fields"));
    ScJson *operation = add_path(document, path, route->method);

    sc_json_set_printf(operation, "operationId", "%s__%s", site, name);
    sc_json_set_strv(operation, "tags", SC_TEXTS(site));
    sc_json_set(operation, "description", sc_json_get(described, "description"));
    escape_description(operation);
    set_typed_body(operation, route, sc_json_get(described, "params"));
    set_answer(operation, output, row_name);
    sc_json_set(sc_json_get(sc_json_get(document, "components"), "schemas"), row_name, row);
}

/* A spec that does not load has no paths; /v1/sites says why. */
static void add_site(const ScJson *document, ScStore *store, const char *name,
                     const ScWebRoute *route)
{
    g_autoptr(ScHeldSite) held = sc_sites_hold(store, name, NULL);
    g_autoptr(ScJson) site = held ? sc_site_describe(held->site, NULL, NULL) : NULL;
    const ScJson *operations = sc_json_get(site, "operations");

    for (size_t i = 0; i < sc_json_length(operations); i++) {
        const ScJson *described = sc_json_at(operations, i);

        if (sc_json_get_boolean(described, "readOnly") == (route->tool == &sc_rest_read))
            add_operation(document, route, described);
    }
}

static ScJson *run_openapi(ScRuntime *runtime, const ScJson *arguments, GError **error)
{
    ScStore *store = sc_runtime_store(runtime, error);
    g_auto(GStrv) sites = store ? sc_sites_known_names(store, error) : NULL;

    if (!sites)
        return NULL;

    g_auto(GStrv) paths = sc_json_to_strv(sc_json_get(arguments, "paths"));
    g_autofree char *frame = g_strdelimit(g_strdup(FRAME), "'", '"');
    g_autoptr(ScJson) parsed = sc_json_parse(frame, -1, NULL);
    g_autoptr(ScJson) document = sc_json_copy(parsed);
    ScJson *result = sc_json_new_object();

    sc_json_set(sc_json_append_object(sc_json_set_array(document, "servers")), "url",
                sc_json_get(arguments, "url"));
    for (const ScWebRoute *route = sc_routes; route->path; route++) {
        if (!sc_text_listed(route->path, (const char *const *)paths))
            continue;
        add_route(document, route);
        for (char **site = sites; sc_route_has_segment(route, "op") && *site; site++)
            add_site(document, store, *site, route);
    }
    sc_json_set(result, "document", document);
    return result;
}

const ScTool sc_openapi_tool = {
    {"openapi",
     .arguments = (const ScArgument[]){{"url", SC_ARGUMENT_TEXT}, {"paths", SC_ARGUMENT_LIST}, {0}},
     .handler = run_openapi},
    SC_TOOL_LOCAL,
};

static void send_document(const ScOutcome *outcome, void *data)
{
    ScCaller *caller = data;
    const ScJson *document = sc_json_get(outcome->result, "document");

    if (outcome->refusal)
        sc_rest_answer(outcome, caller);
    else
        sc_web_answer_json(caller->request, document ? 200 : 503,
                           document ? document : outcome->result);
}

void sc_openapi_serve(ScCaller *caller)
{
    static const ScAskerHandlers handlers = {send_document};
    const char *public_url = caller->service->options->public_url;
    ScJson *paths = sc_json_set_array(caller->arguments, "paths");

    sc_json_set_printf(caller->arguments, "url", "%s%s", public_url ? "" : "http://",
                       public_url ? public_url : sc_web_header(caller->request, "Host"));
    for (const ScWebRoute *route = sc_routes; route->path; route++) {
        if (route->tool && sc_grant_has_tool(&caller->grant, route->tool))
            sc_json_append_string(paths, route->path);
    }
    sc_jobs_call(caller->service->jobs, (ScAsker){&handlers, caller}, &caller->grant,
                 &sc_openapi_tool, caller->arguments);
}
