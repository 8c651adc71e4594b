#include "heal/stale.h"

#include "base/shell.h"
#include "heal/heal_log.h"
#include "repair/repair.h"
#include "template/boxes.h"

#define RELAPSE_WINDOW_MS (10 * SC_MINUTE_MS)
#define STALE_MS (30 * SC_MINUTE_MS)

char *sc_stale_advice(const ScCall *call, const ScRecipe *candidate)
{
    const ScOperation *op = call->op;
    g_autoptr(ScJson) examples = sc_operation_examples(op);
    g_autoptr(ScTrigger) trigger = sc_boxes_set_steps(op, examples);
    g_autoptr(ScJson) steps = sc_steps_to_json(trigger->steps);
    g_autofree char *steps_text = sc_json_to_string(steps);
    g_autofree char *recipe = candidate ? sc_recipe_to_flags(candidate) : NULL;
    GString *next = g_string_new(NULL);

    g_string_printf(
        next, "%s: `sitecall add %s %s",
        candidate
            ? "these rows pass every check, but may be another list; if they are the right ones"
            : "learn it again",
        call->site->name, op->name);
    sc_shell_append(next, "--trigger", op->trigger->url);
    sc_shell_append(next, "--soft-from", op->trigger->soft_from);
    if (op->trigger->steps->len > 0)
        sc_shell_append(next, "--steps", steps_text);
    for (guint i = 0; i < op->params->len; i++) {
        const ScParam *param = op->params->pdata[i];

        if (param->sends)
            sc_json_remove(examples, param->name);
    }
    sc_call_append_arguments(next, "--example", examples);
    g_string_append_printf(next, "%s%s%s`", op->read_only ? "" : " --write", recipe ? " " : "",
                           recipe ? recipe : "");
    return g_string_free(next, FALSE);
}

ScJson *sc_stale_mark(ScCall *call, const char *why, const ScFix *fix)
{
    g_autoptr(ScRedactor) redactor = sc_client_redactor(call->client);
    g_autofree char *next = sc_stale_advice(call, fix ? fix->candidate : NULL);
    g_autoptr(ScJson) mark = sc_json_new_object();
    gint64 until = sc_clock_now() + STALE_MS;

    sc_json_set_integer(mark, "until", until);
    sc_json_set_string(mark, "reason", why);
    sc_json_set_string(mark, "next", next);
    sc_json_set_boolean(mark, "pageDrifted", fix && fix->page_drifted);

    ScJson *redacted = sc_redact_json(redactor, mark);

    sc_call_remember(call, SC_FACT_STALE, redacted, until);
    return redacted;
}

ScJson *sc_stale_find(ScCall *call)
{
    if (call->options->heal_stale)
        return NULL;

    ScJson *mark = sc_call_recall(call, SC_FACT_STALE);

    if (!mark && sc_clock_now() - sc_heal_log_last_time(call) < RELAPSE_WINDOW_MS)
        return sc_stale_mark(call, "it drifted again within 10 minutes of a heal", NULL);
    return mark;
}

void sc_stale_report(ScReply *reply, const ScJson *mark)
{
    sc_reply_explain(reply, "the operation is stale (%s)", sc_json_get_string(mark, "reason"));
    if (sc_json_get_string(mark, "next"))
        sc_advise(&reply->verdict->error, "%s", sc_json_get_string(mark, "next"));
}
