/* A site that renames a param may go on answering 200 with its list unfiltered, and one that finds
 * nothing may show other rows in place of none. When the rows give a sign of either (see
 * contract/echo.h), the request is sent again with other values and the answers are compared. */
#include "base/text.h"
#include "contract/echo.h"
#include "reply/inquiry.h"
#include "reply/judge.h"
#include "spec/site.h"
#include "template/role.h"
#include "json/rows.h"

#define NEARLY_SAME 0.7 /* the likeness of two reads of one live list */
#define MAX_ENVELOPE_DEPTH 3
#define SEVERAL_ROWS G_MAXSIZE

/* This and the next two return NULL where there are no rows. */
static ScJson *rows_of(const ScReply *reply)
{
    return sc_reply_has_rows(reply) ? sc_json_ref(sc_reply_data(reply)) : NULL;
}

static ScJson *rows_for(const ScInquiry *inquiry, const ScParam *param, const ScJson *value)
{
    g_autoptr(ScReply) other = sc_inquiry_ask_with(inquiry, param, value);
    const ScReply *reply = other ? other : inquiry->reply;

    /* A site may well fail on nonsense, but not on the example. */
    if (value == param->example && sc_verdict_is_obstacle(reply->verdict))
        sc_reply_explain(
            inquiry->reply,
            "these rows may not depend on %s, and the request to check that failed: %s",
            param->name, reply->verdict->error->message);
    return rows_of(reply);
}

static ScJson *rows_for_arguments(const ScInquiry *inquiry, const ScJson *arguments)
{
    g_autoptr(ScReply) reply =
        sc_call_send(inquiry->call, inquiry->op, arguments, inquiry->reply->route);

    return rows_of(reply);
}

static bool lacks_its_value(const ScInquiry *inquiry)
{
    return sc_echo_missing(inquiry->profile, inquiry->arguments, sc_reply_data(inquiry->reply));
}

static bool are_our_rows_in_any_order(const ScInquiry *inquiry, const ScJson *rows)
{
    const ScJson *ours = sc_reply_data(inquiry->reply);

    return sc_rows_count(rows) == sc_rows_count(ours) && sc_rows_likeness(rows, ours) >= 1;
}

/* A search that only ranks its rows gives the same ones in another order for any words. So order
 * is passed over only for a search that used to give rows that hold its words. */
static bool are_our_rows(const ScInquiry *inquiry, const ScJson *rows)
{
    return sc_rows_same(rows, sc_reply_data(inquiry->reply)) ||
           (are_our_rows_in_any_order(inquiry, rows) && lacks_its_value(inquiry));
}

static void reject_as_ignored(const ScInquiry *inquiry, const char *param)
{
    sc_reply_reject(inquiry->reply, SC_ERROR_DRIFT,
                    "the site now returns the same rows whatever %s is", param);
}

/* Several values of a filter may rightly give the same rows. It counts as ignored only if the
 * example now gives these rows too, and they no longer show the example as they did at learning. */
static void check_filter(const ScInquiry *inquiry, const ScParam *param)
{
    g_autoptr(ScJson) example_rows = rows_for(inquiry, param, param->example);

    if (!example_rows || sc_echo_shows(example_rows, param->example) ||
        sc_rows_likeness(example_rows, sc_reply_data(inquiry->reply)) < NEARLY_SAME)
        return;

    /* A call with the example has so far compared its rows only with themselves. */
    if (sc_json_equal(sc_json_get(inquiry->arguments, param->name), param->example)) {
        g_autoptr(ScJson) nonsense = sc_param_nonsense(param);
        g_autoptr(ScJson) nonsense_rows = nonsense ? rows_for(inquiry, param, nonsense) : NULL;

        if (!are_our_rows(inquiry, nonsense_rows))
            return;
    }
    reject_as_ignored(inquiry, param->name);
}

/* The two examples had no row in common at learning, so the site no longer reads the param if they
 * now give the same list. */
static void check_contrast(const ScInquiry *inquiry, const ScEchoContrast *contrast)
{
    g_autoptr(ScJson) examples = sc_call_examples(inquiry->op);
    g_autoptr(ScJson) first = examples ? rows_for_arguments(inquiry, examples) : NULL;

    if (!first)
        return;
    sc_json_set(examples, contrast->param, contrast->second_example);

    g_autoptr(ScJson) second = rows_for_arguments(inquiry, examples);

    if (second && sc_rows_likeness(first, second) >= NEARLY_SAME)
        reject_as_ignored(inquiry, contrast->param);
}

/* Returns a table from each of the rows' values to the number of its row, counted from 1, or to
 * SEVERAL_ROWS. */
static GHashTable *rows_by_value(const ScJson *rows)
{
    GHashTable *table = g_hash_table_new(g_str_hash, g_str_equal);

    for (size_t number = 1; number <= sc_rows_count(rows); number++) {
        g_autoptr(GPtrArray) texts = sc_rows_texts(sc_rows_at(rows, number - 1));

        for (guint i = 0; i < texts->len; i++) {
            size_t earlier = GPOINTER_TO_SIZE(g_hash_table_lookup(table, texts->pdata[i]));
            bool is_shared = earlier && earlier != number;

            g_hash_table_insert(table, texts->pdata[i],
                                GSIZE_TO_POINTER(is_shared ? SEVERAL_ROWS : number));
        }
    }
    return table;
}

/* Returns whether a second read has most of the rows that set ours apart from those for nonsense.
 * A row is known by any value that it alone has, since its others, such as a tracking code, may
 * change. It may have moved, as in a live list, unless nonsense gives it too. */
