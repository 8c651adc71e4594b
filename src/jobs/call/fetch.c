#include "call/fetch.h"

#include "base/text.h"
#include "call/call.h"
#include "contract/verification.h"
#include "extract/extract.h"
#include "spec/site.h"
#include "transport/attempt.h"
#include "view/failure.h"
#include "json/rows.h"

const char *sc_fetch_strategy(gint64 tier, const char *format)
{
    bool is_json = !format || sc_text_equal(format, sc_format_name(SC_FORMAT_JSON));

    if (tier > SC_TIER_HTTP)
        return "browser";
    return is_json ? "http-json" : "http-html";
}

static bool check_required_fields(const ScOperation *op, const ScJson *rows, GError **error)
{
    for (char **field = op->recipe->required; field && *field; field++) {
        size_t lacking = sc_rows_count(rows) - sc_rows_having(rows, *field);

        if (lacking) {
            sc_fail(error, SC_ERROR_DRIFT,
                    "the required field \"%s\" is missing from %zu of %zu rows", *field, lacking,
                    sc_rows_count(rows));
            return sc_advise(
                error, "save the recipe again from this page, which makes the field optional; "
                       "`sitecall call` returns the rows as they are");
        }
    }
    return true;
}

/* Writes the row with every field, in their order, and null where one is missing. */
static void write_item(GString *output, const ScJson *row, char **fields)
{
    if (!sc_json_is(row, SC_JSON_OBJECT)) {
        sc_json_write(output, row);
        return;
    }

    g_autoptr(ScJson) item = sc_json_new_object();

    for (char **field = fields; *field; field++)
        sc_json_set_null(item, *field);
    sc_json_merge(item, row);
    sc_json_write(output, item);
}

/* The items are written as text and parsed lazily, which takes a fraction of the memory. */
static ScJson *uniform_items(const ScOperation *op, const ScJson *rows, GError **error)
{
    g_auto(GStrv) fields = sc_recipe_field_names(op->recipe);

    if (!*fields && sc_json_is(rows, SC_JSON_ARRAY))
        return sc_json_ref(rows);

    GString *text = g_string_new("[");

    for (size_t i = 0; i < sc_rows_count(rows); i++) {
        g_autoptr(ScJson) row = sc_rows_transient_at(rows, i);

        write_item(i ? g_string_append_c(text, ',') : text, row, fields);
    }

    g_autoptr(GBytes) bytes = g_string_free_to_bytes(g_string_append_c(text, ']'));

    return sc_json_parse_bytes(bytes, error);
}

static void set_meta(ScJson *result, const char *strategy, const ScCost *cost, gint64 elapsed_ms)
{
    ScJson *meta = sc_json_set_object(result, "meta");

    sc_json_set_string(meta, "strategy", strategy);
    sc_json_set_integer(meta, "latencyMs", MAX(elapsed_ms - cost->waited_ms, 0));
    sc_json_set_integer(meta, "elapsedMs", elapsed_ms);
    sc_json_set_integer(meta, "browserLaunches", cost->browser_launches);
    sc_json_set_integer(meta, "pageNavigations", cost->page_loads);
    sc_json_set_integer(meta, "networkRequests", cost->requests);
    sc_json_set_integer(meta, "bytesDownloaded", cost->bytes);
    sc_json_set_integer(meta, "llmTokens", 0);
    sc_json_set_integer(meta, "politenessWaitMs", cost->waited_ms);
}

static ScJson *success_result(const ScOperation *op, const ScJson *inputs, const ScJson *called,
                              const ScCost *cost, GError **error)
{
    static const char *const passed_on[] = {"healed", "heal", "nextPage", "hasMore", "total", NULL};
    const ScJson *rows = sc_json_get(called, "data");
    g_autoptr(ScJson) items = uniform_items(op, rows, error);

    if (!items)
        return NULL;

    g_autoptr(ScJson) verification = sc_verification_judge(op, inputs, rows);
    ScJson *result = sc_json_new_object();

    sc_json_set(result, "items", items);
    set_meta(result,
             sc_fetch_strategy(sc_json_get_integer(called, "tier", 1),
                               sc_format_name(op->recipe->format)),
             cost, sc_json_get_integer(called, "ms", 0));
    sc_json_set(result, "verification", verification);

    ScJson *warnings = sc_json_set_array(result, "warnings");

    if (sc_json_get(called, "reason"))
        sc_json_append(warnings, sc_json_get(called, "reason"));
    sc_json_merge_keys(result, called, passed_on);
    return result;
}

/* Adds `error` to a failed call's result. Once a request has gone out, a wall, a sign-in page or a
 * refusal of the input is an answer without the rows, which is reported as UNVERIFIED_RESULT. */
static ScJson *failure_result(const ScJson *called, ScErrorCode code, const ScCost *cost)
{
    g_autoptr(GError) error = NULL;
    ScJson *result = sc_json_copy(called);
    bool lacks_rows = code == SC_ERROR_BLOCKED || code == SC_ERROR_AUTH || code == SC_ERROR_INPUT ||
                      code == SC_ERROR_SAME_PAGE;

    sc_fail(&error, lacks_rows && cost->requests ? SC_ERROR_DRIFT : code, "%s",
            sc_json_get_string(called, "reason"));
    sc_failure_add_code(result, error);
    return result;
}

ScJson *sc_fetch(ScRuntime *runtime, const char *site_name, const char *op_name,
                 const ScJson *inputs, bool no_heal, GError **error)
{
    g_autoptr(ScSite) site = sc_runtime_load_site(runtime, site_name, error);
    const ScOperation *op = site ? sc_site_find_operation(site, op_name, error) : NULL;

    if (!op) {
        if (error && sc_error_code(*error) == SC_ERROR_UNKNOWN)
            sc_advise(error,
                      "run `sitecall list` to see what is saved, or `sitecall save` to save it");
        return NULL;
    }
    if (!op->read_only) {
        sc_fail(error, SC_ERROR_INPUT, "%s/%s is a write, and fetch only reads", site_name,
                op_name);
        return NULL;
    }

    ScCost cost = {0};
    ScErrorCode code = SC_ERROR_FAILED;
    ScCallOptions options = {
        .no_heal = no_heal, .names_columns = true, .cost = &cost, .failure = &code};
    g_autoptr(ScJson) called = sc_call(runtime, site_name, op_name, inputs, &options);

    if (!sc_json_get_boolean(called, "ok"))
        return failure_result(called, code, &cost);
    /* A heal may have changed the recipe that these rows were read by. */
    if (sc_json_get_boolean(called, "healed")) {
        sc_site_free(site);
        site = sc_runtime_load_site(runtime, site_name, error);
        op = site ? sc_site_find_operation(site, op_name, error) : NULL;
    }
    if (!op || !check_required_fields(op, sc_json_get(called, "data"), error))
        return NULL;
    return success_result(op, inputs, called, &cost, error);
}
