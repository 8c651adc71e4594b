#include "store/signing_key.h"

#include <string.h>

#include "base/bytes.h"
#include "base/clock.h"
#include "base/limits.h"
#include "store/seal.h"
#include "json/json.h"

#define FILE_NAME "key.json"
#define MAX_FILE_BYTES (16 * SC_KIB)
#define PLAIN_KEY "privateKey"
#define SEALED_KEY "encryptedKey"

char *sc_signing_key_path(const ScStore *store)
{
    return g_build_filename(sc_store_home(store), FILE_NAME, NULL);
}

static bool write_file(ScStore *store, ScJson *file, const char *private_key, GError **error)
{
    g_autoptr(GBytes) plain = sc_bytes_from_text(private_key);
    g_autoptr(GBytes) sealed = sc_seal(store, FILE_NAME, plain, error);

    if (!sealed)
        return false;

    g_autofree char *path = sc_signing_key_path(store);
    g_autofree char *encoded =
        g_base64_encode(g_bytes_get_data(sealed, NULL), g_bytes_get_size(sealed));

    sc_json_remove(file, PLAIN_KEY);
    sc_json_set_string(file, SEALED_KEY, encoded);

    g_autofree char *text = sc_json_to_pretty(file);

    return sc_file_replace(path, text, strlen(text), error);
}

bool sc_signing_key_save(ScStore *store, const char *public_key, const char *private_key,
                         GError **error)
{
    g_autoptr(ScJson) file = sc_json_new_object();
    g_autofree char *now = sc_clock_to_iso(sc_clock_now());

    sc_json_set_string(file, "publicKey", public_key);
    sc_json_set_string(file, "createdAt", now);
    return write_file(store, file, private_key, error);
}

/* Returns JSON null for a file that is not JSON. */
static ScJson *read_file(const ScStore *store, GError **error)
{
    g_autofree char *path = sc_signing_key_path(store);
    g_autoptr(GBytes) bytes = sc_file_read(path, MAX_FILE_BYTES, error);
    ScJson *file = bytes ? sc_json_parse_bytes(bytes, NULL) : NULL;

    return bytes && !file ? sc_json_new_null() : file;
}

bool sc_signing_key_seal(ScStore *store, GError **error)
{
    g_autoptr(ScJson) file = read_file(store, NULL);
    g_autoptr(ScJson) copy = file ? sc_json_copy(file) : NULL;
    const char *plain = sc_json_get_string(file, PLAIN_KEY);

    return !plain || write_file(store, copy, plain, error);
}

char *sc_signing_key_load(ScStore *store, GError **error)
{
    /* A plain file may also come from a backup, long after the home was upgraded. */
    g_autoptr(ScJson) file = sc_signing_key_seal(store, error) ? read_file(store, error) : NULL;
    const char *encoded = sc_json_get_string(file, SEALED_KEY);
    g_autoptr(GBytes) sealed = encoded ? sc_base64_decode(encoded, -1) : NULL;

    if (!sealed)
        return file ? g_strdup("") : NULL;

    g_autoptr(GBytes) plain = sc_unseal(store, FILE_NAME, sealed, error);
    g_autofree char *path = sc_signing_key_path(store);
    size_t length = 0;
    const char *text = sc_bytes_data(plain, &length);

    if (plain)
        return g_strndup(text, length);
    sc_advise(error,
              "restore the key that encrypted %s, or delete that file to publish under a new "
              "name",
              path);
    return NULL;
}
