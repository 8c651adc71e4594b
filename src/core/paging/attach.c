#include "paging/attach.h"

#include <string.h>

#include "base/regex.h"
#include "base/text.h"
#include "base/url.h"
#include "paging/position.h"
#include "spec/site.h"
#include "template/holes.h"
#include "template/layers.h"
#include "template/slots.h"

static char *free_name(const ScOperation *op, const char *key)
{
    const char *name = key + strspn(key, "_$");

    if (sc_regex_occurs("^[A-Za-z]\\w+$", name, -1) && !sc_operation_find_param(op, name))
        return g_strdup(name);
    return g_strdup(sc_operation_find_param(op, "page") ? "nextPage" : "page");
}

ScOperation *sc_operation_with_paging(const ScOperation *op, ScPaging *paging, const char *name)
{
    ScOperation *paged = sc_operation_copy(op);

    sc_paging_free(paged->paging);
    paged->paging = paging;
    if (!paging->param)
        paging->param = free_name(op, name);

    ScParam *param = sc_operation_find_param(paged, paging->param);

    if (!param) {
        param = sc_param_new();
        param->name = g_strdup(paging->param);
        param->type = sc_paging_counts(paging) ? SC_JSON_NUMBER : SC_JSON_STRING;
        g_ptr_array_add(paged->params, param);
    }
    param->required = false;
    return paged;
}

ScOperation *sc_operation_with_later(const ScOperation *op, const ScOperation *paged)
{
    ScOperation *joined = sc_operation_with_paging(op, sc_paging_copy(paged->paging), "");
    ScLookup *later = sc_lookup_new();

    sc_operation_find_param(joined, joined->paging->param)->type =
        sc_operation_find_param(paged, paged->paging->param)->type;
    later->request = sc_request_copy(paged->request);
    for (guint i = 0; i < paged->slots->len; i++)
        g_ptr_array_add(later->slots, sc_slot_copy(paged->slots->pdata[i]));
    joined->paging->later = later;
    if (sc_paging_counts(paged->paging))
        joined->paging->first = sc_paging_first(paged);
    return joined;
}

/* Takes the model's longer path, as /news/page/2 for /news, with the request's own segments. */
static bool take_path(ScRequest *request, const ScRequest *model, char *const *at)
{
    g_autoptr(ScUrl) own = sc_url_parse(request->url, NULL);
    g_autoptr(ScUrl) other = sc_url_parse(model->url, NULL);
    ScLayer layer;

    if (!own || !other || !sc_layer_parse(at[0], &layer, NULL))
        return false;

    g_auto(GStrv) mine = g_strsplit(own->path + 1, "/", -1);
    g_auto(GStrv) theirs = g_strsplit(other->path + 1, "/", -1);

    for (guint i = 0; i < layer.index && mine[i] && *mine[i] && theirs[i]; i++) {
        g_free(theirs[i]);
        theirs[i] = g_strdup(mine[i]);
    }

    g_autofree char *path = g_strjoinv("/", theirs);

    g_free(request->url);
    request->url = g_strconcat(own->origin, "/", path, own->query ? "?" : NULL, own->query, NULL);
    return true;
}

/* Adds the member that the place names to its JSON object. */
static bool add_member(ScRequest *request, char *const *at, const ScJson *value)
{
    g_auto(GStrv) outer = g_strdupv((char **)at);
    char *step = outer[g_strv_length(outer) - 1];
    char *slash = g_str_has_prefix(step, "json:") ? strrchr(step, '/') : NULL;

    if (!slash)
        return false;
    *slash = '\0';

    g_autoptr(ScJson) found = sc_layers_read(request, outer);
    g_autoptr(ScJson) object = sc_json_copy(found);

    if (!sc_json_is(object, SC_JSON_OBJECT))
        return false;
    sc_json_set(object, slash + 1, value);
    return sc_layers_replace(request, outer, object, NULL);
}

static void copy_missing_values(ScRequest *request, const ScPagePlace *place)
{
    g_autoptr(GPtrArray) leaves = sc_layers_leaves(place->model);

    for (guint i = 0; i < leaves->len; i++) {
        const ScLeaf *leaf = leaves->pdata[i];
        g_autoptr(ScJson) own = sc_layers_read(request, leaf->at);
        g_autoptr(ScJson) value = sc_layers_read(place->model, leaf->at);

        /* Only small numbers, such as a page's size: any other value may be a token or an argument.
         */
        if (own || sc_place_in_path(leaf->at) || sc_place_starts_in(leaf->at, SC_LAYER_HEADER) ||
            sc_place_equal(leaf->at, place->at) || !sc_regex_occurs("^\\d{1,4}$", leaf->text, -1))
            continue;
        if (!sc_layers_replace(request, leaf->at, value, NULL))
            add_member(request, leaf->at, value);
    }
}

static bool make_room(ScOperation *paged, const ScPagePlace *place)
{
    g_autoptr(ScJson) stored = sc_layers_read(paged->request, place->at);
    g_autoptr(ScJson) first = sc_paging_counts(paged->paging)
                                  ? sc_json_new_integer(paged->paging->first)
                                  : sc_json_new_null();

    if (place->copies_model)
        copy_missing_values(paged->request, place);
    if (sc_place_in_path(place->at))
        return !place->model || take_path(paged->request, place->model, place->at);
    return stored || !place->at[1] || add_member(paged->request, place->at, first);
}

