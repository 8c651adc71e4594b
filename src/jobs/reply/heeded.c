/* A site that renames a param may go on answering with its list unfiltered, and one that finds
 * nothing may show other rows in place of none. Where an answer does not show that an argument was
 * heeded, the contrast that learning made is asked again. */
#include "base/text.h"
#include "contract/column.h"
#include "contract/digest.h"
#include "contract/heeding.h"
#include "contract/likeness.h"
#include "contract/memory.h"
#include "html/document.h"
#include "html/selector.h"
#include "reply/look.h"
#include "spec/params.h"
#include "template/slots.h"
#include "transport/attempt.h"
#include "json/rows.h"

#define NEARLY_SAME 0.7 /* the likeness of two reads of one live list */
#define MAX_ENVELOPE_DEPTH 3

/* One argument that is in doubt. */
typedef struct {
    ScLook *look;
    const ScParam *param;
    const ScJson *value;
    ScJson *nonsense; /* NULL if the param takes none */
    ScHeeding heeding;
    ScSign sign;
} Doubt;

static const ScJson *rows_of(const ScReply *reply)
{
    return sc_look_sample(reply, NULL).rows;
}

static char *keys_of(const ScLook *look, const ScReply *reply)
{
    return sc_likeness_keys(rows_of(reply), sc_contract_key(look->op->contract));
}

/* A search that only ranks its rows gives the same ones in another order for any words. So order
 * is passed over only where the rows once showed the value. */
static bool are_same(const Doubt *doubt, const ScReply *one, const ScReply *other)
{
    g_autofree char *keys = keys_of(doubt->look, one), *others = keys_of(doubt->look, other);
    bool is_keyless = !sc_contract_key(doubt->look->op->contract);

    if (sc_rows_same(rows_of(one), rows_of(other)))
        return true;
    if (doubt->heeding.shows && doubt->heeding.changes == SC_CHANGES_DETAILS)
        return sc_rows_likeness(rows_of(one), rows_of(other)) >= 1;
    if (doubt->heeding.shows)
        return sc_likeness_is_near(keys, others) ||
               (is_keyless && sc_rows_count(rows_of(one)) > 1 &&
                sc_rows_likeness(rows_of(one), rows_of(other)) >= NEARLY_SAME);
    return doubt->heeding.changes == SC_CHANGES_ROWS && sc_likeness_is_near(keys, others) &&
           sc_likeness_keeps_order(keys, others);
}

static const ScReply *ask_nonsense(const Doubt *doubt, const ScJson *arguments)
{
    return sc_look_ask_with(doubt->look, arguments, doubt->param, doubt->nonsense);
}

/* A page for a missing record may repeat the value that it was asked for. */
static bool says_as_for_nonsense(const Doubt *doubt, const ScReply *for_nonsense)
{
    g_autoptr(ScJson) values = sc_json_new_array();

    sc_json_append(values, doubt->value);
    sc_json_append(values, doubt->nonsense);
    return are_same(doubt, doubt->look->reply, for_nonsense) ||
           sc_text_equal(sc_digest_rows(rows_of(doubt->look->reply), values).text,
                         sc_digest_rows(rows_of(for_nonsense), values).text);
}

static void reject_as_ignored(const Doubt *doubt)
{
    sc_reply_reject(doubt->look->reply, SC_ERROR_DRIFT,
                    "the site now returns the same rows whatever %s is", doubt->param->name);
}

static void reject_as_stand_ins(const Doubt *doubt, const char *how)
{
    sc_reply_reject(doubt->look->reply, SC_ERROR_INPUT, "the site has nothing for that %s: %s",
                    doubt->param->name, how);
}

static bool holds_empty_list(const ScJson *value, int depth)
{
    for (size_t i = 0; depth > 0 && i < sc_json_length(value); i++) {
        if (holds_empty_list(sc_json_at(value, i), depth - 1))
            return true;
    }
    return sc_json_is(value, SC_JSON_ARRAY) && sc_json_length(value) == 0;
}

