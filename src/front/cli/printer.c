#include "cli/printer.h"

#include <string.h>

#include "action/run.h"
#include "base/text.h"
#include "cli/choices.h"
#include "cli/console.h"
#include "store/spool.h"
#include "view/flat.h"
#include "view/readable.h"
#include "json/rows.h"

struct ScPrinter {
    const ScAction *action;
    ScOutput output;
    ScRowWriter *writer;
    char **lists;    /* NULL unless rows are flattened */
    ScSpool *lines;  /* the flat lines so far */
    ScJson *columns; /* and their columns */
    bool streamed;
    bool is_unread; /* the output is closed or full */
};

/* The members of a result that are reported on standard error, or that mean nothing to a person. */
static const char *const envelope_keys[] = {
    "ok",     "class",     "reason", "retry",     "next",     "nextCall",
    "error",  "ms",        "server", "cooling",   "warnings", "heal",
    "healed", "truncated", "failed", "resumable", "choices",  NULL,
};

/* Text from a site must not command the terminal; a pipe gets it as it is. */
static bool print_text(const char *text, size_t length)
{
    if (!sc_console_is_terminal())
        return sc_console_write(text, length);

    g_autofree char *shown = sc_terminal_text(text);

    return sc_console_write(shown, strlen(shown));
}

static void print_lines(const GString *lines, void *user_data)
{
    ScPrinter *printer = user_data;

    printer->is_unread = !print_text(lines->str, lines->len);
}

ScPrinter *sc_printer_new(const ScAction *action, ScOutput output)
{
    static const ScAction no_action;
    ScPrinter *printer = g_new0(ScPrinter, 1);

    printer->action = action ? action : &no_action;
    printer->output = output;
    printer->writer = sc_row_writer_new(output == SC_OUTPUT_JSON ? SC_OUTPUT_JSONL : output,
                                        sc_console_width(), print_lines, printer);
    return printer;
}

void sc_printer_free(ScPrinter *printer)
{
    sc_row_writer_free(printer->writer);
    g_strfreev(printer->lists);
    sc_spool_free(printer->lines);
    sc_json_unref(printer->columns);
    g_free(printer);
}

bool sc_printer_streams(const ScPrinter *printer)
{
    if (!printer->action->rows_key || printer->output == SC_OUTPUT_TABLE)
        return false;
    return printer->output != SC_OUTPUT_JSON || printer->action->line_per_row;
}

void sc_printer_flatten(ScPrinter *printer, char **lists)
{
    if (!lists || printer->output == SC_OUTPUT_JSON || printer->output == SC_OUTPUT_JSONL) {
        g_strfreev(lists);
        return;
    }
    printer->lists = lists;
    printer->lines = sc_spool_new();
    printer->columns = sc_json_new_object();
}

static bool keep_flat_lines(ScPrinter *printer, const ScJson *rows)
{
    for (size_t i = 0; i < sc_rows_count(rows); i++) {
        g_autoptr(ScJson) lines =
            sc_flat_lines(sc_rows_at(rows, i), (const char *const *)printer->lists);

        for (size_t j = 0; j < sc_json_length(lines); j++) {
            sc_flat_note_columns(printer->columns, sc_json_at(lines, j));
            if (!sc_spool_add(printer->lines, sc_json_at(lines, j), NULL)) {
                sc_console_refuse_output("there is no room for the rows in the temporary folder");
                return false;
            }
        }
    }
    return true;
}

static void print_flat_lines(ScPrinter *printer)
{
    g_auto(GStrv) names = sc_flat_column_names(printer->columns);

    sc_row_writer_set_columns(printer->writer, (const char *const *)names);
    while (!printer->is_unread) {
        g_autoptr(ScJson) line = sc_spool_next(printer->lines);
        g_autoptr(ScJson) shown = sc_json_new_object();

        if (!line)
            break;
        sc_json_merge_keys(shown, line, (const char *const *)names);
        sc_row_writer_add(printer->writer, shown);
    }
    if (!sc_spool_check(printer->lines, NULL))
        sc_console_refuse_output("the rows could not be read back from the temporary folder");
}

void sc_printer_columns(ScPrinter *printer, const char *const *names)
{
    sc_row_writer_set_columns(printer->writer, names);
}

bool sc_printer_rows(ScPrinter *printer, const ScJson *rows)
{
    printer->streamed = true;
    if (printer->lists)
        return keep_flat_lines(printer, rows);
    if (sc_row_writer_add(printer->writer, rows))
        return !printer->is_unread;
    sc_console_refuse_output("the rows and their columns make more than 50 million cells; "
                             "name the columns with --fields, or use -o jsonl");
    return false;
}

/* Whether the command failed to do its work. A report with a bad verdict, such as that of `verify`,
 * has `ok: false` too, but no reason. */
static bool is_failure(const ScJson *result)
{
    return !sc_json_get_boolean(result, "ok") &&
           (sc_json_get(result, "reason") || sc_json_get(result, "error"));
}

static const ScJson *rows_of(const ScPrinter *printer, const ScJson *result)
{
    const char *key = printer->action->rows_key;
    const ScJson *rows = key ? sc_json_get(result, key) : NULL;

    return rows || !key ? rows : sc_json_get(sc_json_get(result, "changes"), "rows");
}

