#include "catalog/export.h"

#include <string.h>

#include "action/commands/commands.h"

static const ScArgument export_arguments[] = {
    SC_REQUIRED_SITE(SC_SITE_HELP),
    SC_OPTIONAL_OP("export only this operation"),
    {"out", SC_ARGUMENT_TEXT, "FILE", "write the spec to this file", .names = SC_NAMES_FILE},
    {"base", SC_ARGUMENT_TEXT, "URL", "put this address in place of the site's own"},
    {"keepExamples", SC_ARGUMENT_FLAG, NULL, "leave the example values in"},
    {0},
};

static bool write_file(const char *path, const ScJson *spec, GError **error)
{
    g_autofree char *pretty = sc_json_to_pretty(spec);
    g_autofree char *text = g_strconcat(pretty, "\n", NULL);

    /* The file is replaced by a rename, which would destroy a link or a device such as /dev/stdout.
     */
    if (g_file_test(path, G_FILE_TEST_IS_SYMLINK) ||
        (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR))) {
        sc_fail(error, SC_ERROR_INPUT, "--out: %s is not an ordinary file", path);
        return sc_advise(error, "name another file, or leave out --out to print the spec");
    }
    return sc_file_replace(path, text, strlen(text), error) ||
           sc_advise(error, "give --out a file in a folder that you can write to");
}

static ScJson *run_export(ScRuntime *runtime, const ScJson *arguments, GError **error)
{
    ScStore *store = sc_runtime_store(runtime, error);
    const char *path = sc_json_get_string(arguments, "out");
    ScExport export = {
        .site = sc_json_get_string(arguments, "site"),
        .operation = sc_json_get_string(arguments, "op"),
        .base_url = sc_json_get_string(arguments, "base"),
        .keep_examples = sc_json_get_boolean(arguments, "keepExamples"),
    };
    g_autoptr(ScJson) warnings = sc_json_new_array();
    g_autoptr(ScJson) spec = store ? sc_export(store, &export, warnings, error) : NULL;

    if (!spec || (path && !write_file(path, spec, error)))
        return NULL;

    ScJson *result = sc_json_new_object();

    sc_json_set(result, "site", sc_json_get(spec, "name"));
    sc_json_set_string(result, "out", path);
    sc_json_set(result, "spec", path ? NULL : spec);
    sc_json_set(result, "warnings", warnings);
    return result;
}

const ScAction sc_action_export = {
    .name = "export",
    .summary = "Print a site's spec, for sharing it as a file",
    .description = "The example values are removed. A spec that holds a credential, such as one of "
                   "your cookies, is refused. Install the file with `sitecall import`.",
    .arguments = export_arguments,
    .examples = SC_TEXTS("sitecall export gitea --out gitea.json",
                         "sitecall export gitea issues --base https://git.example.com"),
    .handler = run_export,
    .document_key = "spec",
};
