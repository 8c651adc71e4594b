#include "session/profile_cookies.h"

#include <sqlite3.h>
#include <string.h>
#include <sys/stat.h>

#include "base/bytes.h"
#include "base/clock.h"
#include "base/limits.h"
#include "base/text.h"
#include "browser/scratch.h"
#include "session/evidence.h"
#include "session/mozlz4.h"
#include "store/store.h"

#define MAX_FILE_BYTES (256 * SC_MIB)
#define COPY_TRIES 5
#define CHROMIUM_EPOCH_MS 11644473600000 /* from 1601 to 1970 */
#define CHROMIUM_HASHES_HOST_SINCE 24
#define FIREFOX_MILLISECONDS_SINCE 16

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3, sqlite3_close)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)

typedef struct {
    const ScBrowserProfile *profile;
    const ScCookieSearch *search;
    gint64 version; /* of the database's layout */
    ScJar *jar;
    int unreadable;
} Reading;

/* Copies `source` with that suffix, and returns its bytes. */
static GBytes *copy_file(const char *source, const char *copy, const char *suffix, GError **error)
{
    g_autofree char *from = g_strconcat(source, suffix, NULL);
    g_autofree char *to = g_strconcat(copy, suffix, NULL);
    /* The files beside a database come and go, and an empty one means the same as none. */
    g_autoptr(GBytes) bytes = sc_file_read(from, MAX_FILE_BYTES, *suffix ? NULL : error);
    size_t length;

    if (!bytes && *suffix)
        bytes = g_bytes_new(NULL, 0);

    const char *data = sc_bytes_data(bytes, &length);

    return bytes && sc_file_replace(to, data, length, error) ? g_steal_pointer(&bytes) : NULL;
}

/* The database is read from a copy, since the browser locks it. The newest cookies may be only in
 * the files beside it, and those fit the copy only if the database has not changed meanwhile. */
static char *copy_database(const char *source, const ScScratch *scratch, GError **error)
{
    g_autofree char *copy = g_build_filename(scratch->path, "cookies", NULL);

    for (int tries = 0; tries < COPY_TRIES; tries++) {
        g_autoptr(GBytes) before = copy_file(source, copy, "", error);
        g_autoptr(GBytes) log = before ? copy_file(source, copy, "-wal", error) : NULL;
        g_autoptr(GBytes) journal = log ? copy_file(source, copy, "-journal", error) : NULL;
        g_autoptr(GBytes) after = journal ? sc_file_read(source, MAX_FILE_BYTES, error) : NULL;

        if (!after)
            return NULL;
        if (g_bytes_equal(before, after))
            break;
    }
    return g_steal_pointer(&copy);
}

/* Returns a column's index, or -1. Browser versions add columns and reorder them. */
static int column(sqlite3_stmt *row, const char *name)
{
    for (int i = 0; i < sqlite3_column_count(row); i++) {
        if (sc_text_equal(sqlite3_column_name(row, i), name))
            return i;
    }
    return -1;
}

static const char *text_of(sqlite3_stmt *row, const char *name)
{
    int index = column(row, name);
    const unsigned char *text = index < 0 ? NULL : sqlite3_column_text(row, index);

    return text ? (const char *)text : "";
}

static gint64 integer_of(sqlite3_stmt *row, const char *name)
{
    int index = column(row, name);

    return index < 0 ? 0 : sqlite3_column_int64(row, index);
}

static ScCookie *cookie_at(const char *name, const char *value, const char *domain,
                           const char *path)
{
    ScCookie *cookie = sc_cookie_new(name, value, domain);

    sc_cookie_set_path(cookie, path);
    return cookie;
}

/* Both browsers count Lax as 1 and Strict as 2. */
static void set_same_site(ScCookie *cookie, gint64 number)
{
    if (number == 1 || number == 2)
        sc_cookie_set_same_site(cookie, number == 1 ? "Lax" : "Strict");
}

static bool is_wanted(const Reading *reading, const char *domain)
{
    return domain && *domain &&
           sc_evidence_site_has_domain(domain, reading->search->site, reading->search->url);
}

