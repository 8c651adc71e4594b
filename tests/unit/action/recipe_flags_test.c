#include "action/learning_flags.h"
#include "answers.h"
#include "repair/repair.h"

/* The arguments that the flags give, read against their declarations. */
static ScJson *arguments_of(const char *flags)
{
    g_auto(GStrv) words = NULL;
    ScJson *arguments = sc_json_new_object();

    g_assert_true(g_shell_parse_argv(flags, NULL, &words, NULL));
    for (char **word = words; *word; word++) {
        g_autofree char *name = sc_text_replace(*word, "-", "");
        const ScArgument *argument = sc_recipe_arguments;

        while (argument->name && !sc_text_equal_ascii_case(argument->name, name))
            argument++;
        g_assert_nonnull(argument->name);

        g_autoptr(ScJson) value = NULL;

        if (argument->type == SC_ARGUMENT_FLAG)
            value = sc_json_new_boolean(true);
        else if (argument->type == SC_ARGUMENT_JSON)
            value = sc_json_parse(*++word, -1, NULL);
        else
            value = sc_json_new_string(*++word);
        sc_json_set(arguments, argument->name, value);
    }
    return arguments;
}

static void test_round_trip(void)
{
    static const char *const recipes[] = {
        "{'format':'xml','extract':'a.b.list()','until':'a.@done=yes','pick':['t=#text || @t']}",
        "{'format':'csv','extract':'.','charset':'gbk'}",
        "{'pick':['a=text:{x}, {y:1,234.00}','b=c[*].join(\\', \\')','f']}",
        "{'pick':['a=text:({x})','b=text:[{y}]']}",
        "{'followsRefresh':true,'html':{'items':'tr','fields':{'a':'column(\\'A b\\')::own'}}}",
        "{'html':{'items':'tr','fields':{},'hidden':'del, .x','within':'h'}}",
    };

    for (size_t i = 0; i < G_N_ELEMENTS(recipes); i++) {
        g_autoptr(ScRecipe) recipe = test_recipe(recipes[i]);
        g_autofree char *flags = sc_recipe_to_flags(recipe);
        g_autoptr(ScJson) arguments = arguments_of(flags);
        g_autoptr(ScRecipe) again = NULL;

        g_assert_true(sc_flags_read_recipe(arguments, &again, NULL));

        g_autoptr(ScJson) before = sc_recipe_to_json(recipe);
        g_autoptr(ScJson) after = sc_recipe_to_json(again);

        g_test_message("%s", flags);
        g_assert_true(sc_json_equal(before, after));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/action/recipe-flags/round-trip", test_round_trip);
    return g_test_run();
}
