#include "learn/captured.h"

#include "template/rpc.h"

#include "base/bytes.h"
#include "base/clock.h"
#include "base/text.h"
#include "base/url.h"
#include "classify/classify.h"
#include "extract/pending.h"
#include "html/document.h"
#include "infer/candidates.h"

#define MIN_RESULT_ECHOES 4 /* fewer may be a title, a heading and a breadcrumb */

static bool is_page_address(const ScCapture *capture, const char *url)
{
    for (guint i = 0; i < capture->page_urls->len; i++) {
        const char *shown = capture->page_urls->pdata[i];
        size_t length = strcspn(shown, "#");

        if (strncmp(shown, url, length) == 0 && !url[length])
            return true;
    }
    return false;
}

const ScExchange *sc_capture_page(const ScCapture *capture)
{
    const ScExchange *page = NULL;

    /* A frame's document is one whose address the page never showed. */
    for (guint i = 0; i < capture->exchanges->len; i++) {
        const ScExchange *exchange = capture->exchanges->pdata[i];

        if (exchange->kind == SC_RESOURCE_DOCUMENT && exchange->response &&
            (!page || is_page_address(capture, exchange->request->url)))
            page = exchange;
    }
    return page ? sc_capture_first_hop(capture, page) : NULL;
}

ScAnswer *sc_capture_answer(const ScCapture *capture, const ScExchange *exchange)
{
    const ScExchange *last = exchange ? sc_capture_last_hop(capture, exchange) : NULL;

    return last && last->response && !last->body_missing ? sc_answer_new(last->response) : NULL;
}

const ScExchange *sc_capture_refreshing_page(const ScCapture *capture)
{
    const ScExchange *page = sc_capture_page(capture), *first = NULL;

    for (int id = page ? page->id - 1 : 0; id > 0; id--) {
        const ScExchange *exchange = sc_capture_find(capture, id);

        if (exchange->kind != SC_RESOURCE_DOCUMENT || exchange->redirected_from)
            continue;

        g_autoptr(ScAnswer) answer = sc_capture_answer(capture, exchange);
        gint64 delay_ms;
        g_autofree char *address = answer ? sc_answer_refresh(answer, &delay_ms) : NULL;

        if (!sc_text_equal(address, (first ? first : page)->request->url))
            break;
        first = exchange;
    }
    return first;
}

const char *sc_capture_guessed_charset(const ScCapture *capture, const ScAnswer *page)
{
    const ScResponse *response = sc_answer_response(page);
    size_t length;
    const char *body = sc_bytes_data(response->body, &length);

    /* A browser guesses a legacy encoding for plain ASCII too, whose next page may well be UTF-8.
     */
    if (!capture->charset || g_utf8_validate_len(body, length, NULL))
        return NULL;

    g_autofree char *declared =
        sc_html_charset(response->body, sc_headers_get(response->headers, "content-type"));

    return declared ? NULL : capture->charset;
}

ScAnswer *sc_capture_drawn_page(const ScCapture *capture)
{
    const GPtrArray *urls = capture->page_urls;

    if (!capture->rendered_html)
        return NULL;
    return sc_answer_new_page(capture->rendered_html,
                              urls->len ? urls->pdata[urls->len - 1] : capture->url);
}

bool sc_capture_check_access(const ScCapture *capture, const ScExchange *exchange, GError **error)
{
    g_autoptr(ScAnswer) answer = sc_capture_answer(capture, exchange);

    if (!answer)
        return true;

    g_autoptr(ScVerdict) verdict =
        sc_classify_access(answer, exchange->request->url, sc_clock_now());

    return sc_verdict_check(verdict, error);
}

/* Fails for JSON that is cut short or past a limit, which would otherwise be read as plain text. */
static bool check_not_broken(const ScResponse *response, GError **error)
{
    g_autoptr(ScAnswer) answer = sc_answer_new(response);
    g_autoptr(GError) fault = NULL;

    if (sc_answer_json(answer, &fault) || sc_error_code(fault) == SC_ERROR_DRIFT)
        return true;
    g_propagate_error(error, g_steal_pointer(&fault));
    return false;
}

bool sc_capture_check_answered(const ScCapture *capture, const ScExchange *exchange, GError **error)
{
    const ScResponse *response = exchange ? sc_capture_last_hop(capture, exchange)->response : NULL;

    if (!sc_capture_check_access(capture, exchange, error))
        return false;
    if (!response)
        return true;
    if (response->status < 400)
        return check_not_broken(response, error);

    g_autofree char *line = sc_request_line(exchange->request);

    return sc_fail(error, SC_ERROR_NO_PAGE, "%s answered %d", line, response->status);
}

/* An optional step clears something out of the way, such as a consent banner. */
static bool is_optional_step(const ScCapture *capture, int step)
{
    return sc_json_get_boolean(sc_json_at(sc_json_get(capture->trigger, "steps"), (size_t)step),
                               "optional");
}

static guint count_echoes(const ScCapture *capture)
{
    g_autoptr(ScAnswer) drawn = sc_capture_drawn_page(capture);
    const ScDocument *document = drawn ? sc_answer_document(drawn, NULL) : NULL;
    const ScNode *root = document ? sc_document_visible(document) : NULL;
    const char *value = sc_json_string(sc_json_at(capture->examples, 0));
    guint count = 0;

    for (const ScNode *node = root; root && value && node < sc_node_end(root); node++) {
        g_autofree char *text = node->kind == SC_NODE_TEXT ? sc_node_text(node) : NULL;

        count += text && sc_text_contains_folded(text, value);
    }
    return count;
}

/* Whether a step led to a page that shows its results without the request. The request is then that
 * page's own doing, such as a report of the visit. */
static bool follows_results(const ScCapture *capture, const ScExchange *exchange)
{
    const ScExchange *page = sc_capture_page(capture);

    return page && !page->stopped && page->step == exchange->step && page->id < exchange->id &&
           exchange->kind == SC_RESOURCE_FETCH && count_echoes(capture) >= MIN_RESULT_ECHOES;
}

const ScExchange *sc_capture_stopped_action(const ScCapture *capture)
{
    g_autoptr(GPtrArray) choices = sc_learn_candidates(capture, &(ScWanted){.write = true});

    for (guint i = 0; i < choices->len; i++) {
        const ScExchange *exchange = ((const ScChoice *)choices->pdata[i])->exchange;

        if (exchange->stopped && exchange->step >= 0 && !exchange->background &&
            exchange->kind != SC_RESOURCE_BEACON && !is_optional_step(capture, exchange->step) &&
            sc_url_same_site(exchange->request->url, capture->url) &&
            !follows_results(capture, exchange))
            return exchange;
    }
    return NULL;
}

char *sc_request_line(const ScRequest *request)
{
    return g_strdup_printf("%s %.*s", request->method, (int)strcspn(request->url, "?"),
                           request->url);
}

const ScExchange *sc_capture_unsent(const ScCapture *capture, int step)
{
    for (guint i = 0; i < capture->exchanges->len; i++) {
        const ScExchange *each = capture->exchanges->pdata[i];

        if (each->step >= step && each->kind == SC_RESOURCE_FETCH && !each->response &&
            !sc_request_is_read(each->request) &&
            sc_url_same_site(each->request->url, capture->url))
            return each;
    }
    return NULL;
}

bool sc_advise_on_unsent(const ScExchange *unsent, GError **error)
{
    g_autofree char *line = sc_request_line(unsent->request);

    return sc_advise(error,
                     "the page may be waiting for %s, which could act and was not sent; to "
                     "read the search's own answer, use `sitecall add` with --steps and --extract",
                     line);
}
