/* MCP over a pair of pipes, with one message on each line. */
#pragma once

#include "mcp/toolbox.h"

typedef struct {
    int input; /* the descriptor to read */
    bool (*write)(const char *text, size_t length);
    ScToolChoice tools;
    gint64 job_after_ms; /* how long a call may take before it becomes a job */
} ScServerOptions;

/* Serves until the input ends, the output closes or the runtime's context is cancelled, and leaves
 * no process behind. It fails only at the start, if a chosen site cannot be loaded. */
bool sc_mcp_serve(ScRuntime *runtime, const ScServerOptions *options, GError **error);
