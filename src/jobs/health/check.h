/* Records checks: arguments with the outcome to expect of them, which the spec keeps for
 * `verify`. */
#pragma once

#include "store/store.h"
#include "json/json.h"

typedef struct {
    const char *site;
    const char *operation;
    const ScJson *arguments;
    const char *expect; /* "result", "empty" or "input"; NULL removes the check */
    const char *purpose;
    gint64 min_rows, max_rows;  /* 0 for no limit */
    const ScJson *some, *every; /* arrays of filters, or NULL */
} ScCheckChange;

/* Adds the check in place of any with the same arguments, or removes it. Nothing is sent. Returns
 * {site, op, checks}, with the checks as they now stand. */
ScJson *sc_check_record(ScStore *store, const ScCheckChange *change, GError **error);
