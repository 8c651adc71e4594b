#include "spec/params.h"

#include <math.h>
#include <string.h>

#include "base/limits.h"
#include "base/regex.h"
#include "base/spelling.h"
#include "base/text.h"
#include "spec/site.h"

/* Past this, a double no longer holds every whole number. */
#define MAX_EXACT_DOUBLE 9007199254740991.0

/* Returns the number that the text spells, or NULL. A whole number in plain digits keeps them all,
 * however many there are. */
static ScJson *parse_number(const char *text)
{
    const char *digits = text + (*text == '-' || *text == '+');

    if (*digits && !digits[strspn(digits, G_CSET_DIGITS)]) {
        while (digits[0] == '0' && digits[1])
            digits++;

        g_autofree char *spelled = g_strconcat(*text == '-' ? "-" : "", digits, NULL);

        return sc_json_parse(spelled, -1, NULL);
    }
    if (!sc_regex_occurs("^(\\d+(\\.\\d*)?|\\.\\d+)([eE][+-]?\\d+)?$", digits, -1))
        return NULL;

    double number = g_ascii_strtod(text, NULL);

    if (fabs(number) > MAX_EXACT_DOUBLE)
        return NULL;

    ScJson *as_spelled = strpbrk(text, "eE") ? NULL : sc_json_parse(text, -1, NULL);

    return as_spelled ? as_spelled : sc_json_new_double(number);
}

/* Returns the value converted to that type, or NULL if it cannot be. */
static ScJson *convert(ScJsonType type, const ScJson *value)
{
    const char *text = sc_json_scalar_text(value);

    if (type == SC_JSON_NUMBER)
        return text ? parse_number(text) : NULL;
    if (sc_json_is(value, type))
        return sc_json_ref(value);
    if (!text)
        return NULL;
    if (type == SC_JSON_STRING)
        return sc_json_new_string(text);

    g_autofree char *spelled = type == SC_JSON_BOOLEAN ? g_ascii_strdown(text, -1) : g_strdup(text);
    g_autoptr(ScJson) parsed = sc_json_parse(spelled, -1, NULL);

    return sc_json_is(parsed, type) ? g_steal_pointer(&parsed) : NULL;
}

/* Returns the value as JSON, cut to the length of a quote in a message. */
static char *quote(const ScJson *value)
{
    g_autofree char *written = sc_json_to_string(value);

    return sc_text_shorten(written, -1, SC_MAX_QUOTE_CHARACTERS);
}

G_GNUC_PRINTF(4, 5)
static bool refuse(const ScParam *param, const ScJson *value, GError **error, const char *format,
                   ...)
{
    g_autofree char *shown = quote(value);
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *wanted = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    sc_fail(error, SC_ERROR_INPUT, "argument \"%s\" must be %s, not %s", param->name, wanted,
            shown);
    return sc_advise(error, "call again with another value for %s", param->name);
}

static bool check_pattern(const ScParam *param, const ScJson *value, const char *text,
                          GError **error)
{
    g_autoptr(ScRegex) regex = sc_regex_new_whole(param->pattern, error);
    ScRegexMatch match;

    if (!regex || !sc_regex_search(regex, text, strlen(text), 0, &match, error)) {
        g_prefix_error(error, "the pattern of param \"%s\": ", param->name);
        return false;
    }
    if (match.found)
        return true;
    if (param->hint)
        return refuse(param, value, error, "%s", param->hint);
    return refuse(param, value, error, "text that matches /%s/", param->pattern);
}

static bool check_allowed(const ScParam *param, const ScJson *value, const char *text,
                          GError **error)
{
    if (g_strv_contains((const char *const *)param->allowed, text))
        return true;

    g_autofree char *all = g_strjoinv(", ", param->allowed);
    g_autofree char *typed = sc_text_shorten(text, -1, SC_MAX_QUOTE_CHARACTERS);
    g_autofree char *hint = sc_did_you_mean(typed, (const char *const *)param->allowed);
    g_autofree char *shown = quote(value);

    sc_fail(error, SC_ERROR_INPUT, "argument \"%s\" must be one of %s, not %s%s", param->name, all,
            shown, hint);
    return sc_advise(error, "call again with one of those values for %s", param->name);
}

