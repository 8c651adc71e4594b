#include "transport/revalidate.h"

#include <string.h>

#include "base/bytes.h"
#include "base/limits.h"
#include "base/text.h"
#include "store/kept.h"

#define MAX_KEPT_ANSWER_BYTES (4 * SC_MIB)

/* Another login may get another page under the same date. */
static char *name_of(const ScClient *client, const ScRequest *request)
{
    g_autofree char *account = client->session ? sc_session_account(client->session) : NULL;

    return g_strdup_printf("answer %s\n%s", account ? account : "", request->url);
}

/* A kept answer is its headers as one line of JSON, and then its body. */
static ScResponse *decode(GBytes *bytes, const char *url)
{
    g_autoptr(ScJson) headers = sc_json_parse_at(bytes, 0, NULL);
    size_t start, end;

    if (!sc_json_span(headers, &start, &end))
        return NULL;

    ScResponse *response = sc_response_new(200, url);

    for (size_t i = 0; i + 1 < sc_json_length(headers); i += 2)
        sc_headers_add(response->headers, sc_json_string(sc_json_at(headers, i)),
                       sc_json_string(sc_json_at(headers, i + 1)));
    g_bytes_unref(response->body);
    response->body = g_bytes_new_from_bytes(bytes, end, g_bytes_get_size(bytes) - end);
    return response;
}

static GBytes *encode(const ScResponse *response)
{
    g_autoptr(ScJson) headers = sc_json_new_array();
    GString *bytes = g_string_new(NULL);
    size_t length;
    const char *body = sc_bytes_data(response->body, &length);

    for (guint i = 0; i < response->headers->len; i++) {
        const ScHeader *header = response->headers->pdata[i];

        /* These are about the moment, and a 304 brings its own. */
        if (sc_text_equal(header->name, "set-cookie") || strstr(header->name, "ratelimit") ||
            sc_text_equal(header->name, "retry-after"))
            continue;
        sc_json_append_string(headers, header->name);
        sc_json_append_string(headers, header->value);
    }
    sc_json_write(bytes, headers);
    return g_string_free_to_bytes(g_string_append_len(bytes, body, (gssize)length));
}

/* A date counts seconds, so it vouches for the body only once that second has passed (8.8.2.2). */
static const char *trusted_date(const ScResponse *response)
{
    const char *modified = sc_headers_get(response->headers, "last-modified");
    const char *date = sc_headers_get(response->headers, "date");
    gint64 modified_at, answered_at = sc_clock_now();

    if (date)
        sc_clock_from_http(date, &answered_at);
    return modified && sc_clock_from_http(modified, &modified_at) &&
                   answered_at - modified_at > SC_SECOND_MS
               ? modified
               : NULL;
}

ScResponse *sc_revalidate_prepare(const ScClient *client, ScRequest *request)
{
    if (!client->revalidates_for || !sc_text_equal(request->method, "GET"))
        return NULL;

    g_autofree char *name = name_of(client, request);
    g_autoptr(GBytes) bytes = sc_kept_get(
        client->store, &(ScKeptName){client->site->name, client->revalidates_for, name});
    ScResponse *kept = bytes ? decode(bytes, request->url) : NULL;
    const char *tag = kept ? sc_headers_get(kept->headers, "etag") : NULL;
    const char *date = kept ? sc_headers_get(kept->headers, "last-modified") : NULL;

    if (tag || date)
        sc_headers_set(request->headers, tag ? "if-none-match" : "if-modified-since",
                       tag ? tag : date);
    return kept;
}

static ScResponse *renew(const ScResponse *kept, const ScResponse *response)
{
    ScResponse *renewed = sc_response_copy(kept);

    for (guint i = 0; i < response->headers->len; i++) {
        const ScHeader *header = response->headers->pdata[i];

        if (sc_text_equal(header->name, "set-cookie"))
            sc_headers_add(renewed->headers, header->name, header->value);
        else if (!g_str_has_prefix(header->name, "content-"))
            sc_headers_set(renewed->headers, header->name, header->value);
    }
    return renewed;
}

ScResponse *sc_revalidate_finish(const ScClient *client, const ScRequest *request,
                                 const ScResponse *kept, ScResponse *response)
{
    if (!response || !client->revalidates_for || !sc_text_equal(request->method, "GET"))
        return response;
    if (kept && response->status == 304) {
        g_autoptr(ScResponse) unchanged = response;

        return renew(kept, unchanged);
    }

    const char *control = sc_headers_get(response->headers, "cache-control");
    bool may_keep = response->status == 200 &&
                    !(control && sc_text_has_word(control, "no-store")) &&
                    g_bytes_get_size(response->body) <= MAX_KEPT_ANSWER_BYTES &&
                    (sc_headers_get(response->headers, "etag") || trusted_date(response));
    g_autofree char *name = name_of(client, request);
    const ScKeptName place = {client->site->name, client->revalidates_for, name};
    g_autoptr(GBytes) bytes = may_keep ? encode(response) : NULL;

    /* Failing to keep it costs the next run a whole answer, and no more. */
    if (!(bytes && sc_kept_put(client->store, &place, bytes, NULL)) && kept)
        sc_kept_remove(client->store, &place);
    return response;
}
