#include "template/fields.h"

#include <string.h>

#include "base/bytes.h"
#include "base/regex.h"
#include "base/text.h"
#include "base/url.h"

#define BOUNDARY_DIGEST_LENGTH 32

ScSlice sc_fields_source(const ScRequest *request, ScLayerKind kind)
{
    if (kind != SC_LAYER_PATH && kind != SC_LAYER_SPAN && kind != SC_LAYER_QUERY) {
        ScSlice body;

        body.data = sc_bytes_data(request->body, &body.length);
        return body;
    }

    const char *path = sc_url_after_host(request->url);
    const char *query = path + strcspn(path, "?#");

    if (kind != SC_LAYER_QUERY)
        return (ScSlice){path, (size_t)(query - path)};
    if (*query == '?')
        query++;
    return (ScSlice){query, strcspn(query, "#")};
}

static void field_clear(void *pointer)
{
    g_free(((ScRawField *)pointer)->key);
}

/* Cuts the text up to the next separator off `rest`, with the separator, and returns it without. */
static ScSlice take_until(ScSlice *rest, char separator)
{
    const char *end = memchr(rest->data, separator, rest->length);
    ScSlice piece = {rest->data, end ? (size_t)(end - rest->data) : rest->length};
    size_t taken = piece.length + (end ? 1 : 0);

    rest->data += taken;
    rest->length -= taken;
    return piece;
}

static void split_segments(ScSlice path, GArray *fields)
{
    const char *end = path.data + path.length;

    for (ScSlice piece = take_until(&path, '/'); piece.data + piece.length < end;) {
        ScRawField field = {.value = piece = take_until(&path, '/')};

        g_array_append_val(fields, field);
    }
}

static void split_pairs(ScSlice text, GArray *fields)
{
    while (text.length) {
        ScSlice pair = take_until(&text, '&');
        size_t length = pair.length;
        ScSlice key = take_until(&pair, '=');

        if (!length)
            continue;

        ScRawField field = {g_string_free(sc_form_decode(key.data, (gssize)key.length), FALSE),
                            pair,
                            {key.data, (size_t)(text.data - key.data)},
                            key.length == length};

        g_array_append_val(fields, field);
    }
}

char *sc_fields_boundary(const ScRequest *request)
{
    const char *content_type = sc_headers_get(request->headers, "content-type");
    g_autofree char *type = sc_media_type(content_type);

    return g_str_has_prefix(type, "multipart/") ? sc_header_parameter(content_type, "boundary")
                                                : NULL;
}

static char *part_name(const char *head, size_t length)
{
    const char *line = sc_text_find_ascii_case(head, (gssize)length, "content-disposition:");

    if (!line)
        return NULL;

    g_autofree char *value = g_strndup(line, (size_t)(head + length - line));

    value[strcspn(value, "\r")] = '\0';
    return sc_header_parameter(value, "name");
}

/* RFC 2046, 5.1.1: the line break before a delimiter belongs to the delimiter. */
static void split_parts(ScSlice body, const char *boundary, GArray *fields)
{
    g_autofree char *delimiter = g_strconcat("\r\n--", boundary, NULL);
    const char *end = body.data + body.length;
    const char *head = sc_text_find(body.data, (gssize)body.length, delimiter + strlen("\r\n"));

    if (head)
        head += strlen(delimiter) - strlen("\r\n");
    while (head) {
        const char *blank = sc_text_find(head, end - head, "\r\n\r\n");
        const char *value = blank ? blank + strlen("\r\n\r\n") : end;
        const char *next = sc_text_find(value, end - value, delimiter);
        ScRawField field = {next ? part_name(head, (size_t)(value - head)) : NULL};

        if (field.key) {
            field.value = (ScSlice){value, (size_t)(next - value)};
            field.whole = (ScSlice){head, (size_t)(next - head) + strlen(delimiter)};
            g_array_append_val(fields, field);
        }
        head = next ? next + strlen(delimiter) : NULL;
    }
}

GArray *sc_fields_split(const ScRequest *request, ScLayerKind kind)
{
    GArray *fields = g_array_new(FALSE, FALSE, sizeof(ScRawField));
    ScSlice source = sc_fields_source(request, kind);

    g_array_set_clear_func(fields, field_clear);
    if (kind == SC_LAYER_QUERY || kind == SC_LAYER_FORM) {
        split_pairs(source, fields);
    } else if (kind == SC_LAYER_PART) {
        g_autofree char *boundary = sc_fields_boundary(request);

        if (boundary)
            split_parts(source, boundary, fields);
    } else {
        split_segments(source, fields);
    }
    return fields;
}

