#include "health/shown.h"

#include "learn/captured.h"
#include "learn/observe.h"
#include "learn/tables.h"
#include "proof/compare.h"
#include "spec/params.h"

static bool compare_capture(const ScCapture *capture, const ScOperation *op,
                            const ScJson *arguments, const ScJson *rows, GError **error)
{
    g_autoptr(ScLoads) loads = sc_loads_new(NULL, false);

    sc_loads_add(loads, sc_load_new(capture, arguments), true);

    g_autoptr(ScSource) page = sc_loads_page(loads);

    if (!page)
        return sc_fail(error, SC_ERROR_NO_PAGE, "its trigger shows no page");

    g_autoptr(ScPages) pages = sc_loads_pages(loads, page, error);

    return pages && sc_check_against_page(pages, rows, op->recipe, op->paging != NULL, error);
}

bool sc_shown_compare(ScRuntime *runtime, const ScSite *site, const ScOperation *op,
                      const ScJson *arguments, const ScJson *rows, GError **error)
{
    g_autoptr(ScJson) bound = sc_params_bind(op->params, arguments, error);
    g_autoptr(ScClient) client = bound ? sc_client_new(runtime, site, op, error) : NULL;
    const ScWatch watch = {
        .trigger = op->trigger, .examples = bound, .operation = op, .match = op->match};

    if (!client || !sc_access_check_tier(site, op, SC_MAX_TIER, error) ||
        !sc_runtime_browser(runtime, error))
        return false;

    g_autoptr(ScCapture) capture = sc_observe(client, &watch, error);

    if (capture && sc_capture_check_access(capture, sc_capture_page(capture), error) &&
        compare_capture(capture, op, bound, rows, error))
        return true;
    sc_client_redact_error(client, error);
    return false;
}
