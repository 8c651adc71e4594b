/* Input: a selector or a field spec, then a page on the following lines. */
#include "html/selector.h"

#include "fuzz.h"
#include "html/document.h"
#include "html/field.h"

#define MAX_ROWS 200

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = fuzz_take_line(&data, &size);
    g_autoptr(GBytes) bytes = g_bytes_new(data, size);
    g_autoptr(GError) error = NULL;
    g_autoptr(ScSelector) selector = sc_selector_parse(text, &error);
    g_autoptr(ScHtmlField) field = sc_html_field_parse(text, NULL);
    g_autoptr(ScDocument) document = sc_document_parse(bytes, NULL, FUZZ_URL, NULL);

    if (field && document) {
        const ScNode *root = sc_document_visible(document);

        g_strfreev(sc_html_field_read_all(field, root));
        for (const ScNode *node = root; node < sc_node_end(root) && node->index < MAX_ROWS;
             node++) {
            if (sc_node_is_element(node))
                g_free(sc_html_field_read(field, node));
        }
    }
    if (!fuzz_succeeded(selector, error) || !document)
        return 0;

    sc_document_free(sc_document_without(document, text, NULL));

    g_autoptr(GPtrArray) all = sc_selector_all(selector, sc_document_source(document));

    g_assert_true(sc_selector_first(selector, sc_document_source(document)) ==
                  (all->len > 0 ? all->pdata[0] : NULL));
    return 0;
}