static char *chromium_value(const Reading *reading, sqlite3_stmt *row, const char *host)
{
    int index = column(row, "encrypted_value");
    const void *blob = index < 0 ? NULL : sqlite3_column_blob(row, index);

    if (!blob)
        return g_strdup(text_of(row, "value"));

    g_autoptr(GBytes) encrypted = g_bytes_new(blob, (size_t)sqlite3_column_bytes(row, index));

    return sc_keyring_decrypt(reading->search->keyring, reading->profile, encrypted,
                              reading->version >= CHROMIUM_HASHES_HOST_SINCE ? host : NULL);
}

static void read_chromium_row(Reading *reading, sqlite3_stmt *row)
{
    const char *host = text_of(row, "host_key");
    const char *partition = text_of(row, "top_frame_site_key");
    g_autoptr(ScUrl) embedder = *partition ? sc_url_parse(partition, NULL) : NULL;
    gint64 expiry = integer_of(row, "expires_utc") / G_TIME_SPAN_MILLISECOND;

    /* A partitioned cookie that was set inside another site's page is not the user's login. */
    if (!is_wanted(reading, host) || (embedder && !is_wanted(reading, embedder->host)) ||
        (expiry > 0 && expiry - CHROMIUM_EPOCH_MS <= sc_clock_now()))
        return;

    g_autofree char *value = chromium_value(reading, row, host);

    if (!value) {
        reading->unreadable++;
        return;
    }

    g_autoptr(ScCookie) cookie = cookie_at(text_of(row, "name"), value, host, text_of(row, "path"));

    cookie->expires = expiry > 0 ? expiry - CHROMIUM_EPOCH_MS : SC_COOKIE_SESSION;
    cookie->secure = integer_of(row, "is_secure");
    cookie->http_only = integer_of(row, "is_httponly");
    cookie->partition = embedder ? g_strdup(partition) : NULL;
    set_same_site(cookie, integer_of(row, "samesite"));
    sc_jar_put(reading->jar, cookie);
}

/* Returns the site of a partition that Firefox writes as "(https,shop.test)", if it is wanted. */
static char *own_partition(const Reading *reading, const char *key)
{
    g_auto(GStrv) parts = g_strsplit_set(key ? key : "", "(,)", -1);

    if (g_strv_length(parts) != 4 || !is_wanted(reading, parts[2]))
        return NULL;
    return g_strconcat(parts[1], "://", parts[2], NULL);
}

static void read_firefox_row(Reading *reading, sqlite3_stmt *row)
{
    const char *host = text_of(row, "host");
    gint64 unit = reading->version >= FIREFOX_MILLISECONDS_SINCE ? 1 : SC_SECOND_MS;
    const char *attributes = text_of(row, "originAttributes");
    g_autofree char *key =
        strchr(attributes, '&') ? NULL : sc_form_value(attributes, -1, "^partitionKey");
    g_autofree char *partition = own_partition(reading, key);

    /* A container, or another site's partition, may hold another account. */
    if (!is_wanted(reading, host) || (*attributes && !partition))
        return;

    g_autoptr(ScCookie) cookie =
        cookie_at(text_of(row, "name"), text_of(row, "value"), host, text_of(row, "path"));

    cookie->expires = CLAMP(integer_of(row, "expiry"), 0, G_MAXINT64 / SC_SECOND_MS / 2) * unit;
    cookie->secure = integer_of(row, "isSecure");
    cookie->http_only = integer_of(row, "isHttpOnly");
    cookie->partition = g_steal_pointer(&partition);
    set_same_site(cookie, integer_of(row, "sameSite"));
    if (sc_cookie_is_live(cookie, sc_clock_now()))
        sc_jar_put(reading->jar, cookie);
}

