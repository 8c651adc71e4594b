#include "classify/verdict.h"

void sc_verdict_free(ScVerdict *verdict)
{
    if (!verdict)
        return;
    g_clear_error(&verdict->error);
    sc_extraction_free(verdict->extraction);
    g_free(verdict->note);
    g_free(verdict);
}

ScClass sc_verdict_class(const ScVerdict *verdict)
{
    return verdict->error ? sc_error_class(verdict->error) : SC_CLASS_OK;
}

bool sc_verdict_is_obstacle(const ScVerdict *verdict)
{
    ScClass class = sc_verdict_class(verdict);

    return class != SC_CLASS_OK && class != SC_CLASS_DRIFT && class != SC_CLASS_INPUT;
}

void sc_verdict_take_obstacle(ScVerdict *verdict, const ScVerdict *obstacle)
{
    g_clear_error(&verdict->error);
    verdict->error = g_error_copy(obstacle->error);
    verdict->retry_after_ms = obstacle->retry_after_ms;
    verdict->legally_blocked = obstacle->legally_blocked;
    verdict->needs_person = obstacle->needs_person;
    verdict->consent = obstacle->consent;
}

bool sc_verdict_check(const ScVerdict *verdict, GError **error)
{
    if (verdict->error)
        g_propagate_error(error, g_error_copy(verdict->error));
    return !verdict->error;
}

static void overrule(ScVerdict *verdict, ScErrorCode code, const char *addition)
{
    g_autoptr(GError) earlier = g_steal_pointer(&verdict->error);

    sc_fail(&verdict->error, code, "%s; %s", earlier->message, addition);
}

static void settle_against_answering_example(ScVerdict *verdict, ScDoubt kind)
{
    if (kind == SC_DOUBT_LOST_FIELD || kind == SC_DOUBT_EMPTY)
        g_clear_error(&verdict->error);
    else if (kind != SC_DOUBT_ARGUMENT)
        overrule(verdict, SC_ERROR_INPUT, "the example's arguments still answer");
}

void sc_verdict_settle(ScVerdict *verdict, const ScVerdict *example)
{
    ScDoubt kind = verdict->doubt;

    verdict->doubt = SC_DOUBT_NONE;
    if (!example || kind == SC_DOUBT_NONE)
        return;
    if (!example->error && example->extraction->rows_answered > 0)
        settle_against_answering_example(verdict, kind);
    else if (sc_verdict_is_obstacle(example))
        sc_verdict_take_obstacle(verdict, example);
    else if (example->error && kind == SC_DOUBT_ARGUMENT)
        overrule(verdict, SC_ERROR_DRIFT, "the example's arguments are refused too");
}
