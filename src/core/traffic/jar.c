#include "traffic/jar.h"

#include <string.h>

#include "base/clock.h"
#include "base/text.h"

/* A browser's limits (RFC 6265bis, 5.5 and 5.6). */
#define MAX_COOKIE_BYTES 4096
#define MAX_COOKIES_PER_DOMAIN 180
#define MAX_COOKIES 3300
#define MAX_LIFETIME_MS (400 * SC_DAY_MS)

#define LONG_AGO 0

ScCookie *sc_cookie_new(const char *name, const char *value, const char *domain)
{
    ScCookie *cookie = g_new0(ScCookie, 1);

    cookie->name = g_strdup(name);
    cookie->value = g_strdup(value);
    cookie->domain = g_ascii_strdown(domain, -1);
    cookie->path = g_strdup("/");
    cookie->expires = SC_COOKIE_SESSION;
    return cookie;
}

ScCookie *sc_cookie_copy(const ScCookie *cookie)
{
    ScCookie *copy = g_memdup2(cookie, sizeof *cookie);

    copy->name = g_strdup(cookie->name);
    copy->value = g_strdup(cookie->value);
    copy->domain = g_strdup(cookie->domain);
    copy->path = g_strdup(cookie->path);
    copy->same_site = g_strdup(cookie->same_site);
    copy->partition = g_strdup(cookie->partition);
    return copy;
}

void sc_cookie_free(ScCookie *cookie)
{
    if (!cookie)
        return;
    g_free(cookie->name);
    g_free(cookie->value);
    g_free(cookie->domain);
    g_free(cookie->path);
    g_free(cookie->same_site);
    g_free(cookie->partition);
    g_free(cookie);
}

bool sc_cookie_is_live(const ScCookie *cookie, gint64 now)
{
    return cookie->expires == SC_COOKIE_SESSION || cookie->expires > now;
}

static void replace_text(char **text, char *replacement)
{
    g_free(*text);
    *text = replacement;
}

static const char *bare_domain(const char *domain)
{
    return domain + (*domain == '.');
}

/* RFC 6265, 5.1.3. `domain` has no leading dot. */
static bool is_within_domain(const char *host, const char *domain)
{
    if (sc_text_equal(host, domain))
        return true;
    return g_str_has_suffix(host, domain) && host[strlen(host) - strlen(domain) - 1] == '.' &&
           !g_hostname_is_ip_address(host);
}

/* Browsers treat loopback addresses as secure, even over plain HTTP. */
static bool is_secure(const ScUrl *url)
{
    return sc_text_equal(url->scheme, "https") || sc_host_is_loopback(url->host);
}

static bool has_control_character(const char *text)
{
    for (; *text; text++) {
        if (g_ascii_iscntrl(*text) && *text != '\t')
            return true;
    }
    return false;
}

void sc_cookie_set_path(ScCookie *cookie, const char *path)
{
    if (path && *path == '/')
        replace_text(&cookie->path, g_strdup(path));
}

bool sc_cookie_set_same_site(ScCookie *cookie, const char *spelling)
{
    static const struct {
        const char *spelling, *name;
    } names[] = {
        {"strict", "Strict"}, {"lax", "Lax"}, {"none", "None"}, {"no_restriction", "None"}};

    g_clear_pointer(&cookie->same_site, g_free);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (sc_text_equal_ascii_case(spelling, names[i].spelling))
            cookie->same_site = g_strdup(names[i].name);
    }
    return cookie->same_site != NULL;
}

/* RFC 6265, 5.1.4. */
static char *default_path(const ScUrl *url)
{
    const char *slash = strrchr(url->path, '/');

    return slash == url->path ? g_strdup("/") : g_strndup(url->path, (size_t)(slash - url->path));
}

static bool parse_max_age(const char *text, gint64 now, gint64 *expires)
{
    char *end;
    gint64 seconds = g_ascii_strtoll(text, &end, 10);

    if (end == text || *end)
        return false;
    seconds = MIN(seconds, MAX_LIFETIME_MS / SC_SECOND_MS);
    *expires = seconds > 0 ? now + seconds * SC_SECOND_MS : LONG_AGO;
    return true;
}

/* Cuts "name=value" in two, in place, and returns the value; NULL if there is no "=". */
static char *split_pair(char *pair)
{
    char *equals = strchr(pair, '=');

    if (equals)
        *equals = '\0';
    g_strstrip(pair);
    return equals ? g_strstrip(equals + 1) : NULL;
}

static char *site_of(const ScUrl *url)
{
    g_autofree char *domain = sc_host_registrable_domain(url->host);

    return g_uri_join(G_URI_FLAGS_ENCODED, url->scheme, NULL, domain, -1, "", NULL, NULL);
}

