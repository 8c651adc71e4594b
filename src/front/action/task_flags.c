#include "action/task_flags.h"

#include "contract/verification.h"
#include "spec/site.h"

const ScArgument sc_task_arguments[] = {
    {SC_INPUT_QUERY, SC_ARGUMENT_TEXT, "TEXT", "the input `query`: what to search for"},
    {SC_INPUT_ID, SC_ARGUMENT_TEXT, "TEXT", "the input `id`: which item to get"},
    {SC_INPUT_PAGE, SC_ARGUMENT_INTEGER, "N", "the input `page`: the page number", .minimum = 1,
     .maximum = SC_NO_MAXIMUM},
    {"input", SC_ARGUMENT_PAIRS, "NAME=VALUE", "an input of any other name"},
    {0},
};

bool sc_task_read_name(const ScJson *arguments, char **site, char **name, GError **error)
{
    const char *task = sc_json_get_string(arguments, "task");
    const char *slash = strchr(task, '/');

    if (!slash)
        return sc_fail(error, SC_ERROR_INPUT,
                       "\"%s\" is not a task: write SITE/NAME, such as news/list", task);

    *site = g_strndup(task, slash - task);
    *name = g_strdup(slash + 1);
    return sc_site_name_check(*site, error) && sc_operation_name_check(*name, error);
}

static bool add_inputs(ScJson *inputs, const ScJson *pairs, GError **error)
{
    if (pairs && !sc_json_is(pairs, SC_JSON_OBJECT))
        return sc_fail(error, SC_ERROR_INPUT,
                       "the first example must be a JSON object, such as {\"q\":\"otter\"}");
    for (size_t i = 0; i < sc_json_length(pairs); i++) {
        const char *name = sc_json_key_at(pairs, i);

        if (sc_json_get(inputs, name))
            return sc_fail(error, SC_ERROR_INPUT, "the input \"%s\" is given twice", name);
        sc_json_set(inputs, name, sc_json_at(pairs, i));
    }
    return true;
}

ScJson *sc_task_read_inputs(const ScJson *arguments, GError **error)
{
    static const char *const flags[] = {SC_INPUT_QUERY, SC_INPUT_ID, SC_INPUT_PAGE};
    g_autoptr(ScJson) inputs = sc_json_new_object();

    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
        sc_json_set_string(inputs, flags[i], sc_json_scalar_text(sc_json_get(arguments, flags[i])));
    if (!add_inputs(inputs, sc_json_get(arguments, "input"), error) ||
        !add_inputs(inputs, sc_json_get(arguments, "args"), error))
        return NULL;
    return g_steal_pointer(&inputs);
}

bool sc_task_keep_entries(ScRuntime *runtime, const ScJson *arguments, ScJson *holder,
                          const char *key, GError **error)
{
    const char *name = sc_json_get_string(arguments, "op");
    const char *site_name = sc_json_get_string(arguments, "site");

    if (!name)
        return true;
    if (!site_name)
        return sc_fail(error, SC_ERROR_INPUT, "SITE is missing before the operation");

    g_autoptr(ScSite) site = sc_runtime_load_site(runtime, site_name, error);
    const ScOperation *op = site ? sc_site_find_operation(site, name, error) : NULL;

    if (!op)
        return false;

    g_autoptr(ScJson) entries = sc_json_ref(sc_json_get(holder, key));
    ScJson *kept = sc_json_set_array(holder, key);

    for (size_t i = 0; i < sc_json_length(entries); i++) {
        const char *about = sc_json_get_string(sc_json_at(entries, i), "op");

        if (!about || g_str_equal(about, op->name))
            sc_json_append(kept, sc_json_at(entries, i));
    }
    return true;
}
