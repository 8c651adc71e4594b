/* A list is complete only on evidence: its total was reached, its last page says so, or it ended in
 * a way that a list of this site is known to end. */
#include "call/all_pages.h"

#include "call/ask.h"
#include "call/one_page.h"
#include "call/unpaged.h"
#include "contract/column.h"
#include "contract/contract.h"
#include "paging/progress.h"
#include "spec/params.h"
#include "spec/site.h"
#include "json/rows.h"

#define DEFAULT_MAX_PAGES 100000
#define MAX_EMPTY_PAGES 20 /* in a row, each with a cursor to the next */
#define RETRIES_IF_PROMISED 2
#define PAGES_PER_STRIDE                                                     \
    10 /* after each so many that held still, one more passes between checks \
        */

/* A page that will be read again, to see whether the list has moved since. */
typedef struct {
    ScJson *arguments, *rows;
    gint64 number; /* among the run's pages, from 1 */
} Landmark;

/* The state of one run through a list. */
typedef struct {
    ScCall *call;
    ScJson *arguments; /* for the next page */
    ScJson *previous;  /* those for the last page; or NULL */
    ScJson *rows;      /* the rows so far, unless the context takes them */
    ScListProgress *progress;
    ScCallOptions options; /* the call's, while it goes by a rule that it has just found */
    gint64 pages;
    gint64 count;
    size_t size;         /* the rows of the longest page */
    bool is_short;       /* the last page had fewer */
    bool was_redirected; /* it came from an address without its number */
    ScMore more;         /* what it said of a following one */
    int tries;           /* how often the next page has been asked for in vain */
    int empty_pages;
    size_t given; /* the rows already given of the page that `arguments` ask for */
    Landmark landmark;
    bool has_moved;       /* since a landmark was read */
    bool holds_rows_back; /* for --limit */
    char *note;           /* the first remark that a page came with */
    const char *cut_by;   /* why the run stopped early, if it did without a failure */
    bool has_gap;         /* rows may have slipped past while the list moved */
    bool has_undrawn_rows;
    bool complete;
} Walk;

static void walk_clear(Walk *walk)
{
    sc_json_unref(walk->arguments);
    sc_json_unref(walk->previous);
    sc_json_unref(walk->rows);
    sc_list_progress_free(walk->progress);
    sc_json_unref(walk->landmark.arguments);
    sc_json_unref(walk->landmark.rows);
    g_free(walk->note);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Walk, walk_clear)

/* Passes on the rows, up to the limit. Returns false if their reader has gone. */
static bool pass_on(Walk *walk, const ScJson *fresh, GError **error)
{
    const ScContext *context = walk->call->runtime->context;
    gint64 limit = walk->call->options->limit;
    size_t length = sc_json_length(fresh);
    size_t taken = limit ? MIN(length, (size_t)(limit - walk->count)) : length;
    bool streams = context && context->rows;
    g_autoptr(ScJson) rows = streams ? sc_json_new_array() : sc_json_ref(walk->rows);

    for (size_t i = 0; i < taken; i++)
        sc_json_append(rows, sc_json_at(fresh, i));
    walk->count += (gint64)taken;
    walk->holds_rows_back |= taken < length;
    if (streams && !context->rows(rows, context->user_data))
        return sc_fail(error, SC_ERROR_CANCELLED, "the rows' reader has gone");
    sc_context_progress(context, "page %" G_GINT64_FORMAT ", %" G_GINT64_FORMAT " rows",
                        walk->pages, walk->count);
    return true;
}

static bool give_rows(Walk *walk, const ScReply *reply, GError **error)
{
    g_autoptr(ScJson) fresh = sc_list_progress_add(walk->progress, walk->call->op->recipe,
                                                   reply->answer, reply->verdict->extraction);
    gint64 due = walk->count + (gint64)sc_json_length(fresh);
    bool is_taken = pass_on(walk, fresh, error);
    size_t left = (size_t)(due - walk->count);

    walk->given = left ? sc_rows_count(sc_reply_data(reply)) - left : 0;
    return is_taken;
}

/* Only a total, or reading a page again, can show that such a list has lost a row. A cursor holds
 * its place, and a form or a step cannot go back. */
static bool may_slip_unseen(const Walk *walk)
{
    return walk->call->op->paging->kind <= SC_PAGING_OFFSET &&
           sc_list_progress_total(walk->progress) < 0;
}

