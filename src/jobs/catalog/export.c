/* Examples are stripped by filling each stored request, as a call would, with filler such as {name}
 * in place of the arguments. */
#include "catalog/export.h"

#include "catalog/relocate.h"
#include <string.h>

#include "base/text.h"
#include "extract/shape.h"
#include "policy/redact.h"
#include "share/rules.h"
#include "store/sessions.h"
#include "store/sites.h"
#include "template/fill.h"
#include "template/layers.h"

/* A call encodes a new value in the manner of the stored one, and a span of the path keeps its
 * number of segments. So filler repeats these marks from the value that it replaces. */
#define TELLING_MARKS " /,:@"

ScSite *sc_export_select(ScStore *store, const char *name, const char *operation, GError **error)
{
    g_autoptr(ScSite) site = sc_sites_load(store, name, error);

    if (!site || (operation && !sc_site_find_operation(site, operation, error)))
        return NULL;
    for (guint i = site->operations->len; operation && i-- > 0;) {
        if (!sc_text_equal(((ScOperation *)site->operations->pdata[i])->name, operation))
            g_ptr_array_remove_index(site->operations, i);
    }
    return g_steal_pointer(&site);
}

static ScJson *text_filler(const char *name, const char *stored)
{
    g_autoptr(GString) filler = g_string_new(NULL);

    g_string_printf(filler, "{%s}", name);
    for (const char *at = stored; at && (at = strpbrk(at, TELLING_MARKS)); at++) {
        if (*at == '/' || !strchr(filler->str, *at))
            g_string_append_c(g_string_append_c(filler, *at), '_');
    }
    return sc_json_new_string(filler->str);
}

static ScJson *param_filler(const ScParam *param, const ScRequest *request, const GPtrArray *slots)
{
    static const char *const blanks[] = {[SC_JSON_BOOLEAN] = "false",
                                         [SC_JSON_NUMBER] = "0",
                                         [SC_JSON_ARRAY] = "[]",
                                         [SC_JSON_OBJECT] = "{}"};

    if (param->type != SC_JSON_STRING)
        return sc_json_parse(blanks[param->type], -1, NULL);
    for (guint i = 0; i < slots->len; i++) {
        const ScSlot *slot = slots->pdata[i];

        if (slot->source == SC_SLOT_PARAM && !slot->template &&
            sc_text_equal(slot->name, param->name)) {
            g_autofree char *stored = sc_layers_read_text(request, slot->at);

            return text_filler(param->name, stored);
        }
    }
    return text_filler(param->name, sc_json_string(param->example));
}

/* An optional param with no default gets no filler, because a call without it sends the stored
 * value. */
static ScJson *filler_arguments(const ScOperation *operation, const ScRequest *request,
                                const GPtrArray *slots)
{
    ScJson *arguments = sc_json_new_object();

    for (guint i = 0; i < operation->params->len; i++) {
        const ScParam *param = operation->params->pdata[i];
        g_autoptr(ScJson) filler =
            param->required || param->default_value ? param_filler(param, request, slots) : NULL;

        sc_json_set(arguments, param->name, filler);
    }
    return arguments;
}

/* The values that lookups found depend on the examples, so they get filler too. */
static GHashTable *filler_lookups(const ScRequest *request, const GPtrArray *slots)
{
    GHashTable *found = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)sc_json_unref);

    for (guint i = 0; i < slots->len; i++) {
        ScSlot *slot = slots->pdata[i];
        g_autoptr(ScJson) stored = sc_layers_read(request, slot->at);

        if (slot->source == SC_SLOT_LOOKUP || slot->source == SC_SLOT_HANDSHAKE)
            g_hash_table_insert(
                found, slot,
                sc_json_is(stored, SC_JSON_NUMBER)
                    ? sc_json_new_integer(0)
                    : text_filler("lookup", slot->template ? NULL : sc_json_string(stored)));
    }
    return found;
}

typedef struct {
    const ScOperation *operation;
    GError **error;
} Stripping;