/* RFC 6265, 5.2. Returns the Domain attribute, borrowed from `attributes`, or NULL. */
static const char *read_attributes(ScCookie *cookie, char **attributes, const ScUrl *url,
                                   gint64 now)
{
    const char *domain = NULL;
    bool has_max_age = false;

    for (; *attributes; attributes++) {
        const char *name = *attributes;
        const char *value = split_pair(*attributes);
        gint64 date;

        if (sc_text_equal_ascii_case(name, "secure"))
            cookie->secure = true;
        else if (sc_text_equal_ascii_case(name, "httponly"))
            cookie->http_only = true;
        else if (sc_text_equal_ascii_case(name, "partitioned"))
            replace_text(&cookie->partition, site_of(url));
        else if (!value)
            continue;
        else if (sc_text_equal_ascii_case(name, "max-age"))
            has_max_age |= parse_max_age(value, now, &cookie->expires);
        else if (sc_text_equal_ascii_case(name, "domain") && *bare_domain(value))
            domain = bare_domain(value);
        else if (sc_text_equal_ascii_case(name, "path"))
            sc_cookie_set_path(cookie, value);
        else if (sc_text_equal_ascii_case(name, "samesite"))
            sc_cookie_set_same_site(cookie, value);
        else if (sc_text_equal_ascii_case(name, "expires") && !has_max_age &&
                 sc_clock_from_http(value, &date))
            cookie->expires = CLAMP(date, LONG_AGO, now + MAX_LIFETIME_MS);
    }
    return domain;
}

/* RFC 6265, 5.3, steps 5 and 6. False if the host may not set cookies for that domain. */
static bool widen_to_domain(ScCookie *cookie, const char *attribute, const char *host)
{
    g_autofree char *domain = g_ascii_strdown(attribute, -1);

    if (g_hostname_is_ip_address(host) || sc_host_is_public_suffix(domain))
        return sc_text_equal(domain, host);
    replace_text(&cookie->domain, g_strconcat(".", domain, NULL));
    return is_within_domain(host, domain);
}

static bool has_prefix(const ScCookie *cookie, const char *prefix)
{
    return g_ascii_strncasecmp(cookie->name, prefix, strlen(prefix)) == 0;
}

/* RFC 6265bis, 4.1.3. */
static bool keeps_prefix_promise(const ScCookie *cookie)
{
    if (has_prefix(cookie, "__Host-"))
        return cookie->secure && *cookie->domain != '.' && sc_text_equal(cookie->path, "/");
    return cookie->secure || !has_prefix(cookie, "__Secure-");
}

/* Returns NULL for a cookie that a browser would reject from `url`. */
static ScCookie *parse_set_cookie(const char *set_cookie, const ScUrl *url, gint64 now)
{
    g_auto(GStrv) parts = g_strsplit(set_cookie, ";", -1);

    if (!parts[0] || has_control_character(set_cookie))
        return NULL;

    const char *value = split_pair(parts[0]);
    g_autoptr(ScCookie) cookie =
        value ? sc_cookie_new(parts[0], value, url->host) : sc_cookie_new("", parts[0], url->host);
    size_t size = strlen(cookie->name) + strlen(cookie->value);

    replace_text(&cookie->path, default_path(url));

    const char *domain = read_attributes(cookie, parts + 1, url, now);

    if (size == 0 || size > MAX_COOKIE_BYTES || (cookie->secure && !is_secure(url)))
        return NULL;
    if ((domain && !widen_to_domain(cookie, domain, url->host)) || !keeps_prefix_promise(cookie))
        return NULL;
    return g_steal_pointer(&cookie);
}

static ScCookie *cookie_from_json(const ScJson *object)
{
    const char *name = sc_json_get_string(object, "name");
    const char *value = sc_json_get_string(object, "value");
    const char *domain = sc_json_get_string(object, "domain");
    double expires = sc_json_double(sc_json_get(object, "expires"), -1) * SC_SECOND_MS;

    if (!name || !value || !domain || !*bare_domain(domain))
        return NULL;

    ScCookie *cookie = sc_cookie_new(name, value, domain);

    sc_cookie_set_path(cookie, sc_json_get_string(object, "path"));
    /* Rounded, so that a time survives being written in seconds. */
    if (expires >= 0)
        cookie->expires = (gint64)MIN(expires + 0.5, (double)(G_MAXINT64 / 2));
    cookie->secure = sc_json_get_boolean(object, "secure");
    cookie->http_only = sc_json_get_boolean(object, "httpOnly");
    sc_cookie_set_same_site(cookie, sc_json_get_string(object, "sameSite"));
    cookie->partition =
        g_strdup(sc_json_get_string(sc_json_get(object, "partitionKey"), "topLevelSite"));
    return cookie;
}

