/* The cases that test one read. They are its example, the page after that,
 * and its checks. */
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

/* Calls the read for each case, and returns [{case, args, expect, outcome, class, ...}], where the
 * outcome is "pass", "fail" or "inconclusive". The list is empty if the read has no example and no
 * check. `*proven` is set if the passing cases show that the site reads every unproven param. It
 * fails only if a recording cannot be read or written. */
ScJson *sc_cases_run(ScRuntime *runtime, const ScSite *site, const ScOperation *op,
                     const ScVerifyOptions *options, bool *proven, GError **error);

/* Returns whether two sets of arguments give the param different values. They are compared as text,
 * since a spec written by hand may hold 2 where the command line gives "2". */
bool sc_arguments_differ_in(const ScJson *one, const ScJson *other, const char *param);

/* Returns the operation's example arguments, or NULL if a param that needs one has none. */
ScJson *sc_cases_example(const ScOperation *op);
