/* The tools that find, describe, learn and sign in to sites. */
#include "action/commands/commands.h"
#include "action/follow.h"
#include "base/text.h"
#include "catalog/listing.h"
#include "catalog/pull.h"
#include "mcp/tools.h"

static ScJson *run_list_sites(ScRuntime *runtime, const ScJson *arguments,
                              GError **error G_GNUC_UNUSED)
{
    return sc_action_run(&sc_action_sites, runtime, arguments);
}

const ScTool sc_tool_list_sites = {
    {"list_sites", "List the sites whose operations can be called.", .handler = run_list_sites},
    SC_TOOL_LOCAL,
};

/* Drops the `params` of operations that match no word of the query, to keep the answer short. Their
 * signatures still name the arguments. */
static void shorten_unmatched(const ScJson *operations)
{
    for (size_t i = 0; i < sc_json_length(operations); i++) {
        ScJson *operation = sc_json_at(operations, i);

        if (sc_json_length(sc_json_get(operation, "matched")) == 0)
            sc_json_remove(operation, "params");
    }
}

static ScJson *run_find_sites(ScRuntime *runtime, const ScJson *arguments,
                              GError **error G_GNUC_UNUSED)
{
    ScJson *result = sc_action_run(&sc_action_search, runtime, arguments);
    const ScJson *matches = sc_json_get(result, "matches");

    for (size_t i = 0; i < sc_json_length(matches); i++)
        shorten_unmatched(sc_json_get(sc_json_at(matches, i), "operations"));
    return result;
}

const ScTool sc_tool_find_sites = {
    {"find_sites",
     "Search the installed and shared operations; do this before learn_site. A match may be "
     "partial, so check its domain and the query words that it lacks (`unmatched`).",
     .arguments = (const ScArgument[]){{"query", SC_ARGUMENT_TEXT,
                                        .help = "words, a domain or a URL", .required = true},
                                       {0}},
     .handler = run_find_sites},
    SC_TOOL_READS,
};

static ScJson *prepare_link(ScRuntime *runtime, const ScJson *arguments, GError **error)
{
    g_autoptr(ScJson) link = sc_json_copy(sc_json_get(arguments, "prepare"));

    sc_json_set(link, "site", sc_json_get(arguments, "site"));

    g_autoptr(ScJson) call = sc_action_follow.handler(runtime, link, error);

    if (!call)
        return NULL;
    if (!sc_json_get_boolean(call, "readOnly")) {
        sc_fail(error, SC_ERROR_INPUT, "that link leads to a write, and only reads are prepared");
        return NULL;
    }

    ScJson *result = sc_json_new_object();
    ScJson *next_call = sc_json_set_object(result, "nextCall");

    sc_json_remove(call, "readOnly");
    sc_json_set_string(next_call, "tool", sc_tool_call_operation.action.name);
    sc_json_set(next_call, "args", call);
    return result;
}

static ScJson *run_list_operations(ScRuntime *runtime, const ScJson *arguments, GError **error)
{
    if (sc_json_get(arguments, "prepare"))
        return prepare_link(runtime, arguments, error);

    g_autoptr(ScSite) site =
        sc_pull_if_missing(runtime, sc_json_get_string(arguments, "site"), error);

    if (!site)
        return NULL;
    return sc_listing_with_schemas(sc_runtime_store(runtime, NULL), site,
                                   sc_json_get_string(arguments, "op"), error);
}

static const ScArgument list_operations_arguments[] = {
    {"site", SC_ARGUMENT_TEXT, .required = true},
    {"op", SC_ARGUMENT_TEXT, .help = "show only this operation"},
    {"prepare", SC_ARGUMENT_PAIRS,
     .help = "instead of listing, follow one of an operation's `links`: the answer's nextCall is "
             "the call to make",
     .members = sc_follow_arguments},
    {0},
};

const ScTool sc_tool_list_operations = {
    {"list_operations",
     "List a site's operations with their arguments, fields, paging and links, and notes on the "
     "site. Read this before calling one. A site from find_sites is installed if it is not yet.",
     .arguments = list_operations_arguments, .handler = run_list_operations},
    SC_TOOL_READS,
};

static ScJson *run_site_status(ScRuntime *runtime, const ScJson *arguments,
                               GError **error G_GNUC_UNUSED)
{
    return sc_action_run(&sc_action_status, runtime, arguments);
}

const ScTool sc_tool_site_status = {
    {"site_status",
     "Show recent calls and known problems, such as a failing operation or a pause after a rate "
     "limit. Sends nothing.",
     .arguments = (const ScArgument[]){{"site", SC_ARGUMENT_TEXT}, {0}},
     .handler = run_site_status},
    SC_TOOL_LOCAL,
};

