#include "catalog/search.h"

#include "action/commands/commands.h"
#include "share/relevance.h"
#include "view/readable.h"

static const ScArgument search_arguments[] = {
    {"query", SC_ARGUMENT_LIST, "WORDS", "words, a domain or a URL", .positional = true,
     .required = true},
    {"limit", SC_ARGUMENT_INTEGER, "N", "the most sites to show", .minimum = 1,
     .maximum = SC_MAX_MATCHES},
    {0},
};

static ScJson *run_search(ScRuntime *runtime, const ScJson *arguments, GError **error)
{
    g_autofree char *query = sc_json_join(sc_json_get(arguments, "query"), " ");

    return sc_catalog_search(
        runtime, query, (size_t)sc_json_get_integer(arguments, "limit", SC_DEFAULT_MATCHES), error);
}

static void append_detail(GString *text, const char *before, const char *detail)
{
    if (detail && *detail)
        g_string_append_printf(text, "%s%s", before, detail);
}

static void append_match(GString *text, const ScJson *match)
{
    const ScJson *operations = sc_json_get(match, "operations");
    const char *base = sc_json_get_string(match, "baseUrl");
    g_autofree char *unmatched = sc_json_join(sc_json_get(match, "unmatched"), ", ");

    append_detail(text, "", sc_json_get_string(match, "name"));
    append_detail(text, "  ",
                  !sc_json_get_boolean(match, "needsBase") ? sc_json_get_string(match, "domain")
                  : base                                   ? base
                                                           : "for your own server, with --base");
    append_detail(text, ", ", sc_json_get_string(match, "source"));
    append_detail(text, ", ", sc_json_get_string(match, "note"));
    append_detail(text, "\n  ", sc_json_get_string(match, "description"));
    append_detail(text, "\n  does not match: ", unmatched);
    for (size_t i = 0; i < sc_json_length(operations); i++)
        append_detail(text, "\n    ", sc_json_get_string(sc_json_at(operations, i), "signature"));
    g_string_append(text, "\n\n");
}

static char *describe_search(const ScJson *result)
{
    const ScJson *matches = sc_json_get(result, "matches");
    g_autoptr(GString) text = g_string_new(sc_json_length(matches) ? "" : "Nothing matches.\n");

    for (size_t i = 0; i < sc_json_length(matches); i++)
        append_match(text, sc_json_at(matches, i));
    if (sc_json_get(result, "registryError"))
        g_string_append_printf(text, "Only this machine was searched: %s\n",
                               sc_json_get_string(result, "registryError"));
    return sc_terminal_text(text->str);
}

const ScAction sc_action_search = {
    .name = "search",
    .summary = "Find operations: your own, bundled and in the registry",
    .description = "A site need not match every word: each result says which words it lacks. The "
                   "registry that SITECALL_REGISTRY names is asked too. A URL or HOST:PORT that "
                   "matches no site is loaded, to see whether bundled software runs there.",
    .arguments = search_arguments,
    .examples = SC_TEXTS("sitecall search books by author", "sitecall search news.ycombinator.com"),
    .handler = run_search,
    .rows_key = "matches",
    .describe = describe_search,
};
