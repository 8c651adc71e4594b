/* The keys of recipes and of paging. */
#include "base/text.h"
#include "spec/schema.h"

static const ScKey html_keys[] = {
    {"items", SC_KEY_TEXT, offsetof(ScHtmlRecipe, items), .required = true},
    {"fields", SC_KEY_FIELDS, offsetof(ScHtmlRecipe, fields), .required = true,
     .is_newer = sc_expression_is_newer},
    {"empty", SC_KEY_TEXT, offsetof(ScHtmlRecipe, empty)},
    {"hidden", SC_KEY_TEXT, offsetof(ScHtmlRecipe, hidden), .since = 2},
    {"within", SC_KEY_TEXT, offsetof(ScHtmlRecipe, within), .since = 2},
    {0},
};

SC_DEFINE_SPEC_TYPE(ScHtmlRecipe, sc_html_recipe, .keys = html_keys, .typed_by_hand = true)

void sc_html_recipe_set_field(ScHtmlRecipe *recipe, const char *name, const char *spec)
{
    ScField *field = NULL;

    for (guint i = 0; i < recipe->fields->len && !field; i++) {
        if (sc_text_equal(((ScField *)recipe->fields->pdata[i])->name, name))
            field = recipe->fields->pdata[i];
    }
    if (!field) {
        field = g_new0(ScField, 1);
        field->name = g_strdup(name);
        g_ptr_array_add(recipe->fields, field);
    }

    g_autofree char *earlier = field->spec;

    field->spec = g_strdup(spec);
}

static bool finish_embedded(const ScReader *reader, G_GNUC_UNUSED const ScJson *json, void *value)
{
    const ScEmbeddedRecipe *embedded = value;

    return !embedded->regex != !embedded->source ||
           sc_reader_fail(reader, NULL, "expected exactly one of \"regex\" and \"source\"");
}

static const ScKey embedded_keys[] = {
    {"regex", SC_KEY_TEXT, offsetof(ScEmbeddedRecipe, regex)},
    {"source", SC_KEY_TEXT, offsetof(ScEmbeddedRecipe, source)},
    {0},
};

SC_DEFINE_SPEC_TYPE(ScEmbeddedRecipe, sc_embedded_recipe, .keys = embedded_keys,
                    .finish = finish_embedded)

static const char *const formats[] = {
    [SC_FORMAT_JSON] = "json",
    [SC_FORMAT_HTML] = "html",
    [SC_FORMAT_EMBEDDED] = "embedded",
    [SC_FORMAT_XML] = "xml",
    [SC_FORMAT_CSV] = "csv",
    [SC_FORMAT_FILE] = "file",
    NULL,
};

const char *sc_format_name(ScFormat format)
{
    return formats[format];
}

static bool finish_recipe(const ScReader *reader, const ScJson *json, void *value)
{
    ScRecipe *recipe = value;

    if (!sc_json_get_string(json, "format") && (recipe->html || recipe->embedded))
        recipe->format = recipe->html ? SC_FORMAT_HTML : SC_FORMAT_EMBEDDED;
    return recipe->format != SC_FORMAT_EMBEDDED || recipe->embedded ||
           sc_reader_fail(reader, NULL, "the format is embedded, but \"embedded\" is missing");
}

static const ScKey recipe_keys[] = {
    {"format", SC_KEY_CHOICE, offsetof(ScRecipe, format), .always = true, .choices = formats,
     .newer_choice = SC_FORMAT_XML},
    {"contentType", SC_KEY_TEXT, offsetof(ScRecipe, content_type)},
    {"xssiPrefix", SC_KEY_TEXT, offsetof(ScRecipe, xssi_prefix)},
    {"charset", SC_KEY_TEXT, offsetof(ScRecipe, charset), .since = 2},
    {"followsRefresh", SC_KEY_BOOLEAN, offsetof(ScRecipe, follows_refresh), .since = 2},
    {"until", SC_KEY_TEXT, offsetof(ScRecipe, until), .since = 2},
    {"html", SC_KEY_OBJECT, offsetof(ScRecipe, html), .schema = &sc_html_recipe_schema},
    {"embedded", SC_KEY_OBJECT, offsetof(ScRecipe, embedded), .schema = &sc_embedded_recipe_schema},
    {"extract", SC_KEY_TEXT, offsetof(ScRecipe, extract), .is_newer = sc_path_is_newer},
    {"where", SC_KEY_TEXTS, offsetof(ScRecipe, where), .is_newer = sc_filter_is_newer},
    {"pick", SC_KEY_TEXTS, offsetof(ScRecipe, pick), .is_newer = sc_pick_is_newer},
    {"required", SC_KEY_TEXTS, offsetof(ScRecipe, required)},
    {"rendered", SC_KEY_BOOLEAN, offsetof(ScRecipe, rendered)},
    {"noResults", SC_KEY_JSON, offsetof(ScRecipe, no_results)},
    {"shape", SC_KEY_JSON, offsetof(ScRecipe, shape), .type = SC_JSON_OBJECT},
    {"key", SC_KEY_TEXT, offsetof(ScRecipe, key), .is_newer = sc_path_is_newer},
    {0},
};

