#include "extract/validate.h"

#include "base/charset.h"
#include "base/regex.h"
#include "extract/embedded.h"
#include "extract/page_rows.h"
#include "extract/pick.h"
#include "extract/where.h"
#include "html/field.h"
#include "json/path.h"

/* Each of these accepts NULL, which stands for an absent key. */

static bool is_path(const char *text, GError **error)
{
    g_autoptr(ScPath) path = text ? sc_path_parse(text, error) : NULL;

    return !text || path;
}

static bool is_regex(const char *text, GError **error)
{
    g_autoptr(ScRegex) regex = text ? sc_regex_new(text, error) : NULL;

    return !text || regex;
}

static bool is_field(const char *text, GError **error)
{
    g_autoptr(ScHtmlField) field = text ? sc_html_field_parse(text, error) : NULL;

    return !text || field;
}

static bool is_pick_value(const char *text, GError **error)
{
    g_autoptr(ScJson) value = NULL;

    return !text || sc_pick_value(text, NULL, &value, error);
}

static bool are_picks(char *const *entries, GError **error)
{
    g_autoptr(ScPick) pick = entries ? sc_pick_new((const char *const *)entries, error) : NULL;

    return !entries || pick;
}

static bool are_filters(char *const *filters, GError **error)
{
    g_autoptr(ScWhere) where =
        filters ? sc_where_new((const char *const *)filters, NULL, error) : NULL;

    return !filters || where;
}

static bool is_embedded(const ScEmbeddedRecipe *embedded, GError **error)
{
    return !embedded || (is_regex(embedded->regex, error) &&
                         (!embedded->source || sc_embedded_check_source(embedded->source, error)));
}

static bool is_charset(const char *label, GError **error)
{
    return !label || sc_charset_known(label) ||
           sc_fail(error, SC_ERROR_INPUT, "\"%.40s\" is not an encoding, such as windows-1252",
                   label);
}

static bool is_until(const ScRecipe *recipe, GError **error)
{
    char *const filters[] = {recipe->until, NULL};

    if (recipe->until && recipe->format == SC_FORMAT_HTML &&
        !(recipe->html && recipe->html->within))
        return sc_fail(error, SC_ERROR_INPUT, "it tests data, and this recipe reads a page");
    return are_filters(filters, error);
}

/* Passes `valid` on, and puts the key in front of the error if there is one. */
static bool under(const char *key, bool valid, GError **error)
{
    if (!valid)
        g_prefix_error(error, "%s: ", key);
    return valid;
}

bool sc_recipe_validate(const ScRecipe *recipe, GError **error)
{
    return under("html", !recipe->html || sc_html_recipe_validate(recipe->html, error), error) &&
           under("embedded", is_embedded(recipe->embedded, error), error) &&
           under("extract", is_path(recipe->extract, error), error) &&
           under("pick", are_picks(recipe->pick, error), error) &&
           under("where", are_filters(recipe->where, error), error) &&
           under("until", is_until(recipe, error), error) &&
           under("charset", is_charset(recipe->charset, error), error) &&
           under("key", is_path(recipe->key, error), error);
}

bool sc_paging_validate(const ScPaging *paging, GError **error)
{
    if (!under("paging", is_path(paging->within, error), error))
        return false;
    if (paging->kind == SC_PAGING_PATH || paging->kind == SC_PAGING_ROW)
        return under("paging", is_pick_value(paging->next, error), error);
    return paging->kind != SC_PAGING_LINK || under("paging", is_field(paging->next, error), error);
}

static bool validate_read(const ScRead *read, GError **error)
{
    char *const filters[] = {read->where, NULL};

    switch (read->kind) {
    case SC_READ_JSON:
        return under("path", is_path(read->expression, error), error) &&
               under("rows", is_path(read->rows, error), error) &&
               under("where", are_filters(filters, error), error);
    case SC_READ_CSS:
        return under("css", is_field(read->expression, error), error);
    case SC_READ_REGEX:
        return under("regex", is_regex(read->expression, error), error);
    default:
        return true;
    }
}

static bool validate_slots(const GPtrArray *slots, GError **error)
{
    for (guint i = 0; i < slots->len; i++) {
        const ScSlot *slot = slots->pdata[i];

        if (slot->source != SC_SLOT_LOOKUP && slot->source != SC_SLOT_HANDSHAKE)
            continue;
        if (!validate_read(&slot->read, error) ||
            (slot->lookup && !validate_slots(slot->lookup->slots, error))) {
            g_prefix_error(error, "slots[%u]: ", i);
            return false;
        }
    }
    return true;
}

bool sc_operation_validate_recipes(const ScOperation *op, GError **error)
{
    return sc_recipe_validate(op->recipe, error) &&
           (!op->paging || sc_paging_validate(op->paging, error)) &&
           validate_slots(op->slots, error);
}
