/* Names a bot wall. A wall that has none of these marks still fails, because it holds no rows. */
#pragma once

#include "extract/answer.h"

/* Returns the vendor or kind of the bot wall that the answer is, or NULL. With `json_due`, a page
 * of any size is suspect, and otherwise only a small or failing one. */
const char *sc_wall_name(ScAnswer *answer, bool json_due);

/* Does the same for an answer in which a recipe has found data, where only the plainest signs
 * count. */
const char *sc_wall_name_despite_data(ScAnswer *answer);

/* Returns whether the answer has a vendor's own mark of a challenge. A CAPTCHA or a title, which
 * ordinary pages have too, is not enough. */
bool sc_is_certain_challenge(ScAnswer *answer);
