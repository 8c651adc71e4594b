#include "transport/tape.h"

#include <string.h>

#include "base/bytes.h"
#include "base/text.h"
#include "policy/names.h"
#include "policy/tokens.h"
#include "template/fill.h"

#define STAND_IN_DIGITS 6
#define ESCAPE_BYTES 5 /* as the u002F of JSON, which may be read as the start of a token */

/* These describe the connection or the day, and would only make two recordings differ. */
static const char *const passing_headers[] = {
    "age",  "connection", "content-encoding", "content-length", "content-type",      "date",
    "etag", "expires",    "keep-alive",       "set-cookie",     "transfer-encoding", NULL};

/* An address on the site is kept without the base, so that a tape also fits a moved spec. */
static const char *without_base(const ScClient *client, const char *url)
{
    size_t length = strlen(client->site->base_url);

    return g_str_has_prefix(url, client->site->base_url) && url[length] == '/' ? url + length : url;
}

static ScJson *describe_request(const ScClient *client, const ScOperation *op,
                                const ScJson *arguments)
{
    const ScValues values = {.arguments = arguments, .seed = op->name, .dry = true};
    g_autoptr(ScFilled) filled = sc_template_fill(op, &values, NULL);
    ScJson *json = sc_json_new_object();

    if (!filled)
        return json;

    size_t length;
    const char *data = sc_bytes_data(filled->request->body, &length);
    g_autofree char *body = length ? g_utf8_make_valid(data, (gssize)length) : NULL;

    sc_json_set_string(json, "method", filled->request->method);
    sc_json_set_string(json, "url", without_base(client, filled->request->url));
    sc_json_set_string(json, "body", body);
    return json;
}

static ScJson *describe_response(const ScClient *client, const ScOperation *op,
                                 const ScResponse *response)
{
    g_autoptr(ScAnswer) answer = sc_answer_new(response);
    g_autofree char *type = sc_headers_media_type(response->headers);
    g_autofree char *url = sc_redact_url_by_names(response->url);
    ScJson *json = sc_json_new_object();
    size_t length;

    sc_answer_assume_charset(answer, op->recipe->charset);
    sc_json_set_integer(json, "status", response->status);
    sc_json_set_string(json, "url", without_base(client, url));
    if (response->redirected)
        sc_json_set_boolean(json, "redirected", true);

    ScJson *headers = sc_json_set_object(json, "headers");
    const char *text = sc_bytes_data(sc_answer_text(answer), &length);
    g_autofree char *body = g_utf8_make_valid(text, (gssize)length);

    sc_json_set_printf(headers, "content-type", "%s; charset=utf-8", type);
    for (guint i = 0; i < response->headers->len; i++) {
        const ScHeader *header = response->headers->pdata[i];

        if (!sc_text_listed(header->name, passing_headers) &&
            !sc_is_credential_header(header->name))
            sc_json_set_string(headers, header->name, header->value);
    }
    sc_json_set_string(json, "body", body);
    return json;
}

void sc_tape_record(const ScClient *client, const ScOperation *op, const ScJson *arguments,
                    const ScResponse *response)
{
    g_autoptr(ScRedactor) redactor = sc_client_redactor(client);
    g_autoptr(ScJson) exchange = sc_json_new_object();
    g_autoptr(ScJson) request = describe_request(client, op, arguments);
    g_autoptr(ScJson) answer = describe_response(client, op, response);

    sc_json_set(exchange, "args", arguments);
    sc_json_set(exchange, "request", request);
    sc_json_set(exchange, "response", answer);

    g_autoptr(ScJson) redacted = sc_redact_json(redactor, exchange);

    sc_json_append(client->runtime->tape->exchanges, redacted);
}

static ScResponse *read_response(const ScClient *client, const ScJson *json)
{
    const char *path = sc_json_get_string(json, "url"), *body = sc_json_get_string(json, "body");
    g_autofree char *url =
        g_strconcat(path && *path != '/' ? "" : client->site->base_url, path, NULL);
    ScResponse *response = sc_response_new((int)sc_json_get_integer(json, "status", 0), url);
    const ScJson *headers = sc_json_get(json, "headers");

    for (size_t i = 0; sc_json_key_at(headers, i); i++) {
        if (sc_json_string(sc_json_at(headers, i)))
            sc_headers_add(response->headers, sc_json_key_at(headers, i),
                           sc_json_string(sc_json_at(headers, i)));
    }
    g_bytes_unref(response->body);
    response->body = sc_bytes_from_text(body ? body : "");
    response->redirected = sc_json_get_boolean(json, "redirected");
    return response;
}

ScResponse *sc_tape_play(const ScClient *client, const ScOperation *op, const ScJson *arguments,
                         GError **error)
{
    const ScJson *exchanges = client->runtime->tape->exchanges;
    g_autoptr(ScJson) request = describe_request(client, op, arguments);
    ScJson *exchange = NULL;

    for (size_t i = 0;
         i < sc_json_length(exchanges) && (!exchange || sc_json_get(exchange, "played")); i++) {
        if (sc_json_equal(sc_json_get(sc_json_at(exchanges, i), "args"), arguments))
            exchange = sc_json_at(exchanges, i);
    }
    if (!exchange)
        sc_fail(error, SC_ERROR_FAILED, "the recording has no answer for these arguments");
    else if (!sc_json_equal(request, sc_json_get(exchange, "request")))
        sc_fail(error, SC_ERROR_DRIFT, "the spec now makes another request than was recorded");
    else {
        sc_json_set_boolean(exchange, "played", true);
        return read_response(client, sc_json_get(exchange, "response"));
    }
    sc_advise(error, "record it again, with `sitecall verify --record`");
    return NULL;
}

/* Equal tokens get equal stand-ins, so that rows can still be told apart by them. */
static void replace_tokens(ScJson *object, const char *key, const char *harmless)
{
    const char *text = sc_json_get_string(object, key);
    g_autoptr(GString) kept = g_string_new(NULL);
    size_t done = 0;

    for (ScTokenSpan span = {0}; text && sc_token_next(text, &span);) {
        g_autofree char *token = g_strndup(text + span.start, span.end - span.start);
        g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, token, -1);
        bool follows_escape =
            span.start && text[span.start - 1] == '\\' && strlen(token) > ESCAPE_BYTES;
        size_t escape = follows_escape ? (*token == 'u' ? ESCAPE_BYTES : 1) : 0;

        if (strstr(harmless, token + escape))
            continue;
        g_string_append_len(kept, text + done, (gssize)(span.start + escape - done));
        g_string_append_printf(kept, "redacted-%.*s", STAND_IN_DIGITS, digest);
        done = span.end;
    }
    if (done)
        sc_json_set_string(object, key, g_string_append(kept, text + done)->str);
}

void sc_tape_remove_tokens(ScTape *tape, const char *harmless)
{
    for (size_t i = 0; i < sc_json_length(tape->exchanges); i++) {
        ScJson *response = sc_json_get(sc_json_at(tape->exchanges, i), "response");
        ScJson *headers = sc_json_get(response, "headers");
        g_auto(GStrv) names = sc_json_keys(headers);

        replace_tokens(response, "url", harmless);
        replace_tokens(response, "body", harmless);
        for (char **name = names; *name; name++)
            replace_tokens(headers, *name, harmless);
    }
}