/* Whether the page has the value as a choice of its own, as one has "all" for a filter. */
static bool is_offered(const Doubt *doubt)
{
    ScAnswer *answer = doubt->look->reply->answer;
    const ScDocument *page = sc_answer_if_page(answer);
    g_autoptr(GPtrArray) choices =
        page ? sc_select_all(sc_document_visible(page), "option, [type=radio]") : NULL;

    for (guint i = 0; choices && i < choices->len; i++) {
        if (sc_text_equal(sc_node_attribute(choices->pdata[i], "value"),
                          sc_json_scalar_text(doubt->value)))
            return true;
    }
    return false;
}

/* Whether rows that nonsense gives too are still the answer. A recipe may return the envelope
 * around the results, which then says itself that it is empty. */
static bool is_true_value(const Doubt *doubt)
{
    const ScJson *rows = rows_of(doubt->look->reply);

    return !sc_look_changes(doubt->look, doubt->param) ||
           (doubt->heeding.shows != SC_SHOWS_WORDS && is_offered(doubt)) ||
           (sc_json_is(rows, SC_JSON_OBJECT) && holds_empty_list(rows, MAX_ENVELOPE_DEPTH));
}

/* An option, such as a language, leaves a record the same one. */
static bool is_same_record(const ScReply *one, const ScReply *other)
{
    const ScJson *first = sc_json_at(sc_rows_at(rows_of(one), 0), 0);
    const ScJson *second = sc_json_at(sc_rows_at(rows_of(other), 0), 0);

    return sc_rows_count(rows_of(one)) == 1 && first && second && sc_json_equal(first, second);
}

/* Our rows are those for nonsense. Either they stand in for no results, or every value gets them,
 * or another argument has left this one nothing to choose from. */
static void judge_same_as_nonsense(const Doubt *doubt)
{
    ScLook *look = doubt->look;
    const ScHeeding *heeding = &doubt->heeding;

    if (!look->examples && heeding->nonsense == SC_NONSENSE_NOTHING) {
        reject_as_ignored(doubt);
        return;
    }
    if (look->examples) {
        const ScReply *example = sc_look_ask(look, look->examples);
        const ScReply *spoiled = ask_nonsense(doubt, look->examples);

        if (sc_look_is_stopped(look, example))
            return;
        if (are_same(doubt, example, spoiled)) {
            if (heeding->shows || heeding->changes)
                reject_as_ignored(doubt);
            return;
        }
        if (!heeding->shows &&
            (is_same_record(example, spoiled) || !says_as_for_nonsense(doubt, spoiled)))
            return;
    }
    if (!is_true_value(doubt))
        reject_as_stand_ins(doubt, "it shows the same rows for nonsense");
}

static void judge_unlike_nonsense(const Doubt *doubt, const ScReply *for_nonsense)
{
    ScLook *look = doubt->look;

    if (doubt->sign == SC_SIGN_NONE ||
        (!sc_contract_is_list(look->op->contract) && doubt->heeding.nonsense != SC_NONSENSE_RANDOM))
        return;

    const ScReply *again = sc_look_ask_again(look);
    g_autofree char *ours = keys_of(look, look->reply), *later = keys_of(look, again);
    g_autofree char *theirs = keys_of(look, for_nonsense);

    if (!sc_look_is_stopped(look, again) && !sc_likeness_comes_back(ours, later, theirs))
        reject_as_stand_ins(doubt, "it shows rows at random, as it does for nonsense");
}

/* A server may fail on nonsense, or hang up. But where it is known to answer nonsense with rows,
 * which ours may be, a lost connection is an outage. */
static bool fails_on_nonsense(const Doubt *doubt, const ScReply *for_nonsense)
{
    return sc_reply_class(for_nonsense) == SC_CLASS_ERROR &&
           (for_nonsense->answer ||
            (sc_error_code(for_nonsense->verdict->error) == SC_ERROR_NETWORK &&
             doubt->heeding.nonsense != SC_NONSENSE_STAND_INS &&
             doubt->heeding.nonsense != SC_NONSENSE_RANDOM));
}

