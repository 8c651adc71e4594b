/* Gives a call's operation the selectors that also suit a kind of row that is new to it. */
#include "repair/refit.h"

#include "base/clock.h"
#include "contract/contract.h"
#include "reply/look.h"

bool sc_look_may_refit(const ScLook *look)
{
    const ScOperation *op = look->op;

    return op == look->call->op && op->recipe->html && !look->unfitted &&
           sc_contract_is_proposed(op->contract) && sc_contract_describes(op->contract, op->recipe);
}

bool sc_look_is_refitted(const ScLook *look)
{
    return look->unfitted && !sc_contract_describes(look->op->contract, look->unfitted);
}

bool sc_look_refit(ScLook *look)
{
    ScOperation *op = look->call->op;
    ScReply *reply = look->reply;
    const ScReply *example = sc_look_ask_example(look);
    ScAnswer *model = example && sc_reply_has_rows(example) ? example->answer : reply->answer;

    /* The stored profile is found only under the recipe that it was recorded for. */
    sc_call_profile(look->call);
    look->unfitted = sc_recipe_copy(op->recipe);
    look->unfitted_contract = sc_json_ref(op->contract);
    if (!sc_refit(op, model, reply->answer))
        return false;
    if (sc_look_is_refitted(look)) {
        sc_verdict_free(reply->verdict);
        reply->verdict = sc_classify(op, reply->answer, look->arguments, sc_clock_now());
    }
    return true;
}

void sc_look_undo_refit(ScLook *look)
{
    ScOperation *op = look->call->op;

    sc_recipe_free(op->recipe);
    op->recipe = g_steal_pointer(&look->unfitted);
    sc_json_unref(op->contract);
    op->contract = g_steal_pointer(&look->unfitted_contract);
}
