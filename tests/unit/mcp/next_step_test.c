#include "mcp/next_step.h"

#include "support.h"
#include "view/failure.h"

static ScJson *translated(const ScTool *tool, const char *next, const char *next_call)
{
    g_autoptr(ScJson) arguments = test_json("{'site':'shop','op':'find'}");
    g_autoptr(ScJson) parsed = test_json(next_call);
    g_autoptr(ScJson) call = sc_json_copy(parsed);
    ScJson *result = sc_json_new_object();

    sc_json_set_string(result, "next", next);
    sc_json_set(result, "nextCall", call);
    sc_next_step_for_agent(result, tool, arguments, false);
    return result;
}

static void test_commands_become_tools(void)
{
    static const char *const cases[][2] = {
        {"run `sitecall ops shop` first", "run list_operations {\"site\":\"shop\"} first"},
        {"sitecall call shop find 'q=a b'",
         "call_operation {\"site\":\"shop\",\"op\":\"find\",\"args\":{\"q\":\"a b\"}}"},
        {"`sitecall login` mends it", "login mends it"},
        {"run `sitecall login SITE`", "run login"},
        {"learn it with `sitecall learn URL`", "learn it with learn_site"},
        {"run `sitecall ops shop OP`", "run list_operations"},
        {"run `sitecall heal a b`", "run `sitecall heal a b` (in the user's terminal)"},
        {"`sitecall login a --cookies f`",
         "`sitecall login a --cookies f` (in the user's terminal)"},
        {"`sitecall ops 'a`", "`sitecall ops 'a` (in the user's terminal)"},
        {"pin it with --match",
         "pin it with --match (flags are for the user's command line, not for tools)"},
        {"give --args2, or `li.row`", "give args2, or `li.row`"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScJson) result = translated(&sc_tool_learn_site, cases[i][0], "{}");

        g_assert_cmpstr(sc_json_get_string(result, "next"), ==, cases[i][1]);
    }
}

static void test_next_call_gains_a_tool(void)
{
    static const char *const cases[][4] = {
        {"wait", "{'action':'retry'}", "call_operation", "{'site':'shop','op':'find'}"},
        {"sign in", "{'action':'login','site':'shop'}", "login", "{'site':'shop'}"},
        {"`sitecall login shop --window`", "{'action':'login','site':'shop'}", "login",
         "{'site':'shop','mode':'window'}"},
        {"`sitecall sites`", "{'action':'list_sites'}", "list_sites", "{}"},
        {"`sitecall login`", "{'action':'fix_args'}", NULL, "null"},
        {"check the site", "{'action':'check_site','site':'shop'}", NULL, "null"},
        {"add --allow-writes", "{'action':'allow_writes','site':'shop'}", NULL, "null"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScJson) result = translated(&sc_tool_call_operation, cases[i][0], cases[i][1]);
        const ScJson *call = sc_json_get(result, "nextCall");

        g_assert_cmpstr(sc_json_get_string(call, "tool"), ==, cases[i][2]);
        assert_json(sc_json_get(call, "args"), cases[i][3]);
    }
}

static void test_standard_advice_asks_for_no_flag(void)
{
    static const struct {
        ScErrorCode code;
        const char *for_agent;
    } cases[] = {
        {SC_ERROR_DUPLICATE, "again: true"},
        {SC_ERROR_TIMEOUT, "try again"},
        {SC_ERROR_TIER, "ask the user"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;

        sc_fail(&error, cases[i].code, "it failed");

        g_autoptr(ScJson) result = sc_failure_new(error, NULL);

        sc_next_step_for_agent(result, &sc_tool_call_operation, NULL, false);
        assert_contains(sc_json_get_string(result, "next"), cases[i].for_agent);
        g_assert_null(strstr(sc_json_get_string(result, "next"), "--timeout"));
    }
}

int main(int count, char **words)
{
    g_test_init(&count, &words, NULL);
    g_test_add_func("/next-step/commands", test_commands_become_tools);
    g_test_add_func("/next-step/next-call", test_next_call_gains_a_tool);
    g_test_add_func("/next-step/flags", test_standard_advice_asks_for_no_flag);
    return g_test_run();
}
