#include "mcp/next_step.h"

#include <string.h>

#include "action/arguments.h"
#include "base/text.h"
#include "mcp/toolbox.h"

#define PROGRAM "sitecall "
#define MAX_COMMAND_ARGUMENTS 2

/* A command, and the tool that does the same. */
typedef struct {
    const char *command;
    const ScTool *tool;
    const char *arguments[MAX_COMMAND_ARGUMENTS]; /* the arguments that its words give, in order */
} Equivalent;

static const Equivalent equivalents[] = {
    {"sites", &sc_tool_list_sites},
    {"ops", &sc_tool_list_operations, {"site", "op"}},
    {"pull", &sc_tool_list_operations, {"site"}},
    {"search", &sc_tool_find_sites, {"query"}},
    {"status", &sc_tool_site_status, {"site"}},
    {"login", &sc_tool_login, {"site"}},
    {"call", &sc_tool_call_operation, {"site", "op"}},
    {"learn", &sc_tool_learn_site, {"url"}},
    {"read", &sc_tool_read_page, {"url"}},
    {"get", &sc_tool_get_rows, {"url"}},
    {"inspect", &sc_tool_inspect_page, {"url"}},
};

/* The advice of view/failure.c that asks for a flag, and what an agent can do instead. */
static const struct {
    const char *flag;
    const char *for_agent;
} phrases[] = {
    {"run the same command again", "call this tool again"},
    {"add --again", "pass again: true"},
    {"try again, with a longer --timeout if it is slow", "try again"},
    {"try again without --max-tier", "ask the user to start this server without --max-tier"},
};

static ScJson *tool_call_new(const ScTool *tool, const ScJson *arguments)
{
    ScJson *call = sc_json_new_object();

    sc_json_set_string(call, "tool", tool->action.name);
    sc_json_merge(sc_json_set_object(call, "args"), arguments);
    return call;
}

/* Adds one word of a command line to the tool's arguments. Returns false if the tool has no
 * equivalent for it. */
static bool take_word(const Equivalent *equivalent, const char *word, ScJson *arguments)
{
    const char *equals = strchr(word, '=');
    size_t taken = sc_json_length(arguments);

    if (equivalent->tool == &sc_tool_login && sc_text_equal(word, "--window")) {
        sc_json_set_string(arguments, "mode", "window");
        return true;
    }
    if (word[0] == '-')
        return false;
    if (taken < MAX_COMMAND_ARGUMENTS && equivalent->arguments[taken]) {
        sc_json_set_string(arguments, equivalent->arguments[taken], word);
        return true;
    }
    if (equivalent->tool != &sc_tool_call_operation || !equals)
        return false;

    g_autofree char *name = g_strndup(word, equals - word);
    ScJson *args = sc_json_get(arguments, "args");

    sc_json_set_string(args ? args : sc_json_set_object(arguments, "args"), name, equals + 1);
    return true;
}

/* Returns {tool, args} for a command line, or NULL if no tool does the same. */
static ScJson *translate_command(const char *command)
{
    g_auto(GStrv) words = NULL;
    g_autoptr(ScJson) arguments = sc_json_new_object();
    const Equivalent *equivalent = NULL;

    if (!g_shell_parse_argv(command + strlen(PROGRAM), NULL, &words, NULL))
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(equivalents); i++) {
        if (sc_text_equal(words[0], equivalents[i].command))
            equivalent = &equivalents[i];
    }
    for (char **word = words + 1; equivalent && *word; word++) {
        if (!take_word(equivalent, *word, arguments))
            return NULL;
    }
    return equivalent ? tool_call_new(equivalent->tool, arguments) : NULL;
}

/* Whether the call can be made as it is. Advice may leave out an argument, or have a placeholder
 * such as SITE in its place. */
static bool is_complete(const ScJson *call)
{
    const ScAction *action = sc_toolbox_find_action(sc_json_get_string(call, "tool"));
    const ScJson *arguments = sc_json_get(call, "args");
    g_autoptr(ScJson) checked =
        sc_arguments_check(action->arguments, arguments, SC_SPELL_AS_KEY, NULL);

    for (size_t i = 0; i < sc_json_length(arguments); i++) {
        const char *text = sc_json_string(sc_json_at(arguments, i));

        if (text && g_strv_contains(SC_TEXTS("SITE", "OP", "URL"), text))
            return false;
    }
    return checked != NULL;
}

static void append_command(GString *text, const char *command, ScJson **first_call)
{
    g_autoptr(ScJson) call = translate_command(command);

    if (!call) {
        g_string_append_printf(text, "`%s` (in the user's terminal)", command);
        return;
    }
    g_string_append(text, sc_json_get_string(call, "tool"));
    if (!is_complete(call))
        return;
    g_string_append_c(text, ' ');
    sc_json_write(text, sc_json_get(call, "args"));
    if (!*first_call)
        *first_call = g_steal_pointer(&call);
}

/* Appends prose with the tool's arguments named as keys, not as flags. Returns whether it still
 * names a flag, which is then one that the tool does not have. */
