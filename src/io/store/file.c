/* Whole files, read under a limit and replaced atomically. */
#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

#include "base/limits.h"
#include "base/shell.h"
#include "store/private.h"
#include "store/store.h"

#define READ_CHUNK_BYTES (64 * SC_KIB)

bool sc_advise_on_folder(GError **error)
{
    return sc_advise(error, "see that the folder is writable and its disk has room, or choose "
                            "another data folder");
}

bool sc_advise_on_holder(const char *path, GError **error)
{
    g_autofree char *word = sc_shell_word(path);

    return sc_advise(error,
                     "try again when that process has finished; if it is stuck or suspended, find "
                     "it with `lsof %s` and end it",
                     word);
}

bool sc_file_fail(const char *action, const char *path, int number, GError **error)
{
    sc_fail(error, SC_ERROR_STORE, "cannot %s %s: %s", action, path, g_strerror(number));
    return sc_advise_on_folder(error);
}

/* Returns 0, EFBIG past the limit, or another errno. */
static int read_all(int descriptor, size_t max_bytes, GString *content)
{
    struct stat status;
    size_t size = fstat(descriptor, &status) == 0 ? (size_t)status.st_size : 0;
    size_t used = 0;
    ssize_t count = 0;

    if (size > max_bytes)
        return EFBIG;
    /* With one byte to spare, a file's end is seen without growing the buffer. */
    g_string_set_size(content, size + 1);
    while ((count = read(descriptor, content->str + used, content->len - used)) > 0) {
        used += (size_t)count;
        if (used > max_bytes)
            return EFBIG;
        if (used == content->len)
            g_string_set_size(content, used + READ_CHUNK_BYTES);
    }
    g_string_truncate(content, used);
    /* EINTR is not retried, because Ctrl-C has to end a wait for standard input. */
    return count < 0 ? errno : 0;
}

GBytes *sc_file_read(const char *path, size_t max_bytes, GError **error)
{
    bool is_input = strcmp(path, "-") == 0;
    const char *name = is_input ? "standard input" : path;
    g_autoptr(GString) content = g_string_new(NULL);
    int descriptor = is_input ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    int number = descriptor < 0 ? errno : read_all(descriptor, max_bytes, content);

    if (descriptor >= 0 && !is_input)
        close(descriptor);
    if (number == 0)
        return g_string_free_to_bytes(g_steal_pointer(&content));
    if (number == EFBIG) {
        g_autofree char *limit = g_format_size_full(max_bytes, G_FORMAT_SIZE_IEC_UNITS);

        sc_fail(error, SC_ERROR_INPUT, "%s is larger than the limit of %s", name, limit);
    } else {
        sc_fail(error, SC_ERROR_INPUT, "cannot read %s: %s", name, g_strerror(number));
        sc_advise(error, "check the file's path and permissions");
    }
    return NULL;
}

bool sc_file_replace(const char *path, const char *data, size_t length, GError **error)
{
    g_autoptr(GError) fault = NULL;

    if (g_file_set_contents_full(path, data, (gssize)length,
                                 G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                                 SC_PRIVATE_FILE, &fault))
        return true;
    sc_fail(error, SC_ERROR_STORE, "cannot write %s: %s", path, fault->message);
    return sc_advise_on_folder(error);
}

bool sc_file_remove(const char *path, GError **error)
{
    return g_unlink(path) == 0 || errno == ENOENT || sc_file_fail("delete", path, errno, error);
}

static int compare_names(const void *one, const void *other)
{
    return strcmp(*(char *const *)one, *(char *const *)other);
}

GPtrArray *sc_folder_names(const char *path, GError **error)
{
    /* An absent folder is the usual case on every call, and GLib's message for it is costly. */
    bool absent = access(path, F_OK) != 0 && errno == ENOENT;
    g_autoptr(GError) fault = NULL;
    g_autoptr(GDir) folder = absent ? NULL : g_dir_open(path, 0, &fault);

    if (fault) {
        sc_fail(error, SC_ERROR_STORE, "%s", fault->message);
        sc_advise_on_folder(error);
        return NULL;
    }

    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);

    for (const char *name; folder && (name = g_dir_read_name(folder));)
        g_ptr_array_add(names, g_strdup(name));
    g_ptr_array_sort(names, compare_names);
    return names;
}
