#include "heal/contrast.h"

#include "contract/heeding.h"
#include "reply/send.h"

static void add_visit(ScRepairEvidence *contrast, const ScJson *arguments, ScAnswer *answer)
{
    GPtrArray *answers = g_ptr_array_new();

    g_ptr_array_add(answers, answer);
    contrast->visits[contrast->evidence.count++] = (ScVisit){arguments, answers};
    contrast->evidence.examples++;
}

ScRepairEvidence *sc_repair_evidence_new(const ScJson *arguments, ScAnswer *answer)
{
    ScRepairEvidence *contrast = g_new0(ScRepairEvidence, 1);

    contrast->evidence.visits = contrast->visits;
    add_visit(contrast, arguments, answer);
    return contrast;
}

void sc_repair_evidence_free(ScRepairEvidence *contrast)
{
    if (!contrast)
        return;
    for (guint i = 0; i < contrast->evidence.count; i++)
        g_ptr_array_unref((GPtrArray *)contrast->visits[i].answers);
    sc_reply_free(contrast->nonsense);
    g_free(contrast);
}

static bool has_page(const ScReply *reply)
{
    return reply && reply->answer && !sc_verdict_is_obstacle(reply->verdict) &&
           sc_answer_response(reply->answer)->status < SC_FIRST_REDIRECT;
}

void sc_repair_evidence_widen(ScRepairEvidence *contrast, ScCall *call, const ScOperation *op,
                              const ScJson *arguments, const ScReply *drifted)
{
    const ScParam *param = sc_contract_search(op);
    const ScJson *first = contrast->visits[0].arguments;

    if (!param || !op->read_only)
        return;
    if (op == call->op && has_page(drifted) &&
        !sc_json_equal(sc_json_get(first, param->name), sc_json_get(arguments, param->name))) {
        add_visit(contrast, arguments, drifted->answer);
        return;
    }

    g_autoptr(ScJson) nonsense = sc_param_nonsense(param);
    g_autoptr(ScJson) others = sc_json_copy(first);

    sc_json_set(others, param->name, nonsense);
    contrast->nonsense = nonsense ? sc_call_send(call, op, others, drifted->route) : NULL;
    if (has_page(contrast->nonsense))
        contrast->evidence.nonsense = contrast->nonsense->answer;
}
