#include "repair/refit.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "contract/contract.h"
#include "contract/markup.h"
#include "contract/variants.h"
#include "html/field.h"
#include "proof/account.h"
#include "proof/contrast.h"
#include "selector/locator.h"
#include "selector/record_spec.h"

#define MAX_PAGES 2
#define EXAMPLE_ROWS 24

typedef struct {
    ScJson *contract;
    ScPages *pages;
    guint count;
    ScGroup *rows[MAX_PAGES]; /* NULL where a page has none */
} Refitting;

static void refitting_clear(Refitting *refitting)
{
    for (guint i = 0; i < refitting->count; i++)
        sc_group_free(refitting->rows[i]);
    sc_pages_free(refitting->pages);
    sc_json_unref(refitting->contract);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Refitting, refitting_clear)

/* Returns whether the example has rows. Only its rows are known to be whole records. */
static bool select_rows(Refitting *refitting, const char *items)
{
    guint span = 0;

    for (guint i = 0; i < refitting->count; i++) {
        const ScLayout *page = sc_page_at(refitting->pages, i);
        g_autoptr(GPtrArray) rows = sc_select_all(page->root, items);
        ScGroup *group = rows->len ? sc_group_new(rows) : NULL;

        if (group && i == 0)
            sc_group_measure(group, page);
        if (group)
            span = group->span = i ? span : group->span;
        sc_group_free(refitting->rows[i]);
        refitting->rows[i] = group;
    }
    return refitting->rows[0] != NULL;
}

static int compare_places(const void *one, const void *other)
{
    const ScNode *first = *(ScNode *const *)one, *second = *(ScNode *const *)other;

    return (first > second) - (first < second);
}

/* Appends a page's rows to `nodes`, with their siblings that nothing explains. Those that are known
 * to be no rows go to `frame`. */
static void account_for(const Refitting *refitting, guint visit, GPtrArray *nodes, GPtrArray *frame)
{
    const ScGroup *own = refitting->rows[visit];
    const ScNode *first = sc_node_at(own->rows, 0);
    g_autoptr(ScGroup) whole = sc_group_new(own->rows);
    g_autoptr(GPtrArray) rows = g_ptr_array_copy(own->rows, NULL, NULL);

    sc_account(whole, sc_page_at(refitting->pages, visit), first, true);
    for (guint i = 0; i < whole->rows->len; i++) {
        const ScNode *node = sc_node_at(whole->rows, i);

        if (node->depth == first->depth &&
            !bsearch(&node, own->rows->pdata, own->rows->len, sizeof(void *), compare_places))
            g_ptr_array_add(sc_variants_is_beside(refitting->contract, node) ? frame : rows,
                            (void *)node);
    }
    g_ptr_array_sort(rows, compare_places);
    g_ptr_array_extend(nodes, rows, NULL, NULL);
}

/* A selector is only ever widened here. Rows that are no results are another check's concern. */
static bool refit_items(Refitting *refitting, ScHtmlRecipe *recipe)
{
    g_autoptr(GPtrArray) nodes = g_ptr_array_new(), frame = g_ptr_array_new();
    guint selected = refitting->rows[0]->rows->len;

    if (refitting->rows[1]) {
        selected += refitting->rows[1]->rows->len;
    } else if (refitting->count > 1) {
        g_autoptr(ScShownList) list =
            sc_list_follow(refitting->pages, 0, refitting->rows[0], NULL, true);

        if (!list || !sc_list_group(list, 1))
            return false;
        refitting->rows[1] = sc_group_new(sc_list_group(list, 1)->rows);
    }
    for (guint i = 0; i < refitting->count; i++)
        account_for(refitting, i, nodes, frame);
    if (nodes->len == selected)
        return true;

    char *items = sc_locate(sc_page_at(refitting->pages, 0),
                            &(ScTarget){.nodes = nodes, .frame = frame}, NULL);

    if (!items)
        return false;
    g_free(recipe->items);
    recipe->items = items;
    return select_rows(refitting, items);
}

/* Returns what follows the selector in a spec that has just one, or else NULL. */
static const char *after_selector(const char *spec, const ScHtmlField *field)
{
    const char *part = strstr(spec, "::");

    if (!field || sc_html_field_is_list(field) || strstr(spec, " || ") ||
        g_str_has_prefix(spec, "above("))
        return NULL;
    part = part ? part : spec + strlen(spec);
    return sc_html_field_attribute(field) ? g_strrstr_len(spec, part - spec, "@") : part;
}

static void respell(ScField *field, const char *css, const char *rest)
{
    g_autofree char *old = field->spec;

    field->spec = g_strconcat(css, rest, NULL);
}

/* Returns the index of a row in which the field reads such an element as it was learned from. */
static guint find_model(const ScRowSample *sample, const ScHtmlField *field, ScSignature signature)
{
    for (guint i = 0; i < sample->count; i++) {
        const ScNode *node = sc_html_field_find(field, sample->rows[i]);

        if (node && sc_signature_fits(signature, node, sample->rows[i]))
            return i;
    }
    return sample->count;
}

