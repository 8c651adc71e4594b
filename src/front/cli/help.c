#include "cli/help.h"

#include <string.h>

#include "action/arguments.h"
#include "cli/commands.h"
#include "cli/options.h"

#define LINE_WIDTH 80
#define COMMAND_COLUMN 15
#define ARGUMENT_COLUMN 26
#define LABEL_GAP 2

const char sc_help_introduction[] =
    "sitecall turns a website into typed operations. It watches the site's own page make a "
    "request, stores that request as data, and from then on answers over plain HTTP.\n\n"
    "An operation is a read, which gives rows, or a write, which changes the site. The file that "
    "holds a site's operations is its spec.";

static size_t current_column(const GString *text)
{
    const char *newline = g_strrstr_len(text->str, (gssize)text->len, "\n");

    return g_utf8_strlen(newline ? newline + 1 : text->str, -1);
}

/* Appends `line` at the current column, wrapping it; each further line starts at `indent`. */
static void append_wrapped_line(GString *text, const char *line, size_t indent)
{
    g_auto(GStrv) words = g_strsplit(line, " ", -1);

    for (char **word = words; *word; word++) {
        if (word != words && current_column(text) + 1 + g_utf8_strlen(*word, -1) > LINE_WIDTH)
            g_string_append_printf(text, "\n%*s", (int)indent, "");
        else if (word != words)
            g_string_append_c(text, ' ');
        g_string_append(text, *word);
    }
    g_string_append_c(text, '\n');
}

static void append_paragraphs(GString *text, const char *paragraphs)
{
    g_auto(GStrv) lines = g_strsplit(paragraphs, "\n", -1);

    for (char **line = lines; *line; line++)
        append_wrapped_line(text, *line, strspn(*line, " "));
}

static void append_entry(GString *text, const char *label, const char *meaning, size_t column)
{
    g_string_append_printf(text, "  %s", label);
    if (current_column(text) + LABEL_GAP > column)
        g_string_append_c(text, '\n');
    g_string_append_printf(text, "%*s", (int)(column - current_column(text)), "");
    append_wrapped_line(text, meaning, column);
}

char *sc_help_label(const ScArgument *argument)
{
    g_autofree char *name = sc_argument_spell(argument, SC_SPELL_AS_FLAG);
    GString *label = g_string_new(NULL);

    if (argument->letter)
        g_string_append_printf(label, "-%c, ", argument->letter);
    g_string_append(label, name);
    if (!argument->positional && argument->type != SC_ARGUMENT_FLAG)
        g_string_append_printf(label, " %s",
                               argument->placeholder ? argument->placeholder : "VALUE");
    if (sc_argument_repeats(argument) && (argument->positional || argument->greedy))
        g_string_append(label, "...");
    return g_string_free(label, false);
}

char *sc_help_meaning(const ScArgument *argument)
{
    GString *meaning = g_string_new(argument->help);

    if (argument->choices) {
        g_autofree char *choices = g_strjoinv(", ", (char **)argument->choices);

        g_string_append_printf(meaning, "; one of %s", choices);
    }
    if (sc_argument_has_maximum(argument))
        g_string_append_printf(meaning, " (%" G_GINT64_FORMAT " to %" G_GINT64_FORMAT ")",
                               argument->minimum, argument->maximum);
    if (sc_argument_repeats(argument) && !argument->positional)
        g_string_append(meaning, "; may be repeated");
    return g_string_free(meaning, false);
}

char *sc_help_synopsis(const ScAction *command)
{
    g_autoptr(GPtrArray) arguments = sc_arguments_flatten(command->arguments);
    GString *synopsis = g_string_new("sitecall ");

    g_string_append(synopsis, command->name);
    for (guint i = 0; i < arguments->len; i++) {
        const ScArgument *argument = arguments->pdata[i];
        g_autofree char *label = sc_help_label(argument);

        if (argument->required)
            g_string_append_printf(synopsis, " %s", label);
        else if (argument->positional)
            g_string_append_printf(synopsis, " [%s]", label);
    }
    g_string_append(synopsis, " [options]");
    return g_string_free(synopsis, false);
}

static void append_arguments(GString *text, const char *title, const ScArgument *list)
{
    g_autoptr(GPtrArray) arguments = sc_arguments_flatten(list);

    if (arguments->len > 0)
        g_string_append_printf(text, "\n%s:\n", title);
    for (guint i = 0; i < arguments->len; i++) {
        g_autofree char *label = sc_help_label(arguments->pdata[i]);
        g_autofree char *meaning = sc_help_meaning(arguments->pdata[i]);

        append_entry(text, label, meaning, ARGUMENT_COLUMN);
    }
}

