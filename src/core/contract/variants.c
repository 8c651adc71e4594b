#include "contract/variants.h"

#include "contract/column.h"
#include "contract/markup.h"
#include "html/document.h"
#include "paging/rows.h"

#define MAX_ROWS_READ 200
#define MAX_BESIDE 32

static ScDigest digest_of_sibling(const ScNode *node)
{
    guint32 markup = GUINT32_TO_BE(sc_signature_of(node, node->parent).markup);

    return sc_digest((const char *)&markup, sizeof markup);
}

bool sc_variants_is_beside(const ScJson *contract, const ScNode *sibling)
{
    const char *beside = sc_json_get_string(contract, "beside");

    return !beside || sc_digests_count(beside) > MAX_BESIDE ||
           sc_digests_have(beside, digest_of_sibling(sibling));
}

/* Returns the siblings of the rows that have their tag and some text, and are no rows. */
static GPtrArray *left_out(const GPtrArray *rows)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GPtrArray *siblings = g_ptr_array_new();

    for (guint i = 0; i < rows->len; i++)
        g_hash_table_add(seen, rows->pdata[i]);
    for (guint i = 0; i < MIN(rows->len, MAX_ROWS_READ); i++) {
        const ScNode *row = sc_node_at(rows, i);

        if (!row->parent || !g_hash_table_add(seen, (void *)row->parent))
            continue;
        for (const ScNode *node = sc_node_first_child(row->parent); node;
             node = sc_node_next_sibling(node)) {
            if (node->text_length && sc_node_is(node, row->name) &&
                !g_hash_table_contains(seen, node))
                g_ptr_array_add(siblings, (void *)node);
        }
    }
    return siblings;
}

ScSignature sc_variants_signature(const ScJson *contract, const char *field)
{
    const ScJson *pair = sc_json_get(sc_json_get(contract, "signatures"), field);

    return (ScSignature){(guint32)sc_json_integer(sc_json_at(pair, 0), 0),
                         (guint32)sc_json_integer(sc_json_at(pair, 1), 0)};
}

static void record_field(ScJson *contract, const ScField *field, const GPtrArray *rows)
{
    g_autoptr(ScHtmlField) parsed = sc_field_parse_single(field);
    ScJson *signatures = sc_json_get(contract, "signatures");
    ScSignature common = sc_variants_signature(contract, field->name);
    bool is_known = sc_json_get(signatures, field->name);

    for (guint i = 0; parsed && i < MIN(rows->len, MAX_ROWS_READ); i++) {
        const ScNode *node = sc_html_field_find(parsed, rows->pdata[i]);
        ScSignature own = node ? sc_signature_of(node, rows->pdata[i]) : common;

        common.markup = is_known && common.markup != own.markup ? 0 : own.markup;
        common.link = is_known && common.link != own.link ? 0 : own.link;
        is_known |= node != NULL;
    }
    if (!is_known)
        return;

    ScJson *pair = sc_json_set_array(signatures, field->name);

    sc_json_append_integer(pair, common.markup);
    sc_json_append_integer(pair, common.link);
}

void sc_variants_record(ScJson *contract, const ScRecipe *recipe, ScAnswer *answer)
{
    g_autoptr(GPtrArray) rows = sc_page_row_nodes(recipe, answer);
    g_autoptr(GPtrArray) siblings = left_out(rows);
    g_autoptr(GString) beside = g_string_new(sc_json_get_string(contract, "beside"));

    if (!rows->len)
        return;
    for (guint i = 0; i < siblings->len && sc_digests_count(beside->str) <= MAX_BESIDE; i++)
        sc_digests_add(beside, digest_of_sibling(siblings->pdata[i]));
    sc_json_set_string(contract, "beside", beside->str);
    if (!sc_json_is(sc_json_get(contract, "signatures"), SC_JSON_OBJECT))
        sc_json_set_object(contract, "signatures");
    for (guint i = 0; i < recipe->html->fields->len; i++)
        record_field(contract, recipe->html->fields->pdata[i], rows);
}