/* Without its key, a browser would keep the cookie beside the site's next one, and send both. */
static void write_partition(ScJson *object, const ScCookie *cookie)
{
    g_autofree char *site = sc_url_domain(cookie->partition);
    ScJson *key = sc_json_set_object(object, "partitionKey");

    sc_json_set_string(key, "topLevelSite", cookie->partition);
    sc_json_set_boolean(key, "hasCrossSiteAncestor",
                        !site || !is_within_domain(bare_domain(cookie->domain), site));
}

ScJson *sc_cookie_to_json(const ScCookie *cookie)
{
    ScJson *object = sc_json_new_object();
    bool lasts = cookie->expires != SC_COOKIE_SESSION;

    sc_json_set_string(object, "name", cookie->name);
    sc_json_set_string(object, "value", cookie->value);
    sc_json_set_string(object, "domain", cookie->domain);
    sc_json_set_string(object, "path", cookie->path);
    sc_json_set_double(object, "expires", lasts ? (double)cookie->expires / SC_SECOND_MS : -1);
    sc_json_set_boolean(object, "httpOnly", cookie->http_only);
    sc_json_set_boolean(object, "secure", cookie->secure);
    sc_json_set_string(object, "sameSite", cookie->same_site);
    if (cookie->partition && cookie->secure)
        write_partition(object, cookie);
    return object;
}

ScJar *sc_jar_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)sc_cookie_free);
}

ScJar *sc_jar_copy(const ScJar *jar)
{
    ScJar *copy = sc_jar_new();

    for (guint i = 0; i < jar->len; i++)
        g_ptr_array_add(copy, sc_cookie_copy(jar->pdata[i]));
    return copy;
}

/* Returns the element of the jar that has the same name, domain and path, or NULL. */
static ScCookie **find_place(const ScJar *jar, const ScCookie *cookie)
{
    for (guint i = 0; i < jar->len; i++) {
        const ScCookie *held = jar->pdata[i];

        if (sc_text_equal(held->name, cookie->name) &&
            sc_text_equal(held->domain, cookie->domain) && sc_text_equal(held->path, cookie->path))
            return (ScCookie **)&jar->pdata[i];
    }
    return NULL;
}

const ScCookie *sc_jar_find_same(const ScJar *jar, const ScCookie *cookie)
{
    ScCookie **place = find_place(jar, cookie);

    return place ? *place : NULL;
}

void sc_jar_put(ScJar *jar, const ScCookie *cookie)
{
    ScCookie **place = find_place(jar, cookie);
    ScCookie *copy = sc_cookie_copy(cookie);

    if (!place) {
        g_ptr_array_add(jar, copy);
        return;
    }
    sc_cookie_free(*place);
    *place = copy;
}

/* RFC 6265, 5.3. A NULL `domain` stands for the whole jar. */
static void evict_one_if_over(ScJar *jar, const char *domain, guint limit, gint64 now)
{
    guint count = 0, victim = 0;

    for (guint i = 0; jar->len > limit && i < jar->len; i++) {
        const ScCookie *cookie = jar->pdata[i];

        if (domain && !sc_text_equal(cookie->domain, domain))
            continue;
        if (count++ == 0 || !sc_cookie_is_live(cookie, now))
            victim = i;
    }
    if (count > limit)
        g_ptr_array_remove_index(jar, victim);
}

void sc_jar_put_evicting(ScJar *jar, const ScCookie *cookie, gint64 now)
{
    sc_jar_put(jar, cookie);
    evict_one_if_over(jar, cookie->domain, MAX_COOKIES_PER_DOMAIN, now);
    evict_one_if_over(jar, NULL, MAX_COOKIES, now);
}

void sc_jar_put_json(ScJar *jar, const ScJson *cookies)
{
    for (size_t i = 0; i < sc_json_length(cookies); i++) {
        g_autoptr(ScCookie) cookie = cookie_from_json(sc_json_at(cookies, i));

        if (cookie)
            sc_jar_put(jar, cookie);
    }
}

bool sc_jar_holds(const ScJar *jar, const ScCookie *cookie)
{
    for (guint i = 0; i < jar->len; i++) {
        const ScCookie *held = jar->pdata[i];

        if (sc_text_equal(held->name, cookie->name) && sc_text_equal(held->value, cookie->value))
            return true;
    }
    return false;
}

const ScCookie *sc_cookies_find(const GPtrArray *cookies, const char *name)
{
    for (guint i = 0; i < cookies->len; i++) {
        const ScCookie *cookie = cookies->pdata[i];

        if (sc_text_equal(cookie->name, name))
            return cookie;
    }
    return NULL;
}

