#include "recording/actions.h"

#include <string.h>

#include "base/regex.h"
#include "base/text.h"
#include "base/url.h"
#include "controls/search_box.h"

#define SEARCH_PARAM "q"
#define MAX_DESCRIBED_CHARACTERS 30

static bool is(const ScJson *action, const char *type)
{
    return sc_text_equal(sc_json_get_string(action, "type"), type);
}

static const char *url_of(const ScJson *action)
{
    return sc_json_get_string(action, "url");
}

static const char *control_text(const ScJson *action, const char *key)
{
    const char *text = sc_json_get_string(sc_action_control(action), key);

    return text ? text : "";
}

static bool is_typing(const ScJson *action)
{
    return is(action, "fill") && !sc_json_get(sc_action_control(action), "options");
}

GPtrArray *sc_actions_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)sc_json_unref);
}

const ScJson *sc_action_control(const ScJson *action)
{
    const ScJson *page = sc_json_get(action, "page");

    return sc_json_at(sc_json_get(page, "controls"),
                      (size_t)sc_json_get_integer(page, "subject", 0));
}

static bool submits(const ScJson *action)
{
    return is(action, "press") || sc_json_get_boolean(sc_action_control(action), "submits");
}

/* Drops the submission that follows the last fill, with all that came after it. */
static void undo_submission(GPtrArray *actions)
{
    guint end = actions->len;

    for (guint i = actions->len; i-- > 0 && !is(actions->pdata[i], "fill");) {
        if (submits(actions->pdata[i]))
            end = i;
    }
    g_ptr_array_set_size(actions, (int)end);
}

void sc_actions_add(GPtrArray *actions, const ScJson *action)
{
    for (guint i = 0; is(action, "fill") && i < actions->len; i++) {
        ScJson *earlier = actions->pdata[i];

        if (is(earlier, "fill") &&
            g_str_equal(control_text(earlier, "selector"), control_text(action, "selector"))) {
            sc_json_set(earlier, "value", sc_json_get(action, "value"));
            undo_submission(actions);
            return;
        }
    }
    g_ptr_array_add(actions, sc_json_copy(action));
}

void sc_actions_return(GPtrArray *actions, const char *url)
{
    guint end = actions->len;

    while (end > 0 && !sc_text_equal(url_of(actions->pdata[end - 1]), url))
        end--;
    g_ptr_array_set_size(actions, end ? (int)end - 1 : 0);
}

const ScJson *sc_actions_first_fill(const GPtrArray *actions)
{
    for (guint i = 0; i < actions->len; i++) {
        if (is(actions->pdata[i], "fill"))
            return actions->pdata[i];
    }
    return NULL;
}

const ScJson *sc_actions_last_fill(const GPtrArray *actions)
{
    for (guint i = actions->len; i-- > 0;) {
        if (is(actions->pdata[i], "fill"))
            return actions->pdata[i];
    }
    return NULL;
}

ScJson *sc_actions_typed(const GPtrArray *actions)
{
    ScJson *typed = sc_json_new_object();

    for (guint i = 0; i < actions->len; i++) {
        if (is_typing(actions->pdata[i]))
            sc_json_set(typed, control_text(actions->pdata[i], "selector"),
                        sc_json_get(actions->pdata[i], "value"));
    }
    return typed;
}

bool sc_actions_end_on_later_page(const GPtrArray *actions)
{
    return actions->len && sc_json_get_boolean(actions->pdata[actions->len - 1], "pages");
}

GPtrArray *sc_actions_that_matter(const GPtrArray *actions, bool writes, const char **url)
{
    GPtrArray *kept = sc_actions_new();
    guint end = actions->len, start = 0;

    /* Paging is found by experiment, from the list's first page. */
    while (!writes && end > 0 && sc_json_get_boolean(actions->pdata[end - 1], "pages"))
        *url = url_of(actions->pdata[--end]);
    while (start < end && !is(actions->pdata[start], "fill") && !(writes && start + 1 == end))
        start++;
    if (start < end)
        *url = url_of(actions->pdata[start]);
    while (start > 0 && sc_text_equal(url_of(actions->pdata[start - 1]), *url))
        start--;
    for (guint i = start; i < end; i++)
        g_ptr_array_add(kept, sc_json_ref(actions->pdata[i]));
    return kept;
}

static const char *label_of(const ScJson *action)
{
    const char *label = control_text(action, "label");

    return *label ? label : control_text(action, "name");
}

