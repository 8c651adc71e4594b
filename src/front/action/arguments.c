#include "action/arguments.h"

#include <string.h>

#include "base/spelling.h"
#include "base/text.h"
#include "json/rows.h"

#define MAX_QUOTED_CHARACTERS 60

static void flatten_into(GPtrArray *flat, const ScArgument *list)
{
    for (const ScArgument *entry = list; entry && (entry->name || entry->group); entry++) {
        if (entry->group)
            flatten_into(flat, entry->group);
        else
            g_ptr_array_add(flat, (void *)entry);
    }
}

GPtrArray *sc_arguments_flatten(const ScArgument *list)
{
    GPtrArray *flat = g_ptr_array_new();

    flatten_into(flat, list);
    return flat;
}

char *sc_argument_flag(const ScArgument *argument)
{
    GString *flag = g_string_new("--");

    for (const char *letter = argument->name; *letter; letter++) {
        if (g_ascii_isupper(*letter))
            g_string_append_c(flag, '-');
        g_string_append_c(flag, g_ascii_tolower(*letter));
    }
    return g_string_free(flag, false);
}

char *sc_argument_spell(const ScArgument *argument, ScSpelling spelling)
{
    if (spelling == SC_SPELL_AS_KEY)
        return g_strdup(argument->name);
    if (!argument->positional)
        return sc_argument_flag(argument);
    return argument->placeholder ? g_strdup(argument->placeholder)
                                 : g_ascii_strup(argument->name, -1);
}

bool sc_argument_repeats(const ScArgument *argument)
{
    return argument->type == SC_ARGUMENT_LIST || argument->type == SC_ARGUMENT_PAIRS;
}

bool sc_argument_has_maximum(const ScArgument *argument)
{
    return argument->type == SC_ARGUMENT_INTEGER && argument->maximum != SC_NO_MAXIMUM;
}

static ScJson *refuse(const ScJson *value, const char *expected, GError **error)
{
    g_autofree char *text = sc_json_to_string(value);
    g_autofree char *quoted = sc_text_shorten(text, -1, MAX_QUOTED_CHARACTERS);

    sc_fail(error, SC_ERROR_INPUT, "must be %s, not %s", expected, quoted);
    return NULL;
}

/* Some clients send every value as text. Returns the JSON that a string holds, if it holds any, and
 * otherwise the value itself. */
static ScJson *unwrap_text(const ScJson *value)
{
    const char *text = sc_json_string(value);
    ScJson *parsed = text ? sc_json_parse(text, -1, NULL) : NULL;

    return parsed ? parsed : sc_json_ref(value);
}

static ScJson *choose(const char *const *choices, const char *text, GError **error)
{
    for (const char *const *choice = choices; *choice; choice++) {
        if (sc_text_equal_ascii_case(*choice, text))
            return sc_json_new_string(*choice);
    }

    g_autofree char *listed = g_strjoinv(", ", (char **)choices);
    g_autofree char *quoted = sc_text_shorten(text, -1, MAX_QUOTED_CHARACTERS);
    g_autofree char *hint = sc_did_you_mean(quoted, choices);

    sc_fail(error, SC_ERROR_INPUT, "must be one of %s, not \"%s\"%s", listed, quoted, hint);
    return NULL;
}

static ScJson *convert_text(const ScArgument *argument, const ScJson *value, GError **error)
{
    size_t length = 0;
    const char *string = sc_json_string_with_length(value, &length);
    const char *text = sc_json_scalar_text(value);

    if (!text)
        return refuse(value, "text", error);
    if (string && strlen(string) != length)
        return refuse(value, "text with no NUL character", error);
    return argument->choices ? choose(argument->choices, text, error) : sc_json_new_string(text);
}

static ScJson *convert_integer(const ScArgument *argument, const ScJson *value, GError **error)
{
    const char *text = sc_json_string(value);
    gint64 number = sc_json_integer(value, G_MININT64);

    if (text)
        g_ascii_string_to_signed(text, 10, G_MININT64, G_MAXINT64, &number, NULL);
    if (number >= argument->minimum && number <= argument->maximum)
        return sc_json_new_integer(number);

    g_autofree char *expected =
        sc_argument_has_maximum(argument) || number > argument->maximum
            ? g_strdup_printf("a whole number from %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT,
                              argument->minimum, argument->maximum)
            : g_strdup_printf("a whole number, %" G_GINT64_FORMAT " or more", argument->minimum);

    return refuse(value, expected, error);
}

