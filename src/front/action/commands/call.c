#include "call/call.h"

#include "action/commands/commands.h"
#include "action/extras.h"
#include "action/view.h"
#include "base/shell.h"
#include "call/dry.h"
#include "extract/extract.h"

const ScArgument sc_all_pages_arguments[] = {
    {"all", SC_ARGUMENT_FLAG, NULL, "follow the pages to the end of the list"},
    {"maxPages", SC_ARGUMENT_INTEGER, "N", "with --all, stop after this many pages", .minimum = 1,
     .maximum = SC_NO_MAXIMUM},
    {"limit", SC_ARGUMENT_INTEGER, "N", "with --all, stop after this many rows", .minimum = 1,
     .maximum = SC_NO_MAXIMUM},
    {0},
};

static const ScArgument call_arguments[] = {
    SC_REQUIRED_SITE(SC_SITE_HELP),
    SC_REQUIRED_OP(SC_OP_HELP),
    {"args", SC_ARGUMENT_PAIRS, "NAME=VALUE",
     "the operation's arguments; they override those of --json", .positional = true,
     .names = SC_NAMES_PARAM},
    {"json", SC_ARGUMENT_JSON, "JSON",
     "the arguments as a JSON object, or - to read one from standard input; for JSON output, use "
     "-o json"},
    {.group = sc_all_pages_arguments},
    {"each", SC_ARGUMENT_TEXT, "FILE",
     "make one call for each row of this CSV, TSV or JSON Lines file, or of - for standard input",
     .names = SC_NAMES_FILE},
    {"restart", SC_ARGUMENT_FLAG, NULL, "with --each, drop an interrupted run and begin again"},
    {.group = sc_extras_arguments},
    {"out", SC_ARGUMENT_TEXT, "FILE",
     "save an answer that is a file under this name, or in this folder", .names = SC_NAMES_FILE},
    {.group = sc_view_arguments},
    {"dry", SC_ARGUMENT_FLAG, NULL, "show the request, and send nothing"},
    {"curl", SC_ARGUMENT_FLAG, NULL, "show the request as a curl command, and send nothing"},
    {"force", SC_ARGUMENT_FLAG, NULL,
     "send even during the pause that follows a rate limit or a block"},
    {"noHeal", SC_ARGUMENT_FLAG, NULL,
     "if the site has changed, fail instead of repairing the operation"},
    {"allowWrites", SC_ARGUMENT_FLAG, NULL, "allow an operation that changes the site"},
    {"again", SC_ARGUMENT_FLAG, NULL, "send a write although the same one was just made"},
    {"idempotencyKey", SC_ARGUMENT_TEXT, "KEY",
     "name a write; a repeat with the same key reports the first outcome, and sends nothing"},
    {0},
};

static ScJson *operation_arguments(const ScJson *arguments, GError **error)
{
    const ScJson *json = sc_json_get(arguments, "json");

    if (json && !sc_json_is(json, SC_JSON_OBJECT)) {
        sc_fail(error, SC_ERROR_INPUT, "--json takes an object of arguments, not a JSON %s",
                sc_json_type_name(sc_json_type(json)));
        return NULL;
    }

    ScJson *merged = sc_json_new_object();

    sc_json_merge(merged, json);
    sc_json_merge(merged, sc_json_get(arguments, "args"));
    return merged;
}

static void note_file(const ScOperation *op, ScAnswer *answer, G_GNUC_UNUSED const ScJson *data,
                      void *is_file)
{
    *(bool *)is_file = sc_recipe_gives_file(op->recipe, sc_answer_response(answer));
}

/* With `> FILE` the description would be taken for the file. An agent can use nothing else. */
static ScJson *refuse_unsaved(const ScJson *file, GError **error)
{
    sc_fail(error, SC_ERROR_INPUT, "the answer is a file (%s, %s bytes), and has nowhere to go",
            sc_json_get_string(file, "type"), sc_json_scalar_text(sc_json_get(file, "bytes")));
    sc_advise(error, "add --out FILE to save it");
    return NULL;
}

/* A resumed run's rows are to go on where this run's end, so they need the same form. */
static char *output_flags(const ScRuntime *runtime, const ScJson *arguments)
{
    GString *flags = g_string_new(NULL);
    g_autofree char *fields = sc_json_join(sc_json_get(arguments, "fields"), ",");
    g_autofree char *word = sc_shell_word(fields);

    if (*fields)
        g_string_append_printf(flags, " --fields %s", word);
    if (sc_json_get_boolean(arguments, "typed"))
        g_string_append(flags, " --typed");
    if (runtime->context && runtime->context->output)
        g_string_append_printf(flags, " -o %s", runtime->context->output);
    return g_string_free(flags, FALSE);
}