static bool rows_come_back(const ScJson *ours, const ScJson *again, const ScJson *nonsense_rows)
{
    g_autoptr(GHashTable) in_ours = rows_by_value(ours);
    g_autoptr(GHashTable) in_again = rows_by_value(again);
    g_autoptr(GHashTable) in_nonsense = rows_by_value(nonsense_rows);
    g_autoptr(GHashTable) apart = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) back = g_hash_table_new(NULL, NULL);
    GHashTableIter values;
    void *value, *row;

    g_hash_table_iter_init(&values, in_ours);
    while (g_hash_table_iter_next(&values, &value, &row)) {
        const void *later_row = g_hash_table_lookup(in_again, value);
        const void *nonsense_row = g_hash_table_lookup(in_nonsense, value);

        if (GPOINTER_TO_SIZE(row) == SEVERAL_ROWS || nonsense_row == row)
            continue;
        g_hash_table_add(apart, row);
        if (later_row == row || (later_row && !nonsense_row))
            g_hash_table_add(back, row);
    }
    return g_hash_table_size(back) >= NEARLY_SAME * g_hash_table_size(apart);
}

/* Results come back when the same thing is asked again. Stand-ins that a site shuffles, or draws
 * from a pool, do not. */
static bool are_picked_at_random(const ScInquiry *inquiry, const ScJson *nonsense_rows)
{
    g_autoptr(ScJson) again = rows_for_arguments(inquiry, inquiry->arguments);

    return again && !rows_come_back(sc_reply_data(inquiry->reply), again, nonsense_rows);
}

static bool holds_empty_list(const ScJson *value, int depth)
{
    for (size_t i = 0; depth > 0 && i < sc_json_length(value); i++) {
        if (holds_empty_list(sc_json_at(value, i), depth - 1))
            return true;
    }
    return sc_json_is(value, SC_JSON_ARRAY) && sc_json_length(value) == 0;
}

/* Our rows are those for nonsense. Either they stand in for no results, or every value gets them.
 */
static void judge_same_as_nonsense(const ScInquiry *inquiry, const ScParam *param)
{
    g_autoptr(ScJson) example_rows = rows_for(inquiry, param, param->example);
    /* A recipe may return the envelope around the results, which then says itself that it is
     * empty. */
    bool says_so =
        holds_empty_list(sc_rows_at(sc_reply_data(inquiry->reply), 0), MAX_ENVELOPE_DEPTH);

    if (are_our_rows(inquiry, example_rows))
        reject_as_ignored(inquiry, param->name);
    else if (!says_so)
        sc_reply_reject(inquiry->reply, SC_ERROR_INPUT,
                        "the site has nothing for that %s: it shows the same rows for nonsense",
                        param->name);
}

/* Nonsense gives other rows than ours. That proves little, since a live list is never quite the
 * same twice, and stand-ins may be random. */
static void judge_unlike_nonsense(const ScInquiry *inquiry, const ScParam *param,
                                  const ScJson *nonsense_rows)
{
    ScReply *reply = inquiry->reply;

    if (lacks_its_value(inquiry))
        check_filter(inquiry, param);
    if (sc_rows_count(sc_reply_data(reply)) > 1 && are_picked_at_random(inquiry, nonsense_rows))
        sc_reply_reject(reply, SC_ERROR_INPUT,
                        "the site has nothing for that %s: it shows rows at random, as it does for "
                        "nonsense",
                        param->name);
}

/* For a search, or a param that names one record: neither is answered by what nonsense gives. */
static void check_selector(const ScInquiry *inquiry, const ScParam *param, const ScJson *nonsense)
{
    g_autoptr(ScJson) nonsense_rows = rows_for(inquiry, param, nonsense);

    if (are_our_rows(inquiry, nonsense_rows))
        judge_same_as_nonsense(inquiry, param);
    else if (nonsense_rows)
        judge_unlike_nonsense(inquiry, param, nonsense_rows);
}

static const ScParam *find_doubted_param(const ScInquiry *inquiry)
{
    const ScJson *rows = sc_reply_data(inquiry->reply);
    const char *name = sc_echo_missing(inquiry->profile, inquiry->arguments, rows);

    if (!name)
        name = sc_echo_repeated(inquiry->profile, inquiry->op, inquiry->arguments, rows);
    if (!name)
        name = sc_echo_stood_in(inquiry->profile, inquiry->op, inquiry->arguments, rows);
    return name ? sc_operation_find_param(inquiry->op, name) : NULL;
}

static void check_param(const ScInquiry *inquiry, const ScParam *param)
{
    const ScOperation *op = inquiry->op;
    g_autoptr(ScJson) nonsense = sc_param_nonsense(param);
    bool names_a_record =
        sc_rows_count(sc_reply_data(inquiry->reply)) == 1 && sc_param_is_in_path(op, param->name);
    bool selects = names_a_record || sc_param_role(op, param) == SC_ROLE_SEARCH;

    if (selects && nonsense &&
        !sc_json_equal(sc_json_get(inquiry->arguments, param->name), nonsense))
        check_selector(inquiry, param, nonsense);
    else
        check_filter(inquiry, param);
}

void sc_inquire_into_arguments(const ScInquiry *inquiry)
{
    const ScParam *param = find_doubted_param(inquiry);
    ScEchoContrast contrast;

    if (param && param->example)
        check_param(inquiry, param);
    else if (sc_echo_mixed(inquiry->profile, inquiry->op, inquiry->arguments,
                           sc_reply_data(inquiry->reply), &contrast))
        check_contrast(inquiry, &contrast);
}
