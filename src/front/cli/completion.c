#include "cli/completion.h"

#include <string.h>

#include "action/arguments.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/options.h"
#include "cli/parse.h"
#include "store/sites.h"
#include "view/readable.h"

/* This is appended to the line before it is split, so that an empty last word is not lost. */
#define CURSOR "_"

static const char bash_script[] =
    "_sitecall() {\n"
    "    local line=${COMP_LINE:0:COMP_POINT} word\n"
    "    COMPREPLY=()\n"
    "    while IFS=$'\\t' read -r word _; do\n"
    "        if [[ $word == :files ]]; then\n"
    "            compopt -o default 2>/dev/null\n"
    "            return 0\n"
    "        fi\n"
    "        [[ ${line##* } == *=* ]] && word=${word#*=}\n"
    "        [[ $word == *[=/] ]] && compopt -o nospace 2>/dev/null\n"
    "        [[ -n $word ]] && printf -v word %q \"$word\" && COMPREPLY+=(\"$word\")\n"
    "    done < <(sitecall " SC_COMPLETE_ARGUMENT " \"$line\" </dev/null 2>/dev/null)\n"
    "    return 0\n"
    "}\n"
    "complete -F _sitecall sitecall\n";

static const char zsh_script[] =
    "#compdef sitecall\n"
    "_sitecall() {\n"
    "    local word meaning\n"
    "    local -a whole partial\n"
    "    while IFS=$'\\t' read -r word meaning; do\n"
    "        case $word in\n"
    "        :files) _files; return ;;\n"
    "        *[=/]) partial+=(\"${word//:/\\\\:}${meaning:+:$meaning}\") ;;\n"
    "        *) whole+=(\"${word//:/\\\\:}${meaning:+:$meaning}\") ;;\n"
    "        esac\n"
    "    done < <(sitecall " SC_COMPLETE_ARGUMENT
    " \"${words[1,CURRENT-1]} $PREFIX\" </dev/null 2>/dev/null)\n"
    "    _describe sitecall whole -- partial -S ''\n"
    "}\n"
    "if [[ $funcstack[1] == _sitecall ]]; then _sitecall; else compdef _sitecall sitecall; fi\n";

static const char fish_script[] =
    "function __sitecall_offers\n"
    "    set -l line (commandline -cp | string join ' ')\n"
    "    set -l offers (sitecall " SC_COMPLETE_ARGUMENT " \"$line\" </dev/null 2>/dev/null)\n"
    "    if test \"$offers\" = :files\n"
    "        __fish_complete_path (commandline -ct)\n"
    "    else\n"
    "        string join \\n -- $offers\n"
    "    end\n"
    "end\n"
    "complete -c sitecall -f -a '(__sitecall_offers)'\n";

typedef struct {
    const char *flag;  /* "--name=" if the word began so, else "" */
    const char *typed; /* the rest of the word so far */
    const ScJson *arguments;
    ScStore *store; /* NULL if the home cannot be opened */
    GString *offers;
} Completion;

static void offer(const Completion *completion, const char *word, const char *meaning)
{
    if (!g_str_has_prefix(word, completion->typed))
        return;

    /* Names and descriptions may come from a stranger's spec. */
    g_autofree char *shown = sc_terminal_line(word);
    g_autofree char *explained = sc_terminal_line(meaning ? meaning : "");

    g_string_append_printf(completion->offers, "%s%s\t%s\n", completion->flag, shown, explained);
}

static void offer_joined(const Completion *completion, const char *first, const char *joint,
                         const char *second, const char *meaning)
{
    g_autofree char *word = g_strconcat(first, joint, second, NULL);

    offer(completion, word, meaning);
}

static void offer_commands(const Completion *completion)
{
    g_autoptr(GPtrArray) commands = sc_commands();

    for (guint i = 0; i < commands->len; i++) {
        const ScAction *command = commands->pdata[i];

        offer(completion, command->name, command->summary);
    }
}

static void offer_flags(const Completion *completion, const ScArgument *list)
{
    g_autoptr(GPtrArray) arguments = sc_arguments_flatten(list);

    for (guint i = 0; i < arguments->len; i++) {
        const ScArgument *argument = arguments->pdata[i];
        g_autofree char *flag = sc_argument_spell(argument, SC_SPELL_AS_FLAG);

        if (!argument->positional)
            offer(completion, flag, argument->help);
    }
}

static void offer_sites(const Completion *completion, const char *ending)
{
    g_auto(GStrv) names = completion->store ? sc_sites_known_names(completion->store, NULL) : NULL;

    for (char **name = names; name && *name; name++)
        offer_joined(completion, *name, ending, "", NULL);
}

static ScSite *load_site(const Completion *completion, const char *name)
{
    return completion->store && name ? sc_sites_load(completion->store, name, NULL) : NULL;
}

static void offer_operations(const Completion *completion, const char *site_name, bool as_tasks)
{
    g_autoptr(ScSite) site = load_site(completion, site_name);

    for (guint i = 0; site && i < site->operations->len; i++) {
        const ScOperation *operation = site->operations->pdata[i];

        offer_joined(completion, as_tasks ? site_name : "", as_tasks ? "/" : "", operation->name,
                     operation->description);
    }
}

