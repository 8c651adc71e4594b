/* The sitecall program: parses the command line, runs the command and prints its result. */
#include <openssl/crypto.h>
#include <string.h>
#include <unistd.h>

#include "action/run.h"
#include "action/view.h"
#include "action/worker.h"
#include "base/text.h"
#include "cli/append.h"
#include "cli/choices.h"
#include "cli/completion.h"
#include "cli/console.h"
#include "cli/help.h"
#include "cli/options.h"
#include "cli/parse.h"
#include "cli/printer.h"
#include "cli/work.h"

/* Debian's libcurl loads GnuTLS for LDAP and RTMP, which we never speak, and GnuTLS sets itself up
 * at once, for 0.9 MB of memory. Defining this hook, as its GNUTLS_SKIP_GLOBAL_INIT macro does,
 * puts that off until some library asks for it. */
__attribute__((visibility("default"))) int _gnutls_global_init_skip(void);

int _gnutls_global_init_skip(void)
{
    return 1;
}

static void on_progress(const char *text, void *printer G_GNUC_UNUSED)
{
    sc_console_progress(text);
}

static void on_trace(const char *text, void *printer G_GNUC_UNUSED)
{
    sc_console_say(NULL, text);
}

static bool on_rows(const ScJson *rows, void *printer)
{
    return sc_printer_rows(printer, rows);
}

static void on_columns(const char *const *names, void *printer)
{
    sc_printer_columns(printer, names);
}

/* GLib ends the program when an allocation fails. It is nearly always a large one that fails, so
 * there is still room to print a failure in the usual form. */
static void on_fatal_error(const char *domain, GLogLevelFlags level, const char *message,
                           void *printer)
{
    g_autoptr(GError) error = NULL;

    if (!strstr(message, "failed to allocate")) {
        g_log_default_handler(domain, level, message, NULL);
        return;
    }
    sc_fail(&error, SC_ERROR_LIMIT, "out of memory");
    sc_advise(&error, "give sitecall more memory, or ask the site for less at a time; if this was "
                      "a write, check the site before sending it again");
    sc_printer_failure(printer, error);
    _exit(sc_console_close(EXIT_FAILURE));
}

static ScJson *run_action(const ScInvocation *invocation, ScOutput output, ScPrinter *printer,
                          GError **error)
{
    ScContext context = {
        .cancel = &sc_console_signal,
        .progress = on_progress,
        .trace = sc_json_get_boolean(invocation->options, "verbose") ? on_trace : NULL,
        .rows = sc_printer_streams(printer) ? on_rows : NULL,
        .columns = sc_printer_streams(printer) ? on_columns : NULL,
        .user_data = printer,
        .output = sc_json_get_string(invocation->options, "output"),
    };
    g_autoptr(ScRuntime) runtime = sc_options_runtime(invocation->options, error);

    if (!runtime)
        return NULL;
    runtime->context = &context;
    if (invocation->action->viewed && output == SC_OUTPUT_JSON)
        sc_view_cap_by_default(invocation->arguments);
    if (invocation->action->flattens)
        sc_printer_flatten(printer, invocation->action->flattens(invocation->arguments));
    sc_append_begin(runtime, invocation->arguments);

    ScJson *result = sc_action_run(invocation->action, runtime, invocation->arguments);

    sc_append_end(runtime, invocation->arguments, result);
    return result;
}

/* Where the action ends in choices and a person takes one, runs it again with that choice. JSON is
 * for a program, which gets the choices in the result. */
static ScJson *run_and_ask(const ScInvocation *invocation, ScOutput output, ScPrinter *printer,
                           GError **error)
{
    g_autoptr(ScJson) result = run_action(invocation, output, printer, error);

    if (output == SC_OUTPUT_JSON || !sc_choices_can_ask(result))
        return g_steal_pointer(&result);

    gint64 number = sc_choices_ask(sc_json_get(result, "choices"));

    if (!number) {
        sc_json_remove(result, "choices");
        return g_steal_pointer(&result);
    }
    sc_json_set_integer(invocation->arguments, "choose", number);
    return run_action(invocation, output, printer, error);
}

/* Returns the version or the help if the line asks for one, and otherwise NULL. A line with no
 * command and no mistake gets the program's help. */
static char *text_asked_for(const ScInvocation *invocation, bool understood)
{
    bool asks_for_help = sc_json_get(invocation->options, "help") != NULL;

    if (sc_json_get(invocation->options, "version"))
        return g_strdup("sitecall " SC_VERSION "\n");
    if (invocation->action)
        return asks_for_help ? sc_help_text(invocation->action) : NULL;
    return understood ? sc_help_text(NULL) : NULL;
}

/* A result may name its own exit code, as that of `verify` does. */
static int exit_code(const ScJson *result)
{
    int usual = sc_json_get_boolean(result, "ok") ? EXIT_SUCCESS : EXIT_FAILURE;

    return (int)sc_json_get_integer(result, "exitCode", usual);
}

static int run(const char *const *words)
{
    g_auto(ScInvocation) invocation = {0};
    g_autoptr(GError) error = NULL;
    bool understood = sc_invocation_parse(&invocation, words, &error);
    g_autofree char *text = text_asked_for(&invocation, understood);

    if (text) {
        sc_console_write(text, strlen(text));
        return EXIT_SUCCESS;
    }

    ScOutput output = sc_options_output(invocation.options, invocation.action, invocation.arguments,
                                        error ? NULL : &error);
    g_autoptr(ScPrinter) printer = sc_printer_new(invocation.action, output);

    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, on_fatal_error, printer);

    g_autoptr(ScJson) result = error ? NULL : run_and_ask(&invocation, output, printer, &error);

    if (!result) {
        sc_printer_failure(printer, error);
        return EXIT_FAILURE;
    }
    sc_printer_result(printer, result);
    return exit_code(result);
}

static int complete(const char *line)
{
    g_autofree char *offers = sc_completion_offers(line);

    return sc_console_write(offers, strlen(offers)) ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int count, char **words)
{
    /* OpenSSL would take its tables apart at the exit, just before the system drops them. */
    OPENSSL_init_crypto(OPENSSL_INIT_NO_ATEXIT, NULL);
    if (count == 2 && sc_text_equal(words[1], SC_WORKER_ARGUMENT))
        return sc_work();
    if (count == 3 && sc_text_equal(words[1], SC_COMPLETE_ARGUMENT))
        return complete(words[2]);

    sc_console_open();
    return sc_console_close(run((const char *const *)words + MIN(count, 1)));
}
