/* The commands sites and list. */
#include "action/commands/commands.h"
#include "base/text.h"
#include "catalog/listing.h"
#include "view/terminal.h"

#define NAME_WIDTH 20

static ScJson *run_sites(ScRuntime *runtime, const ScJson *arguments G_GNUC_UNUSED, GError **error)
{
    ScStore *store = sc_runtime_store(runtime, error);
    g_autoptr(ScJson) sites = store ? sc_listing_sites(store, error) : NULL;
    ScJson *result = sites ? sc_json_new_object() : NULL;

    if (result)
        sc_json_set(result, "sites", sites);
    return result;
}

/* Neighbouring operations that were tested on the same thing share a line. */
static void append_tests(GString *text, const ScJson *tests)
{
    const char *previous = NULL;

    for (size_t i = 0; i < sc_json_length(tests); i++) {
        const char *source = sc_json_string(sc_json_at(tests, i));

        if (sc_text_equal(source, previous))
            g_string_append(text, ", ");
        else
            g_string_append_printf(text, "\n    tested on %s: ", source);
        g_string_append(text, sc_json_key_at(tests, i));
        previous = source;
    }
}

/* Lists the sites, with a heading wherever their source or note changes. */
static char *describe_sites(const ScJson *result)
{
    const ScJson *sites = sc_json_get(result, "sites");
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree char *heading = NULL;

    for (size_t i = 0; i < sc_json_length(sites); i++) {
        const ScJson *site = sc_json_at(sites, i);
        const char *note = sc_json_get_string(site, "note");
        const char *fault = sc_json_get_string(site, "error");
        g_autofree char *own =
            g_strjoin(", ", fault ? "unreadable" : sc_json_get_string(site, "source"), note, NULL);

        if (!sc_text_equal(own, heading))
            g_string_append_printf(text, "%s%s:\n", i ? "\n" : "", own);
        g_string_append_printf(text, "  %-*s %3" G_GINT64_FORMAT " ops  %s", NAME_WIDTH,
                               sc_json_get_string(site, "name"),
                               sc_json_get_integer(site, "operations", 0),
                               fault ? fault : sc_json_get_string(site, "baseUrl"));
        append_tests(text, sc_json_get(site, "tested"));
        g_string_append_c(text, '\n');
        g_free(heading);
        heading = g_steal_pointer(&own);
    }
    return sc_terminal_text(text->str);
}

const ScAction sc_action_sites = {
    .name = "sites",
    .summary = "List the sites that can be called",
    .description = "Your own sites and those that you pulled come first, then the public ones that "
                   "come with sitecall. Nothing is sent.",
    .examples = SC_TEXTS("sitecall sites", "sitecall sites -o csv"),
    .handler = run_sites,
    .rows_key = "sites",
    .describe = describe_sites,
};

static ScJson *run_list(ScRuntime *runtime, const ScJson *arguments G_GNUC_UNUSED, GError **error)
{
    ScStore *store = sc_runtime_store(runtime, error);

    return store ? sc_listing_tasks(store, error) : NULL;
}

static char *describe_list(const ScJson *result)
{
    g_autofree char *lines = sc_json_join(sc_json_get(result, "tasks"), "\n");

    return g_strdup_printf("Data: %s\n%s", sc_json_get_string(result, "root"), lines);
}

const ScAction sc_action_list = {
    .name = "list",
    .summary = "List your reads as SITE/NAME, the form that fetch takes",
    .examples = SC_TEXTS("sitecall list"),
    .handler = run_list,
    .rows_key = "tasks",
    .describe = describe_list,
    .default_output = SC_OUTPUT_TABLE,
    .coded_errors = true,
};
