/* Input: a wanted value, then a page on the following lines. */
#include "table/page.h"

#include "fuzz.h"
#include "paging/next_link.h"

#define CANDIDATES 3

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *value = fuzz_take_line(&data, &size);
    g_autoptr(GBytes) bytes = g_bytes_new(data, size);
    g_autoptr(GError) error = NULL;
    g_autoptr(ScDocument) document = sc_document_parse(bytes, NULL, FUZZ_URL, &error);

    sc_html_looks_cut(bytes);
    if (!fuzz_succeeded(document, error))
        return 0;
    g_ptr_array_unref(sc_suggest_page_rows(document, NULL, CANDIDATES));
    sc_candidate_free(sc_suggest_page_record(document));
    sc_next_link_free(sc_suggest_next_link(document));

    g_autoptr(ScCandidate) wanted =
        sc_suggest_page_wanted(document, &(ScWant){"title", value}, 1, SC_WANT_ANY, &error);

    fuzz_succeeded(wanted, error);
    return 0;
}
