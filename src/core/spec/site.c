#include "spec/site.h"

#include <string.h>

#include "base/charset.h"
#include "base/limits.h"
#include "base/spelling.h"
#include "base/text.h"

#define MAX_NAME_LENGTH 100

G_STATIC_ASSERT(offsetof(ScOperation, name) == 0 && offsetof(ScParam, name) == 0 &&
                offsetof(ScField, name) == 0);

static bool is_plain_name(const char *name)
{
    size_t length = strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-");

    return g_ascii_isalnum(name[0]) && !name[length] && length <= MAX_NAME_LENGTH &&
           !strstr(name, "..");
}

static bool check_name(const char *name, const char *owner, GError **error)
{
    if (is_plain_name(name))
        return true;

    g_autofree char *shown = sc_text_shorten(name, -1, SC_MAX_QUOTE_CHARACTERS);

    sc_fail(error, SC_ERROR_INPUT, "\"%s\" cannot be %s name", shown, owner);
    return sc_advise(error,
                     "use up to %d letters, digits, dots, dashes and underscores, starting with a "
                     "letter or a digit",
                     MAX_NAME_LENGTH);
}

bool sc_site_name_check(const char *name, GError **error)
{
    return check_name(name, "a site's", error);
}

bool sc_operation_name_check(const char *name, GError **error)
{
    return check_name(name, "an operation's", error);
}

ScSite *sc_site_parse(GBytes *bytes, GError **error)
{
    if (!sc_charset_check(bytes, error))
        return NULL;

    g_autoptr(GBytes) text = sc_charset_decode(bytes, NULL);
    g_autoptr(ScJson) json = sc_json_parse_bytes(text, error);

    return json ? sc_site_from_json(json, error) : NULL;
}

char *sc_site_to_text(const ScSite *site)
{
    g_autoptr(ScJson) json = sc_site_to_json(site);
    g_autofree char *text = sc_json_to_pretty(json);

    return g_strconcat(text, "\n", NULL);
}

const char **sc_names_of(const GPtrArray *list)
{
    const char **names = g_new0(const char *, list->len + 1);

    for (guint i = 0; i < list->len; i++)
        names[i] = *(const char **)list->pdata[i];
    return names;
}

/* Returns the index of the item of that name, or -1. */
static int find_named(const GPtrArray *list, const char *name)
{
    for (guint i = 0; i < list->len; i++) {
        if (sc_text_equal(*(const char **)list->pdata[i], name))
            return (int)i;
    }
    return -1;
}

ScOperation *sc_site_find_operation(const ScSite *site, const char *name, GError **error)
{
    int index = find_named(site->operations, name);

    if (index >= 0)
        return site->operations->pdata[index];

    g_autofree const char **names = sc_names_of(site->operations);
    g_autofree char *shown = sc_text_shorten(name, -1, SC_MAX_QUOTE_CHARACTERS);
    g_autofree char *hint = sc_did_you_mean(shown, names);

    sc_fail(error, SC_ERROR_UNKNOWN, "site \"%s\" has no operation \"%s\"%s", site->name, shown,
            hint);
    sc_advise(error, "run `sitecall ops %s` to see its operations", site->name);
    return NULL;
}

void sc_site_move_sharing_to_operations(ScSite *site)
{
    g_autoptr(ScJson) shared = g_steal_pointer(&site->shared);

    for (guint i = 0; i < site->operations->len; i++) {
        ScOperation *operation = site->operations->pdata[i];

        if (!operation->shared)
            operation->shared = sc_json_copy(shared);
    }
}

void sc_site_put_operation(ScSite *site, const ScOperation *operation)
{
    ScOperation *copy = sc_operation_copy(operation);
    int index = find_named(site->operations, operation->name);

    if (site->shared && copy->shared && sc_json_equal(site->shared, copy->shared))
        g_clear_pointer(&copy->shared, sc_json_unref);
    else
        sc_site_move_sharing_to_operations(site);
    if (index >= 0)
        g_ptr_array_remove_index(site->operations, (guint)index);
    g_ptr_array_insert(site->operations, index, copy);
}

void sc_site_adopt_operation(ScSite *site, const ScSite *source, const ScOperation *operation)
{
    ScOperation adopted = *operation;

    adopted.shared = (ScJson *)sc_operation_sharing(source, operation);
    sc_site_put_operation(site, &adopted);
}