void sc_jar_receive(ScJar *jar, const ScResponse *response, gint64 now)
{
    g_autoptr(ScUrl) url = sc_url_parse(response->url, NULL);

    for (guint i = 0; url && i < response->headers->len; i++) {
        const ScHeader *header = response->headers->pdata[i];

        if (!sc_text_equal(header->name, "set-cookie"))
            continue;

        g_autoptr(ScCookie) cookie = parse_set_cookie(header->value, url, now);

        if (cookie)
            sc_jar_put_evicting(jar, cookie, now);
    }
}

/* RFC 6265, 5.1.4. */
static bool is_within_path(const char *path, const char *cookie_path)
{
    size_t length = strlen(cookie_path);

    return g_str_has_prefix(path, cookie_path) &&
           (!path[length] || path[length] == '/' || g_str_has_suffix(cookie_path, "/"));
}

static bool goes_to(const ScCookie *cookie, const ScUrl *url)
{
    bool host_fits = *cookie->domain == '.' ? is_within_domain(url->host, cookie->domain + 1)
                                            : sc_text_equal(url->host, cookie->domain);

    return host_fits && is_within_path(url->path, cookie->path) &&
           (!cookie->secure || is_secure(url));
}

static int longer_path_first(const void *one, const void *other)
{
    const ScCookie *first = *(const ScCookie *const *)one;
    const ScCookie *second = *(const ScCookie *const *)other;

    return (int)strlen(second->path) - (int)strlen(first->path);
}

GPtrArray *sc_jar_select(const ScJar *jar, const ScUrl *url, gint64 now)
{
    GPtrArray *selected = g_ptr_array_new();

    for (guint i = 0; i < jar->len; i++) {
        if (sc_cookie_is_live(jar->pdata[i], now) && goes_to(jar->pdata[i], url))
            g_ptr_array_add(selected, jar->pdata[i]);
    }
    /* The sort is stable, so equal paths stay oldest first (RFC 6265, 5.4). */
    g_ptr_array_sort(selected, longer_path_first);
    return selected;
}

char *sc_jar_header(const ScJar *jar, const ScUrl *url, gint64 now)
{
    g_autoptr(GPtrArray) selected = sc_jar_select(jar, url, now);

    if (selected->len == 0)
        return NULL;

    GString *header = g_string_new(NULL);

    for (guint i = 0; i < selected->len; i++) {
        const ScCookie *cookie = selected->pdata[i];

        g_string_append_printf(header, "%s%s%s%s", i ? "; " : "", cookie->name,
                               *cookie->name ? "=" : "", cookie->value);
    }
    return g_string_free(header, FALSE);
}

static bool is_readable_on_site(const ScCookie *cookie, const ScUrl *url)
{
    g_autofree char *site = sc_host_registrable_domain(url->host);

    return !cookie->http_only && (!cookie->secure || is_secure(url)) &&
           is_within_domain(bare_domain(cookie->domain), site);
}

const ScCookie *sc_jar_find(const ScJar *jar, const char *name, const ScUrl *url, gint64 now)
{
    g_autoptr(GPtrArray) selected = sc_jar_select(jar, url, now);

    const ScCookie *sent = sc_cookies_find(selected, name);

    if (sent)
        return sent;
    for (guint i = 0; i < jar->len; i++) {
        const ScCookie *cookie = jar->pdata[i];

        if (sc_text_equal(cookie->name, name) && sc_cookie_is_live(cookie, now) &&
            is_readable_on_site(cookie, url))
            return cookie;
    }
    return NULL;
}

static bool same_content(const ScCookie *one, const ScCookie *other)
{
    return sc_text_equal(one->value, other->value) && one->expires == other->expires &&
           one->secure == other->secure && one->http_only == other->http_only &&
           sc_text_equal(one->same_site, other->same_site) &&
           sc_text_equal(one->partition, other->partition);
}

ScJar *sc_jar_changes(const ScJar *before, const ScJar *after)
{
    ScJar *changes = sc_jar_new();

    for (guint i = 0; i < after->len; i++) {
        ScCookie **earlier = find_place(before, after->pdata[i]);

        if (!earlier || !same_content(*earlier, after->pdata[i]))
            g_ptr_array_add(changes, sc_cookie_copy(after->pdata[i]));
    }
    for (guint i = 0; i < before->len; i++) {
        if (find_place(after, before->pdata[i]))
            continue;

        ScCookie *gone = sc_cookie_copy(before->pdata[i]);

        gone->expires = LONG_AGO;
        g_ptr_array_add(changes, gone);
    }
    return changes;
}