/* Reads the landmark again. `following` has the rows of page `number`, which are yet to be given.
 * What has slipped past can be caught up only if the landmark is the page just before. */
static bool revisit_landmark(Walk *walk, const ScJson *following, gint64 number, GError **error)
{
    g_autoptr(ScJson) arguments = g_steal_pointer(&walk->landmark.arguments);
    g_autoptr(ScJson) before = g_steal_pointer(&walk->landmark.rows);
    g_autoptr(ScReply) again = arguments ? sc_call_ask(walk->call, arguments) : NULL;

    if (!again)
        return true;

    const ScOperation *op = walk->call->op;
    const char *key = op->recipe->key ? op->recipe->key : sc_contract_key(op->contract);
    const ScJson *rows = sc_reply_data(again);
    gssize slipped = sc_rows_count_slipped(before, rows, key);

    walk->has_moved |= slipped > 0;
    walk->has_gap |=
        !rows || (slipped < 0 && key) || (slipped > 0 && walk->landmark.number + 1 < number);
    if (walk->has_gap || slipped <= 0)
        return true;

    g_autoptr(ScJson) fresh = sc_list_progress_add_slipped(
        walk->progress, op->recipe, again->answer, rows, (size_t)slipped, following);

    return pass_on(walk, fresh, error);
}

/* Each page is read twice at first, and once the list has moved. A list that holds still is checked
 * ever more seldom. */
static bool watch_for_slips(Walk *walk, const ScReply *reply, GError **error)
{
    gint64 stride = walk->has_moved ? 1 : 1 + walk->landmark.number / PAGES_PER_STRIDE;

    if (!may_slip_unseen(walk) || walk->has_gap || walk->pages < walk->landmark.number + stride)
        return true;
    if (!revisit_landmark(walk, sc_reply_data(reply), walk->pages, error))
        return false;
    if (!walk->is_short && sc_reply_has_rows(reply))
        walk->landmark = (Landmark){sc_json_copy(walk->arguments),
                                    sc_json_ref(sc_reply_data(reply)), walk->pages};
    return true;
}

/* When rows are deleted from a counted list, as many slip back onto the page that was just read. */
static bool catch_up(Walk *walk, gint64 fallen, GError **error)
{
    const ScPaging *paging = walk->call->op->paging;

    if (!fallen || !walk->previous || !sc_paging_counts(paging) || paging->kind == SC_PAGING_STEP)
        return true;

    g_autoptr(ScReply) again = sc_call_ask(walk->call, walk->previous);

    walk->has_gap |= !sc_reply_has_rows(again) || (size_t)fallen > walk->size;
    return !sc_reply_has_rows(again) || give_rows(walk, again, error);
}

/* Ends the run at what the site shows as the end, which its total may belie. Returns false. */
static bool finish(Walk *walk)
{
    walk->complete = !sc_list_progress_missing(walk->progress) && !walk->has_gap &&
                     !walk->holds_rows_back && !walk->has_undrawn_rows;
    walk->cut_by = walk->holds_rows_back    ? "--limit was reached"
                   : walk->has_undrawn_rows ? "the page's list could not be scrolled to its end"
                   : walk->has_gap
                       ? "the list moved while it was read, and rows may have been missed"
                       : "the site served fewer rows than its total; if it caps its "
                         "results, narrow the search";
    return false;
}

static bool move_to(Walk *walk, const ScJson *page, GError **error)
{
    const ScOperation *op = walk->call->op;
    g_autoptr(ScJson) next =
        sc_param_coerce(sc_operation_find_param(op, op->paging->param), page, error);

    sc_json_set(walk->arguments, op->paging->param, next);
    return next;
}

/* Where any page can be asked for, a first or a full page is followed even if it shows no next one:
 * a pager that was redesigned must not end the list. */
static bool is_last_page(const Walk *walk, const ScCursor *cursor)
{
    const ScPaging *paging = walk->call->op->paging;
    bool can_ask = sc_paging_counts(paging) && paging->kind != SC_PAGING_CONTROL;

    if (!cursor->next)
        return true;
    if (cursor->more == SC_MORE_YES || (can_ask && sc_list_progress_missing(walk->progress)))
        return false;
    if (sc_list_progress_reached_total(walk->progress) &&
        (walk->is_short || (paging->total && !walk->call->op->recipe->html)))
        return true;
    return cursor->more == SC_MORE_NO && (!can_ask || (walk->is_short && walk->pages > 1));
}

