#include "session/cookie_file.h"

#include <math.h>
#include <string.h>

#include "base/bytes.h"
#include "base/charset.h"
#include "base/clock.h"
#include "base/regex.h"
#include "base/text.h"

#define HTTP_ONLY_PREFIX "#HttpOnly_"
#define HEADER_PREFIX "cookie:"
#define EXPORT_ADVICE \
    "export the cookies again, as a Netscape cookies.txt or as JSON, while signed in to the site"

/* No expiry in seconds is this large, and none in milliseconds this small. */
#define LATEST_SECONDS 1e12

/* The columns of a cookies.txt line. */
enum {
    DOMAIN,
    SUBDOMAINS,
    PATH,
    SECURE,
    EXPIRY,
    NAME,
    VALUE,
    COLUMNS
};

/* The names that exporters give to a cookie's members, in any letter case. */
static const char *const name_keys[] = {"name", "Name raw", NULL};
static const char *const value_keys[] = {"value", "Content raw", NULL};
static const char *const domain_keys[] = {"domain", "host", "Host raw", NULL};
static const char *const path_keys[] = {"path", "Path raw", NULL};
static const char *const expiry_keys[] = {"expires", "expirationDate", "expiry", "Expires raw",
                                          NULL};
static const char *const secure_keys[] = {"secure", "isSecure", "Send for raw", NULL};
static const char *const http_only_keys[] = {"httpOnly", "isHttpOnly", "HTTP only raw", NULL};
static const char *const host_only_keys[] = {"hostOnly", "This domain only raw", NULL};
static const char *const same_site_keys[] = {"sameSite", "SameSite raw", NULL};
static const char *const session_keys[] = {"session", NULL};
static const char *const list_keys[] = {"cookies", NULL};

/* One cookie as its file spells it. Any member may be NULL. */
typedef struct {
    const char *name, *value, *domain, *path, *expiry, *secure, *http_only, *same_site;
    const char *subdomains, *host_only; /* opposites, of which a format has at most one */
} Spelling;

static bool is_true(const char *text)
{
    return text && sc_text_listed(text, (const char *const[]){"true", "1", "yes", NULL});
}

static bool is_false(const char *text)
{
    return text && sc_text_listed(text, (const char *const[]){"false", "0", "no", NULL});
}

static bool read_expiry(const char *text, gint64 *expires)
{
    char *end;

    *expires = SC_COOKIE_SESSION;
    if (!text || !*text || sc_text_equal_ascii_case(text, "session"))
        return true;

    double number = g_ascii_strtod(text, &end);

    if (*end || !isfinite(number))
        return sc_clock_from_iso(text, expires) || sc_clock_from_http(text, expires);
    if (number > 0)
        *expires = (gint64)MIN(number < LATEST_SECONDS ? number * SC_SECOND_MS : number,
                               (double)(G_MAXINT64 / 2));
    return true;
}

/* Returns the domain with a leading dot if the cookie goes to subdomains too, or NULL if it is
 * no host name. */
static char *read_domain(const Spelling *spelling)
{
    const char *scheme_end = strstr(spelling->domain, "://");
    const char *start = scheme_end ? scheme_end + strlen("://") : spelling->domain;
    g_autofree char *written = g_strstrip(g_ascii_strdown(start, (gssize)strcspn(start, "/")));
    const char *bare = written + (written[0] == '.');
    bool widens = written[0] == '.'
                      ? !is_true(spelling->host_only)
                      : is_true(spelling->subdomains) || is_false(spelling->host_only);

    if (!sc_regex_occurs("^[^\\s,;\"']+$", bare, -1))
        return NULL;
    return g_strconcat(widens && !g_hostname_is_ip_address(bare) ? "." : "", bare, NULL);
}

static bool read_same_site(const char *text, ScCookie *cookie)
{
    g_autofree char *word = g_strstrip(g_strdup(text ? text : ""));

    /* Exporters spell "not set" in several ways, and some give their own numbers. */
    return sc_cookie_set_same_site(cookie, word) ||
           sc_regex_occurs("(?i)^(unspecified|unset|default|null|-?\\d*)$", word, -1);
}

static bool fail_too_many(GError **error)
{
    return sc_fail(error, SC_ERROR_INPUT, "the file holds more than %d cookies or storage items",
                   SC_MAX_CREDENTIALS);
}

