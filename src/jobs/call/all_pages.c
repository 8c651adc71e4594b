#include "call/all_pages.h"

#include "call/ask.h"
#include "call/one_page.h"
#include "paging/cursor.h"
#include "spec/params.h"
#include "spec/site.h"
#include "json/rows.h"

#define DEFAULT_MAX_PAGES 100000

/* The state of one run through a list. */
typedef struct {
    ScCall *call;
    ScJson *arguments; /* the arguments for the next page */
    ScJson *rows;      /* the rows so far, unless the context takes them */
    GHashTable *seen;  /* the set of the pages' fingerprints */
    gint64 pages;
    gint64 count;
    bool promised;      /* the last page said that there is another */
    bool is_long;       /* the last page was the first, and showed that the list goes on */
    size_t given;       /* the rows already given of the page that `arguments` ask for */
    char *note;         /* the first remark that a page came with */
    const char *cut_by; /* why the run stopped early, if it did without a failure */
    bool complete;
} Walk;

static void walk_clear(Walk *walk)
{
    sc_json_unref(walk->arguments);
    sc_json_unref(walk->rows);
    g_hash_table_unref(walk->seen);
    g_free(walk->note);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Walk, walk_clear)

static bool is_repeat(Walk *walk, const ScReply *reply)
{
    gint64 print = sc_page_fingerprint(walk->call->op->recipe, reply);

    return !g_hash_table_add(walk->seen, g_memdup2(&print, sizeof print));
}

/* Passes on the page's rows, up to the limit. */
static bool give_rows(Walk *walk, const ScJson *data, GError **error)
{
    const ScContext *context = walk->call->runtime->context;
    gint64 limit = walk->call->options->limit;
    size_t length = sc_rows_count(data);
    size_t taken = limit ? MIN(length, (size_t)(limit - walk->count)) : length;
    bool streams = context && context->rows;
    g_autoptr(ScJson) rows = streams ? sc_json_new_array() : sc_json_ref(walk->rows);

    for (size_t i = 0; i < taken; i++)
        sc_json_append(rows, sc_rows_at(data, i));
    walk->pages++;
    walk->count += (gint64)taken;
    walk->given = taken < length ? taken : 0;
    if (streams && !context->rows(rows, context->user_data))
        return sc_fail(error, SC_ERROR_CANCELLED, "the rows' reader has gone");
    sc_context_progress(context, "page %" G_GINT64_FORMAT ", %" G_GINT64_FORMAT " rows",
                        walk->pages, walk->count);
    return true;
}

/* Moves the arguments on to the next page, or finds the list complete. */
static bool turn_page(Walk *walk, const ScReply *reply, GError **error)
{
    const ScOperation *op = walk->call->op;
    const ScExtraction *extraction = reply->verdict->extraction;
    g_autoptr(ScCursor) cursor =
        sc_cursor_read(op, reply->answer, walk->arguments, extraction, error);

    if (!cursor)
        return false;
    if (cursor->more == SC_MORE_YES && !cursor->next) {
        walk->given = sc_rows_count(sc_reply_data(reply));
        sc_fail(error, SC_ERROR_DRIFT, SC_NEXT_PAGE_LOST);
        return sc_advise(error, SC_RELEARN_PAGING);
    }
    walk->promised = cursor->more == SC_MORE_YES;
    walk->is_long = !walk->promised && walk->pages == 1 && sc_page_is_first(op, walk->arguments) &&
                    sc_answer_has_more(op->recipe, reply->answer, extraction->rows_answered);
    walk->complete = cursor->more == SC_MORE_NO || !cursor->next ||
                     (!walk->promised && extraction->rows_answered == 0);
    if (walk->complete)
        return true;

    g_autoptr(ScJson) next =
        sc_param_coerce(sc_operation_find_param(op, op->paging->param), cursor->next, error);

    sc_json_set(walk->arguments, op->paging->param, next);
    return next;
}

static const char *cap_reached(const Walk *walk)
{
    const ScCallOptions *options = walk->call->options;

    if (options->limit && walk->count >= options->limit)
        return "--limit was reached";
    if (walk->pages >= (options->max_pages ? options->max_pages : DEFAULT_MAX_PAGES))
        return "--max-pages was reached";
    return NULL;
}

/* Numbered pages often end in "not found" or in a page with no list. */
static bool is_past_the_end(const Walk *walk, const ScReply *reply)
{
    int status = reply->answer ? sc_answer_response(reply->answer)->status : 0;

    return walk->pages > 0 && !walk->promised && sc_reply_class(reply) == SC_CLASS_INPUT &&
           (status == 200 || status == 404 || status == 410);
}

/* Returns whether to ask for another page. */
static bool take_page(Walk *walk, ScReply *reply)
{
    GError *error = NULL;

    if (is_past_the_end(walk, reply)) {
        g_clear_error(&reply->verdict->error);
        walk->complete = true;
        return false;
    }
    if (sc_reply_class(reply) != SC_CLASS_OK)
        return false;
    if (!sc_reply_is_empty(reply) && is_repeat(walk, reply)) {
        walk->complete = !walk->promised && !walk->is_long;
        walk->cut_by = "the site promised another page and repeated an earlier one";
        return false;
    }
    if (!walk->note)
        walk->note = g_strdup(reply->verdict->note);
    if (!give_rows(walk, sc_reply_data(reply), &error) ||
        (walk->given == 0 && !turn_page(walk, reply, &error))) {
        sc_reply_fail(reply, error);
        return false;
    }
    walk->cut_by = cap_reached(walk);
    return !walk->complete && !walk->cut_by;
}

static void say_how_to_resume(const Walk *walk, ScReply *reply, ScJson *result)
{
    const ScCall *call = walk->call;
    g_autoptr(GString) next = g_string_new(NULL);

    g_string_printf(next, "resume with `sitecall call %s %s", call->site->name, call->op->name);
    sc_call_append_arguments(next, NULL, walk->arguments);
    g_string_append(next, " --all`");
    if (walk->given)
        g_string_append_printf(next, ", skipping its first %zu rows", walk->given);

    if (!reply->verdict->error)
        sc_reply_explain(reply, "%s", walk->cut_by);
    sc_reply_explain(
        reply, "the list is incomplete (rows: %" G_GINT64_FORMAT ", pages: %" G_GINT64_FORMAT ")",
        walk->count, walk->pages);
    sc_json_set(result, "nextPage", sc_json_get(walk->arguments, call->op->paging->param));
    sc_json_set_string(result, "next", next->str);
}

ScReply *sc_all_pages_follow(ScCall *call, const ScJson *arguments, ScJson *result)
{
    g_auto(Walk) walk = {.call = call,
                         .arguments = sc_json_copy(arguments),
                         .rows = sc_json_new_array(),
                         .seen = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL)};
    ScReply *reply = NULL;

    do
        sc_reply_replace(&reply, sc_call_ask(call, walk.arguments));
    while (take_page(&walk, reply));

    g_free(reply->verdict->note);
    reply->verdict->note = g_steal_pointer(&walk.note);
    if (walk.pages == 0)
        return reply;
    sc_json_set(result, "data", walk.rows);
    sc_json_set_integer(result, "pages", walk.pages);
    sc_json_set_integer(result, "count", walk.count);
    sc_json_set_boolean(result, "complete", walk.complete);
    if (!walk.complete)
        say_how_to_resume(&walk, reply, result);
    return reply;
}