static bool strip_request(ScRequest *request, GPtrArray *slots, void *user_data)
{
    const Stripping *stripping = user_data;
    const ScOperation *operation = stripping->operation;
    g_autoptr(ScJson) arguments = filler_arguments(operation, request, slots);
    g_autoptr(GHashTable) found = filler_lookups(request, slots);
    ScValues values = {.arguments = arguments, .found = found, .seed = operation->name};
    g_autoptr(ScFilled) filled =
        request == operation->request
            ? sc_template_fill(operation, &values, stripping->error)
            : sc_template_fill_lookup(&(ScLookup){request, slots}, &values, stripping->error);

    if (!filled)
        return false;

    ScRequest stored = *request;

    *request = *filled->request;
    *filled->request = stored;
    return true;
}

static void drop_records(ScOperation *operation)
{
    g_autoptr(ScJson) whole_shape = operation->recipe->shape;

    operation->recipe->shape = sc_shape_of_picked(operation->recipe);
    g_clear_pointer(&operation->learned_at, g_free);
    g_clear_pointer(&operation->verification, sc_json_unref);
}

bool sc_export_strip(ScOperation *operation, GError **error)
{
    Stripping stripping = {operation, error};

    if (!sc_operation_each_request(operation, strip_request, &stripping)) {
        g_prefix_error(error, "%s: ", operation->name);
        return false;
    }
    for (guint i = 0; i < operation->params->len; i++)
        g_clear_pointer(&((ScParam *)operation->params->pdata[i])->example, sc_json_unref);
    drop_records(operation);

    ScOperation *read = sc_operation_inline_read(operation);

    return !read || sc_export_strip(read, error);
}

bool sc_export_check_secrets(ScStore *store, const ScJson *json, GError **error)
{
    g_autoptr(ScCredentials) everything = sc_sessions_everything(store, error);
    g_autoptr(ScRedactor) secrets = sc_redactor_new(everything);

    return everything && sc_redactor_check(secrets, json, error);
}

/* Specs stay within reach when the home's key is lost. Learning has made this search once, and the
 * rules still refuse whatever looks like a token. */
static bool check_secrets_if_readable(ScStore *store, const ScJson *json, ScJson *warnings,
                                      GError **error)
{
    g_autoptr(GError) fault = NULL;

    if (sc_export_check_secrets(store, json, &fault))
        return true;
    if (sc_error_code(fault) != SC_ERROR_AUTH) {
        g_propagate_error(error, g_steal_pointer(&fault));
        return false;
    }
    sc_json_append_printf(warnings, "the spec was not searched for your stored secrets: %s",
                          fault->message);
    return true;
}

static bool prepare_operation(ScOperation *operation, bool keep_examples, ScJson *concerns,
                              GError **error)
{
    g_autoptr(ScJson) examples = keep_examples ? NULL : sc_operation_examples(operation);

    if (keep_examples)
        drop_records(operation);
    else if (!sc_export_strip(operation, error))
        return false;
    sc_export_find_concerns(operation, examples, concerns);
    return true;
}

static int compare_names(const void *one, const void *other)
{
    return g_strcmp0((*(ScOperation *const *)one)->name, (*(ScOperation *const *)other)->name);
}

ScJson *sc_export(ScStore *store, const ScExport *export, ScJson *warnings, GError **error)
{
    g_autoptr(ScSite) site = sc_export_select(store, export->site, export->operation, error);
    g_autoptr(ScJson) reasons = sc_json_new_array();

    if (!site || (export->base_url && !sc_site_move(site, export->base_url, error)))
        return NULL;
    sc_export_find_site_concerns(site, NULL, warnings);
    sc_rules_check_site_credentials(site, NULL, reasons);
    for (guint i = 0; i < site->operations->len; i++) {
        if (!prepare_operation(site->operations->pdata[i], export->keep_examples, warnings, error))
            return NULL;
        sc_rules_check_credentials(site->operations->pdata[i], reasons);
        sc_rules_check_literals(site->operations->pdata[i], reasons);
    }

    /* So that a spec in git does not depend on the order in which it was learned. */
    g_ptr_array_sort(site->operations, compare_names);

    g_autoptr(ScJson) spec = sc_site_to_json(site);

    if (!check_secrets_if_readable(store, spec, warnings, error))
        return NULL;
    if (sc_rules_conclude(reasons, "the spec cannot be exported", error))
        return g_steal_pointer(&spec);

    g_autofree char *path = sc_sites_path(store, site->name);

    sc_advise(error, "mend that in %s, or learn the operation again", path);
    return NULL;
}
