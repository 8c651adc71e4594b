#include "infer/shown.h"

#include <string.h>

#include "base/text.h"
#include "html/document.h"

char *sc_shown_text(ScAnswer *answer)
{
    bool is_page = answer && sc_answer_kind(answer) == SC_ANSWER_HTML;
    const ScDocument *document = is_page ? sc_answer_document(answer, NULL) : NULL;

    return document ? sc_node_text(sc_document_visible(document)) : g_strdup("");
}

char *sc_shown_at_end(const ScCapture *capture)
{
    g_autoptr(ScAnswer) page =
        capture->rendered_html ? sc_answer_new_page(capture->rendered_html, capture->url) : NULL;

    return sc_shown_text(page);
}

char *sc_shown_as_served(const ScCapture *capture)
{
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < capture->exchanges->len; i++) {
        const ScExchange *exchange = capture->exchanges->pdata[i];
        g_autoptr(ScAnswer) answer = exchange->kind == SC_RESOURCE_DOCUMENT && exchange->response
                                         ? sc_answer_new(exchange->response)
                                         : NULL;
        g_autofree char *shown = sc_shown_text(answer);

        g_string_append(text, shown);
    }
    return g_string_free(text, FALSE);
}

/* Inline elements run their texts together, so a letter before the value, or a capital after it,
 * does not show that it is part of a longer word. */
bool sc_shown_holds(const char *shown, const char *value)
{
    g_autofree char *wanted = sc_text_collapse(value, -1);
    size_t length = strlen(wanted);

    for (const char *at = shown; length && (at = strstr(at, wanted)); at++) {
        bool joins_before = at > shown && g_ascii_isdigit(at[-1]) && g_ascii_isdigit(*at);
        bool joins_after = (g_ascii_isdigit(at[length - 1]) && g_ascii_isdigit(at[length])) ||
                           (g_ascii_islower(at[length - 1]) && g_ascii_islower(at[length]));

        if (!joins_before && !joins_after)
            return true;
    }
    return false;
}
