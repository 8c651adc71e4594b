/* The `mcp` command, which starts the MCP server or prints how to set up its clients. */
#include <unistd.h>

#include "action/arguments.h"
#include "base/limits.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/server_flags.h"
#include "mcp/config.h"
#include "mcp/server.h"
#include "spec/spec.h"
#include "store/store.h"

static const ScArgument mcp_arguments[] = {
    {.group = sc_server_arguments},
    {"sites", SC_ARGUMENT_LIST, "SITES",
     "offer each operation of these sites as a tool of its own; separate the names with commas",
     .names = SC_NAMES_SITE},
    {"recipes", SC_ARGUMENT_FLAG, NULL, "also offer the tools inspect, save, fetch and list"},
    {"printConfig", SC_ARGUMENT_FLAG, NULL,
     "print how to add this server, with these options, to common clients"},
    {0},
};

/* Appends to `command` the flags that would give these arguments again. */
static void add_own_flags(ScJson *command, const ScJson *arguments)
{
    g_autoptr(GPtrArray) declared = sc_arguments_flatten(mcp_arguments);

    for (guint number = 0; number < declared->len; number++) {
        const ScArgument *argument = declared->pdata[number];
        const ScJson *value = sc_json_get(arguments, argument->name);
        g_autofree char *flag = sc_argument_spell(argument, SC_SPELL_AS_FLAG);

        if (sc_json_is_true(value))
            sc_json_append_string(command, flag);
        if (sc_json_is(value, SC_JSON_NUMBER))
            sc_json_append_printf(command, "%s=%s", flag, sc_json_scalar_text(value));
        for (size_t i = 0; i < sc_json_length(value); i++)
            sc_json_append_printf(command, "%s=%s", flag, sc_json_string(sc_json_at(value, i)));
    }
}

static ScJson *print_config(ScRuntime *runtime, const ScJson *arguments, GError **error)
{
    ScStore *store = sc_runtime_store(runtime, error);

    if (!store)
        return NULL;

    g_autoptr(ScJson) command = sc_json_new_array();
    g_autoptr(ScJson) serving = sc_json_copy(arguments);

    sc_json_append_string(command, runtime->program);
    sc_json_append_string(command, "mcp");
    sc_json_remove(serving, "printConfig");
    add_own_flags(command, serving);
    /* A client will not start the server with this shell's variables, so the home is named. */
    if (runtime->home || g_getenv("SITECALL_HOME") || g_getenv("XDG_DATA_HOME"))
        sc_json_append_printf(command, "--data-dir=%s", sc_store_home(store));
    if (runtime->max_tier != SC_MAX_TIER)
        sc_json_append_printf(command, "--max-tier=%d", runtime->max_tier);
    if (runtime->timeout_ms != SC_DEFAULT_TIMEOUT_MS)
        sc_json_append_printf(command, "--timeout=%" G_GINT64_FORMAT "ms", runtime->timeout_ms);
    if (runtime->no_log)
        sc_json_append_string(command, "--no-log");

    g_auto(GStrv) words = sc_json_to_strv(command);
    g_autoptr(ScJson) clients = sc_mcp_configurations((const char *const *)words);
    ScJson *result = sc_json_new_object();

    sc_json_set(result, "clients", clients);
    if (g_getenv("SITECALL_KEY") || g_getenv("XDG_CONFIG_HOME"))
        sc_json_append_printf(sc_json_set_array(result, "warnings"),
                              "the server needs this shell's %s to find the home's key: set it in "
                              "the client's configuration",
                              g_getenv("SITECALL_KEY") ? "SITECALL_KEY" : "XDG_CONFIG_HOME");
    return result;
}

static ScJson *run_mcp(ScRuntime *runtime, const ScJson *arguments, GError **error)
{
    if (!sc_server_flags_apply(runtime, arguments, error))
        return NULL;
    if (sc_json_get_boolean(arguments, "printConfig"))
        return print_config(runtime, arguments, error);

    g_auto(GStrv) sites = sc_server_flags_names(sc_json_get(arguments, "sites"));
    const ScGrant grant = {
        .writes = sc_json_get_boolean(arguments, "allowWrites"), .installs = true, .learns = true};
    ScServerOptions options = {
        .input = STDIN_FILENO,
        .write = sc_console_write,
        .tools = {&grant, sc_json_get_boolean(arguments, "recipes"), sites},
        .job_after_ms = sc_server_flags_patience_ms(arguments),
    };

    if (isatty(STDIN_FILENO))
        sc_console_say(NULL,
                       "Waiting for an MCP client. To set one up: sitecall mcp --print-config");
    if (!sc_mcp_serve(runtime, &options, error))
        return NULL;
    /* Standard output carries only the protocol, so this command's own result is not printed. */
    sc_console_end_output();
    return sc_json_new_object();
}

const ScAction sc_command_mcp = {
    .name = "mcp",
    .summary = "Serve agents over MCP, on standard input and output",
    .description =
        "An agent's arguments may come from a hostile page, so by default it cannot write to a "
        "site, its own URLs cannot lead to private addresses, and the operations that it makes do "
        "not get your sign-ins. The operations that you installed work as they do for you.",
    .arguments = mcp_arguments,
    .examples = SC_TEXTS("sitecall mcp --print-config",
                         "sitecall mcp --sites gitea,wikipedia --allow-writes"),
    .handler = run_mcp,
    .describe = sc_server_flags_describe_config,
    .choose_output = sc_command_choose_text,
};
