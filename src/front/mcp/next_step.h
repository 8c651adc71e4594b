/* Translates a result's next step, which is written for the command line, into tools. */
#pragma once

#include "mcp/tools.h"

/* Rewrites the commands in the result's `next`, and gives its `nextCall` a `tool` and `args` where
 * a tool can take that step. `tool` and `arguments` are the call that a retry would repeat. */
void sc_next_step_for_agent(ScJson *result, const ScTool *tool, const ScJson *arguments,
                            bool writes_allowed);
