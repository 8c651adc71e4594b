/* What the rules for reads and for writes share. Private to this folder. */
#pragma once

#include "classify/verdict.h"
#include "classify/wording.h"

/* One answer being judged. */
typedef struct {
    ScAnswer *answer;
    const ScOperation *op;     /* NULL when there is none to go by */
    const ScJson *arguments;   /* may be NULL */
    const char *requested_url; /* may be NULL */
    const GPtrArray *earlier;  /* of ScAnswer: those of the lookups of a write; may be NULL */
    gint64 now;
    int status;      /* the answer's own, or the one that its body reports in place of data */
    bool json_due;   /* the recipe reads JSON */
    bool found_data; /* the recipe's paths or selectors found something */
    ScVerdict *verdict;
} ScJudging;

/* Sets the verdict's error and returns true, so that `return sc_judging_fail(...)` ends a rule.
 */
bool sc_judging_fail(ScJudging *judging, ScErrorCode code, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Does the same, with the reason "HTTP status, finding: the answer's words". `finding` may be
 * NULL. */
bool sc_judging_fail_quoting(ScJudging *judging, ScErrorCode code, const char *finding);

/* Sets the verdict, and returns true, if the answer is a wall, a limit, a sign-in, a page for a
 * person to finish, or a server's failure. */
bool sc_judge_access(ScJudging *judging);

/* Sets the verdict on an answer whose status is 300 or more, once sc_judge_access() has found
 * nothing. */
void sc_judge_status(ScJudging *judging);

/* Fails with the code and the finding that the wording stands for, quoting the answer. */
bool sc_judging_fail_as(ScJudging *judging, ScWording wording);

/* Returns the error code for a refusal in such words. For a limit, it also puts the wait that the
 * site asked for in the verdict. */
ScErrorCode sc_judging_code_for(ScJudging *judging, ScWording wording);

/* Sets the verdict, and returns true, if the words ask for a sign-in or a wait, or say that the
 * request is out of date or that the server failed. */
bool sc_judge_wording(ScJudging *judging, const char *words);

/* Sets the verdict on the answer to a write, with its effect. */
void sc_judge_write(ScJudging *judging);
