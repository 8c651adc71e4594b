/* A site that has renamed its page param, or has no such page, may answer with its first page. The
 * first page is fetched for comparison when the answer gives a sign of that, and now and then
 * where no answer could. The last page, with which some sites answer any number past the end, is
 * fetched when the pager names it. */
#include "call/one_page.h"

#include "base/clock.h"
#include "base/text.h"
#include "paging/cursor.h"
#include "paging/envelope.h"
#include "paging/rows.h"
#include "reply/send.h"
#include "spec/params.h"
#include "spec/site.h"

#define HEEDED_MS (10 * SC_MINUTE_MS)

static gint64 fingerprint(const ScOperation *op, const ScReply *reply)
{
    return sc_page_fingerprint(op->recipe, reply->answer, sc_reply_data(reply));
}

/* Returns the number that the answer gives under the param's own name, or -1. */
static gint64 repeated_number(const ScOperation *op, const ScReply *reply)
{
    g_autoptr(ScJson) values = sc_envelope_values(op->recipe, reply->answer);

    for (size_t i = 0; i < sc_json_length(values); i++) {
        if (g_str_equal(sc_envelope_key(sc_json_key_at(values, i)), op->paging->param))
            return sc_envelope_count(sc_json_at(values, i));
    }
    return -1;
}

/* Whether the answer shows by itself that it is a later page: it repeats the number, was reached
 * from the page before, or links to the page after the one that was asked for. */
static bool shows_its_place(const ScOperation *op, const ScJson *arguments, const ScReply *reply,
                            const ScCursor *cursor)
{
    if (repeated_number(op, reply) >= 0)
        return repeated_number(op, reply) == sc_page_number(op, arguments);
    return op->paging->kind >= SC_PAGING_CONTROL ||
           (cursor->next && sc_page_links_to(op, reply->answer, arguments, cursor->next));
}

static bool was_heeded_lately(const ScCall *call)
{
    g_autoptr(ScJson) fact = sc_call_recall(call, SC_FACT_PAGED);

    return fact != NULL;
}

/* A first page leads to page 2, or to the offset after its own rows. If the site has renamed the
 * param, it leads to an address in which the paging rule finds nothing. */
static bool leads_on_like_first(const ScCursor *cursor, const ScReply *reply, const char *asked)
{
    const char *next = sc_json_scalar_text(cursor->next);

    if (cursor->more != SC_MORE_YES || !next)
        return cursor->points_at_itself || cursor->more == SC_MORE_YES;

    guint64 number = g_ascii_strtoull(next, NULL, 10);

    return (number == 2 || number == reply->verdict->extraction->rows_answered) &&
           number < g_ascii_strtoull(asked, NULL, 10);
}

static bool may_be_first_page(ScCall *call, const ScJson *arguments, const ScReply *reply,
                              const ScCursor *cursor)
{
    const ScOperation *op = call->op;
    const char *asked = sc_json_scalar_text(sc_json_get(arguments, op->paging->param));

    if (sc_page_is_first(op, arguments) || sc_reply_is_empty(reply))
        return false;
    if (sc_paging_counts(op->paging) && shows_its_place(op, arguments, reply, cursor))
        return false;
    return (sc_paging_counts(op->paging)
                ? repeated_number(op, reply) >= 0 || !was_heeded_lately(call)
                : leads_on_like_first(cursor, reply, asked)) ||
           reply->may_repeat_page;
}

/* Returns the same arguments for the first page, or NULL if it cannot be asked for. */
static ScJson *first_page_arguments(const ScOperation *op, const ScJson *arguments)
{
    g_autoptr(ScJson) first = sc_json_copy(arguments);

    sc_json_remove(first, op->paging->param);

    ScJson *bound = sc_params_bind(op->params, first, NULL);

    if (bound)
        return bound;
    sc_json_set_string(first, op->paging->param, op->paging->kind == SC_PAGING_OFFSET ? "0" : "1");
    return sc_params_bind(op->params, first, NULL);
}

static void reject_if_first_page(ScCall *call, const ScJson *arguments, ScReply *reply)
{
    const ScOperation *op = call->op;
    g_autoptr(ScJson) first_arguments = first_page_arguments(op, arguments);
    g_autoptr(ScReply) first =
        first_arguments ? sc_call_send(call, op, first_arguments, reply->route) : NULL;

    if (!first || !sc_reply_data(first))
        return;
    if (fingerprint(op, first) != fingerprint(op, reply)) {
        g_autoptr(ScJson) yes = sc_json_new_boolean(true);

        sc_call_remember(call, SC_FACT_PAGED, yes, sc_clock_now() + HEEDED_MS);
        return;
    }
    if (!sc_answer_has_more(op, first->answer, first->verdict->extraction->rows_answered)) {
        sc_reply_reject(reply, SC_ERROR_SAME_PAGE,
                        "the site answers that %s with its first page: either the list has no such "
                        "page, or the site no longer reads the param",
                        op->paging->param);
        return;
    }
    sc_reply_reject(reply, SC_ERROR_DRIFT,
                    "the site answers that %s with its first page, though the list has more",
                    op->paging->param);
    sc_advise(&reply->verdict->error, "if the list does have that page, " SC_RELEARN_PAGING);
}

