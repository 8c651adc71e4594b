#include "mcp/toolbox.h"

#include "base/spelling.h"
#include "base/text.h"
#include "mcp/schema.h"
#include "spec/params.h"
#include "spec/site.h"

/* Clients put the server's name in front, and some allow only 64 characters in all. */
#define MAX_TOOL_NAME_LENGTH 40
#define NAME_DIGEST_LENGTH 6
#define NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-"

static const ScTool *const standard_tools[] = {
    &sc_tool_list_sites,     &sc_tool_find_sites,           &sc_tool_list_operations,
    &sc_tool_call_operation, &sc_tool_call_write_operation, &sc_tool_call_batch,
    &sc_tool_get_job,        &sc_tool_get_result,           &sc_tool_site_status,
    &sc_tool_login,          &sc_tool_learn_site,           &sc_tool_read_page,
    &sc_tool_get_rows,       &sc_tool_inspect_page,         NULL,
};

typedef struct {
    char *name;
    const ScTool *tool;
    /* These are NULL unless the offer is an operation's own tool. */
    const ScSite *site;
    const ScOperation *operation;
} Offer;

struct ScToolbox {
    GPtrArray *offers;
    GPtrArray *sites;
};

static void offer_free(void *data)
{
    Offer *offer = data;

    g_free(offer->name);
    g_free(offer);
}

static void add_offer(ScToolbox *toolbox, Offer offer)
{
    g_ptr_array_add(toolbox->offers, g_memdup2(&offer, sizeof offer));
}

static const Offer *find_offer(const ScToolbox *toolbox, const char *name)
{
    for (guint i = 0; i < toolbox->offers->len; i++) {
        const Offer *offer = toolbox->offers->pdata[i];

        if (sc_text_equal(offer->name, name))
            return offer;
    }
    return NULL;
}

static void offer_tools(ScToolbox *toolbox, const ScTool *const *tools, const ScGrant *grant)
{
    for (; *tools; tools++) {
        if (sc_grant_has_tool(grant, *tools))
            add_offer(toolbox, (Offer){g_strdup((*tools)->action.name), *tools});
    }
}

/* Returns SITE__OP, shortened and with only the characters that clients allow. If that name is
 * taken, it ends in a digest of the whole one. */
static char *name_tool(const ScToolbox *toolbox, const ScSite *site, const ScOperation *operation)
{
    g_autofree char *whole = g_strconcat(site->name, "__", operation->name, NULL);
    g_autofree char *name =
        g_strcanon(g_strndup(whole, MAX_TOOL_NAME_LENGTH), NAME_CHARACTERS, '_');

    if (!find_offer(toolbox, name))
        return g_steal_pointer(&name);

    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, whole, -1);

    return g_strdup_printf("%.*s_%.*s", MAX_TOOL_NAME_LENGTH - NAME_DIGEST_LENGTH - 1, name,
                           NAME_DIGEST_LENGTH, digest);
}

static bool has_site(const ScToolbox *toolbox, const char *name)
{
    for (guint i = 0; i < toolbox->sites->len; i++) {
        if (sc_text_equal_ascii_case(((const ScSite *)toolbox->sites->pdata[i])->name, name))
            return true;
    }
    return false;
}

static bool offer_site(ScToolbox *toolbox, ScRuntime *runtime, const char *name, bool writes,
                       GError **error)
{
    ScSite *site = sc_runtime_load_site(runtime, name, error);

    if (!site)
        return false;
    g_ptr_array_add(toolbox->sites, site);
    for (guint i = 0; i < site->operations->len; i++) {
        const ScOperation *operation = site->operations->pdata[i];
        const ScTool *tool =
            operation->read_only ? &sc_tool_call_operation : &sc_tool_call_write_operation;

        if (writes || operation->read_only)
            add_offer(toolbox, (Offer){name_tool(toolbox, site, operation), tool, site, operation});
    }
    return true;
}

ScToolbox *sc_toolbox_new(ScRuntime *runtime, const ScToolChoice *choice, GError **error)
{
    g_autoptr(ScToolbox) toolbox = g_new(ScToolbox, 1);

    toolbox->offers = g_ptr_array_new_with_free_func(offer_free);
    toolbox->sites = g_ptr_array_new_with_free_func((GDestroyNotify)sc_site_free);
    offer_tools(toolbox, standard_tools, choice->grant);
    if (choice->recipes)
        offer_tools(toolbox, sc_recipe_tools, choice->grant);
    for (char **name = choice->sites; name && *name; name++) {
        if (!has_site(toolbox, *name) &&
            !offer_site(toolbox, runtime, *name, choice->grant->writes, error))
            return NULL;
    }
    return g_steal_pointer(&toolbox);
}

