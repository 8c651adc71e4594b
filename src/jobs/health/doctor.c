#include "health/doctor.h"

#include "browser/browser.h"
#include "http/http.h"
#include "store/sites.h"
#include "view/failure.h"

/* A check returns a line on what it found, or NULL with an error that says what is wrong. */
typedef char *(*Check)(ScRuntime *runtime, GError **error);

static char *check_home(ScRuntime *runtime, GError **error)
{
    ScStore *store = sc_runtime_store(runtime, error);

    return store && sc_store_check(store, error) ? g_strdup(sc_store_home(store)) : NULL;
}

static char *check_key(ScRuntime *runtime, GError **error)
{
    ScStore *store = sc_runtime_store(runtime, error);

    return store ? sc_store_check_key(store, error) : NULL;
}

static char *check_specs(ScRuntime *runtime, GError **error)
{
    ScStore *store = sc_runtime_store(runtime, error);
    g_auto(GStrv) names = store ? sc_sites_names(store, error) : NULL;

    if (!names)
        return NULL;
    for (char **name = names; *name; name++) {
        g_autoptr(ScSite) site = sc_sites_load(store, *name, error);

        if (!site)
            return NULL;
    }
    return g_strdup_printf("%u installed", g_strv_length(names));
}

static char *check_browser(ScRuntime *runtime, GError **error)
{
    g_autofree char *program = sc_browser_find(false, error);

    if (!program)
        return NULL;
    if (runtime->max_tier == 1)
        return g_strdup_printf("%s, not started because of --max-tier 1", program);

    const ScBrowser *browser = sc_runtime_browser(runtime, error);

    return browser ? g_strdup_printf("%s, %s", sc_browser_version(browser), program) : NULL;
}

static char *check_tls(ScRuntime *runtime G_GNUC_UNUSED, GError **error)
{
    return sc_http_describe_tls(error);
}

static const struct {
    const char *name;
    Check run;
} checks[] = {
    {"home", check_home}, {"specs", check_specs}, {"browser", check_browser},
    {"tls", check_tls},   {"key", check_key},
};

ScJson *sc_doctor(ScRuntime *runtime)
{
    ScJson *result = sc_json_new_object();

    sc_json_set_boolean(result, "ok", true);
    sc_json_set_string(result, "version", SC_VERSION);

    ScJson *rows = sc_json_set_array(result, "checks");

    for (size_t i = 0; i < G_N_ELEMENTS(checks); i++) {
        g_autoptr(GError) fault = NULL;
        g_autofree char *found = checks[i].run(runtime, &fault);
        g_autoptr(ScJson) failure = found ? NULL : sc_failure_new(fault, NULL);
        ScJson *row = sc_json_append_object(rows);

        sc_json_set_string(row, "check", checks[i].name);
        sc_json_set_boolean(row, "ok", found != NULL);
        sc_json_set_string(row, "detail", found ? found : fault->message);
        sc_json_set(row, "next", sc_json_get(failure, "next"));
        if (!found)
            sc_json_set_boolean(result, "ok", false);
    }
    return result;
}
