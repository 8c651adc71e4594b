#include "action/follow.h"

#include "catalog/link.h"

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
