/* Turns an action's result into the answer of a tool. */
#pragma once

#include "mcp/request.h"
#include "mcp/tools.h"

/* Returns a copy of the result in which lists of records are compact tables, and next steps name
 * tools. `tool` and `arguments` are the call that gave the result. */
ScJson *sc_tool_result_for_agent(const ScJson *result, const ScTool *tool, const ScJson *arguments,
                                 bool writes_allowed);

/* Sends `answer` as the result of a tools/call, which ends the request. */
void sc_tool_result_send(ScRpcRequest *request, const ScJson *answer);