/* Pages label their bodies loosely: JSON goes out as a form, and forms as plain text. */
ScLayerKind sc_fields_body_kind(const ScRequest *request)
{
    g_autofree char *boundary = sc_fields_boundary(request);
    g_autofree char *type = sc_headers_media_type(request->headers);
    ScSlice body = sc_fields_source(request, SC_LAYER_BODY);

    if (boundary)
        return SC_LAYER_PART;
    if (!body.length || strchr("{[<", body.data[0]) || !memchr(body.data, '=', body.length))
        return SC_LAYER_BODY;
    if (sc_text_equal(type, "application/x-www-form-urlencoded"))
        return SC_LAYER_FORM;
    return sc_regex_occurs("^[\\w.%\\[\\]-]+=[^\\s=]\\S*$", body.data, (gssize)body.length)
               ? SC_LAYER_FORM
               : SC_LAYER_BODY;
}

/* HTML, "multipart/form-data encoding". */
void sc_fields_append_name(GString *head, const char *key, const char *text)
{
    g_string_append_printf(head, "; %s=\"", key);
    for (const char *at = text; *at; at++)
        g_string_append_printf(head, strchr("\"\r\n", *at) ? "%%%02X" : "%c", *at);
    g_string_append_c(head, '"');
}

guint sc_fields_add_part(ScRequest *request, const char *name)
{
    g_autoptr(GArray) parts = sc_fields_split(request, SC_LAYER_PART);
    guint namesakes = 0;

    if (!parts->len)
        return 0;
    for (guint i = 0; i < parts->len; i++)
        namesakes += sc_text_equal(g_array_index(parts, ScRawField, i).key, name);

    ScSlice old = sc_fields_source(request, SC_LAYER_BODY);
    ScSlice last = g_array_index(parts, ScRawField, parts->len - 1).whole;
    g_autofree char *boundary = sc_fields_boundary(request);
    g_autoptr(GString) part = g_string_new("\r\nContent-Disposition: form-data");
    GString *body = g_string_new_len(old.data, (gssize)old.length);

    sc_fields_append_name(part, "name", name);
    g_string_append_printf(part, "\r\n\r\n\r\n--%s", boundary);
    g_string_insert(body, last.data + last.length - old.data, part->str);
    g_bytes_unref(request->body);
    request->body = g_string_free_to_bytes(body);
    return namesakes;
}

void sc_fields_avoid_boundary(ScRequest *request, ScSlice value)
{
    g_autofree char *boundary = sc_fields_boundary(request);

    if (!boundary || !*boundary || !sc_text_find(value.data, (gssize)value.length, boundary))
        return;

    /* No text can hold a digest of itself, so one try is enough. */
    ScSlice rest = sc_fields_source(request, SC_LAYER_BODY);
    g_autofree char *digest =
        g_compute_hmac_for_data(G_CHECKSUM_SHA256, (const guchar *)rest.data, rest.length,
                                (const guchar *)value.data, value.length);
    g_autofree char *fresh = g_strndup(digest, BOUNDARY_DIGEST_LENGTH);
    g_autofree char *delimiter = g_strconcat("--", boundary, NULL);
    g_autofree char *type = sc_headers_media_type(request->headers);
    g_autofree char *content_type = g_strdup_printf("%s; boundary=%s", type, fresh);
    GString *body = g_string_new(NULL);

    for (const char *at; (at = sc_text_find(rest.data, (gssize)rest.length, delimiter));) {
        size_t before = (size_t)(at - rest.data);

        g_string_append_len(body, rest.data, (gssize)before);
        g_string_append_printf(body, "--%s", fresh);
        rest = (ScSlice){at + strlen(delimiter), rest.length - before - strlen(delimiter)};
    }
    g_string_append_len(body, rest.data, (gssize)rest.length);
    g_bytes_unref(request->body);
    request->body = g_string_free_to_bytes(body);
    sc_headers_set(request->headers, "content-type", content_type);
}

GString *sc_field_decode(ScSlice value, ScLayerKind kind)
{
    if (kind == SC_LAYER_PATH || kind == SC_LAYER_SPAN)
        return sc_percent_decode(value.data, (gssize)value.length);
    if (kind == SC_LAYER_QUERY || kind == SC_LAYER_FORM)
        return sc_form_decode(value.data, (gssize)value.length);
    return g_string_new_len(value.data, (gssize)value.length);
}
