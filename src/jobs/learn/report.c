/* Builds the report on an operation that has just been saved, as JSON and as text for a
 * terminal. */
#include "base/text.h"
#include "contract/verification.h"
#include "learn/captured.h"
#include "learn/learn.h"
#include "learn/teaching.h"
#include "proof/lead.h"
#include "spec/site.h"
#include "store/sites.h"
#include "json/rows.h"

#define SAMPLE_ROWS 3
#define RUNNER_UP_CHARACTERS 80

static void report_rows(ScJson *report, const ScTeaching *teaching)
{
    const ScReading *reading = teaching->reading;
    const ScJson *data = teaching->first_page ? teaching->first_page
                                              : reading->data[sc_reading_fullest_run(reading)];
    g_autoptr(ScJson) head = sc_rows_head(data, SAMPLE_ROWS);
    g_autoptr(ScJson) sample = sc_preview_of(head);
    ScJson *preview = sc_json_set_object(report, "preview");

    sc_json_set_integer(preview, "count", (gint64)sc_rows_count(data));
    sc_json_set(preview, "first", sc_json_at(sample, 0));
    if (teaching->plan->page_recipe) {
        g_autoptr(ScJson) verification =
            sc_verification_judge(teaching->op, teaching->plan->runs[0].examples, data);
        g_autofree char *path = sc_sites_path(teaching->store, teaching->plan->site);

        sc_json_set(report, "sample", sample);
        sc_json_set(report, "verification", verification);
        sc_json_set_string(report, "plan", path);
    }
}

static void report_operation(ScJson *report, const ScTeaching *teaching)
{
    static const char *const operation_keys[] = {"match",           "paging", "unproven", "success",
                                                 "learnedLoggedIn", "proof",  NULL};
    static const char *const recipe_keys[] = {"format",   "extract",        "pick",     "html",
                                              "embedded", "where",          "rendered", "charset",
                                              "until",    "followsRefresh", NULL};
    const ScOperation *op = teaching->op;
    g_autoptr(ScJson) stored = sc_operation_to_json(op);
    g_autofree char *line = sc_request_line(op->request);

    sc_json_set_string(report, "request", line);

    ScJson *params = sc_json_set_array(report, "params");

    for (guint i = 0; i < op->params->len; i++) {
        const ScParam *param = op->params->pdata[i];

        sc_json_append_printf(params, "%s%s:%s", param->name, param->required ? "" : "?",
                              sc_json_type_name(param->type));
    }
    sc_json_set_boolean(report, "readOnly", op->read_only);
    sc_json_set_integer(report, "minTier", op->min_tier);
    sc_json_merge_keys(report, stored, operation_keys);
    sc_json_merge_keys(report, sc_json_get(stored, "response"), recipe_keys);
    if (teaching->found_paging)
        sc_json_set_boolean(sc_json_get(report, "paging"), "auto", true);
}

static void report_choice(ScJson *report, const ScTeaching *teaching)
{
    const ScExchange *request = teaching->reading->learned->requests[0];
    ScJson *chosen = sc_json_set_object(report, "chosen");

    sc_json_set_integer(chosen, "id", request->id);
    sc_json_set_string(chosen, "kind", sc_resource_kind_name(request->kind));
    sc_json_set_string(chosen, "method", request->request->method);
    sc_json_set_string(chosen, "url", request->request->url);
    sc_json_set(report, "alternatives", teaching->alternatives);
    if (sc_json_length(teaching->guesses))
        sc_json_set(report, "guesses", teaching->guesses);
}

static char *next_command(const ScTeaching *teaching)
{
    const ScPlan *plan = teaching->plan;
    const ScOperation *op = teaching->op;
    GString *command = g_string_new(NULL);

    g_string_printf(command,
                    plan->page_recipe ? "run `sitecall fetch %s/%s" : "run `sitecall call %s %s",
                    plan->site, plan->name);
    for (guint i = 0; i < op->params->len; i++) {
        const ScParam *param = op->params->pdata[i];

        if (param->required)
            g_string_append_printf(command, " %s=...", param->name);
    }
    g_string_append(command, op->read_only ? "`" : " --allow-writes`");
    return g_string_free(command, FALSE);
}

