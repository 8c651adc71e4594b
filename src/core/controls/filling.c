#include "controls/filling.h"

#include <string.h>

#include "base/regex.h"
#include "base/text.h"

#define MAX_OPTIONS_NAMED 30
#define MAX_PARAM_LENGTH 30
#define DATE_FORMAT "YYYY-MM-DD"

/* Returns the text as a param's name, or NULL if it has no Latin letters to make one of. */
static char *param_of(const char *text)
{
    g_autofree char *ascii = g_str_to_ascii(text ? text : "", "C");
    GString *name = g_string_new(NULL);

    for (const char *at = ascii; *at && name->len < MAX_PARAM_LENGTH; at++) {
        if (g_ascii_isalpha(*at) || (name->len && g_ascii_isdigit(*at)))
            g_string_append_c(name, g_ascii_tolower(*at));
        else if (name->len && name->str[name->len - 1] != '_')
            g_string_append_c(name, '_');
    }
    if (name->len && name->str[name->len - 1] == '_')
        g_string_truncate(name, name->len - 1);
    return g_string_free(name, name->len == 0);
}

static char *free_param(const ScFilling *filling, const ScJson *field, const char *label)
{
    g_autofree char *by_label = sc_regex_occurs("[A-Za-z]", label, -1) ? param_of(label) : NULL;
    g_autofree char *by_name = param_of(sc_json_get_string(field, "name"));
    const char *stem = by_label ? by_label : by_name ? by_name : "field";
    char *param = g_strdup(stem);

    for (int number = 2;
         sc_json_get(filling->examples, param) || sc_json_get(filling->boxes, param); number++) {
        g_free(param);
        param = g_strdup_printf("%s%d", stem, number);
    }
    return param;
}

static const char *value_of(const ScJson *option)
{
    return sc_json_get_string(option, "value");
}

static char *describe_options(const ScJson *options)
{
    GString *text = g_string_new(NULL);

    for (size_t i = 0; i < MIN(sc_json_length(options), MAX_OPTIONS_NAMED); i++) {
        const char *value = value_of(sc_json_at(options, i));
        const char *label = sc_json_get_string(sc_json_at(options, i), "label");

        if (*value)
            g_string_append_printf(text, "%s%s", text->len ? ", " : "", value);
        if (*value && !sc_text_equal_ascii_case(value, label))
            g_string_append_printf(text, " (%s)", label);
    }
    if (sc_json_length(options) > MAX_OPTIONS_NAMED)
        g_string_append(text, ", …");
    return g_string_free(text, FALSE);
}

/* The second value is the next option that the form does not send anyway, if there is such a one.
 */
static void note_options(ScFilling *filling, const ScJson *field, const char *param,
                         const char *value)
{
    const ScJson *options = sc_json_get(field, "options");
    ScJson *allowed = sc_json_set_array(filling->allowed, param);
    const char *other = NULL, *chosen = sc_json_get_string(field, "chosen");

    for (size_t i = 0; i < sc_json_length(options); i++) {
        const char *each = value_of(sc_json_at(options, i));

        if (!*each)
            continue;
        sc_json_append_string(allowed, each);
        if (!g_str_equal(each, value) && (!other || sc_text_equal(other, chosen)))
            other = each;
    }
    sc_json_set_string(filling->others, param, other);
}

static bool add_choice(ScFilling *filling, const ScJson *field, const char *label,
                       const char *param, const char *text, GError **error)
{
    const ScJson *options = sc_json_get(field, "options");
    const char *value = value_of(sc_control_option(field, text));
    g_autofree char *list = describe_options(options);
    g_autofree char *hole = g_strdup_printf("{%s}", param);

    if (!value)
        return sc_fail(error, SC_ERROR_INPUT, "\"%s\" has no option \"%s\"; it has: %s", label,
                       text, list);

    /* The option that stands for "any" has no value to be an example. */
    sc_steps_add_on(filling->steps, SC_STEP_SELECT, field, *value ? hole : text);
    if (*value) {
        sc_json_set_string(filling->examples, param, value);
        sc_json_set_printf(filling->descriptions, param, "%s: %s", label, list);
        note_options(filling, field, param, value);
    }
    return true;
}

static bool add_box(ScFilling *filling, const ScJson *field, const char *label, const char *param,
                    const char *value, GError **error)
{
    static const char *const yes[] = {"true", "yes", "on", "1", NULL};
    static const char *const no[] = {"false", "no", "off", "0", NULL};

    if (!sc_text_listed(value, yes) && !sc_text_listed(value, no))
        return sc_fail(error, SC_ERROR_INPUT, "\"%s\" is a box to tick, so it takes yes or no",
                       label);
    sc_steps_add_on(filling->steps, SC_STEP_SELECT, field,
                    sc_text_listed(value, yes) ? "true" : "false");
    if (filling->boxes) {
        sc_json_set(filling->boxes, param, sc_json_get(field, "selector"));
        sc_json_set_string(filling->descriptions, param, label);
    }
    return true;
}

