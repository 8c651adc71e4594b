#include "store/key.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/bytes.h"
#include "base/limits.h"
#include "base/text.h"
#include "store/cipher.h"
#include "store/private.h"
#include "store/store.h"

#define NEW_KEY_BYTES 32
#define MAX_KEY_FILE_BYTES (4 * SC_KIB)
#define HOW_TO_MAKE "such as `openssl rand -hex 32` prints"

char *sc_key_path(void)
{
    const char *given = g_getenv(SC_KEY_VARIABLE);

    return given && *given ? NULL
                           : g_build_filename(g_get_user_config_dir(), "sitecall", "key", NULL);
}

bool sc_key_is_absent(void)
{
    g_autofree char *path = sc_key_path();

    return path && access(path, F_OK) != 0 && (errno == ENOENT || errno == ENOTDIR);
}

static char *read_file(const char *path, GError **error)
{
    g_autoptr(GError) fault = NULL;
    g_autoptr(GBytes) bytes = sc_file_read(path, MAX_KEY_FILE_BYTES, &fault);
    size_t length = 0;
    const char *data = sc_bytes_data(bytes, &length);

    if (bytes)
        return g_strndup(data, length);
    sc_fail(error, SC_ERROR_AUTH, "the key is out of reach: %s", fault->message);
    sc_advise(error, "make that file readable, or put the key in " SC_KEY_VARIABLE);
    return NULL;
}

char *sc_key_read(GError **error)
{
    g_autofree char *path = sc_key_path();
    g_autofree char *text = path ? read_file(path, error) : g_strdup(g_getenv(SC_KEY_VARIABLE));

    if (!text)
        return NULL;

    char *key = g_strstrip(text + sc_text_bom_length(text, strlen(text)));

    if (strlen(key) >= SC_MIN_KEY_LENGTH)
        return g_strdup(key);
    sc_fail(error, SC_ERROR_AUTH, "the key in %s is shorter than %d characters",
            path ? path : SC_KEY_VARIABLE, SC_MIN_KEY_LENGTH);
    sc_advise(error,
              "put the home's key there or, for a new home, a long random text " HOW_TO_MAKE);
    return NULL;
}

static bool write_new_key(const char *path, GError **error)
{
    g_autofree char *key = sc_random_hex(NEW_KEY_BYTES);
    g_autofree char *line = g_strconcat(key, "\n", NULL);

    return sc_file_replace(path, line, strlen(line), error);
}

/* The lock is on the key's folder, because the processes may be using different homes. */
static bool write_under_lock(const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    int descriptor = g_mkdir_with_parents(folder, SC_PRIVATE_FOLDER) == 0
                         ? open(folder, O_RDONLY | O_CLOEXEC)
                         : -1;
    bool made = descriptor >= 0 && flock(descriptor, LOCK_EX) == 0
                    ? !sc_key_is_absent() || write_new_key(path, error)
                    : sc_file_fail("make a file in", folder, errno, error);

    if (descriptor >= 0)
        close(descriptor);
    return made;
}

bool sc_key_make(GError **error)
{
    g_autofree char *path = sc_key_path();
    g_autoptr(GError) fault = NULL;

    if (!sc_key_is_absent() || write_under_lock(path, &fault))
        return true;
    sc_fail(error, SC_ERROR_AUTH, "there is no key to encrypt the home's secrets with: %s",
            fault->message);
    return sc_advise(error,
                     "set XDG_CONFIG_HOME to a writable folder that lasts, or " SC_KEY_VARIABLE
                     " to a long random text " HOW_TO_MAKE ", and keep it");
}
