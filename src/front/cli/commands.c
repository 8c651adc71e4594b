#include "cli/commands.h"

#include "action/commands/commands.h"
#include "base/spelling.h"
#include "base/text.h"

#define COMMANDS(...) ((const ScAction *const[]){__VA_ARGS__, NULL})

const ScSection sc_sections[] = {
    {"Learn a site",
     COMMANDS(&sc_action_learn, &sc_action_record, &sc_action_add, &sc_action_capture,
              &sc_action_import, &sc_action_inspect, &sc_action_save)},
    {"Call it", COMMANDS(&sc_action_get, &sc_action_call, &sc_action_fetch, &sc_action_read,
                         &sc_action_batch, &sc_action_sync, &sc_action_result)},
    {"See and change what is installed",
     COMMANDS(&sc_action_sites, &sc_action_ops, &sc_action_list, &sc_action_link, &sc_action_rm,
              &sc_action_readback)},
    {"Sign in", COMMANDS(&sc_action_login, &sc_action_logout)},
    {"Keep it working", COMMANDS(&sc_action_status, &sc_action_verify, &sc_action_check,
                                 &sc_action_stats, &sc_action_logs, &sc_action_heal,
                                 &sc_action_heals, &sc_action_revert, &sc_action_doctor)},
    {"Find and share operations",
     COMMANDS(&sc_action_search, &sc_action_pull, &sc_action_publish, &sc_action_export)},
    {"Servers and set-up", COMMANDS(&sc_command_mcp, &sc_command_serve, &sc_command_token,
                                    &sc_command_completions, &sc_command_man, &sc_command_help)},
    {0},
};

const ScAction *const sc_everyday_commands[] = {
    &sc_action_get,    &sc_action_read,   &sc_action_inspect, &sc_action_learn,
    &sc_action_record, &sc_action_call,   &sc_action_login,   &sc_action_sites,
    &sc_action_ops,    &sc_action_search, &sc_command_mcp,    NULL,
};

const char *sc_command_meant_for_address(const ScAction *command)
{
    const struct {
        const ScAction *const *typed;
        const ScAction *meant;
    } guesses[] = {
        {COMMANDS(&sc_action_learn, &sc_action_add, &sc_action_save), &sc_action_learn},
        {COMMANDS(&sc_action_inspect, &sc_action_ops), &sc_action_inspect},
        {COMMANDS(&sc_action_sites, &sc_action_list, &sc_action_status, &sc_action_verify,
                  &sc_action_check, &sc_action_heal, &sc_action_rm, &sc_action_export,
                  &sc_action_publish),
         &sc_action_search},
        {COMMANDS(&sc_action_read), &sc_action_read},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(guesses); i++) {
        for (const ScAction *const *typed = guesses[i].typed; *typed; typed++) {
            if (*typed == command)
                return guesses[i].meant->name;
        }
    }
    return sc_action_get.name;
}

GPtrArray *sc_commands(void)
{
    GPtrArray *commands = g_ptr_array_new();

    for (const ScSection *section = sc_sections; section->title; section++) {
        for (const ScAction *const *command = section->commands; *command; command++)
            g_ptr_array_add(commands, (void *)*command);
    }
    return commands;
}

const ScAction *sc_command_find(const char *name, GError **error)
{
    g_autoptr(GPtrArray) commands = sc_commands();
    g_autofree const char **names = g_new0(const char *, commands->len + 1);

    for (guint i = 0; i < commands->len; i++) {
        const ScAction *command = commands->pdata[i];

        if (sc_text_equal(command->name, name))
            return command;
        names[i] = command->name;
    }

    g_autofree char *hint = sc_did_you_mean(name, names);

    sc_fail(error, SC_ERROR_INPUT, "unknown command \"%s\"%s", name, hint);
    sc_advise(error, "run `sitecall help --all` to list the commands");
    return NULL;
}

ScJson *sc_command_text_result(char *text)
{
    ScJson *result = sc_json_new_object();

    sc_json_set_string(result, "text", text);
    g_free(text);
    return result;
}

char *sc_command_describe_text(const ScJson *result)
{
    return g_strdup(sc_json_get_string(result, "text"));
}

ScOutput sc_command_choose_text(const ScJson *arguments G_GNUC_UNUSED)
{
    return SC_OUTPUT_TABLE;
}
