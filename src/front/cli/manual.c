/* The `man` command, which prints the manual page in roff. */
#include "action/arguments.h"
#include "cli/commands.h"
#include "cli/help.h"
#include "cli/options.h"

typedef struct {
    const char *term;
    const char *meaning;
} Definition;

static const Definition environment[] = {
    {"SITECALL_HOME", "The home folder, which holds your sites, sign-ins and other state. By "
                      "default $XDG_DATA_HOME/sitecall, or ~/.local/share/sitecall."},
    {"SITECALL_KEY", "The key that encrypts the home's secrets. By default, the text of "
                     "$XDG_CONFIG_HOME/sitecall/key, or ~/.config/sitecall/key."},
    {"SITECALL_OUTPUT", "The output form when -o is not given."},
    {"SITECALL_CONTACT", "Your e-mail or web address, added to sitecall's own User-Agent."},
    {"SITECALL_BROWSER", "The Chrome, Chromium, Brave or Edge program to use."},
    {"SITECALL_REGISTRY", "The registry that search, pull and publish use. None by default."},
    {"SITECALL_TRUSTED_ORIGINS",
     "Private origins that pulled operations may reach, separated by commas."},
    {"SITECALL_REPORTS", "When 1, the registry is told whether calls of its operations worked. No "
                         "arguments or data are sent."},
    {"SSL_CERT_FILE, SSL_CERT_DIR", "The certificate authorities to trust."},
    {"http_proxy, https_proxy, all_proxy, no_proxy", "Proxies, as for curl(1)."},
    {"NO_COLOR", "When not empty, messages are not styled."},
    {0},
};

static const Definition exit_codes[] = {
    {"0", "Success."},
    {"1", "Failure. The result's class, reason and next say which kind, why, and what to do."},
    {"2", "From verify: nothing failed, but some case could not be tested."},
    {0},
};

/* Appends text, escaped so that roff shows it as it is. A blank line starts a paragraph. */
static void append_text(GString *page, const char *text)
{
    g_autoptr(GString) escaped = g_string_new(text);

    g_string_replace(escaped, "\\", "\\e", 0);
    g_string_replace(escaped, "-", "\\-", 0);
    g_string_replace(escaped, "'", "\\(aq", 0);
    g_string_replace(escaped, "`", "\\(ga", 0);
    g_string_replace(escaped, "~", "\\(ti", 0);
    g_string_replace(escaped, "^", "\\(ha", 0);
    g_string_replace(escaped, "\n\n", "\n", 0);
    g_string_replace(escaped, "\n", "\n.PP\n\\&", 0);
    g_string_append_printf(page, "\\&%s\n", escaped->str);
}

static void append_definition(GString *page, const char *term, const char *meaning)
{
    g_string_append(page, ".TP\n.B\n");
    append_text(page, term);
    append_text(page, meaning);
}

static void append_definitions(GString *page, const char *title, const Definition *definitions)
{
    g_string_append_printf(page, ".SH %s\n", title);
    for (; definitions->term; definitions++)
        append_definition(page, definitions->term, definitions->meaning);
}

static void append_arguments(GString *page, const ScArgument *list)
{
    g_autoptr(GPtrArray) arguments = sc_arguments_flatten(list);

    for (guint i = 0; i < arguments->len; i++) {
        g_autofree char *label = sc_help_label(arguments->pdata[i]);
        g_autofree char *meaning = sc_help_meaning(arguments->pdata[i]);

        append_definition(page, label, meaning);
    }
}

static void append_command(GString *page, const ScAction *command)
{
    g_autofree char *synopsis = sc_help_synopsis(command);
    g_autofree char *summary = g_strconcat(command->summary, ".", NULL);

    g_string_append_printf(page, ".SS %s\n.B\n", command->name);
    append_text(page, synopsis);
    g_string_append(page, ".PP\n");
    append_text(page, summary);
    if (command->description)
        append_text(page, command->description);
    append_arguments(page, command->arguments);
    g_string_append(page, ".PP\nExamples:\n");
    for (const char *const *example = command->examples; *example; example++) {
        g_string_append(page, ".IP\n");
        append_text(page, *example);
    }
}

static ScJson *run_man(ScRuntime *runtime G_GNUC_UNUSED, const ScJson *arguments G_GNUC_UNUSED,
                       GError **error G_GNUC_UNUSED)
{
    g_autoptr(GPtrArray) commands = sc_commands();
    GString *page = g_string_new(".TH SITECALL 1 \"\" \"sitecall " SC_VERSION "\"\n"
                                 ".nh\n.ad l\n"
                                 ".SH NAME\nsitecall \\- turn a website into typed operations\n"
                                 ".SH SYNOPSIS\n.B sitecall\n.I command\n[arguments] [options]\n"
                                 ".SH DESCRIPTION\n");

    append_text(page, sc_help_introduction);
    g_string_append(page, ".SH OPTIONS\nThese go before or after any command.\n");
    append_arguments(page, sc_global_options);
    g_string_append(page, ".SH COMMANDS\n");
    for (guint i = 0; i < commands->len; i++)
        append_command(page, commands->pdata[i]);
    append_definitions(page, "ENVIRONMENT", environment);
    append_definitions(page, "EXIT STATUS", exit_codes);
    return sc_command_text_result(g_string_free(page, false));
}

const ScAction sc_command_man = {
    .name = "man",
    .summary = "Print the manual page, in roff",
    .examples = SC_TEXTS("sitecall man | man -l -"),
    .handler = run_man,
    .describe = sc_command_describe_text,
    .choose_output = sc_command_choose_text,
};
