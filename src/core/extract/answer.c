#include "extract/answer.h"

#include <string.h>

#include "base/bytes.h"
#include "base/charset.h"
#include "base/limits.h"
#include "base/regex.h"
#include "base/text.h"
#include "extract/csv.h"
#include "extract/decode.h"
#include "extract/embedded.h"
#include "extract/flight.h"
#include "extract/graph.h"
#include "extract/xml.h"
#include "html/document.h"
#include "json/path.h"

/* Enough for a quote, however much of it is white space. */
#define QUOTE_SOURCE_BYTES 4096

typedef struct {
    ScJson *value;
    GError *error;
} Parsed;

struct ScAnswer {
    ScResponse *response;
    char *media_type;
    char *prefix;
    char *assumed_charset;
    ScFormat due;
    GBytes *text;
    ScJson *json;
    bool was_expanded;
    GError *json_error;
    ScDocument *document;
    GError *document_error;
    ScJson *embedded;
    Parsed xml, csv;
    GHashTable *inner_pages; /* each ScDocument by the path that it is within */
    GHashTable *shown_pages; /* each by the document that it is a part of, and what is hidden */
    ScAnswer *earlier;       /* what was decoded with another charset, and may still be borrowed */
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
    sc_json_unref(answer->xml.value);
    g_clear_error(&answer->xml.error);
    sc_json_unref(answer->csv.value);
    g_clear_error(&answer->csv.error);
    g_clear_pointer(&answer->shown_pages, g_hash_table_unref);
    g_clear_pointer(&answer->inner_pages, g_hash_table_unref);
    g_free(answer->assumed_charset);
    sc_answer_free(answer->earlier);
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

static char *declared_charset(const ScAnswer *answer)
{
    if (is_labelled_markup(answer) || !*answer->media_type)
        return sc_html_charset(answer->response->body, content_type(answer));
    return sc_header_parameter(content_type(answer), "charset");
}

/* JSON is UTF-8 by its own standard, whatever the page around it was in. */
void sc_answer_assume_charset(ScAnswer *answer, const char *label)
{
    if (!label || sc_text_equal(label, answer->assumed_charset) ||
        strstr(answer->media_type, "json"))
        return;

    g_autofree char *declared = declared_charset(answer);

    if (declared)
        return;

    ScAnswer *earlier = g_memdup2(answer, sizeof *answer);

    *answer = (ScAnswer){.response = g_steal_pointer(&earlier->response),
                         .media_type = g_steal_pointer(&earlier->media_type),
                         .prefix = g_steal_pointer(&earlier->prefix),
                         .assumed_charset = g_strdup(label),
                         .due = earlier->due,
                         .earlier = earlier};
}

GBytes *sc_answer_text(ScAnswer *answer)
{
    if (answer->text)
        return answer->text;

    g_autofree char *declared = declared_charset(answer);

    answer->text =
        sc_charset_decode(answer->response->body, declared ? declared : answer->assumed_charset);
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

static const ScJson *body_as_json(ScAnswer *answer, GError **error)
{
    if (!answer->json && !answer->json_error)
        read_json(answer);
    if (!answer->json)
        explain_not_json(answer, error);
    return answer->json;
}

static ScJson *read_xml(ScAnswer *answer, GError **error)
{
    g_autofree char *in_header = sc_header_parameter(content_type(answer), "charset");
    g_autofree char *declared = in_header ? NULL : sc_xml_charset(answer->response->body);
    g_autoptr(GBytes) text = declared ? sc_charset_decode(answer->response->body, declared)
                                      : g_bytes_ref(sc_answer_text(answer));

    return sc_xml_read(text, error);
}

/* Any text would pass for CSV with one column, so the other formats are ruled out first. */
static ScJson *read_csv(ScAnswer *answer, GError **error)
{
    if (first_character(answer) == '<')
        sc_fail(error, SC_ERROR_DRIFT, "the answer is a page where CSV was due");
    else if (sc_json_is_container(body_as_json(answer, NULL)))
        sc_fail(error, SC_ERROR_DRIFT, "the answer is JSON where CSV was due");
    else
        return sc_csv_read(sc_answer_text(answer), error);
    return NULL;
}

const ScJson *sc_answer_data_as(ScAnswer *answer, ScFormat format, GError **error)
{
    if (format != SC_FORMAT_XML && format != SC_FORMAT_CSV)
        return body_as_json(answer, error);

    Parsed *parsed = format == SC_FORMAT_XML ? &answer->xml : &answer->csv;

    if (!parsed->value && !parsed->error)
        parsed->value = (format == SC_FORMAT_XML ? read_xml : read_csv)(answer, &parsed->error);
    if (!parsed->value)
        g_propagate_error(error, g_error_copy(parsed->error));
    return parsed->value;
}

void sc_answer_expect_format(ScAnswer *answer, ScFormat format)
{
    answer->due = format;
}

const ScJson *sc_answer_json(ScAnswer *answer, GError **error)
{
    const ScJson *data = sc_answer_data_as(answer, answer->due, NULL);

    return data ? data : body_as_json(answer, error);
}

/* Whether the answer is named as such a file: in Content-Disposition, or else by its address. */
static bool is_file(const ScAnswer *answer, const char *named, const char *addressed)
{
    const char *disposition = sc_headers_get(answer->response->headers, "content-disposition");
    const char *url = answer->response->url;

    if (disposition && strchr(disposition, '='))
        return sc_regex_occurs(named, disposition, -1);
    return url && !g_str_has_suffix(answer->media_type, "html") &&
           sc_regex_occurs(addressed, url, (gssize)strcspn(url, "?#"));
}

#define IS_FILE(answer, endings) \
    is_file(answer, "(?i)\\.(" endings ")\"?\\s*(;|$)", "(?i)\\.(" endings ")$")

static ScFormat labelled_format(ScAnswer *answer)
{
    const char *type = answer->media_type;

    if (sc_regex_occurs("[/+]xml$", type, -1) || sc_xml_is_declared(sc_answer_text(answer)) ||
        IS_FILE(answer, "xml|rss|atom"))
        return SC_FORMAT_XML;
    if (sc_regex_occurs("[/-](csv|tsv|(comma|tab)-separated-values)$", type, -1) ||
        IS_FILE(answer, "csv|tsv"))
        return SC_FORMAT_CSV;
    return SC_FORMAT_JSON;
}

const ScJson *sc_answer_data(ScAnswer *answer, ScFormat *format)
{
    bool is_json = sc_answer_kind(answer) == SC_ANSWER_JSON && body_as_json(answer, NULL);
    ScFormat found = is_json ? SC_FORMAT_JSON : labelled_format(answer);
    const ScJson *data =
        is_json || found != SC_FORMAT_JSON ? sc_answer_data_as(answer, found, NULL) : NULL;

    if (data && format)
        *format = found;
    return data;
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

const ScDocument *sc_answer_if_page(ScAnswer *answer)
{
    return sc_answer_kind(answer) == SC_ANSWER_HTML ? sc_answer_document(answer, NULL) : NULL;
}

static const ScDocument *recall(GHashTable *pages, const char *key)
{
    return pages ? g_hash_table_lookup(pages, key) : NULL;
}

/* Takes the document, which may be NULL, and returns it borrowed. */
static const ScDocument *remember(GHashTable **pages, const char *key, ScDocument *document)
{
    if (!*pages)
        *pages = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                       (GDestroyNotify)sc_document_free);
    g_hash_table_insert(*pages, g_strdup(key), document);
    return document;
}

char *sc_answer_markup_within(ScAnswer *answer, const char *path, GError **error)
{
    g_autoptr(ScPath) parsed = sc_path_parse(path, error);
    const ScJson *root = parsed ? body_as_json(answer, error) : NULL;

    if (!root)
        return NULL;

    g_autoptr(ScJson) value = sc_path_get(parsed, root);
    bool are_strings = sc_json_is(value, SC_JSON_ARRAY);

    for (size_t i = 0; are_strings && i < sc_json_length(value); i++)
        are_strings = sc_json_is(sc_json_at(value, i), SC_JSON_STRING);
    if (are_strings || sc_json_string(value))
        return are_strings ? sc_json_join(value, "\n") : g_strdup(sc_json_string(value));
    sc_fail(error, SC_ERROR_DRIFT, "the path \"%s\" finds no HTML", path);
    return NULL;
}

const ScDocument *sc_answer_document_within(ScAnswer *answer, const char *path, GError **error)
{
    const ScDocument *known = recall(answer->inner_pages, path);
    g_autofree char *html = known ? NULL : sc_answer_markup_within(answer, path, error);

    return html ? remember(&answer->inner_pages, path,
                           sc_document_parse_text(html, answer->response->url, error))
                : known;
}

const ScDocument *sc_answer_page(ScAnswer *answer, const ScHtmlRecipe *recipe, GError **error)
{
    const ScDocument *whole = recipe && recipe->within
                                  ? sc_answer_document_within(answer, recipe->within, error)
                                  : sc_answer_document(answer, error);

    if (!whole || !recipe || !recipe->hidden)
        return whole;

    g_autofree char *key = g_strdup_printf("%p %s", (const void *)whole, recipe->hidden);
    const ScDocument *known = recall(answer->shown_pages, key);

    return known ? known
                 : remember(&answer->shown_pages, key,
                            sc_document_without(whole, recipe->hidden, error));
}

const ScJson *sc_answer_embedded(ScAnswer *answer)
{
    if (answer->embedded)
        return answer->embedded;

    const ScDocument *document = sc_answer_if_page(answer);

    answer->embedded = document ? sc_embedded_read_all(document) : sc_json_new_object();
    return answer->embedded;
}

char *sc_answer_excerpt(ScAnswer *answer, size_t max_bytes)
{
    const ScDocument *document = sc_answer_if_page(answer);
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
