/* A read that has been proved and is not saved. It lasts for one command. */
#pragma once

#include "learn/plan.h"
#include "transport/runtime.h"

typedef struct {
    ScSite *site;               /* has the operation, and no other */
    ScJson *profile;            /* what its rows looked like; may be NULL */
    ScCredentials *credentials; /* a guest's; NULL if it has the site's stored session */
    ScJson *report;             /* as sc_teach() returns it */
    bool is_cut_short;          /* the list goes on, and no paging was found */
} ScDraftRead;

/* Learns and proves a read as sc_teach() does, and keeps no spec, no capture and no new session. */
ScDraftRead *sc_teach_draft(ScRuntime *runtime, ScPlan *plan, GError **error);
void sc_draft_read_free(ScDraftRead *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScDraftRead, sc_draft_read_free)
