/* The arguments that `save` and `fetch` share: a task (an operation, as SITE/NAME) and its
 * inputs. */
#pragma once

#include "action/action.h"

/* --query, --id, --page and --input. */
extern const ScArgument sc_task_arguments[];

/* Splits the argument `task`, which is written SITE/NAME, and checks both names. The caller frees
 * *site and *name even after a failure. */
bool sc_task_read_name(const ScJson *arguments, char **site, char **name, GError **error);

/* Gathers the inputs of all those flags into one object. Fails if an input is given twice. */
ScJson *sc_task_read_inputs(const ScJson *arguments, GError **error);

/* If the arguments have `op`, drops from the list `holder[key]` the entries about other operations.
 * Fails if `site` has no such operation. */
bool sc_task_keep_entries(ScRuntime *runtime, const ScJson *arguments, ScJson *holder,
                          const char *key, GError **error);
