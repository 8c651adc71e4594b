/* The stages of learning that only a write has. */
#pragma once

#include "learn/teaching.h"

/* Proves the adopted write without sending it, and may adopt a better one on the way. A write that
 * only its page can build gets tier 3. Fails if it cannot be made right. */
bool sc_teaching_prove_write(ScTeaching *teaching, GError **error);

/* Adds to the failure of a write's learning what the guard held back, and what it let out. */
void sc_teaching_explain_write_failure(ScTeaching *teaching, GError **error);
