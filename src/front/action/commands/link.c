#include "catalog/link.h"

#include "action/commands/commands.h"

static const ScArgument link_arguments[] = {
    SC_REQUIRED_SITE(SC_SITE_HELP),
    SC_REQUIRED_OP("the operation whose rows hold the value"),
    {"from", SC_ARGUMENT_TEXT, "FIELD", "the field of a row, or a path into it", .required = true},
    {"to", SC_ARGUMENT_TEXT, "OP.ARG", "the operation and the argument that take the value",
     .required = true},
    {"transform", SC_ARGUMENT_TEXT, "RULE",
     "use only a part of the value: lastPathSegment, or ~REGEX for its first group"},
    {0},
};

static ScJson *run_link(ScRuntime *runtime, const ScJson *arguments, GError **error)
{
    const char *operation = sc_json_get_string(arguments, "op");
    g_autoptr(ScSite) site =
        sc_runtime_load_site(runtime, sc_json_get_string(arguments, "site"), error);
    g_autoptr(ScLink) link = sc_link_new();

    if (!site || !sc_link_set_target(link, site, sc_json_get_string(arguments, "to"), error))
        return NULL;
    link->from = g_strdup(sc_json_get_string(arguments, "from"));
    link->transform = g_strdup(sc_json_get_string(arguments, "transform"));

    g_autoptr(ScJson) links =
        sc_link_declare(sc_runtime_store(runtime, NULL), site->name, operation, link, error);

    if (!links)
        return NULL;

    ScJson *result = sc_json_new_object();

    sc_json_set_string(result, "site", site->name);
    sc_json_set_string(result, "op", operation);
    sc_json_set(result, "links", links);
    return result;
}

const ScAction sc_action_link = {
    .name = "link",
    .summary = "Declare that a field of one operation is an argument of another",
    .description = "`sitecall ops` shows links, and agents follow them: from a search result to "
                   "its detail page, for example.",
    .arguments = link_arguments,
    .examples = SC_TEXTS(
        "sitecall link gitea issues --from url --to issue.number --transform lastPathSegment"),
    .handler = run_link,
};

const ScArgument sc_follow_arguments[] = {
    {"op", SC_ARGUMENT_TEXT, .help = "the operation that has the link", .required = true},
    {"link", SC_ARGUMENT_INTEGER, .help = "its position, from 0", .required = true, .minimum = 0,
     .maximum = SC_NO_MAXIMUM},
    {"item", SC_ARGUMENT_PAIRS, .help = "one of its rows", .required = true},
    {"args", SC_ARGUMENT_PAIRS, .help = "further arguments"},
    {0},
};

static ScJson *run_follow(ScRuntime *runtime, const ScJson *arguments, GError **error)
{
    g_autoptr(ScSite) site =
        sc_runtime_load_site(runtime, sc_json_get_string(arguments, "site"), error);

    if (!site)
        return NULL;
    return sc_link_prepare(site, sc_json_get_string(arguments, "op"),
                           sc_json_get_integer(arguments, "link", 0),
                           sc_json_get(arguments, "item"), sc_json_get(arguments, "args"), error);
}

const ScAction sc_action_follow = {
    .arguments = (const ScArgument[]){{"site", SC_ARGUMENT_TEXT, .required = true},
                                      {.group = sc_follow_arguments},
                                      {0}},
    .handler = run_follow,
};
