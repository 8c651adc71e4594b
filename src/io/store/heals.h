/* The log of heals, each with the operation as it was, so that it can be undone. */
#pragma once

#include "spec/spec.h"
#include "store/store.h"

typedef struct {
    gint64 id; /* set by the log */
    gint64 at;
    char *site;
    char *operation;
    char *strategy;
    ScJson *changes;        /* array of redacted texts */
    ScOperation *before;    /* the operation as it was */
    ScJson *profile_before; /* its SC_FACT_PROFILE, or NULL */
    char *hash_after;       /* sc_operation_hash() of what the heal saved */
    bool reverted;
} ScHealRecord;

/* Adds a copy of the record to the log, and drops the oldest once the log is full. */
bool sc_heals_add(ScStore *store, const ScHealRecord *record, GError **error);

/* Returns at most `limit` ScHealRecord, newest first. A NULL `site` or `operation` matches any. */
GPtrArray *sc_heals_list(ScStore *store, const char *site, const char *operation, int limit,
                         GError **error);

bool sc_heals_mark_reverted(ScStore *store, gint64 id, GError **error);

/* Deletes the heals of one operation or, if `operation` is NULL, of the whole site. */
bool sc_heals_forget(ScStore *store, const char *site, const char *operation, GError **error);
