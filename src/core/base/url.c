#include "base/url.h"

#include <arpa/inet.h>
#include <libpsl.h>
#include <string.h>

#include "base/limits.h"
#include "base/text.h"

#define HOST_CHARACTERS G_CSET_a_2_z G_CSET_DIGITS "-._"
#define IPV6_CHARACTERS G_CSET_DIGITS "abcdef:."
#define MARKS_BUT_PERCENT "/?=&#!\"$'()*+,:;<>@[\\]^`{|}"
#define HTTP_PORT 80
#define HTTPS_PORT 443
#define URI_FLAGS (G_URI_FLAGS_ENCODED | G_URI_FLAGS_PARSE_RELAXED)

const char *sc_url_after_host(const char *text)
{
    const char *slashes = text + strcspn(text, "/?#");

    if (!g_str_has_prefix(slashes, "//") || (slashes > text && slashes[-1] != ':'))
        return text;
    return slashes + strlen("//") + strcspn(slashes + strlen("//"), "/\\?#");
}

/* Returns an address as it has to be for GLib. A browser reads a backslash before the query as a
 * slash, so http://a.test\@b.test/ goes to a.test. GLib would respell escapes (%7e as ~, %2f as
 * %2F), which breaks a signed address, so each % after the host is itself escaped. */
static char *prepare(const char *text)
{
    g_autofree char *copy = g_strdup(text);

    for (char *at = copy; *(at += strcspn(at, "\\?#")) == '\\';)
        *at = '/';

    const char *rest = sc_url_after_host(copy);
    GString *prepared = g_string_new_len(copy, rest - copy);

    return g_string_free(g_string_append_uri_escaped(prepared, rest, MARKS_BUT_PERCENT, FALSE),
                         FALSE);
}

/* Gives a part of a prepared address its own bytes again. */
static void restore(char **part)
{
    if (!*part || !strchr(*part, '%'))
        return;

    g_autofree char *escaped = *part;

    *part = g_uri_unescape_string(escaped, NULL);
}

/* Spells the host as libcurl and a browser do, to whom 0x7f.1 is 127.0.0.1. Returns false if it is
 * no host. */
static bool settle_host(ScUrl *url)
{
    struct in_addr ipv4;
    char dotted[INET_ADDRSTRLEN];

    if (!url->host || !*url->host)
        return false;

    g_autofree char *written = url->host;

    url->host = g_ascii_strdown(written, -1);
    if (strchr(url->host, ':'))
        return !url->host[strspn(url->host, IPV6_CHARACTERS)] &&
               g_hostname_is_ip_address(url->host);
    if (url->host[strspn(url->host, HOST_CHARACTERS)])
        return false;
    if (inet_aton(url->host, &ipv4)) {
        g_free(url->host);
        url->host = g_strdup(inet_ntop(AF_INET, &ipv4, dotted, sizeof dotted));
    }
    return true;
}

static bool has_control_character(const char *text)
{
    while (*text && !g_ascii_iscntrl(*text))
        text++;
    return *text != '\0';
}

/* Returns what is wrong with the text, or NULL. */
static const char *read_url(ScUrl *url, const char *text)
{
    bool is_https = g_ascii_strncasecmp(text, "https://", strlen("https://")) == 0;
    int own_port = is_https ? HTTPS_PORT : HTTP_PORT;

    if (!is_https && g_ascii_strncasecmp(text, "http://", strlen("http://")) != 0)
        return "it must start with http:// or https://";
    if (has_control_character(text))
        return "it holds a control character";

    g_autofree char *prepared = prepare(text);
    g_autoptr(GError) fault = NULL;

    g_uri_split(prepared, URI_FLAGS, &url->scheme, &url->userinfo, &url->host, &url->port,
                &url->path, &url->query, &url->fragment, &fault);
    if (url->port == 0 || g_error_matches(fault, G_URI_ERROR, G_URI_ERROR_BAD_PORT))
        return "its port is not a number from 1 to 65535";
    /* GLib ends a host at a semicolon, and starts the path there. */
    if (fault || *url->path == ';' || !settle_host(url))
        return "it has no valid host";
    if (url->port < 0)
        url->port = own_port;
    if (!*url->path) {
        g_free(url->path);
        url->path = g_strdup("/");
    }
    restore(&url->path);
    restore(&url->query);
    restore(&url->fragment);
    url->origin = g_uri_join(G_URI_FLAGS_ENCODED, url->scheme, NULL, url->host,
                             url->port == own_port ? -1 : url->port, "", NULL, NULL);
    return NULL;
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

bool sc_url_same_path(const char *one, const char *other)
{
    size_t length = strcspn(one, "?#");

    return length == strcspn(other, "?#") && strncmp(one, other, length) == 0;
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

/* Whether the segment of a path that starts here is . or .., with its dots written as %2e. */
static bool is_escaped_dot_segment(const char *segment)
{
    size_t length = strcspn(segment, "/\\?#");

    if (length > strlen("%2e%2e") || !memchr(segment, '%', length))
        return false;

    g_autoptr(GString) decoded = sc_percent_decode(segment, (gssize)length);

    return sc_text_equal(decoded->str, ".") || sc_text_equal(decoded->str, "..");
}

/* What a browser does to a link before it parses it. */
static char *tidy_link(const char *link)
{
    char *tidy = g_strstrip(g_strdup(link));
    char *output = tidy;
    bool in_path = true;
    bool in_dots = is_escaped_dot_segment(tidy);

    for (const char *at = tidy; *at; at++) {
        in_path = in_path && *at != '?' && *at != '#';
        if (*at == '/' || *at == '\\')
            in_dots = is_escaped_dot_segment(at + 1);
        if (in_path && in_dots && *at == '%') {
            *output++ = '.';
            at += SC_PERCENT_ESCAPE_LENGTH - 1;
        } else if (*at != '\t' && *at != '\r' && *at != '\n') {
            *output++ = *at;
        }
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

static GUri *parse_link(GUri *base, const char *link)
{
    g_autofree char *tidy = tidy_link(link);
    g_autofree char *prepared = prepare(tidy);

    return g_uri_parse_relative(base, prepared, URI_FLAGS | G_URI_FLAGS_SCHEME_NORMALIZE, NULL);
}

char *sc_url_resolve(const char *base, const char *link)
{
    g_autoptr(GUri) start = base ? parse_link(NULL, base) : NULL;
    g_autoptr(GUri) uri = start || !base ? parse_link(start, link) : NULL;
    char *resolved = uri && can_be_written(uri) ? g_uri_to_string(uri) : NULL;

    if (!resolved || !strchr(resolved, '%'))
        return resolved;

    /* Spaces and other letters than ASCII stay escaped, as in a browser. */
    g_autofree char *prepared = resolved;
    const char *rest = sc_url_after_host(prepared);
    g_autofree char *restored = sc_text_replace(rest, "%25", "%");

    return g_strdup_printf("%.*s%s", (int)(rest - prepared), prepared, restored);
}

char *sc_url_encode_unsendable(const char *text)
{
    g_autoptr(ScUrl) url = g_str_is_ascii(text) ? NULL : sc_url_parse(text, NULL);
    /* A host has its own spelling in ASCII, which is not percent-encoding. */
    bool respells_host = url && !url->userinfo;
    GString *output = g_string_new(respells_host ? url->origin : NULL);

    g_string_append_uri_escaped(output, respells_host ? sc_url_after_host(text) : text,
                                MARKS_BUT_PERCENT "%", FALSE);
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
