#include "learn/misreading.h"

#include <string.h>

#include "base/text.h"
#include "extract/embedded.h"
#include "html/document.h"
#include "learn/captured.h"
#include "learn/evidence.h"
#include "json/rows.h"

#define MIN_BLOB_BYTES 200

bool sc_reading_is_envelope(const ScTeaching *teaching, const ScProposal *proposal,
                            const ScReading *reading)
{
    g_auto(GStrv) terms = sc_json_texts(teaching->plan->runs[0].examples);
    bool has_steps = sc_json_length(sc_json_get(teaching->captures[0]->trigger, "steps"));

    return !teaching->plan->one_record && (has_steps || sc_reading_is_search(reading)) &&
           sc_proposal_wraps_results(proposal, terms);
}

void sc_refuse_envelope(const ScTeaching *teaching, const ScProposal *proposal, GError **error)
{
    const ScExchange *exchange = proposal->source->exchange;
    const char *capture = teaching->plan->runs[0].capture;
    g_autofree char *line = sc_request_line(exchange->request);

    sc_fail(error, SC_ERROR_INPUT, "%s has the results only as HTML inside a JSON text", line);
    sc_advise(error,
              "if the results have an address of their own, learn that; to get the HTML as one "
              "text, find its path with `sitecall inspect %s %d --outline`, then run "
              "`sitecall add SITE OP --from %s --pick-request %d --extract PATH`",
              capture, exchange->id, capture, exchange->id);
}

static char *shown_text(ScAnswer *page)
{
    const ScDocument *document = sc_answer_document(page, NULL);

    return document ? sc_node_text(sc_document_visible(document)) : NULL;
}

bool sc_reading_misses_what_differs(const ScReading *reading)
{
    if (sc_rows_count(reading->data[0]) != 1 || !sc_rows_same(reading->data[0], reading->data[1]) ||
        sc_answer_kind(reading->answers[0]) != SC_ANSWER_HTML || sc_reading_is_search(reading))
        return false;

    g_autofree char *text = shown_text(reading->answers[0]);
    g_autofree char *other = shown_text(reading->answers[1]);

    return !sc_text_equal(text, other);
}

/* Returns whether each run's page is read as one row, and the two rows differ in nothing but one
 * long text. The results are then somewhere inside that text. */
static bool reads_a_blob(const ScReading *reading)
{
    const ScJson *row = sc_rows_at(reading->data[0], 0), *other = sc_rows_at(reading->data[1], 0);
    size_t differing = 0, length = 0;

    if (sc_rows_count(reading->data[0]) != 1 || sc_rows_count(reading->data[1]) != 1)
        return false;

    for (size_t i = 0; i < sc_json_length(row); i++) {
        const ScJson *value = sc_json_at(row, i);

        if (!sc_json_equal(value, sc_json_get(other, sc_json_key_at(row, i)))) {
            differing++;
            length = sc_json_string(value) ? strlen(sc_json_string(value)) : 0;
        }
    }
    return differing == 1 && length >= MIN_BLOB_BYTES;
}

static bool refuse_blob(const ScTeaching *teaching, GError **error)
{
    const char *capture = teaching->plan->runs[0].capture;

    sc_fail(error, SC_ERROR_INPUT,
            "nothing was saved: the search's page shows no rows, only one long text");
    if (sc_json_get(sc_answer_embedded(teaching->reading->answers[0]), SC_EMBEDDED_PRE))
        return sc_advise(error,
                         "the text holds JSON: run `sitecall inspect %s --outline` to see its "
                         "paths, then `sitecall add SITE OP --from %s --embedded " SC_EMBEDDED_PRE
                         " --extract PATH`",
                         capture, capture);
    return sc_advise(error, "name a value of one result with --want NAME=VALUE; if the results "
                            "have no markup of their own, that gives the whole text as one row");
}

static bool refuse_constant_record(GError **error)
{
    sc_fail(error, SC_ERROR_INPUT,
            "nothing was saved: the examples' pages differ, but the record that was found is the "
            "same in both");
    return sc_advise(error, "name each value to read with --want NAME=VALUE, as the first "
                            "example's page shows it");
}

bool sc_teaching_check_reading(const ScTeaching *teaching, GError **error)
{
    if (teaching->rows_unsure && reads_a_blob(teaching->reading))
        return refuse_blob(teaching, error);
    return !sc_reading_misses_what_differs(teaching->reading) || refuse_constant_record(error);
}
