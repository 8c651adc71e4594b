/* The flags that `mcp` and `serve` share. */
#pragma once

#include "action/action.h"

extern const ScArgument sc_server_arguments[];

/* Holds the runtime to the rules for agents, as the flags loosen them. Fails if it could start no
 * workers. */
bool sc_server_flags_apply(ScRuntime *runtime, const ScJson *arguments, GError **error);

/* How long a call may take before it becomes a job. */
gint64 sc_server_flags_patience_ms(const ScJson *arguments);

/* Returns the names in a repeated flag, each of whose values may list several between commas. */
char **sc_server_flags_names(const ScJson *lists);

/* Sets `*sites` to the names in --sites, or leaves it NULL if that flag is absent. */
bool sc_server_flags_sites(const ScJson *arguments, char ***sites, GError **error);

/* The `describe` of a result of --print-config. */
char *sc_server_flags_describe_config(const ScJson *result);
