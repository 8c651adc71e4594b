#include "catalog/readback.h"

#include <string.h>

#include "action/commands/commands.h"

static const ScArgument readback_arguments[] = {
    SC_REQUIRED_SITE(SC_SITE_HELP),
    {"op", SC_ARGUMENT_TEXT, "WRITE", "the operation that changes the site", .positional = true,
     .required = true, .names = SC_NAMES_OPERATION},
    {"read", SC_ARGUMENT_TEXT, "READ", "the operation whose rows will show the change",
     .positional = true, .names = SC_NAMES_OPERATION},
    {"args", SC_ARGUMENT_PAIRS, "NAME=VALUE",
     "the read's arguments, in which {name} is an argument of the write", .positional = true},
    {"find", SC_ARGUMENT_TEXT, "FIELD=VALUE",
     "how to recognise the new item, such as title={title}"},
    {"remove", SC_ARGUMENT_FLAG, NULL, "remove the write's readback"},
    {0},
};

static ScReadback *readback_from_flags(const ScJson *arguments, GError **error)
{
    const char *find = sc_json_get_string(arguments, "find");
    const char *equals = find ? strchr(find, '=') : NULL;

    if (find && (!equals || equals == find)) {
        sc_fail(error, SC_ERROR_INPUT, "--find takes FIELD=VALUE, such as title={title}");
        return NULL;
    }

    ScReadback *readback = sc_readback_new();

    readback->operation = g_strdup(sc_json_get_string(arguments, "read"));
    sc_json_unref(readback->args);
    readback->args = sc_json_copy(sc_json_get(arguments, "args"));
    if (find) {
        readback->find_field = g_strndup(find, (size_t)(equals - find));
        readback->find_equals = g_strdup(equals + 1);
    }
    return readback;
}

static ScJson *run_readback(ScRuntime *runtime, const ScJson *arguments, GError **error)
{
    const char *site = sc_json_get_string(arguments, "site");
    const char *op = sc_json_get_string(arguments, "op");
    bool removes = sc_json_get_boolean(arguments, "remove");

    if (removes == (sc_json_get(arguments, "read") != NULL)) {
        sc_fail(error, SC_ERROR_INPUT, "name the read that shows the write, or give --remove");
        return NULL;
    }

    g_autoptr(ScReadback) readback = removes ? NULL : readback_from_flags(arguments, error);
    ScStore *store = removes || readback ? sc_runtime_store(runtime, error) : NULL;

    if (!store || !sc_readback_set(store, site, op, readback, error))
        return NULL;

    ScJson *result = sc_json_new_object();
    g_autoptr(ScJson) stored = readback ? sc_readback_to_json(readback) : sc_json_new_null();

    sc_json_set_string(result, "site", site);
    sc_json_set_string(result, "op", op);
    sc_json_set(result, "readback", stored);
    return result;
}

const ScAction sc_action_readback = {
    .name = "readback",
    .summary = "Name the read that shows whether a write took effect",
    .description =
        "The read runs before and after each call of the write. If it then shows an item that it "
        "did not show before, the call reports the write as `applied`. An argument of the read "
        "that you do not give is taken from the write's argument of the same name.",
    .arguments = readback_arguments,
    .examples = SC_TEXTS("sitecall readback todo addTodo listTodos --find 'title={title}'",
                         "sitecall readback gitea newIssue issues 'q={title}' --find "
                         "'title={title}'",
                         "sitecall readback todo addTodo --remove"),
    .handler = run_readback,
};