static void drop_references_to(ScOperation *operation, const char *name)
{
    for (guint i = operation->links->len; i-- > 0;) {
        const ScLink *link = operation->links->pdata[i];

        if (sc_text_equal(link->operation, name))
            g_ptr_array_remove_index(operation->links, i);
    }
    if (operation->readback && sc_text_equal(operation->readback->operation, name))
        g_clear_pointer(&operation->readback, sc_readback_free);
}

bool sc_site_remove_operation(ScSite *site, const char *name, GError **error)
{
    ScOperation *operation = sc_site_find_operation(site, name, error);

    if (!operation)
        return false;
    for (guint i = 0; i < site->operations->len; i++)
        drop_references_to(site->operations->pdata[i], operation->name);
    return g_ptr_array_remove(site->operations, operation);
}

const ScJson *sc_operation_sharing(const ScSite *site, const ScOperation *operation)
{
    return operation->shared ? operation->shared : site->shared;
}

ScParam *sc_operation_find_param(const ScOperation *operation, const char *name)
{
    int index = find_named(operation->params, name);

    return index < 0 ? NULL : operation->params->pdata[index];
}

void sc_operation_keep_restrictions(ScOperation *operation, const ScSite *site,
                                    const ScOperation *model)
{
    sc_json_unref(operation->shared);
    operation->shared = sc_json_copy(sc_operation_sharing(site, model));
    operation->made_by_agent = model->made_by_agent;
    operation->public_only = model->public_only;
}

void sc_operation_keep_links(ScOperation *operation, const ScOperation *earlier)
{
    if (operation->links->len > 0)
        return;
    for (guint i = 0; i < earlier->links->len; i++)
        g_ptr_array_add(operation->links, sc_link_copy(earlier->links->pdata[i]));
}

ScOperation *sc_operation_inline_read(const ScOperation *operation)
{
    return operation->readback ? operation->readback->read : NULL;
}

GPtrArray *sc_trigger_addresses(ScTrigger *trigger)
{
    GPtrArray *addresses = g_ptr_array_new();

    g_ptr_array_add(addresses, &trigger->url);
    if (trigger->soft_from)
        g_ptr_array_add(addresses, &trigger->soft_from);
    for (guint i = 0; i < trigger->steps->len; i++) {
        ScStep *step = trigger->steps->pdata[i];

        if (step->action == SC_STEP_GOTO)
            g_ptr_array_add(addresses, step->value ? &step->value : &step->selector);
    }
    return addresses;
}

ScJson *sc_operation_examples(const ScOperation *operation)
{
    ScJson *examples = sc_json_new_object();

    for (guint i = 0; i < operation->params->len; i++) {
        const ScParam *param = operation->params->pdata[i];

        sc_json_set(examples, param->name, param->example);
    }
    return examples;
}

char *sc_operation_json_hash(const char *site_name, const ScJson *operation)
{
    g_autoptr(ScJson) counted = sc_json_new_object();

    sc_json_merge(counted, operation);
    sc_json_remove(counted, "learnedAt");
    sc_json_remove(counted, "version");
    sc_json_remove(counted, "shared");

    g_autofree char *name = g_ascii_strdown(site_name, -1);
    g_autofree char *canonical = sc_json_to_canonical(counted);
    g_autofree char *text = g_strconcat(name, "\n", canonical, NULL);

    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
}

char *sc_operation_hash(const char *site_name, const ScOperation *operation)
{
    ScOperation counted = *operation;

    counted.contract = NULL; /* calls widen it, which makes no new operation */

    g_autoptr(ScJson) json = sc_operation_to_json(&counted);

    return sc_operation_json_hash(site_name, json);
}

static bool each_request(ScRequest *request, GPtrArray *slots, ScRequestVisitor visit,
                         void *user_data)
{
    if (!visit(request, slots, user_data))
        return false;
    for (guint i = 0; i < slots->len; i++) {
        const ScLookup *lookup = ((ScSlot *)slots->pdata[i])->lookup;

        if (lookup && !each_request(lookup->request, lookup->slots, visit, user_data))
            return false;
    }
    return true;
}

bool sc_operation_each_request(const ScOperation *operation, ScRequestVisitor visit,
                               void *user_data)
{
    const ScLookup *later = operation->paging ? operation->paging->later : NULL;

    return each_request(operation->request, operation->slots, visit, user_data) &&
           (!later || each_request(later->request, later->slots, visit, user_data));
}
