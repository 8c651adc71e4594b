#include "cli/server_flags.h"

#include "base/clock.h"
#include "spec/site.h"

#define DEFAULT_JOB_SECONDS 25
#define MAX_JOB_SECONDS 3600

const ScArgument sc_server_arguments[] = {
    {"allowWrites", SC_ARGUMENT_FLAG, NULL, "let callers use operations that change a site"},
    {"allowPrivate", SC_ARGUMENT_FLAG, NULL,
     "let a caller's own URLs lead to loopback and private addresses"},
    {"allowSession", SC_ARGUMENT_LIST, "SITES",
     "let a caller's own URLs and operations use your sign-in to these sites",
     .names = SC_NAMES_SITE},
    {"teachWrites", SC_ARGUMENT_LIST, "SITES",
     "let callers teach writes for these sites; sending one still needs --allow-writes",
     .names = SC_NAMES_SITE},
    {"jobAfter", SC_ARGUMENT_INTEGER, "SECONDS",
     "after this long, a call answers \"pending\" and goes on in the background; " G_STRINGIFY(
         DEFAULT_JOB_SECONDS) " by default",
     .minimum = 1, .maximum = MAX_JOB_SECONDS},
    {0},
};

bool sc_server_flags_apply(ScRuntime *runtime, const ScJson *arguments, GError **error)
{
    runtime->for_agent = true;
    runtime->allow_private = sc_json_get_boolean(arguments, "allowPrivate");
    runtime->allow_sessions = sc_server_flags_names(sc_json_get(arguments, "allowSession"));
    runtime->teach_writes = sc_server_flags_names(sc_json_get(arguments, "teachWrites"));
    return runtime->program ||
           sc_fail(error, SC_ERROR_FAILED,
                   "cannot find this program's own file, to start workers from");
}

gint64 sc_server_flags_patience_ms(const ScJson *arguments)
{
    return sc_json_get_integer(arguments, "jobAfter", DEFAULT_JOB_SECONDS) * SC_SECOND_MS;
}

char **sc_server_flags_names(const ScJson *lists)
{
    g_autofree char *joined = sc_json_join(lists, ",");
    g_auto(GStrv) parts = g_strsplit(joined, ",", -1);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();

    for (char **part = parts; *part; part++) {
        if (*g_strstrip(*part))
            g_strv_builder_add(names, *part);
    }
    return g_strv_builder_end(names);
}

bool sc_server_flags_sites(const ScJson *arguments, char ***sites, GError **error)
{
    if (!sc_json_get(arguments, "sites"))
        return true;
    *sites = sc_server_flags_names(sc_json_get(arguments, "sites"));
    for (char **name = *sites; *name; name++) {
        if (!sc_site_name_check(*name, error))
            return false;
    }
    return **sites || sc_fail(error, SC_ERROR_INPUT, "--sites names no site");
}

char *sc_server_flags_describe_config(const ScJson *result)
{
    const ScJson *clients = sc_json_get(result, "clients");
    GString *text = g_string_new(NULL);

    for (size_t i = 0; i < sc_json_length(clients); i++) {
        const ScJson *client = sc_json_at(clients, i);

        g_string_append_printf(
            text, "%s%s, in %s:\n  %s\n", i > 0 ? "\n" : "", sc_json_get_string(client, "client"),
            sc_json_get_string(client, "where"), sc_json_get_string(client, "text"));
    }
    return g_string_free(text, false);
}
