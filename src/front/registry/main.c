/* sitecall-registry: the options, and the maintainer's two commands. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/bytes.h"
#include "base/charset.h"
#include "base/clock.h"
#include "base/limits.h"
#include "base/url.h"
#include "registry/lifecycle.h"
#include "registry/server.h"
#include "share/identity.h"
#include "view/terminal.h"

#define DEFAULT_LISTEN "127.0.0.1:8787"
#define MAX_KEY_LIST_BYTES SC_MIB
#define MAX_WRITES_PER_MINUTE 1000000

static struct {
    char *data, *listen, *members, *maintainers, *client_header, *decision;
    char **origins;
    gboolean team, review, version;
    int writes_per_minute;
} flags = {.writes_per_minute = SC_DEFAULT_WRITES_PER_MINUTE};

static const GOptionEntry entries[] = {
    {"data", 0, 0, G_OPTION_ARG_FILENAME, &flags.data, "the folder that holds the catalog", "DIR"},
    {"listen", 0, 0, G_OPTION_ARG_FILENAME, &flags.listen,
     "where to listen; the default is " DEFAULT_LISTEN, "HOST:PORT"},
    {"team", 0, 0, G_OPTION_ARG_NONE, &flags.team, "make published reads live at once", NULL},
    {"allow-origin", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &flags.origins,
     "waive the https and naming rules for this origin; may repeat", "URL"},
    {"members", 0, 0, G_OPTION_ARG_FILENAME, &flags.members,
     "the only keys that may publish and report, one to a line", "FILE"},
    {"maintainers", 0, 0, G_OPTION_ARG_FILENAME, &flags.maintainers,
     "the keys that may use /v1/admin, one to a line", "FILE"},
    {"client-header", 0, 0, G_OPTION_ARG_FILENAME, &flags.client_header,
     "where the proxy in front puts the client's address", "NAME"},
    {"writes-per-minute", 0, 0, G_OPTION_ARG_INT, &flags.writes_per_minute,
     "the limit for one key, which the other limits follow", "N"},
    {"review", 0, 0, G_OPTION_ARG_NONE, &flags.review,
     "print the versions that wait for a maintainer, and exit", NULL},
    {"set", 0, 0, G_OPTION_ARG_FILENAME, &flags.decision,
     "make a version live, candidate, review, archived or blocked, and exit", "HASH=STATUS"},
    {"version", 0, 0, G_OPTION_ARG_NONE, &flags.version, "print the version, and exit", NULL},
    {0},
};

static volatile sig_atomic_t stopping;

static void stop(G_GNUC_UNUSED int number)
{
    stopping = true;
}

static bool parse_flags(int argc, char **argv, GError **error)
{
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);

    g_option_context_set_summary(context, "Serves a catalog of sitecall operations.");
    g_option_context_set_description(
        context,
        "Example:\n  sitecall-registry --data ./catalog --listen " DEFAULT_LISTEN " --team");
    g_option_context_add_main_entries(context, entries, NULL);
    if (!g_option_context_parse(context, &argc, &argv, error))
        return false;
    if (argc > 1)
        return sc_fail(error, SC_ERROR_INPUT, "unexpected argument \"%s\"", argv[1]);
    if (flags.writes_per_minute < 1 || flags.writes_per_minute > MAX_WRITES_PER_MINUTE)
        return sc_fail(error, SC_ERROR_INPUT, "--writes-per-minute must be from 1 to %d",
                       MAX_WRITES_PER_MINUTE);
    for (char **origin = flags.origins; origin && *origin; origin++) {
        g_autofree char *typed = *origin;

        if (!(*origin = sc_url_origin(typed)))
            return sc_fail(error, SC_ERROR_INPUT, "--allow-origin %s is not an http or https URL",
                           typed);
    }
    return flags.version || (flags.data && *flags.data) ||
           sc_fail(error, SC_ERROR_INPUT, "--data DIR is required");
}

/* A key starts its line; whatever follows it, and lines that start with #, are comments. */
static bool read_keys(const char *path, char ***keys, GError **error)
{
    g_autoptr(GBytes) bytes = path ? sc_file_read(path, MAX_KEY_LIST_BYTES, error) : NULL;

    if (!bytes)
        return !path;

    g_autoptr(GBytes) decoded = sc_charset_decode(bytes, NULL);
    size_t length = 0;
    const char *data = sc_bytes_data(decoded, &length);
    g_autofree char *text = g_strndup(data, length);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

    for (int i = 0; lines[i]; i++) {
        char *line = g_strstrip(lines[i]);

        line[strcspn(line, "# \t")] = '\0';

        g_autofree char *key = sc_public_key_normalise(line);

        if (key)
            g_strv_builder_add(builder, key);
        else if (*line)
            return sc_fail(error, SC_ERROR_INPUT, "%s, line %d: this is not a public key", path,
                           i + 1);
    }
    *keys = g_strv_builder_end(builder);
    return **keys || sc_fail(error, SC_ERROR_INPUT, "%s lists no key", path);
}

