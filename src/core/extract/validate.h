/* Finds a bad selector, regex, path, pick or filter before anything is sent. Each failure is
 * SC_ERROR_INPUT and names the key and the position. */
#pragma once

#include "spec/spec.h"

bool sc_recipe_validate(const ScRecipe *recipe, GError **error);
bool sc_paging_validate(const ScPaging *paging, GError **error);

/* The operation's recipe, its paging, and the reads of its lookups at every depth. */
bool sc_operation_validate_recipes(const ScOperation *op, GError **error);
