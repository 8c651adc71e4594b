#include "learn/read_page.h"

#include <string.h>

#include "article/article.h"
#include "base/bytes.h"
#include "base/clock.h"
#include "base/regex.h"
#include "base/text.h"
#include "base/url.h"
#include "learn/address.h"
#include "learn/captured.h"
#include "learn/observe.h"
#include "store/facts.h"
#include "transport/attempt.h"

#define MIN_PAGE_CHARACTERS 200
/* After this long, plain HTTP gets another try. */
#define REMEMBERED_MS (7 * SC_DAY_MS)
#define VARYING_SEGMENT "\\d|-.*-|.{16}"

typedef struct {
    ScClient *client;
    const char *url;
    bool as_markdown;
} Reader;

/* What one way of loading the page gave. */
typedef struct {
    char *url;
    ScArticle *article;
    bool is_page;
} Text;

static void text_free(Text *text)
{
    g_free(text->url);
    sc_article_free(text->article);
    g_free(text);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Text, text_free)

/* Returns the origin and the path, with * for each segment that looks like an id or a slug. */
static char *address_shape(const char *url)
{
    g_autoptr(ScUrl) address = sc_url_parse(url, NULL);
    g_auto(GStrv) segments = g_strsplit(address ? address->path : "", "/", -1);

    for (char **segment = segments; *segment; segment++) {
        if (sc_regex_occurs(VARYING_SEGMENT, *segment, -1))
            g_strlcpy(*segment, "*", sizeof "*");
    }

    g_autofree char *path = g_strjoinv("/", segments);

    return g_strconcat(address ? address->origin : "", path, NULL);
}

static ScArticle *plain_article(ScAnswer *answer, GError **error)
{
    const ScResponse *response = sc_answer_response(answer);
    g_autofree char *type = sc_headers_media_type(response->headers);
    size_t length;
    const char *text = sc_bytes_data(sc_answer_text(answer), &length);

    if (length == 0) {
        sc_fail(error, SC_ERROR_SERVER, "the answer is empty (HTTP %d)", response->status);
        return NULL;
    }
    if (memchr(text, '\0', length) ||
        sc_regex_occurs("^(?:audio/|font/|video/|image/(?!svg)|application/pdf)", type, -1)) {
        sc_fail(error, SC_ERROR_INPUT, "the address gives a file that is not text (%s)", type);
        sc_advise(error, "download it with a tool such as curl");
        return NULL;
    }

    ScArticle *article = g_new0(ScArticle, 1);

    article->title = g_strdup("");
    article->text = g_strndup(text, length);
    return article;
}

static bool is_page(ScAnswer *answer)
{
    const ScResponse *response = sc_answer_response(answer);
    g_autofree char *type = sc_headers_media_type(response->headers);

    return strstr(type, "html") ? sc_answer_kind(answer) != SC_ANSWER_JSON
                                : !*type && sc_answer_kind(answer) == SC_ANSWER_HTML;
}

static Text *text_of(const Reader *reader, const ScCapture *capture, GError **error)
{
    const ScExchange *request = sc_capture_page(capture);
    g_autoptr(ScAnswer) sent = sc_capture_answer(capture, request);
    g_autoptr(ScAnswer) drawn = sc_capture_drawn_page(capture);

    if (!sc_capture_check_answered(capture, request, error))
        return NULL;
    if (!sent && !drawn) {
        sc_fail(error, SC_ERROR_SERVER, "the address gave no answer that could be read");
        return NULL;
    }

    g_autoptr(Text) text = g_new0(Text, 1);

    text->is_page = !sent || is_page(sent);

    ScAnswer *answer = text->is_page && drawn ? drawn : sent;
    const ScDocument *document = text->is_page ? sc_answer_document(answer, error) : NULL;

    text->url = g_strdup(sc_answer_response(answer)->url);
    if (document)
        text->article = sc_article_read(document, reader->as_markdown);
    else if (!text->is_page)
        text->article = plain_article(answer, error);
    return text->article ? g_steal_pointer(&text) : NULL;
}

static ScJson *result_of(const Text *text, const char *method, const char *reason, GError **error)
{
    if (text->is_page && !text->article->characters) {
        sc_fail(error, SC_ERROR_FAILED, "the page shows no text outside its menus");
        sc_advise(error, "run `sitecall capture URL --outline` to see what it loads");
        return NULL;
    }

    ScJson *result = sc_json_new_object();

    sc_json_set_string(result, "url", text->url);
    sc_json_set_string(result, "method", method);
    sc_json_set_string(result, "reason", reason);
    sc_json_set_string(result, "title", text->article->title);
    sc_json_set_string(result, "text", text->article->text);
    return result;
}

static Text *load_in_browser(const Reader *reader, GError **error)
{
    g_autoptr(ScTrigger) trigger = sc_trigger_for_address(reader->url);
    g_autoptr(ScCapture) capture =
        sc_observe(reader->client, &(ScWatch){.trigger = trigger}, error);

    return capture ? text_of(reader, capture, error) : NULL;
}

