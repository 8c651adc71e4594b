#include "mcp/grant.h"

#include "base/text.h"

void sc_grant_clear(ScGrant *grant)
{
    g_clear_pointer(&grant->owner, g_free);
    g_clear_pointer(&grant->sites, g_strfreev);
}

bool sc_grant_has_site(const ScGrant *grant, const char *site)
{
    for (char **name = grant->sites; name && *name; name++) {
        if (sc_text_equal_ascii_case(*name, site))
            return true;
    }
    return !grant->sites;
}

bool sc_grant_has_tool(const ScGrant *grant, const ScTool *tool)
{
    /* These take any address, so a limit to sites would not hold them. */
    if (grant->sites && (tool == &sc_tool_learn_site || tool == &sc_tool_read_page ||
                         tool == &sc_tool_get_rows || tool == &sc_tool_inspect_page))
        return false;
    if (tool == &sc_tool_learn_site && !grant->learns)
        return false;
    if (tool->effect == SC_TOOL_INSTALLS)
        return grant->installs;
    return tool->effect != SC_TOOL_WRITES || grant->writes;
}

bool sc_grant_check(const ScGrant *grant, const ScTool *tool, const ScJson *arguments,
                    GError **error)
{
    const char *site = sc_json_get_string(arguments, "site");

    if (!sc_grant_has_tool(grant, tool))
        sc_fail(error, SC_ERROR_FORBIDDEN, "this caller may not use %s", tool->action.name);
    else if (site && !sc_grant_has_site(grant, site))
        sc_fail(error, SC_ERROR_FORBIDDEN, "this caller is limited to other sites");
    else
        return true;
    return sc_advise(error, "ask whoever runs the server for more rights");
}
