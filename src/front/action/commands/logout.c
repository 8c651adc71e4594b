#include "action/commands/commands.h"
#include "session/login.h"

static const ScArgument logout_arguments[] = {
    SC_SITE_OR_ADDRESS,
    {0},
};

static ScJson *run_logout(ScRuntime *runtime, const ScJson *arguments, GError **error)
{
    return sc_logout(runtime, sc_json_get_string(arguments, "site"), error);
}

const ScAction sc_action_logout = {
    .name = "logout",
    .summary = "Forget your sign-in to a site",
    .description =
        "It removes the site's cookies, tokens and remembered sign-in, and the captures and kept "
        "results that may hold them. It sends nothing, so your own browser stays signed in.",
    .arguments = logout_arguments,
    .examples = SC_TEXTS("sitecall logout gitea"),
    .handler = run_logout,
};
