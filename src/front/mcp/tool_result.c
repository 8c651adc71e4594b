#include "mcp/tool_result.h"

#include "base/text.h"
#include "mcp/next_step.h"
#include "view/cut.h"

static void adapt(ScJson *answer, const ScTool *tool, const ScJson *arguments, bool writes_allowed)
{
    const ScJson *data = sc_json_get(answer, "data");
    g_autoptr(ScJson) table = data ? sc_view_compact(data) : NULL;

    sc_json_set(answer, "data", table);
    sc_next_step_for_agent(answer, tool, arguments, writes_allowed);
}

/* Adapts each result as if it were a call of its own, so that a retry repeats only that read. */
static void adapt_batch(ScJson *results, const ScJson *arguments, bool writes_allowed)
{
    for (size_t i = 0; i < sc_json_length(results); i++) {
        const ScJson *item = sc_json_at(sc_json_get(arguments, "items"), i);
        g_autoptr(ScJson) alone = sc_json_new_object();

        sc_json_merge(alone, sc_json_is(item, SC_JSON_OBJECT) ? item : NULL);
        sc_json_remove(alone, "id");
        sc_json_set(alone, "view", sc_json_get(arguments, "view"));
        adapt(sc_json_at(results, i), &sc_tool_call_operation, alone, writes_allowed);
    }
}

ScJson *sc_tool_result_for_agent(const ScJson *result, const ScTool *tool, const ScJson *arguments,
                                 bool writes_allowed)
{
    ScJson *answer = sc_json_copy(result);
    const ScJson *problems = sc_json_get(answer, "problems");

    adapt(answer, tool, arguments, writes_allowed);
    if (tool == &sc_tool_call_batch)
        adapt_batch(sc_json_get(answer, "results"), arguments, writes_allowed);
    for (size_t i = 0; i < sc_json_length(problems); i++)
        sc_next_step_for_agent(sc_json_at(problems, i), tool, arguments, writes_allowed);
    return answer;
}

static char *answer_text(const ScJson *answer)
{
    const ScJson *coded = sc_json_get(answer, "error");
    const char *code = sc_json_get_string(coded, "code");
    const char *next = sc_json_get_string(answer, "next");

    if (!code)
        return sc_json_to_string(answer);
    return g_strconcat(code, ": ", sc_json_get_string(coded, "message"), next ? "\nnext: " : NULL,
                       next, NULL);
}

void sc_tool_result_send(ScRpcRequest *request, const ScJson *answer)
{
    g_autoptr(ScJson) result = sc_json_new_object();
    ScJson *content = sc_json_append_object(sc_json_set_array(result, "content"));
    g_autofree char *text = answer_text(answer);
    /* Neither a job that is pending nor a batch in which some reads failed is the tool's error. */
    bool failed = !sc_json_get_boolean(answer, "ok") && !sc_json_get(answer, "results") &&
                  !sc_text_equal(sc_json_get_string(answer, "class"), "pending");

    sc_json_set_string(content, "type", "text");
    sc_json_set_string(content, "text", text);
    if (request->revision >= SC_REVISION_2025_06_18)
        sc_json_set(result, "structuredContent", answer);
    if (failed)
        sc_json_set_boolean(result, "isError", true);
    sc_rpc_answer(request, result);
}
