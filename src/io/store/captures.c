#include "store/captures.h"

#include <glib/gstdio.h>
#include <string.h>
#include <utime.h>

#include "base/bytes.h"
#include "base/limits.h"
#include "base/names.h"
#include "base/spelling.h"
#include "base/text.h"
#include "store/private.h"
#include "store/seal.h"
#include "store/sessions.h"

#define FOLDER "captures"

/* A capture's file is larger than its traffic, because of how bodies are written. */
#define MAX_FILE_BYTES (2 * SC_MAX_CAPTURE_BYTES)

static char *capture_path(const ScStore *store, const char *id)
{
    return g_build_filename(sc_store_home(store), FOLDER, id, NULL);
}

/* Returns the ids of the kept captures, oldest first. */
static GPtrArray *kept_ids(const ScStore *store, GError **error)
{
    g_autofree char *folder = capture_path(store, NULL);

    return sc_folder_names(folder, error);
}

void sc_captures_prune(ScStore *store)
{
    g_autoptr(GPtrArray) ids = kept_ids(store, NULL);
    gint64 oldest = sc_clock_now() - SC_CAPTURE_LIFETIME_MS;

    for (guint i = 0; ids && i < ids->len; i++) {
        g_autofree char *path = capture_path(store, ids->pdata[i]);
        GStatBuf status;

        if (ids->len - i > SC_MAX_KEPT_CAPTURES ||
            (g_stat(path, &status) == 0 && status.st_mtime * SC_SECOND_MS < oldest))
            g_unlink(path);
    }
}

/* Takes `plain`, since a capture is too large to be held twice more. */
static bool write_sealed(ScStore *store, const char *path, GBytes *plain, GError **error)
{
    if (!sc_seal_prepare(store, error)) {
        g_bytes_unref(plain);
        return false;
    }

    g_autoptr(GBytes) sealed = sc_cipher_seal_in_place(store->cipher, FOLDER, plain, SC_SEAL_FRESH);
    size_t length = 0;
    const char *data = sc_bytes_data(sealed, &length);

    return sc_file_replace(path, data, length, error);
}

char *sc_captures_save(ScStore *store, const ScCapture *capture, GError **error)
{
    g_autofree char *folder = sc_store_folder(store, FOLDER, error);
    g_autofree char *id = sc_store_new_id('c');
    g_autofree char *path = capture_path(store, id);

    if (!folder || !write_sealed(store, path, sc_capture_serialize(capture), error))
        return NULL;
    sc_captures_prune(store);
    return g_steal_pointer(&id);
}

void sc_captures_remove(ScStore *store, const char *id)
{
    g_autofree char *path = id ? capture_path(store, id) : NULL;

    if (path)
        g_unlink(path);
}

/* The file keeps its time, by which it expires. */
static bool seal_in_place(ScStore *store, const char *path, GError **error)
{
    g_autoptr(GBytes) bytes = sc_file_read(path, MAX_FILE_BYTES, NULL);
    GStatBuf status;

    if (!bytes || g_stat(path, &status) != 0)
        return sc_file_remove(path, error);
    if (sc_bytes_are_sealed(bytes))
        return true;
    if (!write_sealed(store, path, g_steal_pointer(&bytes), error))
        return false;
    g_utime(path, &(struct utimbuf){status.st_atime, status.st_mtime});
    return true;
}

bool sc_captures_seal_all(ScStore *store, GError **error)
{
    g_autoptr(GPtrArray) ids = kept_ids(store, error);

    for (guint i = 0; ids && i < ids->len; i++) {
        g_autofree char *path = capture_path(store, ids->pdata[i]);

        if (!seal_in_place(store, path, error))
            return false;
    }
    return ids;
}

static ScCapture *read_capture(ScStore *store, const char *path, GError **error)
{
    g_autoptr(GBytes) sealed = sc_file_read(path, MAX_FILE_BYTES, error);
    g_autoptr(GBytes) bytes = sealed ? sc_unseal(store, FOLDER, sealed, error) : NULL;

    g_clear_pointer(&sealed, g_bytes_unref);
    return bytes ? sc_capture_deserialize(bytes, error) : NULL;
}

ScCapture *sc_captures_load(ScStore *store, const char *id, GError **error)
{
    sc_captures_prune(store);

    g_autoptr(GPtrArray) ids = kept_ids(store, error);

    if (!ids)
        return NULL;
    if (sc_names_contain(ids, id)) {
        g_autofree char *path = capture_path(store, id);

        return read_capture(store, path, error);
    }
    g_ptr_array_add(ids, NULL);

    g_autofree char *shown = sc_text_shorten(id, -1, SC_MAX_QUOTE_CHARACTERS);
    g_autofree char *hint = sc_did_you_mean(shown, (const char *const *)ids->pdata);

    sc_fail(error, SC_ERROR_INPUT, "there is no capture \"%s\"%s", shown, hint);
    sc_advise(error, "only the newest %d are kept, for a day; make one with `sitecall capture URL`",
              SC_MAX_KEPT_CAPTURES);
    return NULL;
}

static bool may_hold_secrets(const ScCapture *capture, const char *const *scopes,
                             const ScRedactor *secrets)
{
    g_autofree char *scope = capture->url ? sc_session_scope(capture->url) : NULL;
    g_autoptr(ScJson) credentials = sc_credentials_to_json(capture->credentials);

    return (scope && g_strv_contains(scopes, scope)) ||
           !sc_redactor_check(secrets, credentials, NULL);
}

bool sc_captures_forget(ScStore *store, const char *const *scopes, const ScRedactor *secrets,
                        GError **error)
{
    g_autoptr(GPtrArray) ids = kept_ids(store, error);

    for (guint i = 0; ids && i < ids->len; i++) {
        g_autofree char *path = capture_path(store, ids->pdata[i]);
        g_autoptr(ScCapture) capture = read_capture(store, path, NULL);

        if ((!capture || may_hold_secrets(capture, scopes, secrets)) &&
            !sc_file_remove(path, error))
            return false;
    }
    return ids;
}
