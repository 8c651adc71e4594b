#include "learn/one_result.h"

#include "html/document.h"
#include "html/field.h"

#define SINGLE_FIELDS "singleFields"

/* Returns the page's row, or NULL unless the recipe finds exactly one. */
static const ScNode *only_row(const ScRecipe *recipe, ScAnswer *page)
{
    const ScDocument *document = recipe->html ? sc_answer_document(page, NULL) : NULL;

    if (!document)
        return NULL;

    g_autoptr(GPtrArray) rows = sc_select_all(sc_document_visible(document), recipe->html->items);

    return rows->len == 1 ? rows->pdata[0] : NULL;
}

/* Counts the field's non-empty matches. An `all:` field is meant to have many, so it counts as
 * 0. */
static guint count_matches(const ScField *field, const ScNode *row)
{
    g_autoptr(ScHtmlField) parsed = sc_html_field_parse(field->spec, NULL);

    if (!parsed || sc_html_field_is_list(parsed))
        return 0;

    g_auto(GStrv) values = sc_html_field_read_all(parsed, row);

    return g_strv_length(values);
}

void sc_one_result_record(ScJson *profile, const ScRecipe *recipe, ScAnswer *page)
{
    const ScNode *row = only_row(recipe, page);
    ScJson *single = sc_json_set_object(profile, SINGLE_FIELDS);

    for (guint i = 0; row && i < recipe->html->fields->len; i++) {
        const ScField *field = recipe->html->fields->pdata[i];

        sc_json_set_boolean(single, field->name, count_matches(field, row) == 1);
    }
}

bool sc_one_result_check(const ScJson *profile, const ScRecipe *recipe, ScAnswer *page,
                         GError **error)
{
    const ScJson *single = sc_json_get(profile, SINGLE_FIELDS);
    const ScNode *row = single ? only_row(recipe, page) : NULL;
    guint repeating = 0;

    for (guint i = 0; row && i < recipe->html->fields->len; i++) {
        const ScField *field = recipe->html->fields->pdata[i];

        repeating += sc_json_get_boolean(single, field->name) && count_matches(field, row) > 1;
    }
    /* One field may repeat in a true record too, as the authors of a book do. */
    if (repeating < MIN(2, sc_json_length(single)) || !repeating)
        return true;

    sc_fail(error, SC_ERROR_INPUT,
            "this page has several results and the recipe reads one, because the examples had too "
            "few to show what a row is");
    return sc_advise(error, "learn the operation again, with these arguments as its first example");
}