/* Returns false if nonsense could not tell. */
static bool contrast_with_nonsense(const Doubt *doubt)
{
    ScLook *look = doubt->look;
    const ScReply *for_nonsense = ask_nonsense(doubt, look->arguments);

    if (fails_on_nonsense(doubt, for_nonsense))
        return false;
    if (sc_look_is_stopped(look, for_nonsense) || !sc_rows_count(rows_of(for_nonsense)))
        return true;
    if (says_as_for_nonsense(doubt, for_nonsense))
        judge_same_as_nonsense(doubt);
    else
        judge_unlike_nonsense(doubt, for_nonsense);
    return true;
}

static bool was_unlike_nonsense(const Doubt *doubt, const ScJson *value)
{
    return doubt->nonsense && sc_digests_have(doubt->heeding.unlike, sc_digest_json(value));
}

/* Several values may rightly give the same rows, so this asks two that gave different ones at
 * learning. Without the examples, that has to be the call's own value and nonsense. */
static void contrast_two_values(const Doubt *doubt)
{
    ScLook *look = doubt->look;
    const ScJson *base = look->examples ? look->examples : look->arguments;
    const ScJson *other =
        look->examples ? sc_memory_other_value(sc_look_memory(look), doubt->param->name) : NULL;

    if (!other && was_unlike_nonsense(doubt, sc_json_get(base, doubt->param->name)))
        other = doubt->nonsense;
    /* Two values that the rows have to show cannot have one list. */
    if (!other && doubt->heeding.shows && look->examples && sc_look_changes(look, doubt->param))
        other = doubt->value;
    if (!other)
        return;

    const ScReply *first = sc_look_ask(look, base);

    if (sc_look_is_stopped(look, first))
        return;

    const ScReply *second = sc_look_ask_with(look, base, doubt->param, other);

    if ((other == doubt->nonsense || !sc_look_is_stopped(look, second)) &&
        are_same(doubt, first, second))
        reject_as_ignored(doubt);
}

/* A list may be shorter than was asked for, or the site may have a cap. It then heeds a smaller
 * number. */
static void check_count(const Doubt *doubt)
{
    ScLook *look = doubt->look;
    size_t count = sc_rows_count(rows_of(look->reply));
    g_autoptr(ScJson) fewer = sc_json_new_integer((gint64)MAX(count / 2, 1));
    g_autoptr(ScJson) allowed = sc_param_coerce(doubt->param, fewer, NULL);
    const ScJson *example = sc_json_get(look->examples, doubt->param->name);
    const ScReply *smaller = allowed && count > 1
                                 ? sc_look_ask_with(look, look->arguments, doubt->param, allowed)
                                 : NULL;

    if (!smaller || sc_look_is_stopped(look, smaller) || sc_rows_count(rows_of(smaller)) != count)
        return;

    /* It may also take only some sizes, of which the example's is one. */
    const ScReply *known = example ? sc_look_ask(look, look->examples) : NULL;
    ScSample sample = known ? sc_look_sample(known, look->examples) : (ScSample){0};

    if (sc_look_is_stopped(look, known))
        return;
    if (!known ||
        sc_heeding_judge(look->op->contract, doubt->param->name, &sample) != SC_SIGN_HEEDED)
        reject_as_ignored(doubt);
    else if (count > g_ascii_strtoull(sc_json_scalar_text(doubt->value), NULL, 10))
        sc_reply_reject(look->reply, SC_ERROR_INPUT,
                        "the site does not take that %s: it gave %zu rows", doubt->param->name,
                        count);
}

static void resolve(const Doubt *doubt)
{
    const ScHeeding *heeding = &doubt->heeding;
    bool may_select =
        sc_heeding_selects(heeding) || (heeding->nonsense == SC_NONSENSE_UNTRIED &&
                                        !sc_contract_is_list(doubt->look->op->contract));

    if (heeding->shows == SC_SHOWS_COUNT)
        check_count(doubt);
    else if (!may_select || !doubt->nonsense || !contrast_with_nonsense(doubt))
        contrast_two_values(doubt);
}

/* A site cannot quietly drop a part of its path, a value that it repeats, or the name of a record
 * for which it has a "not found". */
