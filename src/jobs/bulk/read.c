#include "bulk/read.h"

#include "call/call.h"
#include "value/markup.h"
#include "view/failure.h"
#include "json/rows.h"

typedef struct {
    ScRowRead *read;
    const ScContext *outer;
    ScJson *plain, *rich; /* the rows of the latest answer, without and with their markup */
    GError *error;
} Reading;

static void reading_clear(Reading *reading)
{
    g_clear_pointer(&reading->plain, sc_json_unref);
    g_clear_pointer(&reading->rich, sc_json_unref);
    g_clear_error(&reading->error);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reading, reading_clear)

static void observe(const ScOperation *op, ScAnswer *answer, const ScJson *data, void *user_data)
{
    Reading *reading = user_data;
    const ScRowRead *read = reading->read;
    g_autofree char *language = sc_markup_language(op->recipe, answer);

    sc_typing_set_locale(read->typing, language);
    sc_json_unref(reading->plain);
    sc_json_unref(reading->rich);
    reading->plain = sc_json_ref(data);
    reading->rich = sc_markup_enrich(op->recipe, answer, data, read->typing, read->prefix);
}

/* The rows are some of those that were observed, in their order. */
static bool take_rows(const ScJson *rows, void *data)
{
    Reading *reading = data;
    size_t observed = sc_rows_count(reading->plain);

    for (size_t i = 0, next = 0; i < sc_rows_count(rows) && !reading->error; i++) {
        const ScJson *row = sc_rows_at(rows, i);
        size_t twin = next;

        while (twin < observed && !sc_json_equal(row, sc_rows_at(reading->plain, twin)))
            twin++;
        if (twin < observed) {
            row = sc_rows_at(reading->rich, twin);
            next = twin + 1;
        }
        reading->read->take(row, reading->read->user_data, &reading->error);
    }
    return !reading->error;
}

static void forward_progress(const char *text, void *data)
{
    const Reading *reading = data;

    if (!reading->read->is_quiet || !g_str_has_prefix(text, "page "))
        sc_context_progress(reading->outer, "%s", text);
}

static void forward_trace(const char *text, void *data)
{
    sc_context_trace(((Reading *)data)->outer, "%s", text);
}

ScJson *sc_read_rows(ScRuntime *runtime, const char *site, const char *operation,
                     const ScJson *arguments, ScRowRead *read)
{
    const ScContext *outer = runtime->context;
    g_auto(Reading) reading = {read, outer};
    const ScContext inner = {.cancel = outer ? outer->cancel : NULL,
                             .output = outer ? outer->output : NULL,
                             .progress = forward_progress,
                             .trace = outer && outer->trace ? forward_trace : NULL,
                             .rows = take_rows,
                             .user_data = &reading};
    ScCallOptions options = read->options;

    options.observe = read->typing ? observe : NULL;
    options.observer = &reading;
    runtime->context = &inner;

    ScJson *result = sc_call(runtime, site, operation, arguments, &options);
    const ScJson *complete = sc_json_get(result, "complete");

    runtime->context = outer;
    take_rows(sc_json_get(result, "data"), &reading);
    read->is_list = sc_json_is(sc_json_get(result, "data"), SC_JSON_ARRAY);
    read->is_whole =
        (!complete || sc_json_is_true(complete)) && !sc_json_get_boolean(result, "hasMore");
    sc_json_remove(result, "data");
    if (reading.error)
        sc_failure_fill(result, reading.error, NULL);
    return result;
}
