/* Tells what a param is for, from its name and the places that it fills. */
#pragma once

#include "spec/spec.h"

typedef enum {
    SC_ROLE_OTHER,
    SC_ROLE_TEXT,   /* free text that is sent under a key, and so names no page of its own */
    SC_ROLE_SEARCH, /* free text that is named like a search's words, or sent under such a key */
} ScRole;

ScRole sc_param_role(const ScOperation *operation, const ScParam *param);

bool sc_param_is_in_path(const ScOperation *operation, const char *name);
