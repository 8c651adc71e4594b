#include "call/unpaged.h"

#include "heal/heal_log.h"
#include "learn/paging_routes.h"
#include "learn/paging_trial.h"
#include "paging/envelope.h"
#include "reply/send.h"
#include "spec/site.h"
#include "template/fill.h"

static size_t rows_of(const ScReply *reply)
{
    return reply->verdict->extraction->rows_answered;
}

/* Returns the ok reply to the operation's examples, unless those are the arguments; or NULL. */
static ScReply *ask_example(ScCall *call, const ScJson *arguments, ScRoute route)
{
    g_autoptr(ScJson) examples = sc_call_examples(call->op);
    g_autoptr(ScReply) reply = examples && !sc_json_equal(examples, arguments)
                                   ? sc_call_send(call, call->op, examples, route)
                                   : NULL;

    return reply && reply->answer && sc_reply_has_rows(reply) ? g_steal_pointer(&reply) : NULL;
}

/* A number that counts the example's rows counts this list's too, under whatever word. */
static ScMore compare_counts(const ScListPage *page, const ScReply *example)
{
    const ScRecipe *recipe = page->op->recipe;
    g_autoptr(ScJson) values = sc_envelope_values(recipe, example->answer);
    ScMore more = SC_MORE_UNKNOWN;

    sc_envelope_add_numbers(values, recipe, example->answer, page->arguments);
    for (size_t i = 0; rows_of(example) < page->rows && i < sc_json_length(values); i++) {
        g_autoptr(ScJson) own =
            sc_envelope_count(sc_json_at(values, i)) == (gint64)rows_of(example)
                ? sc_envelope_read(sc_json_key_at(values, i), recipe, page->answer)
                : NULL;

        if (sc_envelope_count(own) > (gint64)page->rows)
            return SC_MORE_YES;
        if (sc_envelope_count(own) == (gint64)page->rows)
            more = SC_MORE_NO;
    }
    return more;
}

/* Returns the operation with the first way that leads to new rows, or NULL. `*has_ended` is set if
 * a param that is named as a page's led past the list's end. */
static ScOperation *try_ways(ScPagingTrial *trial, bool *has_ended)
{
    g_autoptr(GPtrArray) ways = sc_ways_new();

    sc_ways_add_offered(ways, &trial->page);
    sc_ways_add_guessed(ways, &trial->page);
    sc_routes_add_controls(ways, &trial->page, NULL);
    for (guint i = 0; i < ways->len; i++) {
        ScWay *way = ways->pdata[i];
        ScPagesFinding finding = sc_paging_trial_run(trial, way);

        g_clear_pointer(&trial->first_rows, sc_json_unref);
        if (finding == SC_PAGES_FOLLOW)
            return g_steal_pointer(&way->op);
        *has_ended |=
            finding == SC_PAGES_UNTESTED && way->is_named && way->op->paging->end == SC_END_EMPTY;
    }
    return NULL;
}

/* Takes `paged`. */
static void adopt(ScCall *call, ScOperation *paged)
{
    g_autoptr(ScJson) changes = sc_json_new_array();
    const ScFix fix = {.strategy = SC_STRATEGY_PAGING, .op = paged};
    GError *error = NULL;
    g_autoptr(ScLock) lock =
        call->options->no_heal ? NULL : sc_heal_log_lock(call->runtime, call->site->name, &error);

    sc_json_append_printf(changes, "the param %s turns the pages", paged->paging->param);
    if (lock && sc_heal_log_save(call, &fix, changes, &error) && !call->heal) {
        call->heal = sc_json_new_object();
        sc_json_set_string(call->heal, "strategy", fix.strategy);
        sc_json_set(call->heal, "changes", changes);
    }
    g_prefix_error(&error, "the paging that gave this answer was not saved: ");
    sc_call_warn(call, &error);
    sc_call_set_operation(call, paged);
}

ScMore sc_unpaged_explore(ScCall *call, const ScJson *arguments, const ScReply *reply)
{
    const ScOperation *op = call->op;
    size_t rows = rows_of(reply);

    if (!rows || !reply->answer)
        return rows ? SC_MORE_UNKNOWN : SC_MORE_NO;

    bool shows_more = sc_answer_has_more(op, reply->answer, rows) ||
                      sc_answer_response(reply->answer)->unfinished;

    if (!shows_more && (sc_answer_flags(op->recipe, reply->answer, NULL) == SC_MORE_NO ||
                        sc_answer_total(op->recipe, reply->answer, rows) == (gint64)rows))
        return SC_MORE_NO;
    if (reply->route.tier == SC_TIER_TRIGGER)
        return shows_more ? SC_MORE_YES : SC_MORE_UNKNOWN;

    g_autoptr(ScReply) example = ask_example(call, arguments, reply->route);

    /* A page holds more rows than these, so it would not have been cut here. */
    if (!shows_more && example && rows_of(example) > rows)
        return SC_MORE_NO;

    g_autoptr(ScFilled) filled =
        sc_template_fill(op, &(ScValues){.arguments = arguments, .seed = "", .dry = true}, NULL);
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    ScPagingTrial trial = {
        .client = call->client,
        .page = {op, filled ? filled->request : NULL, reply->answer, arguments, rows,
                 .others = others},
        .other = example ? example->answer : NULL,
        .requests_left = SC_MAX_PAGING_REQUESTS,
    };
    bool has_ended = false;

    if (example)
        g_ptr_array_add(others, example->answer);

    ScOperation *paged = filled && rows > 1 ? try_ways(&trial, &has_ended) : NULL;

    sc_call_save_session(call);
    if (paged)
        adopt(call, paged);
    if (paged || shows_more)
        return SC_MORE_YES;
    return has_ended ? SC_MORE_NO
           : example ? compare_counts(&trial.page, example)
                     : SC_MORE_UNKNOWN;
}
