/* Gathers the objections to a shared spec, and raises those to what an operation may do. Those are
 * raised again at each call, since a spec can also be imported or edited. Private to this folder.
 */
#pragma once

#include "spec/spec.h"

/* One operation or site that is being checked. */
typedef struct {
    const ScOperation *operation; /* NULL while the site's own keys are checked */
    const char *const *trusted;   /* the origins that need not be public or https; may be NULL */
    ScJson *reasons;
} ScAudit;

/* Adds a line to the reasons, after the operation's name. */
void sc_audit_object(const ScAudit *audit, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Objects to a read that could write, a request that could be rerouted, and a costly regex. */
void sc_audit_conduct(ScAudit *audit);

/* Returns the param that fills the slot, or NULL. The paging param does not count: a cursor is
 * often called a token, and is no secret. */
const ScParam *sc_audit_slot_param(const ScOperation *operation, const ScSlot *slot);

/* Objects to each step that types into a password or one-time-code field. */
void sc_audit_steps(const ScAudit *audit);
