#include "store/kept.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>
#include <utime.h>

#include "base/bytes.h"
#include "base/limits.h"
#include "store/private.h"
#include "store/seal.h"

#define FOLDER "kept"
#define MAX_KEPT_BYTES (512 * SC_MIB)

struct ScJournal {
    ScStore *store;
    char *path;
    char *label;
    int descriptor;
    off_t end; /* of the whole records so far */
    bool is_read;
};

static char *folder_of(const ScStore *store, const char *site)
{
    g_autofree char *lower = g_ascii_strdown(site, -1);

    return g_build_filename(sc_store_home(store), FOLDER, lower, NULL);
}

/* The file's own name is also the label under which it is sealed. */
static char *path_of(ScStore *store, const ScKeptName *name, GError **error)
{
    g_autofree char *digest = sc_store_digest(store, name->name, error);
    g_autofree char *folder = folder_of(store, name->site);

    return digest ? g_strdup_printf("%s/%s+%s", folder, name->operation, digest) : NULL;
}

static char *path_to_write(ScStore *store, const ScKeptName *name, GError **error)
{
    g_autofree char *folder = folder_of(store, name->site);

    if (!sc_seal_prepare(store, error))
        return NULL;
    if (g_mkdir_with_parents(folder, SC_PRIVATE_FOLDER) == 0)
        return path_of(store, name, error);
    sc_file_fail("make", folder, errno, error);
    return NULL;
}

/* sc_unseal() passes on what was never sealed, which here can only be damage. */
static GBytes *open_sealed(ScStore *store, const char *label, GBytes *sealed)
{
    g_autoptr(GBytes) plain = sealed ? sc_unseal(store, label, sealed, NULL) : NULL;

    return plain && !g_bytes_equal(plain, sealed) ? g_steal_pointer(&plain) : NULL;
}

GBytes *sc_kept_get(ScStore *store, const ScKeptName *name)
{
    g_autofree char *path = path_of(store, name, NULL);

    /* The time of the file says when it was last of use. */
    if (!path || g_utime(path, NULL) != 0)
        return NULL;

    g_autoptr(GBytes) sealed = sc_file_read(path, MAX_KEPT_BYTES, NULL);

    return open_sealed(store, strrchr(path, '/'), sealed);
}

ScJson *sc_kept_get_json(ScStore *store, const ScKeptName *name)
{
    g_autoptr(GBytes) bytes = sc_kept_get(store, name);

    return bytes ? sc_json_parse_bytes(bytes, NULL) : NULL;
}

bool sc_kept_put(ScStore *store, const ScKeptName *name, GBytes *bytes, GError **error)
{
    g_autofree char *path = path_to_write(store, name, error);
    g_autoptr(GBytes) sealed = path ? sc_seal(store, strrchr(path, '/'), bytes, error) : NULL;
    g_autoptr(GError) fault = NULL;
    size_t length;
    const char *data = sc_bytes_data(sealed, &length);

    if (!sealed)
        return false;
    if (g_file_set_contents_full(path, data, (gssize)length,
                                 G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING,
                                 SC_PRIVATE_FILE, &fault))
        return true;
    sc_fail(error, SC_ERROR_STORE, "%s", fault->message);
    return sc_advise_on_folder(error);
}

static GBytes *bytes_of(const ScJson *value)
{
    char *text = sc_json_to_string(value);

    return g_bytes_new_take(text, strlen(text));
}

bool sc_kept_put_json(ScStore *store, const ScKeptName *name, const ScJson *value, GError **error)
{
    g_autoptr(GBytes) bytes = bytes_of(value);

    return sc_kept_put(store, name, bytes, error);
}

void sc_kept_remove(ScStore *store, const ScKeptName *name)
{
    g_autofree char *path = path_of(store, name, NULL);

    if (path)
        g_unlink(path);
}

/* Deletes the files whose names start with `prefix` and that were last used before that time. */
static bool remove_files(ScStore *store, const char *site, const char *prefix, gint64 before,
                         GError **error)
{
    g_autofree char *folder = folder_of(store, site);
    g_autoptr(GPtrArray) names = sc_folder_names(folder, error);

    for (guint i = 0; names && i < names->len; i++) {
        g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
        GStatBuf status;

        if (g_str_has_prefix(names->pdata[i], prefix) && g_stat(path, &status) == 0 &&
            status.st_mtime * SC_SECOND_MS < before && !sc_file_remove(path, error))
            return false;
    }
    return names;
}