static bool add_cookie(ScJar *jar, const Spelling *spelling, GError **error)
{
    if (!spelling->name || !spelling->value || !spelling->domain)
        return sc_fail(error, SC_ERROR_INPUT, "a cookie needs a name, a value and a domain");
    if (sc_regex_occurs("[\\x00-\\x1f;=]", spelling->name, -1) ||
        sc_regex_occurs("[\\x00-\\x1f;]", spelling->value, -1))
        return sc_fail(error, SC_ERROR_INPUT,
                       "a cookie cannot hold a semicolon, tab or line break");

    g_autofree char *domain = read_domain(spelling);

    if (!domain)
        return sc_fail(error, SC_ERROR_INPUT, "the cookie's domain is not a host name");

    g_autoptr(ScCookie) cookie = sc_cookie_new(spelling->name, spelling->value, domain);

    if (!read_expiry(spelling->expiry, &cookie->expires))
        return sc_fail(error, SC_ERROR_INPUT, "the cookie's expiry is not a Unix time or a date");
    if (!read_same_site(spelling->same_site, cookie))
        return sc_fail(error, SC_ERROR_INPUT, "the cookie's sameSite is not Strict, Lax or None");
    g_strstrip(cookie->name);
    g_strstrip(cookie->value);
    sc_cookie_set_path(cookie, spelling->path);
    cookie->secure = is_true(spelling->secure);
    cookie->http_only = is_true(spelling->http_only);
    sc_jar_put(jar, cookie);
    return jar->len <= SC_MAX_CREDENTIALS || fail_too_many(error);
}

static const ScJson *member(const ScJson *object, const char *const *keys)
{
    for (size_t i = 0; sc_json_is(object, SC_JSON_OBJECT) && i < sc_json_length(object); i++) {
        if (sc_text_listed(sc_json_key_at(object, i), keys))
            return sc_json_at(object, i);
    }
    return NULL;
}

static const char *member_text(const ScJson *object, const char *const *keys)
{
    return sc_json_scalar_text(member(object, keys));
}

static bool add_json_cookie(ScJar *jar, const ScJson *object, GError **error)
{
    const char *domain = member_text(object, domain_keys);
    g_autoptr(ScUrl) url = !domain && sc_json_get_string(object, "url")
                               ? sc_url_parse(sc_json_get_string(object, "url"), NULL)
                               : NULL;
    Spelling spelling = {
        .name = member_text(object, name_keys),
        .value = member_text(object, value_keys),
        .domain = url ? url->host : domain,
        .path = member_text(object, path_keys),
        .expiry =
            is_true(member_text(object, session_keys)) ? NULL : member_text(object, expiry_keys),
        .secure = member_text(object, secure_keys),
        .http_only = member_text(object, http_only_keys),
        .same_site = member_text(object, same_site_keys),
        .host_only = member_text(object, host_only_keys),
    };

    return add_cookie(jar, &spelling, error);
}

static bool add_storage(ScCredentials *credentials, const ScJson *origins, GError **error)
{
    for (size_t i = 0; i < sc_json_length(origins); i++) {
        const char *url = sc_json_get_string(sc_json_at(origins, i), "origin");
        const ScJson *items = sc_json_get(sc_json_at(origins, i), "localStorage");
        g_autofree char *origin = url ? sc_url_origin(url) : NULL;

        for (size_t j = 0; origin && j < sc_json_length(items); j++) {
            const char *name = member_text(sc_json_at(items, j), name_keys);
            const char *value = member_text(sc_json_at(items, j), value_keys);

            if (name && value)
                sc_credentials_put(credentials, SC_SECRET_LOCAL_STORAGE, origin, name, value);
            if (credentials->secrets->len > SC_MAX_CREDENTIALS)
                return fail_too_many(error);
        }
    }
    return true;
}

/* The parser's own message may quote the text, which here is secret. */
static ScJson *parse_quietly(const char *text, GError **error)
{
    g_autoptr(GError) fault = NULL;
    ScJson *root = sc_json_parse(text, -1, &fault);

    if (!root)
        sc_fail(error, SC_ERROR_INPUT, "%.*s: this is not valid JSON",
                (int)strcspn(fault->message, ":"), fault->message);
    return root;
}

static bool read_json(ScCredentials *credentials, const char *text, GError **error)
{
    g_autoptr(ScJson) root = parse_quietly(text, error);

    if (!root)
        return false;
    if (member(root, name_keys) && !member(root, list_keys))
        return add_json_cookie(credentials->cookies, root, error);

    const ScJson *list = sc_json_is(root, SC_JSON_ARRAY) ? root : member(root, list_keys);

    if (!sc_json_is(list, SC_JSON_ARRAY))
        return sc_fail(error, SC_ERROR_INPUT, "the JSON holds no list of cookies");
    for (size_t i = 0; i < sc_json_length(list); i++) {
        if (!add_json_cookie(credentials->cookies, sc_json_at(list, i), error)) {
            g_prefix_error(error, "cookie %zu: ", i + 1);
            return false;
        }
    }
    return add_storage(credentials, sc_json_get(root, "origins"), error);
}