static bool print_queue(ScRegistry *registry, GError **error)
{
    g_autoptr(ScJson) queue = sc_lifecycle_queue(registry, error);
    g_autofree char *text = sc_json_to_pretty(queue);
    g_autofree char *shown = sc_terminal_text(text);

    return queue && puts(shown) >= 0;
}

static bool decide(ScRegistry *registry, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(flags.decision, "=", 2);

    return sc_lifecycle_decide(registry, parts[0], parts[0] ? parts[1] : NULL, sc_clock_now(),
                               error);
}

/* Splits HOST:PORT. Returns the host, without the brackets of an IPv6 address. */
static char *parse_listen(const char *text, guint64 *port, GError **error)
{
    const char *colon = strrchr(text, ':');
    size_t brackets = *text == '[';

    if (colon && colon > text + 2 * brackets &&
        g_ascii_string_to_unsigned(colon + 1, 10, 0, G_MAXUINT16, port, NULL))
        return g_strndup(text + brackets, (size_t)(colon - text) - 2 * brackets);
    sc_fail(error, SC_ERROR_INPUT, "--listen must be HOST:PORT, such as " DEFAULT_LISTEN);
    return NULL;
}

static bool serve(ScRegistry *registry, GError **error)
{
    const char *listen = flags.listen ? flags.listen : DEFAULT_LISTEN;
    guint64 port = 0;
    g_autofree char *host = parse_listen(listen, &port, error);

    if (!host)
        return false;
    if (flags.team && !flags.members && (!sc_host_is_loopback(host) || flags.client_header)) {
        sc_fail(error, SC_ERROR_INPUT,
                "--team needs --members unless only this machine can reach "
                "it, or anyone could publish live operations");
        return sc_advise(error, "list the members' keys in a file; `sitecall publish SITE` shows "
                                "each member theirs");
    }

    g_autoptr(ScServer) server =
        sc_server_new(registry, host, (int)port, flags.client_header, error);

    if (!server)
        return false;
    signal(SIGINT, stop);
    signal(SIGTERM, stop);
    signal(SIGPIPE, SIG_IGN);
    printf("listening on http://%.*s:%d\n", (int)(strrchr(listen, ':') - listen), listen,
           sc_server_port(server));
    fflush(stdout);
    sc_server_run(server, &stopping);
    return true;
}

static bool run(GError **error)
{
    g_auto(GStrv) members = NULL;
    g_auto(GStrv) maintainers = NULL;

    if (flags.version)
        return puts("sitecall-registry " SC_VERSION) >= 0;
    if (!read_keys(flags.members, &members, error) ||
        !read_keys(flags.maintainers, &maintainers, error))
        return false;

    ScRegistryOptions options = {flags.team, flags.origins, members, maintainers,
                                 flags.writes_per_minute};
    g_autoptr(ScRegistry) registry = sc_registry_open(flags.data, &options, error);

    if (!registry)
        return false;
    if (flags.review)
        return print_queue(registry, error);
    return flags.decision ? decide(registry, error) : serve(registry, error);
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;

    if (parse_flags(argc, argv, &error) && run(&error))
        return EXIT_SUCCESS;
    if (error)
        fprintf(stderr, "sitecall-registry: %s\nnext: %s\n", error->message,
                sc_error_advice(error) ? sc_error_advice(error) : "see `sitecall-registry --help`");
    return EXIT_FAILURE;
}
