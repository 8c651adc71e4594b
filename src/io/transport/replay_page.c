/* The layers above ask for a page by its param, and get an answer that the recipe reads. How that
 * page was reached stays in this file. */
#include "transport/replay.h"

#include "base/bytes.h"
#include "base/text.h"
#include "paging/control.h"
#include "paging/position.h"
#include "transport/attempt.h"
#include "transport/send.h"

#define MAX_STEPPED_PAGES 100

/* Sends an operation that has no paging of its own. */
static ScResponse *run_plain(ScClient *client, ScOperation plain, const ScJson *arguments,
                             ScAttempt *attempt, GError **error)
{
    ScAttempt inner = *attempt;

    plain.paging = NULL;
    inner.arguments = arguments;

    ScResponse *response = sc_attempt_run(client, &plain, &inner, error);

    attempt->sent = inner.sent;
    return response;
}

/* Puts a piece of HTML where the first page has its rows. It takes the response. */
static ScResponse *as_first_page(const ScPaging *paging, ScResponse *response)
{
    if (!response || response->status >= SC_FIRST_ERROR_STATUS ||
        !(paging->within || paging->around))
        return response;

    g_autoptr(ScAnswer) answer = sc_answer_new(response);
    size_t length = 0;
    const char *text = paging->within ? "" : sc_bytes_data(sc_answer_text(answer), &length);
    g_autofree char *piece = paging->within ? sc_answer_markup_within(answer, paging->within, NULL)
                                            : g_strndup(text, length);

    if (!piece)
        return response;

    g_autofree char *page = g_strconcat("<!doctype html>", paging->around ? paging->around : "",
                                        piece, "</body></html>", NULL);

    g_bytes_unref(response->body);
    response->body = sc_bytes_from_text(page);
    sc_headers_set(response->headers, "content-type", "text/html; charset=utf-8");
    return response;
}

static ScResponse *fail_past_the_end(gint64 last, GError **error)
{
    sc_fail(error, SC_ERROR_INPUT,
            "the list has no such page: nothing leads on from page %" G_GINT64_FORMAT, last);
    return NULL;
}

static void imitate_headers(ScRequest *request, const ScOperation *op, const char *page_url)
{
    static const char *const kept[] = {"user-agent", "accept", "accept-language"};

    for (size_t i = 0; i < G_N_ELEMENTS(kept); i++) {
        if (sc_headers_get(op->request->headers, kept[i]))
            sc_headers_set(request->headers, kept[i],
                           sc_headers_get(op->request->headers, kept[i]));
    }
    sc_headers_set(request->headers, "referer", page_url);
}

/* Works the control that leads from `page` to the page with that number. */
static ScResponse *turn(ScClient *client, const ScOperation *op, const ScAttempt *attempt,
                        const ScResponse *page, gint64 number, GError **error)
{
    g_autoptr(ScAnswer) answer = sc_answer_new(page);
    const ScDocument *document = sc_answer_document(answer, error);

    if (!document)
        return NULL;

    const ScNode *control = sc_control_find(op->paging, document, number);
    g_autoptr(ScRequest) request =
        control ? sc_control_request(document, control, op->paging->sets) : NULL;
    ScSend send = {.through_browser = attempt->tier > SC_TIER_HTTP, .plain = attempt->plain};

    if (!request || !sc_url_same_origin(request->url, page->url))
        return fail_past_the_end(number - 1, error);
    imitate_headers(request, op, page->url);
    return sc_send(client, request, &send, error);
}

static char *page_key(const ScOperation *op, const ScJson *arguments, gint64 number)
{
    g_autofree char *text = sc_json_to_canonical(arguments);

    return g_strdup_printf("%s %s %" G_GINT64_FORMAT " %s", op->name, op->paging->next, number,
                           text);
}

/* Each page's form holds the state for the next, so the pages are taken in turn. The client keeps
 * the last one, from which a run through the list goes on. */
