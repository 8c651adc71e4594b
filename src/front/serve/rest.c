#include "serve/rest.h"

#include <string.h>

#include "base/charset.h"
#include "base/text.h"
#include "mcp/next_step.h"
#include "serve/routes.h"
#include "serve/tools.h"

#define MAX_ARGUMENTS 100

static int status_of(const ScOutcome *outcome)
{
    const ScJson *result = outcome->result;

    if (outcome->refusal && sc_error_code(outcome->refusal) == SC_ERROR_FORBIDDEN)
        return 403;
    if (outcome->refusal && sc_error_code(outcome->refusal) == SC_ERROR_RATE)
        return 429;
    /* Whatever a site has said is an answer, and so is a failure to reach it. */
    if (!sc_text_equal(sc_json_get_string(result, "class"), "input") || sc_json_get(result, "tier"))
        return 200;
    return sc_text_equal(sc_json_get_string(sc_json_get(result, "nextCall"), "action"),
                         "list_sites")
               ? 404
               : 400;
}

static const ScTool *mcp_tool_like(const ScTool *tool)
{
    for (const ScWebRoute *route = sc_routes; route->path; route++) {
        if (route->tool == tool && route->same_as)
            return route->same_as;
    }
    return tool;
}

/* Returns the result with its next step as `nextRequest`, where a request can take it. */
static ScJson *with_next_request(const ScCaller *caller, const ScOutcome *outcome)
{
    const ScJson *more = sc_json_get(outcome->result, "more");

    if (!more && !sc_json_get(outcome->result, "next"))
        return sc_json_ref(outcome->result);

    ScJson *result = sc_json_copy(outcome->result);

    if (outcome->tool)
        sc_next_step_for_agent(result, mcp_tool_like(outcome->tool), outcome->arguments,
                               caller->grant.writes);

    const ScJson *call = sc_json_get(result, "nextCall");
    g_autoptr(ScJson) request =
        call   ? sc_routes_request_for(&caller->grant, sc_json_get_string(call, "tool"),
                                       sc_json_get(call, "args"))
        : more ? sc_routes_request_for(&caller->grant, sc_tool_get_result.action.name, more)
               : NULL;

    sc_json_set(result, "nextRequest", request);
    return result;
}

static void send_result(ScCaller *caller, const ScOutcome *outcome, int status)
{
    g_autoptr(ScJson) result = with_next_request(caller, outcome);

    if (status == 429)
        sc_web_add_header(caller->request, "Retry-After", "1");
    sc_web_answer_json(caller->request, status, result);
}

/* The path's names are logged only once they are known to be names, and not a misplaced secret. */
static void note_outcome(ScCaller *caller, const ScOutcome *outcome)
{
    sc_json_merge_keys(caller->record, outcome->result, SC_TEXTS("class", "tier", "write"));
    if (sc_json_get(outcome->result, "tier"))
        sc_json_merge_keys(caller->record, outcome->arguments, SC_TEXTS("site", "op"));
}

void sc_rest_answer(const ScOutcome *outcome, void *caller)
{
    note_outcome(caller, outcome);
    send_result(caller, outcome, status_of(outcome));
}

static void begin_stream(ScCaller *caller)
{
    if (!caller->request->status)
        sc_web_begin_stream(caller->request, caller->output == SC_OUTPUT_CSV ? SC_CSV_TYPE
                                                 "; charset=utf-8"
                                                                             : SC_JSON_LINES_TYPE);
}

static void send_lines(const GString *lines, void *data)
{
    ScCaller *caller = data;

    begin_stream(caller);
    sc_web_write(caller->request, lines->str, lines->len);
}

static void on_rows(const ScJson *rows, void *data)
{
    ScCaller *caller = data;

    caller->rows_lost |= !sc_row_writer_add(caller->writer, rows);
}

static void on_columns(const char *const *names, void *caller)
{
    sc_row_writer_set_columns(((ScCaller *)caller)->writer, names);
}

static bool has_reached(const ScOutcome *outcome, const char *count, const char *limit)
{
    return sc_json_get_integer(outcome->result, count, 0) >=
           sc_json_get_integer(outcome->arguments, limit, G_MAXINT64);
}

/* Rows alone cannot say that some are missing, so only the caller's own limit may cut them. */
static bool gave_all_rows(const ScOutcome *outcome)
{
    const ScJson *complete = sc_json_get(outcome->result, "complete");

    return sc_json_get_boolean(outcome->result, "ok") &&
           !sc_json_get(outcome->result, "truncated") &&
           (!complete || sc_json_is_true(complete) || has_reached(outcome, "count", "limit") ||
            has_reached(outcome, "pages", "maxPages"));
}

