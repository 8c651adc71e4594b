#include "learn/survey.h"

#include "base/text.h"
#include "learn/address.h"
#include "learn/captured.h"
#include "learn/observe.h"
#include "learn/overview.h"
#include "learn/plan.h"
#include "paging/next_link.h"
#include "proof/propose.h"
#include "view/readable.h"

#define FIELD_SAMPLE_CHARACTERS 60

static ScJson *survey_document(const ScDocument *document, const GPtrArray *ranked, const char *url)
{
    g_autoptr(ScNextLink) next = sc_suggest_next_link(document);
    ScJson *survey = sc_json_new_object();

    sc_json_set_string(survey, "url", url);

    ScJson *candidates = sc_json_set_array(survey, "candidates");

    for (guint i = 0; i < ranked->len; i++) {
        g_autoptr(ScJson) candidate = sc_table_to_json(ranked->pdata[i]);

        sc_json_append(candidates, candidate);
    }
    sc_json_set_null(survey, "next");
    sc_json_set_string(survey, "next", next ? next->url : NULL);
    return survey;
}

static ScJson *survey_capture(const ScCapture *capture, const ScJson *controls,
                              const ScSurvey *wanted, GError **error)
{
    const ScExchange *request = sc_capture_page(capture);
    g_autoptr(ScAnswer) page = sc_capture_drawn_page(capture);
    g_autoptr(ScAnswer) sent = sc_capture_answer(capture, request);

    if (!sc_capture_check_answered(capture, request, error))
        return NULL;
    if (!sent || sc_answer_kind(sent) == SC_ANSWER_JSON) {
        sc_fail(error, SC_ERROR_INPUT, "the address does not give a web page");
        sc_advise(error, "for JSON, `sitecall get URL` finds the rows");
        return NULL;
    }

    const ScDocument *document = sc_answer_document(page ? page : sent, error);

    if (!document)
        return NULL;
    if (wanted->served)
        *wanted->served = g_bytes_ref(sc_answer_text(sent));
    if (!wanted->depth)
        return sc_overview(page ? page : sent, controls, wanted->has_selectors);

    g_autoptr(GPtrArray) lists = sc_propose_lists(page ? page : sent, wanted->depth);

    return survey_document(document, lists, capture->url);
}

ScJson *sc_survey_page(ScRuntime *runtime, const char *site_name, const char *url,
                       const ScSurvey *wanted, GError **error)
{
    g_autoptr(ScTrigger) trigger = sc_trigger_for_address(url);
    g_autoptr(ScSite) site = NULL;
    g_autoptr(ScClient) client = sc_trigger_check(trigger, NULL, error)
                                     ? sc_observer_new(runtime, site_name, url, &site, error)
                                     : NULL;

    if (!client)
        return NULL;

    client->names_itself = true;

    g_autoptr(ScJson) controls = NULL;
    ScWatch watch = {.trigger = trigger, .controls = wanted->depth ? NULL : &controls};
    g_autoptr(ScCapture) capture = sc_observe(client, &watch, error);
    g_autoptr(ScJson) survey = capture ? survey_capture(capture, controls, wanted, error) : NULL;
    g_autoptr(ScRedactor) redactor = sc_client_redactor(client);

    if (error && *error && sc_error_class(*error) == SC_CLASS_AUTH && !sc_error_advice(*error)) {
        g_autofree char *origin = sc_url_origin(url);

        sc_advise(error, "run `sitecall login %s`, then try again", site ? site->name : origin);
    }
    sc_redact_error(redactor, error);
    return survey ? sc_redact_json_to_labels(redactor, survey) : NULL;
}

static void describe_field(GString *text, const ScJson *field)
{
    const char *sample = sc_json_get_string(field, "sample");
    g_autofree char *spec = g_shell_quote(sc_json_get_string(field, "spec"));
    g_autofree char *excerpt = sc_text_shorten(sample ? sample : "", -1, FIELD_SAMPLE_CHARACTERS);
    g_autofree char *line = sc_terminal_line(excerpt);

    g_string_append_printf(text, "     --field %s=%s   cover %.2f distinct %.2f  %s\n",
                           sc_json_get_string(field, "name"), spec,
                           sc_json_double(sc_json_get(field, "cover"), 0),
                           sc_json_double(sc_json_get(field, "distinct"), 0), line);
}

static void describe_candidate(GString *text, size_t number, const ScJson *candidate)
{
    const ScJson *fields = sc_json_get(candidate, "fields");
    const char *sample = sc_json_get_string(candidate, "sample");
    g_autofree char *items = g_shell_quote(sc_json_get_string(candidate, "items"));
    g_autofree char *line = sc_terminal_line(sample ? sample : "");

    g_string_append_printf(text,
                           "\n%zu. --items %s   %" G_GINT64_FORMAT " items\n     sample: %s\n",
                           number, items, sc_json_get_integer(candidate, "count", 0), line);
    for (size_t i = 0; i < sc_json_length(fields); i++)
        describe_field(text, sc_json_at(fields, i));
}

char *sc_survey_describe(const ScJson *survey)
{
    const ScJson *candidates = sc_json_get(survey, "candidates");
    GString *text = g_string_new(sc_json_get_string(survey, "url"));
    g_autofree char *overview = sc_overview_describe(survey);

    g_string_append_printf(text, "\n%s%s", overview,
                           sc_json_length(candidates) ? "" : "The page repeats no structure.\n");
    for (size_t i = 0; i < sc_json_length(candidates); i++)
        describe_candidate(text, i + 1, sc_json_at(candidates, i));
    return g_string_free(text, FALSE);
}
