/* On Linux, Chromium takes private roots only from the NSS database in its user's home. So it is
 * given a home in its profile, whose database loads p11-kit's module for a file of roots. Chains
 * are then verified in full, which the flags that excuse a certificate do not do. */
#include <glib/gstdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/platform.h"
#include "browser/process.h"
#include "http/environment.h"

/* The dynamic linker expands $LIB to the system's folder of libraries. */
#define MODULES \
    "library=/usr/$LIB/pkcs11/p11-kit-trust.so\nname=Roots\nparameters=\"paths='%s'\"\n\n"

static bool link_if_present(const char *target, const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);

    return g_file_test(target, G_FILE_TEST_EXISTS) && symlink(target, path) == 0;
}

/* The roots and client certificates that the user's own browser has stay in use. */
static void link_users_database(const char *database)
{
    static const char *const files[] = {"cert9.db", "key4.db"};
    g_autofree char *old = g_build_filename(g_get_home_dir(), ".pki", "nssdb", NULL);
    g_autofree char *new = g_build_filename(g_get_user_data_dir(), "pki", "nssdb", NULL);
    const char *folder = g_file_test(old, G_FILE_TEST_IS_DIR) ? old : new;

    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *target = g_build_filename(folder, files[i], NULL);

        link_if_present(target, database, files[i]);
    }
}

char **sc_roots_hand_over(char **environment, const char *profile)
{
    const char *named = sc_trust_named_bundle();

    if (!named || sc_platform_is_macos())
        return environment;

    g_autofree char *bundle = g_canonicalize_filename(named, NULL);
    g_autofree char *home = g_canonicalize_filename(profile, NULL);
    g_autofree char *database = g_build_filename(home, ".pki", "nssdb", NULL);
    g_autofree char *list_path = g_build_filename(database, "pkcs11.txt", NULL);
    g_autofree char *roots = g_build_filename(database, "roots.pem", NULL);
    g_autofree char *list = g_strdup_printf(MODULES, roots);
    g_autofree char *screen_key = g_build_filename(g_get_home_dir(), ".Xauthority", NULL);

    /* Without the roots the browser still runs, and a page that needs them says so. */
    if (g_mkdir_with_parents(database, S_IRWXU) != 0 ||
        !link_if_present(bundle, database, "roots.pem") ||
        !g_file_set_contents_full(list_path, list, -1, G_FILE_SET_CONTENTS_NONE, S_IRUSR | S_IWUSR,
                                  NULL))
        return environment;
    link_users_database(database);
    environment = g_environ_setenv(environment, "XAUTHORITY", screen_key, FALSE);
    return g_environ_setenv(environment, "HOME", home, TRUE);
}