static void offer_tasks(const Completion *completion)
{
    g_autofree char *site_name = g_strndup(completion->typed, strcspn(completion->typed, "/"));

    if (strchr(completion->typed, '/'))
        offer_operations(completion, site_name, true);
    else
        offer_sites(completion, "/");
}

static void offer_params(const Completion *completion)
{
    const char *name = sc_json_get_string(completion->arguments, "op");
    const ScJson *given = sc_json_get(completion->arguments, "args");
    g_autoptr(ScSite) site =
        load_site(completion, sc_json_get_string(completion->arguments, "site"));
    const ScOperation *operation = site && name ? sc_site_find_operation(site, name, NULL) : NULL;
    bool wants_value = strchr(completion->typed, '=');

    for (guint i = 0; operation && i < operation->params->len; i++) {
        const ScParam *param = operation->params->pdata[i];

        if (!wants_value && !sc_json_get(given, param->name))
            offer_joined(completion, param->name, "=", "", param->description);
        for (char **value = param->allowed; wants_value && value && *value; value++)
            offer_joined(completion, param->name, "=", *value, NULL);
    }
}

static void offer_values(const Completion *completion, const ScArgument *argument)
{
    for (const char *const *choice = argument->choices; choice && *choice; choice++)
        offer(completion, *choice, NULL);

    switch (argument->names) {
    case SC_NAMES_SITE:
        offer_sites(completion, "");
        break;
    case SC_NAMES_OPERATION:
        offer_operations(completion, sc_json_get_string(completion->arguments, "site"), false);
        break;
    case SC_NAMES_TASK:
        offer_tasks(completion);
        break;
    case SC_NAMES_PARAM:
        offer_params(completion);
        break;
    case SC_NAMES_FILE:
        g_string_append(completion->offers, ":files\n");
        break;
    case SC_NAMES_ACTION:
        offer_commands(completion);
        break;
    case SC_NAMES_PAGE:
    case SC_NAMES_NOTHING:
        break;
    }
}

static void offer_next(const Completion *completion, const ScInvocation *invocation)
{
    const ScArgument *positional = sc_invocation_next_positional(invocation);

    if (invocation->awaited) {
        offer_values(completion, invocation->awaited);
    } else if (completion->typed[0] == '-') {
        offer_flags(completion, invocation->action ? invocation->action->arguments : NULL);
        offer_flags(completion, sc_global_options);
    } else if (!invocation->action) {
        offer_commands(completion);
    } else if (positional) {
        offer_values(completion, positional);
    }
}

char *sc_completion_offers(const char *line)
{
    g_autofree char *marked = g_strconcat(line, CURSOR, NULL);
    g_auto(GStrv) words = NULL;
    int count = 0;

    if (!g_shell_parse_argv(marked, &count, &words, NULL) || count < 2 ||
        !g_str_has_suffix(words[count - 1], CURSOR))
        return g_strdup("");

    g_autofree char *typed = g_steal_pointer(&words[count - 1]);
    const char *equals = g_str_has_prefix(typed, "--") ? strchr(typed, '=') : NULL;
    g_autofree char *flag = g_strndup(typed, equals ? equals + 1 - typed : 0);
    g_auto(ScInvocation) invocation = {0};

    typed[strlen(typed) - strlen(CURSOR)] = '\0';
    /* --name=value is completed as if it were the two words --name value. */
    if (equals)
        words[count - 1] = g_strndup(typed, equals - typed);
    sc_invocation_parse(&invocation, (const char *const *)words + 1, NULL);

    g_autoptr(ScStore) store =
        sc_store_open(sc_json_get_string(invocation.options, "dataDir"), NULL);
    Completion completion = {flag, typed + strlen(flag), invocation.arguments, store,
                             g_string_new(NULL)};

    offer_next(&completion, &invocation);
    return g_string_free(completion.offers, false);
}

static ScJson *run_completions(ScRuntime *runtime G_GNUC_UNUSED, const ScJson *arguments,
                               GError **error G_GNUC_UNUSED)
{
    const char *shell = sc_json_get_string(arguments, "shell");

    if (sc_text_equal(shell, "bash"))
        return sc_command_text_result(g_strdup(bash_script));
    return sc_command_text_result(g_strdup(sc_text_equal(shell, "zsh") ? zsh_script : fish_script));
}

const ScAction sc_command_completions = {
    .name = "completions",
    .summary = "Print the tab-completion script for bash, zsh or fish",
    .description = "It completes commands and flags, and the names of your sites, their operations "
                   "and their arguments. An installed sitecall has these scripts in place already.",
    .arguments =
        (const ScArgument[]){
            {"shell", SC_ARGUMENT_TEXT, "SHELL", "the shell to print it for", .positional = true,
             .required = true, .choices = SC_TEXTS("bash", "zsh", "fish")},
            {0},
        },
    .examples =
        SC_TEXTS("sitecall completions bash >> ~/.bashrc", "sitecall completions fish | source"),
    .handler = run_completions,
    .describe = sc_command_describe_text,
    .choose_output = sc_command_choose_text,
};