/* Firefox keeps the cookies that end with the browser in its session file, and only there. */
static bool read_firefox_session(Reading *reading, GError **error)
{
    g_autofree char *path = g_build_filename(reading->profile->folder, "sessionstore-backups",
                                             "recovery.jsonlz4", NULL);
    g_autoptr(GBytes) packed = sc_file_read(path, MAX_FILE_BYTES, NULL);
    g_autoptr(GError) fault = NULL;
    g_autoptr(GBytes) text = packed ? sc_mozlz4_decompress(packed, MAX_FILE_BYTES, &fault) : NULL;
    g_autoptr(ScJson) session = text ? sc_json_parse_bytes(text, NULL) : NULL;
    const ScJson *cookies = sc_json_get(session, "cookies");

    if (fault) {
        g_propagate_error(error, g_steal_pointer(&fault));
        return false;
    }
    for (size_t i = 0; i < sc_json_length(cookies); i++) {
        const ScJson *entry = sc_json_at(cookies, i);
        const char *host = sc_json_get_string(entry, "host");
        const char *name = sc_json_get_string(entry, "name");
        const char *value = sc_json_get_string(entry, "value");
        const ScJson *attributes = sc_json_get(entry, "originAttributes");
        const char *key = sc_json_get_string(attributes, "partitionKey");
        g_autofree char *partition = own_partition(reading, key);

        if (!name || !value || !is_wanted(reading, host) || (key && *key && !partition) ||
            sc_json_get_integer(attributes, "userContextId", 0) != 0)
            continue;

        g_autoptr(ScCookie) cookie =
            cookie_at(name, value, host, sc_json_get_string(entry, "path"));

        cookie->secure = sc_json_get_boolean(entry, "secure");
        cookie->http_only = sc_json_get_boolean(entry, "httponly");
        cookie->partition = g_steal_pointer(&partition);
        sc_jar_put(reading->jar, cookie);
    }
    return true;
}

static gint64 read_version(sqlite3 *database, const char *sql)
{
    g_autoptr(sqlite3_stmt) row = NULL;

    sqlite3_prepare_v2(database, sql, -1, &row, NULL);
    return row && sqlite3_step(row) == SQLITE_ROW ? sqlite3_column_int64(row, 0) : 0;
}

static bool read_database(Reading *reading, const char *path, GError **error)
{
    bool is_chromium = reading->profile->keyring_name != NULL;
    g_autoptr(sqlite3) database = NULL;
    g_autoptr(sqlite3_stmt) row = NULL;
    int status = sqlite3_open_v2(path, &database, SQLITE_OPEN_READWRITE, NULL);

    if (status == SQLITE_OK) {
        reading->version =
            read_version(database, is_chromium ? "SELECT value FROM meta WHERE key = 'version'"
                                               : "PRAGMA user_version");
        status = sqlite3_prepare_v2(
            database, is_chromium ? "SELECT * FROM cookies" : "SELECT * FROM moz_cookies", -1, &row,
            NULL);
    }
    while (row && (status = sqlite3_step(row)) == SQLITE_ROW)
        (is_chromium ? read_chromium_row : read_firefox_row)(reading, row);
    if (status == SQLITE_DONE)
        return true;
    sc_fail(error, SC_ERROR_FAILED, "cannot read the cookies of %s: %s", reading->profile->id,
            sqlite3_errmsg(database));
    return sc_advise(error, "close that browser and try again, or sign in with --window");
}

ScJar *sc_profile_read_cookies(const ScBrowserProfile *profile, const ScCookieSearch *search,
                               int *unreadable, GError **error)
{
    g_autofree char *source = sc_profile_cookie_file(profile);
    g_autoptr(ScScratch) scratch = sc_scratch_new(search->home, error);
    g_autofree char *copy =
        scratch ? copy_database(source ? source : profile->folder, scratch, error) : NULL;
    g_autoptr(GPtrArray) jar = sc_jar_new();
    Reading reading = {.profile = profile, .search = search, .jar = jar};

    if (!copy || !read_database(&reading, copy, error))
        return NULL;
    if (!profile->keyring_name && !read_firefox_session(&reading, error))
        return NULL;
    *unreadable = reading.unreadable;
    return g_steal_pointer(&jar);
}
