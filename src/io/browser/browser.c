#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/limits.h"
#include "base/platform.h"
#include "base/text.h"
#include "browser/browser.h"
#include "browser/identity.h"
#include "browser/proxy.h"
#include "browser/tab.h"

#define LAUNCH_SECONDS 60
#define FITNESS_MS 3000
/* A browser grows with every page, so it is replaced after this many frames and workers. */
#define MAX_RETIRED 1000
#define CHOOSE_ANOTHER "set SITECALL_BROWSER to the path of a working Chrome or Chromium"
#define LOG_NAME "stderr.log"

/* The profile's preferences. Network prediction is off because with it Chromium connects ahead
 * of a request, and resends a POST if that connection then dies. The rest stop its calls to
 * Google. */
#define PREFERENCES                                                                     \
    "{\"net\":{\"network_prediction_options\":2},\"credentials_enable_service\":false," \
    "\"search\":{\"suggest_enabled\":false},\"safebrowsing\":{\"enabled\":false},"      \
    "\"alternate_error_pages\":{\"enabled\":false},\"translate\":{\"enabled\":false}}"

static const char *const common_flags[] = {
    "--remote-debugging-pipe",
    "--no-startup-window",
    "--no-first-run",
    "--no-default-browser-check",
    "--log-level=2",
    "--mute-audio",
    "--disable-dev-shm-usage",
    "--disable-blink-features=AutomationControlled",

    /* A page in the background must behave as one in front. */
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-back-forward-cache",
    "--disable-hang-monitor",
    "--disable-ipc-flooding-protection",

    /* The browser must not touch the user's keyring, or contact anyone on its own account. */
    "--password-store=basic",
    "--use-mock-keychain",
    "--disable-background-networking",
    "--disable-breakpad",
    "--disable-client-side-phishing-detection",
    "--disable-component-extensions-with-background-pages",
    "--disable-component-update",
    "--disable-default-apps",
    "--disable-domain-reliability",
    "--disable-extensions",
    "--disable-field-trial-config",
    "--disable-sync",
    "--component-updater=url-source=data:,",
    "--gaia-config-contents={\"urls\":{\"list_accounts_url\":{\"url\":\"data:,\"}}}",
    ("--disable-features=NetworkTimeServiceQuerying,OptimizationHints,AutofillServerCommunication,"
     "MediaRouter,Translate,HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,PaintHolding,"
     "Prerender2,Reporting,NetworkErrorLogging,WebUIOmniboxPopup,"
     "WebUIOmniboxAimPopup,InitialWebUI"),

    /* Prefetches made by a page's speculation rules cannot be intercepted. The headless shell
     * ignores the preference against them, so their queue is given a size of zero. */
    ("--enable-features=PrefetchSchedulerTesting:"
     "kPrefetchSchedulerTestingActiveSetSizeLimitForBase/0/"
     "kPrefetchSchedulerTestingActiveSetSizeLimitForBurst/0"),

    /* The headless shell knows the first, and the full browser the second. */
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
};

static GPtrArray *command_line(const char *program, const char *profile, bool visible)
{
    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);

    g_ptr_array_add(words, g_strdup(program));
    g_ptr_array_add(words, g_strconcat("--user-data-dir=", profile, NULL));
    for (size_t i = 0; i < G_N_ELEMENTS(common_flags); i++)
        g_ptr_array_add(words, g_strdup(common_flags[i]));
    if (!visible) {
        g_ptr_array_add(words, g_strdup("--headless"));
        g_ptr_array_add(words, g_strdup("--disable-gpu"));
        g_ptr_array_add(words, g_strdup("--window-size=1366,900"));
    }
    /* Chromium's sandbox refuses to start as root. */
    if (geteuid() == 0)
        g_ptr_array_add(words, g_strdup("--no-sandbox"));
    sc_proxy_add_flags(words);
    g_ptr_array_add(words, NULL);
    return words;
}

