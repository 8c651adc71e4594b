#include "session/profiles.h"

#include <string.h>

#include "base/limits.h"
#include "base/text.h"
#include "store/store.h"
#include "json/json.h"

#define MAX_LOCAL_STATE_BYTES (16 * SC_MIB)
#define MAC "Library/Application Support/"
#define CONFIG ".config/" /* stands for $XDG_CONFIG_HOME */

static const struct {
    const char *browser;
    const char *keyring_name;
    const char *folder; /* under the user's home */
} installations[] = {
    {"Chrome", "Chrome", CONFIG "google-chrome"},
    {"Chrome", "Chrome", MAC "Google/Chrome"},
    {"Chrome Beta", "Chrome", CONFIG "google-chrome-beta"},
    {"Chrome Flatpak", "Chrome", ".var/app/com.google.Chrome/config/google-chrome"},
    {"Chromium", "Chromium", CONFIG "chromium"},
    {"Chromium", "Chromium", MAC "Chromium"},
    {"Chromium Snap", "Chromium", "snap/chromium/common/chromium"},
    {"Chromium Flatpak", "Chromium", ".var/app/org.chromium.Chromium/config/chromium"},
    {"Brave", "Brave", CONFIG "BraveSoftware/Brave-Browser"},
    {"Brave", "Brave", MAC "BraveSoftware/Brave-Browser"},
    {"Brave Snap", "Brave", "snap/brave/current/.config/BraveSoftware/Brave-Browser"},
    {"Brave Flatpak", "Brave", ".var/app/com.brave.Browser/config/BraveSoftware/Brave-Browser"},
    {"Edge", "Microsoft Edge", CONFIG "microsoft-edge"},
    {"Edge", "Microsoft Edge", MAC "Microsoft Edge"},
    {"Edge Flatpak", "Microsoft Edge", ".var/app/com.microsoft.Edge/config/microsoft-edge"},
    {"Arc", "Arc", MAC "Arc/User Data"},
    {"Firefox", NULL, ".mozilla/firefox"},
    {"Firefox", NULL, CONFIG "mozilla/firefox"},
    {"Firefox", NULL, MAC "Firefox"},
    {"Firefox", NULL, MAC "Firefox/Profiles"},
    {"Firefox Snap", NULL, "snap/firefox/common/.mozilla/firefox"},
    {"Firefox Flatpak", NULL, ".var/app/org.mozilla.firefox/.mozilla/firefox"},
    {"Firefox Flatpak", NULL, ".var/app/org.mozilla.firefox/config/mozilla/firefox"},
};

static void profile_free(void *pointer)
{
    ScBrowserProfile *profile = pointer;

    g_free(profile->id);
    g_free(profile->name);
    g_free(profile->email);
    g_free(profile->folder);
    g_free(profile);
}

char *sc_profile_cookie_file(const ScBrowserProfile *profile)
{
    static const char *const chromium_files[] = {"Network/Cookies", "Cookies", NULL};
    static const char *const firefox_files[] = {"cookies.sqlite", NULL};

    for (const char *const *name = profile->keyring_name ? chromium_files : firefox_files; *name;
         name++) {
        g_autofree char *path = g_build_filename(profile->folder, *name, NULL);

        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&path);
    }
    return NULL;
}

static gboolean has_folder(const void *profile, const void *folder)
{
    return sc_text_equal(((const ScBrowserProfile *)profile)->folder, folder);
}

/* Adds a profile and returns it borrowed. Returns NULL if the folder has no cookie database, or
 * is listed already. */
static ScBrowserProfile *add_profile(GPtrArray *profiles, size_t installation, const char *folder)
{
    g_autofree char *base = g_path_get_basename(folder);
    ScBrowserProfile *profile = g_new0(ScBrowserProfile, 1);

    profile->browser = installations[installation].browser;
    profile->keyring_name = installations[installation].keyring_name;
    profile->id = g_strdup_printf("%s/%s", profile->browser, base);
    profile->folder = g_canonicalize_filename(folder, NULL);

    g_autofree char *cookies = sc_profile_cookie_file(profile);

    if (!cookies || g_ptr_array_find_with_equal_func(profiles, profile->folder, has_folder, NULL)) {
        profile_free(profile);
        return NULL;
    }
    g_ptr_array_add(profiles, profile);
    return profile;
}