static ScJson *run_call(ScRuntime *runtime, const ScJson *arguments, GError **error)
{
    const char *site = sc_json_get_string(arguments, "site");
    const char *op = sc_json_get_string(arguments, "op");
    bool as_curl = sc_json_get_boolean(arguments, "curl");
    bool is_file = false;
    g_autofree char *resume_flags = output_flags(runtime, arguments);
    const ScCallOptions options = {
        .resume_flags = resume_flags,
        .force = sc_json_get_boolean(arguments, "force"),
        .no_heal = sc_json_get_boolean(arguments, "noHeal"),
        .names_columns = true,
        .allow_writes = sc_json_get_boolean(arguments, "allowWrites"),
        .again = sc_json_get_boolean(arguments, "again"),
        .idempotency_key = sc_json_get_string(arguments, "idempotencyKey"),
        .all = sc_json_get_boolean(arguments, "all"),
        .max_pages = sc_json_get_integer(arguments, "maxPages", 0),
        .limit = sc_json_get_integer(arguments, "limit", 0),
        .out = sc_json_get_string(arguments, "out"),
        .observe = note_file,
        .observer = &is_file,
    };
    g_autoptr(ScJson) given = operation_arguments(arguments, error);

    if (!given)
        return NULL;
    if (as_curl || sc_json_get_boolean(arguments, "dry"))
        return sc_call_dry(runtime, site, op, given, as_curl, error);

    g_autoptr(ScJson) result = sc_extras_call(runtime, arguments, given, &options, error);

    if (is_file && !options.out && !runtime->for_agent && sc_json_get(result, "data"))
        return refuse_unsaved(sc_json_get(result, "data"), error);
    return g_steal_pointer(&result);
}

static char *describe_request(const ScJson *request)
{
    const ScJson *headers = sc_json_get(request, "headers");
    const char *body = sc_json_get_string(request, "body");
    GString *text = g_string_new(NULL);

    g_string_printf(text, "%s %s\n", sc_json_get_string(request, "method"),
                    sc_json_get_string(request, "url"));
    for (size_t i = 0; i < sc_json_length(headers); i++)
        g_string_append_printf(text, "%s: %s\n", sc_json_key_at(headers, i),
                               sc_json_string(sc_json_at(headers, i)));
    if (body)
        g_string_append_printf(text, "\n%s\n", body);
    return g_string_free(text, false);
}

static char *describe_call(const ScJson *result)
{
    if (sc_json_get(result, "curl"))
        return g_strconcat(sc_json_get_string(result, "curl"), "\n", NULL);
    return sc_json_get(result, "request") ? describe_request(sc_json_get(result, "request")) : NULL;
}

static char *remark_on_call(const ScJson *result)
{
    g_autofree char *next_page = sc_json_to_text(sc_json_get(result, "nextPage"));
    g_autofree char *word = sc_shell_word(next_page);
    const ScJson *changes = sc_json_get(result, "changes");

    if (sc_json_get(result, "write"))
        return g_strdup_printf("write: %s\n", sc_json_get_string(result, "write"));
    if (sc_json_get(result, "resumed"))
        return g_strdup_printf("resumed after %s inputs; --restart begins afresh\n",
                               sc_json_scalar_text(sc_json_get(result, "resumed")));
    if (sc_json_get(changes, "since") && sc_json_get(result, "data"))
        return g_strdup_printf("changes since %s: %s; --changes-only shows them\n",
                               sc_json_get_string(changes, "since"),
                               sc_json_scalar_text(sc_json_get(changes, "count")));
    if (sc_json_get_boolean(result, "hasMore") && !sc_json_get(result, "nextPage"))
        return g_strdup("the list goes on past these rows\n");
    if (sc_json_get_boolean(result, "hasMore"))
        return g_strdup_printf("there is another page, %s; --all follows them\n", word);
    return NULL;
}

/* A curl command is meant for a shell, so it is printed as text even into a pipe. The rows of
 * --each have no end in sight, so they are printed as they come. */
static ScOutput choose_call_output(const ScJson *arguments)
{
    if (sc_json_get_boolean(arguments, "curl"))
        return SC_OUTPUT_TABLE;
    return sc_json_get(arguments, "each") ? SC_OUTPUT_JSONL : SC_OUTPUT_DEFAULT;
}

static char **flatten_job(const ScJson *arguments)
{
    return sc_extras_is_job(arguments) ? sc_json_to_strv(sc_json_get(arguments, "follow")) : NULL;
}

const ScAction sc_action_call = {
    .name = "call",
    .summary = "Call an operation",
    .description = "Fills the saved request with the arguments, sends it over plain HTTP and "
                   "prints the rows. A browser starts only if the site turns plain HTTP away. If "
                   "the site has changed, the call repairs the operation and says how.\n\n"
                   "A failure says why and what to do next, and exits with 1. An operation that "
                   "changes the site (a write) needs --allow-writes, and is sent once.",
    .arguments = call_arguments,
    .examples = SC_TEXTS("sitecall call gitea issues q=badger",
                         "sitecall call gitea issues q=heron --all -o csv",
                         "sitecall call gitea issues --all --follow issue --typed -o jsonl",
                         "sitecall call gitea issue --each numbers.csv -o csv",
                         "sitecall call billing invoice no=1042 --out invoice.pdf",
                         "sitecall call gitea issues --json '{\"q\":\"red kite\"}' --dry",
                         "sitecall call gitea comment n=43 text=Seen --allow-writes"),
    .handler = run_call,
    .rows_key = "data",
    .describe = describe_call,
    .remark = remark_on_call,
    .choose_output = choose_call_output,
    .flattens = flatten_job,
    .viewed = true,
};
