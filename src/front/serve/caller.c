#include "serve/caller.h"

#include "action/run.h"
#include "base/clock.h"
#include "base/text.h"

static ScErrorCode code_of_status(int status)
{
    switch (status) {
    case 401:
    case 403:
        return SC_ERROR_FORBIDDEN;
    case 429:
    case 503:
        return SC_ERROR_RATE;
    default:
        return SC_ERROR_INPUT;
    }
}

void sc_caller_refuse_error(ScCaller *caller, int status, const GError *error)
{
    g_autoptr(ScJson) failure = sc_action_failure(NULL, error);

    sc_json_remove(failure, "nextCall");
    if (sc_error_code(error) == SC_ERROR_RATE) {
        sc_json_set_integer(failure, "retryAfterMs", SC_SECOND_MS);
        sc_web_add_header(caller->request, "Retry-After", "1");
    }
    sc_web_answer_json(caller->request, status, failure);
}

void sc_caller_refuse(ScCaller *caller, int status, const char *reason, const char *next)
{
    g_autoptr(GError) error = NULL;

    sc_fail(&error, code_of_status(status), "%s", reason);
    sc_advise(&error, "%s", next);
    sc_caller_refuse_error(caller, status, error);
}

bool sc_caller_accepts(const ScCaller *caller, const char *type)
{
    const char *accepted = sc_web_header(caller->request, "Accept");

    return accepted && sc_text_find_ascii_case(accepted, -1, type);
}