static const char *cap_reached(const Walk *walk)
{
    const ScCallOptions *options = walk->call->options;

    if (options->limit && walk->count >= options->limit)
        return "--limit was reached";
    if (walk->pages >= (options->max_pages ? options->max_pages : DEFAULT_MAX_PAGES))
        return "--max-pages was reached";
    if (walk->empty_pages >= MAX_EMPTY_PAGES)
        return "the site kept promising rows and sending none";
    return NULL;
}

/* This and the two below return whether to ask again. */
static bool take_page(Walk *walk, ScReply *reply, const ScCursor *cursor, GError **error)
{
    const ScOperation *op = walk->call->op;
    size_t rows = reply->verdict->extraction->rows_answered;

    walk->pages++;
    walk->tries = 0;
    walk->empty_pages = rows ? 0 : walk->empty_pages + 1;
    walk->size = MAX(walk->size, rows);
    walk->is_short = rows < (walk->pages == 1 ? (size_t)op->paging->size : walk->size);
    walk->was_redirected = sc_page_went_elsewhere(op, reply->answer, walk->arguments);
    walk->more = cursor->more;
    walk->has_undrawn_rows |= sc_answer_has_undrawn_rows(op->recipe, reply->answer);
    if (!walk->more && sc_page_is_first(op, walk->arguments) &&
        sc_answer_has_more(op, reply->answer, rows))
        walk->more = SC_MORE_YES;
    if (!walk->note)
        walk->note = g_strdup(reply->verdict->note);
    if (!catch_up(walk, sc_list_progress_note_total(walk->progress, cursor->total), error) ||
        !watch_for_slips(walk, reply, error) || !give_rows(walk, reply, error))
        return false;
    walk->cut_by = cap_reached(walk);
    if (walk->holds_rows_back)
        return false;
    if (cursor->more == SC_MORE_YES && !cursor->next) {
        walk->given = sc_rows_count(sc_reply_data(reply));
        sc_fail(error, SC_ERROR_DRIFT, SC_NEXT_PAGE_LOST);
        return sc_advise(error, SC_RELEARN_PAGING);
    }
    if (is_last_page(walk, cursor))
        return (walk->landmark.number == walk->pages ||
                revisit_landmark(walk, NULL, walk->pages, error)) &&
               finish(walk);
    sc_json_unref(walk->previous);
    walk->previous = sc_json_copy(walk->arguments);
    return move_to(walk, cursor->next, error) && !walk->cut_by;
}

/* Returns the kind of end that a reply with no new rows would be, or SC_END_UNKNOWN for a failure
 * that says nothing about the list. */
static ScListEnd end_shown(const Walk *walk, const ScReply *reply)
{
    const ScPaging *paging = walk->call->op->paging;
    int status = reply->answer ? sc_answer_response(reply->answer)->status : 0;

    if (sc_reply_class(reply) == SC_CLASS_OK)
        return sc_reply_is_empty(reply) ? SC_END_EMPTY : SC_END_REPEAT;
    if (sc_reply_class(reply) != SC_CLASS_INPUT ||
        (!sc_paging_counts(paging) && walk->more == SC_MORE_YES))
        return SC_END_UNKNOWN;
    if (status == 200 || (!status && paging->kind == SC_PAGING_STEP))
        return SC_END_EMPTY;

    /* After a full page, any other refusal may be the site's limit on deep pages. */
    bool is_known = paging->end == SC_END_STATUS ? status == paging->end_status
                                                 : status == 404 || status == 410;

    return status && (is_known || walk->is_short || sc_list_progress_reached_total(walk->progress))
               ? SC_END_STATUS
               : SC_END_UNKNOWN;
}

/* A full page may be followed by a page that is empty by mishap, or that repeats because a page's
 * worth of rows has just arrived. */
