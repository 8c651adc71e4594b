#include "catalog/pull.h"

#include "action/commands/commands.h"
#include "view/readable.h"

static const ScArgument pull_arguments[] = {
    {"site", SC_ARGUMENT_TEXT, "SITE|URL",
     "the spec's name, as `sitecall search` shows it, or the address of a server that runs bundled "
     "software",
     .positional = true, .required = true},
    {"base", SC_ARGUMENT_TEXT, "URL", "the address of your own server for this software"},
    {"as", SC_ARGUMENT_TEXT, "NAME", "install it under this name"},
    {0},
};

static ScJson *run_pull(ScRuntime *runtime, const ScJson *arguments, GError **error)
{
    ScPull pull = {sc_json_get_string(arguments, "site"), sc_json_get_string(arguments, "base"),
                   sc_json_get_string(arguments, "as")};

    return sc_pull(runtime, &pull, error);
}

static char *describe_pull(const ScJson *result)
{
    const ScJson *operations = sc_json_get(result, "operations");
    g_autoptr(GString) text = g_string_new(NULL);

    g_string_printf(text, "%s  %s  (from %s)\n", sc_json_get_string(result, "site"),
                    sc_json_get_string(result, "baseUrl"), sc_json_get_string(result, "from"));
    for (size_t i = 0; i < sc_json_length(operations); i++) {
        const ScJson *operation = sc_json_at(operations, i);

        g_string_append_printf(text, "  %s%s\n", sc_json_get_string(operation, "signature"),
                               sc_json_get_boolean(operation, "readOnly") ? "" : "  (write)");
    }
    return sc_terminal_text(text->str);
}

const ScAction sc_action_pull = {
    .name = "pull",
    .summary = "Install a bundled spec, or one from the registry",
    .description = "Since someone else wrote it, a pulled spec may reach only public https "
                   "addresses, the origin given with --base, and those in "
                   "SITECALL_TRUSTED_ORIGINS. Your own operations are never replaced.",
    .arguments = pull_arguments,
    .examples = SC_TEXTS("sitecall pull mediawiki --base https://en.wikipedia.org --as wikipedia",
                         "sitecall pull https://git.example.com", "sitecall pull example-com"),
    .handler = run_pull,
    .rows_key = "operations",
    .describe = describe_pull,
};
