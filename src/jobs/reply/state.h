/* The state of one call, which asking, healing and paging share. */
#pragma once

#include "learn/recapture.h"
#include "reply/options.h"
#include "reply/reply.h"
#include "session/session.h"
#include "store/facts.h"
#include "store/ledger.h"
#include "store/sites.h"
#include "view/failure.h"

typedef struct {
    ScRuntime *runtime;
    const ScCallOptions *options;
    ScStore *store;
    ScHeldSite *held;
    const ScSite *site; /* borrowed from `held` */
    ScOperation *op;    /* a copy, which a heal replaces; `site` keeps the one that drifted */
    ScJson *profile;    /* see sc_call_profile() */
    ScClient *client;
    ScFiles files;
    char *uuid_seed;
    ScRecovery recovery;
    bool write_has_left; /* nothing may send it again */
    bool is_mended;      /* since then, something was done that may let the next try through */

    /* The rest is gathered for the result. */
    int tier; /* the tier of the last request that was sent; 0 if none was */
    ScWriteOutcome write;
    ScJson *heal; /* {strategy, changes}, or NULL */
    ScJson *warnings;
    ScFailure failure;
} ScCall;

ScCall *sc_call_new(ScRuntime *runtime, const ScCallOptions *options);
void sc_call_free(ScCall *call);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScCall, sc_call_free)

/* Reads the site and its operation as they now are on disk, checks them, and makes the client. */
bool sc_call_load(ScCall *call, const char *site_name, const char *op_name, GError **error);

/* Replaces the call's client by one that keeps the rules for `op`. The session is saved first and
 * then read afresh. */
bool sc_call_connect(ScCall *call, const ScOperation *op, GError **error);

/* Stores what the call's answers did to the session. */
void sc_call_save_session(ScCall *call);

/* Turns the error in *error, if there is one, into a warning. It is for bookkeeping whose failure
 * does not make the answer wrong. */
void sc_call_warn(ScCall *call, GError **error);

/* These read, set and clear a fact about the call's operation. Reading returns NULL if there is no
 * such fact, and a failure to store one is only a warning. */
ScJson *sc_call_recall(const ScCall *call, ScFactKind kind);
void sc_call_remember(ScCall *call, ScFactKind kind, const ScJson *value, gint64 until);
void sc_call_forget(ScCall *call, ScFactKind kind);

/* Returns what the operation's rows looked like at learning, or NULL if that is not known of its
 * recipe. It is borrowed, and lasts until the call's operation is replaced. */
const ScJson *sc_call_profile(ScCall *call);

/* Makes `op` the call's operation, and takes it. */
void sc_call_set_operation(ScCall *call, ScOperation *op);

/* Returns the operation's examples as bound arguments, or NULL if they are not enough to call
 * it. */
ScJson *sc_call_examples(const ScOperation *op);

/* Calls sc_recapture(), or fails if the call or the operation may not use a browser. */
ScRecapture *sc_call_recapture(const ScCall *call, const ScOperation *op, const ScJson *arguments,
                               GError **error);

/* Adds " name=value" to a command line for each argument, with `flag` before each if not NULL. */
void sc_call_append_arguments(GString *command, const char *flag, const ScJson *arguments);