SC_DEFINE_SPEC_TYPE(ScRecipe, sc_recipe, .keys = recipe_keys, .finish = finish_recipe)

static const struct {
    const char *key;
    ScPagingKind kind;
    ScJsonType type;
} paging_rules[] = {
    {"next", SC_PAGING_PATH, SC_JSON_STRING},
    {"nextLink", SC_PAGING_LINK, SC_JSON_STRING},
    {"nextHeader", SC_PAGING_HEADER, SC_JSON_BOOLEAN},
    {"offset", SC_PAGING_OFFSET, SC_JSON_BOOLEAN},
    {"nextInHeader", SC_PAGING_TOKEN, SC_JSON_STRING},
    {"nextInRow", SC_PAGING_ROW, SC_JSON_STRING},
    {"nextControl", SC_PAGING_CONTROL, SC_JSON_STRING},
    {"nextStep", SC_PAGING_STEP, SC_JSON_OBJECT},
};

static bool finish_paging(const ScReader *reader, const ScJson *json, void *value)
{
    ScPaging *paging = value;
    const char *found = NULL;

    for (size_t i = 0; i < G_N_ELEMENTS(paging_rules); i++) {
        const ScJson *rule = sc_json_get(json, paging_rules[i].key);

        if (!sc_json_is(rule, paging_rules[i].type) ||
            (sc_json_is(rule, SC_JSON_BOOLEAN) && !sc_json_is_true(rule)))
            continue;
        if (found)
            return sc_reader_fail(reader, NULL, "give only one of %s and %s", found,
                                  paging_rules[i].key);
        found = paging_rules[i].key;
        paging->kind = paging_rules[i].kind;
        paging->next = g_strdup(sc_json_string(rule));
    }
    return true;
}

static void begin_paging(ScJson *json, const void *value)
{
    const ScPaging *paging = value;

    sc_json_set_string(json, "param", paging->param);
    for (size_t i = 0; i < G_N_ELEMENTS(paging_rules); i++) {
        if (paging_rules[i].kind == paging->kind && paging_rules[i].type == SC_JSON_STRING)
            sc_json_set_string(json, paging_rules[i].key, paging->next);
        else if (paging_rules[i].kind == paging->kind && paging_rules[i].type == SC_JSON_BOOLEAN)
            sc_json_set_boolean(json, paging_rules[i].key, true);
    }
}

static const char *const list_ends[] = {"", "empty", "repeat", "status", NULL};
static const char *const paging_kinds[] = {"", "", "", "", "", "", "", "", "", NULL};

static const ScKey paging_keys[] = {
    {"param", SC_KEY_TEXT, offsetof(ScPaging, param), .required = true},
    {"next", SC_KEY_HOOKED, .type = SC_JSON_STRING},
    {"nextLink", SC_KEY_HOOKED, .type = SC_JSON_STRING},
    {"nextHeader", SC_KEY_HOOKED, .type = SC_JSON_BOOLEAN},
    {"offset", SC_KEY_HOOKED, .type = SC_JSON_BOOLEAN},
    {"nextInHeader", SC_KEY_HOOKED, .type = SC_JSON_STRING},
    {"nextInRow", SC_KEY_HOOKED, .type = SC_JSON_STRING},
    {"nextControl", SC_KEY_HOOKED, .type = SC_JSON_STRING},
    {NULL, SC_KEY_TEXT, offsetof(ScPaging, next), .is_newer = sc_expression_is_newer},
    {NULL, SC_KEY_CHOICE, offsetof(ScPaging, kind), .choices = paging_kinds,
     .newer_choice = SC_PAGING_TOKEN},
    {"nextStep", SC_KEY_OBJECT, offsetof(ScPaging, step), .schema = &sc_step_schema, .since = 2},
    {"sets", SC_KEY_TEXTS, offsetof(ScPaging, sets), .since = 2},
    {"first", SC_KEY_INT64, offsetof(ScPaging, first), .fallback = -1, .maximum = G_MAXINT32,
     .since = 2},
    {"by", SC_KEY_INT64, offsetof(ScPaging, stride), .minimum = 1, .maximum = G_MAXINT32,
     .since = 2},
    {"size", SC_KEY_INT64, offsetof(ScPaging, size), .minimum = 1, .maximum = G_MAXINT32,
     .since = 2},
    {"total", SC_KEY_TEXT, offsetof(ScPaging, total), .since = 2},
    {"more", SC_KEY_TEXT, offsetof(ScPaging, more), .since = 2},
    {"end", SC_KEY_CHOICE, offsetof(ScPaging, end), .choices = list_ends, .since = 2},
    {"endStatus", SC_KEY_INT, offsetof(ScPaging, end_status), .minimum = 400, .maximum = 599,
     .since = 2},
    {"later", SC_KEY_OBJECT, offsetof(ScPaging, later), .schema = &sc_lookup_schema, .since = 2},
    {"within", SC_KEY_TEXT, offsetof(ScPaging, within), .since = 2},
    {"around", SC_KEY_TEXT, offsetof(ScPaging, around), .since = 2},
    {0},
};

SC_DEFINE_SPEC_TYPE(ScPaging, sc_paging, .keys = paging_keys, .finish = finish_paging,
                    .begin = begin_paging)