/* Pasting through an editor or a secrets store often turns the tabs into spaces. */
static char **split_columns(const char *line)
{
    char **columns = strchr(line, '\t') ? g_strsplit(line, "\t", COLUMNS) : NULL;

    if (!columns) {
        g_autofree char *single_spaced = sc_text_collapse(line, -1);

        columns = g_strsplit(single_spaced, " ", COLUMNS);
    }
    for (char **column = columns; *column; column++)
        g_strstrip(*column);
    return columns;
}

static bool read_line(ScJar *jar, const char *line, GError **error)
{
    bool http_only = g_ascii_strncasecmp(line, HTTP_ONLY_PREFIX, strlen(HTTP_ONLY_PREFIX)) == 0;

    if (!*line || (line[0] == '#' && !http_only))
        return true;

    g_auto(GStrv) columns = split_columns(line + (http_only ? strlen(HTTP_ONLY_PREFIX) : 0));
    guint count = g_strv_length(columns);

    /* An empty value leaves no last column once the line is trimmed. */
    if (count < VALUE || !(is_true(columns[SUBDOMAINS]) || is_false(columns[SUBDOMAINS])) ||
        !(is_true(columns[SECURE]) || is_false(columns[SECURE])))
        return sc_fail(error, SC_ERROR_INPUT,
                       "a cookies.txt line has seven columns with tabs between them: domain, "
                       "TRUE or FALSE, path, TRUE or FALSE, expiry, name and value");

    Spelling spelling = {
        .name = columns[NAME],
        .value = count > VALUE ? columns[VALUE] : "",
        .domain = columns[DOMAIN],
        .path = columns[PATH],
        .expiry = columns[EXPIRY],
        .secure = columns[SECURE],
        .http_only = http_only ? "true" : NULL,
        .subdomains = columns[SUBDOMAINS],
    };

    return add_cookie(jar, &spelling, error);
}

static bool read_lines(ScJar *jar, const char *text, GError **error)
{
    g_autofree char *unix_text = g_strdelimit(sc_text_replace(text, "\r\n", "\n"), "\r", '\n');
    g_auto(GStrv) lines = g_strsplit(unix_text, "\n", -1);

    for (guint i = 0; lines[i]; i++) {
        if (!read_line(jar, g_strstrip(lines[i]), error)) {
            g_prefix_error(error, "line %u: ", i + 1);
            return false;
        }
    }
    return true;
}

static bool read_header(ScJar *jar, const char *text, const char *host, GError **error)
{
    bool is_named = g_ascii_strncasecmp(text, HEADER_PREFIX, strlen(HEADER_PREFIX)) == 0;
    g_auto(GStrv) pairs = g_strsplit(text + (is_named ? strlen(HEADER_PREFIX) : 0), ";", -1);

    for (char **pair = pairs; *pair; pair++) {
        g_auto(GStrv) halves = g_strsplit(g_strstrip(*pair), "=", 2);

        if (*halves &&
            !add_cookie(jar, &(Spelling){.name = halves[0], .value = halves[1], .domain = host},
                        error))
            return false;
    }
    return true;
}

ScCredentials *sc_cookie_file_parse(GBytes *bytes, const char *host, GError **error)
{
    g_autoptr(GBytes) decoded = sc_charset_decode(bytes, NULL);
    g_autoptr(ScCredentials) credentials = sc_credentials_new();
    size_t length;
    const char *data = sc_bytes_data(decoded, &length);
    g_autofree char *text = g_strndup(data, length);
    g_autofree char *trimmed = g_strstrip(g_strdup(text));
    bool read;

    if (strlen(text) < length || strstr(text, "\xef\xbf\xbd"))
        read = sc_fail(error, SC_ERROR_INPUT, "this is not a text file in UTF-8 or UTF-16");
    else if (trimmed[0] == '[' || trimmed[0] == '{')
        read = read_json(credentials, text, error);
    else if (sc_regex_occurs("(?i)^(cookie: *)?[^\\s=#;,]+=[^\\t\\r\\n]*$", trimmed, -1))
        read = read_header(credentials->cookies, trimmed, host, error);
    else
        read = read_lines(credentials->cookies, text, error);

    if (read)
        return g_steal_pointer(&credentials);
    sc_advise(error, EXPORT_ADVICE);
    return NULL;
}