static bool looks_again(Walk *walk, ScListEnd end, size_t rows, GError **error)
{
    const ScOperation *op = walk->call->op;
    bool is_promised = walk->more == SC_MORE_YES || sc_list_progress_missing(walk->progress);
    bool is_settled = walk->is_short || walk->more == SC_MORE_NO ||
                      sc_list_progress_reached_total(walk->progress);

    if ((is_settled && !is_promised) ||
        walk->tries++ >= (is_promised && end != SC_END_REPEAT ? RETRIES_IF_PROMISED : 1))
        return false;
    if (end != SC_END_REPEAT)
        return true;

    g_autoptr(ScJson) further =
        op->paging->kind < SC_PAGING_CONTROL ? sc_paging_count_on(op, walk->arguments, rows) : NULL;

    return further && move_to(walk, further, error);
}

static bool meet_end(Walk *walk, ScReply *reply, ScListEnd end, GError **error)
{
    const ScPaging *paging = walk->call->op->paging;
    bool is_promised = walk->more == SC_MORE_YES;
    /* With no sign learned, a pager may link onward from its last page too. */
    bool is_as_learned = end == paging->end && !(is_promised && paging->more);
    bool is_plain = !is_promised && (!paging->end || walk->is_short || walk->more == SC_MORE_NO);

    if (looks_again(walk, end, end == SC_END_REPEAT ? reply->verdict->extraction->rows_answered : 0,
                    error))
        return true;
    g_clear_error(&reply->verdict->error);
    if (is_as_learned || is_plain || sc_list_progress_reached_total(walk->progress) ||
        (end == SC_END_EMPTY &&
         (!sc_paging_counts(paging) || sc_list_progress_missing(walk->progress))))
        return revisit_landmark(walk, NULL, walk->pages + 1, error) && finish(walk);
    walk->cut_by = !is_promised ? "the list did not end as it was learned to end"
                   : end == SC_END_REPEAT
                       ? "the site promised another page and repeated an earlier one"
                       : "the site promised another page and sent no rows";
    return false;
}

/* A last page may hold only rows that have moved on to it. A full one that leads on, and has
 * nothing new, is an earlier page in another order. */
static bool is_repeat(const Walk *walk, const ScReply *reply, const ScCursor *cursor)
{
    const ScRecipe *recipe = walk->call->op->recipe;
    const ScJson *rows = sc_reply_data(reply);

    /* Some pagers work by a redirect, and then the page before promised this one, or came so. */
    if (walk->more != SC_MORE_YES && !walk->was_redirected &&
        sc_page_went_elsewhere(walk->call->op, reply->answer, walk->arguments))
        return true;
    return sc_list_progress_has_page(walk->progress, recipe, reply->answer, rows) ||
           (cursor->next && cursor->more != SC_MORE_NO && sc_rows_count(rows) >= walk->size &&
            sc_list_progress_has_rows(walk->progress, recipe, reply->answer, rows));
}

/* Returns whether to ask for a page again. */
static bool take_reply(Walk *walk, ScReply *reply)
{
    const ScOperation *op = walk->call->op;
    bool is_ok = sc_reply_class(reply) == SC_CLASS_OK;
    GError *error = NULL;
    g_autoptr(ScCursor) cursor = is_ok ? sc_cursor_read(op, reply->answer, walk->arguments,
                                                        reply->verdict->extraction, &error)
                                       : NULL;
    bool goes_on = false;

    if (cursor && (!walk->pages || (sc_reply_is_empty(reply) ? cursor->next != NULL
                                                             : !is_repeat(walk, reply, cursor))))
        goes_on = take_page(walk, reply, cursor, &error);
    else if (!error && walk->pages && end_shown(walk, reply))
        goes_on = meet_end(walk, reply, end_shown(walk, reply), &error);
    if (error)
        sc_reply_fail(reply, error);
    return goes_on && !error;
}

static void say_how_to_resume(const Walk *walk, ScReply *reply, ScJson *result)
{
    const ScCall *call = walk->call;
    const char *flags = call->options->resume_flags;
    g_autoptr(GString) next = g_string_new(NULL);
    g_autoptr(ScJson) arguments = walk->has_gap ? sc_page_arguments(call->op, walk->arguments, NULL)
                                                : sc_json_ref(walk->arguments);

    g_string_printf(next, "%s with `sitecall call %s %s", walk->has_gap ? "start again" : "resume",
                    call->site->name, call->op->name);
    sc_call_append_arguments(next, NULL, arguments);
    g_string_append_printf(next, " --all%s`", flags ? flags : "");
    if (walk->given && !walk->has_gap)
        g_string_append_printf(next, ", skipping its first %zu rows", walk->given);

    if (!reply->verdict->error)
        sc_reply_explain(reply, "%s", walk->cut_by);
    sc_reply_explain(
        reply, "the list is incomplete (rows: %" G_GINT64_FORMAT ", pages: %" G_GINT64_FORMAT ")",
        walk->count, walk->pages);
    sc_json_set(result, "nextPage", sc_json_get(arguments, call->op->paging->param));
    sc_json_set_string(result, "next", next->str);
}

