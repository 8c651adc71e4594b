#include "transport/runtime.h"

#include "base/limits.h"
#include "browser/browser.h"
#include "http/http.h"
#include "store/sites.h"

ScRuntime *sc_runtime_new(const char *home)
{
    ScRuntime *runtime = g_new0(ScRuntime, 1);

    runtime->home = g_strdup(home);
    runtime->max_tier = SC_MAX_TIER;
    runtime->timeout_ms = SC_DEFAULT_TIMEOUT_MS;
    return runtime;
}

void sc_runtime_free(ScRuntime *runtime)
{
    if (!runtime)
        return;
    sc_runtime_close_browser(runtime);
    sc_http_free(runtime->http);
    sc_store_free(runtime->store);
    g_strfreev(runtime->allow_sessions);
    g_strfreev(runtime->teach_writes);
    g_strfreev(runtime->only_sites);
    g_free(runtime->caller);
    g_free(runtime->program);
    g_free(runtime->home);
    g_free(runtime);
}

ScStore *sc_runtime_store(ScRuntime *runtime, GError **error)
{
    if (!runtime->store)
        runtime->store = sc_store_open(runtime->home, error);
    sc_store_heed_cancel(runtime->store, runtime->context);
    sc_store_limit_sites(runtime->store, &runtime->only_sites);
    return runtime->store;
}

ScSite *sc_runtime_load_site(ScRuntime *runtime, const char *name, GError **error)
{
    ScStore *store = sc_runtime_store(runtime, error);

    return store ? sc_sites_load(store, name, error) : NULL;
}

ScHttp *sc_runtime_http(ScRuntime *runtime)
{
    if (!runtime->http)
        runtime->http = sc_http_new();
    return runtime->http;
}

bool sc_runtime_check_live(const ScRuntime *runtime, GError **error)
{
    return !runtime->tape || !runtime->tape->is_playing ||
           sc_fail(error, SC_ERROR_TIER, "this needs the site itself, and a replay sends nothing");
}

ScBrowser *sc_runtime_browser(ScRuntime *runtime, GError **error)
{
    if (!sc_runtime_check_live(runtime, error))
        return NULL;
    if (runtime->max_tier == 1) {
        sc_fail(error, SC_ERROR_TIER, "this needs a browser, and --max-tier 1 forbids one");
        return NULL;
    }
    if (runtime->browser)
        sc_browser_lend(runtime->browser, runtime->context);
    if (runtime->browser && runtime->browser_idled && !sc_browser_is_fit(runtime->browser))
        sc_runtime_close_browser(runtime);
    runtime->browser_idled = false;
    if (runtime->browser)
        return runtime->browser;

    ScStore *store = sc_runtime_store(runtime, error);
    g_autofree char *home = store ? sc_store_folder(store, NULL, error) : NULL;

    if (home)
        runtime->browser = sc_browser_launch(home, runtime->context, error);
    return runtime->browser;
}

ScBrowser *sc_runtime_launch_window(ScRuntime *runtime, GError **error)
{
    if (runtime->max_tier == 1) {
        sc_fail(error, SC_ERROR_TIER, "a window needs a browser, which --max-tier 1 forbids");
        return NULL;
    }

    ScStore *store = sc_runtime_store(runtime, error);

    return store ? sc_browser_launch_visible(sc_store_home(store), runtime->context, error) : NULL;
}

void sc_runtime_enter(ScRuntime *runtime)
{
    runtime->depth++;
}

void sc_runtime_leave(ScRuntime *runtime)
{
    runtime->browser_idled = true;
    if (--runtime->depth == 0 && !runtime->keeps_browser)
        sc_runtime_close_browser(runtime);
}

void sc_runtime_prepare_browser(ScRuntime *runtime)
{
    sc_browser_lend(runtime->browser, runtime->context);
    sc_browser_prepare(runtime->browser);
}

bool sc_runtime_has_browser(const ScRuntime *runtime)
{
    return runtime->browser != NULL;
}

void sc_runtime_close_browser(ScRuntime *runtime)
{
    g_clear_pointer(&runtime->browser, sc_browser_free);
}
