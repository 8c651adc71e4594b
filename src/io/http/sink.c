#include "http/sink.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <openssl/evp.h>
#include <string.h>
#include <unistd.h>

#include "base/bytes.h"

#define ORDINARY_FILE 0666

struct ScSink {
    char *path; /* NULL to keep nothing */
    char *folder;
    bool is_folder;
    GPtrArray *parts; /* the temporary file of each answer */
    int descriptor;
    EVP_MD_CTX *digest;
    gint64 bytes;
};

static void remove_part(void *path)
{
    g_unlink(path);
    g_free(path);
}

static bool fail(const ScSink *sink, ScErrorCode code, const char *cause, GError **error)
{
    sc_fail(error, code, "cannot write %s: %s", sink->path, cause);
    return sc_advise(error,
                     "give --out a file or a folder that can be written, on a disk with room");
}

static bool choose_place(ScSink *sink, const char *path, GError **error)
{
    GStatBuf status;
    bool exists = g_stat(path, &status) == 0;

    /* Renaming would replace a link, and not the file that it leads to. */
    sink->path = exists && S_ISREG(status.st_mode) && g_file_test(path, G_FILE_TEST_IS_SYMLINK)
                     ? realpath(path, NULL)
                     : g_strdup(path);
    sink->is_folder = exists ? S_ISDIR(status.st_mode) : g_str_has_suffix(path, "/");
    sink->folder =
        sink->is_folder ? g_strdup(path) : g_path_get_dirname(sink->path ? sink->path : path);
    if (!sink->path || !*path || g_str_equal(path, "-") ||
        (exists && !sink->is_folder && !S_ISREG(status.st_mode)))
        return fail(sink, SC_ERROR_INPUT, "it is no ordinary file", error);
    if (sink->is_folder && !exists)
        g_mkdir_with_parents(path, ACCESSPERMS);
    return access(sink->folder, W_OK) == 0 || fail(sink, SC_ERROR_INPUT, g_strerror(errno), error);
}

ScSink *sc_sink_new(const char *path, GError **error)
{
    g_autoptr(ScSink) sink = g_new(ScSink, 1);

    *sink = (ScSink){.parts = g_ptr_array_new_with_free_func(remove_part),
                     .descriptor = -1,
                     .digest = EVP_MD_CTX_new()};
    return !path || choose_place(sink, path, error) ? g_steal_pointer(&sink) : NULL;
}

static void close_part(ScSink *sink)
{
    if (sink->descriptor >= 0)
        close(sink->descriptor);
    sink->descriptor = -1;
}

void sc_sink_free(ScSink *sink)
{
    if (!sink)
        return;
    close_part(sink);
    g_ptr_array_unref(sink->parts);
    EVP_MD_CTX_free(sink->digest);
    g_free(sink->path);
    g_free(sink->folder);
    g_free(sink);
}

bool sc_sink_begin(ScSink *sink, GError **error)
{
    /* One that is still open was cut short. */
    if (sink->descriptor >= 0)
        g_ptr_array_remove_index(sink->parts, sink->parts->len - 1);
    close_part(sink);
    sink->bytes = 0;
    EVP_DigestInit_ex(sink->digest, EVP_sha256(), NULL);
    if (!sink->path)
        return true;

    g_autofree char *part = g_build_filename(sink->folder, ".sitecall-XXXXXX.part", NULL);

    sink->descriptor = g_mkstemp_full(part, O_WRONLY | O_CLOEXEC, ORDINARY_FILE);
    if (sink->descriptor < 0)
        return fail(sink, SC_ERROR_STORE, g_strerror(errno), error);
    g_ptr_array_add(sink->parts, g_steal_pointer(&part));
    return true;
}

bool sc_sink_write(ScSink *sink, const char *bytes, size_t length, GError **error)
{
    EVP_DigestUpdate(sink->digest, bytes, length);
    sink->bytes += (gint64)length;
    for (size_t done = 0; sink->path && done < length;) {
        ssize_t count = write(sink->descriptor, bytes + done, length - done);

        if (count < 0 && errno != EINTR)
            return fail(sink, SC_ERROR_STORE, g_strerror(errno), error);
        done += MAX(count, 0);
    }
    return true;
}

bool sc_sink_end(ScSink *sink, ScStreamed *streamed, GError **error)
{
    guchar digest[EVP_MAX_MD_SIZE];
    unsigned length = 0;

    if (sink->path && fsync(sink->descriptor) != 0)
        return fail(sink, SC_ERROR_STORE, g_strerror(errno), error);
    close_part(sink);
    EVP_DigestFinal_ex(sink->digest, digest, &length);
    *streamed = (ScStreamed){sink->parts->len, sink->bytes};
    for (size_t i = 0; i < length; i++)
        g_snprintf(streamed->sha256 + 2 * i, sizeof "ff", "%02x", digest[i]);
    return true;
}

/* Returns the path of an empty file that it has made, so that no other process takes the name. */
static char *claim_name(const ScSink *sink, const char *name)
{
    int stem = (int)(strrchr(name, '.') ? (size_t)(strrchr(name, '.') - name) : strlen(name));

    for (int number = 1;; number++) {
        g_autofree char *numbered = g_strdup_printf("%.*s-%d%s", stem, name, number, name + stem);
        g_autofree char *path = g_build_filename(sink->folder, number > 1 ? numbered : name, NULL);
        int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, ORDINARY_FILE);

        if (descriptor >= 0)
            close(descriptor);
        if (descriptor >= 0 || errno != EEXIST)
            return descriptor >= 0 ? g_steal_pointer(&path) : NULL;
    }
}

char *sc_sink_keep(ScSink *sink, const ScResponse *response, const char *name, GError **error)
{
    ScStreamed streamed = response->streamed;
    size_t length;
    const char *body = sc_bytes_data(response->body, &length);

    if (!*streamed.sha256 &&
        !(sc_sink_begin(sink, error) && sc_sink_write(sink, body, length, error) &&
          sc_sink_end(sink, &streamed, error)))
        return NULL;
    if (streamed.part == 0 || streamed.part > sink->parts->len) {
        fail(sink, SC_ERROR_FAILED, "its bytes were not kept", error);
        return NULL;
    }

    g_autofree char *path = sink->is_folder ? claim_name(sink, name) : g_strdup(sink->path);

    if (path && g_rename(sink->parts->pdata[streamed.part - 1], path) == 0)
        return g_steal_pointer(&path);
    fail(sink, SC_ERROR_STORE, g_strerror(errno), error);
    return NULL;
}