/* Firefox lists its profiles, which can be anywhere, with their names. */
static void add_listed(GPtrArray *profiles, size_t installation, const char *root)
{
    g_autofree char *path = g_build_filename(root, "profiles.ini", NULL);
    g_autoptr(GKeyFile) list = g_key_file_new();

    if (!g_key_file_load_from_file(list, path, G_KEY_FILE_NONE, NULL))
        return;

    g_auto(GStrv) groups = g_key_file_get_groups(list, NULL);

    for (char **group = groups; *group; group++) {
        g_autofree char *written = g_key_file_get_value(list, *group, "Path", NULL);
        g_autofree char *folder = written ? g_canonicalize_filename(written, root) : NULL;
        ScBrowserProfile *profile = folder ? add_profile(profiles, installation, folder) : NULL;

        if (profile)
            profile->name = g_key_file_get_value(list, *group, "Name", NULL);
    }
}

static char *copy_unless_empty(const char *text)
{
    return text && *text ? g_strdup(text) : NULL;
}

static void add_folders(GPtrArray *profiles, size_t installation, const char *root)
{
    g_autofree char *state_path = g_build_filename(root, "Local State", NULL);
    g_autoptr(GBytes) bytes = sc_file_read(state_path, MAX_LOCAL_STATE_BYTES, NULL);
    g_autoptr(ScJson) state = bytes ? sc_json_parse_bytes(bytes, NULL) : NULL;
    const ScJson *details = sc_json_get(sc_json_get(state, "profile"), "info_cache");
    g_autoptr(GDir) listing = g_dir_open(root, 0, NULL);

    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *folder = g_build_filename(root, name, NULL);
        ScBrowserProfile *profile = add_profile(profiles, installation, folder);

        if (!profile)
            continue;
        profile->name = copy_unless_empty(sc_json_get_string(sc_json_get(details, name), "name"));
        profile->email =
            copy_unless_empty(sc_json_get_string(sc_json_get(details, name), "user_name"));
    }
}

static int compare_ids(const void *one, const void *other)
{
    return strcmp((*(ScBrowserProfile *const *)one)->id, (*(ScBrowserProfile *const *)other)->id);
}

GPtrArray *sc_profiles_find(void)
{
    GPtrArray *profiles = g_ptr_array_new_with_free_func(profile_free);

    for (size_t i = 0; i < G_N_ELEMENTS(installations); i++) {
        const char *folder = installations[i].folder;
        g_autofree char *root =
            g_str_has_prefix(folder, CONFIG)
                ? g_build_filename(g_get_user_config_dir(), folder + strlen(CONFIG), NULL)
                : g_build_filename(g_get_home_dir(), folder, NULL);

        add_listed(profiles, i, root);
        add_folders(profiles, i, root);
    }
    g_ptr_array_sort(profiles, compare_ids);
    return profiles;
}

static bool answers_to(const ScBrowserProfile *profile, const char *wanted)
{
    g_autofree char *by_name = g_strjoin("/", profile->browser, profile->name, NULL);
    const char *aliases[] = {profile->name,   profile->email, profile->browser,
                             profile->folder, by_name,        strchr(profile->id, '/') + 1};

    for (size_t i = 0; i < G_N_ELEMENTS(aliases); i++) {
        if (sc_text_equal_ascii_case(aliases[i], wanted))
            return true;
    }
    return false;
}

const ScBrowserProfile *sc_profiles_choose(const GPtrArray *profiles, const char *wanted,
                                           GError **error)
{
    g_autoptr(GString) ids = g_string_new(NULL);
    const ScBrowserProfile *found = NULL;
    int count = 0;

    for (guint i = 0; i < profiles->len; i++) {
        const ScBrowserProfile *profile = profiles->pdata[i];

        if (sc_text_equal_ascii_case(profile->id, wanted))
            return profile;
        if (answers_to(profile, wanted)) {
            found = profile;
            count++;
        }
        g_string_append_printf(ids, "%s\"%s\"", i ? ", " : "", profile->id);
    }
    if (count == 1)
        return found;
    sc_fail(error, SC_ERROR_INPUT, "%s browser profile is called \"%s\"",
            count ? "more than one" : "no", wanted);
    if (profiles->len > 0)
        sc_advise(error, "give --profile one of %s", ids->str);
    else
        sc_advise(error, "no profiles were found; sign in with --window, --cookies or --steps");
    return NULL;
}
