/* The flags that the learning commands share, and the functions that read them into structs. */
#pragma once

#include "action/action.h"
#include "learn/plan.h"

/* How an answer becomes rows: --extract, --pick, --html, --embedded and their like. */
extern const ScArgument sc_recipe_arguments[];

/* --steps and --soft-from. */
extern const ScArgument sc_step_arguments[];

/* --search and --fill. */
extern const ScArgument sc_form_arguments[];

/* --match and --write. */
extern const ScArgument sc_guard_arguments[];

/* --want, --choose and --paging. */
extern const ScArgument sc_finding_arguments[];

/* Those, with --where and --description. */
extern const ScArgument sc_row_arguments[];

/* All that `add` takes besides the names: the page or its captures, the examples, the groups above,
 * and the corrections of what was guessed. */
extern const ScArgument sc_lesson_arguments[];

/* --items, --field and --skip-semantic-verification. */
extern const ScArgument sc_selector_arguments[];

/* Leaves *recipe alone if none of its flags was given, and fails with SC_ERROR_INPUT for a bad
 * value. */
bool sc_flags_read_recipe(const ScJson *arguments, ScRecipe **recipe, GError **error);

/* Returns a plan made from whichever of the flags above, and of the examples, were given. `url` is
 * the page to load, or NULL when learning from a capture. */
ScPlan *sc_flags_read_plan(const ScJson *arguments, const char *url, GError **error);
