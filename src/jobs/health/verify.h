/* Calls each read with its example and its checks, and remembers how that went. */
#pragma once

#include "transport/runtime.h"
#include "json/json.h"

/* All zeros means a run against the sites that heals what has drifted. Everything is borrowed. */
typedef struct {
    bool strict;
    bool no_heal;
    bool browser;       /* also compare each read with its page */
    const char *record; /* the folder to save the exchanges in; this heals nothing either */
    const char *replay; /* the folder to take the answers from, sending nothing */
} ScVerifyOptions;

/* Verifies the NULL-terminated list of sites, each SITE or SITE/OP, and returns the report that
 * docs/health.md describes. A write is never sent. A site that cannot be verified is a failed row
 * of the report; an error means that the home failed or the run was cancelled. */
ScJson *sc_verify(ScRuntime *runtime, const char *const *site_names, const ScVerifyOptions *options,
                  GError **error);