static bool may_be_ignored_unseen(const Doubt *doubt)
{
    const ScOperation *op = doubt->look->op;

    if (!sc_contract_is_list(op->contract))
        return doubt->heeding.nonsense == SC_NONSENSE_UNTRIED && op->learned_at;
    return doubt->heeding.changes && !doubt->heeding.is_repeated &&
           !sc_operation_sends_in_path(op, doubt->param->name);
}

/* Returns the name under which the doubt may have been resolved lately, "" if it has to be resolved
 * now, or NULL if there is none. */
static const char *name_doubt(const Doubt *doubt, const ScSample *sample)
{
    ScLook *look = doubt->look;
    bool is_too_many =
        doubt->heeding.shows == SC_SHOWS_COUNT &&
        sc_rows_count(sample->rows) > g_ascii_strtoull(sc_json_scalar_text(doubt->value), NULL, 10);

    if (doubt->sign == SC_SIGN_HEEDED)
        return NULL;
    if (is_too_many)
        return "";

    ScRecall recall =
        sc_memory_recall(sc_look_memory(look), look->op->contract, doubt->param->name, sample);

    if (doubt->sign == SC_SIGN_STAND_INS)
        return recall == SC_RECALL_KNOWN ? NULL : "";
    if (recall == SC_RECALL_KNOWN)
        return NULL;
    if (recall == SC_RECALL_SAME)
        return "";
    if (doubt->sign == SC_SIGN_LACKING)
        return "lacking";
    /* The site's own page heeds its own arguments, and a heal's proof makes the contrast itself. */
    if (look->op->min_tier == SC_TIER_TRIGGER || look->op != look->call->op ||
        !may_be_ignored_unseen(doubt))
        return NULL;
    return recall == SC_RECALL_MOVED ? "moved" : "new";
}

static bool is_watched(const ScLook *look, const ScParam *param)
{
    return sc_json_scalar_text(sc_json_get(look->arguments, param->name)) &&
           sc_json_get(sc_json_get(look->op->contract, "params"), param->name);
}

static void look_into_argument(ScLook *look, const ScParam *param)
{
    const ScJson *contract = look->op->contract;
    ScSample sample = sc_look_sample(look->reply, look->arguments);
    Doubt doubt = {.look = look,
                   .param = param,
                   .value = sc_json_get(look->arguments, param->name),
                   .heeding = sc_contract_heeding(contract, param->name),
                   .sign = sc_heeding_judge(contract, param->name, &sample)};
    const char *name = name_doubt(&doubt, &sample);

    if (!name || (*name && sc_look_is_vouched(look, name, param->name)))
        return;

    g_autoptr(ScJson) nonsense = doubt.nonsense = sc_param_nonsense(param);

    resolve(&doubt);
    if (look->reply->verdict->error)
        return;
    sc_look_vouch(look, "new", param->name);
    if (*name)
        sc_look_vouch(look, name, param->name);
}

void sc_look_into_arguments(ScLook *look)
{
    const ScOperation *op = look->op;
    const char *page = op->paging ? op->paging->param : NULL;
    bool is_later = op->paging && sc_look_is_at_later_page(look);
    ScSample sample = sc_look_sample(look->reply, look->arguments);

    /* --all has checked its first page, and sees for itself whether one repeats. */
    if (is_later && look->call->options->all)
        return;
    if (is_later)
        look->reply->may_repeat_page =
            sc_memory_recall(sc_look_memory(look), op->contract, page, &sample) == SC_RECALL_SAME;
    /* A cursor, or the way to a page from the one before, holds for these arguments alone. */
    if (is_later && op->paging->kind != SC_PAGING_NUMBERED && op->paging->kind != SC_PAGING_OFFSET)
        return;
    for (guint i = 0; i < op->params->len && sc_reply_has_rows(look->reply); i++) {
        const ScParam *param = op->params->pdata[i];

        if (!sc_text_equal(param->name, page) && is_watched(look, param))
            look_into_argument(look, param);
    }
    if (look->has_new_memory && sc_reply_has_rows(look->reply) && !is_later)
        sc_memory_add(look->memory, op->contract, &sample);
}