/* For an operation that has no paging rule, and for which none was found. */
static void give_only_page(Walk *walk, ScReply *reply, ScMore more, ScJson *result)
{
    GError *error = NULL;

    if (more == SC_MORE_YES) {
        sc_reply_reject(reply, SC_ERROR_INPUT,
                        "the list goes on past this page, and its paging was not found");
        sc_advise(&reply->verdict->error, "call it without --all, or learn it again with --paging "
                                          "and an example that has several pages");
        return;
    }
    walk->pages = 1;
    if (!pass_on(walk, sc_reply_data(reply), &error))
        sc_reply_fail(reply, error);
    sc_json_set(result, "data", walk->rows);
    sc_json_set_integer(result, "pages", walk->pages);
    sc_json_set_integer(result, "count", walk->count);
    sc_json_set_boolean(result, "complete", more == SC_MORE_NO && !walk->holds_rows_back);
    if (walk->holds_rows_back)
        sc_reply_explain(reply, "--limit was reached");
    else if (more != SC_MORE_NO)
        sc_reply_explain(reply,
                         "no further page was found, but nothing shows that the list ends here");
}

/* Returns whether the operation has gained a rule, by which the walk can start from *reply. */
static bool find_rule(Walk *walk, ScReply **reply, ScJson *result)
{
    ScCall *call = walk->call;

    if (sc_reply_class(*reply) != SC_CLASS_OK)
        return false;
    if (!sc_json_is(sc_reply_data(*reply), SC_JSON_ARRAY)) {
        sc_reply_reject(*reply, SC_ERROR_INPUT, "--all is for lists, and %s gives none",
                        call->op->name);
        return sc_advise(&(*reply)->verdict->error, "call it without --all");
    }

    ScMore more = sc_unpaged_explore(call, walk->arguments, *reply);

    if (!call->op->paging) {
        give_only_page(walk, *reply, more, result);
        return false;
    }

    g_autoptr(ScJson) given = g_steal_pointer(&walk->arguments);
    GError *error = NULL;

    /* The rule starts at the list's first page, which the stored request may not have asked for. */
    walk->arguments = sc_params_bind(call->op->params, given, &error);
    if (error) {
        sc_reply_fail(*reply, error);
        return false;
    }
    /* A heal would load the operation again, and the rule may not have been saved. */
    walk->options = *call->options;
    walk->options.no_heal = true;
    call->options = &walk->options;
    sc_reply_replace(reply, sc_call_ask(call, walk->arguments));
    return true;
}

ScReply *sc_all_pages_follow(ScCall *call, const ScJson *arguments, ScJson *result)
{
    g_auto(Walk) walk = {
        .call = call, .arguments = sc_json_copy(arguments), .rows = sc_json_new_array()};
    const ScCallOptions *options = call->options;
    ScReply *reply = sc_call_ask(call, walk.arguments);

    if (!call->op->paging && !find_rule(&walk, &reply, result))
        return reply;
    walk.progress = sc_list_progress_new(sc_page_rows_before(call->op, walk.arguments));
    while (take_reply(&walk, reply))
        sc_reply_replace(&reply, sc_call_ask(call, walk.arguments));
    call->options = options;

    g_free(reply->verdict->note);
    reply->verdict->note = g_steal_pointer(&walk.note);
    if (walk.pages == 0)
        return reply;
    sc_json_set(result, "data", walk.rows);
    sc_json_set_integer(result, "pages", walk.pages);
    sc_json_set_integer(result, "count", walk.count);
    if (sc_list_progress_total(walk.progress) >= 0 && !call->op->recipe->where)
        sc_json_set_integer(result, "total", sc_list_progress_total(walk.progress));
    sc_json_set_boolean(result, "complete", walk.complete);
    if (!walk.complete)
        say_how_to_resume(&walk, reply, result);
    return reply;
}
