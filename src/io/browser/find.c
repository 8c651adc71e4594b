/* Finds the browser to run. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/text.h"
#include "browser/browser.h"

#define DEBIAN_FOLDER "/usr/lib/chromium"
#define SNAP_FOLDER "/snap/bin/"
#define MAX_WRAPPER_BYTES 8192
#define INSTALL_ADVICE                                                                          \
    "install Chrome or Chromium (on Debian: apt install chromium), or set SITECALL_BROWSER to " \
    "the path of one"

static const char *const candidates[] = {
    "google-chrome",
    "google-chrome-stable",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "chromium",
    "chromium-browser",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "brave-browser",
    "brave",
    "/Applications/Brave Browser.app/Contents/MacOS/Brave Browser",
    "microsoft-edge",
    "microsoft-edge-stable",
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
    "chromium-headless-shell",
    "chrome-headless-shell",
};

/* Debian starts its browsers through shell scripts, which are bypassed here. One is slow. The
 * other does not exec, so the browser would not be our child and could outlive us. */
static char *find_program(const char *name)
{
    g_autofree char *path = g_find_program_in_path(name);

    if (!path)
        return NULL;

    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *base = g_path_get_basename(path);
    g_autofree char *unwrapped = g_build_filename(DEBIAN_FOLDER, base, NULL);
    bool packaged = sc_text_equal(folder, "/usr/bin") || sc_text_equal(folder, "/bin");

    if (packaged && g_file_test(unwrapped, G_FILE_TEST_IS_EXECUTABLE))
        return g_steal_pointer(&unwrapped);
    return g_steal_pointer(&path);
}

/* A snap cannot open a profile in a hidden folder, as the home is. Its command is a link to `snap`,
 * or on Ubuntu a script that runs such a link. */
static bool is_snap(const char *program)
{
    g_autofree char *target = realpath(program, NULL);
    g_autofree char *script = NULL;
    struct stat status;

    if (!target || stat(target, &status) != 0)
        return false;
    return g_str_has_suffix(target, "/snap") ||
           (status.st_size <= MAX_WRAPPER_BYTES &&
            g_file_get_contents(target, &script, NULL, NULL) && strstr(script, SNAP_FOLDER));
}

static bool has_no_window(const char *program)
{
    return g_str_has_suffix(program, "headless-shell") ||
           g_str_has_suffix(program, "headless_shell");
}

static char *find_chosen(const char *chosen, GError **error)
{
    char *program = find_program(chosen);

    if (!program) {
        sc_fail(error, SC_ERROR_NO_BROWSER, "SITECALL_BROWSER is \"%s\", which is not a program",
                chosen);
        sc_advise(error, INSTALL_ADVICE);
    }
    return program;
}

char *sc_browser_find(bool needs_window, GError **error)
{
    const char *chosen = g_getenv("SITECALL_BROWSER");

    if (chosen && *chosen && !(needs_window && has_no_window(chosen)))
        return find_chosen(chosen, error);

    bool saw_snap = false;

    for (size_t i = 0; i < G_N_ELEMENTS(candidates); i++) {
        g_autofree char *program =
            needs_window && has_no_window(candidates[i]) ? NULL : find_program(candidates[i]);

        if (program && !is_snap(program))
            return g_steal_pointer(&program);
        saw_snap |= program != NULL;
    }
    sc_fail(error, SC_ERROR_NO_BROWSER,
            "no browser was found: this needs Chrome, Chromium, Brave or Edge%s",
            saw_snap ? ", and not as a snap, which cannot use sitecall's home" : "");
    sc_advise(error, "%s", saw_snap ? "install Google Chrome's own .deb package" : INSTALL_ADVICE);
    return NULL;
}
