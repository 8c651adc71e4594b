/* The MCP tools. Each is an action that a worker runs. Most wrap a command, and declare only those
 * of its arguments that an agent may give. */
#pragma once

#include "action/action.h"

/* What a tool may do, from least to most, so that `<=` compares them. */
typedef enum {
    SC_TOOL_LOCAL,    /* reads this machine's files only */
    SC_TOOL_READS,    /* reads a site */
    SC_TOOL_INSTALLS, /* changes the home, and nothing on a site */
    SC_TOOL_WRITES,   /* changes a site */
} ScToolEffect;

typedef struct {
    ScAction action; /* its summary is the tool's description */
    ScToolEffect effect;
} ScTool;

/* The argument `maxChars`. Where an agent leaves it out, the server gives it its default. */
extern const ScArgument sc_tool_cap_argument[];

extern const ScTool sc_tool_list_sites;
extern const ScTool sc_tool_list_operations;
extern const ScTool sc_tool_find_sites;
extern const ScTool sc_tool_call_operation;
extern const ScTool sc_tool_call_write_operation;
extern const ScTool sc_tool_call_batch;
extern const ScTool sc_tool_get_job; /* has no handler: the server answers it */
extern const ScTool sc_tool_get_result;
extern const ScTool sc_tool_site_status;
extern const ScTool sc_tool_login;
extern const ScTool sc_tool_learn_site;
extern const ScTool sc_tool_read_page;
extern const ScTool sc_tool_get_rows;
extern const ScTool sc_tool_inspect_page;

/* inspect, save, fetch and list; ends with NULL. */
extern const ScTool *const sc_recipe_tools[];
