#include "action/commands/commands.h"
#include "store/sites.h"

static const ScArgument rm_arguments[] = {
    SC_REQUIRED_SITE(SC_SITE_HELP),
    SC_OPTIONAL_OP("remove only this operation"),
    {0},
};

static ScJson *run_rm(ScRuntime *runtime, const ScJson *arguments, GError **error)
{
    ScStore *store = sc_runtime_store(runtime, error);
    const char *site = sc_json_get_string(arguments, "site");
    const char *operation = sc_json_get_string(arguments, "op");

    if (!store || !sc_sites_remove(store, site, operation, error))
        return NULL;

    ScJson *result = sc_json_new_object();

    sc_json_set_string(result, "site", site);
    sc_json_set_string(result, "op", operation);
    sc_json_set_boolean(result, "removed", true);
    return result;
}

const ScAction sc_action_rm = {
    .name = "rm",
    .summary = "Remove a site or one of its operations",
    .description = "Removing a site also removes its notes, its sign-in and its history. Removing "
                   "an operation also removes the links and readbacks that lead to it.",
    .arguments = rm_arguments,
    .examples = SC_TEXTS("sitecall rm gitea issues", "sitecall rm gitea"),
    .handler = run_rm,
};
