/* Input: a content type, then an answer's body: guarded or chunked JSON, JSONP, an event stream,
 * XML, CSV, or a page with data embedded in its scripts. */
#include "extract/answer.h"

#include "extract/outline.h"
#include "fuzz.h"
#include "proof/propose.h"

#define CANDIDATES 3

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *content_type = fuzz_take_line(&data, &size);
    g_autoptr(ScResponse) response = sc_response_new(200, FUZZ_URL);

    sc_headers_add(response->headers, "content-type", content_type);
    g_bytes_unref(response->body);
    response->body = g_bytes_new(data, size);

    g_autoptr(ScAnswer) answer = sc_answer_new(response);
    const ScJson *json = sc_answer_json(answer, NULL);

    fuzz_check_json(json ? json : sc_answer_embedded(answer));
    fuzz_check_json(sc_answer_data_as(answer, SC_FORMAT_XML, NULL));
    fuzz_check_json(sc_answer_data_as(answer, SC_FORMAT_CSV, NULL));
    sc_answer_data(answer, NULL);
    if (json)
        sc_json_unref(sc_outline_json(json));
    g_free(sc_answer_quote(answer));

    g_auto(ScLoneVisit) lone = sc_lone_visit(answer, NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) tables = sc_propose_data(&lone.evidence, CANDIDATES, &error);

    fuzz_succeeded(tables, error);
    return 0;
}