/* Returns false if even the best selector reads another part in some row. */
static bool refit_column(const Refitting *refitting, ScField *field, const ScRowSample *sample)
{
    g_autoptr(ScHtmlField) old = sc_html_field_parse(field->spec, NULL);
    const char *rest = after_selector(field->spec, old);
    ScSignature signature = sc_variants_signature(refitting->contract, field->name);
    guint model = rest ? find_model(sample, old, signature) : sample->count, matches = 0;
    g_autoptr(ScColumn) column =
        model < sample->count
            ? sc_column_of(sample, model, sc_html_field_find(old, sample->rows[model]))
            : NULL;
    bool differs = false;

    for (guint i = 0; column && i < sample->count; i++) {
        matches += column->nodes[i] != NULL;
        differs |= column->nodes[i] != sc_html_field_find(old, sample->rows[i]);
    }
    if (!column || column->found < matches)
        return !differs;
    if (differs)
        respell(field, column->css, rest);
    if (differs || sc_field_is_by_position(field))
        sc_markup_forget_field(refitting->contract, field->name);
    return true;
}

static bool refit_list(Refitting *refitting, ScHtmlRecipe *recipe)
{
    ScRowSample sample = {.layout = sc_page_at(refitting->pages, 0)};
    bool fits = select_rows(refitting, recipe->items) && refit_items(refitting, recipe);

    for (guint i = 0; fits && i < refitting->count; i++)
        sc_group_sample(refitting->rows[i], 0,
                        i + 1 < refitting->count ? EXAMPLE_ROWS
                                                 : SC_MAX_SAMPLE_ROWS - sample.count - 1,
                        &sample);
    for (guint i = 0; fits && i < recipe->fields->len; i++)
        fits = refit_column(refitting, recipe->fields->pdata[i], &sample);
    return fits;
}

static bool read_alike(const ScHtmlField *one, const ScHtmlField *other, const ScLayout *page)
{
    g_autofree char *text = sc_html_field_read(one, page->body);
    g_autofree char *other_text = sc_html_field_read(other, page->body);

    return sc_text_equal(text, other_text);
}

static bool refit_value(const Refitting *refitting, ScField *field)
{
    const ScLayout *example = sc_page_at(refitting->pages, 0);
    g_autoptr(ScHtmlField) old = sc_html_field_parse(field->spec, NULL);
    const char *rest = after_selector(field->spec, old);
    const ScNode *node = rest ? sc_html_field_find(old, example->body) : NULL;

    if (!node)
        return true;

    g_autofree char *css = sc_record_spec(example, node, NULL, NULL);
    g_autofree char *spec = css ? g_strconcat(css, rest, NULL) : NULL;
    g_autoptr(ScHtmlField) new = spec ? sc_html_field_parse(spec, NULL) : NULL;

    if (!new || sc_signature_rival(sc_variants_signature(refitting->contract, field->name), node,
                                   example->body))
        return false;
    if (read_alike(old, new, sc_page_at(refitting->pages, refitting->count - 1)))
        return true;
    respell(field, css, rest);
    sc_markup_forget_field(refitting->contract, field->name);
    return read_alike(old, new, example);
}

static bool refit_record(Refitting *refitting, ScHtmlRecipe *recipe)
{
    for (guint i = 0; i < recipe->fields->len; i++) {
        if (!refit_value(refitting, recipe->fields->pdata[i]))
            return false;
    }
    return true;
}

bool sc_refit(ScOperation *op, ScAnswer *example, ScAnswer *other)
{
    g_auto(ScLoneVisit) first = sc_lone_visit(example, NULL);
    g_auto(ScLoneVisit) second = sc_lone_visit(other, NULL);
    const ScVisit visits[] = {first.evidence.visits[0], second.evidence.visits[0]};
    guint count = example == other ? 1 : MAX_PAGES;
    const ScEvidence evidence = {visits, count, count};
    g_autoptr(ScRecipe) recipe = sc_recipe_copy(op->recipe);
    ScHtmlRecipe *html = recipe->html;
    g_auto(Refitting) refitting = {sc_json_copy(op->contract),
                                   sc_pages_new(&evidence, html->hidden, html->within, NULL),
                                   count};
    const ScNode *row =
        refitting.pages ? sc_select_first(sc_page_at(refitting.pages, 0)->root, html->items) : NULL;

    if (!row || !(sc_node_is(row, "body") ? refit_record : refit_list)(&refitting, html))
        return false;
    sc_recipe_free(op->recipe);
    op->recipe = g_steal_pointer(&recipe);
    sc_json_unref(op->contract);
    op->contract = g_steal_pointer(&refitting.contract);
    sc_contract_restamp(op->contract, op->recipe);
    return true;
}
