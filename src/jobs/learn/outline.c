#include "learn/outline.h"

#include "base/text.h"
#include "html/selector.h"
#include "paging/next_link.h"
#include "proof/propose.h"

#define MAX_LISTS 3
#define MAX_HEADINGS 6
#define MAX_FORMS 4
#define MAX_INPUTS 12
#define MAX_HEADING_CHARACTERS 80

static void add_headings(ScJson *list, const ScNode *root)
{
    g_autoptr(GPtrArray) headings = sc_select_all(root, ":is(h1, h2):not(:empty)");

    for (guint i = 0; i < MIN(headings->len, MAX_HEADINGS); i++) {
        const ScNode *heading = headings->pdata[i];
        g_autofree char *text = sc_text_shorten(sc_node_text_data(heading), heading->text_length,
                                                MAX_HEADING_CHARACTERS);

        sc_json_append_string(list, text);
    }
}

static void add_lists(ScJson *list, ScAnswer *page)
{
    g_autoptr(GPtrArray) tables = sc_propose_lists(page, MAX_LISTS);

    for (guint i = 0; i < tables->len; i++) {
        const ScTable *table = tables->pdata[i];
        g_autoptr(ScJson) described = sc_table_to_json(table);
        ScJson *entry = sc_json_append_object(list);

        sc_json_merge_keys(entry, described,
                           (const char *const[]){"items", "count", "sample", NULL});

        ScJson *fields = sc_json_set_object(entry, "fields");

        for (guint k = 0; k < table->columns->len; k++)
            sc_json_set_string(fields, sc_table_column(table, k)->name,
                               sc_table_column(table, k)->spec);
    }
}

static void add_forms(ScJson *list, const ScNode *root)
{
    g_autoptr(GPtrArray) forms = sc_select_all(root, "form:has([name])");

    for (guint i = 0; i < MIN(forms->len, MAX_FORMS); i++) {
        const ScNode *form = forms->pdata[i];
        g_autoptr(GPtrArray) inputs = sc_select_all(form, ":is(input, select, textarea)[name]");
        bool posts = sc_text_equal_ascii_case(sc_node_attribute(form, "method"), "post");
        ScJson *entry = sc_json_append_object(list);

        sc_json_set_string(entry, "method", posts ? "POST" : "GET");
        sc_json_set_string(entry, "action", sc_node_attribute(form, "action"));

        ScJson *names = sc_json_set_array(entry, "inputs");

        for (guint k = 0; k < MIN(inputs->len, MAX_INPUTS); k++)
            sc_json_append_string(names, sc_node_attribute(inputs->pdata[k], "name"));
    }
}

ScJson *sc_outline_page(ScAnswer *page)
{
    const ScDocument *document = sc_answer_document(page, NULL);
    const ScNode *root = sc_document_visible(document);
    g_autofree char *title = sc_document_title(document);
    g_autoptr(ScNextLink) next = sc_suggest_next_link(document);
    ScJson *outline = sc_json_new_object();

    sc_json_set_string(outline, "title", title);
    add_headings(sc_json_set_array(outline, "headings"), root);
    add_lists(sc_json_set_array(outline, "lists"), page);
    add_forms(sc_json_set_array(outline, "forms"), root);
    sc_json_set_string(outline, "next", next ? next->url : NULL);
    return outline;
}
