/* The `mcp` command, which starts the MCP server or prints how to set up its clients. */
#include <unistd.h>

#include "action/arguments.h"
#include "base/clock.h"
#include "base/limits.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "mcp/config.h"
#include "mcp/server.h"
#include "spec/spec.h"
#include "store/store.h"

#define MAX_JOB_SECONDS 3600

static const ScArgument mcp_arguments[] = {
    {"allowWrites", SC_ARGUMENT_FLAG, NULL, "let the agent call operations that change a site"},
    {"allowPrivate", SC_ARGUMENT_FLAG, NULL,
     "let an agent's own URLs lead to loopback and private addresses"},
    {"allowSession", SC_ARGUMENT_LIST, "SITES",
     "let read_page and an agent's own operations use your sign-in to these sites",
     .names = SC_NAMES_SITE},
    {"sites", SC_ARGUMENT_LIST, "SITES",
     "offer each operation of these sites as a tool of its own; separate the names with commas",
     .names = SC_NAMES_SITE},
    {"recipes", SC_ARGUMENT_FLAG, NULL, "also offer the tools inspect, save, fetch and list"},
    {"jobAfter", SC_ARGUMENT_INTEGER, "SECONDS",
     "after this long, a call answers \"pending\" and goes on in the background; " G_STRINGIFY(
         SC_DEFAULT_JOB_SECONDS) " by default",
     .minimum = 1, .maximum = MAX_JOB_SECONDS},
    {"printConfig", SC_ARGUMENT_FLAG, NULL,
     "print how to add this server, with these options, to common clients"},
    {0},
};

/* Returns the names in a repeated flag, each of whose values may list several between commas. */
static char **split_names(const ScJson *lists)
{
    g_autofree char *joined = sc_json_join(lists, ",");
    g_auto(GStrv) parts = g_strsplit(joined, ",", -1);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();

    for (char **part = parts; *part; part++) {
        if (*g_strstrip(*part))
            g_strv_builder_add(names, *part);
    }
    return g_strv_builder_end(names);
}

/* Appends to `command` the flags that would give these arguments again. */
static void add_own_flags(ScJson *command, const ScJson *arguments)
{
    for (const ScArgument *argument = mcp_arguments; argument->name; argument++) {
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
    if (!runtime->program) {
        sc_fail(error, SC_ERROR_FAILED,
                "cannot find this program's own file, to start workers from");
        return NULL;
    }
    if (sc_json_get_boolean(arguments, "printConfig"))
        return print_config(runtime, arguments, error);

    g_auto(GStrv) sites = split_names(sc_json_get(arguments, "sites"));
    ScServerOptions options = {
        .input = STDIN_FILENO,
        .write = sc_console_write,
        .tools = {sc_json_get_boolean(arguments, "allowWrites"),
                  sc_json_get_boolean(arguments, "recipes"), sites},
        .job_after_ms =
            sc_json_get_integer(arguments, "jobAfter", SC_DEFAULT_JOB_SECONDS) * SC_SECOND_MS,
    };

    runtime->for_agent = true;
    runtime->allow_private = sc_json_get_boolean(arguments, "allowPrivate");
    runtime->allow_sessions = split_names(sc_json_get(arguments, "allowSession"));
    if (isatty(STDIN_FILENO))
        sc_console_say(NULL,
                       "Waiting for an MCP client. To set one up: sitecall mcp --print-config");
    if (!sc_mcp_serve(runtime, &options, error))
        return NULL;
    /* Standard output carries only the protocol, so this command's own result is not printed. */
    sc_console_end_output();
    return sc_json_new_object();
}

static char *describe_config(const ScJson *result)
{
    const ScJson *clients = sc_json_get(result, "clients");
    GString *text = g_string_new(NULL);

    for (size_t i = 0; i < sc_json_length(clients); i++) {
        const ScJson *client = sc_json_at(clients, i);

        g_string_append_printf(
            text, "%s%s, in %s:\n  %s\n", i > 0 ? "\n" : "", sc_json_get_string(client, "client"),
            sc_json_get_string(client, "where"), sc_json_get_string(client, "text"));
    }
    return g_string_free(text, false);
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
    .describe = describe_config,
    .choose_output = sc_command_choose_text,
};