static char *template_for(const ScPagePlace *place, const char *name)
{
    if (!place->before || (!*place->before && !*place->after))
        return NULL;

    GString *template = g_string_new(NULL);

    sc_holes_append_literal(template, place->before, strlen(place->before));
    g_string_append_printf(template, "{%s}", name);
    sc_holes_append_literal(template, place->after, strlen(place->after));
    return g_string_free(template, FALSE);
}

/* Makes a hole of the number in a template that holds an argument too, as "q={q}&page=0" does. It
 * is the one that follows the same few characters as in the request. */
static bool add_hole(ScSlot *slot, const ScPagePlace *place, const char *name)
{
    for (size_t context = strlen(place->before); context > 0; context--) {
        const char *lead = place->before + strlen(place->before) - context;
        const char *found = strstr(slot->template, lead);
        size_t digits = found ? strspn(found + context, G_CSET_DIGITS) : 0;

        if (!digits)
            continue;

        g_autofree char *old = slot->template;

        slot->template = g_strdup_printf("%.*s{%s}%s", (int)(found + context - old), old, name,
                                         found + context + digits);
        return true;
    }
    return false;
}

/* A number has a default wherever the request cannot go without it. A cursor's is sent empty. */
static void set_default(ScOperation *paged, const ScPagePlace *place, bool in_template)
{
    ScParam *param = sc_operation_find_param(paged, paged->paging->param);
    g_autoptr(ScJson) stored = sc_layers_read(paged->request, place->at);

    if (!sc_paging_counts(paged->paging)) {
        if (sc_json_is(stored, SC_JSON_NUMBER))
            param->type = SC_JSON_NUMBER;
        return;
    }
    if (!stored && !in_template)
        return;

    g_autofree char *digits = g_strdup_printf("%" G_GINT64_FORMAT, paged->paging->first);

    sc_json_unref(param->default_value);
    param->default_value = param->type == SC_JSON_NUMBER ? sc_json_new_integer(paged->paging->first)
                                                         : sc_json_new_string(digits);
    paged->paging->first = -1;
}

/* The first page's own cursor, such as * or 0, stays as the default. Where that page had no key for
 * one, none is sent. */
static void imitate_first_cursor(ScOperation *paged, const ScListPage *page,
                                 const ScPagePlace *place)
{
    ScParam *param = sc_operation_find_param(paged, paged->paging->param);
    g_autoptr(ScJson) sent = page->request ? sc_layers_read(page->request, place->at) : NULL;
    const char *text = sc_json_scalar_text(sent);

    if (sc_place_in_path(place->at) && !param->example)
        param->default_value = sc_json_new_string("1");
    else if (text && *text && !page->after_step && !param->example)
        param->default_value = sc_json_ref(sent);
    else if (page->request && !sent && !place->at[1])
        sc_layers_remove(paged->request, place->at);
}

static void add_slot(ScOperation *paged, const ScPagePlace *place)
{
    ScSlot *slot = sc_slot_new();

    slot->source = SC_SLOT_PARAM;
    slot->name = g_strdup(paged->paging->param);
    slot->at = g_strdupv((char **)place->at);
    slot->template = template_for(place, slot->name);
    g_ptr_array_add(paged->slots, slot);
}

ScOperation *sc_paging_attach(const ScListPage *page, const ScPaging *paging,
                              const ScPagePlace *place)
{
    const ScSlot *owner = sc_slots_find_around(page->op->slots, place->at);
    bool is_own =
        owner && owner->source == SC_SLOT_PARAM &&
        (!owner->template || (paging->param && sc_text_equal(owner->name, paging->param)));
    bool is_shared = owner && !is_own && owner->source == SC_SLOT_PARAM;

    if (owner && (!sc_place_equal(owner->at, place->at) || (is_own && !place->is_sure) ||
                  (is_shared && !place->before) ||
                  (is_own && paging->param && !sc_text_equal(owner->name, paging->param))))
        return NULL;
    if (!is_own && paging->param && sc_operation_find_param(page->op, paging->param))
        return NULL;

    ScPaging *rule = sc_paging_copy(paging);
    g_autofree char *key = is_shared ? g_strdup("") : sc_place_name(place->at);

    if (is_own && !rule->param)
        rule->param = g_strdup(owner->name);

    g_autoptr(ScOperation) paged = sc_operation_with_paging(page->op, rule, key);
    ScSlot *slot = (ScSlot *)sc_slots_find_at(paged->slots, place->at);

    if (is_shared ? !add_hole(slot, place, rule->param) : !is_own && !make_room(paged, place))
        return NULL;
    if (!is_own && !is_shared) {
        /* A cursor that was taken for a token to look up. */
        if (slot)
            g_ptr_array_remove(paged->slots, slot);
        add_slot(paged, place);
    }
    set_default(paged, place, place->before && (*place->before || *place->after));
    if (!sc_paging_counts(rule))
        imitate_first_cursor(paged, page, place);
    return g_steal_pointer(&paged);
}