static bool remember_browser(const Reader *reader, GError **error)
{
    g_autofree char *shape = address_shape(reader->url);
    g_autoptr(ScJson) method = sc_json_new_string("browser");

    return sc_facts_set(reader->client->store, SC_FACT_READ_METHOD, NULL, shape, method,
                        sc_clock_now() + REMEMBERED_MS, error);
}

/* Reads the page in a browser, and remembers to do so again if that gave other text than `sent`,
 * which is what plain HTTP gave, or NULL. */
static ScJson *read_in_browser(const Reader *reader, const Text *sent, const char *reason,
                               GError **error)
{
    g_autoptr(Text) drawn = load_in_browser(reader, error);

    if (!drawn) {
        g_prefix_error(error, "%s, and in a browser: ", reason);
        return NULL;
    }

    bool adds_text = !sent || !g_str_equal(sent->article->text, drawn->article->text);

    if (adds_text && !remember_browser(reader, error))
        return NULL;
    return result_of(drawn, "browser", reason, error);
}

static bool may_use_browser(const Reader *reader)
{
    return reader->client->runtime->max_tier > SC_TIER_HTTP;
}

/* Reads a page whose HTML is only a shell for its scripts. */
static ScJson *read_shell(const Reader *reader, const Text *sent, GError **error)
{
    g_autofree char *reason = g_strdup_printf(
        "the server's HTML has scripts and only %zu characters of text", sent->article->characters);

    if (may_use_browser(reader))
        return read_in_browser(reader, sent, reason, error);
    sc_fail(error, SC_ERROR_TIER, "%s, and --max-tier 1 allows no browser to run them", reason);
    sc_advise(error, "read it again without --max-tier");
    return NULL;
}

/* Sites turn away what is not a browser with these statuses. */
static bool is_refusal_status(int status)
{
    return status == 401 || status == 403 || status == 429 || status == 503;
}

static ScJson *read_by_http(const Reader *reader, GError **error)
{
    g_autoptr(ScCapture) capture = sc_page_capture(reader->client, reader->url, error);

    if (!capture || !sc_client_save(reader->client, error))
        return NULL;

    g_autoptr(GError) failure = NULL;
    g_autoptr(Text) text = text_of(reader, capture, &failure);
    int status = sc_capture_last_hop(capture, sc_capture_page(capture))->response->status;

    if (text && !text->is_page)
        return result_of(text, "http", "the answer is not HTML", error);
    if (text && text->article->runs_scripts && text->article->characters < MIN_PAGE_CHARACTERS)
        return read_shell(reader, text, error);
    if (text)
        return result_of(text, "http", "the text is in the server's HTML", error);

    if (may_use_browser(reader) &&
        (is_refusal_status(status) || sc_error_code(failure) == SC_ERROR_BLOCKED)) {
        g_autofree char *reason = g_strdup_printf("plain HTTP was turned away with %d", status);
        g_autoptr(GError) browser_failure = NULL;
        ScJson *result = read_in_browser(reader, NULL, reason, &browser_failure);

        if (result)
            return result;
    }
    g_propagate_error(error, g_steal_pointer(&failure));
    return NULL;
}

static ScJson *read_as_remembered(const Reader *reader, GError **error)
{
    g_autofree char *shape = address_shape(reader->url);
    g_autoptr(ScJson) method =
        sc_facts_get(reader->client->store, SC_FACT_READ_METHOD, NULL, shape, error);

    if (!method)
        return NULL;
    if (!may_use_browser(reader) || !sc_text_equal(sc_json_string(method), "browser"))
        return read_by_http(reader, error);

    g_autoptr(GError) failure = NULL;
    g_autoptr(Text) text = load_in_browser(reader, &failure);

    if (text)
        return result_of(text, "browser", "remembered: addresses of this shape need it", error);
    if (sc_error_code(failure) == SC_ERROR_NO_BROWSER || sc_error_code(failure) == SC_ERROR_BROWSER)
        return read_by_http(reader, error);
    g_propagate_error(error, g_steal_pointer(&failure));
    return NULL;
}

ScJson *sc_read_page(ScRuntime *runtime, const char *url, bool as_markdown, GError **error)
{
    g_autoptr(ScUrl) address = sc_url_parse(url, error);
    g_autoptr(ScSite) site = NULL;
    g_autoptr(ScClient) client = address ? sc_observer_new(runtime, NULL, url, &site, error) : NULL;

    if (!client)
        return NULL;

    client->obeys_robots = true;
    client->names_itself = true;

    g_autoptr(ScJson) result = read_as_remembered(&(Reader){client, url, as_markdown}, error);
    g_autoptr(ScRedactor) redactor = sc_client_redactor(client);

    sc_redact_error(redactor, error);
    return result ? sc_redact_json_to_labels(redactor, result) : NULL;
}