static ScResponse *by_controls(ScClient *client, const ScOperation *op, const ScJson *arguments,
                               gint64 wanted, ScAttempt *attempt, GError **error)
{
    g_autofree char *key = page_key(op, arguments, wanted - 1);
    gint64 number = wanted > 1 && sc_text_equal(key, client->turned_key) ? wanted - 1 : 0;
    g_autoptr(ScResponse) page = number ? sc_response_copy(client->turned_page)
                                        : run_plain(client, *op, arguments, attempt, error);

    for (number = MAX(number, 1); page && page->status < SC_FIRST_ERROR_STATUS && number < wanted;
         number++) {
        g_autoptr(ScResponse) before = page;

        page = turn(client, op, attempt, before, number + 1, error);
        attempt->sent = true;
    }
    if (page && page->status < SC_FIRST_ERROR_STATUS) {
        g_free(client->turned_key);
        sc_response_free(client->turned_page);
        client->turned_key = page_key(op, arguments, wanted);
        client->turned_page = sc_response_copy(page);
    }
    return g_steal_pointer(&page);
}

static ScResponse *by_steps(ScClient *client, const ScOperation *op, const ScJson *arguments,
                            gint64 wanted, ScAttempt *attempt, GError **error)
{
    if (wanted > MAX_STEPPED_PAGES) {
        sc_fail(error, SC_ERROR_LIMIT,
                "a list that is paged in the browser is read to page %d at most",
                MAX_STEPPED_PAGES);
        return NULL;
    }

    g_autoptr(ScOperation) stepped = sc_operation_copy(op);
    ScAttempt in_browser = *attempt;

    for (gint64 number = 2; number <= wanted; number++) {
        ScStep *step = sc_step_copy(op->paging->step);
        g_autofree char *selector = step->selector;
        g_autofree char *digits = g_strdup_printf("%" G_GINT64_FORMAT, number);

        step->selector = selector ? sc_text_replace(selector, "{page}", digits) : NULL;
        step->optional = selector != NULL;
        g_ptr_array_add(stepped->trigger->steps, step);
    }
    stepped->recipe->rendered |= op->recipe->html && !op->recipe->html->within;
    in_browser.tier = SC_TIER_TRIGGER;
    in_browser.skips = (guint)wanted - 1;

    g_autoptr(GError) failure = NULL;
    ScResponse *response = run_plain(client, *stepped, arguments, &in_browser, &failure);

    attempt->sent = in_browser.sent;
    if (g_error_matches(failure, SC_ERROR, SC_ERROR_DRIFT) && !stepped->recipe->rendered &&
        in_browser.sent)
        return fail_past_the_end(wanted - 1, error);
    if (failure)
        g_propagate_error(error, g_steal_pointer(&failure));
    return response;
}

ScResponse *sc_replay_page(ScClient *client, const ScOperation *op, ScAttempt *attempt,
                           GError **error)
{
    g_autoptr(ScJson) others = sc_page_arguments(op, attempt->arguments, NULL);
    gint64 number = sc_page_number(op, attempt->arguments);

    if (op->paging->kind >= SC_PAGING_CONTROL && number < 1) {
        sc_fail(error, SC_ERROR_INPUT, "%s is a whole number from 1", op->paging->param);
        return NULL;
    }
    if (op->paging->kind == SC_PAGING_CONTROL)
        return by_controls(client, op, others, number, attempt, error);
    if (sc_page_is_first(op, attempt->arguments))
        return run_plain(client, *op, others, attempt, error);
    if (op->paging->kind == SC_PAGING_STEP)
        return by_steps(client, op, others, number, attempt, error);

    ScAttempt by_request = *attempt;

    by_request.tier = MIN(attempt->tier, SC_TIER_FETCH);

    ScResponse *response =
        run_plain(client, sc_paging_later_view(op), attempt->arguments, &by_request, error);

    attempt->sent = by_request.sent;
    return as_first_page(op->paging, response);
}
