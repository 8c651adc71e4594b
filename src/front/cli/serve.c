/* The `serve` command, which starts the HTTP server or prints how to set up its MCP clients. */
#include <string.h>
#include <unistd.h>

#include "base/url.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/server_flags.h"
#include "mcp/config.h"
#include "serve/server.h"
#include "store/server_tokens.h"

#define MAX_CONCURRENT 10000

static const ScArgument serve_arguments[] = {
    {"host", SC_ARGUMENT_TEXT, "ADDRESS", "where to listen; " SC_DEFAULT_HOST " by default"},
    {"port", SC_ARGUMENT_INTEGER, "N",
     G_STRINGIFY(SC_DEFAULT_PORT) " by default; 0 takes a free one", .minimum = 0,
     .maximum = G_MAXUINT16},
    {"sites", SC_ARGUMENT_LIST, "SITES",
     "let callers see and call only these sites; separate the names with commas",
     .names = SC_NAMES_SITE},
    {"noLearn", SC_ARGUMENT_FLAG, NULL, "do not let callers learn operations"},
    {.group = sc_server_arguments},
    {"cors", SC_ARGUMENT_LIST, "ORIGIN", "let the pages of this origin call the server"},
    {"publicUrl", SC_ARGUMENT_TEXT, "URL", "the address at which a proxy offers this server"},
    {"maxConcurrent", SC_ARGUMENT_INTEGER, "N",
     "refuse calls while this many are in progress; " G_STRINGIFY(
         SC_DEFAULT_CONCURRENT) " by default",
     .minimum = 1, .maximum = MAX_CONCURRENT},
    {"forParent", SC_ARGUMENT_FLAG, NULL,
     "serve only the program that started this one, with your own rights: print a new token, log "
     "nothing, and stop when standard input ends"},
    {"printConfig", SC_ARGUMENT_FLAG, NULL, "print how to add this server to common MCP clients"},
    {0},
};

typedef struct {
    const char *public_url;
    const char *token_file;
    const char *token; /* set if it is to be printed */
} Announcement;

static void announce(const char *url, void *data)
{
    const Announcement *announcement = data;
    const char *base = announcement->public_url ? announcement->public_url : url;
    g_autoptr(ScJson) facts = sc_json_new_object();
    g_autoptr(GString) line = g_string_new(NULL);

    sc_json_set_boolean(facts, "ok", true);
    sc_json_set_string(facts, "url", url);
    sc_json_set_printf(facts, "mcp", "%s/mcp", base);
    sc_json_set_printf(facts, "openapi", "%s/openapi.json", base);
    sc_json_set_string(facts, "tokenFile", announcement->token_file);
    sc_json_set_string(facts, "token", announcement->token);
    sc_json_write(line, facts);
    g_string_append_c(line, '\n');
    sc_console_write(line->str, line->len);
}

static void write_log(const char *lines, void *unused G_GNUC_UNUSED)
{
    sc_console_say(NULL, lines);
}

/* Returns the origins as a browser writes them. */
static char **read_origins(const ScJson *given, GError **error)
{
    g_auto(GStrv) origins = sc_server_flags_names(given);

    for (char **origin = origins; *origin; origin++) {
        g_autofree char *text = *origin;

        *origin = sc_url_origin(text);
        if (!*origin) {
            *origin = g_steal_pointer(&text);
            sc_fail(error, SC_ERROR_INPUT, "--cors takes an origin, such as https://app.example");
            return NULL;
        }
    }
    return g_steal_pointer(&origins);
}

static bool read_public_url(const char *given, char **public_url, GError **error)
{
    g_autoptr(ScUrl) url = given ? sc_url_parse(given, error) : NULL;

    if (!url) {
        g_prefix_error(error, "--public-url: ");
        return !given;
    }
    *public_url =
        g_strdup_printf("%s%.*s", url->origin,
                        (int)strlen(url->path) - g_str_has_suffix(url->path, "/"), url->path);
    return true;
}

