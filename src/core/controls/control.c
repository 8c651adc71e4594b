#include "controls/control.h"

#include "base/regex.h"
#include "base/text.h"
#include "base/url.h"
#include "controls/words.h"

#define MAX_DESCRIBED 20

GPtrArray *sc_controls_where(const ScJson *page, ScControlTest test)
{
    return sc_controls_beside(page, NULL, test);
}

GPtrArray *sc_controls_beside(const ScJson *page, const ScJson *member, ScControlTest test)
{
    const ScJson *controls = sc_json_get(page, "controls");
    GPtrArray *found = g_ptr_array_new();

    for (size_t i = 0; i < sc_json_length(controls); i++) {
        ScJson *control = sc_json_at(controls, i);

        if ((!member || sc_controls_share_form(member, control)) && test(page, control))
            g_ptr_array_add(found, control);
    }
    return found;
}

guint sc_controls_count_beside(const ScJson *page, const ScJson *member, ScControlTest test)
{
    g_autoptr(GPtrArray) found = sc_controls_beside(page, member, test);

    return found->len;
}

bool sc_control_is(const ScJson *control, const char *kind)
{
    return sc_text_equal(sc_json_get_string(control, "kind"), kind);
}

bool sc_control_is_field(const ScJson *control)
{
    return !sc_control_is(control, "button") && !sc_control_is(control, "link");
}

bool sc_control_is_shown(const ScJson *control)
{
    return sc_json_get_boolean(control, "shown");
}

bool sc_control_is_in(const ScJson *control, const char *region)
{
    return sc_text_equal(sc_json_get_string(control, "region"), region);
}

bool sc_controls_share_form(const ScJson *one, const ScJson *other)
{
    return sc_json_get_integer(one, "form", -1) == sc_json_get_integer(other, "form", -1);
}

bool sc_shows_field(G_GNUC_UNUSED const ScJson *page, const ScJson *control)
{
    return sc_control_is_shown(control) && sc_control_is_field(control);
}

bool sc_shows_line(G_GNUC_UNUSED const ScJson *page, const ScJson *control)
{
    static const char *const kinds[] = {"text", "search", "email", "tel", "url", NULL};

    return sc_control_is_shown(control) &&
           sc_text_listed(sc_json_get_string(control, "kind"), kinds);
}

bool sc_shows_password(G_GNUC_UNUSED const ScJson *page, const ScJson *control)
{
    return sc_control_is_shown(control) && sc_control_is(control, "password");
}

bool sc_shows_button(G_GNUC_UNUSED const ScJson *page, const ScJson *control)
{
    return sc_control_is_shown(control) && sc_control_is(control, "button");
}

const ScJson *sc_control_form(const ScJson *page, const ScJson *control)
{
    gint64 index = sc_json_get_integer(control, "form", -1);

    return index < 0 ? NULL : sc_json_at(sc_json_get(page, "forms"), (size_t)index);
}

const char *sc_control_method(const ScJson *page, const ScJson *control)
{
    return sc_json_get_string(sc_control_form(page, control), "method");
}

/* A label comes first, since that is what the user saw. */
const ScJson *sc_control_option(const ScJson *field, const char *text)
{
    const ScJson *options = sc_json_get(field, "options");
    static const char *const keys[] = {"label", "value"};
    g_autofree char *wanted = sc_text_fold(text);

    for (size_t k = 0; k < G_N_ELEMENTS(keys); k++) {
        for (size_t i = 0; i < sc_json_length(options); i++) {
            g_autofree char *folded =
                sc_text_fold(sc_json_get_string(sc_json_at(options, i), keys[k]));

            if (g_str_equal(folded, wanted))
                return sc_json_at(options, i);
        }
    }
    return NULL;
}