void sc_toolbox_free(ScToolbox *toolbox)
{
    g_ptr_array_unref(toolbox->offers);
    g_ptr_array_unref(toolbox->sites);
    g_free(toolbox);
}

static void annotate(ScJson *description, ScToolEffect effect)
{
    ScJson *hints = sc_json_set_object(description, "annotations");

    sc_json_set_boolean(hints, "readOnlyHint", effect <= SC_TOOL_READS);
    if (effect > SC_TOOL_READS)
        sc_json_set_boolean(hints, "destructiveHint", effect == SC_TOOL_WRITES);
    /* MCP gives this hint a meaning only where `readOnlyHint` is false. */
    if (effect == SC_TOOL_WRITES)
        sc_json_set_boolean(hints, "idempotentHint", false);
    if (effect == SC_TOOL_LOCAL)
        sc_json_set_boolean(hints, "openWorldHint", false);
}

static void describe_offer(ScJson *description, const Offer *offer)
{
    const ScOperation *operation = offer->operation;
    g_autoptr(ScJson) schema = operation ? sc_params_schema(operation->params)
                                         : sc_arguments_schema(offer->tool->action.arguments);

    sc_json_set_string(description, "name", offer->name);
    if (operation)
        sc_json_set_printf(description, "description", "%s (%s)",
                           operation->description ? operation->description : operation->name,
                           offer->site->base_url);
    else
        sc_json_set_string(description, "description", offer->tool->action.summary);
    sc_json_set(description, "inputSchema", schema);
}

ScJson *sc_toolbox_list(const ScToolbox *toolbox, ScRevision revision)
{
    ScJson *tools = sc_json_new_array();

    for (guint i = 0; i < toolbox->offers->len; i++) {
        const Offer *offer = toolbox->offers->pdata[i];
        ScJson *description = sc_json_append_object(tools);

        describe_offer(description, offer);
        if (revision >= SC_REVISION_2025_03_26)
            annotate(description, offer->tool->effect);
    }
    return tools;
}

static const ScAction *find_among(const ScTool *const *tools, const char *name)
{
    for (; *tools; tools++) {
        if (sc_text_equal((*tools)->action.name, name))
            return &(*tools)->action;
    }
    return NULL;
}

static void refuse_name(const ScToolbox *toolbox, const char *name, GError **error)
{
    if (find_among(standard_tools, name) &&
        !sc_text_equal(name, sc_tool_call_write_operation.action.name)) {
        sc_fail(error, SC_ERROR_UNKNOWN, "the tool %s is off for this caller", name);
        return;
    }
    if (sc_toolbox_find_action(name)) {
        sc_fail(error, SC_ERROR_UNKNOWN,
                "the tool %s is off: the user must start the server with %s", name,
                sc_text_equal(name, sc_tool_call_write_operation.action.name) ? "--allow-writes"
                                                                              : "--recipes");
        return;
    }

    g_autofree const char **names = g_new0(const char *, toolbox->offers->len + 1);

    for (guint i = 0; i < toolbox->offers->len; i++)
        names[i] = ((const Offer *)toolbox->offers->pdata[i])->name;

    g_autofree char *quoted = sc_text_shorten(name, -1, MAX_TOOL_NAME_LENGTH);
    g_autofree char *hint = sc_did_you_mean(quoted, names);

    sc_fail(error, SC_ERROR_UNKNOWN, "unknown tool \"%s\"%s", quoted, hint);
}

const ScTool *sc_toolbox_resolve(const ScToolbox *toolbox, const char *name, const ScJson *given,
                                 ScJson **arguments, GError **error)
{
    const Offer *offer = find_offer(toolbox, name);

    if (!offer) {
        refuse_name(toolbox, name, error);
        return NULL;
    }
    *arguments = given && !offer->operation ? sc_json_ref(given) : sc_json_new_object();
    if (offer->operation) {
        sc_json_set_string(*arguments, "site", offer->site->name);
        sc_json_set_string(*arguments, "op", offer->operation->name);
        sc_json_set(*arguments, "args", given);
    }
    return offer->tool;
}

const ScAction *sc_toolbox_find_action(const char *name)
{
    const ScAction *standard = find_among(standard_tools, name);

    return standard ? standard : find_among(sc_recipe_tools, name);
}
