#include "extract/file.h"

#include <string.h>

#include "base/bytes.h"
#include "base/limits.h"
#include "base/regex.h"
#include "base/text.h"
#include "base/url.h"

#define SNIFFED_BYTES SC_KIB
#define MAX_NAME_BYTES 180
#define MAX_EXTENSION_BYTES 12
#define BINARY_TYPES "^(?:audio/|font/|video/|image/(?!svg)|application/(?:pdf|zip|gzip)$)"
#define PAGE_START "(?i)^\\s*<(?:!doctype html|html|head|body)[\\s>]"

static bool starts_like_a_page(const ScResponse *response)
{
    size_t length;
    const char *data = sc_bytes_data(response->body, &length);
    size_t mark = sc_text_bom_length(data, length);
    g_autofree char *start =
        g_utf8_make_valid(data + mark, (gssize)MIN(length - mark, SNIFFED_BYTES));

    return sc_regex_occurs(PAGE_START, start, -1);
}

bool sc_file_is_binary(const ScResponse *response)
{
    size_t length;
    const char *data = sc_bytes_data(response->body, &length);
    g_autofree char *start = g_strndup(data, MIN(length, SNIFFED_BYTES));
    g_autofree char *type = sc_headers_media_type(response->headers);

    if (g_str_has_prefix(start, "\xFF\xFE") || g_str_has_prefix(start, "\xFE\xFF") ||
        starts_like_a_page(response))
        return false;
    return g_str_has_prefix(start, "%PDF-") || strlen(start) < MIN(length, SNIFFED_BYTES) ||
           (length && sc_regex_occurs(BINARY_TYPES, type, -1));
}

bool sc_file_is_attachment(const ScResponse *response)
{
    g_autofree char *kind = sc_media_type(sc_headers_get(response->headers, "content-disposition"));

    return sc_text_equal(kind, "attachment");
}

/* RFC 6266, 4.3: filename* wins, and is written as CHARSET'LANGUAGE'percent-encoded. */
static char *given_name(const ScResponse *response)
{
    const char *disposition = sc_headers_get(response->headers, "content-disposition");
    g_autofree char *extended = disposition ? sc_header_parameter(disposition, "filename*") : NULL;
    char *plain = disposition && !extended ? sc_header_parameter(disposition, "filename") : NULL;

    if (plain)
        return plain;

    g_autoptr(ScUrl) url = sc_url_parse(response->url, NULL);
    const char *encoded = extended ? strrchr(extended, '\'') : strrchr(url ? url->path : "/", '/');

    return g_string_free(sc_percent_decode(encoded ? encoded + 1 : "", -1), FALSE);
}

/* Returns the name that the site gives the file, made safe as one part of a path. */
static char *file_name(const ScResponse *response)
{
    g_autofree char *given = given_name(response);
    g_autofree char *valid = g_strdelimit(g_utf8_make_valid(given, -1), "\\", '/');
    const char *last = strrchr(valid, '/') ? strrchr(valid, '/') + 1 : valid;
    g_autoptr(GString) name = g_string_new(NULL);

    /* A first dot would hide the file or name a folder, and a first dash would make it a flag. */
    for (const char *at = last + strspn(last, ".- "); *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        bool is_plain =
            g_unichar_isalnum(character) || g_unichar_ismark(character) || strchr(" .,-_+()", *at);

        if (name->len < MAX_NAME_BYTES || strlen(at) < MAX_EXTENSION_BYTES)
            g_string_append_unichar(name, is_plain ? character : '_');
    }
    return g_strdup(name->len ? name->str : "download");
}

const char *sc_file_objection(const ScResponse *response, const char *learned_type)
{
    g_autofree char *learned = sc_media_type(learned_type);
    g_autofree char *type = sc_headers_media_type(response->headers);
    g_autofree char *name = file_name(response);
    bool is_attachment = sc_file_is_attachment(response);
    bool may_be_page = g_str_has_suffix(learned, "html") ||
                       (is_attachment && sc_regex_occurs("(?i)\\.(?:x?html?|xls|doc)$", name, -1));

    if (response->status != 200)
        return "the site has not sent the file";
    if (starts_like_a_page(response) && !may_be_page)
        return "the answer is a page where a file was due";
    if (is_attachment || sc_file_is_binary(response))
        return NULL;
    if (g_bytes_get_size(response->body) == 0)
        return "the answer is empty";
    if (sc_regex_occurs("(?:html|json)$", type, -1) && !sc_text_equal(type, learned))
        return "the answer is a message where a file was due";
    return NULL;
}

ScJson *sc_file_describe(const ScResponse *response)
{
    const ScStreamed *streamed = &response->streamed;
    g_autofree char *name = file_name(response);
    g_autofree char *type = sc_headers_media_type(response->headers);
    g_autofree char *digest = *streamed->sha256
                                  ? g_strdup(streamed->sha256)
                                  : g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, response->body);
    ScJson *file = sc_json_new_object();

    sc_json_set_string(file, "name", name);
    sc_json_set_string(file, "type", type);
    sc_json_set_integer(file, "bytes",
                        *streamed->sha256 ? streamed->bytes
                                          : (gint64)g_bytes_get_size(response->body));
    sc_json_set_string(file, "sha256", digest);
    return file;
}
