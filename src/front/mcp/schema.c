#include "mcp/schema.h"

#include "action/arguments.h"

/* A type that is left out, as for any JSON value, allows everything. */
static const struct {
    const char *type;
    const char *item_type;
} schema_types[] = {
    [SC_ARGUMENT_TEXT] = {"string"},
    [SC_ARGUMENT_INTEGER] = {"integer"},
    [SC_ARGUMENT_FLAG] = {"boolean"},
    [SC_ARGUMENT_JSON] = {NULL},
    [SC_ARGUMENT_LIST] = {"array", "string"},
    [SC_ARGUMENT_PAIRS] = {"object"},
    [SC_ARGUMENT_RECORDS] = {"array", "object"},
};

static void describe_argument(ScJson *schema, const ScArgument *argument)
{
    const char *item_type = schema_types[argument->type].item_type;
    g_autoptr(ScJson) members = argument->members ? sc_arguments_schema(argument->members) : NULL;

    sc_json_set_string(schema, "type", schema_types[argument->type].type);

    /* In an array, the members and the choices are those of each item. */
    ScJson *value = item_type ? sc_json_set_object(schema, "items") : schema;

    sc_json_set_string(value, "type", item_type);
    sc_json_merge(value, members);
    if (argument->choices)
        sc_json_set_strv(value, "enum", argument->choices);
    if (argument->type == SC_ARGUMENT_INTEGER)
        sc_json_set_integer(schema, "minimum", argument->minimum);
    if (sc_argument_has_maximum(argument))
        sc_json_set_integer(schema, "maximum", argument->maximum);
    sc_json_set_string(schema, "description", argument->help);
}

ScJson *sc_arguments_schema(const ScArgument *list)
{
    g_autoptr(GPtrArray) declared = sc_arguments_flatten(list);
    g_autoptr(ScJson) required = sc_json_new_array();
    ScJson *schema = sc_json_new_object();

    sc_json_set_string(schema, "type", "object");

    ScJson *properties = sc_json_set_object(schema, "properties");

    for (guint i = 0; i < declared->len; i++) {
        const ScArgument *argument = declared->pdata[i];

        describe_argument(sc_json_set_object(properties, argument->name), argument);
        if (argument->required)
            sc_json_append_string(required, argument->name);
    }
    if (sc_json_length(required) > 0)
        sc_json_set(schema, "required", required);
    return schema;
}
