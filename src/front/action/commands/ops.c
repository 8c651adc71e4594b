#include "action/commands/commands.h"
#include "catalog/describe.h"
#include "catalog/listing.h"
#include "view/readable.h"

static const ScArgument ops_arguments[] = {
    SC_REQUIRED_SITE(SC_SITE_HELP),
    SC_OPTIONAL_OP("show only this operation"),
    {"schema", SC_ARGUMENT_FLAG, NULL,
     "give the arguments as JSON Schema, with the types of the fields returned"},
    {0},
};

static ScJson *run_ops(ScRuntime *runtime, const ScJson *arguments, GError **error)
{
    const char *name = sc_json_get_string(arguments, "op");
    g_autoptr(ScSite) site =
        sc_runtime_load_site(runtime, sc_json_get_string(arguments, "site"), error);

    if (!site)
        return NULL;
    if (sc_json_get_boolean(arguments, "schema"))
        return sc_site_describe(site, name, error);
    return sc_listing_operations(sc_runtime_store(runtime, NULL), site, name, error);
}

static ScOutput choose_output(const ScJson *arguments)
{
    return sc_json_get_boolean(arguments, "schema") ? SC_OUTPUT_JSON : SC_OUTPUT_DEFAULT;
}

static void append_list(GString *text, const char *label, const ScJson *list)
{
    g_autofree char *joined = sc_json_join(list, ", ");

    if (*joined)
        g_string_append_printf(text, "%s%s", label, joined);
}

static void append_param(GString *text, const ScJson *param)
{
    static const char *const shown_keys[] = {"min", "max", "default", "example", NULL};
    const char *description = sc_json_get_string(param, "description");

    g_string_append_printf(text, "\n  %s: %s", sc_json_get_string(param, "name"),
                           description ? description : sc_json_get_string(param, "type"));
    append_list(text, "; one of ", sc_json_get(param, "enum"));
    for (const char *const *key = shown_keys; *key; key++) {
        g_autofree char *value = sc_json_to_string(sc_json_get(param, *key));

        if (sc_json_get(param, *key))
            g_string_append_printf(text, "; %s %s", *key, value);
    }
}

static void append_line(GString *text, const char *label, const char *value)
{
    if (value)
        g_string_append_printf(text, "\n%s%s", label, value);
}

static void append_operation(GString *text, const ScJson *operation)
{
    const ScJson *params = sc_json_get(operation, "params");
    const ScJson *links = sc_json_get(operation, "links");

    append_line(text, "\n", sc_json_get_string(operation, "signature"));
    if (!sc_json_get_boolean(operation, "readOnly"))
        g_string_append(text, "  (write)");
    if (sc_json_get_boolean(operation, "learnedLoggedIn"))
        g_string_append(text, "  (needs a login)");
    append_line(text, "  ", sc_json_get_string(operation, "description"));
    for (size_t i = 0; i < sc_json_length(params); i++)
        append_param(text, sc_json_at(params, i));
    append_list(text, "\n  returns ", sc_json_get(operation, "returns"));
    append_line(text, "  pages by ", sc_json_get_string(sc_json_get(operation, "paging"), "param"));
    for (size_t i = 0; i < sc_json_length(links); i++) {
        const ScJson *to = sc_json_get(sc_json_at(links, i), "to");

        g_string_append_printf(text, "\n  links %s to %s.%s",
                               sc_json_get_string(sc_json_at(links, i), "from"),
                               sc_json_get_string(to, "op"), sc_json_get_string(to, "arg"));
    }
    append_list(text, "\n  the site may ignore ",
                sc_json_get(sc_json_get(operation, "unproven"), "params"));
    append_line(text, "  tested on ", sc_json_get_string(operation, "tested"));
    append_line(text, "  ", sc_json_get_string(operation, "note"));
}

static char *describe_ops(const ScJson *result)
{
    const ScJson *operations = sc_json_get(result, "operations");
    g_autoptr(GString) text = g_string_new(sc_json_get_string(result, "site"));

    if (!sc_json_get(result, "baseUrl"))
        return NULL;
    g_string_append_printf(text, "  %s", sc_json_get_string(result, "baseUrl"));
    append_line(text, "", sc_json_get_string(result, "description"));
    for (size_t i = 0; i < sc_json_length(operations); i++)
        append_operation(text, sc_json_at(operations, i));
    append_line(text, "\n", sc_json_get_string(result, "notes"));
    return sc_terminal_text(g_string_append_c(text, '\n')->str);
}

const ScAction sc_action_ops = {
    .name = "ops",
    .summary = "Show a site's operations, their arguments and its notes",
    .arguments = ops_arguments,
    .examples = SC_TEXTS("sitecall ops gitea", "sitecall ops gitea issues --schema"),
    .handler = run_ops,
    .rows_key = "operations",
    .describe = describe_ops,
    .choose_output = choose_output,
};