static ScJson *print_config(const ScServeOptions *options)
{
    g_autofree char *url = options->public_url
                               ? g_strconcat(options->public_url, "/mcp", NULL)
                               : g_strdup_printf("http://%s:%d/mcp", options->host, options->port);
    g_autoptr(ScJson) clients = sc_mcp_http_configurations(url, SC_TOKEN_VARIABLE);
    ScJson *result = sc_json_new_object();

    sc_json_set(result, "clients", clients);
    return result;
}

static ScJson *start(ScRuntime *runtime, ScServeOptions options, bool for_parent, GError **error)
{
    g_autofree char *token_file = NULL;
    g_autofree char *token =
        for_parent ? sc_server_token_new() : sc_server_token_main(&token_file, error);
    Announcement announcement = {options.public_url, token_file, for_parent ? token : NULL};

    if (for_parent && !sc_host_is_loopback(options.host)) {
        sc_fail(error, SC_ERROR_INPUT, "--for-parent listens only on loopback");
        return NULL;
    }
    runtime->for_agent = !for_parent;
    options.token = token;
    options.lifeline = for_parent ? STDIN_FILENO : -1;
    options.listening = announce;
    options.log = for_parent ? NULL : write_log;
    options.user_data = &announcement;
    if (!token || !sc_runtime_store(runtime, error) || !sc_serve(runtime, &options, error))
        return NULL;
    /* Being told to stop is how a server ends well. */
    sc_console_signal = 0;
    sc_console_end_output();
    return sc_json_new_object();
}

static ScJson *run_serve(ScRuntime *runtime, const ScJson *arguments, GError **error)
{
    const char *host = sc_json_get_string(arguments, "host");
    g_autofree char *public_url = NULL;
    g_auto(GStrv) origins = read_origins(sc_json_get(arguments, "cors"), error);
    g_auto(GStrv) sites = NULL;

    if (!origins || !sc_server_flags_sites(arguments, &sites, error) ||
        !read_public_url(sc_json_get_string(arguments, "publicUrl"), &public_url, error) ||
        !sc_server_flags_apply(runtime, arguments, error))
        return NULL;

    const ScServeOptions options = {
        .host = host ? host : SC_DEFAULT_HOST,
        .port = (int)sc_json_get_integer(arguments, "port", SC_DEFAULT_PORT),
        .public_url = public_url,
        .cors_origins = origins,
        .grant = {.sites = sites,
                  .writes = sc_json_get_boolean(arguments, "allowWrites"),
                  .installs = true,
                  .learns = !sc_json_get_boolean(arguments, "noLearn")},
        .max_concurrent = sc_json_get_integer(arguments, "maxConcurrent", SC_DEFAULT_CONCURRENT),
        .job_after_ms = sc_server_flags_patience_ms(arguments),
    };

    if (sc_json_get_boolean(arguments, "printConfig"))
        return print_config(&options);
    return start(runtime, options, sc_json_get_boolean(arguments, "forParent"), error);
}

static ScOutput choose_output(const ScJson *arguments)
{
    return sc_json_get_boolean(arguments, "printConfig") ? SC_OUTPUT_TABLE : SC_OUTPUT_DEFAULT;
}

const ScAction sc_command_serve = {
    .name = "serve",
    .summary = "Serve programs and agents over HTTP: REST, MCP, OpenAPI and a page",
    .description =
        "Prints one line of JSON with its address and its token's file, and then logs a line for "
        "each request to standard error. Every request needs the token: " SC_TOKEN_VARIABLE ", or "
        "else a file that is made at the first start.\n\n"
        "Callers are held to the rules for agents: they cannot write to a site, their own URLs "
        "cannot lead to private addresses, and the operations that they make do not get your "
        "sign-ins.",
    .arguments = serve_arguments,
    .examples =
        SC_TEXTS("sitecall serve", "sitecall serve --sites gitea --allow-writes --port 9000",
                 "sitecall serve --print-config"),
    .handler = run_serve,
    .describe = sc_server_flags_describe_config,
    .choose_output = choose_output,
};
