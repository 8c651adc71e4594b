#include "traffic/message.h"

#include <string.h>

#include "base/bytes.h"
#include "base/text.h"
#include "base/url.h"

static void header_free(void *pointer)
{
    ScHeader *header = pointer;

    g_free(header->name);
    g_free(header->value);
    g_free(header);
}

ScHeaders *sc_headers_new(void)
{
    return g_ptr_array_new_with_free_func(header_free);
}

ScHeaders *sc_headers_copy(const ScHeaders *headers)
{
    ScHeaders *copy = sc_headers_new();

    for (guint i = 0; i < headers->len; i++) {
        const ScHeader *header = headers->pdata[i];

        sc_headers_add(copy, header->name, header->value);
    }
    return copy;
}

static ScHeader *find_header(const ScHeaders *headers, const char *name)
{
    for (guint i = 0; i < headers->len; i++) {
        ScHeader *header = headers->pdata[i];

        if (sc_text_equal_ascii_case(header->name, name))
            return header;
    }
    return NULL;
}

const char *sc_headers_get(const ScHeaders *headers, const char *name)
{
    const ScHeader *header = find_header(headers, name);

    return header ? header->value : NULL;
}

void sc_headers_add(ScHeaders *headers, const char *name, const char *value)
{
    ScHeader *header = g_new(ScHeader, 1);

    header->name = g_ascii_strdown(name, -1);
    header->value = g_strdup(value);
    g_ptr_array_add(headers, header);
}

static void remove_all_but(ScHeaders *headers, const char *name, const ScHeader *kept)
{
    g_autofree char *wanted = g_ascii_strdown(name, -1);

    for (guint i = headers->len; i-- > 0;) {
        const ScHeader *header = headers->pdata[i];

        if (header != kept && sc_text_equal(header->name, wanted))
            g_ptr_array_remove_index(headers, i);
    }
}

void sc_headers_set(ScHeaders *headers, const char *name, const char *value)
{
    ScHeader *first = find_header(headers, name);

    if (!first) {
        sc_headers_add(headers, name, value);
        return;
    }

    g_autofree char *earlier = first->value;

    first->value = g_strdup(value);
    remove_all_but(headers, name, first);
}

void sc_headers_remove(ScHeaders *headers, const char *name)
{
    remove_all_but(headers, name, NULL);
}

bool sc_is_http_token(const char *text)
{
    return *text && !text[strspn(text, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "!#$%&'*+-.^_`|~")];
}

char *sc_basic_authorization(const char *user_and_password)
{
    g_autofree char *encoded =
        g_base64_encode((const guchar *)user_and_password, strlen(user_and_password));

    return g_strconcat("Basic ", encoded, NULL);
}

char *sc_media_type(const char *content_type)
{
    if (!content_type)
        return g_strdup("");
    return g_strstrip(g_ascii_strdown(content_type, (gssize)strcspn(content_type, ";")));
}

char *sc_headers_media_type(const ScHeaders *headers)
{
    return sc_media_type(sc_headers_get(headers, "content-type"));
}

/* Reads a token or a quoted string (RFC 9110, 5.6.6) and moves the cursor past it. */
static char *read_parameter_value(const char **cursor)
{
    const char *at = *cursor;

    if (*at != '"') {
        *cursor += strcspn(at, ";");
        return g_strstrip(g_strndup(at, (size_t)(*cursor - at)));
    }

    GString *value = g_string_new(NULL);

    for (at++; *at && *at != '"'; at++) {
        if (*at == '\\' && at[1])
            at++;
        g_string_append_c(value, *at);
    }
    *cursor = at;
    return g_string_free(value, FALSE);
}

char *sc_header_parameter(const char *value, const char *name)
{
    const char *cursor = value;

    while (cursor && (cursor = strchr(cursor, ';'))) {
        size_t length = strcspn(++cursor, "=;");
        g_autofree char *key = g_strstrip(g_strndup(cursor, length));

        cursor += length;
        if (*cursor != '=')
            continue;
        cursor += 1 + strspn(cursor + 1, " \t");

        g_autofree char *text = read_parameter_value(&cursor);

        if (sc_text_equal_ascii_case(key, name))
            return g_steal_pointer(&text);
    }
    return NULL;
}

ScRequest *sc_request_new(const char *method, const char *url)
{
    ScRequest *request = g_new0(ScRequest, 1);

    request->method = g_ascii_strup(method, -1);
    request->url = g_strndup(url, strcspn(url, "#"));
    request->headers = sc_headers_new();
    return request;
}

ScRequest *sc_request_copy(const ScRequest *request)
{
    ScRequest *copy = g_new(ScRequest, 1);

    copy->method = g_strdup(request->method);
    copy->url = g_strdup(request->url);
    copy->headers = sc_headers_copy(request->headers);
    copy->body = request->body ? g_bytes_ref(request->body) : NULL;
    return copy;
}

void sc_request_free(ScRequest *request)
{
    if (!request)
        return;
    g_free(request->method);
    g_free(request->url);
    g_ptr_array_unref(request->headers);
    g_bytes_unref(request->body);
    g_free(request);
}

bool sc_method_is_safe(const char *method)
{
    static const char *const safe[] = {"GET", "HEAD", "OPTIONS", NULL};

    return sc_text_listed(method, safe);
}

ScResponse *sc_response_new(int status, const char *url)
{
    ScResponse *response = g_new0(ScResponse, 1);

    response->status = status;
    response->url = g_strdup(url);
    response->headers = sc_headers_new();
    response->body = sc_bytes_from_text("");
    return response;
}

ScResponse *sc_response_copy(const ScResponse *response)
{
    ScResponse *copy = g_memdup2(response, sizeof *response);

    copy->url = g_strdup(response->url);
    copy->headers = sc_headers_copy(response->headers);
    copy->body = g_bytes_ref(response->body);
    return copy;
}

void sc_response_free(ScResponse *response)
{
    if (!response)
        return;
    g_free(response->url);
    g_ptr_array_unref(response->headers);
    g_bytes_unref(response->body);
    g_free(response);
}

char *sc_response_redirect_target(const ScResponse *response)
{
    const char *location = sc_headers_get(response->headers, "location");
    int status = response->status;
    bool redirects = (status >= 301 && status <= 303) || status == 307 || status == 308;

    return redirects && location ? sc_url_resolve(response->url, location) : NULL;
}
