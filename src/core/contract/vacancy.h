/* Tells what an answer without the rows is, by its build beside the answers to the example and to
 * nonsense. It reads none of their words. */
#pragma once

#include "extract/answer.h"

/* Whether the answer is built as the one to nonsense is. */
bool sc_vacancy_is_like(ScAnswer *answer, ScAnswer *for_nonsense, ScAnswer *for_example);

/* Whether it is the example's answer without the list, but for a short notice in its place. */
bool sc_vacancy_lacks_only_rows(const ScRecipe *recipe, ScAnswer *answer, ScAnswer *for_example);

/* Whether it has what stands around the example's rows and is missing for nonsense, as the time
 * that a query took does. The site has then taken the question, where it refused nonsense. */
bool sc_vacancy_has_frame_of_rows(const ScRecipe *recipe, ScAnswer *answer, ScAnswer *for_nonsense,
                                  ScAnswer *for_example);
