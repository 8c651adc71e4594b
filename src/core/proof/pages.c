#include "proof/pages.h"

#include "base/error.h"

void sc_pages_free(ScPages *pages)
{
    if (!pages)
        return;
    g_ptr_array_unref(pages->layouts);
    sc_layout_free(pages->nonsense);
    g_ptr_array_unref(pages->documents);
    g_free(pages->hidden);
    g_free(pages->within);
    g_free(pages);
}

static ScLayout *lay_out(ScPages *pages, ScAnswer *answer, GError **error)
{
    const ScDocument *document = pages->within
                                     ? sc_answer_document_within(answer, pages->within, error)
                                     : sc_answer_document(answer, error);
    ScDocument *shown =
        document && pages->hidden ? sc_document_without(document, pages->hidden, error) : NULL;

    if (shown)
        g_ptr_array_add(pages->documents, shown);
    return document && (shown || !pages->hidden) ? sc_layout_new(shown ? shown : document) : NULL;
}

static ScLayout *blank_layout(ScPages *pages)
{
    ScDocument *blank = sc_document_parse_text("", NULL, NULL);

    g_ptr_array_add(pages->documents, blank);
    return sc_layout_new(blank);
}

/* A held-out page may have no rows, nor what stands beside rows, so only examples are contrasted.
 * A lone example is contrasted with nonsense. */
static void contrast(ScPages *pages)
{
    g_autoptr(GPtrArray) contrasted = g_ptr_array_new();

    for (guint i = 0; i < pages->evidence->examples; i++)
        g_ptr_array_add(contrasted, pages->layouts->pdata[i]);
    if (contrasted->len == 1 && pages->nonsense)
        g_ptr_array_add(contrasted, pages->nonsense);
    pages->is_contrasted = contrasted->len > 1;
    sc_layouts_contrast(contrasted);
}

ScPages *sc_pages_new(const ScEvidence *evidence, const char *hidden, const char *within,
                      GError **error)
{
    g_autoptr(ScPages) pages = g_new(ScPages, 1);

    *pages = (ScPages){
        .evidence = evidence,
        .layouts = g_ptr_array_new_with_free_func((GDestroyNotify)sc_layout_free),
        .hidden = g_strdup(hidden),
        .within = g_strdup(within),
        .documents = g_ptr_array_new_with_free_func((GDestroyNotify)sc_document_free),
    };
    for (guint i = 0; i < evidence->count; i++) {
        ScAnswer *answer = sc_visit_answer(&evidence->visits[i]);
        ScLayout *layout = answer ? lay_out(pages, answer, i ? NULL : error) : NULL;

        if (!layout && !i) {
            if (!answer)
                sc_fail(error, SC_ERROR_INPUT, "the address gave no page");
            return NULL;
        }
        g_ptr_array_add(pages->layouts, layout ? layout : blank_layout(pages));
    }
    pages->nonsense = evidence->nonsense ? lay_out(pages, evidence->nonsense, NULL) : NULL;
    contrast(pages);
    sc_layouts_join(pages->layouts);
    return g_steal_pointer(&pages);
}

ScTable *sc_pages_table(const ScPages *pages, const char *items)
{
    ScTable *table = sc_table_new(SC_FORMAT_HTML, items);

    table->recipe->html->hidden = g_strdup(pages->hidden);
    table->recipe->html->within = g_strdup(pages->within);
    return table;
}
