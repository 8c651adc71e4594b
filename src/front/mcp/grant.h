/* What one caller of a server may do. */
#pragma once

#include "mcp/tools.h"

typedef struct {
    char *owner;   /* only callers with the same share jobs and baselines; may be NULL */
    char **sites;  /* NULL for all */
    bool writes;   /* may change a site */
    bool installs; /* may change the home, as signing in does */
    bool learns;
} ScGrant;

void sc_grant_clear(ScGrant *grant);

bool sc_grant_has_site(const ScGrant *grant, const char *site);
bool sc_grant_has_tool(const ScGrant *grant, const ScTool *tool);

/* Fails with SC_ERROR_FORBIDDEN unless the caller may use the tool, and the `site` that the
 * arguments name. Sites that are named deeper in them are hidden by the store. */
bool sc_grant_check(const ScGrant *grant, const ScTool *tool, const ScJson *arguments,
                    GError **error);
