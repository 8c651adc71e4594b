#include "mcp/config.h"

#include "base/shell.h"

typedef struct {
    const char *name;
    const char *adding_command; /* for a client that is set up by a command */
    const char *file;           /* for any other client, its settings file */
    const char *servers_key;    /* the member of that file that lists the servers */
    const char *type;           /* what it calls a server that it starts, if it must be told */
} Client;

static const Client clients[] = {
    {"Claude Code", "claude mcp add --scope user sitecall --"},
    {"Codex", "codex mcp add sitecall --"},
    {"Gemini CLI", NULL, "~/.gemini/settings.json", "mcpServers"},
    {"VS Code", NULL, ".vscode/mcp.json", "servers", "stdio"},
    {"Cursor", NULL, "~/.cursor/mcp.json", "mcpServers"},
    {"Claude Desktop", NULL, "claude_desktop_config.json (Settings, Developer, Edit Config)",
     "mcpServers"},
};

static char *shell_line(const Client *client, const char *const *command)
{
    GString *line = g_string_new(client->adding_command);

    for (; *command; command++) {
        g_autofree char *word = sc_shell_word(*command);

        g_string_append_printf(line, " %s", word);
    }
    return g_string_free(line, false);
}

static char *settings_text(const Client *client, const char *const *command)
{
    g_autoptr(ScJson) settings = sc_json_new_object();
    ScJson *server =
        sc_json_set_object(sc_json_set_object(settings, client->servers_key), "sitecall");

    sc_json_set_string(server, "type", client->type);
    sc_json_set_string(server, "command", command[0]);
    sc_json_set_strv(server, "args", command + 1);
    return sc_json_to_string(settings);
}

ScJson *sc_mcp_configurations(const char *const *command)
{
    ScJson *configurations = sc_json_new_array();

    for (size_t i = 0; i < G_N_ELEMENTS(clients); i++) {
        const Client *client = &clients[i];
        ScJson *configuration = sc_json_append_object(configurations);
        g_autofree char *text =
            client->file ? settings_text(client, command) : shell_line(client, command);

        sc_json_set_string(configuration, "client", client->name);
        sc_json_set_string(configuration, "where", client->file ? client->file : "a terminal");
        sc_json_set_string(configuration, "text", text);
    }
    return configurations;
}

/* In each text, {url} and {variable} are filled in. */
static const struct {
    const char *name;
    const char *file; /* NULL for a command */
    const char *text;
} http_clients[] = {
    {"Claude Code", NULL,
     "claude mcp add --transport http sitecall {url} --header \"Authorization: Bearer "
     "${variable}\""},
    {"Codex", NULL, "codex mcp add sitecall --url {url} --bearer-token-env-var {variable}"},
    {"Cursor", "~/.cursor/mcp.json",
     "{\"mcpServers\":{\"sitecall\":{\"url\":{url},\"headers\":{\"Authorization\":\"Bearer "
     "${env:{variable}}\"}}}}"},
};

ScJson *sc_mcp_http_configurations(const char *url, const char *variable)
{
    ScJson *configurations = sc_json_new_array();
    g_autoptr(ScJson) string = sc_json_new_string(url);

    for (size_t i = 0; i < G_N_ELEMENTS(http_clients); i++) {
        const char *file = http_clients[i].file;
        ScJson *configuration = sc_json_append_object(configurations);
        g_autofree char *quoted = file ? sc_json_to_string(string) : sc_shell_word(url);
        g_autoptr(GString) text = g_string_new(http_clients[i].text);

        g_string_replace(text, "{variable}", variable, 0);
        g_string_replace(text, "{url}", quoted, 0);
        sc_json_set_string(configuration, "client", http_clients[i].name);
        sc_json_set_string(configuration, "where", file ? file : "a terminal");
        sc_json_set_string(configuration, "text", text->str);
    }
    return configurations;
}
