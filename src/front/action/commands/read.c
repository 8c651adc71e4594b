#include "action/commands/commands.h"
#include "base/text.h"
#include "learn/read_page.h"
#include "view/readable.h"

static const ScArgument read_arguments[] = {
    {"url", SC_ARGUMENT_TEXT, "URL", "the page, also as --url URL", .positional = true,
     .required = true},
    {"format", SC_ARGUMENT_TEXT, "FORMAT",
     "markdown keeps links and structure; the default is text",
     .choices = SC_TEXTS("text", "markdown", "json")},
    {0},
};

static bool has_format(const ScJson *arguments, const char *format)
{
    return sc_text_equal(sc_json_get_string(arguments, "format"), format);
}

static ScJson *run_read(ScRuntime *runtime, const ScJson *arguments, GError **error)
{
    return sc_read_page(runtime, sc_json_get_string(arguments, "url"),
                        has_format(arguments, "markdown"), error);
}

static ScOutput choose_output(const ScJson *arguments)
{
    return has_format(arguments, "json") ? SC_OUTPUT_JSON : SC_OUTPUT_DEFAULT;
}

static char *describe_text(const ScJson *result)
{
    const char *title = sc_json_get_string(result, "title");
    g_autofree char *text = g_strdup_printf(
        "# %s\n(%s: %s)\n\n%s\n", *title ? title : sc_json_get_string(result, "url"),
        sc_json_get_string(result, "method"), sc_json_get_string(result, "reason"),
        sc_json_get_string(result, "text"));

    return sc_terminal_text(text);
}

const ScAction sc_action_read = {
    .name = "read",
    .summary = "Print a page's main text, without learning it",
    .description = "Menus, sidebars and footers are left out. The page is fetched over plain HTTP, "
                   "and loaded in a browser only if its scripts supply the text; sitecall "
                   "remembers that for similar addresses. robots.txt is obeyed.",
    .arguments = read_arguments,
    .examples = SC_TEXTS("sitecall read https://blog.example/posts/42",
                         "sitecall read --url https://docs.example/ --format markdown"),
    .handler = run_read,
    .describe = describe_text,
    .default_output = SC_OUTPUT_TABLE,
    .choose_output = choose_output,
    .coded_errors = true,
    .logged = true,
};
