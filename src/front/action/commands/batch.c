#include "action/batch.h"

#include "action/commands/commands.h"
#include "action/extras.h"
#include "action/view.h"
#include "base/bytes.h"
#include "base/charset.h"
#include "base/limits.h"
#include "base/text.h"
#include "dataset/inputs.h"
#include "store/store.h"

static const ScArgument batch_arguments[] = {
    {"input", SC_ARGUMENT_TEXT, "FILE",
     "the file of calls, also as --input FILE; by default, or for -, standard input",
     .positional = true, .names = SC_NAMES_FILE},
    {"concurrency", SC_ARGUMENT_INTEGER, "N", "how many sites to read at once; 1 by default",
     .minimum = 1, .maximum = SC_MAX_BATCH_CONCURRENCY},
    {"limit", SC_ARGUMENT_INTEGER, "N", "refuse input with more lines than this", .minimum = 1,
     .maximum = SC_MAX_BATCH_ITEMS},
    {.group = sc_extras_arguments},
    {.group = sc_view_arguments},
    {0},
};

/* An item's default id is the number of its line. A line that is no JSON object is only that
 * number, and fails under it. */
static void add_item(ScJson *items, const ScJson *parsed, gint64 number)
{
    if (!sc_json_is(parsed, SC_JSON_OBJECT)) {
        sc_json_append_integer(items, number);
        return;
    }

    ScJson *item = sc_json_append_object(items);

    sc_json_merge(item, parsed);
    if (sc_json_type(sc_json_get(item, "id")) == SC_JSON_NULL)
        sc_json_set_integer(item, "id", number);
}

/* Stops after `limit` + 1 items, which is enough for the batch to be refused. */
static void add_lines(ScJson *items, const char *line, const char *end, size_t limit)
{
    for (gint64 number = 1; line < end && sc_json_length(items) <= limit; number++) {
        const char *line_end = line;

        while (line_end < end && *line_end != '\n' && *line_end != '\r')
            line_end++;

        g_autoptr(ScJson) parsed = sc_json_parse(line, line_end - line, NULL);

        if (parsed || !sc_line_is_aside(line, line_end - line))
            add_item(items, parsed, number);
        line = line_end + (end - line_end > 1 && line_end[0] == '\r' && line_end[1] == '\n');
        line += line < end;
    }
}

/* Returns one item for each line, or for each member if the whole is one array. */
static ScJson *split_items(GBytes *input, size_t limit)
{
    /* Input with bad bytes is not decoded, so that only the lines that hold them fail. */
    g_autoptr(GBytes) decoded =
        sc_charset_check(input, NULL) ? sc_charset_decode(input, NULL) : NULL;
    g_autoptr(ScJson) whole = decoded ? sc_json_parse_bytes(decoded, NULL) : NULL;
    size_t length = 0;
    const char *text = sc_bytes_data(decoded ? decoded : input, &length);
    ScJson *items = sc_json_new_array();

    if (!sc_json_is(whole, SC_JSON_ARRAY))
        add_lines(items, text, text + length, limit);
    for (size_t i = 0;
         sc_json_is(whole, SC_JSON_ARRAY) && i < MIN(sc_json_length(whole), limit + 1); i++)
        add_item(items, sc_json_at(whole, i), (gint64)i + 1);
    return items;
}

static char **flatten_data(G_GNUC_UNUSED const ScJson *arguments)
{
    return g_strsplit("data", ",", -1);
}

static ScJson *run_batch(ScRuntime *runtime, const ScJson *arguments, GError **error)
{
    const char *path = sc_json_get_string(arguments, "input");
    size_t limit = sc_json_get_integer(arguments, "limit", SC_MAX_BATCH_ITEMS);
    g_autoptr(GBytes) input = sc_file_read(path ? path : "-", SC_MAX_ARGUMENTS_BYTES, error);
    g_autoptr(ScJson) items = input ? split_items(input, limit) : NULL;

    /* A failed export leaves an empty file, whereas a pipe may rightly have nothing to ask. */
    if (input && g_bytes_get_size(input) == 0 && path && !sc_text_equal(path, "-")) {
        sc_fail(error, SC_ERROR_INPUT, "%s is empty", path);
        return NULL;
    }
    return items ? sc_batch_run(runtime, items, limit, arguments, error) : NULL;
}

const ScAction sc_action_batch = {
    .name = "batch",
    .summary = "Call many reads, one for each line of JSON",
    .description = "Each line is a JSON object such as "
                   "{\"site\":\"shop\",\"op\":\"search\",\"args\":{\"q\":\"lamp\"}}, with an "
                   "optional \"id\". Each gets one line of result, in the same order. A line that "
                   "fails does not stop the others, but makes the exit code 1. One site's reads "
                   "always run in turn, at its usual pace. Writes are refused.",
    .arguments = batch_arguments,
    .examples =
        SC_TEXTS("sitecall batch reads.jsonl", "sitecall batch - --concurrency 4 --max-tier 1"),
    .handler = run_batch,
    .rows_key = "results",
    .default_output = SC_OUTPUT_JSON,
    .flattens = flatten_data,
    .line_per_row = true,
};
