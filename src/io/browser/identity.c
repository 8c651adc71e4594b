#include "browser/identity.h"

#include <string.h>

#include "base/platform.h"
#include "base/text.h"

#define HEADLESS "HeadlessChrome"
#define FILLER_BRAND "{'brand':'Not_A Brand','version':%s}"

#ifdef __aarch64__
#define ARCHITECTURE "arm"
#else
#define ARCHITECTURE "x86"
#endif

char *sc_identity_user_agent(const char *headless)
{
    const char *product = strstr(headless, HEADLESS "/");

    if (!product)
        return g_strdup(headless);

    /* Chrome tells only its major version here. */
    const char *version = product + strlen(HEADLESS "/");

    return g_strdup_printf("%.*sChrome/%.*s.0.0.0%s", (int)(product - headless), headless,
                           (int)strcspn(version, "."), version, version + strcspn(version, " "));
}

static const char *user_agent_of(const ScTab *tab)
{
    return tab->options.user_agent ? tab->options.user_agent : tab->browser->user_agent;
}

/* Whatever the metadata leaves out is filled with the headless browser's own. */
static void set_hints(ScTab *tab, const char *session)
{
    const char *slash = strchr(tab->browser->version, '/');
    const char *version = slash ? slash + 1 : "";
    g_autofree char *major = g_strndup(version, strcspn(version, "."));

    sc_devtools_post(
        tab->devtools, session, "Network.setUserAgentOverride",
        "{'userAgent':%s,'acceptLanguage':'en-US,en','userAgentMetadata':{"
        "'brands':[{'brand':'Chromium','version':%s}," FILLER_BRAND "],"
        "'fullVersionList':[{'brand':'Chromium','version':%s}," FILLER_BRAND "],"
        "'fullVersion':%s,'platform':%s,'platformVersion':'','architecture':%s,'bitness':'64',"
        "'model':'','mobile':false}}",
        tab->browser->user_agent, major, "24", version, "24.0.0.0", version,
        sc_platform_is_macos() ? "macOS" : "Linux", ARCHITECTURE);
}

/* The override does not reach the `navigator` of a shared or a service worker. */
static void tell_worker(ScTab *tab, const char *session)
{
    g_autoptr(ScJson) text = sc_json_new_string(user_agent_of(tab));
    g_autofree char *literal = sc_json_to_string(text);
    g_autofree char *script = g_strdup_printf(
        "Object.defineProperty(WorkerNavigator.prototype, 'userAgent', {get: () => %s})", literal);

    sc_devtools_post(tab->devtools, session, "Runtime.evaluate", "{'expression':%s}", script);
}

void sc_identity_apply(ScTab *tab, const char *session, bool is_page)
{
    if (tab->options.user_agent)
        sc_devtools_post(tab->devtools, session, "Network.setUserAgentOverride", "{'userAgent':%s}",
                         tab->options.user_agent);
    else
        set_hints(tab, session);
    if (!is_page)
        tell_worker(tab, session);
}

bool sc_identity_correct(const ScTab *tab, ScHeaders *headers)
{
    if (tab->options.has_user || !sc_headers_get(headers, "service-worker"))
        return false;
    sc_headers_set(headers, "user-agent", user_agent_of(tab));
    return true;
}
