/* Mends a template from what the site's pages and scripts say now, with no browser. */
#include <string.h>

#include "base/regex.h"
#include "base/text.h"
#include "base/url.h"
#include "html/document.h"
#include "html/selector.h"
#include "infer/heal.h"
#include "infer/probes.h"
#include "infer/volatile.h"
#include "spec/site.h"
#include "template/place.h"

#define PLAIN_KEY "^[\\w.-]+$"
#define TEXT_INPUTS "input[name]:is([type=search i], [type=text i], :not([type]))"

ScOperation *sc_rescan(const ScOperation *operation, const GPtrArray *sources)
{
    g_autoptr(ScOperation) healed = sc_operation_copy(operation);
    bool changed = false;

    for (guint i = 0; i < operation->volatiles->len; i++) {
        const ScVolatile *wanted = operation->volatiles->pdata[i];
        g_autofree char *token = sc_volatile_find(sources, wanted, !operation->read_only);
        g_autoptr(ScJson) stored = sc_layers_read(operation->request, wanted->at);

        if (!token || sc_text_equal(token, sc_json_scalar_text(stored)))
            continue;

        g_autoptr(ScJson) value = sc_json_is(stored, SC_JSON_NUMBER)
                                      ? sc_json_parse(token, -1, NULL)
                                      : sc_json_new_string(token);

        changed |= value && sc_layers_replace(healed->request, wanted->at, value, NULL);
    }
    return changed ? g_steal_pointer(&healed) : NULL;
}

/* A page that is its own request sends no other from which to learn a param's new name. The rest of
 * this file finds that name in the page's search form. */

static bool has_control(const ScDocument *document, const char *name)
{
    g_autoptr(GPtrArray) controls = sc_select_all(sc_document_visible(document), "form [name]");

    for (guint i = 0; i < controls->len; i++) {
        if (sc_text_equal(sc_node_attribute(controls->pdata[i], "name"), name))
            return true;
    }
    return false;
}

/* Returns the first query slot of free text for which the page no longer has a control, or NULL. */
static ScSlot *orphaned_slot(const ScOperation *operation, const ScDocument *document)
{
    for (guint i = 0; i < operation->slots->len; i++) {
        ScSlot *slot = operation->slots->pdata[i];
        const ScParam *param =
            slot->source == SC_SLOT_PARAM ? sc_operation_find_param(operation, slot->name) : NULL;
        g_autofree char *key = sc_place_name(slot->at);

        if (param && sc_place_starts_in(slot->at, SC_LAYER_QUERY) && !slot->at[1] &&
            sc_param_is_free_text(operation, param) && !has_control(document, key))
            return slot;
    }
    return NULL;
}

static bool submits_to(const ScNode *form, const char *page_url)
{
    const char *method = sc_node_attribute(form, "method");
    const char *action = sc_node_attribute(form, "action");
    g_autofree char *target = sc_url_resolve(page_url, action ? action : "");

    return (!method || sc_text_equal_ascii_case(method, "get")) && target &&
           sc_url_same_path(target, page_url);
}

/* Returns the name of the text input in the forms that submit to the page itself, borrowed.
 * Returns NULL unless there is exactly one such name. */
static const char *sole_input_name(const ScDocument *document, const char *page_url)
{
    g_autoptr(GPtrArray) inputs = sc_select_all(sc_document_visible(document), TEXT_INPUTS);
    const char *sole = NULL;

    for (guint i = 0; i < inputs->len; i++) {
        const ScNode *form = sc_node_closest(inputs->pdata[i], "form");
        const char *name = sc_node_attribute(inputs->pdata[i], "name");

        if (!form || !submits_to(form, page_url))
            continue;
        if (sole && !sc_text_equal(sole, name))
            return NULL;
        sole = name;
    }
    return sole;
}

/* Returns where the key starts in the address's query, or NULL. */
static const char *find_key(const char *url, const char *key)
{
    for (const char *at = strchr(url, '?'); at; at = strchr(at + 1, '&')) {
        if (g_str_has_prefix(at + 1, key) && at[1 + strlen(key)] == '=')
            return at + 1;
    }
    return NULL;
}

static bool rename_key(char **url, const char *key, const char *new_key)
{
    const char *at = find_key(*url, key);

    if (!at || find_key(*url, new_key))
        return false;

    g_autofree char *earlier = *url;

    *url = g_strdup_printf("%.*s%s%s", (int)(at - earlier), earlier, new_key, at + strlen(key));
    return true;
}

ScOperation *sc_rescan_form(const ScOperation *operation, ScAnswer *answer)
{
    const char *page_url = sc_answer_response(answer)->url;
    bool is_own_page = operation->read_only && sc_answer_kind(answer) == SC_ANSWER_HTML &&
                       sc_url_same_path(page_url, operation->request->url) &&
                       sc_url_same_path(page_url, operation->trigger->url);
    const ScDocument *document = is_own_page ? sc_answer_document(answer, NULL) : NULL;
    const char *name = document ? sole_input_name(document, page_url) : NULL;
    g_autoptr(ScOperation) renamed = name ? sc_operation_copy(operation) : NULL;
    ScSlot *slot = renamed ? orphaned_slot(renamed, document) : NULL;
    g_autofree char *key = slot ? sc_place_name(slot->at) : NULL;

    if (!slot || !sc_regex_occurs(PLAIN_KEY, name, -1) ||
        !rename_key(&renamed->request->url, key, name) ||
        !rename_key(&renamed->trigger->url, key, name))
        return NULL;
    g_free(slot->at[0]);
    slot->at[0] = g_strconcat("query:", name, NULL);
    return g_steal_pointer(&renamed);
}
