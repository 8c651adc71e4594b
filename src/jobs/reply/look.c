#include "reply/look.h"

#include "base/text.h"
#include "contract/memory.h"
#include "paging/position.h"
#include "reply/send.h"
#include "spec/params.h"

#define MAX_QUESTIONS 8

void sc_look_init(ScLook *look, ScCall *call, const ScOperation *op, const ScJson *arguments,
                  ScReply *reply)
{
    *look = (ScLook){.call = call,
                     .op = op,
                     .arguments = arguments,
                     .examples = sc_call_examples(op),
                     .reply = reply,
                     .questions = g_ptr_array_new_with_free_func((GDestroyNotify)sc_json_unref),
                     .replies = g_ptr_array_new_with_free_func((GDestroyNotify)sc_reply_free)};
}

void sc_look_finish(ScLook *look)
{
    if (look->has_new_memory && look->op == look->call->op && !look->call->runtime->no_log)
        sc_call_remember(look->call, SC_FACT_MEMORY, look->memory, SC_FACT_FOREVER);
    sc_recipe_free(look->unfitted);
    sc_json_unref(look->unfitted_contract);
    sc_json_unref(look->memory);
    sc_json_unref(look->examples);
    g_ptr_array_unref(look->questions);
    g_ptr_array_unref(look->replies);
}

ScSample sc_look_sample(const ScReply *reply, const ScJson *arguments)
{
    const ScVerdict *verdict = reply->verdict;
    bool has_data =
        verdict->extraction && (!verdict->error || verdict->doubt == SC_DOUBT_LOST_FIELD);

    return (ScSample){arguments, reply->answer, has_data ? verdict->extraction->data : NULL};
}

static const ScReply *send_question(ScLook *look, const ScJson *arguments)
{
    ScReply *reply = look->replies->len < MAX_QUESTIONS
                         ? sc_call_send(look->call, look->op, arguments, look->reply->route)
                         : sc_reply_new_blank();

    if (look->replies->len >= MAX_QUESTIONS)
        sc_reply_reject(reply, SC_ERROR_FAILED, "%d further requests have not settled the doubt",
                        MAX_QUESTIONS);
    g_ptr_array_add(look->questions, sc_json_ref(arguments));
    g_ptr_array_add(look->replies, reply);
    return reply;
}

const ScReply *sc_look_ask(ScLook *look, const ScJson *arguments)
{
    if (sc_json_equal(arguments, look->arguments))
        return look->reply;
    for (guint i = 0; i < look->questions->len; i++) {
        if (sc_json_equal(arguments, look->questions->pdata[i]))
            return look->replies->pdata[i];
    }
    return send_question(look, arguments);
}

const ScReply *sc_look_ask_again(ScLook *look)
{
    return send_question(look, look->arguments);
}

const ScReply *sc_look_ask_with(ScLook *look, const ScJson *arguments, const ScParam *param,
                                const ScJson *value)
{
    g_autoptr(ScJson) changed = sc_json_copy(arguments);

    sc_json_remove(changed, param->name);
    sc_json_set(changed, param->name, value);

    g_autoptr(ScJson) bound = sc_params_bind(look->op->params, changed, NULL);

    return sc_look_ask(look, bound ? bound : changed);
}

const ScReply *sc_look_ask_example(ScLook *look)
{
    const ScReply *example = look->examples ? sc_look_ask(look, look->examples) : look->reply;

    if (example == look->reply)
        return NULL;
    if (example->answer && !look->reply->example)
        look->reply->example = sc_answer_new(sc_answer_response(example->answer));
    return example;
}

bool sc_look_is_stopped(ScLook *look, const ScReply *other)
{
    if (!other || other == look->reply || !sc_verdict_is_obstacle(other->verdict))
        return false;
    sc_verdict_take_obstacle(look->reply->verdict, other->verdict);
    g_prefix_error(&look->reply->verdict->error, "while checking a doubtful answer: ");
    return true;
}

void sc_look_refuse(ScLook *look, GError *error)
{
    sc_advise(&error, "learn the operation again, with these arguments as one of its examples");
    sc_reply_fail(look->reply, error);
    look->reply->is_peculiar = true;
}

bool sc_look_changes(const ScLook *look, const ScParam *param)
{
    const char *value = sc_json_scalar_text(sc_json_get(look->arguments, param->name));

    return value &&
           !sc_text_equal(value, sc_json_scalar_text(sc_json_get(look->examples, param->name)));
}

bool sc_look_is_at_later_page(const ScLook *look)
{
    return look->op->paging && !sc_page_is_first(look->op, look->arguments);
}

ScJson *sc_look_memory(ScLook *look)
{
    if (!look->memory)
        look->memory = sc_call_recall(look->call, SC_FACT_MEMORY);
    if (!look->memory)
        look->memory = sc_json_new_object();
    return look->memory;
}

/* `verify` and `heal` are asked for in order to find out now. */
bool sc_look_is_vouched(ScLook *look, const char *doubt, const char *subject)
{
    return look->op == look->call->op && !look->call->options->heal_stale &&
           sc_memory_vouches(sc_look_memory(look), doubt, subject, sc_clock_now());
}

void sc_look_vouch(ScLook *look, const char *doubt, const char *subject)
{
    sc_memory_vouch(sc_look_memory(look), doubt, subject, sc_clock_now());
    look->has_new_memory = true;
}
