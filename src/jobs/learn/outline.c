/* Sketches a page in a few lines, for someone about to write a recipe or steps for it. */
#include "base/text.h"
#include "html/selector.h"
#include "paging/next_link.h"
#include "table/page.h"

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

static void add_lists(ScJson *list, const ScDocument *document)
{
    g_autoptr(GPtrArray) candidates = sc_suggest_page_rows(document, NULL, MAX_LISTS);

    for (guint i = 0; i < candidates->len; i++) {
        const ScCandidate *candidate = candidates->pdata[i];
        ScJson *entry = sc_json_append_object(list);

        sc_json_set_string(entry, "items", candidate->items);
        sc_json_set_integer(entry, "count", candidate->count);
        sc_json_set_string(entry, "sample", candidate->sample);

        ScJson *fields = sc_json_set_object(entry, "fields");

        for (guint k = 0; k < candidate->fields->len; k++) {
            const ScCandidateField *field = candidate->fields->pdata[k];

            sc_json_set_string(fields, field->name, field->spec);
        }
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

ScJson *sc_suggest_page_outline(const ScDocument *document)
{
    const ScNode *root = sc_document_visible(document);
    g_autofree char *title = sc_document_title(document);
    g_autoptr(ScNextLink) next = sc_suggest_next_link(document);
    ScJson *outline = sc_json_new_object();

    sc_json_set_string(outline, "title", title);
    add_headings(sc_json_set_array(outline, "headings"), root);
    add_lists(sc_json_set_array(outline, "lists"), document);
    add_forms(sc_json_set_array(outline, "forms"), root);
    sc_json_set_string(outline, "next", next ? next->url : NULL);
    return outline;
}
