#include "template/upload.h"

#include <string.h>

#include "base/bytes.h"
#include "base/text.h"
#include "base/url.h"
#include "template/fields.h"

#define TOKEN_DIGITS 32

/* Sites check the type of what they are most often sent. */
static const struct {
    const char *extension, *type;
} types[] = {
    {".csv", "text/csv"},
    {".gif", "image/gif"},
    {".gz", "application/gzip"},
    {".html", "text/html"},
    {".jpeg", "image/jpeg"},
    {".jpg", "image/jpeg"},
    {".json", "application/json"},
    {".md", "text/markdown"},
    {".mp3", "audio/mpeg"},
    {".mp4", "video/mp4"},
    {".pdf", "application/pdf"},
    {".png", "image/png"},
    {".svg", "image/svg+xml"},
    {".txt", "text/plain"},
    {".webp", "image/webp"},
    {".xml", "text/xml"},
    {".zip", "application/zip"},
    {".docx", "application/vnd.openxmlformats-officedocument.wordprocessingml.document"},
    {".xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"},
};

static const char *type_for(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        if (sc_text_equal_ascii_case(strrchr(name, '.'), types[i].extension))
            return types[i].type;
    }
    return "application/octet-stream";
}

ScUpload *sc_upload_new(const char *name, GBytes *content)
{
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA256);
    ScUpload *upload = g_new(ScUpload, 1);
    size_t length;
    const char *data = sc_bytes_data(content, &length);

    g_checksum_update(digest, (const guchar *)name, (gssize)strlen(name) + 1);
    g_checksum_update(digest, (const guchar *)data, (gssize)length);
    *upload = (ScUpload){g_strdup_printf("file%.*s", TOKEN_DIGITS, g_checksum_get_string(digest)),
                         g_strdup(name), g_strdup(type_for(name)), g_bytes_ref(content)};
    return upload;
}

void sc_upload_free(ScUpload *upload)
{
    g_free(upload->token);
    g_free(upload->name);
    g_free(upload->type);
    g_bytes_unref(upload->content);
    g_free(upload);
}

/* Replaces the body's bytes from `start` to `end` by `head` and `content`. */
static void splice_body(ScRequest *request, const char *start, const char *end, const char *head,
                        ScSlice content)
{
    size_t length;
    const char *body = sc_bytes_data(request->body, &length);
    g_autoptr(GBytes) earlier = request->body;
    GString *spliced = g_string_sized_new(length + strlen(head) + content.length);

    g_string_append_len(spliced, body, start - body);
    g_string_append(spliced, head);
    g_string_append_len(spliced, content.data, (gssize)content.length);
    g_string_append_len(spliced, end, body + length - end);
    request->body = g_string_free_to_bytes(spliced);
}

static bool holds(const ScRawField *part, const char *text)
{
    return part->value.length == strlen(text) && memcmp(part->value.data, text, strlen(text)) == 0;
}

bool sc_upload_has_stand_in(const ScRequest *request, const char *text)
{
    g_autoptr(GArray) parts = text && sc_fields_body_kind(request) == SC_LAYER_PART
                                  ? sc_fields_split(request, SC_LAYER_PART)
                                  : NULL;

    for (guint i = 0; parts && i < parts->len; i++) {
        const ScRawField *part = &g_array_index(parts, ScRawField, i);

        if (holds(part, text) && sc_text_find(part->whole.data, part->value.data - part->whole.data,
                                              "filename=\"" SC_STAND_IN_NAME))
            return true;
    }
    return false;
}

static bool insert_as_part(const ScUpload *upload, ScRequest *request, ScSlice content)
{
    sc_fields_avoid_boundary(request, content);

    g_autoptr(GArray) parts = sc_fields_split(request, SC_LAYER_PART);

    for (guint i = 0; i < parts->len; i++) {
        const ScRawField *part = &g_array_index(parts, ScRawField, i);
        const char *start = sc_text_find_ascii_case(
            part->whole.data, part->value.data - part->whole.data, "content-");

        if (!start || !holds(part, upload->token))
            continue;

        g_autoptr(GString) head = g_string_new("Content-Disposition: form-data");

        sc_fields_append_name(head, "name", part->key);
        sc_fields_append_name(head, "filename", upload->name);
        g_string_append_printf(head, "\r\nContent-Type: %s\r\n\r\n", upload->type);
        splice_body(request, start, part->value.data + part->value.length, head->str, content);
        return true;
    }
    return false;
}

bool sc_upload_insert(const ScUpload *upload, ScRequest *request)
{
    size_t length;
    ScSlice content = {0};

    content.data = sc_bytes_data(upload->content, &content.length);
    if (sc_fields_body_kind(request) == SC_LAYER_PART)
        return insert_as_part(upload, request, content);

    const char *body = sc_bytes_data(request->body, &length);
    const char *token = sc_text_find(body, (gssize)length, upload->token);

    if (token && length == strlen(upload->token)) {
        g_bytes_unref(request->body);
        request->body = g_bytes_ref(upload->content);
    } else if (token) {
        g_autofree char *encoded = g_base64_encode((const guchar *)content.data, content.length);
        g_autofree char *escaped =
            sc_fields_body_kind(request) == SC_LAYER_FORM ? sc_percent_encode(encoded, -1) : NULL;

        splice_body(request, token, token + strlen(upload->token), escaped ? escaped : encoded,
                    (ScSlice){"", 0});
    }
    return token;
}