bool sc_control_says(const ScJson *control, const char *pattern)
{
    static const char *const keys[] = {"label", "marks", "action"};
    g_autofree char *names = sc_json_join(sc_json_get(control, "names"), "\n");
    const char *href = sc_json_get_string(control, "href");
    g_autoptr(ScUrl) url = href ? sc_url_parse(href, NULL) : NULL;

    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        const char *text = sc_json_get_string(control, keys[i]);

        if (text && sc_regex_occurs(pattern, text, -1))
            return true;
    }
    return sc_regex_occurs(pattern, names, -1) || (url && sc_regex_occurs(pattern, url->path, -1));
}

/* Returns the form's buttons that may send it: those that submit it, or else all. Of these, the
 * ones after the field count alone, if there are any. */
static GPtrArray *possible_submitters(const ScJson *page, const ScJson *field)
{
    const ScJson *controls = sc_json_get(page, "controls");
    GPtrArray *found = g_ptr_array_new();
    int best = 0;
    bool is_after = false;

    for (size_t i = 0; i < sc_json_length(controls); i++) {
        ScJson *control = sc_json_at(controls, i);
        int rank = 2 * sc_json_get_boolean(control, "submits") + is_after;
        /* A folded form's button shows when its fields do. */
        bool will_show = !sc_control_is_shown(field) && sc_json_get_boolean(control, "submits");

        is_after |= control == field;
        if (!(will_show || sc_shows_button(page, control)) ||
            !sc_controls_share_form(field, control) || sc_json_get_boolean(control, "expands") ||
            rank < best)
            continue;
        if (rank > best)
            g_ptr_array_set_size(found, 0);
        best = rank;
        g_ptr_array_add(found, control);
    }
    return found;
}

const ScJson *sc_control_submitter(const ScJson *page, const ScJson *field)
{
    g_autoptr(GPtrArray) buttons = possible_submitters(page, field);
    const ScJson *first = buttons->len ? buttons->pdata[0] : NULL;

    for (guint i = 0; i < buttons->len; i++) {
        if (sc_control_says(buttons->pdata[i], SC_MAIN_BUTTON_MARKS))
            return buttons->pdata[i];
    }
    return buttons->len == 1 || sc_json_get_boolean(first, "submits") ? first : NULL;
}

static void describe_control(GString *text, const ScJson *control)
{
    const char *label = sc_json_get_string(control, "label");
    const char *name = sc_json_get_string(control, "name");
    bool has_both = label && *label && name && *name && !sc_text_equal_ascii_case(label, name);

    g_string_append_printf(text, "\"%s\" (%s%s%s)",
                           label && *label ? label
                           : name          ? name
                                           : "",
                           sc_json_get_string(control, "kind"), has_both ? ", also " : "",
                           has_both ? name : "");
}

char *sc_controls_describe(const GPtrArray *controls)
{
    GString *text = g_string_new(controls->len ? "" : "none");

    for (guint i = 0; i < MIN(controls->len, MAX_DESCRIBED); i++) {
        if (i)
            g_string_append(text, sc_controls_share_form(controls->pdata[i - 1], controls->pdata[i])
                                      ? ", "
                                      : "; ");
        describe_control(text, controls->pdata[i]);
    }
    if (controls->len > MAX_DESCRIBED)
        g_string_append_printf(text, ", and %u more", controls->len - MAX_DESCRIBED);
    return g_string_free(text, FALSE);
}

bool sc_reaches_field(const ScJson *page, const ScJson *control)
{
    return sc_shows_field(page, control) || sc_json_get(control, "opener");
}

char *sc_controls_describe_fields(const ScJson *page)
{
    g_autoptr(GPtrArray) fields = sc_controls_where(page, sc_reaches_field);

    return sc_controls_describe(fields);
}

ScStep *sc_steps_add(GPtrArray *steps, ScStepAction action, const char *selector, const char *value)
{
    ScStep *step = sc_step_new();

    step->action = action;
    step->selector = g_strdup(selector);
    step->value = g_strdup(value);
    g_ptr_array_add(steps, step);
    return step;
}

ScStep *sc_steps_add_on(GPtrArray *steps, ScStepAction action, const ScJson *control,
                        const char *value)
{
    return sc_steps_add(steps, action, sc_json_get_string(control, "selector"), value);
}
