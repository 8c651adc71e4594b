/* A site that has renamed its page param, or has no such page, may answer with its first page. The
 * first page is fetched for comparison only when the answer itself gives a sign of that. The same
 * goes for the last page, with which some sites answer any number past the end. */
#include "call/one_page.h"

#include "base/text.h"
#include "contract/echo.h"
#include "paging/cursor.h"
#include "reply/judge.h"
#include "spec/params.h"
#include "spec/site.h"

bool sc_page_is_first(const ScOperation *op, const ScJson *arguments)
{
    const ScParam *param = sc_operation_find_param(op, op->paging->param);
    const char *page = sc_json_scalar_text(sc_json_get(arguments, op->paging->param));
    const char *first = param ? sc_json_scalar_text(param->default_value) : NULL;

    return !page || sc_text_equal(page, "0") || sc_text_equal(page, first ? first : "1");
}

/* It is taken from the rows before any filter, after which many pages are empty and look alike. */
gint64 sc_page_fingerprint(const ScRecipe *recipe, const ScReply *reply)
{
    ScRecipe whole = *recipe;

    whole.where = NULL;

    g_autoptr(ScJson) unfiltered =
        recipe->where ? sc_extract_data(&whole, reply->answer, NULL, NULL) : NULL;
    g_autofree char *text = sc_json_to_string(unfiltered ? unfiltered : sc_reply_data(reply));
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA1, text, -1);

    digest[2 * sizeof(gint64)] = '\0';
    return (gint64)g_ascii_strtoull(digest, NULL, 16);
}

/* Returns whether the object has a page number or an offset that is the first page's. */
static bool calls_itself_first(const ScJson *object, const char *asked)
{
    static const char *const keys[] = {"page", "current_page", "currentPage", "offset"};

    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        const char *page = sc_json_scalar_text(sc_json_get(object, keys[i]));

        if (page)
            return !sc_text_equal(page, asked) &&
                   (sc_text_equal(page, "0") || sc_text_equal(page, "1"));
    }
    return false;
}

static bool envelope_says_first(const ScOperation *op, const ScReply *reply, const char *asked)
{
    static const char *const holders[] = {"meta", "pagination", "paging"};
    bool is_json = op->recipe->format == SC_FORMAT_JSON;
    const ScJson *root = is_json ? sc_answer_json(reply->answer, NULL) : NULL;

    for (size_t i = 0; i < G_N_ELEMENTS(holders); i++) {
        if (calls_itself_first(sc_json_get(root, holders[i]), asked))
            return true;
    }
    return calls_itself_first(root, asked);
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
    return leads_on_like_first(cursor, reply, asked) || envelope_says_first(op, reply, asked) ||
           sc_echo_page_repeated(sc_call_profile(call), op, arguments, sc_reply_data(reply));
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

    if (!first || !sc_reply_data(first) ||
        sc_page_fingerprint(op->recipe, first) != sc_page_fingerprint(op->recipe, reply))
        return;
    if (!sc_answer_has_more(op->recipe, first->answer, first->verdict->extraction->rows_answered)) {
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

    if (!last || !sc_reply_data(last) ||
        sc_page_fingerprint(op->recipe, last) != sc_page_fingerprint(op->recipe, reply))
        return;
    sc_reply_reject(reply, SC_ERROR_SAME_PAGE,
                    "the list has no such page: the site answers that %s with its last page, "
                    "%" G_GINT64_FORMAT,
                    op->paging->param, shown);
    sc_advise(&reply->verdict->error, "give %s=%" G_GINT64_FORMAT " or less, or use --all",
              op->paging->param, shown);
}

/* Returns what the answer says about a following page. */
static ScMore describe_cursor(ScCall *call, const ScJson *arguments, ScReply *reply, ScJson *result)
{
    GError *error = NULL;
    g_autoptr(ScCursor) cursor =
        sc_cursor_read(call->op, reply->answer, arguments, reply->verdict->extraction, &error);

    if (!cursor)
        sc_reply_fail(reply, error);
    else if (may_be_first_page(call, arguments, reply, cursor))
        reject_if_first_page(call, arguments, reply);
    if (cursor && !reply->verdict->error && cursor->more != SC_MORE_YES)
        reject_if_past_the_end(call, arguments, reply);
    if (!cursor || reply->verdict->error || cursor->more == SC_MORE_UNKNOWN)
        return SC_MORE_UNKNOWN;

    if (cursor->more == SC_MORE_YES && cursor->next)
        sc_json_set(result, "nextPage", cursor->next);
    else if (cursor->more == SC_MORE_YES)
        sc_reply_explain(reply, SC_NEXT_PAGE_LOST);
    sc_json_set_boolean(result, "hasMore", cursor->more == SC_MORE_YES);
    return cursor->more;
}

void sc_one_page_describe(ScCall *call, const ScJson *arguments, ScReply *reply, ScJson *result)
{
    const ScOperation *op = call->op;
    ScMore more = op->paging ? describe_cursor(call, arguments, reply, result) : SC_MORE_UNKNOWN;
    bool is_filtered = sc_recipe_filters_by_argument(op->recipe);

    if (!is_filtered || reply->verdict->error || more == SC_MORE_NO)
        return;
    if (more == SC_MORE_YES ||
        sc_answer_has_more(op->recipe, reply->answer, reply->verdict->extraction->rows_answered)) {
        sc_json_set_boolean(result, "complete", false);
        sc_reply_explain(reply,
                         "the answer is incomplete: only one page of a longer list was filtered%s",
                         op->paging ? "; --all filters every page" : "");
    }
}
