#include "catalog/webrecipe.h"

#include <string.h>

#include "base/text.h"
#include "base/url.h"
#include "spec/site.h"
#include "template/holes.h"
#include "template/layers.h"
#include "template/match.h"

#define PAGE_INPUT "page"

bool sc_webrecipe_plan_recognise(const ScJson *json)
{
    return sc_json_get(json, "urlTemplate") || sc_json_get(json, "itemSelector");
}

static bool check_keys(const ScJson *plan, GError **error)
{
    static const char *const keys[] = {"origin", "urlTemplate", "itemSelector"};
    const ScJson *fields = sc_json_get(plan, "fields");

    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        if (!sc_json_get_string(plan, keys[i]))
            return sc_fail(error, SC_ERROR_INPUT, "%s: a plan has text there", keys[i]);
    }
    if (*sc_json_get_string(plan, "urlTemplate") != '/')
        return sc_fail(error, SC_ERROR_INPUT, "urlTemplate: it must start with /");
    if (!sc_json_is(fields, SC_JSON_OBJECT))
        return sc_fail(error, SC_ERROR_INPUT, "fields: a plan has an object there");
    for (size_t i = 0; i < sc_json_length(fields); i++) {
        if (!sc_json_string(sc_json_at(fields, i)))
            return sc_fail(error, SC_ERROR_INPUT, "fields.%s: a field is a selector",
                           sc_json_key_at(fields, i));
    }
    return true;
}

static void add_param(ScOperation *operation, const char *name)
{
    if (sc_operation_find_param(operation, name))
        return;

    ScParam *param = sc_param_new();

    param->name = g_strdup(name);
    g_ptr_array_add(operation->params, param);
    if (sc_text_equal(name, PAGE_INPUT)) {
        operation->paging = sc_paging_new();
        operation->paging->param = g_strdup(name);
    }
}

/* An input in a plan's path keeps its slashes, so its place is a span. */
static void add_slot(ScOperation *operation, const ScLeaf *leaf)
{
    g_auto(GStrv) holes = sc_holes_names(leaf->text);
    ScLayer layer;

    if (!holes[0] || leaf->at[1] || !sc_layer_parse(leaf->at[0], &layer, NULL))
        return;

    ScSlot *slot = sc_slot_new();

    slot->at = g_new0(char *, 2);
    slot->at[0] = layer.kind == SC_LAYER_PATH
                      ? g_strdup_printf("path:%u-%u", layer.index, layer.index)
                      : g_strdup(leaf->at[0]);
    slot->name = g_strdup(holes[0]);
    if (strlen(leaf->text) > strlen(holes[0]) + strlen("{}"))
        slot->template = g_strdup(leaf->text);
    g_ptr_array_add(operation->slots, slot);
    for (size_t i = 0; holes[i]; i++)
        add_param(operation, holes[i]);
}

static void set_recipe(ScRecipe *recipe, const ScJson *plan, bool rendered)
{
    const ScJson *fields = sc_json_get(plan, "fields");

    recipe->format = SC_FORMAT_HTML;
    recipe->rendered = rendered;
    recipe->html = sc_html_recipe_new();
    recipe->html->items = g_strdup(sc_json_get_string(plan, "itemSelector"));
    recipe->required = g_new0(char *, sc_json_length(fields) + 1);
    for (size_t i = 0; i < sc_json_length(fields); i++) {
        recipe->required[i] = g_strdup(sc_json_key_at(fields, i));
        sc_html_recipe_set_field(recipe->html, recipe->required[i],
                                 sc_json_string(sc_json_at(fields, i)));
    }
}

static char *address_of(const ScJson *plan, GError **error)
{
    g_autofree char *origin = sc_url_origin(sc_json_get_string(plan, "origin"));
    g_autofree char *opened = sc_text_replace(sc_json_get_string(plan, "urlTemplate"), "{{", "{");
    g_autofree char *closed = sc_text_replace(opened, "}}", "}");

    if (!origin)
        sc_fail(error, SC_ERROR_INPUT, "origin: it is not an http or https address");
    return origin ? g_strconcat(origin, closed, NULL) : NULL;
}

ScOperation *sc_webrecipe_plan_read(const ScJson *plan, const char *name, bool rendered,
                                    GError **error)
{
    g_autofree char *address = check_keys(plan, error) ? address_of(plan, error) : NULL;

    if (!address)
        return NULL;

    ScOperation *operation = sc_operation_new();
    g_autofree char *sent = g_strndup(address, strcspn(address, "#"));
    g_autofree char *url = sc_url_encode_unsendable(sent);

    operation->name = g_strdup(name);
    operation->read_only = true;
    operation->obeys_robots = true;
    operation->min_tier = rendered ? SC_MAX_TIER : 1;
    operation->request = sc_request_new("GET", url);
    operation->trigger->url = g_steal_pointer(&address);
    operation->verification = sc_json_copy(sc_json_get(plan, "verification"));
    set_recipe(operation->recipe, plan, rendered);

    g_autoptr(GPtrArray) leaves = sc_layers_leaves(operation->request);

    for (guint i = 0; i < leaves->len; i++)
        add_slot(operation, leaves->pdata[i]);
    sc_match_free(operation->match);
    operation->match = sc_match_from_request(operation->request, operation->slots);
    return operation;
}
