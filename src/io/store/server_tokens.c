#include "store/server_tokens.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/bytes.h"
#include "base/clock.h"
#include "base/limits.h"
#include "base/text.h"
#include "spec/site.h"
#include "store/cipher.h"
#include "store/private.h"

#define FOLDER "tokens"
#define DIGEST_LENGTH 64
#define TOKEN_BYTES 24
#define MIN_TOKEN_LENGTH 16
#define MAX_FILE_BYTES (64 * SC_KIB)

char *sc_server_token_new(void)
{
    g_autofree char *digits = sc_random_hex(TOKEN_BYTES);

    return g_strconcat("sct_", digits, NULL);
}

/* The file is linked into place, so two servers that start together get the same token. */
static bool make_main_file(const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *draft = g_strdup_printf("%s.%d", path, (int)getpid());
    g_autofree char *token = sc_server_token_new();
    g_autofree char *line = g_strconcat(token, "\n", NULL);

    g_mkdir_with_parents(folder, S_IRWXU);

    bool made =
        sc_file_replace(draft, line, strlen(line), error) &&
        (link(draft, path) == 0 || errno == EEXIST || sc_file_fail("write", path, errno, error));

    unlink(draft);
    return made || sc_advise(error, "put a long random text in " SC_TOKEN_VARIABLE);
}

static char *read_main_file(const char *path, GError **error)
{
    if (!g_file_test(path, G_FILE_TEST_EXISTS) && !make_main_file(path, error))
        return NULL;

    g_autoptr(GBytes) bytes = sc_file_read(path, MAX_FILE_BYTES, error);
    size_t length = 0;
    const char *text = sc_bytes_data(bytes, &length);
    size_t mark = sc_text_bom_length(text, length);

    return bytes ? g_strndup(text + mark, length - mark) : NULL;
}

char *sc_server_token_main(char **path, GError **error)
{
    const char *given = g_getenv(SC_TOKEN_VARIABLE);

    *path = given && *given ? NULL
                            : g_build_filename(g_get_user_config_dir(), "sitecall", "token", NULL);

    g_autofree char *token = *path ? read_main_file(*path, error) : g_strdup(given);

    if (!token || strlen(g_strstrip(token)) >= MIN_TOKEN_LENGTH)
        return g_steal_pointer(&token);
    sc_fail(error, SC_ERROR_INPUT, "the token in %s is shorter than %d characters",
            *path ? *path : SC_TOKEN_VARIABLE, MIN_TOKEN_LENGTH);
    sc_advise(error, "put a long random text there, such as `openssl rand -hex 24` prints");
    return NULL;
}

static char *record_path(const ScStore *store, const char *digest)
{
    return g_build_filename(sc_store_home(store), FOLDER, digest, NULL);
}

ScJson *sc_server_tokens_find(ScStore *store, const char *digest)
{
    g_autofree char *path = record_path(store, digest);
    g_autoptr(GBytes) bytes = sc_file_read(path, MAX_FILE_BYTES, NULL);
    g_autoptr(ScJson) record = bytes ? sc_json_parse_bytes(bytes, NULL) : NULL;

    return sc_json_get_string(record, "name") ? g_steal_pointer(&record) : NULL;
}

/* Returns the records by their digests. */
static ScJson *read_all(ScStore *store, GError **error)
{
    g_autofree char *folder = record_path(store, NULL);
    g_autoptr(GPtrArray) files = sc_folder_names(folder, error);
    ScJson *records = files ? sc_json_new_object() : NULL;

    for (guint i = 0; files && i < files->len; i++) {
        const char *digest = files->pdata[i];
        g_autoptr(ScJson) record =
            strlen(digest) == DIGEST_LENGTH ? sc_server_tokens_find(store, digest) : NULL;

        sc_json_set(records, digest, record);
    }
    return records;
}

static bool is_named(const ScJson *records, size_t index, const char *name)
{
    return sc_text_equal_ascii_case(sc_json_get_string(sc_json_at(records, index), "name"), name);
}

ScJson *sc_server_tokens_list(ScStore *store, GError **error)
{
    g_autoptr(ScJson) records = read_all(store, error);
    ScJson *list = records ? sc_json_new_array() : NULL;

    for (size_t i = 0; i < sc_json_length(records); i++)
        sc_json_append(list, sc_json_at(records, i));
    return list;
}

static bool check_new_name(ScStore *store, const char *name, GError **error)
{
    g_autoptr(ScJson) records = read_all(store, error);

    if (!records)
        return false;
    if (!sc_site_name_check(name, NULL))
        return sc_fail(error, SC_ERROR_INPUT, "a token's name is a short word, as a site's is");
    for (size_t i = 0; i < sc_json_length(records); i++) {
        if (is_named(records, i, name)) {
            sc_fail(error, SC_ERROR_INPUT, "there is a token named %s already", name);
            return sc_advise(error, "choose another name, or run `sitecall token revoke %s`", name);
        }
    }
    return true;
}

char *sc_server_tokens_add(ScStore *store, const char *name, char **sites, bool read_only,
                           GError **error)
{
    g_autofree char *folder =
        check_new_name(store, name, error) ? sc_store_folder(store, FOLDER, error) : NULL;

    if (!folder)
        return NULL;

    g_autofree char *token = sc_server_token_new();
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, token, -1);
    g_autofree char *path = record_path(store, digest);
    g_autofree char *now = sc_clock_to_iso(sc_clock_now());
    g_autoptr(ScJson) record = sc_json_new_object();

    sc_json_set_string(record, "name", name);
    if (sites)
        sc_json_set_strv(record, "sites", (const char *const *)sites);
    sc_json_set_boolean(record, "readOnly", read_only);
    sc_json_set_string(record, "createdAt", now);

    g_autofree char *text = sc_json_to_string(record);

    return sc_file_replace(path, text, strlen(text), error) ? g_steal_pointer(&token) : NULL;
}

bool sc_server_tokens_revoke(ScStore *store, const char *name, GError **error)
{
    g_autoptr(ScJson) records = read_all(store, error);
    bool found = false;

    for (size_t i = 0; i < sc_json_length(records); i++) {
        g_autofree char *path = record_path(store, sc_json_key_at(records, i));

        if (!is_named(records, i, name))
            continue;
        if (!sc_file_remove(path, error))
            return false;
        found = true;
    }
    if (found || !records)
        return found;
    sc_fail(error, SC_ERROR_UNKNOWN, "there is no token of that name");
    return sc_advise(error, "run `sitecall token list` to see the names");
}