static void reject_if_past_the_end(ScCall *call, const ScJson *arguments, ScReply *reply)
{
    const ScOperation *op = call->op;
    gint64 shown = sc_cursor_earlier_page_shown(op, reply->answer, arguments);

    if (!shown || sc_reply_is_empty(reply))
        return;

    g_autoptr(ScJson) changed = sc_json_copy(arguments);

    sc_json_set_printf(changed, op->paging->param, "%" G_GINT64_FORMAT, shown);

    g_autoptr(ScJson) last_arguments = sc_params_bind(op->params, changed, NULL);
    g_autoptr(ScReply) last =
        last_arguments ? sc_call_send(call, op, last_arguments, reply->route) : NULL;

    if (!last || !sc_reply_data(last) || fingerprint(op, last) != fingerprint(op, reply))
        return;
    sc_reply_reject(reply, SC_ERROR_SAME_PAGE,
                    "the list has no such page: the site answers that %s with its last page, "
                    "%" G_GINT64_FORMAT,
                    op->paging->param, shown);
    sc_advise(&reply->verdict->error, "give %s=%" G_GINT64_FORMAT " or less, or use --all",
              op->paging->param, shown);
}

/* Some pagers work by a redirect, which the second page then has too. */
static void reject_if_sent_elsewhere(ScCall *call, const ScJson *arguments, ScReply *reply)
{
    const ScOperation *op = call->op;

    if (!sc_page_went_elsewhere(op, reply->answer, arguments))
        return;

    g_autoptr(ScJson) number = sc_paging_count_on(op, NULL, (size_t)op->paging->size);
    g_autoptr(ScJson) changed = sc_page_arguments(op, arguments, number);
    g_autoptr(ScJson) bound = number ? sc_params_bind(op->params, changed, NULL) : NULL;
    g_autoptr(ScReply) second = bound ? sc_call_send(call, op, bound, reply->route) : NULL;

    if (!second || !second->answer || sc_page_went_elsewhere(op, second->answer, bound))
        return;
    sc_reply_reject(reply, SC_ERROR_SAME_PAGE,
                    "the list has no such page: the site redirects that %s to another address",
                    op->paging->param);
    sc_advise(&reply->verdict->error, "give an earlier %s, or use --all", op->paging->param);
}

/* Some sites now and then send an empty page in the middle of a list. */
static void reject_if_hollow(const ScOperation *op, const ScJson *arguments, ScReply *reply,
                             gint64 total)
{
    gint64 before = sc_page_rows_before(op, arguments);

    if (!op->paging->total || !sc_reply_is_empty(reply) || before < 0 || before >= total)
        return;
    sc_reply_reject(reply, SC_ERROR_SERVER,
                    "the site sent no rows after %" G_GINT64_FORMAT " of %" G_GINT64_FORMAT, before,
                    total);
    sc_advise(&reply->verdict->error, "try again with %s=%" G_GINT64_FORMAT, op->paging->param,
              sc_page_number(op, arguments));
}

static ScCursor *read_cursor(ScCall *call, const ScJson *arguments, ScReply *reply)
{
    GError *error = NULL;
    ScCursor *cursor =
        sc_cursor_read(call->op, reply->answer, arguments, reply->verdict->extraction, &error);

    if (!cursor) {
        sc_reply_fail(reply, error);
        return NULL;
    }
    reject_if_hollow(call->op, arguments, reply, cursor->total);
    if (!reply->verdict->error)
        reject_if_sent_elsewhere(call, arguments, reply);
    if (!reply->verdict->error && may_be_first_page(call, arguments, reply, cursor))
        reject_if_first_page(call, arguments, reply);
    if (!reply->verdict->error && cursor->more != SC_MORE_YES)
        reject_if_past_the_end(call, arguments, reply);
    return cursor;
}

/* With no rule to go by, a list's customary signs are all there is. */
static ScCursor *read_signs(const ScOperation *op, const ScReply *reply)
{
    ScCursor *cursor = g_new0(ScCursor, 1);
    size_t rows = reply->verdict->extraction->rows_answered;
    bool is_list =
        sc_json_is(sc_reply_data(reply), SC_JSON_ARRAY) && rows > (op->recipe->html ? 1 : 0);

    cursor->total = is_list ? sc_answer_total(op->recipe, reply->answer, rows) : -1;
    if (is_list && sc_answer_has_more(op, reply->answer, rows))
        cursor->more = SC_MORE_YES;
    return cursor;
}

void sc_one_page_describe(ScCall *call, const ScJson *arguments, ScReply *reply, ScJson *result)
{
    const ScOperation *op = call->op;

    if (!reply->answer || !reply->verdict->extraction)
        return;

    g_autoptr(ScCursor) cursor =
        op->paging ? read_cursor(call, arguments, reply) : read_signs(op, reply);
    size_t rows = reply->verdict->extraction->rows_answered;
    bool is_filtered = sc_recipe_filters_by_argument(op->recipe);

    if (reply->verdict->error)
        return;
    if (op->paging && !cursor->more && sc_page_is_first(op, arguments) &&
        sc_answer_has_more(op, reply->answer, rows))
        cursor->more = SC_MORE_YES;
    if (cursor->more == SC_MORE_YES && cursor->next)
        sc_json_set(result, "nextPage", cursor->next);
    else if (cursor->more == SC_MORE_YES && op->paging)
        sc_reply_explain(reply, SC_NEXT_PAGE_LOST);
    if (cursor->more != SC_MORE_UNKNOWN)
        sc_json_set_boolean(result, "hasMore", cursor->more == SC_MORE_YES);
    if (cursor->total >= 0 && !op->recipe->where)
        sc_json_set_integer(result, "total", cursor->total);
    /* The second look has let it pass as a stream that never ends, or it is a virtual list. */
    if (sc_answer_response(reply->answer)->unfinished ||
        sc_answer_has_undrawn_rows(op->recipe, reply->answer)) {
        sc_json_set_boolean(result, "hasMore", true);
        sc_json_set_boolean(result, "complete", false);
    }
    if (is_filtered && cursor->more == SC_MORE_YES) {
        sc_json_set_boolean(result, "complete", false);
        sc_reply_explain(reply,
                         "the answer is incomplete: only one page of a longer list was filtered%s",
                         op->paging ? "; --all filters every page" : "");
    }
}
