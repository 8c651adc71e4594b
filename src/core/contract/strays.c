#include "contract/strays.h"

#include <string.h>

#include "base/text.h"
#include "base/url.h"
#include "contract/column.h"
#include "contract/contract.h"
#include "contract/heeding.h"
#include "contract/markup.h"
#include "html/document.h"
#include "html/field.h"
#include "paging/rows.h"
#include "selector/marks.h"
#include "json/rows.h"

#define MIN_USUAL_ROWS 2
#define MAX_ROWS_READ 500

static bool has_new_markup(const ScJson *contract, const ScNode *row)
{
    for (const ScNode *node = row; node < sc_node_end(row); node++) {
        if (node->text_length && sc_markup_is_new(contract, node))
            return true;
    }
    return false;
}

static bool has_rare_class(const GPtrArray *rows, guint index)
{
    const char *own = sc_node_attribute(rows->pdata[index], "class");
    guint count = 0;

    for (guint i = 0; i < rows->len; i++)
        count += sc_text_equal(own, sc_node_attribute(rows->pdata[i], "class"));
    return 4 * count < rows->len;
}

static bool declares_advert(const ScNode *row)
{
    g_autoptr(GPtrArray) marks = sc_marks_new(row);

    for (guint i = 0; i < marks->len; i++) {
        if (((const ScMark *)marks->pdata[i])->is_advert)
            return true;
    }
    return false;
}

static const char *link_start(const ScJson *contract, const char *field)
{
    return sc_json_get_string(
        sc_json_get(sc_json_get(sc_json_get(contract, "page"), "fields"), field), "link");
}

static bool leads_elsewhere(const ScJson *contract, const ScJson *row)
{
    const char *key = sc_contract_key(contract);
    const char *learned = key ? link_start(contract, key) : NULL;
    const char *link = learned ? sc_column_text(row, key) : NULL;

    return link && !sc_text_equal(sc_markup_link_start(link).text, learned);
}

/* Returns the argument that the rows show as words, borrowed, or NULL. */
static const ScJson *words_asked(const ScOperation *op, const ScSample *sample, const char **field)
{
    const ScParam *search = sc_contract_search(op);
    ScHeeding heeding = sc_contract_heeding(op->contract, search ? search->name : "");

    if (field)
        *field = heeding.field;
    return search && heeding.shows == SC_SHOWS_WORDS ? sc_json_get(sample->arguments, search->name)
                                                     : NULL;
}

/* New markup alone may be a badge. With one way in which the row differs from all the usual rows
 * it is a doubt, and with two it is no result. */
bool sc_strays_leave_out(const ScOperation *op, const ScSample *sample, ScJson **kept,
                         GError **error)
{
    const ScJson *contract = op->contract, *words = words_asked(op, sample, NULL);
    g_autoptr(GPtrArray) nodes = sc_page_row_nodes(op->recipe, sample->answer);
    bool is_new[MAX_ROWS_READ] = {0}, all_lead_here = true;
    guint count = nodes->len, usual = 0;

    if (count != sc_rows_count(sample->rows) || count > MAX_ROWS_READ)
        return true;
    for (guint i = 0; i < count; i++)
        usual += !(is_new[i] = has_new_markup(contract, nodes->pdata[i]));
    /* Where every row has been restyled, the unusual ones are those with a rare class. */
    for (guint i = 0, restyled = !usual; restyled && i < count; i++)
        usual += !(is_new[i] = has_rare_class(nodes, i));
    if (usual == count || usual < MIN_USUAL_ROWS)
        return true;
    for (guint i = 0; i < count; i++) {
        all_lead_here &= is_new[i] || !leads_elsewhere(contract, sc_rows_at(sample->rows, i));
        if (words && !is_new[i] && !sc_row_shows(sc_rows_at(sample->rows, i), words))
            words = NULL;
    }

    g_autoptr(ScJson) results = sc_json_new_array();

    for (guint i = 0; i < count; i++) {
        const ScJson *row = sc_rows_at(sample->rows, i);
        int signs = !is_new[i] ? 0
                               : (all_lead_here && leads_elsewhere(contract, row)) +
                                     (words && !sc_row_shows(row, words)) +
                                     2 * declares_advert(nodes->pdata[i]);

        if (signs == 1)
            return sc_fail(error, SC_ERROR_DRIFT,
                           "row %u is of a kind that was not learned, and may be no result", i + 1);
        if (!signs)
            sc_json_append(results, row);
    }
    if (sc_json_length(results) < count)
        *kept = g_steal_pointer(&results);
    return true;
}

bool sc_strays_left_the_list(const ScOperation *op, const ScSample *sample)
{
    const ScResponse *response = sc_answer_response(sample->answer);
    const char *words = sc_json_scalar_text(words_asked(op, sample, NULL));

    if (!response->redirected || response->status >= 300 || !words || !op->recipe->html ||
        !sc_contract_is_list(op->contract) || !sc_contract_describes(op->contract, op->recipe))
        return false;

    g_autoptr(ScUrl) url = sc_url_parse(response->url, NULL);
    g_autoptr(GString) query = sc_form_decode(url && url->query ? url->query : "", -1);
    g_autoptr(GPtrArray) rows = sc_page_row_nodes(op->recipe, sample->answer);

    return !sc_text_contains_folded(query->str, words) &&
           !(rows->len && sc_markup_is_in_place(op->contract, rows));
}

/* A selector of tags and positions means nothing outside a row. */
static char *read_sole_match(const ScField *field, const ScNode *scope)
{
    g_autoptr(ScHtmlField) parsed =
        strpbrk(field->spec, ".[") ? sc_html_field_parse(field->spec, NULL) : NULL;
    g_autoptr(GPtrArray) matches = parsed ? sc_html_field_find_all(parsed, scope) : NULL;

    return matches && matches->len == 1 && !sc_html_field_is_list(parsed)
               ? sc_html_field_read(parsed, scope)
               : NULL;
}

ScJson *sc_strays_read_only_hit(const ScOperation *op, const ScSample *sample)
{
    const ScHtmlRecipe *recipe = op->recipe->html;
    const char *url = sc_answer_response(sample->answer)->url, *title_field;
    const ScJson *words = words_asked(op, sample, &title_field);
    const ScDocument *whole = sc_answer_page(sample->answer, recipe, NULL);
    g_autoptr(ScDocument) page = whole ? sc_document_without(whole, recipe->items, NULL) : NULL;
    g_autoptr(GPtrArray) headings = page ? sc_select_all(sc_document_visible(page), "h1") : NULL;
    g_autoptr(ScJson) rows = sc_json_new_array();
    ScJson *row = sc_json_append_object(rows);
    guint own = 0; /* the fields that show it to be one item's page, and not a category's */

    if (!headings || headings->len != 1 || op->recipe->pick || op->recipe->where)
        return NULL;
    for (guint i = 0; i < recipe->fields->len; i++) {
        const ScField *field = recipe->fields->pdata[i];
        bool is_title = sc_text_equal(field->name, title_field);
        bool is_link =
            sc_text_equal(link_start(op->contract, field->name), sc_markup_link_start(url).text);
        g_autofree char *text = is_title  ? sc_node_text(headings->pdata[0])
                                : is_link ? g_strdup(url)
                                          : read_sole_match(field, sc_document_visible(page));
        ScColumnFacts column;

        sc_contract_column(op->contract, field->name, &column);
        if (text ? !sc_column_takes(&column, text) : column.filled >= 1)
            return NULL;
        own += text && !is_title;
        sc_json_set_string(row, field->name, text);
    }
    return own && sc_row_shows(row, words) ? g_steal_pointer(&rows) : NULL;
}