/* Returns the next day, or the one before at the field's limit. What follows the date stays. */
static char *other_date(const ScJson *field, const char *value)
{
    g_autofree char *noon = g_strdup_printf("%.*sT12:00:00Z", (int)strlen(DATE_FORMAT), value);
    g_autoptr(GDateTime) date = g_date_time_new_from_iso8601(noon, NULL);
    g_autoptr(GDateTime) other =
        date ? g_date_time_add_days(date,
                                    sc_text_equal(value, sc_json_get_string(field, "max")) ? -1 : 1)
             : NULL;
    g_autofree char *day = other ? g_date_time_format(other, "%F") : NULL;

    return day ? g_strconcat(day, value + strlen(DATE_FORMAT), NULL) : NULL;
}

/* Returns a text of the same shape, which the page's checks will take too: one character differs.
 */
static char *other_text(const ScJson *field, const char *value)
{
    char *other = g_strdup(value), *end = other + strcspn(other, "@");
    bool goes_down = sc_text_equal(value, sc_json_get_string(field, "max"));

    while (end > other && !g_ascii_isalnum(end[-1]))
        end--;
    if (end == other) {
        g_free(other);
        return g_strconcat(value, " 2", NULL);
    }
    end[-1] = (char)(end[-1] + (strchr("9zZ", end[-1]) || (goes_down && end[-1] != '0') ? -1 : 1));
    return other;
}

static char *other_value(const ScFilling *filling, const ScJson *field, const char *value)
{
    if (sc_regex_occurs("^\\d{4}-\\d\\d-\\d\\d", value, -1))
        return other_date(field, value);
    return filling->writes || !sc_regex_occurs("\\p{L}", value, -1) ? other_text(field, value)
                                                                    : NULL;
}

static bool check_takes_text(const ScJson *field, const char *label, const char *value,
                             GError **error)
{
    if (sc_control_is(field, "password")) {
        sc_fail(error, SC_ERROR_INPUT,
                "\"%s\" is a password field, and a spec never holds a password", label);
        return sc_advise(error, "sign in with `sitecall login URL --user NAME`");
    }
    if (sc_control_is(field, "file"))
        return sc_fail(error, SC_ERROR_INPUT, "\"%s\" takes a file, which cannot be filled in",
                       label);
    if (sc_control_is(field, "date") && !sc_regex_occurs("^\\d{4}-\\d\\d-\\d\\d$", value, -1))
        return sc_fail(error, SC_ERROR_INPUT, "\"%s\" is a date, so write it as " DATE_FORMAT,
                       label);
    return true;
}

static bool add_text(ScFilling *filling, const ScJson *field, const char *label, const char *param,
                     const char *value, GError **error)
{
    g_autofree char *hole = g_strdup_printf("{%s}", param);
    g_autofree char *other = other_value(filling, field, value);

    if (!check_takes_text(field, label, value, error))
        return false;
    sc_steps_add_on(filling->steps, SC_STEP_FILL, field, hole);
    sc_json_set_string(filling->examples, param, value);
    sc_json_set_string(filling->others, param, other);
    return true;
}

/* The second value of a write is made up, unless the user gave one, and no suggestion has it. */
static bool pick_suggestion(ScFilling *filling, const ScJson *field, const char *label,
                            const char *param, GError **error)
{
    g_autofree char *option = g_strdup_printf("suggestion=\"{%s}\"", param);

    if (!filling->writes || sc_json_get(filling->given_others, param)) {
        sc_steps_add(filling->steps, SC_STEP_CLICK, option, NULL)->optional = true;
        return true;
    }
    if (!sc_json_get_boolean(field, "keepsId"))
        return true;
    sc_fail(error, SC_ERROR_INPUT,
            "\"%s\" takes one of the site's suggestions, so learning needs two of them", label);
    return sc_advise(error, "add --example2 '%s=ANOTHER'", param);
}

static void unfold(ScFilling *filling, const ScJson *field)
{
    const char *opener = sc_json_get_string(field, "opener");

    for (guint i = 0; opener && i < filling->steps->len; i++) {
        if (sc_text_equal(((const ScStep *)filling->steps->pdata[i])->selector, opener))
            return;
    }
    if (opener)
        sc_steps_add(filling->steps, SC_STEP_CLICK, opener, NULL);
}

bool sc_filling_add(ScFilling *filling, const ScJson *field, const char *label, const char *param,
                    const char *value, GError **error)
{
    g_autofree char *name = param ? g_strdup(param) : free_param(filling, field, label);

    unfold(filling, field);
    if (sc_control_is(field, "checkbox"))
        return add_box(filling, field, label, name, value, error);
    if (sc_json_get(field, "options"))
        return add_choice(filling, field, label, name, value, error);
    if (!add_text(filling, field, label, name, value, error))
        return false;
    /* A search box's suggestions lead away from the results. */
    if (param || !sc_json_get_boolean(field, "suggests") || sc_json_get_boolean(field, "search"))
        return true;
    return pick_suggestion(filling, field, label, name, error);
}
