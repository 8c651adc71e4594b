/* Finds the forms that are not sent in UTF-8. A browser submits a form in the encoding of its
 * page, which examples in ASCII do not show. */
#include "base/charset.h"
#include "html/document.h"
#include "html/selector.h"
#include "infer/steps.h"
#include "template/place.h"

/* Returns the page's encoding if it is not UTF-8 and a form there would send the field in it, or
 * else NULL. */
static char *charset_of_field(ScAnswer *answer, const char *name)
{
    const ScResponse *response = sc_answer_response(answer);
    g_autofree char *label =
        sc_html_charset(response->body, sc_headers_get(response->headers, "content-type"));
    const ScDocument *document =
        sc_charset_is_legacy(label) ? sc_answer_document(answer, NULL) : NULL;
    g_autoptr(GString) selector = g_string_new("form:not([accept-charset*=utf i]) [name=");

    sc_selector_append_string(selector, name);
    g_string_append_c(selector, ']');
    return document && sc_select_first(sc_document_source(document), selector->str)
               ? g_steal_pointer(&label)
               : NULL;
}

static bool may_be_submitted(const ScCell *cell)
{
    return cell->pieces->len && !cell->at[1] && *cell->name &&
           !sc_place_starts_in(cell->at, SC_LAYER_HEADER) && g_str_is_ascii(cell->texts[0]) &&
           (!cell->texts[1] || g_str_is_ascii(cell->texts[1]));
}

void sc_note_legacy_charsets(ScStudy *study, ScDraft *draft)
{
    const GPtrArray *exchanges = study->captures[0]->exchanges;

    if (draft->exchanges[0]->kind != SC_RESOURCE_DOCUMENT)
        return;

    for (guint i = 0; i < exchanges->len; i++) {
        const ScExchange *page = exchanges->pdata[i];

        if (page->kind != SC_RESOURCE_DOCUMENT || !page->response)
            continue;
        for (guint j = 0; j < draft->cells->len; j++) {
            ScCell *cell = draft->cells->pdata[j];

            if (!cell->charset && may_be_submitted(cell))
                cell->charset = charset_of_field(sc_study_answer(study, page), cell->name);
        }
    }
}
