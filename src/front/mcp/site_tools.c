/* The tools that find, describe, learn and sign in to sites. */
#include "action/commands/commands.h"
#include "action/run.h"
#include "base/text.h"
#include "catalog/listing.h"
#include "catalog/pull.h"
#include "catalog/recognise.h"
#include "mcp/tools.h"
#include "proof/lead.h"
#include "spec/params.h"
#include "spec/site.h"

static ScJson *run_list_sites(ScRuntime *runtime, const ScJson *arguments,
                              GError **error G_GNUC_UNUSED)
{
    return sc_action_run(&sc_action_sites, runtime, arguments);
}

const ScTool sc_tool_list_sites = {
    {"list_sites", "List the sites that can be called.", .handler = run_list_sites},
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
     "Search the installed and shared operations; do this before learn_site. A server's URL finds "
     "the software that it runs. Check a match's domain and its `unmatched` words.",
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

/* An address is an agent's first look at a site. It gets the schemas by asking for one `op`. */
static void keep_signatures(ScJson *listing, const ScSite *site)
{
    g_autoptr(ScJson) whole = sc_json_ref(sc_json_get(listing, "operations"));
    ScJson *operations = sc_json_set_array(listing, "operations");

    for (size_t i = 0; i < sc_json_length(whole); i++) {
        const ScJson *entry = sc_json_at(whole, i);
        g_autofree char *signature = sc_operation_signature(
            sc_site_find_operation(site, sc_json_get_string(entry, "name"), NULL));
        ScJson *brief = sc_json_append_object(operations);

        sc_json_set(brief, "name", sc_json_get(entry, "name"));
        sc_json_set_string(brief, "signature", signature);
        sc_json_merge_keys(brief, entry, SC_TEXTS("description", "readOnly", "returns", "paging"));
    }
}

static ScJson *run_list_operations(ScRuntime *runtime, const ScJson *arguments, GError **error)
{
    if (sc_json_get(arguments, "prepare"))
        return prepare_link(runtime, arguments, error);

    g_autoptr(ScSite) site =
        sc_pull_if_missing(runtime, sc_json_get_string(arguments, "site"), error);

    if (!site)
        return NULL;

    const char *op = sc_json_get_string(arguments, "op");
    ScJson *listing = sc_listing_with_schemas(sc_runtime_store(runtime, NULL), site, op, error);

    if (listing && !op && sc_names_a_server(sc_json_get_string(arguments, "site")))
        keep_signatures(listing, site);
    return listing;
}

static const ScArgument list_operations_arguments[] = {
    {"site", SC_ARGUMENT_TEXT, .required = true},
    {"op", SC_ARGUMENT_TEXT, .help = "only this one"},
    {"prepare", SC_ARGUMENT_PAIRS,
     .help = "follow one of an operation's `links`: answers with the call to make",
     .members = sc_follow_arguments},
    {0},
};

const ScTool sc_tool_list_operations = {
    {"list_operations",
     "List a site's operations with their arguments, fields and notes. A site from find_sites, "
     "or a server's URL, is installed first.",
     .arguments = list_operations_arguments, .handler = run_list_operations},
    SC_TOOL_READS,
};

static ScJson *run_site_status(ScRuntime *runtime, const ScJson *arguments,
                               GError **error G_GNUC_UNUSED)
{
    return sc_action_run(&sc_action_status, runtime, arguments);
}

const ScTool sc_tool_site_status = {
    {"site_status", "Show recent calls and known problems. Sends nothing.",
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
     "Sign in to a site again: as the user did before (`import`, the default), or by hand in a "
     "`window`. Never ask for a password.",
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

static const ScArgument choosing_arguments[] = {
    {"want", SC_ARGUMENT_PAIRS, .help = "if the rows are wrong: {field: its text in one row}"},
    {"choose", SC_ARGUMENT_INTEGER, .help = "one of a failure's `choices`", .minimum = 1,
     .maximum = SC_MAX_CHOICES},
    {.group = sc_tool_cap_argument},
    {0},
};

static const ScArgument learn_site_arguments[] = {
    {"url", SC_ARGUMENT_TEXT, .help = "the page; may have inputs, as in ?q={q}", .required = true},
    {"search", SC_ARGUMENT_TEXT, .help = "a word for the page's search box; the param is q"},
    {"fill", SC_ARGUMENT_PAIRS, .help = "{a form field's label: value}; each is a param"},
    {"args", SC_ARGUMENT_PAIRS, .help = "a value for each input of the url"},
    {"args2", SC_ARGUMENT_PAIRS, .help = "second values, with other results"},
    {"args3", SC_ARGUMENT_PAIRS, .help = "the values that you want rows for"},
    {"write", SC_ARGUMENT_FLAG, .help = "the form changes the site; it is not sent"},
    {"site", SC_ARGUMENT_TEXT},
    {"op", SC_ARGUMENT_TEXT},
    {"steps", SC_ARGUMENT_RECORDS,
     .help = "each {action: click|fill|press|select|wait|goto, selector, value}"},
    {"paging", SC_ARGUMENT_TEXT, .help = "if not found: the page's param, or param=cursor's path"},
    {.group = choosing_arguments},
    {0},
};

const ScTool sc_tool_learn_site = {
    {"learn_site",
     "Make an operation from a page that you will use again, and answer with its rows. `site` and "
     "`op` name it.",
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
    {"read_page", "Get one page's main text, without its menus.", .arguments = read_page_arguments,
     .handler = run_read_page, .rows_key = "text", .viewed = true},
    SC_TOOL_READS,
};

static ScJson *run_get_rows(ScRuntime *runtime, const ScJson *arguments, GError **error)
{
    g_autoptr(ScJson) command = sc_json_copy(arguments);

    /* Every page is followed only up to a limit that the agent states. */
    sc_json_set_boolean(command, "all", sc_json_get(arguments, "limit") != NULL);
    return sc_action_get.handler(runtime, command, error);
}

static const ScArgument get_rows_arguments[] = {
    {"url", SC_ARGUMENT_TEXT, .required = true},
    {"search", SC_ARGUMENT_TEXT, .help = "as in learn_site"},
    {"fill", SC_ARGUMENT_PAIRS},
    {"limit", SC_ARGUMENT_INTEGER, .help = "follow the pages up to this many rows", .minimum = 1,
     .maximum = SC_NO_MAXIMUM},
    {"fields", SC_ARGUMENT_LIST},
    {.group = choosing_arguments},
    {0},
};

const ScTool sc_tool_get_rows = {
    {"get_rows", "Get a page's list, table or record as data, and save nothing.",
     .arguments = get_rows_arguments, .handler = run_get_rows, .rows_key = "data", .viewed = true},
    SC_TOOL_READS,
};

static ScJson *run_inspect_page(ScRuntime *runtime, const ScJson *arguments, GError **error)
{
    ScJson *result = sc_inspect_page(runtime, arguments, false, error);
    const char *base = sc_json_get_string(sc_json_get(result, "software"), "base");

    if (base)
        sc_json_set_printf(result, "next", "for ready operations, run `sitecall pull %s`", base);
    return result;
}

const ScTool sc_tool_inspect_page = {
    {"inspect_page", "Outline a page's forms, links and lists in 2 KB.",
     .arguments = (const ScArgument[]){{"url", SC_ARGUMENT_TEXT, .required = true}, {0}},
     .handler = run_inspect_page},
    SC_TOOL_READS,
};
