#include "heal/proof.h"

#include "base/text.h"
#include "contract/heeding.h"
#include "infer/probes.h"
#include "repair/repair.h"
#include "reply/judge.h"
#include "reply/send.h"
#include "reply/tiers.h"
#include "spec/params.h"
#include "json/rows.h"

/* Returns the examples or a check's arguments, whichever first differs from `arguments`, or
 * NULL. */
static ScJson *known_good_arguments(const ScOperation *op, const ScJson *arguments)
{
    g_autoptr(ScJson) examples = sc_call_examples(op);

    if (examples && !sc_json_equal(examples, arguments))
        return g_steal_pointer(&examples);
    for (guint i = 0; i < op->checks->len; i++) {
        const ScCheck *check = op->checks->pdata[i];
        g_autoptr(ScJson) bound = sc_params_bind(op->params, check->args, NULL);

        if (bound && sc_text_equal(check->expect, "result") && !sc_json_equal(bound, arguments))
            return g_steal_pointer(&bound);
    }
    return NULL;
}

/* Returns nonsense in place of text, and the next number in place of a number. Returns NULL if the
 * param takes no such value. */
static ScJson *invent_value(const ScParam *param, const ScJson *value)
{
    const char *text = sc_json_scalar_text(value);
    guint64 number;
    bool is_number = text && g_ascii_string_to_unsigned(text, 10, 0, G_MAXINT64, &number, NULL);
    g_autofree char *other =
        is_number ? g_strdup_printf("%" G_GUINT64_FORMAT, number + 1) : g_strdup(SC_NONSENSE);
    g_autoptr(ScJson) typed = sc_json_new_string(other);

    return text ? sc_param_coerce(param, typed, NULL) : NULL;
}

/* Returns the arguments with one value invented, or NULL. A search's words are the best choice,
 * since a site may pass over nonsense in a sort order. */
static ScJson *invent_arguments(const ScOperation *op, const ScJson *arguments)
{
    ScJson *changed = NULL;

    for (guint i = 0; i < op->params->len; i++) {
        const ScParam *param = op->params->pdata[i];
        bool is_paging = op->paging && sc_text_equal(op->paging->param, param->name);
        g_autoptr(ScJson) value =
            is_paging ? NULL : invent_value(param, sc_json_get(arguments, param->name));

        if (!value || (changed && param != sc_contract_search(op)))
            continue;
        sc_json_unref(changed);
        changed = sc_json_copy(arguments);
        sc_json_set(changed, param->name, value);
    }
    return changed;
}

void sc_proof_free(ScProof *proof)
{
    if (!proof)
        return;
    sc_reply_free(proof->reply);
    sc_json_unref(proof->profile);
    sc_json_unref(proof->rowless_arguments);
    g_free(proof);
}

/* Returns whether the reply is ok, or says that the site has nothing for those arguments. */
static bool is_answered(const ScReply *reply)
{
    return sc_reply_class(reply) == SC_CLASS_OK || sc_reply_class(reply) == SC_CLASS_INPUT;
}

/* Adds the reply's rows to the proof's profile, or notes the arguments if there are no rows. */
static void take_evidence(ScProof *proof, const ScOperation *candidate, const ScJson *arguments,
                          const ScReply *reply)
{
    if (!sc_reply_has_rows(reply)) {
        proof->rowless_arguments = sc_json_ref(arguments);
        return;
    }

    g_autoptr(ScJson) earlier = proof->profile;
    g_autoptr(ScJson) recorded = sc_profile_record(candidate->recipe, reply->answer);

    proof->profile = sc_profile_merge(earlier, recorded);
}

static bool have_same_rows(const ScReply *one, const ScReply *other)
{
    return sc_rows_same(sc_reply_data(one), sc_reply_data(other));
}

/* Two real values may have the same rows, as "Otter" and "otter" do, so an invented one decides. */
static bool ignores_invented_value(ScCall *call, const ScOperation *candidate,
                                   const ScJson *arguments, const ScReply *reply)
{
    g_autoptr(ScJson) invented = invent_arguments(candidate, arguments);
    g_autoptr(ScReply) other =
        invented ? sc_call_send(call, candidate, invented, reply->route) : NULL;

    return other && have_same_rows(reply, other);
}

/* With no example to vouch for it, a page without rows is drift, though for nonsense it is right.
 */
static bool finds_no_rows(const ScReply *reply)
{
    const ScExtraction *extraction = reply->verdict->extraction;

    return sc_reply_class(reply) == SC_CLASS_DRIFT && extraction &&
           (extraction->finding == SC_FOUND_NOTHING ||
            extraction->finding == SC_FOUND_EMPTY_CONTAINER);
}

static bool prove_read(ScCall *call, const ScOperation *candidate, const ScJson *arguments,
                       ScProof *proof)
{
    ScReply *reply = proof->reply;
    g_autoptr(ScJson) known = known_good_arguments(candidate, arguments);
    g_autoptr(ScJson) others = known ? sc_json_ref(known) : invent_arguments(candidate, arguments);
    /* An invented value only has to change the answer, so that needs no second look. */
    g_autoptr(ScReply) other =
        others ? (known ? sc_call_judge : sc_call_send)(call, candidate, others, reply->route)
               : NULL;

    if (other && !is_answered(other) && (known || !finds_no_rows(other))) {
        sc_reply_fail(reply, g_steal_pointer(&other->verdict->error));
        return false;
    }
    if (!sc_reply_has_rows(reply) && !(other && known && sc_reply_has_rows(other)))
        return sc_reply_reject(reply, SC_ERROR_DRIFT, "it returns no rows");
    if (other && have_same_rows(reply, other) && !candidate->unproven_params &&
        (!known || ignores_invented_value(call, candidate, arguments, reply)))
        return sc_reply_reject(reply, SC_ERROR_DRIFT,
                               "it returns the same rows whatever the arguments are");

    /* The examples' rows go first: a later repair looks for those. */
    if (other && known)
        take_evidence(proof, candidate, others, other);
    take_evidence(proof, candidate, arguments, reply);
    if (other && !known && !sc_reply_has_rows(other))
        take_evidence(proof, candidate, others, other);
    return true;
}

ScProof *sc_proof_run(ScCall *call, const ScOperation *candidate, const ScJson *arguments)
{
    ScProof *proof = g_new0(ScProof, 1);

    proof->reply = sc_tiers_try_stored_request(call, candidate, arguments);
    if (candidate->read_only)
        proof->proved = is_answered(proof->reply) && prove_read(call, candidate, arguments, proof);
    else
        proof->proved = sc_reply_class(proof->reply) == SC_CLASS_OK;
    return proof;
}
