#include "browser/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <unistd.h>

#define PARENT_NAME "profiles"
#define OPEN_FOLDERS 16
#define REMOVAL_TRIES 5
#define REMOVAL_PAUSE_US 20000

static int lock_folder(const char *path, int operation)
{
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

    if (folder >= 0 && flock(folder, operation) != 0) {
        close(folder);
        return -1;
    }
    return folder;
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int type, G_GNUC_UNUSED struct FTW *place)
{
    g_remove(path);
    return 0;
}

/* A killed Chromium leaves its single-instance socket in a temporary folder of its own. */
static void remove_singleton(const char *profile)
{
    g_autofree char *link = g_build_filename(profile, "SingletonSocket", NULL);
    g_autofree char *socket = g_file_read_link(link, NULL);

    if (!socket || !g_str_has_suffix(socket, "/SingletonSocket"))
        return;

    g_autofree char *folder = g_path_get_dirname(socket);
    g_autofree char *cookie = g_build_filename(folder, "SingletonCookie", NULL);

    g_unlink(socket);
    g_unlink(cookie);
    g_rmdir(folder);
}

/* The helpers of a killed browser can still create a file while they die. */
static void remove_folder(const char *path)
{
    remove_singleton(path);
    for (int tries = 0; tries < REMOVAL_TRIES; tries++) {
        nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
        if (!g_file_test(path, G_FILE_TEST_EXISTS))
            return;
        g_usleep(REMOVAL_PAUSE_US);
    }
}

static void remove_unlocked(const char *parent)
{
    g_autoptr(GDir) listing = g_dir_open(parent, 0, NULL);

    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(parent, name, NULL);
        int lock = g_str_has_prefix(name, "run-") ? lock_folder(path, LOCK_EX | LOCK_NB) : -1;

        if (lock >= 0) {
            remove_folder(path);
            close(lock);
        }
    }
}

void sc_scratch_remove_leftovers(const char *home)
{
    g_autofree char *parent = g_build_filename(home, PARENT_NAME, NULL);
    int turn = lock_folder(parent, LOCK_EX);

    if (turn < 0)
        return;
    remove_unlocked(parent);
    close(turn);
}

ScScratch *sc_scratch_new(const char *home, GError **error)
{
    g_autofree char *parent = g_build_filename(home, PARENT_NAME, NULL);
    g_autofree char *path = g_build_filename(parent, "run-XXXXXX", NULL);

    sc_scratch_remove_leftovers(home);

    /* While we hold the parent's lock, nobody takes the new, unlocked folder for a leftover. */
    int turn = g_mkdir_with_parents(parent, S_IRWXU) == 0 ? lock_folder(parent, LOCK_SH) : -1;
    int lock = turn >= 0 && g_mkdtemp(path) ? lock_folder(path, LOCK_EX) : -1;
    int cause = errno;

    if (turn >= 0)
        close(turn);
    if (lock < 0) {
        sc_fail(error, SC_ERROR_STORE, "cannot make a folder in %s: %s", parent, g_strerror(cause));
        sc_advise(error, "make the folder writable, or set SITECALL_HOME to one that is");
        return NULL;
    }

    ScScratch *scratch = g_new(ScScratch, 1);

    *scratch = (ScScratch){.path = g_steal_pointer(&path), .lock = lock};
    return scratch;
}

void sc_scratch_free(ScScratch *scratch)
{
    if (!scratch)
        return;
    remove_folder(scratch->path);
    close(scratch->lock);
    g_free(scratch->path);
    g_free(scratch);
}
