#include "base/url.h"

#include <libpsl.h>
#include <string.h>

#include "base/limits.h"
#include "base/text.h"

#define HOST_CHARACTERS G_CSET_a_2_z G_CSET_DIGITS "-._"
#define HTTP_PORT 80
#define HTTPS_PORT 443

static int default_port(const char *scheme)
{
    return sc_text_equal(scheme, "https") ? HTTPS_PORT : HTTP_PORT;
}

static bool has_control_character(const char *text)
{
    while (*text && !g_ascii_iscntrl(*text))
        text++;
    return *text != '\0';
}

static char *read_host(const char *text, size_t length)
{
    g_autofree char *host = g_ascii_strdown(text, (gssize)length);

    if (length > 2 && host[0] == '[' && host[length - 1] == ']') {
        g_autofree char *address = g_strndup(host + 1, length - 2);

        return strchr(address, ':') && g_hostname_is_ip_address(address) ? g_steal_pointer(&address)
                                                                         : NULL;
    }

    g_autofree char *ascii = g_str_is_ascii(host) ? g_strdup(host) : g_hostname_to_ascii(host);

    return ascii && *ascii && !ascii[strspn(ascii, HOST_CHARACTERS)] ? g_steal_pointer(&ascii)
                                                                     : NULL;
}

/* Returns what is wrong with the authority, or NULL. */
static const char *read_authority(ScUrl *url, const char *authority)
{
    const char *at_sign = strrchr(authority, '@');
    const char *host = at_sign ? at_sign + 1 : authority;
    const char *bracket = strrchr(host, ']');
    const char *colon = strchr(bracket ? bracket : host, ':');
    guint64 port = (guint64)default_port(url->scheme);

    if (at_sign)
        url->userinfo = g_strndup(authority, (size_t)(at_sign - authority));
    url->host = read_host(host, colon ? (size_t)(colon - host) : strlen(host));
    if (!url->host)
        return "it has no valid host";
    if (colon && colon[1] &&
        !g_ascii_string_to_unsigned(colon + 1, 10, 1, G_MAXUINT16, &port, NULL))
        return "its port is not a number from 1 to 65535";
    url->port = (int)port;
    url->origin =
        g_uri_join(G_URI_FLAGS_ENCODED, url->scheme, NULL, url->host,
                   url->port == default_port(url->scheme) ? -1 : url->port, "", NULL, NULL);
    return NULL;
}

static void read_location(ScUrl *url, const char *text)
{
    size_t path_length = strcspn(text, "?#");
    const char *rest = text + path_length;
    const char *hash = strchr(rest, '#');

    url->path = path_length > 0 ? g_strndup(text, path_length) : g_strdup("/");
    url->path[0] = '/';
    if (*rest == '?')
        url->query = g_strndup(rest + 1, strcspn(rest + 1, "#"));
    if (hash)
        url->fragment = g_strdup(hash + 1);
}

/* Returns what is wrong with the text, or NULL. */
static const char *read_url(ScUrl *url, const char *text)
{
    size_t scheme_length = strcspn(text, ":");

    url->scheme = g_ascii_strdown(text, (gssize)scheme_length);
    if ((!sc_text_equal(url->scheme, "http") && !sc_text_equal(url->scheme, "https")) ||
        !g_str_has_prefix(text + scheme_length, "://"))
        return "it must start with http:// or https://";
    if (has_control_character(text))
        return "it holds a control character";

    /* A backslash ends the host, as in a browser: http://a.test\@b.test/ goes to a.test. */
    const char *start = text + scheme_length + strlen("://");
    g_autofree char *authority = g_strndup(start, strcspn(start, "/\\?#"));

    read_location(url, start + strlen(authority));
    return read_authority(url, authority);
}

ScUrl *sc_url_parse(const char *text, GError **error)
{
    g_autoptr(ScUrl) url = g_new0(ScUrl, 1);
    const char *fault = read_url(url, text ? text : "");

    if (!fault)
        return g_steal_pointer(&url);

    /* The query is left out of the message, since it may hold a token. */
    g_autofree char *shown =
        text ? sc_text_shorten(text, (gssize)strcspn(text, "?"), SC_MAX_QUOTE_CHARACTERS)
             : g_strdup("");

    sc_fail(error, SC_ERROR_INPUT, "bad URL \"%s\": %s", shown, fault);
    return NULL;
}

void sc_url_free(ScUrl *url)
{
    if (!url)
        return;
    g_free(url->scheme);
    g_free(url->userinfo);
    g_free(url->host);
    g_free(url->origin);
    g_free(url->path);
    g_free(url->query);
    g_free(url->fragment);
    g_free(url);
}

char *sc_url_to_string(const ScUrl *url)
{
    return g_strconcat(url->origin, url->path, url->query ? "?" : NULL, url->query, NULL);
}

char *sc_url_origin(const char *text)
{
    g_autoptr(ScUrl) url = sc_url_parse(text, NULL);

    return url ? g_strdup(url->origin) : NULL;
}

bool sc_url_same_origin(const char *one, const char *other)
{
    g_autofree char *first = sc_url_origin(one);
    g_autofree char *second = sc_url_origin(other);

    return first && sc_text_equal(first, second);
}

bool sc_url_same_document(const char *one, const char *other)
{
    size_t length = strcspn(one, "#");

    return length == strcspn(other, "#") && strncmp(one, other, length) == 0;
}

char *sc_url_domain(const char *text)
{
    g_autoptr(ScUrl) url = sc_url_parse(text, NULL);

    return url ? sc_host_registrable_domain(url->host) : NULL;
}

bool sc_url_same_site(const char *one, const char *other)
{
    g_autofree char *first = sc_url_domain(one);
    g_autofree char *second = sc_url_domain(other);

    return first && sc_text_equal(first, second);
}

