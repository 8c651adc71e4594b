#include "store/captures.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>
#include <utime.h>

#include "base/bytes.h"
#include "base/limits.h"
#include "base/names.h"
#include "base/spelling.h"
#include "base/text.h"
#include "store/private.h"
#include "store/seal.h"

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

static void sync_folder(const ScStore *store)
{
    g_autofree char *folder = capture_path(store, NULL);
    int descriptor = open(folder, O_RDONLY | O_CLOEXEC);

    if (descriptor >= 0) {
        fsync(descriptor);
        close(descriptor);
    }
}

/* Does what sc_file_replace() does, a block at a time: a capture is too large to be held twice. */
static bool write_sealed(ScStore *store, const char *path, const GPtrArray *pieces, GError **error)
{
    if (!sc_seal_prepare(store, error))
        return false;

    g_autofree char *draft = g_strconcat(path, ".XXXXXX", NULL);
    int descriptor = mkostemp(draft, O_CLOEXEC);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "w");

    if (!file)
        return sc_file_fail("write", path, errno, error);
    sc_cipher_seal_to_file(store->cipher, FOLDER, pieces, file);

    bool is_written = (fflush(file) == 0 && !ferror(file) && fsync(descriptor) == 0 &&
                       g_rename(draft, path) == 0) ||
                      sc_file_fail("write", path, errno, error);

    fclose(file);
    if (is_written)
        sync_folder(store);
    else
        g_unlink(draft);
    return is_written;
}

char *sc_captures_save(ScStore *store, const ScCapture *capture, GError **error)
{
    g_autofree char *folder = sc_store_folder(store, FOLDER, error);
    g_autofree char *id = sc_store_new_id('c');
    g_autofree char *path = capture_path(store, id);
    g_autoptr(GPtrArray) pieces = sc_capture_serialize(capture);

    if (!folder || !write_sealed(store, path, pieces, error))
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

    g_autoptr(GPtrArray) pieces = g_ptr_array_new();

    g_ptr_array_add(pieces, bytes);
    if (!write_sealed(store, path, pieces, error))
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

bool sc_captures_forget(ScStore *store, ScCaptureTest must_go, void *user_data, GError **error)
{
    g_autoptr(GPtrArray) ids = kept_ids(store, error);

    for (guint i = 0; ids && i < ids->len; i++) {
        g_autofree char *path = capture_path(store, ids->pdata[i]);
        g_autoptr(ScCapture) capture = read_capture(store, path, NULL);

        if ((!capture || must_go(capture, user_data)) && !sc_file_remove(path, error))
            return false;
    }
    return ids;
}
