#include "health/preflight.h"

#include "base/text.h"
#include "health/cases.h"
#include "session/session.h"
#include "spec/params.h"
#include "store/ledger.h"
#include "template/fill.h"

/* Returns why the request cannot be built, or NULL if it can. A missing cookie is no obstacle,
 * because the answer to a lookup may still set it. */
static char *explain_unbuilt(const ScClient *client, const ScOperation *op)
{
    g_autoptr(ScJson) example = sc_cases_example(op);

    if (!example)
        return g_strdup("it has no example to fill the request from");

    g_autoptr(GError) error = NULL;
    g_autoptr(ScJson) arguments = sc_params_bind(op->params, example, NULL);
    const ScValues values = {.arguments = arguments,
                             .credentials = client->credentials,
                             .now = sc_clock_now(),
                             .seed = "preflight"};
    g_autoptr(ScFilled) filled = sc_template_fill(op, &values, &error);

    sc_client_redact_error(client, &error);
    if (!filled)
        return g_strdup(error->message);
    for (guint i = 0; i < filled->missing->len; i++) {
        if (g_str_has_prefix(filled->missing->pdata[i], "session:"))
            return g_strdup_printf("needs a trigger run: %s has no value",
                                   (char *)filled->missing->pdata[i]);
    }
    return NULL;
}

ScJson *sc_preflight(ScClient *client, const ScOperation *op, const char *readback_outcome,
                     GError **error)
{
    ScLedgerCounts counts;

    if (!sc_ledger_count(client->store, client->site->name, op->name, sc_clock_now(), &counts,
                         error))
        return NULL;

    ScJson *preflight = sc_json_new_object();
    g_autofree char *unbuilt = explain_unbuilt(client, op);
    bool has_login = sc_session_has_login(client);
    const char *reason = unbuilt;

    if (op->learned_logged_in && !has_login)
        reason = "needs login";
    else if (!reason && sc_text_equal(readback_outcome, "fail"))
        reason = "its readback fails";
    sc_json_set_boolean(preflight, "ok", !reason);
    sc_json_set_boolean(preflight, "builds", !unbuilt);
    sc_json_set_boolean(preflight, "learnedLoggedIn", op->learned_logged_in);
    sc_json_set_boolean(preflight, "loggedIn", has_login);
    if (op->readback)
        sc_json_set_string(preflight, "readback", readback_outcome ? readback_outcome : "not run");
    sc_json_set_integer(preflight, "unconfirmed",
                        counts.by_outcome[SC_WRITE_ACCEPTED] +
                            counts.by_outcome[SC_WRITE_MAY_HAVE_APPLIED]);
    sc_json_set_string(preflight, "reason", reason);
    return preflight;
}
