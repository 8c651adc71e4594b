/* Input: a spec file, then after a NUL a header and on the following lines an answer. A spec that
 * loads must load again once written, be safe to fill, and judge the answer. */
#include "classify/classify.h"
#include "contract/contract.h"
#include "fuzz.h"
#include "spec/site.h"
#include "template/fill.h"

static void fill(const ScOperation *operation)
{
    g_autoptr(ScJson) examples = sc_operation_examples(operation);
    const ScValues values = {.arguments = examples, .now = FUZZ_NOW, .seed = "seed", .dry = true};

    if (sc_template_check(operation, NULL))
        sc_filled_free(sc_template_fill(operation, &values, NULL));
}

static ScAnswer *read_answer(const uint8_t *data, size_t size)
{
    g_autoptr(ScResponse) response = sc_response_new(200, FUZZ_URL);
    g_autofree char *header = fuzz_take_line(&data, &size);
    char *colon = strchr(header, ':');

    if (colon) {
        *colon = '\0';
        sc_headers_add(response->headers, header, colon + 1);
    }
    g_bytes_unref(response->body);
    response->body = g_bytes_new(data, size);
    return sc_answer_new(response);
}

static void judge(const ScOperation *operation, ScAnswer *answer)
{
    g_autoptr(ScJson) examples = sc_operation_examples(operation);
    g_autoptr(ScVerdict) verdict = sc_classify(operation, answer, examples, FUZZ_NOW);

    if (verdict->error || !operation->read_only)
        return;

    const ScSample sample = {examples, answer, verdict->extraction->data};
    g_autoptr(ScJson) recorded = sc_contract_record(operation, &sample, 1);

    fuzz_check_json(sample.rows);
    sc_contract_judge(operation->contract, operation->recipe, &sample, NULL);
    sc_contract_judge(recorded, operation->recipe, &sample, NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    size_t spec_size = strnlen((const char *)data, size), skipped = MIN(spec_size + 1, size);
    g_autoptr(GBytes) bytes = g_bytes_new(data, spec_size);
    g_autoptr(GError) error = NULL;
    g_autoptr(ScSite) site = sc_site_parse(bytes, &error);

    if (!fuzz_succeeded(site, error))
        return 0;

    g_autofree char *text = sc_site_to_text(site);
    g_autoptr(GBytes) written = g_bytes_new(text, strlen(text));
    g_autoptr(ScSite) again = sc_site_parse(written, &error);

    g_assert_no_error(error);
    for (guint i = 0; i < again->operations->len; i++) {
        g_autoptr(ScAnswer) answer = read_answer(data + skipped, size - skipped);

        fill(again->operations->pdata[i]);
        judge(again->operations->pdata[i], answer);
    }
    return 0;
}