bool sc_kept_forget(ScStore *store, const char *site, const char *operation, GError **error)
{
    g_autofree char *prefix = operation ? g_strconcat(operation, "+", NULL) : g_strdup("");

    /* A name from the user must not lead out of the folder. */
    return strchr(site, '/') || *site == '.' ||
           remove_files(store, site, prefix, G_MAXINT64, error);
}

void sc_kept_prune(ScStore *store, const char *site)
{
    remove_files(store, site, "", sc_clock_now() - SC_KEPT_LIFETIME_MS, NULL);
}

ScJournal *sc_journal_open(ScStore *store, const ScKeptName *name, bool starts_afresh,
                           GError **error)
{
    g_autofree char *path = path_to_write(store, name, error);
    int descriptor = path ? open(path, O_RDWR | O_CREAT | O_CLOEXEC, SC_PRIVATE_FILE) : -1;
    struct stat status = {0};

    if (descriptor < 0) {
        if (path)
            sc_file_fail("write", path, errno, error);
        return NULL;
    }

    g_autoptr(ScJournal) journal = g_new(ScJournal, 1);

    *journal = (ScJournal){store, g_strdup(path), g_strdup(strrchr(path, '/')), descriptor};
    if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        sc_fail(error, SC_ERROR_FAILED, "another process is making these very calls");
        sc_advise_on_holder(path, error);
        return NULL;
    }
    journal->is_read = starts_afresh || fstat(descriptor, &status) != 0 ||
                       status.st_mtime * SC_SECOND_MS < sc_clock_now() - SC_JOURNAL_LIFETIME_MS;
    if (journal->is_read && ftruncate(descriptor, 0) != 0) {
        sc_file_fail("write", path, errno, error);
        return NULL;
    }
    return g_steal_pointer(&journal);
}

void sc_journal_close(ScJournal *journal)
{
    if (!journal)
        return;
    close(journal->descriptor);
    g_free(journal->path);
    g_free(journal->label);
    g_free(journal);
}

/* A record is its length and its sealed bytes. */
static GBytes *read_record(const ScJournal *journal)
{
    guint32 length = 0;

    if (pread(journal->descriptor, &length, sizeof length, journal->end) != sizeof length ||
        length > MAX_KEPT_BYTES)
        return NULL;

    g_autofree char *data = g_malloc(length);

    if (pread(journal->descriptor, data, length, journal->end + (off_t)sizeof length) != length)
        return NULL;
    return g_bytes_new_take(g_steal_pointer(&data), length);
}

ScJson *sc_journal_next(ScJournal *journal)
{
    if (journal->is_read)
        return NULL;

    g_autoptr(GBytes) sealed = read_record(journal);
    g_autoptr(GBytes) plain = open_sealed(journal->store, journal->label, sealed);
    ScJson *record = plain ? sc_json_parse_bytes(plain, NULL) : NULL;

    if (record)
        journal->end += (off_t)(sizeof(guint32) + g_bytes_get_size(sealed));
    /* What follows a damaged record must not be taken for the records of other inputs. */
    else if (ftruncate(journal->descriptor, journal->end) != 0)
        sc_journal_discard(journal);
    journal->is_read = !record;
    return record;
}

bool sc_journal_add(ScJournal *journal, const ScJson *record, GError **error)
{
    g_autoptr(GBytes) plain = bytes_of(record);
    g_autoptr(GBytes) sealed = sc_seal(journal->store, journal->label, plain, error);
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    size_t size;
    const char *data = sc_bytes_data(sealed, &size);
    guint32 length = (guint32)size;

    if (!sealed)
        return false;
    g_byte_array_append(bytes, (const guint8 *)&length, sizeof length);
    g_byte_array_append(bytes, (const guint8 *)data, length);
    errno = ENOSPC; /* for a write that is cut short */
    if (pwrite(journal->descriptor, bytes->data, bytes->len, journal->end) != bytes->len)
        return sc_file_fail("write", journal->path, errno, error);
    journal->end += bytes->len;
    return true;
}

void sc_journal_discard(ScJournal *journal)
{
    g_unlink(journal->path);
}