/* In a process group of its own, the browser is out of reach of Ctrl-C, which would have it exit in
 * an orderly way and send the requests that it was holding. */
static void detach_child(void *user_data G_GNUC_UNUSED)
{
    setpgid(0, 0);
}

static bool write_preferences(const char *profile, GError **error)
{
    g_autofree char *folder = g_build_filename(profile, "Default", NULL);
    g_autofree char *path = g_build_filename(folder, "Preferences", NULL);
    g_autoptr(GError) cause = NULL;

    g_mkdir_with_parents(folder, S_IRWXU);
    if (g_file_set_contents_full(path, PREFERENCES, -1, G_FILE_SET_CONTENTS_NONE, S_IRUSR | S_IWUSR,
                                 &cause))
        return true;
    return sc_fail(error, SC_ERROR_STORE, "cannot write a browser profile: %s", cause->message);
}

static bool spawn(ScBrowser *browser, const char *program, bool visible, GError **error)
{
    const char *profile = browser->profile->path;
    int ends[2];

    if (!sc_platform_socket_pair(ends))
        return sc_fail(error, SC_ERROR_BROWSER, "cannot start a browser: %s", g_strerror(errno));
    browser->devtools = sc_devtools_new(ends[0], browser->context);

    g_autoptr(GPtrArray) words = command_line(program, profile, visible);
    g_auto(GStrv) environment =
        g_environ_setenv(g_get_environ(), "BREAKPAD_DUMP_LOCATION", profile, TRUE);

    /* A browser runs what strangers write, and has no use for the home's key or a token. */
    environment = g_environ_unsetenv(environment, "SITECALL_KEY");
    environment = g_environ_unsetenv(environment, "SITECALL_TOKEN");
    environment = sc_roots_hand_over(environment, profile);

    g_autofree char *log_path = g_build_filename(profile, LOG_NAME, NULL);
    g_autoptr(GError) cause = NULL;
    int log = open(log_path, O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    const int sources[] = {ends[1], ends[1]};
    const int targets[] = {3, 4}; /* where --remote-debugging-pipe reads and writes */
    bool started = g_spawn_async_with_pipes_and_fds(
        NULL, (const char *const *)words->pdata, (const char *const *)environment,
        G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL, detach_child, NULL, -1, -1, log,
        sources, targets, G_N_ELEMENTS(targets), &browser->process, NULL, NULL, NULL, &cause);

    close(ends[1]);
    if (log >= 0)
        close(log);
    if (!started) {
        sc_fail(error, SC_ERROR_NO_BROWSER, "cannot start a browser: %s", cause->message);
        return sc_advise(error, CHOOSE_ANOTHER);
    }
    browser->watchdog = sc_watchdog_new(browser->process, ends[0], error);
    return browser->watchdog != NULL;
}

static void explain_failed_start(const ScBrowser *browser, const char *program, bool timed_out,
                                 GError **error)
{
    g_autofree char *path = g_build_filename(browser->profile->path, LOG_NAME, NULL);
    g_autofree char *log = NULL;

    if (!g_file_get_contents(path, &log, NULL, NULL))
        log = g_strdup("");
    if (timed_out) {
        sc_fail(error, SC_ERROR_BROWSER, "%s did not answer as a browser within %d s", program,
                LAUNCH_SECONDS);
        sc_advise(error, "try again if the machine was busy; otherwise " CHOOSE_ANOTHER);
    } else if (sc_text_find_ascii_case(log, -1, "sandbox")) {
        sc_fail(error, SC_ERROR_BROWSER, "%s cannot start its sandbox on this system", program);
        sc_advise(error, "install the browser's sandbox helper (on Debian: apt install "
                         "chromium-sandbox) or allow unprivileged user namespaces; in a container, "
                         "run as its root user");
    } else if (strstr(log, "X server") || strstr(log, "Wayland")) {
        sc_fail(error, SC_ERROR_NO_BROWSER, "there is no screen on which to show a window");
        sc_advise(error, "sign in with --cookies FILE, --steps or --basic instead");
    } else {
        const char *last_line = strrchr(g_strchomp(log), '\n');
        g_autofree char *quote =
            sc_text_shorten(last_line ? last_line + 1 : log, -1, SC_MAX_QUOTE_CHARACTERS);

        sc_fail(error, SC_ERROR_BROWSER, "%s did not start as a browser%s%s", program,
                *quote ? ": " : "", quote);
        sc_advise(error, CHOOSE_ANOTHER);
    }
}

static bool greet(ScBrowser *browser, const char *program, GError **error)
{
    ScDeadline deadline = sc_deadline_after(LAUNCH_SECONDS * SC_SECOND_MS);
    g_autoptr(ScJson) version =
        sc_devtools_call(browser->devtools, NULL, deadline, NULL, "Browser.getVersion", "{}");
    const char *product = sc_json_get_string(version, "product");
    const char *user_agent = sc_json_get_string(version, "userAgent");

    if (!product || !user_agent) {
        if (sc_context_check(browser->context, error))
            explain_failed_start(browser, program, sc_deadline_passed(deadline), error);
        return false;
    }
    browser->version = sc_text_replace(product, "HeadlessChrome", "Chrome");
    browser->user_agent = sc_identity_user_agent(user_agent);

    /* Only interception on the browser itself sees shared workers and the beacons of a closing tab.
     * It is never turned off, since that would release the requests it holds. */
    return sc_devtools_do(browser->devtools, NULL, deadline, error, "Fetch.enable",
                          "{'patterns':[{'urlPattern':'*'}],'handleAuthRequests':true}");
}

static ScBrowser *launch(const char *home, const ScContext *context, bool visible, GError **error)
{
    g_autofree char *program = sc_browser_find(visible, error);

    if (!program)
        return NULL;

    g_autoptr(ScBrowser) browser = g_new0(ScBrowser, 1);

    sc_context_progress(context, "starting the browser");
    browser->context = &browser->lent;
    sc_browser_lend(browser, context);
    browser->retired = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    browser->profile = sc_scratch_new(home, error);
    if (!browser->profile || !write_preferences(browser->profile->path, error) ||
        !spawn(browser, program, visible, error) || !greet(browser, program, error))
        return NULL;
    return g_steal_pointer(&browser);
}

ScBrowser *sc_browser_launch(const char *home, const ScContext *context, GError **error)
{
    return launch(home, context, false, error);
}

ScBrowser *sc_browser_launch_visible(const char *home, const ScContext *context, GError **error)
{
    return launch(home, context, true, error);
}

void sc_browser_lend(ScBrowser *browser, const ScContext *context)
{
    browser->lent = context ? *context : (ScContext){0};
}

bool sc_browser_is_fit(ScBrowser *browser)
{
    return browser->process > 0 && g_hash_table_size(browser->retired) < MAX_RETIRED &&
           sc_devtools_do(browser->devtools, NULL, sc_deadline_after(FITNESS_MS), NULL,
                          "Browser.getVersion", "{}");
}

void sc_browser_prepare(ScBrowser *browser)
{
    if (!browser->spare)
        sc_tab_prepare_spare(browser);
}

void sc_browser_kill(ScBrowser *browser)
{
    if (browser->process <= 0)
        return;
    kill(-browser->process, SIGKILL);
    while (waitpid(browser->process, NULL, 0) < 0 && errno == EINTR)
        continue;
    browser->process = 0;
    g_clear_pointer(&browser->watchdog, sc_watchdog_free);
}

void sc_browser_free(ScBrowser *browser)
{
    if (!browser)
        return;
    sc_browser_kill(browser);
    sc_tab_free(browser->spare);
    sc_devtools_free(browser->devtools);
    sc_scratch_free(browser->profile);
    g_hash_table_unref(browser->retired);
    g_free(browser->version);
    g_free(browser->user_agent);
    g_free(browser);
}

const char *sc_browser_version(const ScBrowser *browser)
{
    return browser->version;
}
