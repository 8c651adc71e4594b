#include "call/call.h"

#include "base/clock.h"
#include "call/all_pages.h"
#include "call/ask.h"
#include "call/files.h"
#include "call/one_page.h"
#include "call/write.h"
#include "extract/extract.h"
#include "reply/result.h"
#include "share/upstream.h"
#include "spec/params.h"
#include "spec/site.h"
#include "store/history.h"

static bool check_options(const ScCall *call, GError **error)
{
    const ScCallOptions *options = call->options;
    const ScOperation *op = call->op;

    if (options->all && !op->read_only)
        return sc_fail(error, SC_ERROR_INPUT, "--all is for reads, and %s is a write", op->name);
    if (!options->all && (options->max_pages || options->limit)) {
        sc_fail(error, SC_ERROR_INPUT, "--max-pages and --limit go with --all");
        return sc_advise(error, "add --all, or leave them out");
    }
    if (options->idempotency_key && !*options->idempotency_key)
        return sc_fail(error, SC_ERROR_INPUT, "the idempotency key is empty");
    return true;
}

static ScReply *run(ScCall *call, const ScJson *arguments, ScJson *details)
{
    if (call->options->all)
        return sc_all_pages_follow(call, arguments, details);

    bool is_read = call->op->read_only;
    ScReply *reply = is_read ? sc_call_ask(call, arguments) : sc_write_send(call, arguments);

    sc_files_keep(call, reply);
    /* Set first, so that it comes before the other members. */
    sc_json_set(details, "data", sc_reply_data(reply));
    if (is_read && sc_reply_class(reply) == SC_CLASS_OK)
        sc_one_page_describe(call, arguments, reply, details);
    if (sc_reply_class(reply) != SC_CLASS_OK)
        sc_json_remove(details, "data");
    return reply;
}

static void record(ScCall *call, const ScReply *reply, gint64 started_at, gint64 ms)
{
    /* A duplicate reports the earlier call's write, which is on record already. */
    ScWriteOutcome own_write = call->tier ? call->write : SC_WRITE_NOT_SENT;
    const ScCallRecord entry = {
        .at = started_at,
        .site = call->site->name,
        .operation = call->op->name,
        .class = sc_reply_class(reply),
        .tier = call->tier,
        .ms = ms,
        .healed = call->heal,
        .write = call->op->read_only ? NULL : sc_write_outcome_name(own_write),
    };
    GError *error = NULL;

    sc_history_add(call->store, &entry, &error);
    sc_call_warn(call, &error);
}

static void name_columns(const ScCall *call)
{
    const ScContext *context = call->runtime->context;

    if (!context || !context->columns)
        return;

    g_auto(GStrv) names = sc_recipe_field_names(call->op->recipe);

    context->columns((const char *const *)names, context->user_data);
}

ScJson *sc_call(ScRuntime *runtime, const char *site_name, const char *op_name,
                const ScJson *arguments, const ScCallOptions *options)
{
    gint64 started_at = sc_clock_now();
    ScCallOptions for_files;
    g_autoptr(ScCall) call = sc_call_new(runtime, options);
    g_autoptr(ScJson) details = sc_json_new_object();
    g_autoptr(ScJson) given = NULL;
    g_autoptr(ScJson) bound = NULL;
    GError *error = NULL;

    if (sc_call_load(call, site_name, op_name, &error) &&
        (given = sc_files_prepare(call, &for_files, arguments, &error)) &&
        check_options(call, &error))
        bound = sc_params_bind(call->op->params, given, &error);
    if (bound && options->names_columns && call->op->read_only)
        name_columns(call);

    g_autoptr(ScReply) reply = bound ? run(call, bound, details) : sc_reply_new_failure(error);
    gint64 ms = MAX(sc_clock_now() - started_at, 0);

    if (call->op && !runtime->no_log && !options->draft)
        record(call, reply, started_at, ms);
    if (call->tier && !options->draft)
        sc_upstream_report(runtime, call->site, sc_site_find_operation(call->site, op_name, NULL),
                           sc_reply_class(reply), call->heal, call->tier, ms);
    if (options->cost && call->client)
        *options->cost = call->client->cost;
    if (options->failure && reply->verdict->error)
        *options->failure = sc_error_code(reply->verdict->error);
    return sc_call_result(call, bound, reply, details, ms);
}
