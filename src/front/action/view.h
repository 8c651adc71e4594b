/* A view shapes an answer for its reader: it keeps only some fields of each row, and cuts the data
 * at a size. An answer that is cut is kept in the home, so that the rest can be read later. */
#pragma once

#include "action/action.h"

/* --fields and --max-chars. */
extern const ScArgument sc_view_arguments[];

/* Fails with SC_ERROR_INPUT if the `fields` of the arguments have a bad entry. */
bool sc_view_check(const ScJson *arguments, GError **error);

/* Runs the action's handler, and applies the `fields` and `maxChars` of the arguments to the rows
 * that it returns or streams. A bad field is refused before the handler runs. */
ScJson *sc_view_run(const ScAction *action, ScRuntime *runtime, const ScJson *arguments,
                    GError **error);

/* Gives a viewed action's arguments the default `maxChars`, unless they ask for every page. */
void sc_view_cap_by_default(ScJson *arguments);

/* The handler of `result`: returns the part of a kept answer that `resultId`, `offset`, `format`,
 * `fields` and `maxChars` ask for. */
ScJson *sc_view_continue(ScRuntime *runtime, const ScJson *arguments, GError **error);
