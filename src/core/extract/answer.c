#include "extract/answer.h"

#include <string.h>

#include "base/bytes.h"
#include "base/charset.h"
#include "base/limits.h"
#include "base/text.h"
#include "extract/decode.h"
#include "extract/embedded.h"
#include "extract/flight.h"
#include "extract/graph.h"
#include "html/document.h"

/* Enough for a quote, however much of it is white space. */
#define QUOTE_SOURCE_BYTES 4096

struct ScAnswer {
    ScResponse *response;
    char *media_type;
    char *prefix;
    GBytes *text;
    ScJson *json;
    bool was_expanded;
    GError *json_error;
    ScDocument *document;
    GError *document_error;
    ScJson *embedded;
};

static const char *const sequence_types[] = {
    "application/x-ndjson",
    "application/ndjson",
    "application/jsonl",
    "application/x-jsonlines",
    NULL,
};

static const char *content_type(const ScAnswer *answer)
{
    return sc_headers_get(answer->response->headers, "content-type");
}

ScAnswer *sc_answer_new(const ScResponse *response)
{
    ScAnswer *answer = g_new0(ScAnswer, 1);

    answer->response = sc_response_copy(response);
    answer->media_type = sc_media_type(content_type(answer));
    return answer;
}

ScAnswer *sc_answer_new_page(GBytes *html, const char *url)
{
    g_autoptr(ScResponse) response = sc_response_new(200, url);

    sc_headers_add(response->headers, "content-type", "text/html; charset=utf-8");
    g_bytes_unref(response->body);
    response->body = g_bytes_ref(html);
    return sc_answer_new(response);
}

void sc_answer_free(ScAnswer *answer)
{
    if (!answer)
        return;
    sc_response_free(answer->response);
    g_free(answer->media_type);
    g_free(answer->prefix);
    g_bytes_unref(answer->text);
    sc_json_unref(answer->json);
    g_clear_error(&answer->json_error);
    sc_document_free(answer->document);
    g_clear_error(&answer->document_error);
    sc_json_unref(answer->embedded);
    g_free(answer);
}

const ScResponse *sc_answer_response(const ScAnswer *answer)
{
    return answer->response;
}

static bool is_labelled_markup(const ScAnswer *answer)
{
    return g_str_has_suffix(answer->media_type, "html") ||
           g_str_has_suffix(answer->media_type, "xml");
}

GBytes *sc_answer_text(ScAnswer *answer)
{
    if (answer->text)
        return answer->text;

    g_autofree char *charset = sc_header_parameter(content_type(answer), "charset");

    if (is_labelled_markup(answer) || !*answer->media_type)
        answer->text = sc_html_decode(answer->response->body, content_type(answer));
    else
        answer->text = sc_charset_decode(answer->response->body, charset);
    return answer->text;
}

/* The first byte that is not white space, or -1. */
static int first_character(ScAnswer *answer)
{
    size_t length;
    const char *text = sc_bytes_data(sc_answer_text(answer), &length);

    for (size_t i = 0; i < length; i++) {
        if (!g_ascii_isspace(text[i]))
            return (guchar)text[i];
    }
    return -1;
}

ScAnswerKind sc_answer_kind(ScAnswer *answer)
{
    int first = first_character(answer);

    if (first < 0)
        return SC_ANSWER_EMPTY;

    const ScJson *json = sc_answer_json(answer, NULL);

    if (sc_json_is_container(json) || (json && strstr(answer->media_type, "json")))
        return SC_ANSWER_JSON;
    return first == '<' || is_labelled_markup(answer) ? SC_ANSWER_HTML : SC_ANSWER_TEXT;
}

static bool explain_not_json(ScAnswer *answer, GError **error)
{
    int first = first_character(answer);

    if (first < 0)
        return sc_fail(error, SC_ERROR_DRIFT, "the answer is empty where JSON was due");
    if (first == '<')
        return sc_fail(error, SC_ERROR_DRIFT, "the answer is a page where JSON was due");

    const GError *fault = answer->json_error;

    if (sc_json_error_is_depth(fault))
        return sc_fail(error, SC_ERROR_LIMIT, "the answer is past the limit for JSON (%s)",
                       fault->message);
    if (sc_json_error_is_cut(fault) && (first == '{' || first == '['))
        return sc_fail(error, SC_ERROR_SERVER, "the answer is cut short (%s)", fault->message);
    return sc_fail(error, SC_ERROR_DRIFT, "the answer is not JSON (%s)", fault->message);
}

static void read_json(ScAnswer *answer)
{
    GBytes *text = sc_answer_text(answer);

    if (sc_text_equal(answer->media_type, "text/event-stream")) {
        answer->json = sc_decode_events(text);
        return;
    }
    if (sc_text_equal(answer->media_type, "text/x-component")) {
        answer->json = sc_flight_read(text);
        answer->was_expanded = true;
        return;
    }

    bool is_sequence = sc_text_listed(answer->media_type, sequence_types);
    g_autoptr(ScJson) json = sc_decode_json(text, answer->prefix, is_sequence, &answer->json_error);
    ScJson *route_data = sc_graph_from_sveltekit(json);

    answer->was_expanded = route_data != NULL;
    answer->json = route_data ? route_data : g_steal_pointer(&json);
}

const ScJson *sc_answer_json(ScAnswer *answer, GError **error)
{
    if (!answer->json && !answer->json_error)
        read_json(answer);
    if (!answer->json)
        explain_not_json(answer, error);
    return answer->json;
}

bool sc_answer_was_expanded(const ScAnswer *answer)
{
    return answer->was_expanded;
}

void sc_answer_expect_prefix(ScAnswer *answer, const char *prefix)
{
    if (!prefix || answer->json || sc_text_equal(prefix, answer->prefix))
        return;
    g_free(answer->prefix);
    answer->prefix = g_strdup(prefix);
    g_clear_error(&answer->json_error);
}

const ScDocument *sc_answer_document(ScAnswer *answer, GError **error)
{
    if (!answer->document && !answer->document_error)
        answer->document = sc_document_parse(sc_answer_text(answer), "text/html; charset=utf-8",
                                             answer->response->url, &answer->document_error);
    if (!answer->document)
        g_propagate_error(error, g_error_copy(answer->document_error));
    return answer->document;
}

const ScJson *sc_answer_embedded(ScAnswer *answer)
{
    if (answer->embedded)
        return answer->embedded;

    bool is_page = sc_answer_kind(answer) == SC_ANSWER_HTML;
    const ScDocument *document = is_page ? sc_answer_document(answer, NULL) : NULL;

    answer->embedded = document ? sc_embedded_read_all(document) : sc_json_new_object();
    return answer->embedded;
}

char *sc_answer_excerpt(ScAnswer *answer, size_t max_bytes)
{
    bool is_page = sc_answer_kind(answer) == SC_ANSWER_HTML;
    const ScDocument *document = is_page ? sc_answer_document(answer, NULL) : NULL;
    size_t length;
    const char *text = sc_bytes_data(sc_answer_text(answer), &length);

    if (document) {
        text = sc_node_text_data(sc_document_visible(document));
        length = sc_document_visible(document)->text_length;
    }

    g_autofree char *start = g_utf8_make_valid(text, MIN(length, max_bytes));

    return sc_text_collapse(start, -1);
}

char *sc_answer_quote(ScAnswer *answer)
{
    g_autofree char *line = sc_answer_excerpt(answer, QUOTE_SOURCE_BYTES);

    return sc_text_shorten(line, -1, SC_MAX_QUOTE_CHARACTERS);
}
