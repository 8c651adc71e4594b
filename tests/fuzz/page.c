/* Input: a wanted value, then a page on the following lines. */
#include "fuzz.h"
#include "paging/next_link.h"
#include "proof/propose.h"

#define CANDIDATES 3

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *value = fuzz_take_line(&data, &size);
    g_autoptr(GBytes) bytes = g_bytes_new(data, size);
    g_autoptr(GError) error = NULL;
    g_autoptr(ScAnswer) answer = sc_answer_new_page(bytes, FUZZ_URL);
    const ScDocument *document = sc_answer_document(answer, &error);

    sc_html_looks_cut(bytes);
    if (!fuzz_succeeded(document, error))
        return 0;
    sc_next_link_free(sc_suggest_next_link(document));

    g_auto(ScLoneVisit) lone = sc_lone_visit(answer, NULL);
    g_autoptr(ScPages) pages = sc_pages_new(&lone.evidence, NULL, NULL, &error);
    g_autoptr(ScJson) wants = sc_json_new_object();

    if (!fuzz_succeeded(pages, error))
        return 0;
    g_ptr_array_unref(sc_propose_unaided(pages, CANDIDATES));
    sc_json_set_string(wants, "title", value);

    g_autoptr(GPtrArray) wanted = sc_propose_wanted(pages, wants, &error);

    fuzz_succeeded(wanted, error);
    return 0;
}
