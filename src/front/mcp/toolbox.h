/* The tools that one server offers. */
#pragma once

#include "mcp/request.h"
#include "mcp/tools.h"

typedef struct {
    const ScGrant *grant;
    bool recipes;
    char **sites; /* each operation of these sites becomes a tool */
} ScToolChoice;

typedef struct ScToolbox ScToolbox;

/* Fails if one of the chosen sites cannot be loaded. */
ScToolbox *sc_toolbox_new(ScRuntime *runtime, const ScToolChoice *choice, GError **error);
void sc_toolbox_free(ScToolbox *toolbox);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScToolbox, sc_toolbox_free)

/* Returns the `tools` array of tools/list, as that revision has it. */
ScJson *sc_toolbox_list(const ScToolbox *toolbox, ScRevision revision);

/* Returns the tool that serves `name`, and sets *arguments (owned) to what to call it with. An
 * operation's own tool is served by call_operation or call_write_operation. A name that is not
 * offered is SC_ERROR_UNKNOWN. */
const ScTool *sc_toolbox_resolve(const ScToolbox *toolbox, const char *name, const ScJson *given,
                                 ScJson **arguments, GError **error);

/* Returns the action of the built-in tool of that name, whether or not it is offered, or NULL. */
const ScAction *sc_toolbox_find_action(const char *name);