static bool check_range(const ScParam *param, const ScJson *value, GError **error)
{
    g_autoptr(ScJson) as_number = convert(SC_JSON_NUMBER, value);
    double number = sc_json_double(as_number, NAN);

    if (!as_number)
        return refuse(param, value, error, "a number");
    if (number < sc_json_double(param->minimum, -INFINITY))
        return refuse(param, value, error, "at least %s", sc_json_scalar_text(param->minimum));
    if (number > sc_json_double(param->maximum, INFINITY))
        return refuse(param, value, error, "at most %s", sc_json_scalar_text(param->maximum));
    return true;
}

static bool check_is_text(const ScParam *param, const ScJson *value, GError **error)
{
    size_t length = 0;
    const char *text = sc_json_string_with_length(value, &length);

    /* Numbers, patterns, URLs and headers would all see only the text before a NUL. */
    if (text && strlen(text) != length)
        return refuse(param, value, error, "text without NUL characters");
    return !text || g_utf8_validate(text, -1, NULL) ||
           sc_fail(error, SC_ERROR_INPUT, "argument \"%s\" is not UTF-8 text", param->name);
}

ScJson *sc_param_coerce(const ScParam *param, const ScJson *value, GError **error)
{
    static const char *const wanted[] = {
        [SC_JSON_BOOLEAN] = "true or false",
        [SC_JSON_NUMBER] = "a number (in plain digits if it is very large)",
        [SC_JSON_STRING] = "text",
        [SC_JSON_ARRAY] = "a JSON array",
        [SC_JSON_OBJECT] = "a JSON object",
    };

    if (!check_is_text(param, value, error))
        return NULL;

    g_autoptr(ScJson) converted = convert(param->type, value);

    if (!converted) {
        refuse(param, value, error, "%s", wanted[param->type]);
        return NULL;
    }

    g_autofree char *text = sc_json_to_text(converted);

    if ((param->pattern && !check_pattern(param, converted, text, error)) ||
        (param->allowed && !check_allowed(param, converted, text, error)) ||
        ((param->minimum || param->maximum) && !check_range(param, converted, error)))
        return NULL;
    return g_steal_pointer(&converted);
}

bool sc_param_must_be_given(const ScParam *param)
{
    return param->required && !param->default_value;
}

char *sc_params_signature(const GPtrArray *params)
{
    GString *signature = g_string_new(NULL);

    for (guint i = 0; i < params->len; i++) {
        const ScParam *param = params->pdata[i];

        g_string_append_printf(signature, "%s%s%s: %s", i > 0 ? ", " : "", param->name,
                               sc_param_must_be_given(param) ? "" : "?",
                               param->is_file ? "file" : sc_json_type_name(param->type));
    }
    return g_string_free(signature, FALSE);
}

char *sc_operation_signature(const ScOperation *operation)
{
    g_autofree char *params = sc_params_signature(operation->params);

    return g_strdup_printf("%s(%s)", operation->name, params);
}

static bool advise_signature(const GPtrArray *params, GError **error)
{
    g_autofree char *signature = sc_params_signature(params);

    if (params->len == 0)
        return sc_advise(error, "call again with no arguments");
    return sc_advise(error, "call again with these arguments: %s", signature);
}

static bool check_names(const GPtrArray *params, const ScJson *arguments, GError **error)
{
    g_autofree const char **names = sc_names_of(params);

    if (sc_json_type(arguments) != SC_JSON_NULL && !sc_json_is(arguments, SC_JSON_OBJECT)) {
        sc_fail(error, SC_ERROR_INPUT, "the arguments must be a JSON object");
        return advise_signature(params, error);
    }
    for (size_t i = 0; i < sc_json_length(arguments); i++) {
        if (g_strv_contains(names, sc_json_key_at(arguments, i)))
            continue;

        g_autofree char *typed =
            sc_text_shorten(sc_json_key_at(arguments, i), -1, SC_MAX_QUOTE_CHARACTERS);
        g_autofree char *hint = sc_did_you_mean(typed, names);

        sc_fail(error, SC_ERROR_INPUT, "unknown argument \"%s\"%s", typed, hint);
        return advise_signature(params, error);
    }
    return true;
}