static bool has_new_markup(const ScJson *contract, const ScNode *row)
{
    for (const ScNode *node = row + 1; node < sc_node_end(row); node++) {
        if (node->text_length && sc_markup_is_new(contract, node))
            return true;
    }
    return false;
}

/* Whether a row that lacks a field may have it under another class. */
static bool may_hide(const ScJson *contract, const ScHtmlField *field, const GPtrArray *rows,
                     const ScNode *row)
{
    for (guint i = 0; i < MIN(rows->len, MAX_ROWS_READ); i++) {
        const ScNode *model = sc_html_field_find(field, rows->pdata[i]);

        if (model)
            return sc_in_other_state(model, rows->pdata[i], row) || has_new_markup(contract, row);
    }
    return true;
}

static bool is_due(const ScJson *contract, const ScField *field)
{
    ScColumnFacts column;

    return sc_contract_column(contract, field->name, &column) && column.filled >= 1;
}

/* Whether some row lacks a field that all had, or has an element that is more like the field's than
 * the one that is read. */
static bool field_varies(const ScJson *contract, const ScField *field, const GPtrArray *rows)
{
    g_autoptr(ScHtmlField) parsed = sc_field_parse_single(field);
    ScSignature signature = sc_variants_signature(contract, field->name);
    bool is_expected = is_due(contract, field);

    for (guint i = 0; parsed && i < MIN(rows->len, MAX_ROWS_READ); i++) {
        const ScNode *row = rows->pdata[i], *node = sc_html_field_find(parsed, row);

        if (node ? sc_signature_rival(signature, node, row) != NULL
                 : is_expected && may_hide(contract, parsed, rows, row))
            return true;
    }
    return false;
}

bool sc_variants_are_shown(const ScJson *contract, const ScRecipe *recipe, ScAnswer *answer)
{
    g_autoptr(GPtrArray) rows = sc_page_row_nodes(recipe, answer);
    g_autoptr(GPtrArray) siblings = left_out(rows);

    for (guint i = 0; i < siblings->len; i++) {
        if (!sc_variants_is_beside(contract, siblings->pdata[i]))
            return true;
    }
    for (guint i = 0; rows->len && i < recipe->html->fields->len; i++) {
        if (field_varies(contract, recipe->html->fields->pdata[i], rows))
            return true;
    }
    return false;
}

/* Returns false if the field says nothing about what a row is. */
static bool keep_holders(const ScJson *contract, const ScField *field, GPtrArray *rows)
{
    g_autoptr(ScHtmlField) parsed = is_due(contract, field) ? sc_field_parse_single(field) : NULL;
    ScSignature signature = sc_variants_signature(contract, field->name);

    for (guint i = parsed ? rows->len : 0; i-- > 0;) {
        const ScNode *node = sc_html_field_find(parsed, rows->pdata[i]);

        if (!node || !sc_signature_fits(signature, node, rows->pdata[i]))
            g_ptr_array_remove_index_fast(rows, i);
    }
    return parsed != NULL;
}

bool sc_variants_stand_alone(const ScJson *contract, const ScRecipe *recipe, ScAnswer *answer)
{
    const ScDocument *page = sc_answer_page(answer, recipe->html, NULL);
    g_autoptr(GPtrArray) rows =
        page ? sc_select_all(sc_document_visible(page), "body *") : g_ptr_array_new();
    bool is_told = false;

    for (guint i = 0; i < recipe->html->fields->len; i++)
        is_told |= keep_holders(contract, recipe->html->fields->pdata[i], rows);
    for (guint i = 0; is_told && i < MIN(rows->len, MAX_ROWS_READ); i++) {
        g_autoptr(GPtrArray) one = sc_nodes_of_one(rows->pdata[i]);

        if (sc_node_at(rows, i)->text_length && sc_markup_is_in_place(contract, one))
            return true;
    }
    return false;
}
