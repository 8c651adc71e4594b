/* Tells what an answer without the rows is, by its build beside the answers to the example and to
 * nonsense. It reads none of their words. */
#pragma once

#include "extract/answer.h"

/* Whether the answer is built as the one to nonsense is. */
bool sc_vacancy_is_like(ScAnswer *answer, ScAnswer *for_nonsense, ScAnswer *for_example);

/* Whether it is the example's answer without the list, but for a short notice in its place. */
bool sc_vacancy_lacks_only_rows(const ScRecipe *recipe, ScAnswer *answer, ScAnswer *for_example);