static ScJson *without_envelope(const ScPrinter *printer, const ScJson *result)
{
    ScJson *rest = sc_json_new_object();

    for (size_t i = 0; i < sc_json_length(result); i++) {
        const char *key = sc_json_key_at(result, i);

        if (!g_strv_contains(envelope_keys, key) && !sc_text_equal(key, printer->action->rows_key))
            sc_json_set(rest, key, sc_json_at(result, i));
    }
    return rest;
}

static void print_json(const ScPrinter *printer, const ScJson *result)
{
    if (printer->action->line_per_row && !is_failure(result))
        return;

    g_autoptr(GString) line = g_string_new(NULL);

    sc_json_write(line, result);
    g_string_append_c(line, '\n');
    sc_console_write(line->str, line->len);
}

/* A result without rows is printed as one row itself. */
static void print_rows(ScPrinter *printer, const ScJson *result)
{
    const ScJson *rows = rows_of(printer, result);

    if (rows)
        sc_printer_rows(printer, rows);
    else if (!printer->streamed && !is_failure(result))
        sc_printer_rows(printer, result);
    if (!printer->streamed)
        return;
    if (printer->lists)
        print_flat_lines(printer);
    sc_row_writer_finish(printer->writer);

    g_autofree char *warning = sc_row_writer_warning(printer->writer);

    sc_console_say("warning", warning);
}

static char *describe(const ScPrinter *printer, const ScJson *result)
{
    const ScJson *rows = rows_of(printer, result);
    char *text = printer->action->describe ? printer->action->describe(result) : NULL;

    if (text)
        return text;
    if (sc_json_is(rows, SC_JSON_ARRAY))
        return sc_rows_to_text(rows, SC_OUTPUT_TABLE, sc_console_width());

    g_autoptr(ScJson) rest = without_envelope(printer, result);

    return sc_readable(rows ? rows : rest, sc_console_width());
}

static void print_for_person(const ScPrinter *printer, const ScJson *result)
{
    if (is_failure(result) && !rows_of(printer, result))
        return;

    g_autofree char *text = describe(printer, result);

    print_text(text, strlen(text));
    if (*text && !g_str_has_suffix(text, "\n"))
        print_text("\n", 1);
}

static void say_each(const char *label, const ScJson *texts)
{
    for (size_t i = 0; i < sc_json_length(texts); i++)
        sc_console_say(label, sc_json_string(sc_json_at(texts, i)));
}

static void report_heal(const ScJson *heal)
{
    if (!heal)
        return;
    sc_console_say("healed", sc_json_get_string(heal, "strategy"));
    say_each("changed", sc_json_get(heal, "changes"));
}

static void report_failure(const ScPrinter *printer, const ScJson *result)
{
    const ScJson *coded = sc_json_get(result, "error");

    if (sc_json_get_string(coded, "code")) {
        sc_console_say(sc_json_get_string(coded, "code"), sc_json_get_string(coded, "message"));
        return;
    }

    const char *class = sc_json_get_string(result, "class");
    g_autofree char *label = class && !sc_text_equal(class, "error")
                                 ? g_strdup_printf("error (%s)", class)
                                 : g_strdup("error");
    g_autoptr(ScJson) rest = without_envelope(printer, result);
    bool was_described =
        printer->output == SC_OUTPUT_TABLE && printer->action->describe && rows_of(printer, result);

    sc_console_say(label, sc_json_get_string(result, "reason"));
    sc_json_remove(rest, "tier");
    if (sc_json_length(rest) > 0 && !was_described) {
        g_autofree char *details = sc_readable(rest, sc_console_width());

        sc_console_say(NULL, details);
    }
}

/* Reports on standard error what only the JSON form prints: warnings, the failure and remarks. */
static void report_envelope(const ScPrinter *printer, const ScJson *result)
{
    bool failed = is_failure(result);
    g_autofree char *remark =
        printer->action->remark && !failed ? printer->action->remark(result) : NULL;

    say_each("warning", sc_json_get(result, "warnings"));
    sc_console_say("warning", sc_json_get_string(result, "truncated"));
    if (failed)
        report_failure(printer, result);
    else if (sc_json_get(result, "class"))
        sc_console_say("warning", sc_json_get_string(result, "reason"));
    sc_choices_show(sc_json_get(result, "choices"));
    sc_console_say(NULL, remark);
}

static void print_document(const ScJson *document)
{
    g_autofree char *text = sc_json_to_pretty(document);

    print_text(text, strlen(text));
    print_text("\n", 1);
}

void sc_printer_result(ScPrinter *printer, const ScJson *result)
{
    const char *document_key = printer->action->document_key;
    const ScJson *document = document_key ? sc_json_get(result, document_key) : NULL;
    bool as_json = printer->output == SC_OUTPUT_JSON && !document;

    if (document)
        print_document(document);
    else if (as_json)
        print_json(printer, result);
    else if (printer->output == SC_OUTPUT_TABLE && !(printer->lists && rows_of(printer, result)))
        print_for_person(printer, result);
    else
        print_rows(printer, result);

    report_heal(sc_json_get(result, "heal"));
    if (!as_json)
        report_envelope(printer, result);
    if (!as_json || !sc_json_get_boolean(result, "ok"))
        sc_console_say("next", sc_json_get_string(result, "next"));
}

void sc_printer_failure(ScPrinter *printer, const GError *error)
{
    g_autoptr(ScJson) result = sc_action_failure(printer->action, error);

    sc_printer_result(printer, result);
}
