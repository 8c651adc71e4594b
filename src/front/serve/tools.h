/* The tools that only REST has. They answer a program, so nothing is cut unless it asks. */
#pragma once

#include "mcp/tools.h"

extern const ScTool sc_rest_read;
extern const ScTool sc_rest_write;
extern const ScTool sc_rest_batch;
extern const ScTool sc_rest_activity;

/* Copies the declarations of the arguments that the first two take from `call`. Call it before
 * using them. */
void sc_rest_tools_prepare(void);