/* Returns the default in the param's type. It is not checked, because the spec may use a value that
 * callers may not give. */
static ScJson *default_of(const ScParam *param)
{
    ScJson *converted = convert(param->type, param->default_value);

    return converted ? converted : sc_json_ref(param->default_value);
}

ScJson *sc_params_bind(const GPtrArray *params, const ScJson *arguments, GError **error)
{
    g_autoptr(ScJson) bound = sc_json_new_object();

    if (!check_names(params, arguments, error))
        return NULL;
    for (guint i = 0; i < params->len; i++) {
        const ScParam *param = params->pdata[i];
        const ScJson *given = sc_json_get(arguments, param->name);
        g_autoptr(ScJson) value = NULL;

        if (sc_json_type(given) != SC_JSON_NULL) {
            if (!(value = sc_param_coerce(param, given, error)))
                return NULL;
        } else if (param->default_value) {
            value = default_of(param);
        } else if (param->required) {
            sc_fail(error, SC_ERROR_INPUT, "the required argument \"%s\" is missing", param->name);
            advise_signature(params, error);
            return NULL;
        }
        sc_json_set(bound, param->name, value);
    }
    return g_steal_pointer(&bound);
}

static void append_converted(ScJson *array, const ScParam *param, const ScJson *value)
{
    g_autoptr(ScJson) converted = convert(param->type, value);

    if (converted)
        sc_json_append(array, converted);
}

/* Those who read a schema are agents and remote callers, who send a file and never its path. */
static void describe_file(ScJson *schema, const ScParam *param)
{
    static const char *const members[] = {"name", "base64", NULL};

    sc_json_set_string(schema, "type", "object");
    sc_json_set_string(schema, "description", param->description);

    ScJson *properties = sc_json_set_object(schema, "properties");

    for (const char *const *member = members; *member; member++)
        sc_json_set_string(sc_json_set_object(properties, *member), "type", "string");
    sc_json_set_strv(schema, "required", members);
}

static void describe_param(ScJson *schema, const ScParam *param)
{
    sc_json_set_string(schema, "type", sc_json_type_name(param->type));
    sc_json_set_string(schema, "description",
                       param->description ? param->description : param->hint);
    /* Some MCP clients drop a tool that has an array without `items`. */
    if (param->type == SC_JSON_ARRAY)
        sc_json_set_object(schema, "items");
    if (param->pattern && param->type == SC_JSON_STRING)
        sc_json_set_printf(schema, "pattern", "^(?:%s)$", param->pattern);
    if (param->allowed) {
        ScJson *values = sc_json_set_array(schema, "enum");

        for (char **text = param->allowed; *text; text++) {
            g_autoptr(ScJson) value = sc_json_new_string(*text);

            append_converted(values, param, value);
        }
    }
    sc_json_set(schema, "minimum", param->minimum);
    sc_json_set(schema, "maximum", param->maximum);
    sc_json_set(schema, "default", param->default_value);
    if (param->example)
        append_converted(sc_json_set_array(schema, "examples"), param, param->example);
}

ScJson *sc_params_schema(const GPtrArray *params)
{
    ScJson *schema = sc_json_new_object();

    sc_json_set_string(schema, "type", "object");

    ScJson *properties = sc_json_set_object(schema, "properties");
    ScJson *required = sc_json_set_array(schema, "required");

    for (guint i = 0; i < params->len; i++) {
        const ScParam *param = params->pdata[i];

        (param->is_file ? describe_file
                        : describe_param)(sc_json_set_object(properties, param->name), param);
        if (sc_param_must_be_given(param))
            sc_json_append_string(required, param->name);
    }
    sc_json_set_boolean(schema, "additionalProperties", false);
    return schema;
}
