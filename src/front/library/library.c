/* The functions of include/sitecall.h: each runs an action. */
#include <dlfcn.h>
#include <signal.h>
#include <sitecall.h>

#include "action/arguments.h"
#include "action/batch.h"
#include "action/commands/commands.h"
#include "action/extras.h"
#include "action/run.h"
#include "action/view.h"
#include "base/clock.h"
#include "base/limits.h"
#include "spec/spec.h"

struct sitecall {
    ScRuntime *runtime;
    ScContext context;
    volatile sig_atomic_t cancelled;
    sitecall_result_callback callback;
    void *user_data;
};

/* The arguments of one action, gathered from a function's parameters. */
typedef struct {
    ScJson *arguments;
    GError *error; /* the first mistake in the parameters */
} Request;

static const ScArgument limit_options[] = {
    {"maxTier", SC_ARGUMENT_INTEGER, .minimum = 1, .maximum = SC_MAX_TIER},
    {"timeoutMs", SC_ARGUMENT_INTEGER, .minimum = 1, .maximum = SC_HOUR_MS},
    {"view", SC_ARGUMENT_PAIRS, .members = sc_view_arguments},
    {0},
};

/* Returns the path of the sitecall program, or NULL. It lies beside the library in a build folder,
 * and in the folder for programs once installed. */
static char *find_program(void)
{
    static const char *const places[] = {"sitecall", SC_BIN_FROM_LIB "/sitecall"};
    Dl_info library;

    if (!dladdr(places, &library))
        return NULL;

    g_autofree char *file = realpath(library.dli_fname, NULL);
    g_autofree char *folder = file ? g_path_get_dirname(file) : NULL;

    for (size_t i = 0; folder && i < G_N_ELEMENTS(places); i++) {
        g_autofree char *path = g_build_filename(folder, places[i], NULL);

        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&path);
    }
    return NULL;
}

const char *sitecall_version(void)
{
    return SC_VERSION;
}

sitecall *sitecall_open(const char *home)
{
    sitecall *handle = g_new0(sitecall, 1);

    handle->runtime = sc_runtime_new(home);
    handle->runtime->program = find_program();
    handle->runtime->context = &handle->context;
    handle->context = (ScContext){.cancel = &handle->cancelled, .user_data = handle};
    return handle;
}

/* Writing to a connection that its server has closed raises SIGPIPE, which would end the host
 * program. Its handler is not ours to change, so the signal is held back in this thread. */
static sigset_t hold_sigpipe(void)
{
    sigset_t held;
    sigset_t before;

    sigemptyset(&held);
    sigaddset(&held, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &held, &before);
    return before;
}

static void discard_sigpipe(const sigset_t *before)
{
    sigset_t signals;
    int number = 0;

    if (!sigismember(before, SIGPIPE) && sigpending(&signals) == 0 &&
        sigismember(&signals, SIGPIPE)) {
        sigemptyset(&signals);
        sigaddset(&signals, SIGPIPE);
        sigwait(&signals, &number);
    }
    pthread_sigmask(SIG_SETMASK, before, NULL);
}

void sitecall_close(sitecall *handle)
{
    if (!handle)
        return;

    sigset_t mask = hold_sigpipe();

    sc_runtime_free(handle->runtime);
    discard_sigpipe(&mask);
    g_free(handle);
}

void sitecall_free(char *result)
{
    g_free(result);
}

void sitecall_cancel(sitecall *handle)
{
    handle->cancelled = true;
}

static ScJson *parse_parameter(Request *request, const char *name, const char *text)
{
    ScJson *value = text && !request->error ? sc_json_parse(text, -1, &request->error) : NULL;

    if (request->error && !sc_error_advice(request->error)) {
        g_prefix_error(&request->error, "%s: ", name);
        sc_advise(&request->error, "pass valid JSON text");
    }
    return value;
}

static void set_json(Request *request, const char *name, const char *text)
{
    g_autoptr(ScJson) value = parse_parameter(request, name, text);

    sc_json_set(request->arguments, name, value);
}

/* Moves `maxTier` and `timeoutMs` from the arguments into the runtime, and the members of `view` up
 * among the arguments. */
static void apply_limits(Request *request, ScRuntime *runtime)
{
    g_autoptr(ScJson) given = sc_json_new_object();

    for (const ScArgument *option = limit_options; option->name; option++) {
        sc_json_set(given, option->name, sc_json_get(request->arguments, option->name));
        sc_json_remove(request->arguments, option->name);
    }

    g_autoptr(ScJson) limits = sc_arguments_check(limit_options, given, SC_SPELL_AS_KEY,
                                                  request->error ? NULL : &request->error);

    runtime->max_tier = (int)sc_json_get_integer(limits, "maxTier", SC_MAX_TIER);
    runtime->timeout_ms = sc_json_get_integer(limits, "timeoutMs", SC_DEFAULT_TIMEOUT_MS);
    sc_json_merge(request->arguments, sc_json_get(limits, "view"));
}