/* A placeholder such as "Leave a comment" makes a poor name for a param. */
static const char *param_label(const ScJson *action)
{
    bool is_phrase = sc_regex_occurs("\\s.+\\s", label_of(action), -1);

    return is_phrase && *control_text(action, "name") ? control_text(action, "name")
                                                      : label_of(action);
}

static bool add_fill(const ScJson *action, ScFilling *filling, GError **error)
{
    const char *value = sc_json_get_string(action, "value");
    bool is_search = !filling->writes && is_typing(action) &&
                     !sc_json_get(filling->examples, SEARCH_PARAM) &&
                     sc_controls_count_beside(sc_json_get(action, "page"),
                                              sc_action_control(action), sc_shows_line) == 1 &&
                     sc_form_searches(sc_json_get(action, "page"), sc_action_control(action));
    g_autoptr(ScJson) field = sc_json_copy(sc_action_control(action));

    if (is_typing(action) && !value[strspn(value, " \t\r\n")]) {
        sc_steps_add_on(filling->steps, SC_STEP_FILL, field, "");
        return true;
    }
    /* Whatever unfolded the field, or took one of its suggestions, is an action of its own. */
    sc_json_remove(field, "opener");
    sc_json_remove(field, "suggests");
    return sc_filling_add(filling, field, param_label(action), is_search ? SEARCH_PARAM : NULL,
                          value, error);
}

/* Returns the latest param whose example the text holds, or NULL. */
static const char *param_in(const ScFilling *filling, const char *text)
{
    for (size_t i = sc_json_length(filling->examples); i-- > 0;) {
        const char *param = sc_json_key_at(filling->examples, i);

        if (!sc_json_get(filling->allowed, param) &&
            sc_text_contains_folded(text, sc_json_scalar_text(sc_json_at(filling->examples, i))))
            return param;
    }
    return NULL;
}

/* A suggestion or a result is known by the value that it shows, and a link whose address holds the
 * value by its words. The element's own selector would fit the example alone. */
static char *click_selector(const ScJson *action, const ScFilling *filling)
{
    const char *selector = control_text(action, "selector"), *label = control_text(action, "label");
    const char *kin = sc_json_get_string(action, "kin");
    const char *param = submits(action) ? NULL : param_in(filling, label);
    g_autoptr(GString) address = sc_form_decode(control_text(action, "href"), -1);
    g_autoptr(GString) words = g_string_new(NULL);

    /* A button's own word may hold a short value by chance. */
    if (param && (!g_str_has_prefix(kin, "button") ||
                  sc_text_has_word(label, sc_json_get_string(filling->examples, param))))
        return g_strdup_printf("%s:has-text(\"{%s}\")", kin, param);
    if (!*label || !param_in(filling, address->str))
        return g_strdup(selector);
    sc_json_write_escaped(words, label, -1);
    return g_strdup_printf("role=link[name=\"%s\"]", words->str);
}

static void add_click(const ScJson *action, bool is_last, ScFilling *filling)
{
    g_autofree char *selector = click_selector(action, filling);
    bool has_form = sc_json_get_integer(sc_action_control(action), "form", -1) >= 0;

    /* A banner that was closed once does not come again. */
    sc_steps_add(filling->steps, SC_STEP_CLICK, selector, NULL)->optional =
        sc_json_get_boolean(action, "floats") && !has_form && !(is_last && filling->writes) &&
        g_str_equal(selector, control_text(action, "selector"));
}

bool sc_actions_fill(const GPtrArray *actions, ScFilling *filling, GError **error)
{
    for (guint i = 0; i < actions->len; i++) {
        const ScJson *action = actions->pdata[i];

        if (is(action, "click"))
            add_click(action, i + 1 == actions->len, filling);
        else if (is(action, "press"))
            sc_steps_add_on(filling->steps, SC_STEP_PRESS, sc_action_control(action),
                            sc_json_get_string(action, "value"));
        else if (!add_fill(action, filling, error))
            return false;
        ((ScStep *)filling->steps->pdata[filling->steps->len - 1])->opens =
            sc_json_get_boolean(action, "opens");
    }
    return true;
}

char *sc_action_describe(const ScJson *action)
{
    const char *text = sc_json_get_string(action, "value");
    g_autofree char *label = sc_text_shorten(label_of(action), -1, MAX_DESCRIBED_CHARACTERS);
    g_autofree char *value = sc_text_shorten(text ? text : "", -1, MAX_DESCRIBED_CHARACTERS);

    if (is(action, "press"))
        return g_strdup_printf("Press %s", value);
    if (is(action, "click"))
        return g_strdup_printf("Click %s", *label ? label : control_text(action, "selector"));
    return g_strdup_printf("Set %s to “%s”", *label ? label : "the field", value);
}
