#include "traffic/framing.h"

#include "base/text.h"
#include "html/document.h"

/* RFC 9112, 6.3 makes this an error, but libcurl would just use the last length. */
static bool has_two_lengths(const ScHeaders *headers)
{
    const char *length = sc_headers_get(headers, "content-length");

    for (guint i = 0; i < headers->len; i++) {
        const ScHeader *header = headers->pdata[i];

        if (sc_text_equal(header->name, "content-length") && !sc_text_equal(header->value, length))
            return true;
    }
    return false;
}

/* Some APIs answer 206 with a range of rows, which is a whole answer. */
static bool is_unasked_range(const ScResponse *response, const ScRequest *request)
{
    const char *range = sc_headers_get(response->headers, "content-range");

    return response->status == 206 && range && g_str_has_prefix(range, "bytes ") &&
           !sc_headers_get(request->headers, "range");
}

/* JSON needs no such check, since it fails to parse when it is cut. HTML that is cut parses well,
 * with fewer rows. */
static bool is_cut_page(const ScResponse *response)
{
    g_autofree char *type = sc_headers_media_type(response->headers);

    return response->status == 200 &&
           (!*type || g_str_has_suffix(type, "html") || g_str_has_suffix(type, "xml")) &&
           sc_html_looks_cut(response->body);
}

/* Whether only the closing of the connection ends the body. */
static bool is_unframed(const ScHeaders *headers)
{
    return !sc_headers_get(headers, "content-length") &&
           !sc_headers_get(headers, "transfer-encoding");
}

bool sc_response_check_whole(const ScResponse *response, const ScRequest *request,
                             bool is_multiplexed, GError **error)
{
    if (has_two_lengths(response->headers))
        return sc_fail(error, SC_ERROR_SERVER, "the answer names two different lengths");
    if (is_unasked_range(response, request))
        return sc_fail(error, SC_ERROR_SERVER, "the answer is only a range of its bytes");
    if (!is_multiplexed && is_unframed(response->headers) && is_cut_page(response))
        return sc_fail(error, SC_ERROR_SERVER,
                       "the answer is cut short: the connection closed in the middle of the page");
    return true;
}

bool sc_response_check_decompressed(const ScResponse *response, GError **error)
{
    const char *encoding = sc_headers_get(response->headers, "content-encoding");

    if (!encoding || sc_text_equal_ascii_case(encoding, "identity") || !is_cut_page(response))
        return true;
    return sc_fail(error, SC_ERROR_SERVER,
                   "the answer is cut short: its compressed data ends in the middle of the page");
}
