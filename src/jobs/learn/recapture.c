#include "learn/recapture.h"

#include "learn/captured.h"
#include "learn/observe.h"

void sc_recapture_free(ScRecapture *recapture)
{
    if (!recapture)
        return;

    sc_learned_free(recapture->learned);
    sc_capture_free(recapture->capture);
    g_free(recapture);
}

/* A step that cannot be done is bad input at learning. For a stored operation, it means that the
 * site has changed. */
static void report_as_drift(GError **error)
{
    if (error && *error && sc_error_class(*error) == SC_CLASS_INPUT)
        (*error)->code = SC_ERROR_DRIFT;
}

ScRecapture *sc_recapture(ScClient *client, const ScOperation *op, const ScJson *arguments,
                          GError **error)
{
    ScWatch watch = {.trigger = op->trigger,
                     .examples = arguments,
                     .operation = op,
                     .match = op->match,
                     .write = !op->read_only};
    g_autoptr(ScRecapture) recapture = g_new0(ScRecapture, 1);
    g_autoptr(GError) failure = NULL;

    recapture->capture = sc_observe(client, &watch, error);
    if (!recapture->capture) {
        report_as_drift(error);
        return NULL;
    }

    const ScCapture *capture = recapture->capture;

    recapture->learned = sc_relearn(op, capture, arguments, &failure);
    if (!recapture->learned) {
        if (sc_capture_check_access(capture, sc_capture_page(capture), error))
            g_propagate_error(error, g_steal_pointer(&failure));
        return NULL;
    }
    if (!sc_capture_check_access(capture, recapture->learned->requests[0], error))
        return NULL;
    return g_steal_pointer(&recapture);
}