static ScJson *run_login(ScRuntime *runtime, const ScJson *arguments, GError **error G_GNUC_UNUSED)
{
    g_autoptr(ScJson) login = sc_json_new_object();

    sc_json_set(login, "site", sc_json_get(arguments, "site"));
    if (sc_text_equal(sc_json_get_string(arguments, "mode"), "window"))
        sc_json_set_boolean(login, "window", true);
    return sc_action_run(&sc_action_login, runtime, login);
}

static const ScArgument login_arguments[] = {
    {"site", SC_ARGUMENT_TEXT, .required = true},
    {"mode", SC_ARGUMENT_TEXT, .choices = SC_TEXTS("import", "window")},
    {0},
};

const ScTool sc_tool_login = {
    {"login",
     "Sign in to a site again. Mode `import` (the default) repeats the way that the user chose "
     "before; `window` opens a browser for the user to sign in by hand. Never ask for a password.",
     .arguments = login_arguments, .handler = run_login},
    SC_TOOL_INSTALLS,
};

/* Runs a command without `maxChars`, which only the tool takes and sc_action_run() applies. */
static ScJson *run_unviewed(const ScAction *action, ScRuntime *runtime, const ScJson *arguments)
{
    g_autoptr(ScJson) command = sc_json_copy(arguments);

    sc_json_remove(command, "maxChars");
    return sc_action_run(action, runtime, command);
}

static ScJson *run_learn_site(ScRuntime *runtime, const ScJson *arguments,
                              GError **error G_GNUC_UNUSED)
{
    ScJson *result = run_unviewed(&sc_action_learn, runtime, arguments);
    const ScJson *alternatives = sc_json_get(result, "alternatives");

    /* Capture ids and flags are of no use to an agent, nor is a preview beside the rows
     * themselves. */
    sc_json_remove(result, "captures");
    for (size_t i = 0; i < sc_json_length(alternatives); i++)
        sc_json_remove(sc_json_at(alternatives, i), "flags");
    if (sc_json_get(result, "data"))
        sc_json_remove(result, "preview");
    return result;
}

static const ScArgument learn_site_arguments[] = {
    {"url", SC_ARGUMENT_TEXT, .help = "the page, with {name} for each input, as in ?q={q}",
     .required = true},
    {"search", SC_ARGUMENT_TEXT, .help = "a word to try in the page's search box; the param is q"},
    {"fill", SC_ARGUMENT_PAIRS,
     .help = "a value for each form field, by its label; each is a param"},
    {"args", SC_ARGUMENT_PAIRS, .help = "a value for each input that has results on the site"},
    {"args2", SC_ARGUMENT_PAIRS, .help = "a second set of values, with other results"},
    {"args3", SC_ARGUMENT_PAIRS, .help = "the values that you want rows for; by default, args"},
    {"site", SC_ARGUMENT_TEXT, .help = "a name for the site"},
    {"op", SC_ARGUMENT_TEXT, .help = "a name for the operation"},
    {"want", SC_ARGUMENT_PAIRS,
     .help =
         "to choose the rows: each field's name, with its text in one row of the page for args"},
    {"choose", SC_ARGUMENT_INTEGER, .help = "after a failure with `choices`: the one to take",
     .minimum = 1, .maximum = SC_NO_MAXIMUM},
    {"steps", SC_ARGUMENT_RECORDS,
     .help = "what to do on the page, each {action: click|fill|press|select|wait|goto, selector, "
             "value}"},
    {"paging", SC_ARGUMENT_TEXT,
     .help =
         "only if paging is not found: the page number's param, or param=path of the next cursor"},
    {.group = sc_tool_cap_argument},
    {0},
};

const ScTool sc_tool_learn_site = {
    {"learn_site",
     "Make a new read operation from a page, for call_operation to use from then on, and answer "
     "with its rows. Use it for a page that you will read again. If the rows are wrong, learn "
     "again with `want`.",
     .arguments = learn_site_arguments, .handler = run_learn_site, .rows_key = "data",
     .viewed = true},
    SC_TOOL_INSTALLS,
};

static ScJson *run_read_page(ScRuntime *runtime, const ScJson *arguments,
                             GError **error G_GNUC_UNUSED)
{
    ScJson *result = run_unviewed(&sc_action_read, runtime, arguments);

    /* The coded error and the log's id belong to the command line's `read`; other tools have
     * neither. */
    sc_json_remove(result, "error");
    sc_json_remove(result, "runId");
    return result;
}

static const ScArgument read_page_arguments[] = {
    {"url", SC_ARGUMENT_TEXT, .required = true},
    {"format", SC_ARGUMENT_TEXT, .help = "markdown keeps links",
     .choices = SC_TEXTS("text", "markdown")},
    {.group = sc_tool_cap_argument},
    {0},
};

const ScTool sc_tool_read_page = {
    {"read_page",
     "Get the main text of one web page, without its menus. Use it for a page that you need only "
     "once.",
     .arguments = read_page_arguments, .handler = run_read_page, .rows_key = "text",
     .viewed = true},
    SC_TOOL_READS,
};