ScJson *sc_teaching_report(const ScTeaching *teaching, const ScRedactor *redactor)
{
    g_autoptr(ScJson) report = sc_json_new_object();
    g_autofree char *next = next_command(teaching);

    sc_json_set_string(report, "site", teaching->plan->site);
    sc_json_set_string(report, "op", teaching->op->name);
    report_operation(report, teaching);
    if (teaching->op->read_only)
        report_rows(report, teaching);
    report_choice(report, teaching);
    sc_json_set(report, "sent", teaching->sent);
    sc_json_set(report, "warnings", teaching->warnings);

    ScJson *captures = sc_json_set_array(report, "captures");

    for (guint i = 0; i < teaching->run_count; i++)
        sc_json_append_string(captures, teaching->plan->runs[i].capture);
    sc_json_set_string(report, "next", next);

    ScJson *redacted = sc_redact_json_to_labels(redactor, report);

    sc_json_merge(redacted, teaching->test);
    return redacted;
}

static void describe_member(GString *text, const char *label, const ScJson *value)
{
    g_autofree char *shown = value ? sc_json_to_text(value) : NULL;

    if (shown)
        g_string_append_printf(text, "  %-9s %s\n", label, shown);
}

static void describe_paging(GString *text, const ScJson *paging)
{
    const char *link = sc_json_get_string(paging, "nextLink");
    const char *source = link ? link : sc_json_get_string(paging, "next");

    if (!paging)
        return;
    g_string_append_printf(text, "  %-9s by %s, ", "paging", sc_json_get_string(paging, "param"));
    if (source)
        g_string_append_printf(text, "read from %s\n", source);
    else if (sc_json_get(paging, "nextHeader"))
        g_string_append(text, "read from the Link header\n");
    else
        g_string_append_printf(text, "which counts %s\n",
                               sc_json_get(paging, "offset") ? "rows" : "pages");
}

static void describe_runners_up(GString *text, const ScJson *alternatives)
{
    if (sc_json_length(alternatives))
        g_string_append(text, "Runners-up (their `sitecall add` flags are in -o json):\n");

    for (size_t i = 0; i < sc_json_length(alternatives); i++) {
        const ScJson *entry = sc_json_at(alternatives, i);
        const char *sample = sc_json_get_string(entry, "sample");
        g_autofree char *line =
            g_strdup_printf("  %s %s (%" G_GINT64_FORMAT "): %s",
                            sc_json_get_string(entry, "source"), sc_json_get_string(entry, "items"),
                            sc_json_get_integer(entry, "count", 0), sample ? sample : "");
        g_autofree char *shown = sc_text_shorten(line, -1, RUNNER_UP_CHARACTERS);

        g_string_append_printf(text, "%s\n", shown);
    }
}

char *sc_teach_describe(const ScJson *report)
{
    static const char *const shown[] = {"request", "extract", "embedded",
                                        "where",   "success", "sent"};
    const ScJson *preview = sc_json_get(report, "preview");
    const ScJson *guesses = sc_json_get(report, "guesses");
    g_autofree char *signature = sc_json_join(sc_json_get(report, "params"), ", ");
    GString *text = g_string_new(NULL);

    g_string_printf(text, "Learned %s %s(%s), a %s at tier %" G_GINT64_FORMAT "\n",
                    sc_json_get_string(report, "site"), sc_json_get_string(report, "op"), signature,
                    sc_json_get_boolean(report, "readOnly") ? "read" : "write",
                    sc_json_get_integer(report, "minTier", 1));
    for (size_t i = 0; i < G_N_ELEMENTS(shown); i++)
        describe_member(text, shown[i], sc_json_get(report, shown[i]));
    describe_member(text, "items", sc_json_get(sc_json_get(report, "html"), "items"));
    describe_paging(text, sc_json_get(report, "paging"));
    if (!sc_json_get(report, "data")) {
        describe_member(text, "rows", sc_json_get(preview, "count"));
        describe_member(text, "first", sc_json_get(preview, "first"));
    }
    for (size_t i = 0; i < sc_json_length(guesses); i++)
        describe_member(text, "guessed", sc_json_at(guesses, i));
    describe_runners_up(text, sc_json_get(report, "alternatives"));
    return g_strchomp(g_string_free(text, FALSE));
}
