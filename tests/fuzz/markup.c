/* Input: a page. Its skeleton must give the tree that gumbo makes of all of it. Then its article
 * and its forms are read. */
#include "controls/markup.h"

#include "../unit/html/same_markup.h"
#include "article/article.h"
#include "base/bytes.h"
#include "fuzz.h"
#include "html/control.h"
#include "html/selector.h"
#include "template/entries.h"

static void read_form(const ScDocument *document, const ScNode *form)
{
    g_autoptr(GPtrArray) controls = sc_form_controls(form);
    g_autoptr(GPtrArray) entries = sc_entries_new();

    g_free(sc_form_action(document, form));
    for (guint i = 0; i < controls->len; i++)
        sc_entries_add_control(entries, controls->pdata[i], "shift_jis");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GBytes) bytes = g_bytes_new(data, size);
    g_autoptr(GBytes) text = sc_html_decode(bytes, NULL);
    g_autoptr(ScDocument) document = sc_document_parse(bytes, NULL, FUZZ_URL, NULL);
    const char *page = sc_bytes_data(text, &size);

    if (!document)
        return 0;
    assert_same_markup(page, size);

    g_autoptr(ScArticle) article = sc_article_read(document, size % 2);
    g_autoptr(GPtrArray) forms = sc_select_all(sc_document_source(document), "form");

    g_assert_true(g_utf8_validate(article->text, -1, NULL));
    sc_json_unref(sc_controls_in_markup(document));
    for (guint i = 0; i < forms->len; i++)
        read_form(document, forms->pdata[i]);
    return 0;
}
