/* What the parts of a second look share. See second_look.h. */
#pragma once

#include "contract/contract.h"
#include "reply/state.h"

typedef struct {
    ScCall *call;
    const ScOperation *op; /* the call's own, or a mended one that is being proved */
    const ScJson *arguments;
    ScJson *examples; /* NULL if the operation has none */
    ScReply *reply;
    GPtrArray *questions, *replies; /* what else has been asked, and the ScReply to each */
    ScJson *memory;                 /* see sc_look_memory() */
    bool has_new_memory;
    ScRecipe *unfitted; /* the operation's recipe as it was, once a refit has been tried */
    ScJson *unfitted_contract;
} ScLook;

void sc_look_init(ScLook *look, ScCall *call, const ScOperation *op, const ScJson *arguments,
                  ScReply *reply);

/* Stores what is to be remembered, and frees the rest. */
void sc_look_finish(ScLook *look);

/* Returns the reply as the contract sees it. Its rows may be in doubt. */
ScSample sc_look_sample(const ScReply *reply, const ScJson *arguments);

/* Returns the reply to those arguments, borrowed. No question is sent twice, and the call's own is
 * answered by its own reply. Past the limit on requests the reply is a failure. */
const ScReply *sc_look_ask(ScLook *look, const ScJson *arguments);

/* Sends the call's own question once more. */
const ScReply *sc_look_ask_again(ScLook *look);

/* Asks with one of `arguments` changed, or left out if `value` is NULL. */
const ScReply *sc_look_ask_with(ScLook *look, const ScJson *arguments, const ScParam *param,
                                const ScJson *value);

/* Asks the example, and leaves a copy of its answer in the look's reply for a repair. Returns NULL
 * if there is none, or the call is the example. */
const ScReply *sc_look_ask_example(ScLook *look);

/* If `other` is a wall, a limit or an outage, makes that the look's failure and returns true. */
bool sc_look_is_stopped(ScLook *look, const ScReply *other);

/* Makes the reply a failure that comes with these arguments alone, and takes the error. */
void sc_look_refuse(ScLook *look, GError *error);

/* Whether the call gives the param another value than its example. */
bool sc_look_changes(const ScLook *look, const ScParam *param);

bool sc_look_is_at_later_page(const ScLook *look);

/* Returns what is remembered of the operation (see contract/memory.h), borrowed. */
ScJson *sc_look_memory(ScLook *look);

/* These ask and say that a doubt was resolved a short while ago. */
bool sc_look_is_vouched(ScLook *look, const char *doubt, const char *subject);
void sc_look_vouch(ScLook *look, const char *doubt, const char *subject);

/* Checks that a reply with rows depends on its arguments. In heeded.c. */
void sc_look_into_arguments(ScLook *look);

/* Whether the selectors are ours, and have not yet been held against this reply. In refit.c. */
bool sc_look_may_refit(const ScLook *look);

/* Fits the selectors to the reply as well as to the example, in the call's operation, and reads the
 * reply again if they have changed. Returns false if none fit both. */
bool sc_look_refit(ScLook *look);

/* Gives the call's operation back the selectors and the contract that it came with. */
void sc_look_undo_refit(ScLook *look);

/* Whether the call's operation has other selectors than it came with. */
bool sc_look_is_refitted(const ScLook *look);

/* These are for a reply whose list is empty, and one in which the recipe found nothing. Each
 * settles the reply's doubt. In no_rows.c. */
void sc_look_into_empty_list(ScLook *look);
void sc_look_into_missing_rows(ScLook *look);

/* Whether the recipe found no list in an answer that is not the site's known "nothing". */
bool sc_look_lacks_rows_alone(const ScLook *look);
