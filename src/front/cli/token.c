/* The `token` command, which makes, lists and revokes the further tokens of `serve`. */
#include "base/text.h"
#include "cli/commands.h"
#include "cli/server_flags.h"
#include "store/server_tokens.h"

static const ScArgument token_arguments[] = {
    {"do", SC_ARGUMENT_TEXT, "WHAT", "add, list or revoke", .positional = true, .required = true,
     .choices = SC_TEXTS("add", "list", "revoke")},
    {"name", SC_ARGUMENT_TEXT, "NAME", "what the list and the server's log call the token",
     .positional = true},
    {"sites", SC_ARGUMENT_LIST, "SITES",
     "limit the new token to these sites; separate the names with commas", .names = SC_NAMES_SITE},
    {"readOnly", SC_ARGUMENT_FLAG, NULL, "limit the new token to reads: no writing or learning"},
    {0},
};

static bool add(ScStore *store, const ScJson *arguments, ScJson *result, GError **error)
{
    const char *name = sc_json_get_string(arguments, "name");
    bool read_only = sc_json_get_boolean(arguments, "readOnly");
    g_auto(GStrv) sites = NULL;
    g_autofree char *token = sc_server_flags_sites(arguments, &sites, error)
                                 ? sc_server_tokens_add(store, name, sites, read_only, error)
                                 : NULL;

    sc_json_set_string(result, "name", name);
    sc_json_set_string(result, "token", token);
    return token != NULL;
}

static bool list(ScStore *store, ScJson *result, GError **error)
{
    g_autoptr(ScJson) tokens = sc_server_tokens_list(store, error);

    sc_json_set(result, "tokens", tokens);
    return tokens != NULL;
}

static bool act(ScStore *store, const ScJson *arguments, ScJson *result, GError **error)
{
    const char *what = sc_json_get_string(arguments, "do");
    const char *name = sc_json_get_string(arguments, "name");

    if (!sc_text_equal(what, "add") &&
        (sc_json_get(arguments, "sites") || sc_json_get(arguments, "readOnly")))
        return sc_fail(error, SC_ERROR_INPUT, "--sites and --read-only go with add");
    if (sc_text_equal(what, "list"))
        return list(store, result, error);
    if (!name)
        return sc_fail(error, SC_ERROR_INPUT, "NAME is missing");
    if (sc_text_equal(what, "add"))
        return add(store, arguments, result, error);
    sc_json_set_string(result, "revoked", name);
    return sc_server_tokens_revoke(store, name, error);
}

static ScJson *run_token(ScRuntime *runtime, const ScJson *arguments, GError **error)
{
    ScStore *store = sc_runtime_store(runtime, error);
    g_autoptr(ScJson) result = sc_json_new_object();

    return store && act(store, arguments, result, error) ? g_steal_pointer(&result) : NULL;
}

const ScAction sc_command_token = {
    .name = "token",
    .summary = "Make, list and revoke further tokens for `serve`",
    .description = "A new token is printed once; the home keeps only its digest. It never allows "
                   "more than the server's own flags do. A running server heeds each change at "
                   "once.",
    .arguments = token_arguments,
    .examples = SC_TEXTS("sitecall token add reports --sites gitea --read-only",
                         "sitecall token list", "sitecall token revoke reports"),
    .handler = run_token,
    .rows_key = "tokens",
};