static void break_stream(ScCaller *caller, const ScOutcome *outcome)
{
    g_autoptr(ScJson) result = with_next_request(caller, outcome);
    g_autoptr(ScJson) failure = sc_json_copy(result);

    sc_json_remove(failure, "data");
    if (sc_json_get_boolean(failure, "ok")) {
        sc_json_set_boolean(failure, "ok", false);
        sc_json_set_string(failure, "class", sc_class_name(SC_CLASS_ERROR));
        if (!sc_json_get(failure, "reason"))
            sc_json_set_string(failure, "reason", "the list is incomplete");
    }

    g_autofree char *text = sc_json_to_string(failure);
    g_autofree char *line = g_strconcat(text, "\n", NULL);

    begin_stream(caller);
    if (caller->output == SC_OUTPUT_JSONL)
        sc_web_write(caller->request, line, strlen(line));
    sc_web_end_stream(caller->request, false);
}

static void end_rows(const ScOutcome *outcome, void *data)
{
    ScCaller *caller = data;
    const ScJson *rows = sc_json_get(outcome->result, "data");
    int status = status_of(outcome);

    note_outcome(caller, outcome);
    if (rows)
        on_rows(rows, caller);
    /* Whoever asked for rows would save a failure with status 200 as if it were rows. */
    if (!caller->request->status && !sc_json_get_boolean(outcome->result, "ok")) {
        send_result(caller, outcome, status == 200 ? 502 : status);
    } else if (caller->rows_lost || !gave_all_rows(outcome)) {
        break_stream(caller, outcome);
    } else {
        sc_row_writer_finish(caller->writer);
        begin_stream(caller);
        sc_web_end_stream(caller->request, true);
    }
}

static bool choose_output(ScCaller *caller, ScJson *query, GError **error)
{
    const char *format = sc_json_get_string(query, "format");

    if (format ? sc_text_equal(format, "jsonl") : sc_caller_accepts(caller, SC_JSON_LINES_TYPE))
        caller->output = SC_OUTPUT_JSONL;
    else if (format ? sc_text_equal(format, "csv") : sc_caller_accepts(caller, SC_CSV_TYPE))
        caller->output = SC_OUTPUT_CSV;
    else if (format && !sc_text_equal(format, "json"))
        return sc_fail(error, SC_ERROR_INPUT, "format must be json, jsonl or csv");
    sc_json_remove(query, "format");
    return true;
}

static ScJson *read_body(const ScWebRequest *request, GError **error)
{
    if (request->body->len == 0)
        return sc_json_new_object();

    g_autoptr(GBytes) bytes = g_bytes_new(request->body->str, request->body->len);
    g_autoptr(ScJson) body =
        sc_charset_check(bytes, error) ? sc_json_parse_bytes(bytes, error) : NULL;

    if (sc_json_is(body, SC_JSON_OBJECT))
        return g_steal_pointer(&body);
    if (body)
        sc_fail(error, SC_ERROR_INPUT, "it is a JSON %s", sc_json_type_name(sc_json_type(body)));
    g_prefix_error(error, "the body is not a JSON object: ");
    sc_advise(error, "send an object in UTF-8, such as {\"args\":{\"q\":\"lamp\"}}");
    return NULL;
}

static bool add_arguments(ScJson *arguments, const ScJson *more, const char *q_names,
                          GError **error)
{
    for (size_t i = 0; i < sc_json_length(more); i++) {
        const char *key = sc_json_key_at(more, i);
        const char *name = q_names && sc_text_equal(key, "q") ? q_names : key;

        if (sc_json_get(arguments, name) &&
            !sc_json_equal(sc_json_get(arguments, name), sc_json_at(more, i))) {
            g_autofree char *quoted = sc_text_shorten(name, -1, SC_MAX_QUOTE_CHARACTERS);

            return sc_fail(error, SC_ERROR_INPUT, "%s is given twice, with two values", quoted);
        }
        sc_json_set(arguments, name, sc_json_at(more, i));
    }
    return true;
}

static bool gather_arguments(ScCaller *caller, GError **error)
{
    g_autoptr(ScJson) query = sc_web_query(caller->request);
    g_autoptr(ScJson) body = read_body(caller->request, error);

    if (body && sc_json_length(query) + sc_json_length(body) > MAX_ARGUMENTS)
        return sc_fail(error, SC_ERROR_INPUT, "there are more than %d arguments", MAX_ARGUMENTS);
    return body && (caller->route->tool != &sc_rest_read || choose_output(caller, query, error)) &&
           add_arguments(caller->arguments, query, caller->route->q_names, error) &&
           add_arguments(caller->arguments, body, NULL, error);
}

void sc_rest_serve(ScCaller *caller)
{
    static const ScAskerHandlers whole = {sc_rest_answer};
    static const ScAskerHandlers streamed = {end_rows, .rows = on_rows, .columns = on_columns};
    g_autoptr(GError) error = NULL;

    if (!gather_arguments(caller, &error)) {
        sc_caller_refuse_error(caller, 400, error);
        return;
    }
    if (caller->output != SC_OUTPUT_DEFAULT)
        caller->writer = sc_row_writer_new(caller->output, 0, send_lines, caller);
    sc_jobs_call(caller->service->jobs, (ScAsker){caller->writer ? &streamed : &whole, caller},
                 &caller->grant, caller->route->tool, caller->arguments);
}
