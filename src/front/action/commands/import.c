#include "catalog/import.h"

#include "action/commands/commands.h"

static const ScArgument import_arguments[] = {
    {"file", SC_ARGUMENT_TEXT, "FILE", "the file, or - for standard input", .positional = true,
     .required = true, .names = SC_NAMES_FILE},
    {"example", SC_ARGUMENT_PAIRS, "NAME=VALUE", "a value to look for in the requests"},
    {"outline", SC_ARGUMENT_FLAG, NULL, "sketch the structure of the first few answers"},
    {"as", SC_ARGUMENT_TEXT, "NAME",
     "the name to install it under: SITE for a spec, SITE/OP for a plan"},
    {"base", SC_ARGUMENT_TEXT, "URL", "install a spec for this address, in place of its own"},
    {0},
};

static ScJson *run_import(ScRuntime *runtime, const ScJson *arguments, GError **error)
{
    ScImport import = {
        .file = sc_json_get_string(arguments, "file"),
        .name = sc_json_get_string(arguments, "as"),
        .base_url = sc_json_get_string(arguments, "base"),
        .examples = sc_json_get(arguments, "example"),
        .outline = sc_json_get_boolean(arguments, "outline"),
    };

    return sc_import(runtime, &import, error);
}

const ScAction sc_action_import = {
    .name = "import",
    .summary = "Read a HAR file, a cURL command, a spec or a webrecipe plan",
    .description =
        "A HAR file or a \"Copy as cURL\" command (bash or cmd) becomes a capture, from which "
        "`sitecall add --from` learns without a browser. A spec or a webrecipe plan is installed. "
        "Nothing is sent, no shell runs, and no file that a cURL command names is read.",
    .arguments = import_arguments,
    .examples = SC_TEXTS("sitecall import shop.har --example q=lamp",
                         "sitecall import - --example q=lamp", "sitecall import hacker-news.json",
                         "sitecall import plans/news/list.json --as news/list"),
    .handler = run_import,
};
