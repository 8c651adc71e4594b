#include "transport/replay.h"

#include "base/text.h"
#include "extract/where.h"
#include "template/layers.h"
#include "template/match.h"
#include "template/place.h"
#include "template/sent.h"
#include "template/session.h"
#include "template/trigger.h"
#include "transport/attempt.h"
#include "transport/page.h"
#include "transport/send.h"

typedef struct {
    const ScOperation *op;
    const ScJson *arguments;
    guint skips;
    GPtrArray *earlier; /* a digest of each different request, up to the wanted one */
} Wanted;

static bool has_its_turn(const Wanted *wanted, const ScRequest *request)
{
    g_autofree char *body =
        request->body ? g_compute_checksum_for_bytes(G_CHECKSUM_SHA1, request->body) : NULL;
    g_autofree char *digest = g_strconcat(request->url, " ", body, NULL);
    guint turn = wanted->earlier->len;

    if (!g_ptr_array_find_with_equal_func(wanted->earlier, digest, g_str_equal, &turn) &&
        turn <= wanted->skips)
        g_ptr_array_add(wanted->earlier, g_steal_pointer(&digest));
    return turn == wanted->skips;
}

static bool is_wanted(const ScRequest *request, void *user_data)
{
    const Wanted *wanted = user_data;

    return (wanted->op->read_only || sc_request_is_same_write(request, wanted->op)) &&
           sc_request_carries(request, wanted->op, wanted->arguments) &&
           (!wanted->skips || has_its_turn(wanted, request));
}

/* Returns whether the page's request or the recipe's filter will show that the argument was
 * used. */
static bool is_checked_later(const ScOperation *op, const char *name)
{
    g_auto(GStrv) filtered = sc_where_params((const char *const *)op->recipe->where);

    if (g_strv_contains((const char *const *)filtered, name))
        return true;
    for (guint i = 0; i < op->slots->len && !op->recipe->rendered; i++) {
        const ScSlot *slot = op->slots->pdata[i];

        if (slot->source == SC_SLOT_PARAM && sc_text_equal(slot->name, name))
            return true;
    }
    return false;
}

/* A page that is never told of an argument would answer for some other value. */
static bool check_page_takes_arguments(const ScOperation *op, const ScJson *arguments,
                                       GError **error)
{
    g_auto(GStrv) holes = sc_trigger_hole_names(op->trigger);

    for (guint i = 0; i < op->params->len; i++) {
        const ScParam *param = op->params->pdata[i];
        const ScJson *value = sc_json_get(arguments, param->name);

        if (value && !g_strv_contains((const char *const *)holes, param->name) &&
            !is_checked_later(op, param->name) &&
            !(param->example && sc_json_equal(value, param->example)))
            return sc_fail(error, SC_ERROR_DRIFT,
                           "the trigger has no place for {%s}, so the page cannot be asked for it",
                           param->name);
    }
    return true;
}

/* Returns the page's response, with the page as it was drawn for its body. */
static ScResponse *rendered_page(const ScRunResult *result)
{
    ScResponse *response = sc_response_copy(result->page->response);

    response->redirected = result->page->redirected_from != 0;
    if (result->capture->rendered_html) {
        g_bytes_unref(response->body);
        response->body = g_bytes_ref(result->capture->rendered_html);
        sc_headers_set(response->headers, "content-type", "text/html; charset=utf-8");
    }
    return response;
}

/* The page may itself say why it made no request: it is a wall, a sign-in or an outage. */
static void explain_absence(ScClient *client, const ScRunResult *result, GError **error)
{
    if (result->page && result->page->response) {
        g_autoptr(ScResponse) page = rendered_page(result);
        g_autoptr(ScAnswer) answer = sc_answer_new(page);

        if (!sc_client_check_answer(client, answer, result->capture->url, error))
            return;
    }
    sc_fail(error, SC_ERROR_DRIFT,
            "the page did not make the operation's request with these arguments: %s",
            result->ending);
}

static ScResponse *answer_of_target(const ScRunResult *result, GError **error)
{
    const ScExchange *last = sc_capture_last_hop(result->capture, result->target);

    if (!last->response || last->body_missing) {
        sc_fail(error, SC_ERROR_NETWORK, "the page's request got no whole answer (%s)",
                last->failure ? last->failure : result->ending);
        return NULL;
    }

    ScResponse *response = sc_response_copy(last->response);

    response->redirected = last != result->target;
    return response;
}

static bool is_argument_or_new_id(const ScOperation *op, char *const *at)
{
    for (guint i = 0; i < op->slots->len; i++) {
        const ScSlot *slot = op->slots->pdata[i];

        if (sc_place_equal(slot->at, at))
            return slot->source == SC_SLOT_PARAM || slot->source == SC_SLOT_UUID;
    }
    return false;
}

/* No slot was filled for a request that the page built, so its tokens are known by their names. */
static void note_tokens(ScClient *client, const ScOperation *op, const ScRequest *request)
{
    g_autoptr(GPtrArray) leaves = sc_layers_leaves(request);

    for (guint i = 0; i < leaves->len; i++) {
        const ScLeaf *leaf = leaves->pdata[i];

        if (sc_secret_is_token(leaf->at, leaf->text) && !is_argument_or_new_id(op, leaf->at))
            sc_client_note_secret(client, leaf->text);
    }
}

/* The browser would resend a write over a connection that died, so it is sent over plain HTTP. */
static ScResponse *send_built_write(ScClient *client, const ScOperation *op,
                                    const ScRequest *request, ScAttempt *attempt, GError **error)
{
    ScSend send = {.pace = SC_PACE_PAGE, .write = op};
    ScResponse *response = sc_send(client, request, &send, error);

    note_tokens(client, op, request);
    attempt->sent = send.sent;
    return response;
}

ScResponse *sc_replay_trigger(ScClient *client, const ScOperation *op, ScAttempt *attempt,
                              GError **error)
{
    bool wants_page = op->read_only && op->recipe->rendered;
    g_autoptr(GPtrArray) earlier = g_ptr_array_new_with_free_func(g_free);
    Wanted wanted = {op, attempt->arguments, attempt->skips, earlier};
    const ScRun run = {.mode = op->read_only ? SC_RUN_READ : SC_RUN_BUILD_WRITE,
                       .trigger = op->trigger,
                       .arguments = attempt->arguments,
                       .operation = op,
                       .match = wants_page ? NULL : op->match,
                       .is_target = is_wanted,
                       .user_data = &wanted};

    if (!check_page_takes_arguments(op, attempt->arguments, error))
        return NULL;

    g_autoptr(ScRunResult) result = sc_page_run(client, &run, error);

    if (!result)
        return NULL;
    sc_session_refresh(op, result->capture, client->credentials);
    attempt->sent = op->read_only;
    if (wants_page && result->page && result->page->response)
        return rendered_page(result);
    if (wants_page || !result->target) {
        explain_absence(client, result, error);
        return NULL;
    }
    return op->read_only ? answer_of_target(result, error)
                         : send_built_write(client, op, result->target->request, attempt, error);
}
