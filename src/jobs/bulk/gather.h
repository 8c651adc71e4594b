/* A read with more done to its rows: linked reads nested in them, and typed values.
 *
 * The list is read to its end first, and only then followed. So it has the least time to shift, the
 * kinds of its columns rest on all of its rows, and the time left is known. */
#pragma once

#include "reply/options.h"

typedef struct {
    ScCallOptions call;
    const ScJson *follow; /* an array of operations' names; or NULL */
    bool typed;
    const ScJson *types; /* the names of kinds by field; or NULL */
    const char *locale;  /* in place of the page's; or NULL */
} ScGatherPlan;

typedef struct ScGather ScGather;

/* Checks the plan, which must outlive the result, and sends nothing. Only reads are gathered. */
ScGather *sc_gather_new(ScRuntime *runtime, const char *site, const char *operation,
                        const ScGatherPlan *plan, GError **error);
void sc_gather_free(ScGather *gather);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScGather, sc_gather_free)

const ScSite *sc_gather_site(const ScGather *gather);
const ScOperation *sc_gather_operation(const ScGather *gather);

/* Returns a text for the names of what is kept of the rows. It differs with the account that is
 * signed in, and with the rules that the caller is held to. */
char *sc_gather_viewpoint(const ScGather *gather, GError **error);

/* Whether a list of one row is the record of a page, which needs no key. */
bool sc_gather_gives_one_record(const ScGather *gather);

/* Returns the fields that the spec says tell the rows apart, as an array; or NULL. */
ScJson *sc_gather_key(const ScGather *gather);

/* One finished row. All is borrowed. */
typedef struct {
    const ScJson *row;
    const ScJson *plain;  /* before typing */
    const ScJson *unread; /* the names of the followed operations that failed for it */
} ScGathered;

/* Returns false, with an error, to stop. */
typedef bool (*ScGatheredHandler)(const ScGathered *gathered, void *user_data, GError **error);

typedef struct {
    bool is_read;  /* the operation's own call was ok, and each of its rows was handled */
    bool is_whole; /* and the list has no more */
    bool is_list;
} ScGatherOutcome;

/* Makes the call and hands on each row. Returns the call's result without `data`. It is a failure
 * if any followed read was; such a row has null for that read, and `_error`. */
ScJson *sc_gather_run(ScGather *gather, const ScJson *arguments, ScGatheredHandler handle,
                      void *user_data, ScGatherOutcome *outcome);

/* Does the same as sc_call() does, with the rows in `data` or given to the context. `outcome` may
 * be NULL. */
ScJson *sc_gather_call(ScGather *gather, const ScJson *arguments, bool may_stream,
                       ScGatherOutcome *outcome);
