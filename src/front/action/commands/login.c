/* The commands login and logout. */
#include <string.h>
#include <unistd.h>

#include "action/commands/commands.h"
#include "learn/address.h"
#include "recording/chrome.h"
#include "session/login.h"

static const ScArgument login_arguments[] = {
    SC_SITE_OR_ADDRESS,
    {"url", SC_ARGUMENT_TEXT, "URL",
     "the page to sign in on; needed for a site with no operation yet"},
    {"user", SC_ARGUMENT_TEXT, "USER",
     "find the sign-in form and fill it in as this user; asks for the password, unless --secret "
     "gives it"},
    {"profile", SC_ARGUMENT_TEXT, "PROFILE", "the browser profile to copy the cookies from"},
    {"window", SC_ARGUMENT_FLAG, NULL, "sign in by hand in a new window"},
    {"cookies", SC_ARGUMENT_TEXT, "FILE",
     "import a cookies.txt, a JSON export or a Playwright storage state", .names = SC_NAMES_FILE},
    {"steps", SC_ARGUMENT_JSON, "JSON",
     "steps that fill in the sign-in form, run in a headless browser; or a file of these, or of "
     "Chrome's DevTools Recorder",
     .names = SC_NAMES_FILE},
    {"basic", SC_ARGUMENT_TEXT, "USER", "use HTTP Basic authentication as this user"},
    {"secret", SC_ARGUMENT_PAIRS, "NAME=VARIABLE",
     "take {NAME}, such as {password}, from this environment variable"},
    {0},
};

/* Returns NULL if nobody is there to type it, or they gave up. */
static const char *ask_password(const ScRuntime *runtime)
{
    const char interrupt = '\3'; /* getpass() turns the terminal's signals off */
    const char *typed = runtime->for_agent || !isatty(STDIN_FILENO) ? NULL : getpass("Password: ");

    return typed && *typed && !strchr(typed, interrupt) ? typed : NULL;
}

/* A recording holds the password as it was typed, and the steps must hold a hole in its place. */
static ScJson *read_steps(const ScJson *arguments, GError **error)
{
    const ScJson *variables = sc_json_get(arguments, "secret");
    g_autoptr(ScJson) secrets = sc_json_new_object();

    for (size_t i = 0; i < sc_json_length(variables); i++) {
        const char *variable = sc_json_string(sc_json_at(variables, i));

        sc_json_set_string(secrets, sc_json_key_at(variables, i),
                           variable ? g_getenv(variable) : NULL);
    }
    return sc_chrome_recording_steps(sc_json_get(arguments, "steps"), secrets, error);
}

static ScJson *run_login(ScRuntime *runtime, const ScJson *arguments, GError **error)
{
    const char *target = sc_json_get_string(arguments, "site");
    const char *url = sc_json_get_string(arguments, "url");
    g_autoptr(ScJson) steps = NULL;

    if (sc_json_get(arguments, "steps") && !(steps = read_steps(arguments, error)))
        return NULL;

    ScLogin login = {
        .url = !url && strstr(target, "://") ? target : url,
        .profile = sc_json_get_string(arguments, "profile"),
        .window = sc_json_get_boolean(arguments, "window"),
        .cookie_file = sc_json_get_string(arguments, "cookies"),
        .steps = steps,
        .basic_user = sc_json_get_string(arguments, "basic"),
        .user = sc_json_get_string(arguments, "user"),
        .secrets = sc_json_get(arguments, "secret"),
    };
    g_autoptr(ScSite) site = sc_login_find_site(runtime, target, url, sc_address_site_name, error);

    if (site && login.user && !sc_json_length(login.secrets))
        login.password = ask_password(runtime);
    return site ? sc_login(runtime, site, &login, error) : NULL;
}

const ScAction sc_action_login = {
    .name = "login",
    .summary = "Sign in to a site, so that its operations run as you",
    .description =
        "With no flag, it copies this one site's cookies from your everyday browser (Chrome, "
        "Chromium, Brave, Edge, Arc or Firefox), or signs in the way you chose last time. It "
        "prints the cookies' names, never their values. If it fails, your earlier sign-in "
        "stays.\n\n"
        "On a server, use --user, --cookies, --steps or --basic. When a call finds that the "
        "sign-in has ended, it copies the cookies or runs the steps again by itself, once.",
    .arguments = login_arguments,
    .examples = SC_TEXTS(
        "sitecall login https://git.example.com --user alice", "sitecall login git.example.com",
        "sitecall login gitea --profile 'Chrome/Profile 1'",
        "sitecall login gitea --cookies cookies.txt",
        "sitecall login mail --url https://mail.example.com --basic alice "
        "--secret password=MAIL_PASSWORD",
        "sitecall login gitea --url https://git.example.com/user/login "
        "--secret password=GITEA_PASSWORD --steps '["
        "{\"action\":\"fill\",\"selector\":\"#user_name\",\"value\":\"alice\"}, "
        "{\"action\":\"fill\",\"selector\":\"#password\",\"value\":\"{password}\"}, "
        "{\"action\":\"press\",\"value\":\"Enter\"}]'"),
    .handler = run_login,
};

static const ScArgument logout_arguments[] = {
    SC_SITE_OR_ADDRESS,
    {0},
};

static ScJson *run_logout(ScRuntime *runtime, const ScJson *arguments, GError **error)
{
    return sc_logout(runtime, sc_json_get_string(arguments, "site"), error);
}

const ScAction sc_action_logout = {
    .name = "logout",
    .summary = "Forget your sign-in to a site",
    .description =
        "It removes the site's cookies, tokens and remembered sign-in, and the captures and kept "
        "results that may hold them. It sends nothing, so your own browser stays signed in.",
    .arguments = logout_arguments,
    .examples = SC_TEXTS("sitecall logout gitea"),
    .handler = run_logout,
};