#define USAGE "\nUsage: sitecall COMMAND [arguments] [options]\n"

/* This fits a terminal of 24 lines. */
static void append_overview(GString *text)
{
    g_string_append(text, "sitecall turns a website into typed operations.\n" USAGE "\n"
                          "  sitecall get https://shop.example/prices --all -o csv\n"
                          "  sitecall learn https://shop.example shop/search --search lamp\n"
                          "  sitecall call shop/search q=chair\n"
                          "\nEveryday commands:\n");
    for (const ScAction *const *command = sc_everyday_commands; *command; command++)
        append_entry(text, (*command)->name, (*command)->summary, COMMAND_COLUMN);
    g_string_append(text, "\n`sitecall COMMAND --help` has a command's arguments and examples.\n"
                          "`sitecall help --all` lists every command, and the options.\n");
}

static char *list_everything(void)
{
    GString *text = g_string_new(NULL);

    append_paragraphs(text, sc_help_introduction);
    g_string_append(text, USAGE);
    for (const ScSection *section = sc_sections; section->title; section++) {
        g_string_append_printf(text, "\n%s:\n", section->title);
        for (const ScAction *const *command = section->commands; *command; command++)
            append_entry(text, (*command)->name, (*command)->summary, COMMAND_COLUMN);
    }
    append_arguments(text, "Options of every command", sc_global_options);
    g_string_append(text, "\nRun `sitecall COMMAND --help` for its arguments and examples.\n");
    return g_string_free(text, false);
}

/* Returns the length of a command's text up to its next flag that is not inside quotes. */
static size_t length_to_flag(const char *command)
{
    bool quoted = false;
    const char *at = command;

    for (; *at && (at == command || quoted || !g_str_has_prefix(at, " --")); at++)
        quoted ^= *at == '\'';
    return at - command;
}

/* Appends an example, broken before flags with a backslash, so that it can still be pasted. */
static void append_example(GString *text, const char *example)
{
    static const char continuation[] = " \\";

    g_string_append(text, "  ");
    for (const char *part = example; *part; part += length_to_flag(part)) {
        size_t length = length_to_flag(part);

        if (part != example && current_column(text) + length + strlen(continuation) > LINE_WIDTH)
            g_string_append_printf(text, "%s\n     ", continuation);
        g_string_append_len(text, part, (gssize)length);
    }
    g_string_append_c(text, '\n');
}

static void append_command(GString *text, const ScAction *command)
{
    g_autofree char *synopsis = sc_help_synopsis(command);

    g_string_append_printf(text, "%s\n\nUsage: ", command->summary);
    append_wrapped_line(text, synopsis, strlen("Usage: sitecall "));
    if (command->description) {
        g_string_append_c(text, '\n');
        append_paragraphs(text, command->description);
    }
    append_arguments(text, "Arguments", command->arguments);
    g_string_append(text, "\nExamples:\n");
    for (const char *const *example = command->examples; example && *example; example++)
        append_example(text, *example);
    g_string_append(text, "\nEvery command also takes -o FORM, --data-dir, --max-tier, --timeout, "
                          "-v and\n--no-log; `sitecall help --all` describes them.\n");
}

char *sc_help_text(const ScAction *command)
{
    GString *text = g_string_new(NULL);

    if (command)
        append_command(text, command);
    else
        append_overview(text);
    return g_string_free(text, false);
}

static ScJson *run_help(ScRuntime *runtime G_GNUC_UNUSED, const ScJson *arguments, GError **error)
{
    const char *name = sc_json_get_string(arguments, "command");
    const ScAction *command = name ? sc_command_find(name, error) : NULL;

    if (!name && sc_json_get_boolean(arguments, "all"))
        return sc_command_text_result(list_everything());
    return name && !command ? NULL : sc_command_text_result(sc_help_text(command));
}

const ScAction sc_command_help = {
    .name = "help",
    .summary = "Show the commands, or one command's arguments and examples",
    .arguments =
        (const ScArgument[]){
            {"command", SC_ARGUMENT_TEXT, "COMMAND", "the command to explain", .positional = true,
             .names = SC_NAMES_ACTION},
            {"all", SC_ARGUMENT_FLAG, NULL, "list every command, and the options that all take"},
            {0},
        },
    .examples = SC_TEXTS("sitecall help --all", "sitecall help call"),
    .handler = run_help,
    .describe = sc_command_describe_text,
    .choose_output = sc_command_choose_text,
};