/* What a browser does to a link before it parses it. */
static char *tidy_link(const char *link)
{
    char *tidy = g_strstrip(g_strdup(link));
    char *output = tidy;
    bool in_path = true;

    for (const char *at = tidy; *at; at++) {
        in_path = in_path && *at != '?' && *at != '#';
        if (!strchr("\t\r\n", *at))
            *output++ = in_path && *at == '\\' ? '/' : *at;
    }
    *output = '\0';
    return tidy;
}

/* GLib parses some links, such as //a;b, to a path that RFC 3986 (3.3) forbids. */
static bool can_be_written(GUri *uri)
{
    const char *path = g_uri_get_path(uri);

    return g_uri_get_host(uri) ? !*path || *path == '/' : !g_str_has_prefix(path, "//");
}

char *sc_url_resolve(const char *base, const char *link)
{
    const GUriFlags flags =
        G_URI_FLAGS_ENCODED | G_URI_FLAGS_PARSE_RELAXED | G_URI_FLAGS_SCHEME_NORMALIZE;
    g_autofree char *tidy = tidy_link(link);
    g_autoptr(GUri) start = base ? g_uri_parse(base, flags, NULL) : NULL;
    g_autoptr(GUri) uri = start || !base ? g_uri_parse_relative(start, tidy, flags, NULL) : NULL;

    return uri && can_be_written(uri) ? g_uri_to_string(uri) : NULL;
}

static void append_encoded(GString *output, char byte)
{
    static const char digits[] = "0123456789ABCDEF";
    const char escape[] = {'%', digits[(guchar)byte >> 4], digits[(guchar)byte & 0xf]};

    g_string_append_len(output, escape, sizeof escape);
}

char *sc_url_encode_unsendable(const char *text)
{
    g_autoptr(ScUrl) url = g_str_is_ascii(text) ? NULL : sc_url_parse(text, NULL);
    GString *output = g_string_new(NULL);

    /* A host has its own spelling in ASCII, which is not percent-encoding. */
    if (url && !url->userinfo) {
        text = strstr(text, "://") + strlen("://");
        text += strcspn(text, "/\\?#");
        g_string_append(output, url->origin);
    }
    for (; *text; text++) {
        if (g_ascii_isgraph(*text))
            g_string_append_c(output, *text);
        else
            append_encoded(output, *text);
    }
    return g_string_free(output, FALSE);
}

char *sc_percent_encode(const char *text, gssize length)
{
    return g_uri_escape_bytes((const guint8 *)text, length < 0 ? strlen(text) : (gsize)length,
                              "!'()*");
}

int sc_percent_escape_byte(const char *text, gssize length)
{
    if ((length >= 0 && length < SC_PERCENT_ESCAPE_LENGTH) || text[0] != '%' ||
        !g_ascii_isxdigit(text[1]) || !g_ascii_isxdigit(text[2]))
        return -1;
    return g_ascii_xdigit_value(text[1]) * 16 + g_ascii_xdigit_value(text[2]);
}

size_t sc_percent_spelled_length(const char *text, const char *value, bool in_form)
{
    const char *at = text;

    for (; *value; value++) {
        if (sc_percent_escape_byte(at, -1) == (guchar)*value)
            at += SC_PERCENT_ESCAPE_LENGTH;
        else if (*at == *value || (in_form && *at == '+' && *value == ' '))
            at++;
        else
            return 0;
    }
    return (size_t)(at - text);
}

static GString *decode(const char *text, gssize length, char plus)
{
    size_t size = length < 0 ? strlen(text) : (size_t)length;
    GString *output = g_string_sized_new(size);

    for (size_t i = 0; i < size; i++) {
        int escaped = sc_percent_escape_byte(text + i, (gssize)(size - i));

        if (escaped >= 0) {
            g_string_append_c(output, (char)escaped);
            i += SC_PERCENT_ESCAPE_LENGTH - 1;
        } else {
            g_string_append_c(output, text[i] == '+' ? plus : text[i]);
        }
    }
    return output;
}

GString *sc_percent_decode(const char *text, gssize length)
{
    return decode(text, length, '+');
}

GString *sc_form_decode(const char *text, gssize length)
{
    return decode(text, length, ' ');
}

char *sc_form_value(const char *form, gssize length, const char *key)
{
    const char *end = form ? form + (length < 0 ? strlen(form) : (size_t)length) : NULL;

    while (form && form < end) {
        const char *ampersand = memchr(form, '&', (size_t)(end - form));
        const char *stop = ampersand ? ampersand : end;
        const char *equals = memchr(form, '=', (size_t)(stop - form));
        const char *value = equals ? equals + 1 : stop;
        g_autoptr(GString) name = sc_form_decode(form, (equals ? equals : stop) - form);

        if (sc_text_equal(name->str, key))
            return g_string_free(sc_form_decode(value, stop - value), FALSE);
        form = ampersand ? ampersand + 1 : NULL;
    }
    return NULL;
}

char *sc_host_registrable_domain(const char *host)
{
    const char *domain =
        g_hostname_is_ip_address(host) ? NULL : psl_registrable_domain(psl_builtin(), host);

    return g_strdup(domain ? domain : host);
}

bool sc_host_is_public_suffix(const char *host)
{
    return !g_hostname_is_ip_address(host) && psl_is_public_suffix(psl_builtin(), host);
}

bool sc_host_is_loopback(const char *host)
{
    return sc_text_equal(host, "localhost") || g_str_has_suffix(host, ".localhost") ||
           sc_text_equal(host, "::1") ||
           (g_str_has_prefix(host, "127.") && g_hostname_is_ip_address(host));
}
