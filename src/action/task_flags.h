/* What `save` and `fetch` share: a task's name and its inputs. */
#pragma once

#include "action/action.h"

/* --query, --id, --page and --input. */
extern const ScArgument sc_task_arguments[];

/* Splits the argument `task`, written site/name. */
bool sc_task_read_name(const ScJson *arguments, char **site, char **name, GError **error);

/* All the inputs as one object. */
ScJson *sc_task_read_inputs(const ScJson *arguments);
