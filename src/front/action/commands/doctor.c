#include "health/doctor.h"

#include "action/commands/commands.h"

static ScJson *run_doctor(ScRuntime *runtime, const ScJson *arguments G_GNUC_UNUSED,
                          GError **error G_GNUC_UNUSED)
{
    return sc_doctor(runtime);
}

static char *describe_checks(const ScJson *result)
{
    const ScJson *rows = sc_json_get(result, "checks");
    GString *text = g_string_new(NULL);

    for (size_t i = 0; i < sc_json_length(rows); i++) {
        const ScJson *row = sc_json_at(rows, i);
        bool ok = sc_json_get_boolean(row, "ok");

        g_string_append_printf(text, "%-6s %-8s %s\n", ok ? "ok" : "FAILED",
                               sc_json_get_string(row, "check"), sc_json_get_string(row, "detail"));
        if (!ok)
            g_string_append_printf(text, "%15s %s\n", "to mend:", sc_json_get_string(row, "next"));
    }
    return g_string_free(text, false);
}

const ScAction sc_action_doctor = {
    .name = "doctor",
    .summary = "Check the home folder, the browser, TLS and the key",
    .description = "It says how to mend what is wrong. It starts the browser once, and sends "
                   "nothing to any site.",
    .examples = SC_TEXTS("sitecall doctor"),
    .handler = run_doctor,
    .rows_key = "checks",
    .describe = describe_checks,
};