static bool append_prose(GString *text, const char *prose, const ScTool *tool)
{
    g_autoptr(GString) changed = g_string_new(prose);
    g_autoptr(GPtrArray) arguments = sc_arguments_flatten(tool->action.arguments);

    for (size_t i = 0; i < G_N_ELEMENTS(phrases); i++)
        g_string_replace(changed, phrases[i].flag, phrases[i].for_agent, 0);
    for (guint i = 0; i < arguments->len; i++) {
        const ScArgument *argument = arguments->pdata[i];
        g_autofree char *flag = sc_argument_spell(argument, SC_SPELL_AS_FLAG);

        g_string_replace(changed, flag, argument->name, 0);
    }
    g_string_append(text, changed->str);
    return strstr(changed->str, " --") != NULL;
}

/* Returns the recipe tool (see recipe_tools.c) that has the command's name, or NULL. Those tools
 * are offered together, so one may be named only in the answer of another. */
static const char *recipe_tool_for(const char *command, const ScTool *asked)
{
    const char *words = command + strlen(PROGRAM);
    g_autofree char *name = g_strndup(words, strcspn(words, " "));
    const ScAction *action = sc_toolbox_find_action(name);

    return action && action->coded_errors && asked->action.coded_errors ? action->name : NULL;
}

/* Translates a step, which is prose with commands in backticks, or one bare command. *first_call
 * gets the first of them that can be made as it is. */
static char *translate_step(const char *step, const ScTool *tool, ScJson **first_call)
{
    g_autofree char *marked =
        g_str_has_prefix(step, PROGRAM) ? g_strconcat("`", step, "`", NULL) : g_strdup(step);
    g_auto(GStrv) parts = g_strsplit(marked, "`", -1);
    GString *text = g_string_new(NULL);
    bool names_flags = false;

    for (size_t i = 0; parts[i]; i++) {
        if (i % 2 == 0)
            names_flags |= append_prose(text, parts[i], tool);
        else if (!g_str_has_prefix(parts[i], PROGRAM))
            g_string_append_printf(text, "`%s`", parts[i]);
        else if (recipe_tool_for(parts[i], tool))
            g_string_append(text, recipe_tool_for(parts[i], tool));
        else
            append_command(text, parts[i], first_call);
    }
    if (names_flags)
        g_string_append(text, " (flags are for the user's command line, not for tools)");
    return g_string_free(text, false);
}

/* Returns the tool call that does what `nextCall.action` says, or NULL if no tool does. */
static ScJson *call_for_action(const ScJson *next_call, const ScTool *tool, const ScJson *arguments)
{
    const char *action = sc_json_get_string(next_call, "action");
    g_autoptr(ScJson) place = sc_json_new_object();

    if (sc_text_equal(action, "retry"))
        return tool_call_new(tool, arguments);
    if (!sc_json_get(next_call, "site"))
        return NULL;

    sc_json_set(place, "site", sc_json_get(next_call, "site"));
    if (sc_text_equal(action, "login")) {
        sc_json_set(place, "mode", sc_json_get(next_call, "mode"));
        return tool_call_new(&sc_tool_login, place);
    }
    if (sc_text_equal(action, "fix_args") && tool == &sc_tool_call_operation)
        return tool_call_new(&sc_tool_list_operations, place);
    return NULL;
}

/* Chooses between the call for `nextCall.action` and the one mentioned in `next`. The first wins,
 * except for signing in, where only the advice says whether a window is needed. */
static const ScJson *choose_call(const ScJson *direct, const ScJson *mentioned)
{
    const char *tool = sc_json_get_string(mentioned, "tool");
    bool about_login = sc_text_equal(tool, sc_tool_login.action.name) &&
                       sc_text_equal(tool, sc_json_get_string(direct, "tool"));

    return !direct || about_login ? mentioned : direct;
}

static void point_to_write_tool(ScJson *result, const ScJson *arguments, bool writes_allowed)
{
    g_autoptr(ScJson) call = tool_call_new(&sc_tool_call_write_operation, arguments);

    sc_json_set_string(
        result, "next",
        writes_allowed ? "this is a write: if the user wants it made, use call_write_operation"
                       : "this is a write: the user must start this server with --allow-writes");
    if (writes_allowed)
        sc_json_merge(sc_json_get(result, "nextCall"), call);
}

void sc_next_step_for_agent(ScJson *result, const ScTool *tool, const ScJson *arguments,
                            bool writes_allowed)
{
    ScJson *next_call = sc_json_get(result, "nextCall");
    const char *action = sc_json_get_string(next_call, "action");
    const char *step = sc_json_get_string(result, "next");
    g_autoptr(ScJson) mentioned = NULL;
    g_autofree char *translated = step ? translate_step(step, tool, &mentioned) : NULL;
    g_autoptr(ScJson) direct = call_for_action(next_call, tool, arguments);

    sc_json_set_string(result, "next", translated);
    if (sc_json_get(result, "more") && sc_json_get_boolean(result, "ok"))
        sc_json_set_string(result, "next",
                           "for the rest, call get_result with `more` as its arguments");
    if (sc_text_equal(action, "allow_writes"))
        point_to_write_tool(result, arguments, writes_allowed);
    else if (next_call && !sc_json_get(next_call, "tool"))
        sc_json_merge(next_call, choose_call(direct, mentioned));
}
