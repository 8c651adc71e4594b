/* What help says about each command has to be true of the parser. */
#include "action/arguments.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/options.h"
#include "cli/parse.h"
#include "support.h"

static bool is_shell_operator(const char *word)
{
    return sc_text_listed(word, (const char *const[]){"|", "<", ">", ">>", "&&", "||", NULL});
}

static void check_example(const ScAction *command, const char *example)
{
    g_auto(GStrv) words = NULL;
    g_autoptr(GPtrArray) ours = g_ptr_array_new();
    g_auto(ScInvocation) invocation = {0};
    g_autoptr(GError) error = NULL;

    g_assert_true(g_shell_parse_argv(example, NULL, &words, NULL));
    for (char **word = words; *word; word++) {
        if (!sc_text_equal(*word, "sitecall") || !sc_text_equal(word[1], command->name))
            continue;
        /* JSON stands in for standard input. */
        while (*++word && !is_shell_operator(*word))
            g_ptr_array_add(ours, sc_text_equal(*word, "-") ? (char *)"{}" : *word);
        break;
    }
    g_ptr_array_add(ours, NULL);
    sc_invocation_parse(&invocation, (const char *const *)ours->pdata, &error);
    g_prefix_error(&error, "%s: ", example);
    g_assert_no_error(error);
    if (ours->len > 1)
        g_assert_true(invocation.action == command);
    else
        assert_contains(example, "sitecall ");
}

static void test_command(const void *data)
{
    const ScAction *command = data;
    g_autoptr(GPtrArray) arguments = sc_arguments_flatten(command->arguments);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);

    for (const ScArgument *option = sc_global_options; option->name; option++)
        g_hash_table_add(names, (void *)option->name);
    /* The one documented clash: call's --json gives the arguments. */
    if (sc_text_equal(command->name, "call"))
        g_assert_true(g_hash_table_remove(names, "json"));
    for (guint i = 0; i < arguments->len; i++) {
        const ScArgument *argument = arguments->pdata[i];

        g_assert_nonnull(argument->help);
        g_assert_true(g_hash_table_add(names, (void *)argument->name));
    }
    g_assert_nonnull(command->examples);
    g_assert_nonnull(command->examples[0]);
    for (const char *const *example = command->examples; *example; example++)
        check_example(command, *example);
}

int main(int count, char **words)
{
    g_autoptr(GPtrArray) commands = sc_commands();

    g_test_init(&count, &words, NULL);
    for (guint i = 0; i < commands->len; i++) {
        const ScAction *command = commands->pdata[i];
        g_autofree char *path = g_strconcat("/help/", command->name, NULL);

        g_test_add_data_func(path, command, test_command);
    }
    return g_test_run();
}
