#include "catalog/publish.h"

#include "action/commands/commands.h"
#include "view/readable.h"

static const ScArgument publish_arguments[] = {
    SC_REQUIRED_SITE(SC_SITE_HELP),
    SC_OPTIONAL_OP("publish only this operation"),
    {"as", SC_ARGUMENT_TEXT, "NAME", "the site's name in the registry"},
    {"yes", SC_ARGUMENT_FLAG, NULL, "upload; without it, only show what would be sent"},
    {"consent", SC_ARGUMENT_FLAG, NULL,
     "upload although the preview lists values that may be personal"},
    {0},
};

static ScJson *run_publish(ScRuntime *runtime, const ScJson *arguments, GError **error)
{
    ScPublication publication = {
        .site = sc_json_get_string(arguments, "site"),
        .operation = sc_json_get_string(arguments, "op"),
        .name = sc_json_get_string(arguments, "as"),
        .upload = sc_json_get_boolean(arguments, "yes"),
        .consent = sc_json_get_boolean(arguments, "consent"),
    };

    return sc_publish(runtime, &publication, error);
}

/* A preview is shown whole: a table would cut what the user is asked to approve. */
static char *describe_publish(const ScJson *result)
{
    if (sc_json_get_boolean(result, "uploaded"))
        return NULL;

    g_autofree char *pretty = sc_json_to_pretty(result);
    g_autofree char *text = g_strconcat(pretty, "\n", NULL);

    return sc_terminal_text(text);
}

const ScAction sc_action_publish = {
    .name = "publish",
    .summary = "Share operations through the registry",
    .description = "Uploads to the registry that SITECALL_REGISTRY names. The example values are "
                   "removed, and a spec that holds a credential is refused. Each operation must "
                   "have passed `sitecall verify` since it last changed.",
    .arguments = publish_arguments,
    .examples = SC_TEXTS("sitecall publish gitea", "sitecall publish gitea issues --yes"),
    .handler = run_publish,
    .describe = describe_publish,
};