static Request request_new(const char *options, const char *site, const char *operation)
{
    Request request = {sc_json_new_object()};
    g_autoptr(ScJson) parsed = parse_parameter(&request, "options", options);

    if (sc_json_is(parsed, SC_JSON_OBJECT))
        sc_json_merge(request.arguments, parsed);
    else if (sc_json_type(parsed) != SC_JSON_NULL)
        sc_fail(&request.error, SC_ERROR_INPUT, "options must be a JSON object");
    sc_json_set_string(request.arguments, "site", site);
    sc_json_set_string(request.arguments, "op", operation);
    return request;
}

/* Runs the action, frees the request, and returns the result as text. */
static char *run(sitecall *handle, const ScAction *action, Request request)
{
    handle->cancelled = false;
    apply_limits(&request, handle->runtime);

    sigset_t mask = hold_sigpipe();
    g_autoptr(ScJson) result = request.error
                                   ? sc_action_failure(action, request.error)
                                   : sc_action_run(action, handle->runtime, request.arguments);

    discard_sigpipe(&mask);
    sc_json_unref(request.arguments);
    g_clear_error(&request.error);
    return sc_json_to_string(result);
}

char *sitecall_call(sitecall *handle, const char *site, const char *operation,
                    const char *arguments, const char *options)
{
    Request request = request_new(options, site, operation);

    set_json(&request, "args", arguments);
    return run(handle, &sc_action_call, request);
}

char *sitecall_sync(sitecall *handle, const char *site, const char *operation,
                    const char *arguments, const char *into, const char *options)
{
    Request request = request_new(options, site, operation);

    set_json(&request, "args", arguments);
    sc_json_set_string(request.arguments, "into", into);
    return run(handle, &sc_action_sync, request);
}

char *sitecall_download(sitecall *handle, const char *url, const char *out, const char *options)
{
    Request request = request_new(options, NULL, NULL);

    sc_json_set_string(request.arguments, "url", url);
    sc_json_set_string(request.arguments, "out", out);
    return run(handle, &sc_action_get, request);
}

static bool pass_results(const ScJson *results, void *data)
{
    const sitecall *handle = data;
    g_autofree char *text = sc_json_to_string(sc_json_at(results, 0));

    return handle->callback(text, handle->user_data) != 0;
}

static ScJson *run_reads(ScRuntime *runtime, const ScJson *arguments, GError **error)
{
    return sc_batch_run(runtime, sc_json_get(arguments, "items"),
                        sc_json_get_integer(arguments, "maxItems", SC_MAX_BATCH_ITEMS), arguments,
                        error);
}

static const ScAction call_reads = {
    .arguments =
        (const ScArgument[]){
            {"items", SC_ARGUMENT_RECORDS, .required = true},
            {"concurrency", SC_ARGUMENT_INTEGER, .minimum = 1, .maximum = SC_MAX_BATCH_CONCURRENCY},
            {"maxItems", SC_ARGUMENT_INTEGER, .minimum = 1, .maximum = SC_MAX_BATCH_ITEMS},
            {.group = sc_extras_arguments},
            {.group = sc_view_arguments},
            {0},
        },
    .handler = run_reads,
};

char *sitecall_call_reads(sitecall *handle, const char *items, const char *options,
                          sitecall_result_callback callback, void *user_data)
{
    Request request = request_new(options, NULL, NULL);

    set_json(&request, "items", items);
    handle->callback = callback;
    handle->user_data = user_data;
    handle->context.rows = callback ? pass_results : NULL;

    char *result = run(handle, &call_reads, request);

    handle->context.rows = NULL;
    return result;
}

char *sitecall_get_result(sitecall *handle, const char *result_id, const char *options)
{
    Request request = request_new(options, NULL, NULL);

    sc_json_set_string(request.arguments, "resultId", result_id);
    return run(handle, &sc_action_result, request);
}

char *sitecall_list_sites(sitecall *handle)
{
    return run(handle, &sc_action_sites, request_new(NULL, NULL, NULL));
}

char *sitecall_list_operations(sitecall *handle, const char *site)
{
    return run(handle, &sc_action_ops, request_new(NULL, site, NULL));
}

char *sitecall_describe_operation(sitecall *handle, const char *site, const char *operation)
{
    Request request = request_new(NULL, site, operation);

    sc_json_set_boolean(request.arguments, "schema", true);
    return run(handle, &sc_action_ops, request);
}

char *sitecall_prepare_link(sitecall *handle, const char *site, const char *operation, int link,
                            const char *item, const char *arguments)
{
    Request request = request_new(NULL, site, operation);

    sc_json_set_integer(request.arguments, "link", link);
    set_json(&request, "item", item);
    set_json(&request, "args", arguments);
    return run(handle, &sc_action_follow, request);
}

char *sitecall_search(sitecall *handle, const char *query, const char *options)
{
    Request request = request_new(options, NULL, NULL);

    sc_json_set_string(request.arguments, "query", query);
    return run(handle, &sc_action_search, request);
}

char *sitecall_pull(sitecall *handle, const char *site, const char *options)
{
    return run(handle, &sc_action_pull, request_new(options, site, NULL));
}