/* A single value is taken as a list of one. */
static ScJson *convert_list(const ScArgument *argument, const ScJson *values, GError **error)
{
    g_autoptr(ScJson) list = sc_json_new_array();

    for (size_t i = 0; i < sc_rows_count(values); i++) {
        g_autoptr(ScJson) item = convert_text(argument, sc_rows_at(values, i), error);

        if (!item)
            return NULL;
        sc_json_append(list, item);
    }
    return g_steal_pointer(&list);
}

static ScJson *convert_pairs(const ScArgument *argument, const ScJson *value, GError **error)
{
    /* An operation's arguments may hold a secret, so the message does not quote them. */
    if (!sc_json_is(value, SC_JSON_OBJECT)) {
        sc_fail(error, SC_ERROR_INPUT, "must be an object");
        return NULL;
    }
    if (argument->members)
        return sc_arguments_check(argument->members, value, SC_SPELL_AS_KEY, error);
    return sc_json_ref(value);
}

static ScJson *convert(const ScArgument *argument, const ScJson *value, GError **error)
{
    g_autoptr(ScJson) parsed = unwrap_text(value);

    switch (argument->type) {
    case SC_ARGUMENT_TEXT:
        return convert_text(argument, value, error);
    case SC_ARGUMENT_INTEGER:
        return convert_integer(argument, value, error);
    case SC_ARGUMENT_LIST:
        return convert_list(argument, sc_json_is(parsed, SC_JSON_ARRAY) ? parsed : value, error);
    case SC_ARGUMENT_FLAG:
        if (!sc_json_is(parsed, SC_JSON_BOOLEAN))
            return refuse(value, "true or false", error);
        break;
    case SC_ARGUMENT_PAIRS:
        return convert_pairs(argument, parsed, error);
    case SC_ARGUMENT_RECORDS:
        if (!sc_json_is(parsed, SC_JSON_ARRAY))
            return refuse(value, "an array of objects", error);
        break;
    case SC_ARGUMENT_JSON:
        if (!sc_json_is_container(parsed))
            return sc_json_ref(value);
        break;
    }
    return g_steal_pointer(&parsed);
}

static bool check_names(const GPtrArray *declared, const ScJson *given, GError **error)
{
    g_autofree const char **names = g_new0(const char *, declared->len + 1);

    for (guint i = 0; i < declared->len; i++)
        names[i] = ((const ScArgument *)declared->pdata[i])->name;

    for (size_t i = 0; i < sc_json_length(given); i++) {
        const char *key = sc_json_key_at(given, i);

        if (g_strv_contains(names, key))
            continue;

        g_autofree char *quoted = sc_text_shorten(key, -1, MAX_QUOTED_CHARACTERS);
        g_autofree char *hint = sc_did_you_mean(quoted, names);
        g_autofree char *listed = g_strjoinv(", ", (char **)names);

        sc_fail(error, SC_ERROR_INPUT, "unknown argument \"%s\"%s", quoted, hint);
        if (!*listed)
            return sc_advise(error, "give no arguments");
        return sc_advise(error, "use only these arguments: %s%s", listed,
                         g_strv_contains(names, "args") ? "; the operation's own go inside args"
                                                        : "");
    }
    return true;
}

static bool check_one(const ScArgument *argument, const ScJson *value, ScSpelling spelling,
                      ScJson *checked, GError **error)
{
    bool absent = sc_json_type(value) == SC_JSON_NULL;

    if (absent && !argument->required)
        return true;

    g_autoptr(ScJson) converted = absent ? NULL : convert(argument, value, error);

    if (converted) {
        sc_json_set(checked, argument->name, converted);
        return true;
    }

    g_autofree char *name = sc_argument_spell(argument, spelling);

    if (absent)
        return sc_fail(error, SC_ERROR_INPUT, "%s is missing%s%s", name, argument->help ? ": " : "",
                       argument->help ? argument->help : "");
    g_prefix_error(error, "%s%s ", name,
                   argument->members && sc_json_is(value, SC_JSON_OBJECT) ? ":" : "");
    return false;
}

ScJson *sc_arguments_check(const ScArgument *list, const ScJson *given, ScSpelling spelling,
                           GError **error)
{
    g_autoptr(GPtrArray) declared = sc_arguments_flatten(list);
    g_autoptr(ScJson) checked = sc_json_new_object();

    if (sc_json_type(given) != SC_JSON_NULL && !sc_json_is(given, SC_JSON_OBJECT)) {
        refuse(given, "an object", error);
        g_prefix_error(error, "the arguments ");
        return NULL;
    }
    if (!check_names(declared, given, error))
        return NULL;
    for (guint i = 0; i < declared->len; i++) {
        const ScArgument *argument = declared->pdata[i];

        if (!check_one(argument, sc_json_get(given, argument->name), spelling, checked, error))
            return NULL;
    }
    return g_steal_pointer(&checked);
}
